package threemf

import (
	"image/color"
	"iter"
	"slices"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/internal/grow"
	"example.com/termrast/scene"
)

// piece is the part of a stored mesh that has one surface.
type piece struct {
	scene.Mesh
	surface
	// name is that of its triangles' material.
	name string
}

// split sorts triangles by surface, and repeats a vertex only for corners that differ.
func split(stored *mesh, looks iter.Seq2[int, *look]) (pieces []*piece) {
	type variant struct {
		piece uint32
		shade
	}
	var (
		vertices  assemble.Splitter[variant]
		bySurface = map[surface]uint32{}
		current   uint32
	)
	for triangle, l := range looks {
		if len(pieces) == 0 || pieces[current].surface != l.surface {
			var known bool
			if current, known = bySurface[l.surface]; !known {
				current = uint32(len(pieces))
				bySurface[l.surface], pieces = current, append(pieces, &piece{surface: l.surface, name: l.name})
			}
		}
		p := pieces[current]
		if p.name != l.name {
			p.name = "Several colours"
		}
		p.Indices = grow.By(p.Indices, 3)
		for corner, v := range stored.triangles[3*triangle:][:3] {
			p.Indices = append(p.Indices, vertices.Vertex(v, variant{current, l.corners[corner]}))
		}
	}
	places := make([]uint32, len(vertices.Keys))
	for v, key := range vertices.Keys {
		p := pieces[key.piece]
		places[v] = uint32(len(p.Positions))
		p.Positions = append(grow.By(p.Positions, 1), stored.positions[vertices.Sources[v]])
		if p.colored {
			p.Colors = append(grow.By(p.Colors, 1), key.color)
		}
		if p.mapping != nil {
			p.UVs[0] = append(grow.By(p.UVs[0], 1), key.uv)
		}
	}
	for _, p := range pieces {
		for i, v := range p.Indices {
			p.Indices[i] = places[v]
		}
	}
	return pieces
}

// takeBaseColor removes the vertices' colours if they are all the same, and returns what the material must then have.
func (p *piece) takeBaseColor() color.NRGBA {
	first := at(p.Colors, 0)
	if slices.ContainsFunc(p.Colors, func(c color.NRGBA) bool { return c != first }) {
		return white
	}
	p.Colors = nil
	return first
}
