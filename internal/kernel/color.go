package kernel

// Vector code converts between sRGB and linear light with polynomials, fitted to
// stay within 0.7 and 0.3 of a level. Go looks the same polynomials up in tables.
var (
	linearOf [256]float32
	srgbOf   [4096]uint8
)

func init() {
	for level := range linearOf {
		linearOf[level] = decodePolynomial(uint32(level), 0, 1)
	}
	for i := range srgbOf {
		srgbOf[i] = uint8(encodePolynomial(float32(i)/4095, 1))
	}
}

// decode returns the light that the low byte of word stands for.
func decode(word uint32) float32 {
	if vectorized {
		return decodePolynomial(word, 0, 1)
	}
	return linearOf[uint8(word)]
}

// decodePolynomial returns scale times the light of the byte at a shift, from 0 to 16. Both go into the coefficients.
func decodePolynomial(word uint32, shift int, scale float32) float32 {
	x, k := float32(int32(word&(255<<shift))), 1/float32(int32(255)<<shift)
	return x * (0.060228546*k*scale + x*(0.34758070*k*k*scale+x*(0.95048142*k*k*k*scale-0.36414818*k*k*k*k*scale*x)))
}

// decodeTimes is decodeRGB times a colour, and is quicker if that is the same for all lanes.
func decodeTimes(word uint32, by Vec) Vec {
	if vectorized {
		return Vec{decodePolynomial(word, 0, by.X), decodePolynomial(word, 8, by.Y), decodePolynomial(word, 16, by.Z)}
	}
	return by.times(decodeRGB(word))
}

// encode returns the sRGB level of light, or 255 for more than white.
func encode(light float32) uint32 { return encodeTimes(lesser(light, 1), 1) }

// encodeTimes returns the sRGB level of light times a scale. Their product must not be over 1.
func encodeTimes(light, scale float32) uint32 {
	if vectorized {
		return encodePolynomial(light, scale)
	}
	return uint32(srgbOf[min(uint64(int64(light*scale*4095+0.5)), 4095)])
}

// encodePolynomial has a line for the dark, and above that a polynomial in the line's square root.
func encodePolynomial(light, scale float32) uint32 {
	line := light*(scale*3294.6) + 0.5
	curve := inverseSqrt11(line)*(-21.255638+line*(5.3463194+line*9.656436e-05)) + (-0.34753141 - 0.020843799*line)
	return uint32(int32(greater(curve, lesser(line, 10.8))))
}

func decodeRGB(word uint32) Vec { return Vec{decode(word), decode(word >> 8), decode(word >> 16)} }
func encodeRGB(c Vec) uint32    { return encode(c.X) | encode(c.Y)<<8 | encode(c.Z)<<16 }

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
