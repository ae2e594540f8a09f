package mesh

// Adjacency is kept as half-edges, in the array form of Campagna, Kobbelt and Seidel, "Directed
// Edges". A place in a mesh's indices is a corner, and also names the half-edge from that corner
// to the next, so only twins need storing. To find them, half-edges are grouped by their
// lower vertex, and each group is sorted by the other, which brings those of one edge together.

import (
	"math"
	"slices"

	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/parallel"
)

// Next returns the corner or half-edge that follows in the same face.
func Next(corner uint32) uint32 { return corner - corner%3 + (corner+1)%3 }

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
	lower := make([]uint32, len(indices))
	parallel.Spans(len(indices), 3*parallel.Grain, func(from, to int) {
		grow.Commit(lower[from:to])
		for half := from; half+3 <= to; half += 3 {
			a, b, c, own := indices[half], indices[half+1], indices[half+2], (*[3]uint32)(lower[half:])
			own[0], own[1], own[2] = min(a, b), min(b, c), min(c, a)
			if a == b || b == c || c == a {
				own[0], own[1], own[2] = Degenerate, Degenerate, Degenerate
			}
		}
	})
	return pairHalves(indices, lower, vertices, func(higher, halves []uint32) {
		for i, half := range halves {
			k := half % 3
			higher[i] = max(indices[half], indices[half-k+[...]uint32{1, 2, 0}[k]])
		}
	})
}

// PairEdges is [NewHalfEdges] for half-edges that form no faces. Each has two of ends, and one of Twins.
func PairEdges(ends []uint32, vertices int) HalfEdges {
	lower := make([]uint32, len(ends)/2)
	for half := range lower {
		a, b := ends[2*half], ends[2*half+1]
		lower[half] = min(a, b)
		if a == b {
			lower[half] = Degenerate
		}
	}
	return pairHalves(nil, lower, vertices, func(higher, halves []uint32) {
		for i, half := range halves {
			higher[i] = max(ends[2*half], ends[2*half+1])
		}
	})
}

// pairHalves takes the lower vertex of each half-edge, or Degenerate, in what it turns into the twins.
// It asks for the higher vertices of many at once, so that their cache misses overlap.
func pairHalves(indices, twins []uint32, vertices int, findHigher func(higher, halves []uint32)) HalfEdges {
	byLower := groupBy(twins, vertices)
	nonManifold := parallel.Map(vertices, func(from, to int) (nonManifold [][]uint32) {
		const batch = 64 // vertices
		var (
			edges                  []uint64 // the higher vertex above the half-edge
			halves, memory, higher []uint32
		)
		for v := from; v < to; v++ {
			if (v-from)%batch == 0 {
				all := byLower.between(v, min(v+batch, to))
				memory = grow.Reuse(memory, len(all))
				higher = memory
				findHigher(higher, all)
			}
			own := byLower.between(v, v+1)
			edges = grow.Reuse(edges, len(own))
			for i, half := range own {
				edges[i] = uint64(higher[i])<<32 | uint64(half)
			}
			higher = higher[len(own):]
			slices.Sort(edges)
			for i, e := range edges {
				half := uint32(e)
				halves = append(halves, half)
				if i+1 < len(edges) && edges[i+1]>>32 == e>>32 {
					continue
				}
				switch len(halves) {
				case 1:
					twins[half] = Boundary
				case 2:
					twins[halves[0]], twins[half] = half, halves[0]
				default:
					nonManifold = append(nonManifold, slices.Clone(halves))
					for _, half := range halves {
						twins[half] = NonManifold
					}
				}
				halves = halves[:0]
			}
		}
		return nonManifold
	})
	return HalfEdges{indices, twins, slices.Concat(nonManifold...)}
}

// Flipped reports whether two half-edges of one edge run the same way, so that their faces are wound against each other.
func (h *HalfEdges) Flipped(half, twin uint32) bool { return h.Indices[half] == h.Indices[twin] }

// incidentEdge is a half-edge that touches a vertex, packed so that it sorts by its far end.
type incidentEdge uint64

func (e incidentEdge) farEnd() uint32 { return uint32(e >> 32) }

// corner returns the place of the half-edge's face in the vertex's list of corners.
func (e incidentEdge) corner() uint32 { return uint32(e) >> 1 }

// inward reports whether the half-edge runs towards the vertex.
func (e incidentEdge) inward() bool { return e&1 != 0 }

// incidentEdges returns, sorted and in the memory of edges, the half-edges at a vertex's corners. Degenerate faces are left out.
func incidentEdges(edges []incidentEdge, indices, corners []uint32) []incidentEdge {
	edges = edges[:0]
	for i, corner := range corners {
		here, next, previous := indices[corner], indices[Next(corner)], indices[Previous(corner)]
		if here == next || next == previous || previous == here {
			continue
		}
		edges = append(edges, incidentEdge(next)<<32|incidentEdge(i)<<1, incidentEdge(previous)<<32|incidentEdge(i)<<1|1)
	}
	slices.Sort(edges)
	return edges
}
