package solid

import (
	"context"
	"math"
	"slices"
	"sync"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh"
	"example.com/termrast/internal/mesh/bvh"
	"example.com/termrast/internal/parallel"
)

// A shape is inspected in its own space, so all its instances share the work. Its pieces are joined and welded, and
// half-edges give the open, flipped and non-manifold edges. A union-find with parity joins the faces of
// twin half-edges into shells (shells.go), and only if those are all closed do they become bodies (bodies.go).

// surface is what inspection finds in one shape, in the shape's own space.
type surface struct {
	// Triangles has welded indices.
	mesh.Triangles
	// ends holds where the indices of each piece end.
	ends []uint32
	// byID reports that IDs, not positions, said which vertices are one.
	byID bool
	area float64
	box  geom.Box
	// found holds one half-edge for each thing of each kind.
	found [kinds][]uint32
	// edges is kept, for sewing, only if the faces enclose no volume.
	edges mesh.HalfEdges

	// The rest is set only if the faces enclose a volume.
	enclosed bool
	bodies   []body
	// signs is 1 for each face whose front is away from the material, and −1 for the others. It is nil if all are 1.
	signs []int8
	// tangled reports that bodies may overlap, so that volume is more than their sum.
	tangled bool
	// hollow reports that a body is a cavity.
	hollow bool
	// hierarchy and volume work on first use.
	hierarchy func() (*bvh.Solid, error)
	volume    func() (Volume, error)
}

// newSurface inspects one of so many shapes. It returns early, with a result of no use, once ctx ends.
func newSurface(ctx context.Context, shape *Shape, shapes int) *surface {
	whole, ends := shape.joined()
	s := &surface{Triangles: whole.Triangles, ends: ends, byID: whole.IDs != nil}
	if s.byID {
		s.Indices, _ = whole.WeldedByID(whole.IDs)
	} else {
		s.Indices, _ = whole.Welded()
	}
	if whole.Posed != nil {
		s.Positions = whole.Posed
	}
	if ctx.Err() != nil {
		return s
	}
	s.inspect(ctx, mesh.NewHalfEdges(s.Indices, len(s.Positions)), shapes)
	return s
}

// inspect fills in the surface, which is one of so many, from its adjacency.
func (s *surface) inspect(ctx context.Context, edges mesh.HalfEdges, shapes int) {
	edges.NonManifold = slices.DeleteFunc(edges.NonManifold, func(halves []uint32) bool { return s.pairWithinPieces(&edges, halves) })
	for _, halves := range edges.NonManifold {
		s.found[NonManifoldEdge] = append(s.found[NonManifoldEdge], halves[0])
	}
	if ctx.Err() != nil {
		return
	}
	s.area, s.box = s.measureArea(geom.Identity()), mesh.Bounds(s.Positions)
	faces, orientable := s.joinFaces(&edges)
	shells := s.findShells(&edges, faces)
	if !orientable && len(s.found[FlippedFace]) == 0 {
		s.found[FlippedFace] = s.found[FlippedEdge][:1]
	}
	s.enclosed = orientable && len(s.found[OpenEdge]) == 0 && shells.mergeOpen(&edges)
	if s.enclosed {
		s.volume = sync.OnceValues(func() (Volume, error) { return s.measureVolume(ctx, gridLines/shapes) })
		s.findBodies(ctx, shells)
	} else {
		s.edges = edges
	}
}

// joined returns the pieces as one, with few unused vertices, and where the indices of each end.
func (s *Shape) joined() (whole Piece, ends []uint32) {
	byID := !slices.ContainsFunc(s.Pieces, func(p Piece) bool { return len(p.IDs) == 0 })
	pieces, firsts := slices.Clone(s.Pieces), make([]int, len(s.Pieces)+1)
	ends = make([]uint32, len(pieces))
	indices := 0
	for i := range pieces {
		p := &pieces[i]
		if !byID {
			p.IDs = nil
		}
		if p.Sparse() {
			var used []uint32
			p.Indices, used = mesh.Compact(p.Indices)
			p.Positions, p.Posed, p.IDs = mesh.Gather(p.Positions, used), mesh.Gather(p.Posed, used), mesh.Gather(p.IDs, used)
		}
		indices += len(p.Indices)
		firsts[i+1], ends[i] = firsts[i]+len(p.Positions), uint32(indices)
	}
	if len(pieces) == 1 {
		return pieces[0], ends
	}
	whole.Indices, whole.Positions = make([]uint32, indices), make([]geom.Vec3f, firsts[len(pieces)])
	parallel.Spans(len(pieces), len(pieces)*parallel.Grain/indices+1, func(from, to int) {
		for i := from; i < to; i++ {
			copy(whole.Positions[firsts[i]:], pieces[i].Positions)
			out := whole.Indices[int(ends[i])-len(pieces[i].Indices):]
			for k, v := range pieces[i].Indices {
				out[k] = v + uint32(firsts[i])
			}
		}
	})
	for _, p := range pieces {
		whole.Posed, whole.IDs = append(whole.Posed, p.Posed...), append(whole.IDs, p.IDs...)
	}
	return whole, ends
}

