package kernel

import (
	"math"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
)

// GreatestIndex returns the greatest of any number of indices, or 0.
func GreatestIndex(indices []uint32) uint32 {
	n := len(indices)
	if n < Widest {
		return greatestWord(indices, n)
	}
	return max(GreatestWord(indices, n&^(Widest-1)), GreatestWord(indices[n-Widest:], Widest))
}

// greatestWord returns the greatest of the first n words, or 0.
//
//kernel:lanes exact
func greatestWord(words []uint32, n int) uint32 {
	most := uint32(0)
	for i := range n {
		most = max(words[i], most)
	}
	return most
}

// Magnitudes returns the least magnitude above 0 among the components of vectors, and the greatest, which may be NaN.
// Where all are 0, so are both.
func Magnitudes(vectors []geom.Vec3f) (least, most float32) {
	words := grow.As[uint32](vectors)
	whole := len(words) &^ (Widest - 1)
	low, high := MagnitudeBits(words, whole)
	lastLow, lastHigh := magnitudeBits(words[whole:], len(words)-whole)
	return math.Float32frombits(min(low, lastLow) + 1), math.Float32frombits(max(high, lastHigh))
}

// magnitudeBits takes the bits of n numbers, which without the sign order as their magnitudes do. It returns the greatest,
// after the least less 1, which puts 0 last.
//
//kernel:lanes exact
func magnitudeBits(words []uint32, n int) (uint32, uint32) {
	least, most := ^uint32(0), uint32(0)
	for i := range n {
		bits := words[i] &^ (1 << 31)
		least, most = min(bits-1, least), max(bits, most)
	}
	return least, most
}
