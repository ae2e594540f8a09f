// Package geom holds the vectors, matrices and boxes that the other packages
// share. Space is right-handed. Meshes store float32; whatever places them in
// the world is float64, so that a model far from the origin keeps its detail.
package geom

import "math"

// Vector is a point or a direction in space.
type Vector[T float32 | float64] struct{ X, Y, Z T }

// Vec3 is the vector of cameras and transforms.
type Vec3 = Vector[float64]

// Vec3f is the vector that meshes store.
type Vec3f = Vector[float32]

// V returns the vector (x, y, z).
func V(x, y, z float64) Vec3 { return Vec3{x, y, z} }

// Add returns a + b.
func (a Vector[T]) Add(b Vector[T]) Vector[T] { return Vector[T]{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub returns a − b.
func (a Vector[T]) Sub(b Vector[T]) Vector[T] { return Vector[T]{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Scale returns a times s.
func (a Vector[T]) Scale(s T) Vector[T] { return Vector[T]{a.X * s, a.Y * s, a.Z * s} }

// Dot returns the scalar product.
func (a Vector[T]) Dot(b Vector[T]) T { return a.X*b.X + a.Y*b.Y + a.Z*b.Z }

// Cross returns the vector product.
func (a Vector[T]) Cross(b Vector[T]) Vector[T] {
	return Vector[T]{a.Y*b.Z - a.Z*b.Y, a.Z*b.X - a.X*b.Z, a.X*b.Y - a.Y*b.X}
}

// Abs returns a with no negative components.
func (a Vector[T]) Abs() Vector[T] {
	return Vector[T]{T(math.Abs(float64(a.X))), T(math.Abs(float64(a.Y))), T(math.Abs(float64(a.Z)))}
}

// Lerp returns the point at t on the way from a (0) to b (1).
func (a Vector[T]) Lerp(b Vector[T], t T) Vector[T] { return a.Add(b.Sub(a).Scale(t)) }

// Len returns the length. It is float64 so that no float32 vector overflows it.
func (a Vector[T]) Len() float64 {
	x, y, z := float64(a.X), float64(a.Y), float64(a.Z)
	return math.Sqrt(x*x + y*y + z*z)
}

// Unit returns a at length 1, or the zero vector if a has no direction.
func (a Vector[T]) Unit() Vector[T] {
	length := a.Len()
	if !(length > 0) {
		return Vector[T]{}
	}
	s := 1 / length
	return Vector[T]{T(float64(a.X) * s), T(float64(a.Y) * s), T(float64(a.Z) * s)}
}

// Finite reports whether no component is infinite or NaN.
func (a Vector[T]) Finite() bool { return a.X*0+a.Y*0+a.Z*0 == 0 }

// Wide returns a in float64.
func (a Vector[T]) Wide() Vec3 { return Vec3{float64(a.X), float64(a.Y), float64(a.Z)} }

// Narrow returns a in float32.
func (a Vector[T]) Narrow() Vec3f { return Vec3f{float32(a.X), float32(a.Y), float32(a.Z)} }