// piece returns the piece that a half-edge belongs to.
func (s *surface) piece(half uint32) int {
	piece, _ := slices.BinarySearch(s.ends, half+1)
	return piece
}

// pairWithinPieces makes twins of a non-manifold edge's half-edges if each piece has
// two of them, as when solids of two materials touch. It reports whether it did.
func (s *surface) pairWithinPieces(edges *mesh.HalfEdges, halves []uint32) bool {
	if s.byID || len(halves)%2 != 0 {
		return false
	}
	for i := 0; i < len(halves); i += 2 {
		piece := s.piece(halves[i])
		if piece != s.piece(halves[i+1]) || i > 0 && piece == s.piece(halves[i-1]) {
			return false
		}
	}
	for i, half := range halves {
		edges.Twins[half] = halves[i^1]
	}
	return true
}

// joinFaces joins the faces of twin half-edges, lists open and flipped edges, and
// reports whether the faces could all be wound to agree.
func (s *surface) joinFaces(edges *mesh.HalfEdges) (faces mesh.UnionFind, orientable bool) {
	type spanResult struct {
		open, flipped, leaving []uint32
		twisted                bool
	}
	faces, orientable = faces.Reset(s.Count()), true
	// Spans join their own faces at the same time, and leave the edges between spans for later.
	spans := parallel.Map(len(faces), func(from, to int) (r spanResult) {
		for half := uint32(3 * from); half < uint32(3*to); half++ {
			twin := edges.Twins[half]
			if twin == mesh.Boundary {
				r.open = append(r.open, half)
			}
			if twin > half {
				continue
			}
			flipped := edges.Flipped(half, twin)
			if flipped {
				r.flipped = append(r.flipped, half)
			}
			if twin < uint32(3*from) {
				r.leaving = append(r.leaving, half)
			} else if !faces.Union(half/3, twin/3, flipped) {
				r.twisted = true
			}
		}
		return r
	})
	for _, span := range spans {
		s.found[OpenEdge] = append(s.found[OpenEdge], span.open...)
		s.found[FlippedEdge] = append(s.found[FlippedEdge], span.flipped...)
		orientable = orientable && !span.twisted
		for _, half := range span.leaving {
			twin := edges.Twins[half]
			orientable = faces.Union(half/3, twin/3, edges.Flipped(half, twin)) && orientable
		}
	}
	return faces, orientable
}

// areaAfter returns the area in the world. Only a transform that changes angles needs the faces again.
func (s *surface) areaAfter(world geom.Matrix) float64 {
	x, y, z := world.Column(0), world.Column(1), world.Column(2)
	square := x.Dot(x)
	skew := math.Abs(y.Dot(y)-square) + math.Abs(z.Dot(z)-square) + math.Abs(x.Dot(y)) + math.Abs(y.Dot(z)) + math.Abs(z.Dot(x))
	if skew <= 1e-6*square {
		return s.area * square
	}
	return s.measureArea(world)
}

func (s *surface) measureArea(world geom.Matrix) (area float64) {
	normals, moved := world.Normals(), world != geom.Identity()
	sums := parallel.Map(s.Count(), func(from, to int) (sum float64) {
		for face := from; face < to; face++ {
			a, b, c := s.Corners(face)
			n := b.Sub(a).Cross(c.Sub(a))
			if moved {
				n = normals.Direction(n)
			}
			sum += n.Len()
		}
		return sum
	})
	for _, sum := range sums {
		area += sum / 2
	}
	return area
}
