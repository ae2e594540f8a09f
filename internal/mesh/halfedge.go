package mesh

// Adjacency is kept as half-edges, in the array form of Campagna, Kobbelt and Seidel, "Directed
// Edges". A place in a mesh's indices is a corner, and also names the half-edge from that corner
// to the next, so only twins need storing. To find them, half-edges are grouped by the span
// of their lower vertex, and a small hash table brings together those of one edge in each group.

import (
	"math"
	"slices"
	"sync"

	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/parallel"
)

// Next returns the corner or half-edge that follows in the same face.
func Next(corner uint32) uint32 { return corner + 1 - 3*uint32(bit(corner%3 == 2)) }

// Previous undoes [Next].
func Previous(corner uint32) uint32 { return corner - corner%3 + (corner+2)%3 }

// What a half-edge has in place of a twin. Every real twin is below Boundary.
const (
	Degenerate  = math.MaxUint32 - iota // its face has a vertex twice
	NonManifold                         // its edge has more than two faces
	Boundary                            // its edge has no other face
)

// HalfEdges says which faces meet at each edge.
type HalfEdges struct {
	// Indices are the mesh's, after welding.
	Indices []uint32
	// Twins holds for each half-edge the other one of its edge, which may run
	// the same way, or else Boundary, NonManifold or Degenerate.
	Twins []uint32
	// NonManifold lists, in order, the half-edges of each edge that has more than two.
	NonManifold [][]uint32
}

// HalfEdges returns the adjacency of m, in which vertices at one position count as one.
// Its cost follows the number of positions: see [Triangles.Sparse].
func (m Triangles) HalfEdges() HalfEdges {
	indices, _ := m.Welded()
	return NewHalfEdges(indices, len(m.Positions))
}

// NewHalfEdges returns the adjacency of indices that are welded already.
func NewHalfEdges(indices []uint32, vertices int) HalfEdges {
	twins := make([]uint32, len(indices))
	byLower := groupBySpan(len(indices)/3, vertices, func(members []member, from, to int) (count int) {
		grow.Commit(twins[3*from : 3*to])
		for half := uint32(3 * from); half < uint32(3*to); half += 3 {
			a, b, c, own := indices[half], indices[half+1], indices[half+2], (*[3]member)(members[count:])
			if a == b || b == c || c == a {
				grow.Fill(twins[half:half+3], Degenerate)
				continue
			}
			own[0], own[1], own[2] = member{half, min(a, b)}, member{half + 1, min(b, c)}, member{half + 2, min(c, a)}
			count += 3
		}
		return count
	})
	return HalfEdges{indices, twins, pairHalves(twins, vertices, byLower, func(edges []edge, halves []uint32) {
		for i, half := range halves {
			edges[i] = edgeBetween(indices[half], indices[Next(half)])
		}
	})}
}

// PairEdges is [NewHalfEdges] for half-edges that form no faces. Each has two of ends, and one of Twins.
func PairEdges(ends []uint32, vertices int) HalfEdges {
	twins := make([]uint32, len(ends)/2)
	byLower := groupBySpan(len(twins), vertices, func(members []member, from, to int) (count int) {
		for half := from; half < to; half++ {
			a, b := ends[2*half], ends[2*half+1]
			twins[half], members[count] = Degenerate, member{uint32(half), min(a, b)}
			count += int(bit(a != b))
		}
		return count
	})
	return HalfEdges{nil, twins, pairHalves(twins, vertices, byLower, func(edges []edge, halves []uint32) {
		for i, half := range halves {
			edges[i] = edgeBetween(ends[2*half], ends[2*half+1])
		}
	})}
}

// pairHalves sets the twins of half-edges that are grouped by their lower vertex, and returns the non-manifold edges.
func pairHalves(twins []uint32, vertices int, byLower groups, findEdges func(edges []edge, halves []uint32)) [][]uint32 {
	nonManifold := make([][][]uint32, vertices/spanSize+1)
	parallel.Spans(vertices, spanSize, func(from, _ int) {
		p := pairings.Get().(*pairing)
		defer pairings.Put(p)
		p.halves = byLower.of(p.halves, from)
		p.edges = grow.Reuse(p.edges, len(p.halves))
		findEdges(p.edges, p.halves)
		nonManifold[from/spanSize] = p.setTwins(twins)
	})
	return slices.Concat(nonManifold...)
}

// pairing is the scratch memory of pairHalves.
type pairing struct {
	edgeTable
	halves []uint32
}

var pairings = sync.Pool{New: func() any { return new(pairing) }}

func (p *pairing) setTwins(twins []uint32) (nonManifold [][]uint32) {
	halves := p.halves
	for _, half := range halves {
		twins[half] = Boundary
	}
	var crowded []uint32
	for _, later := range p.link() {
		switch earlier := p.earlier[later] - 1; {
		case twins[halves[later]] == NonManifold:
			twins[halves[earlier]] = NonManifold
		case p.earlier[earlier] == 0:
			twins[halves[earlier]], twins[halves[later]] = halves[later], halves[earlier]
		default:
			twins[halves[earlier]], twins[halves[later]], crowded = NonManifold, NonManifold, append(crowded, later)
		}
	}
	for _, i := range p.sorted(crowded) {
		var shared []uint32
		for link := i + 1; link != 0; link = p.earlier[link-1] {
			shared = append(shared, halves[link-1])
		}
		slices.Reverse(shared)
		nonManifold = append(nonManifold, shared)
	}
	return nonManifold
}

// Flipped reports whether two half-edges of one edge run the same way, so that their faces are wound against each other.
func (h *HalfEdges) Flipped(half, twin uint32) bool { return h.Indices[half] == h.Indices[twin] }
