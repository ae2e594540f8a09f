package source

import (
	"image/color"
)

// Byte returns the nearest of 0 to 255 for a value from 0 to 1.
func Byte(v float64) uint8 { return uint8(Unit(v)*255 + 0.5) }

// Unit returns v held between 0 and 1, and 0 for NaN.
func Unit[T float32 | float64](v T) T {
	switch {
	case v > 1:
		return 1
	case v > 0:
		return v
	}
	return 0
}

// Color555 unpacks five bits each of red, green and blue, with red in the highest.
func Color555(bits uint16) color.NRGBA {
	widen := func(v uint16) uint8 { return uint8(v&31<<3 | v&31>>2) }
	return color.NRGBA{widen(bits >> 10), widen(bits >> 5), widen(bits), 255}
}
