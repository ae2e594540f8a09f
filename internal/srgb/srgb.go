// Package srgb converts between 8-bit sRGB values and linear light, by tables.
package srgb

import (
	"image/color"
	"math"
	"sync"
)

// Decode returns the light, from 0 to 1, that an sRGB value stands for.
// Its inverse is [Encode].
func Decode(value uint8) float32 { return decodeTable[value] }

// DecodeColor returns the red, green and blue light of a colour, and its alpha from 0 to 1.
func DecodeColor(c color.NRGBA) [4]float32 {
	return [4]float32{Decode(c.R), Decode(c.G), Decode(c.B), float32(c.A) / 255}
}

var decodeTable = func() (table [256]float32) {
	for i := range table {
		table[i] = transfer(float64(i))
	}
	return table
}()

// Encode returns the sRGB value nearest to a share of full light. NaN gives 0.
func Encode(light float32) uint8 {
	switch {
	case !(light > 0):
		return 0
	case light >= 1:
		return 255
	}
	table := encodeTable()
	value := table.guess[int(light*steps)]
	if light >= table.next[value] {
		value++
	}
	return value
}

// steps cuts the range of light into steps too small to hold two changes of sRGB value.
const steps = 4096

type encoder struct {
	guess [steps]uint8 // the value at the start of each step
	next  [256]float32 // the least light that rounds to the value above
}

var encodeTable = sync.OnceValue(func() *encoder {
	var table encoder
	step := 0
	for value := range table.next {
		table.next[value] = transfer(float64(value) + 0.5)
		for ; step < steps && float32(step)/steps < table.next[value]; step++ {
			table.guess[step] = uint8(value)
		}
	}
	return &table
})

// transfer is the transfer function of IEC 61966-2-1, for values from 0 to 255.
func transfer(value float64) float32 {
	value /= 255
	if value <= 0.04045 {
		return float32(value / 12.92)
	}
	return float32(math.Pow((value+0.055)/1.055, 2.4))
}
