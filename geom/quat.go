package geom

import "math"

// Quat is a rotation as a unit quaternion. The zero value rotates nothing.
type Quat struct{ X, Y, Z, W float64 }

// AxisAngle returns the right-handed rotation by radians about axis.
func AxisAngle(axis Vec3, radians float64) Quat {
	sin, cos := math.Sincos(radians / 2)
	v := axis.Unit().Scale(sin)
	return Quat{v.X, v.Y, v.Z, cos}
}

// Rotate returns v turned by q.
func (q Quat) Rotate(v Vec3) Vec3 {
	axis := Vec3{q.X, q.Y, q.Z}
	twice := axis.Cross(v).Scale(2)
	return v.Add(twice.Scale(q.W)).Add(axis.Cross(twice))
}
