package solid

// CAD programs and OBJ groups spread one solid over many objects, each of them open. Open objects
// whose boundaries share a vertex in the world form a group. Its objects are joined along their open
// edges, and the result takes their place if it has fewer faults than they have together.
// The same is tried for an inside-out object and those about it, whose cavity it may be.

import (
	"context"
	"fmt"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/mesh"
	"example.com/termrast/internal/mesh/bvh"
)

// maxRepeated is the most triangles that sewing copies beyond those that are stored. A small file can
// place one open mesh a million times, and each copy takes some 60 bytes a triangle.
const maxRepeated = 1 << 24

func (m *Model) sew() {
	open := m.joinable(func(p *placed) bool { return len(p.found[OpenEdge]) > 0 })
	if len(open) > 1 && m.mayCopy(open, "open parts close each other") {
		m.join(neighbours(open))
	}
}

func (m *Model) joinCavities() {
	closed := m.joinable(func(p *placed) bool { return p.enclosed })
	if !slices.ContainsFunc(closed, (*placed).insideOut) {
		return
	}
	groups := nests(m.ctx, closed)
	if m.mayCopy(slices.Concat(groups...), "inside-out parts are cavities") {
		m.join(groups)
	}
}

func (s *surface) insideOut() bool { return len(s.found[InsideOutShell]) > 0 }

// joinable returns the objects that pass a test. It leaves out a slicer's, each of which stands alone.
func (m *Model) joinable(test func(*placed) bool) []*placed {
	return slices.DeleteFunc(slices.Clone(m.placed), func(p *placed) bool { return p.byID || p.Negative || !test(p) })
}

// mayCopy reports whether the objects are few enough to join. If not, it notes the question that stays open.
func (m *Model) mayCopy(objects []*placed, question string) bool {
	seen, repeated := map[*surface]bool{}, 0
	for _, p := range objects {
		if seen[p.surface] {
			repeated += p.Count()
		}
		seen[p.surface] = true
	}
	if repeated > maxRepeated {
		m.unsewn = fmt.Errorf("%w to tell whether %s: their copies have over %d triangles", ErrTooComplex, question, maxRepeated)
	}
	return repeated <= maxRepeated
}

// join replaces each group by one object, where that is better.
func (m *Model) join(groups [][]*placed) {
	gone := make([]bool, len(m.objects))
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
	return grouped(open, sets)
}

// nests returns the groups of inside-out objects and those whose boxes hold them, each in order.
func nests(ctx context.Context, closed []*placed) [][]*placed {
	boxes := make([]geom.Box, len(closed))
	for i, p := range closed {
		boxes[i] = p.worldBox
	}
	sets := mesh.UnionFind{}.Reset(len(closed))
	tree, _ := bvh.OverBoxes(ctx, boxes) // it is empty once ctx ends
	for i, p := range closed {
		if !p.insideOut() || ctx.Err() != nil {
			continue
		}
		limit, inner := 1.0, inset(p.worldBox)
		rank := func(b *bvh.Box) float64 {
			if box := b.Wide(); box.Contains(inner.Min) && box.Contains(inner.Max) {
				return 0
			}
			return 1
		}
		tree.Search(&limit, rank, func(items []uint32) {
			if other := closed[items[0]]; len(other.bodies) > len(other.found[InsideOutShell]) {
				sets.Union(uint32(i), items[0], false)
			}
		})
	}
	return grouped(closed, sets)
}

// grouped returns the sets that have two or more objects.
func grouped(objects []*placed, sets mesh.UnionFind) [][]*placed {
	groups := make([][]*placed, len(objects))
	for i, p := range objects {
		root, _ := sets.Find(uint32(i))
		groups[root] = append(groups[root], p)
	}
	return slices.DeleteFunc(groups, func(group []*placed) bool { return len(group) < 2 })
}

