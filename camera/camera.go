// Package camera places a viewer in the world: orbit, framing and projection.
// A Camera is a value, and its methods return a moved copy. Angles are in degrees.
package camera

import (
	"cmp"
	"math"

	"example.com/termrast/geom"
)

// DefaultFOV is the vertical field of view, in degrees, of a Camera that sets none.
const DefaultFOV = 30

// poleAngle is how near to Up, in radians, a line of sight counts as along it. That is more than
// the rounding of a float32 target, and less than an orbit leaves at maxPitch.
const poleAngle = 4e-5

// Camera looks from Eye at Target.
type Camera struct {
	Eye, Target geom.Vec3
	// Up is the axis of orbits, and points to the top of the picture as nearly as it can. Zero means +Y.
	Up geom.Vec3
	// FOV is the vertical field of view in degrees. Zero means DefaultFOV.
	FOV float64
	// Ortho selects a parallel projection that shows what perspective would at the Target.
	Ortho bool
}

// Distance returns how far Eye is from Target.
func (c Camera) Distance() float64 { return c.Eye.Sub(c.Target).Len() }

// Slope returns the tangent of half the vertical field of view.
func (c Camera) Slope() float64 {
	return math.Tan(cmp.Or(c.FOV, DefaultFOV) * math.Pi / 360)
}

// Basis returns the unit vectors to the picture's right, to its top and back
// towards the eye. It gives a valid frame for any camera: one that looks along
// Up has the right of the front view.
func (c Camera) Basis() (right, up, back geom.Vec3) {
	back = cmp.Or(c.Eye.Sub(c.Target).Unit(), geom.Z.Vec())
	right = c.axis().Cross(back)
	if right.Len() < poleAngle {
		right = frontRight(back)
	}
	right = right.Unit()
	return right, back.Cross(right), back
}

// axis returns the unit vector that the camera orbits about.
func (c Camera) axis() geom.Vec3 {
	if c.Up == (geom.Vec3{}) {
		return geom.Y.Vec()
	}
	return c.Up.Unit()
}

// frontRight returns what points right in the front view of a world with
// this unit axis: +X as nearly as it can, or +Y where X is the axis.
func frontRight(axis geom.Vec3) geom.Vec3 {
	right := geom.X.Vec()
	if math.Abs(axis.X) > 0.9 {
		right = geom.Y.Vec()
	}
	return right.Sub(axis.Scale(right.Dot(axis))).Unit()
}

// View returns the transform from the world to view space, where the eye is
// at the origin, X is right, Y is up and the Target lies along −Z.
func (c Camera) View() geom.Matrix {
	right, up, back := c.Basis()
	return geom.FromColumns(right, up, back, c.Eye).Inverse()
}

// Project returns where p appears in a picture whose width is aspect times its
// height. (0, 0) is the top left corner and (1, 1) the bottom right. It returns
// false for a point that is not in front of a perspective eye.
func (c Camera) Project(p geom.Vec3, aspect float64) (x, y float64, ok bool) {
	right, up, back := c.Basis()
	p = p.Sub(c.Eye)
	depth := -p.Dot(back)
	if c.Ortho {
		depth = c.Distance()
	}
	height := 2 * depth * c.Slope()
	return 0.5 + p.Dot(right)/(height*aspect), 0.5 - p.Dot(up)/height, depth > 0
}

const (
	// rayRadius is half a ray's thickness, as a share of the picture's height.
	rayRadius = 0.015
	// orthoRetreat is how many Distances behind the eye a parallel ray starts.
	orthoRetreat = 1e5
)

// Ray returns the line of sight through (x, y), which are as [Camera.Project]
// gives them. It looks 3% of the picture's height thick at any distance. A parallel
// ray starts far behind the eye, since that projection shows what lies there too.
func (c Camera) Ray(x, y, aspect float64) geom.Ray {
	right, up, back := c.Basis()
	height := 2 * c.Slope()
	across := right.Scale((x - 0.5) * aspect * height).Add(up.Scale((0.5 - y) * height))
	if c.Ortho {
		origin := c.Eye.Add(across.Add(back.Scale(orthoRetreat)).Scale(c.Distance()))
		return geom.Ray{Origin: origin, Direction: back.Scale(-1), Radius: rayRadius * height * c.Distance()}
	}
	return geom.Ray{Origin: c.Eye, Direction: across.Sub(back).Unit(), Spread: rayRadius * height}
}
