package palette

import (
	"unsafe"
)

// Rows are taken a block of pixels at a time, so that backgrounds and flat faces cost little.
// A block is a whole number of periods of the dither.
const block = 16

// pairs returns the first block of pixels, two to a word.
func pairs(pixels []uint32) *[block / 2]uint64 {
	return (*[block / 2]uint64)(unsafe.Pointer((*[block]uint32)(pixels)))
}

// flatRun returns how many pixels at the start are equal, in whole blocks.
func flatRun(pixels []uint32) (n int) {
	if len(pixels) < block || pixels[0] != pixels[block-1] {
		return 0
	}
	return equalBlocks(pixels)
}

func equalBlocks(pixels []uint32) (n int) {
	pair := uint64(pixels[0]) * (1<<32 + 1)
	for ; n+block <= len(pixels); n += block {
		if w := pairs(pixels[n:]); (w[0]^pair)|(w[1]^pair)|(w[2]^pair)|(w[3]^pair)|(w[4]^pair)|(w[5]^pair)|(w[6]^pair)|(w[7]^pair) != 0 {
			break
		}
	}
	return n
}

// solidRun returns how many pixels at the start are sure to be opaque or 0, in whole blocks.
func solidRun(pixels []uint32) (n int) {
	const alphas = opaque<<32 | opaque
	for ; n+block <= len(pixels); n += block {
		w := pairs(pixels[n:])
		if w[0]|w[1]|w[2]|w[3]|w[4]|w[5]|w[6]|w[7] != 0 && w[0]&w[1]&w[2]&w[3]&w[4]&w[5]&w[6]&w[7]&alphas != alphas {
			break
		}
	}
	return n
}
