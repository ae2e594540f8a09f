// Package kernel holds the rasterizer's inner loops, as Go and as vector assembly.
//
// Each kernel is written here as an unexported Go function, and called through
// the exported one that gen writes for it. Most are marked //kernel:lanes, and
// gen compiles their assembly from this same source; see its compiler for the
// Go that they may use. Their assembly works on whole vectors, so lanes from n
// up to the next multiple of [Widest] get unspecified values.
//
// Kernels that decide which triangle a sample shows give the same bits on
// every CPU: float32() around each product keeps it from being fused into a
// sum. Kernels that colour it may differ by a level or two.
package kernel

import "math"

//go:generate go run -C gen .

const (
	// Lanes is the number of samples in a block, and of values in an AVX2 vector.
	Lanes = 8
	// Widest is the number of values in an AVX-512 vector.
	Widest = 16
)

// Level is an instruction set that kernels run in.
type Level uint8

// The levels. Each CPU that has one has those before it.
const (
	Go Level = iota
	AVX2
	AVX512
)

// Using is the best level that the CPU and the build have. Tests lower it.
var Using = bestLevel()

// lesser and greater return b where either is NaN, as the instructions do.
func lesser(a, b float32) float32 {
	if a < b {
		return a
	}
	return b
}

func greater(a, b float32) float32 {
	if a > b {
		return a
	}
	return b
}

func saturate(x float32) float32  { return lesser(greater(x, 0), 1) }
func sqrt(x float32) float32      { return float32(math.Sqrt(float64(x))) }
func floor(x float32) float32     { return float32(math.Floor(float64(x))) }
func abs(x float32) float32       { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
func mix(a, b, t float32) float32 { return a + (b-a)*t }

// ease goes smoothly from 0 to 1 as x does.
func ease(x float32) float32 {
	x = saturate(x)
	return x * x * (3 - 2*x)
}

// Vec is a vector.
type Vec struct{ X, Y, Z float32 }

func (a Vec) add(b Vec) Vec       { return Vec{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }
func (a Vec) sub(b Vec) Vec       { return Vec{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }
func (a Vec) scale(s float32) Vec { return Vec{a.X * s, a.Y * s, a.Z * s} }
func (a Vec) dot(b Vec) float32   { return a.X*b.X + a.Y*b.Y + a.Z*b.Z }
func (a Vec) unit() Vec           { return a.scale(1 / sqrt(a.dot(a)+1e-36)) }
func (a Vec) cross(b Vec) Vec     { return Vec{a.Y*b.Z - a.Z*b.Y, a.Z*b.X - a.X*b.Z, a.X*b.Y - a.Y*b.X} }

// Basis holds the rows of a 3×3 matrix.
type Basis struct{ X, Y, Z Vec }

func (m *Basis) apply(v Vec) Vec { return Vec{m.X.dot(v), m.Y.dot(v), m.Z.dot(v)} }

// Linear is a linear function of a position.
type Linear struct{ X, Y, Z, Offset float32 }

// At returns the value at a position.
func (f *Linear) At(x, y, z float32) float32 {
	return float32(f.X*x) + float32(f.Y*y) + (float32(f.Z*z) + f.Offset)
}
