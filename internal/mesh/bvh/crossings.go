package bvh

// A line is tested against triangles as in Woop, Benthin and Wald, "Watertight Ray/Triangle
// Intersection": space is sheared so that the line is the Z axis, and the signs of three edge functions
// decide. Two faces compute the same number for the edge that they share, and a tie goes to exactly
// one of them, so a line crosses a closed surface outwards as often as inwards.

import (
	"math"

	"example.com/termrast/geom"
)

// Crossing is where a line passes through a triangle.
type Crossing struct {
	// At is the place on the line, in lengths of its direction.
	At             float64
	Instance, Face uint32
	// Sign is 1 where the line leaves through the front of the face, and −1 where it enters there.
	Sign int32
}

// Crossings appends every crossing of the whole line through origin. Those of
// one instance come together, but in no order. A mirror does not change a sign.
func (g *Group) Crossings(list []Crossing, origin, direction geom.Vec3) []Crossing {
	limit, slabs := math.Inf(1), newSlabs(geom.Box{Min: origin, Max: origin}, direction, g.tree.Bounds())
	g.tree.Search(&limit, slabs.rank, func(items []uint32) {
		in, first := &g.Instances[items[0]], len(list)
		toMesh := in.World.Inverse()
		list = in.Mesh.Crossings(list, toMesh.Point(origin), toMesh.Direction(direction))
		for i := first; i < len(list); i++ {
			list[i].Instance = items[0]
		}
	})
	return list
}

// Crossings appends every crossing of the whole line through origin, in no order.
func (m *Mesh) Crossings(list []Crossing, origin, direction geom.Vec3) []Crossing {
	limit, slabs := math.Inf(1), newSlabs(geom.Box{Min: origin, Max: origin}, direction, m.Bounds())
	shear := newShear(origin, direction)
	m.Search(&limit, slabs.rank, func(faces []uint32) {
		for _, face := range faces {
			a, b, c := m.Corners(face)
			if at, sign := crossAxis(shear.point(a), shear.point(b), shear.point(c)); sign != 0 {
				list = append(list, Crossing{At: at, Face: face, Sign: sign * shear.handedness})
			}
		}
	})
	return list
}

// crossAxis returns where the Z axis passes through a triangle, and 1 if that faces +Z or else −1. The sign is 0 if it misses.
func crossAxis(a, b, c geom.Vec3) (at float64, sign int32) {
	u, v, w := edgeFunctions(a, b, c)
	if sign = side(u, b, c); sign != side(v, c, a) || sign != side(w, a, b) || u+v+w == 0 {
		return 0, 0
	}
	return (u*a.Z + v*b.Z + w*c.Z) / (u + v + w), sign
}

// shear takes a line to the Z axis. Its handedness is −1 if it mirrors, and otherwise 1.
type shear struct {
	origin, x, y, z geom.Vec3
	handedness      int32
}

func newShear(origin, direction geom.Vec3) shear {
	x, y, z := Shear(direction)
	return shear{origin, x, y, z, int32(math.Copysign(1, x.Cross(y).Dot(z)))}
}

func (s *shear) point(p geom.Vec3) geom.Vec3 {
	p = p.Sub(s.origin)
	return geom.V(s.x.Dot(p), s.y.Dot(p), s.z.Dot(p))
}

// Shear returns the rows of a transform that takes direction to (0, 0, 1).
// It keeps areas in the plane of the two axes along which direction is least.
func Shear(direction geom.Vec3) (x, y, z geom.Vec3) {
	major := geom.GreatestAxis(direction.Abs())
	x, y, z = major.Next().Vec(), major.Next().Next().Vec(), major.Vec().Scale(1/direction.Dot(major.Vec()))
	return x.Sub(z.Scale(direction.Dot(x))), y.Sub(z.Scale(direction.Dot(y))), z
}

// edgeFunctions returns the weights of a triangle's corners at the point where the Z axis
// meets its plane, all times one factor, which is positive if the triangle faces +Z.
// The conversions forbid fused operations, so that two faces agree exactly about their edge.
func edgeFunctions(a, b, c geom.Vec3) (u, v, w float64) {
	return float64(b.X*c.Y) - float64(b.Y*c.X), float64(c.X*a.Y) - float64(c.Y*a.X), float64(a.X*b.Y) - float64(a.Y*b.X)
}

// side returns the sign of the edge function e of the edge from a to b. For 0 it gives
// the sign that e would have if the line were moved a little along X, and far less along Y.
func side(e float64, a, b geom.Vec3) int32 {
	if e > 0 || e == 0 && (a.Y > b.Y || a.Y == b.Y && b.X > a.X) {
		return 1
	}
	return -1
}

// slabs tests the parallel lines through a box of origins against boxes (Kay and Kajiya). Those are padded, so that rounding loses no face.
type slabs struct {
	// toMin and toMax are the corners of the origins, moved by the padding.
	toMin, toMax, inverse geom.Vec3
}

func newSlabs(origins geom.Box, direction geom.Vec3, bounds geom.Box) slabs {
	pad := geom.V(1, 1, 1).Scale(1e-13 * (origins.Min.Len() + origins.Max.Len() + bounds.Min.Len() + bounds.Max.Len()))
	invert := func(x float64) float64 {
		if x == 0 {
			return 1e200
		}
		return 1 / x
	}
	return slabs{origins.Max.Add(pad), origins.Min.Sub(pad), geom.V(invert(direction.X), invert(direction.Y), invert(direction.Z))}
}

// rank returns 0 if a line meets the box, or else infinity.
func (s *slabs) rank(b *Box) float64 {
	x0, x1 := ordered((float64(b.Min.X)-s.toMin.X)*s.inverse.X, (float64(b.Max.X)-s.toMax.X)*s.inverse.X)
	y0, y1 := ordered((float64(b.Min.Y)-s.toMin.Y)*s.inverse.Y, (float64(b.Max.Y)-s.toMax.Y)*s.inverse.Y)
	z0, z1 := ordered((float64(b.Min.Z)-s.toMin.Z)*s.inverse.Z, (float64(b.Max.Z)-s.toMax.Z)*s.inverse.Z)
	if x0 <= y1 && y0 <= x1 && x0 <= z1 && z0 <= x1 && y0 <= z1 && z0 <= y1 {
		return 0
	}
	return math.Inf(1)
}

func ordered(a, b float64) (low, high float64) {
	if b < a {
		return b, a
	}
	return a, b
}