// sewn returns a group as one object, or nil if that is no better.
func (m *Model) sewn(group []*placed) *placed {
	o := Object{World: geom.Translation(group[0].World.Column(3)), Part: group[0].Part}
	shape, adjacency := Shape{make([]Piece, len(group))}, make([]mesh.HalfEdges, len(group))
	var parts []int
	var ends []uint32
	faults, first := 0, uint32(0)
	for i, p := range group {
		piece := &shape.Pieces[i]
		piece.Triangles, adjacency[i] = p.Triangles, p.edges
		if p.World != o.World {
			piece.Positions = mesh.Transformed(p.Positions, o.World.Inverse().Mul(p.World))
		}
		mirrored := p.World.Det() < 0
		if mirrored {
			piece.Indices = slices.Clone(p.Indices)
			slices.Reverse(piece.Indices)
		}
		if mirrored || p.enclosed {
			adjacency[i] = mesh.NewHalfEdges(piece.Indices, len(piece.Positions))
		}
		own := []uint32{uint32(len(p.Indices))}
		if p.parts != nil { // it was sewn before
			own = p.ends
		}
		for _, end := range own {
			parts, ends = append(parts, p.partOf(end-1)), append(ends, first+end)
		}
		faults, first = faults+p.faults(), first+uint32(len(p.Indices))
	}
	joined, _ := shape.joined()
	edges := concatenated(adjacency)
	edges.Indices = pairBoundaries(joined.Triangles, &edges)
	s := &surface{Triangles: mesh.Triangles{Positions: joined.Positions, Indices: edges.Indices}, ends: ends}
	s.inspect(m.ctx, edges, len(m.placed)/len(group))
	if s.faults() >= faults || !s.box.Size().Finite() {
		return nil
	}
	whole := place(s, o, group[0].index)
	whole.parts = parts
	return whole
}

// concatenated returns the twins and non-manifold edges of meshes whose faces follow each other.
func concatenated(pieces []mesh.HalfEdges) (whole mesh.HalfEdges) {
	count := 0
	for _, p := range pieces {
		count += len(p.Twins)
	}
	whole.Twins = make([]uint32, 0, count)
	for _, p := range pieces {
		first := uint32(len(whole.Twins))
		shift := func(to, halves []uint32) []uint32 {
			for _, half := range halves {
				if half < mesh.Boundary {
					half += first
				}
				to = append(to, half)
			}
			return to
		}
		whole.Twins = shift(whole.Twins, p.Twins)
		for _, halves := range p.NonManifold {
			whole.NonManifold = append(whole.NonManifold, shift(nil, halves))
		}
	}
	return whole
}

// pairBoundaries finds twins among the boundary half-edges of m, and returns its indices with their vertices welded.
func pairBoundaries(m mesh.Triangles, edges *mesh.HalfEdges) []uint32 {
	var halves []uint32
	for half, twin := range edges.Twins {
		if twin == mesh.Boundary {
			halves = append(grow.By(halves, 1), uint32(half))
		}
	}
	ends := make([]uint32, 0, 2*len(halves))
	for _, half := range halves {
		ends = append(ends, m.Indices[half], m.Indices[mesh.Next(half)])
	}
	ends, vertices := mesh.Compact(ends)
	ends, firsts := mesh.Triangles{Positions: mesh.Gather(m.Positions, vertices), Indices: ends}.Welded()
	paired := mesh.PairEdges(ends, len(vertices))
	for i, half := range halves {
		switch twin := paired.Twins[i]; {
		case twin < mesh.Boundary:
			edges.Twins[half] = halves[twin]
		case twin == mesh.NonManifold:
			edges.Twins[half] = twin
		}
	}
	for _, shared := range paired.NonManifold {
		for k, half := range shared {
			shared[k] = halves[half]
		}
	}
	edges.NonManifold = append(edges.NonManifold, paired.NonManifold...)
	welded := mesh.Sequence(len(m.Positions))
	for v, first := range firsts {
		welded[vertices[v]] = vertices[first]
	}
	return mesh.Gather(welded, m.Indices)
}

// faults counts a flipped edge as the two open ones that it could be, so that a copy in the same place closes nothing.
func (s *surface) faults() int {
	edges := len(s.found[OpenEdge]) + len(s.found[NonManifoldEdge]) + 2*len(s.found[FlippedEdge])
	return edges + len(s.found[DegenerateFace]) + len(s.found[InsideOutShell])
}
