package kernel

import "math"

// bound returns the box around the first n positions, the range of their products with a normal, and 0 if all are finite.
//
//kernel:lanes exact
func bound(xs, ys, zs []float32, normal *Linear, n int) (Vec, Vec, float32, float32, uint32) {
	const far = math.MaxFloat32
	least, most, low, high, invalid := Vec{far, far, far}, Vec{-far, -far, -far}, float32(far), float32(-far), uint32(0)
	for i := range n {
		x, y, z := xs[i], ys[i], zs[i]
		height := normal.At(x, y, z)
		least.X, least.Y, least.Z, low = lesser(x, least.X), lesser(y, least.Y), lesser(z, least.Z), lesser(height, low)
		most.X, most.Y, most.Z, high = greater(x, most.X), greater(y, most.Y), greater(z, most.Z), greater(height, high)
		invalid |= bitIf(!(abs(x) <= far && abs(y) <= far && abs(z) <= far), 1)
	}
	return least, most, low, high, invalid
}
