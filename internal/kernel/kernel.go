package kernel

import (
	"math"
	"runtime"
)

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
	// NEON is the one level above Go on arm64.
	NEON = AVX2
)

func (l Level) String() string {
	if l == NEON && runtime.GOARCH == "arm64" {
		return "neon"
	}
	return [...]string{"go", "avx2", "avx512"}[l]
}

// Using is the best level that the CPU and the build have. Tests lower it.
var Using = bestLevel()

// vectorized is true in vector code and false in Go, so that each can take the way that suits it.
// Tests set it, to hold vector code to the very Go that it was compiled from.
var vectorized bool

// nextStage does nothing in Go. In vector code it cuts the loop into the stages of a software pipeline, which
// speeds up a long chain of dependent operations if n is large. Few values should be needed across the cut.
func nextStage() {}

// lesser and greater return b where either is NaN, on every CPU.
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

// leastBytes returns the lesser of each two bytes.
func leastBytes(a, b uint32) uint32 {
	return min(a&0xff, b&0xff) | min(a&0xff00, b&0xff00) | min(a&0xff0000, b&0xff0000) | min(a&0xff000000, b&0xff000000)
}

func saturate(x float32) float32  { return lesser(greater(x, 0), 1) }
func sqrt(x float32) float32      { return float32(math.Sqrt(float64(x))) }
func floor(x float32) float32     { return float32(math.Floor(float64(x))) }
func abs(x float32) float32       { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
func mix(a, b, t float32) float32 { return a + (b-a)*t }

// In vector code, these are good to so many bits, and may give NaN for 0 and for infinity.
func inverseSqrt11(x float32) float32 { return 1 / sqrt(x) }
func inverseSqrt14(x float32) float32 { return 1 / sqrt(x) }
func inverseSqrt21(x float32) float32 { return 1 / sqrt(x) }

// exp2 returns 2 to the power of x, within 4 parts in a million. It keeps x from −126 to 127.
func exp2(x float32) float32 {
	x = lesser(greater(x, -126), 127)
	whole := floor(x)
	f := x - whole
	power := 1 + f*(0.69304484+f*(0.24128021+f*(0.052242472+f*0.013426684)))
	return math.Float32frombits(math.Float32bits(power) + uint32(int32(whole))<<23)
}

func exp(x float32) float32 { return exp2(x * math.Log2E) }

// log2 returns the logarithm of a positive normal number, within 3e-5.
func log2(x float32) float32 {
	bits := math.Float32bits(x)
	f := math.Float32frombits(bits&(1<<23-1)|127<<23) - 1
	return float32(int32(bits>>23)-127) + f*(1.4419656+f*(-0.70966283+f*(0.41759580+f*(-0.19626966+f*0.046385369))))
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
