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

// Crossings appends where the whole line through origin crosses each body that the window keeps. The crossings of
// one instance come together, but in no order. A mirror does not change a sign.
func (g *Solids) Crossings(list []Crossing, origin, direction geom.Vec3, w *Window) []Crossing {
	w.search(&g.tree, lines{center: origin, direction: direction}, func(instance uint32) {
		first, fromWorld := len(list), &g.fromWorld[instance]
		list = g.Instances[instance].Solid.Crossings(list, fromWorld.Point(origin), fromWorld.Direction(direction), w)
		for i := first; i < len(list); i++ {
			list[i].Instance = instance
		}
	})
	return list
}

// Crossings appends, in no order, where the whole line through origin crosses each body that the window keeps.
func (s *Solid) Crossings(list []Crossing, origin, direction geom.Vec3, w *Window) []Crossing {
	line, shear := lines{center: origin, direction: direction}, newShear(origin, direction)
	w.search(&s.tree, line, func(i uint32) {
		b := &s.bodies[i]
		limit, slabs := math.Inf(1), line.transformed(b.turn).slabs(&b.Tree)
		b.Search(&limit, slabs.rank, func(faces []uint32) {
			for _, face := range faces {
				a, b, c := s.Corners(face)
				if at, sign := crossAxis(shear.point(a), shear.point(b), shear.point(c)); sign != 0 {
					list = append(list, Crossing{At: at, Face: face, Sign: sign * shear.handedness})
				}
			}
		})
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
