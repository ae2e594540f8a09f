package picturetest

import "math/bits"

// Blocks gives the parts of a cell, 2 across and 6 down, that each block character fills: a bit each, in reading order.
// The quadrants and the ends of the sextants are from the Unicode charts.
var Blocks = func() map[string]uint {
	const upperLeft, upperRight, lowerLeft, lowerRight = 0o25, 0o52, 0o2500, 0o5200
	shapes := map[string]uint{
		" ": 0, "█": 0o7777, "▀": 0o77, "▄": 0o7700, "▌": upperLeft | lowerLeft, "▐": upperRight | lowerRight,
		"▘": upperLeft, "▝": upperRight, "▖": lowerLeft, "▗": lowerRight, "▚": upperLeft | lowerRight, "▞": upperRight | lowerLeft,
		"▟": 0o7777 ^ upperLeft, "▙": 0o7777 ^ upperRight, "▜": 0o7777 ^ lowerLeft, "▛": 0o7777 ^ lowerRight,
	}
	r := '\U0001fb00'
	for mask := uint(1); mask < 63; mask++ {
		if mask == 0b010101 || mask == 0b101010 {
			continue
		}
		for rest := mask; rest != 0; rest &= rest - 1 {
			k := bits.TrailingZeros(rest)
			shapes[string(r)] |= 0b101 << (k/2*4 + k%2)
		}
		r++
	}
	return shapes
}()
