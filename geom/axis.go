package geom

// Axis names a direction along a coordinate axis. The zero value is Y, the usual up.
type Axis uint8

// The axes, in an order that keeps each the cross product of the next two, and then their opposites.
const (
	Y Axis = iota
	Z
	X
	NegY
	NegZ
	NegX
)

// Abs returns Y, Z or X, whichever a lies along.
func (a Axis) Abs() Axis { return a % 3 }

// Neg returns the opposite direction.
func (a Axis) Neg() Axis { return (a + 3) % 6 }

// Next returns the axis after a.Abs(), in the cycle Y, Z, X.
func (a Axis) Next() Axis { return (a + 1) % 3 }

// Vec returns the unit vector along a.
func (a Axis) Vec() Vec3 {
	return [...]Vec3{Y: {Y: 1}, Z: {Z: 1}, X: {X: 1}, NegY: {Y: -1}, NegZ: {Z: -1}, NegX: {X: -1}}[a]
}

// String returns "x", "y" or "z", after a minus sign if a is negative.
func (a Axis) String() string { return [...]string{"y", "z", "x", "-y", "-z", "-x"}[a] }

// GreatestAxis returns the axis of v's greatest component. Of equal ones it takes the first of Y, Z and X.
func GreatestAxis(v Vec3) Axis {
	greatest := Y
	for _, axis := range [...]Axis{Z, X} {
		if v.Dot(axis.Vec()) > v.Dot(greatest.Vec()) {
			greatest = axis
		}
	}
	return greatest
}
