package kernel

// Vector code converts between sRGB and linear light with polynomials, fitted to
// stay within 0.7 and 0.3 of a level. Go looks the same polynomials up in tables.
var (
	linearOf [256]float32
	srgbOf   [4096]uint8
)

func init() {
	for level := range linearOf {
		linearOf[level] = decodePolynomial(uint32(level))
	}
	for i := range srgbOf {
		srgbOf[i] = uint8(encodePolynomial(float32(i) / 4095))
	}
}

// decode returns the light that the low byte of word stands for.
func decode(word uint32) float32 {
	if vectorized {
		return decodePolynomial(word)
	}
	return linearOf[uint8(word)]
}

func decodePolynomial(word uint32) float32 {
	const k = 1.0 / 255
	x := float32(int32(word & 255))
	return x * (0.060228546*k + x*(0.34758070*k*k+x*(0.95048142*k*k*k-0.36414818*k*k*k*k*x)))
}

// encode returns the sRGB level of light, or 255 for more than white.
func encode(light float32) uint32 {
	if vectorized {
		return encodePolynomial(light)
	}
	return uint32(srgbOf[min(uint64(int64(light*4095+0.5)), 4095)])
}

func encodePolynomial(light float32) uint32 {
	light = lesser(light, 1)
	s := sqrt(light)
	curve := -8.584232 + s*(361.79313+s*(-203.71434+s*(152.29557-45.999907*s)))
	return uint32(int32(greater(curve, lesser(light*3294.6+0.5, 10.8))))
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
