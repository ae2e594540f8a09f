package kernel

import (
	"math"

	"example.com/termrast/internal/srgb"
)

// Go converts between sRGB and linear light with tables, and vector code with fitted curves. encodeCurve is within half a level.
// decodePolynomial is fitted to its inverse, so that a texel that is not lit keeps its level.

// srgbOf holds the levels of evenly spaced lights.
var srgbOf = func() (table [4096]uint8) {
	for i := range table {
		table[i] = srgb.Encode(float32(i) / 4095)
	}
	return table
}()

// decode returns the light that the low byte of word stands for.
func decode(word uint32) float32 {
	if vectorized {
		return decodePolynomial(word, 0, 1)
	}
	return srgb.Decode(uint8(word))
}

func decodeRGB(word uint32) Vec { return Vec{decode(word), decode(word >> 8), decode(word >> 16)} }

// decodePolynomial returns scale times the light of the byte at a shift, from 0 to 16. Both go into the coefficients.
func decodePolynomial(word uint32, shift int, scale float32) float32 {
	x, k := float32(int32(word&(255<<shift))), 1/float32(int32(255)<<shift)
	return x * (0.05675632*k*scale + x*(0.38665726*k*k*scale+x*(0.85922727*k*k*k*scale-0.3060688*k*k*k*k*scale*x)))
}

// decodeTimes is decodeRGB times a colour, and is quicker if that is the same for all lanes.
func decodeTimes(word uint32, by Vec) Vec {
	if vectorized {
		return Vec{decodePolynomial(word, 0, by.X), decodePolynomial(word, 8, by.Y), decodePolynomial(word, 16, by.Z)}
	}
	return by.times(decodeRGB(word))
}

// encodeRGB returns the sRGB levels of a light, with 255 for more than white, and an alpha that is already in the high byte.
func encodeRGB(c Vec, alpha uint32) uint32 {
	return encodeTimes(Vec{lesser(c.X, 1), lesser(c.Y, 1), lesser(c.Z, 1)}, encodeWhite, alpha)
}

// encodeWhite is white in the units of encodeCurve. They are chosen to spare it a product.
const encodeWhite = 68249.405

// encodeTimes is encodeRGB for a light times a scale. Their product must not be over encodeWhite.
func encodeTimes(c Vec, scale float32, alpha uint32) uint32 {
	if vectorized {
		const snappers = snapperBits * 0x10101 % (1 << 32)
		return encodeCurve(c.X*scale) + encodeCurve(c.Y*scale)<<8 + encodeCurve(c.Z*scale)<<16 + (alpha - snappers)
	}
	c = c.scale(scale * (4095 / encodeWhite))
	return lookUpLevel(c.X) + lookUpLevel(c.Y)<<8 + lookUpLevel(c.Z)<<16 + alpha
}

func lookUpLevel(x float32) uint32 { return uint32(srgbOf[min(max(int64(x+0.5), 0), 4095)]) }

// encodeCurve returns snapperBits plus the level of a light. It is about a square root, and starts so far from 0 that it is straight in the dark.
func encodeCurve(light float32) uint32 {
	const black = 469.21466
	t := greater(light+black, black)
	return math.Float32bits((t-804.36427)*(inverseSqrt11(t)-0.00027718144) + (snapper + 15))
}

// fraction returns the low byte of word as a number from 0 to 1.
func fraction(word uint32) float32 { return float32(int32(word&255)) * (1.0 / 255) }

// level is the inverse of fraction.
func level(fraction float32) uint32 { return uint32(int32(saturate(fraction)*255 + 0.5)) }

// scaleRGB scales the three colour bytes of word by factor/256.
func scaleRGB(word, factor uint32) uint32 {
	return (word&0xff00ff*factor+0x800080)>>8&0xff00ff | (word&0xff00*factor+0x8000)>>8&0xff00
}

const opaque = 0xff << 24

// Blend covers a share of a word, from 0 to 256, with another. It works on
// the sRGB levels, as whatever shows a partly transparent picture will.
func Blend(under, over, share uint32) uint32 {
	redBlue := under&evenBytes*(256-share) + over&evenBytes*share + 0x00800080
	greenAlpha := under>>8&evenBytes*(256-share) + over>>8&evenBytes*share + 0x00800080
	return redBlue>>8&evenBytes | greenAlpha&^evenBytes
}
