package scene

import (
	"math"
	"sync"
)

// LinearLight returns the light, from 0 to 1, that an sRGB value stands for.
// Its inverse is [SRGB].
func LinearLight(srgb uint8) float32 { return lightTable()[srgb] }

var lightTable = sync.OnceValue(func() *[256]float32 {
	var table [256]float32
	for i := range table {
		table[i] = decodeSRGB(float64(i))
	}
	return &table
})

// SRGB returns the sRGB value nearest to a share of full light. NaN gives 0.
func SRGB(light float32) uint8 {
	switch {
	case !(light > 0):
		return 0
	case light >= 1:
		return 255
	}
	table := srgbTable()
	srgb := table.guess[int(light*srgbSteps)]
	if light >= table.next[srgb] {
		srgb++
	}
	return srgb
}

// srgbSteps cuts the range of light into steps too small to hold two changes of sRGB value.
const srgbSteps = 4096

type srgbEncoder struct {
	guess [srgbSteps]uint8 // the value at the start of each step
	next  [256]float32     // the least light that rounds to the value above
}

var srgbTable = sync.OnceValue(func() *srgbEncoder {
	var table srgbEncoder
	step := 0
	for srgb := range table.next {
		table.next[srgb] = decodeSRGB(float64(srgb) + 0.5)
		for ; step < srgbSteps && float32(step)/srgbSteps < table.next[srgb]; step++ {
			table.guess[step] = uint8(srgb)
		}
	}
	return &table
})

// decodeSRGB is the transfer function of IEC 61966-2-1, for values from 0 to 255.
func decodeSRGB(srgb float64) float32 {
	if srgb /= 255; srgb <= 0.04045 {
		return float32(srgb / 12.92)
	}
	return float32(math.Pow((srgb+0.055)/1.055, 2.4))
}
