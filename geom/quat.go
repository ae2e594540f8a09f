package geom

import "math"

// Quat is a rotation as a unit quaternion. The zero value rotates nothing.
type Quat struct{ X, Y, Z, W float64 }

// QuatOf returns the quaternion whose x, y, z and w are the first four numbers.
func QuatOf[T int16 | float32 | float64](n []T) Quat {
	return Quat{float64(n[0]), float64(n[1]), float64(n[2]), float64(n[3])}
}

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

// Unit returns q at length 1, or no rotation if q has no length.
func (q Quat) Unit() Quat {
	length := math.Sqrt(q.dot(q))
	if !(length > 0) {
		return Quat{W: 1}
	}
	return Quat{q.X / length, q.Y / length, q.Z / length, q.W / length}
}

// Slerp returns the rotation at t on the shorter way from q (0) to r (1), at a steady rate.
func (q Quat) Slerp(r Quat, t float64) Quat {
	q, r = q.Unit(), r.Unit()
	cos := q.dot(r)
	a, b := 1-t, t
	if angle := math.Acos(min(math.Abs(cos), 1)); angle > 1e-6 {
		a, b = math.Sin(a*angle), math.Sin(b*angle)
	}
	b *= math.Copysign(1, cos)
	return Quat{a*q.X + b*r.X, a*q.Y + b*r.Y, a*q.Z + b*r.Z, a*q.W + b*r.W}.Unit()
}

func (q Quat) dot(r Quat) float64 { return q.X*r.X + q.Y*r.Y + q.Z*r.Z + q.W*r.W }
