// Package camera places a viewer in the world: orbit, framing and projection.
package camera

import (
	"math"

	"example.com/termrast/geom"
)

// DefaultFOV is the vertical field of view, in degrees, of a Camera that sets none.
const DefaultFOV = 30

// Camera looks from Eye at Target.
type Camera struct {
	Eye, Target geom.Vec3
	// Up is the direction that points to the top of the picture, as nearly as it can. Zero means +Y.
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
	if c.FOV == 0 {
		c.FOV = DefaultFOV
	}
	return math.Tan(c.FOV * math.Pi / 360)
}

// Basis returns the unit vectors to the picture's right, to its top and back
// towards the eye. It gives a valid frame for any camera, even one that looks along Up.
func (c Camera) Basis() (right, up, back geom.Vec3) {
	if back = c.Eye.Sub(c.Target).Unit(); back == (geom.Vec3{}) {
		back = geom.Z.Vec()
	}
	for _, hint := range [...]geom.Vec3{c.Up.Unit(), geom.Y.Vec(), geom.V(0, 0, -back.Y)} {
		if right = hint.Cross(back); right.Len() > 1e-9 {
			break
		}
	}
	right = right.Unit()
	return right, back.Cross(right), back
}

// View returns the transform from the world to view space, where the eye is
// at the origin, X is right, Y is up and the Target lies along −Z.
func (c Camera) View() geom.Matrix {
	right, up, back := c.Basis()
	return geom.FromColumns(right, up, back, c.Eye).Inverse()
}
