package camera

import (
	"math"

	"example.com/termrast/geom"
)

const (
	degree = math.Pi / 180
	// maxPitch stops an orbit a hair short of the pole, so that Eye alone still tells the yaw.
	maxPitch = 89.995
)

// Angles returns where the eye stands about the Target: yaw to the right of
// the front view, from −180 to 180, and pitch above the horizon, from −90 to 90.
func (c Camera) Angles() (yaw, pitch float64) {
	right, up, back := c.Basis()
	axis := c.axis()
	return yawOf(right, axis), math.Atan2(back.Dot(axis), up.Dot(axis)) / degree
}

// yawOf returns the yaw about axis of a picture with this right.
func yawOf(right, axis geom.Vec3) float64 {
	front := frontRight(axis)
	return math.Atan2(right.Dot(axis.Cross(front)), right.Dot(front)) / degree
}

// Orbit moves the eye about the Target: to its right by yaw, round the Up
// axis, and upwards by pitch. It stops at the poles, where yaw spins the picture.
func (c Camera) Orbit(yaw, pitch float64) Camera {
	fromYaw, fromPitch := c.Angles()
	return c.placed(fromYaw+yaw, fromPitch+pitch, c.Distance())
}

// placed puts the eye at angles and a distance from the Target.
func (c Camera) placed(yaw, pitch, distance float64) Camera {
	axis := c.axis()
	level := geom.AxisAngle(axis, yaw*degree).Rotate(frontRight(axis).Cross(axis))
	sin, cos := math.Sincos(min(max(pitch, -maxPitch), maxPitch) * degree)
	return c.backed(level.Scale(cos).Add(axis.Scale(sin)), distance)
}

// backed puts the eye at a distance from the Target along the unit vector
// back. It keeps the distance where float64 still holds the direction.
func (c Camera) backed(back geom.Vec3, distance float64) Camera {
	c.Eye = c.Target.Add(back.Scale(min(max(distance, c.Target.Len()*1e-11, 1e-60), 1e60)))
	return c
}

// Pan slides the camera to its right and upwards, in heights of the picture at the Target.
func (c Camera) Pan(right, up float64) Camera {
	x, y, _ := c.Basis()
	step := x.Scale(right).Add(y.Scale(up)).Scale(2 * c.Distance() * c.Slope())
	c.Eye, c.Target = c.Eye.Add(step), c.Target.Add(step)
	return c
}

// Zoom makes what is at the Target look factor times as large, by moving the
// eye towards it, through any surface on the way.
func (c Camera) Zoom(factor float64) Camera {
	_, _, back := c.Basis()
	return c.backed(back, c.Distance()/factor)
}

// Lerp returns the camera at t on the way from c (0) to end (1). It orbits the
// shorter way and zooms at a steady rate. Past 0 it has the projection of end.
func (c Camera) Lerp(end Camera, t float64) Camera {
	switch {
	case t <= 0:
		return c
	case t >= 1:
		return end
	}
	between := Camera{Target: c.Target.Lerp(end.Target, t), Up: c.Up, FOV: end.FOV, Ortho: end.Ortho}
	if c.FOV != end.FOV {
		between.FOV = 2 * math.Atan(c.Slope()+(end.Slope()-c.Slope())*t) / degree
	}

	// A change of Up tilts the whole orbit about a hinge, and the angles are those of the orbit before it tilts.
	axis, endAxis := c.axis(), end.axis()
	hinge := axis.Cross(endAxis)
	tilt := math.Atan2(hinge.Len(), axis.Dot(endAxis))
	if hinge.Len() < 1e-9 {
		hinge = frontRight(axis)
	}
	yaw, pitch := c.Angles()
	endYaw, endPitch := end.Angles()
	endYaw += yawOf(geom.AxisAngle(hinge, -tilt).Rotate(frontRight(endAxis)), axis)
	distance := math.Pow(c.Distance(), 1-t) * math.Pow(end.Distance(), t)
	between = between.placed(yaw+math.Remainder(endYaw-yaw, 360)*t, pitch+(endPitch-pitch)*t, distance)

	tilted := geom.AxisAngle(hinge, tilt*t)
	between.Eye, between.Up = between.Target.Add(tilted.Rotate(between.Eye.Sub(between.Target))), tilted.Rotate(axis)
	return between
}

// Turn swings the line of sight about the eye, as a turn of the head does: to the right by yaw,
// round the Up axis, and upwards by pitch. It stops at the poles.
func (c Camera) Turn(yaw, pitch float64) Camera {
	turned := c.Orbit(-yaw, -pitch)
	c.Target = c.Eye.Add(turned.Target.Sub(turned.Eye))
	return c
}

// Walk moves the camera by lengths in the world: to its right, along the Up axis, and ahead on the level.
func (c Camera) Walk(right, up, ahead float64) Camera {
	side, _, _ := c.Basis()
	axis := c.axis()
	step := side.Scale(right).Add(axis.Scale(up)).Add(axis.Cross(side).Scale(ahead))
	c.Eye, c.Target = c.Eye.Add(step), c.Target.Add(step)
	return c
}

// Focus moves the Target along the line of sight, to a distance from the eye. A perspective picture stays as it is.
func (c Camera) Focus(distance float64) Camera {
	_, _, back := c.Basis()
	c.Target = c.Eye.Sub(back.Scale(distance))
	return c
}
