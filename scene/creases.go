package scene

import (
	"math"

	"example.com/termrast/geom"
	"example.com/termrast/internal/parallel"
)

// Creases returns a set of bits for each triangle. Bit k is set if the edge from
// corner k to the next is open, non-manifold, or bent by more than degrees.
// Vertices at one position count as one, and winding does not matter.
func (m *Mesh) Creases(degrees float64) []uint8 {
	if m.Kind != Triangles {
		return nil
	}
	m = &Mesh{Positions: m.Positions, Indices: m.Indices}
	m.shrink()
	edges := m.adjacency()
	normals := make([]geom.Vec3f, m.Count())
	parallel.Spans(len(normals), spanSize, func(from, to int) {
		for face := from; face < to; face++ {
			normals[face] = trustedNormal(triangle(m.Positions, m.Indices, 3*face))
		}
	})
	leastCos := float32(leastCosine(degrees))
	isCrease := func(side uint32) bool {
		normal := normals[side/3]
		if normal == (geom.Vec3f{}) {
			return edges.twins[side] == lone
		}
		// A needle has no direction of its own: the face beyond it is the neighbour.
		for range 4 {
			twin := edges.twins[side]
			if twin >= lone {
				return true
			}
			if edges.against(side, twin) {
				normal = normal.Scale(-1)
			}
			if other := normals[twin/3]; other != (geom.Vec3f{}) {
				return normal.Dot(other) < leastCos
			}
			side = m.longerOtherSide(twin)
		}
		return false
	}
	creases := make([]uint8, len(normals))
	parallel.Spans(len(m.Indices), 3*spanSize, func(from, to int) {
		for side := from; side < to; side++ {
			if isCrease(uint32(side)) {
				creases[side/3] |= 1 << (side % 3)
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

// longerOtherSide returns the longer of the other two sides of a side's face.
func (m *Mesh) longerOtherSide(side uint32) uint32 {
	next, previous := nextCorner(side), previousCorner(side)
	apex := m.Positions[m.Indices[previous]]
	if apex.Sub(m.Positions[m.Indices[next]]).Len() > apex.Sub(m.Positions[m.Indices[side]]).Len() {
		return next
	}
	return previous
}
