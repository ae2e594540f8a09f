package solid

// CAD programs and OBJ groups spread one solid over many objects, each of them open. Open objects
// whose boundaries share a vertex in the world form a group. Each group is inspected again as one
// shape, which takes the place of its objects if it has fewer faults than they have together.

import (
	"fmt"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh"
)

// maxRepeated is the most triangles that sewing copies beyond those that are stored. A small file can
// place one open mesh a million times, and each copy takes some 60 bytes a triangle.
const maxRepeated = 1 << 24

func (m *Model) sew() {
	var open []*placed
	seen, repeated := map[*surface]bool{}, 0
	for _, p := range m.placed {
		if len(p.found[OpenEdge]) > 0 && !p.byID && !p.Negative {
			open = append(open, p)
			if seen[p.surface] {
				repeated += p.Count()
			}
			seen[p.surface] = true
		}
	}
	if repeated > maxRepeated {
		m.unsewn = fmt.Errorf("%w to tell whether open parts close each other: their copies have over %d triangles",
			ErrTooComplex, maxRepeated)
	}
	if len(open) < 2 || m.unsewn != nil {
		return
	}
	groups, gone := neighbours(open), make([]bool, len(m.objects))
	err := each(m.ctx, len(groups), func(i int) {
		if whole := m.sewn(groups[i]); whole != nil {
			for _, p := range groups[i][1:] {
				gone[p.index] = true
			}
			*groups[i][0] = *whole
		}
	})
	if err == nil {
		m.placed = slices.DeleteFunc(m.placed, func(p *placed) bool { return gone[p.index] })
	}
}

// neighbours returns the groups of two or more objects whose boundaries meet, each in order.
func neighbours(open []*placed) [][]*placed {
	count := 0
	for _, p := range open {
		count += len(p.found[OpenEdge])
	}
	boundary, owners := mesh.Triangles{Positions: make([]geom.Vec3f, 0, count)}, make([]uint32, 0, count)
	for i, p := range open {
		toFirst := geom.Translation(open[0].World.Column(3).Scale(-1)).Mul(p.World)
		for _, half := range p.found[OpenEdge] {
			boundary.Positions = append(boundary.Positions, toFirst.Point(p.Positions[p.Indices[half]].Wide()).Narrow())
			owners = append(owners, uint32(i))
		}
	}
	sets := mesh.UnionFind{}.Reset(len(open))
	_, firsts := boundary.Welded()
	for v, first := range firsts {
		sets.Union(owners[v], owners[first], false)
	}
	groups := make([][]*placed, len(open))
	for i, p := range open {
		root, _ := sets.Find(uint32(i))
		groups[root] = append(groups[root], p)
	}
	return slices.DeleteFunc(groups, func(group []*placed) bool { return len(group) < 2 })
}

// sewn returns a group as one object, or nil if that is no better.
func (m *Model) sewn(group []*placed) *placed {
	o := Object{Shape: &Shape{}, World: geom.Translation(group[0].World.Column(3)), Part: group[0].Part}
	parts, faults := make([]int, len(group)), 0
	for i, p := range group {
		piece := p.Triangles
		if p.World != o.World {
			piece.Positions = mesh.Transformed(p.Positions, o.World.Inverse().Mul(p.World))
		}
		if p.World.Det() < 0 {
			piece.Indices = slices.Clone(p.Indices)
			slices.Reverse(piece.Indices)
		}
		o.Shape.Pieces = append(o.Shape.Pieces, Piece{Triangles: piece})
		parts[i], faults = p.Part, faults+p.faults()
	}
	s := newSurface(m.ctx, o.Shape)
	if s.faults() >= faults || !s.box.Size().Finite() {
		return nil
	}
	o.Shape = nil // the surface has its own copy
	whole := place(s, o, group[0].index)
	whole.parts = parts
	return whole
}

// faults counts a flipped edge as the two open ones that it could be, so that a copy in the same place closes nothing.
func (s *surface) faults() int {
	return len(s.found[OpenEdge]) + len(s.found[NonManifoldEdge]) + 2*len(s.found[FlippedEdge]) + len(s.found[DegenerateFace])
}
