package mesh

import (
	"math"

	"example.com/termrast/geom"
	"example.com/termrast/internal/parallel"
)

// Creases returns a set of bits for each triangle. Bit k is set if the edge from
// corner k to the next is open, non-manifold, or bent by more than degrees.
// Vertices at one position count as one, and winding does not matter.
func (m Triangles) Creases(degrees float64) []uint8 {
	m = m.Dense()
	return m.CreasesAt(new(m.HalfEdges()), degrees)
}

// CreasesAt is [Triangles.Creases] for a caller that has the half-edges.
func (m Triangles) CreasesAt(edges *HalfEdges, degrees float64) []uint8 {
	normals := make([]geom.Vec3f, m.Count())
	parallel.Spans(len(normals), parallel.Grain, func(from, to int) {
		for face := from; face < to; face++ {
			normals[face] = trustedNormal(m.Corners(face))
		}
	})
	leastCos := float32(leastCosine(degrees))
	isCrease := func(half uint32) bool {
		normal := normals[half/3]
		if normal == (geom.Vec3f{}) {
			return edges.Twins[half] == Boundary
		}
		// A needle has no direction of its own: the face beyond it is the neighbour.
		for range 4 {
			twin := edges.Twins[half]
			if twin >= Boundary {
				return true
			}
			if edges.Flipped(half, twin) {
				normal = normal.Scale(-1)
			}
			if other := normals[twin/3]; other != (geom.Vec3f{}) {
				return normal.Dot(other) < leastCos
			}
			half = m.longerOtherEdge(twin)
		}
		return false
	}
	creases := make([]uint8, len(normals))
	parallel.Spans(len(m.Indices), 3*parallel.Grain, func(from, to int) {
		for half := from; half < to; half++ {
			if isCrease(uint32(half)) {
				creases[half/3] |= 1 << (half % 3)
			}
		}
	})
	return creases
}

// leastCosine returns the least cosine between normals that are within an angle, with room for rounding.
func leastCosine(degrees float64) float64 { return math.Cos(min(degrees, 180)*math.Pi/180) - 1e-6 }

// trustedNormal returns a face's unit normal, or zero for a needle so thin that rounding its corners could turn it.
func trustedNormal(a, b, c geom.Vec3) geom.Vec3f {
	ab, ac := b.Sub(a), c.Sub(a)
	normal, reach := ab.Cross(ac), ab.Dot(ab)+ac.Dot(ac)
	if square := normal.Dot(normal); square <= 1e-8*reach*reach && square <= 1e-12*reach*(reach+a.Dot(a)) {
		return geom.Vec3f{}
	}
	return normal.Unit().Narrow()
}

// longerOtherEdge returns the longer of the other two half-edges of a half-edge's face.
func (m Triangles) longerOtherEdge(half uint32) uint32 {
	next, previous := Next(half), Previous(half)
	apex := m.Positions[m.Indices[previous]]
	if apex.Sub(m.Positions[m.Indices[next]]).Len() > apex.Sub(m.Positions[m.Indices[half]]).Len() {
		return next
	}
	return previous
}
