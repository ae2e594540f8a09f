package threemf

import (
	"image/color"
	"iter"
	"slices"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/internal/grow"
	"example.com/termrast/scene"
)

// submesh is the part of a stored mesh that has one surface.
type submesh struct {
	scene.Mesh
	surface
	// name is that of its triangles' material.
	name string
}

// split sorts triangles by surface, and repeats a vertex only for corners that differ.
func split(whole *scene.Mesh, appearances iter.Seq2[int, *appearance]) (submeshes []*submesh) {
	type variant struct {
		submesh uint32
		cornerAttributes
	}
	var (
		vertices  assemble.Splitter[variant]
		bySurface = map[surface]uint32{}
		current   uint32
	)
	for triangle, l := range appearances {
		if len(submeshes) == 0 || submeshes[current].surface != l.surface {
			var known bool
			current, known = bySurface[l.surface]
			if !known {
				current = uint32(len(submeshes))
				bySurface[l.surface], submeshes = current, append(submeshes, &submesh{surface: l.surface, name: l.name})
			}
		}
		p := submeshes[current]
		if p.name != l.name {
			p.name = "Several colours"
		}
		p.Indices = grow.By(p.Indices, 3)
		for corner, v := range whole.Indices[3*triangle:][:3] {
			p.Indices = append(p.Indices, vertices.Vertex(v, variant{current, l.corners[corner]}))
		}
	}
	places := make([]uint32, len(vertices.Keys))
	for v, key := range vertices.Keys {
		p := submeshes[key.submesh]
		places[v] = uint32(len(p.Positions))
		p.Positions = append(grow.By(p.Positions, 1), whole.Positions[vertices.Sources[v]])
		p.VertexIDs = append(grow.By(p.VertexIDs, 1), vertices.Sources[v])
		if p.colored {
			p.Colors = append(grow.By(p.Colors, 1), key.color)
		}
		if p.mapping != nil {
			p.UVs[0] = append(grow.By(p.UVs[0], 1), key.uv)
		}
	}
	for _, p := range submeshes {
		for i, v := range p.Indices {
			p.Indices[i] = places[v]
		}
	}
	return submeshes
}

// takeBaseColor removes the vertices' colours if they are all the same, and returns what the material must then have.
func (s *submesh) takeBaseColor() color.NRGBA {
	first := at(s.Colors, 0)
	if slices.ContainsFunc(s.Colors, func(c color.NRGBA) bool { return c != first }) {
		return white
	}
	s.Colors = nil
	return first
}
