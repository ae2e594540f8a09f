package threemf

import (
	"image/color"
	"slices"

	"example.com/termrast/scene"
)

// maxVariants is how many of a vertex's latest variants are searched for one
// to share. It keeps a fan of many colours linear, at the price of some repeats.
const maxVariants = 8

// splitter sorts a stored mesh's triangles by surface, and repeats a vertex only for corners that differ.
type splitter struct {
	stored    *mesh
	pieces    []*piece
	bySurface map[surface]*piece
	current   *piece
	// latest holds each stored vertex's latest variant, counted from 1.
	latest   []uint32
	variants []variant
}

// piece is the mesh of one surface.
type piece struct {
	scene.Mesh
	surface
	id uint32
	// name is that of its triangles' material, if they all have the same.
	name string
}

// variant is a vertex of a piece.
type variant struct {
	piece, index uint32
	// earlier is the variant before it of the same stored vertex, or 0.
	earlier uint32
}

func newSplitter(stored *mesh) *splitter {
	return &splitter{
		stored: stored, bySurface: map[surface]*piece{},
		latest: make([]uint32, len(stored.positions)), variants: make([]variant, 1, 1+len(stored.positions)),
	}
}

func (s *splitter) add(triangle int, l *look) {
	if s.current == nil || s.current.surface != l.surface {
		if s.current = s.bySurface[l.surface]; s.current == nil {
			s.current = &piece{surface: l.surface, id: uint32(len(s.pieces)), name: l.name}
			s.bySurface[l.surface], s.pieces = s.current, append(s.pieces, s.current)
		}
	}
	p := s.current
	if p.name != l.name {
		p.name = ""
	}
	p.Indices = withRoom(p.Indices, 3)
	for corner, v := range s.stored.triangles[3*triangle:][:3] {
		p.Indices = append(p.Indices, s.vertex(p, v, l.corners[corner]))
	}
}

// vertex returns the index in p of stored vertex v with a shade.
func (s *splitter) vertex(p *piece, v uint32, want shade) uint32 {
	for i, tries := s.latest[v], 0; i != 0 && tries < maxVariants; i, tries = s.variants[i].earlier, tries+1 {
		if known := s.variants[i]; known.piece == p.id && want == (shade{at(p.Colors, int(known.index)), at(p.UVs[0], int(known.index))}) {
			return known.index
		}
	}
	index := uint32(len(p.Positions))
	s.variants = append(withRoom(s.variants, 1), variant{p.id, index, s.latest[v]})
	s.latest[v] = uint32(len(s.variants) - 1)
	p.Positions = append(withRoom(p.Positions, 1), s.stored.positions[v])
	if p.colored {
		p.Colors = append(withRoom(p.Colors, 1), want.color)
	}
	if p.mapping != nil {
		p.UVs[0] = append(withRoom(p.UVs[0], 1), want.uv)
	}
	return index
}

func (s *splitter) finish() (meshes []*scene.Mesh) {
	for _, p := range s.pieces {
		base := white
		if first := at(p.Colors, 0); !slices.ContainsFunc(p.Colors, func(c color.NRGBA) bool { return c != first }) {
			base, p.Colors = first, nil
		}
		p.Material = material(p.surface, p.name, base)
		meshes = append(meshes, &p.Mesh)
	}
	return meshes
}
