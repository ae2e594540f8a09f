package rasterizer

import (
	"image/color"

	"example.com/termrast/rasterizer/internal/kernel"
	"example.com/termrast/scene"
)

// word returns a colour as framebuffer.Buffer.Words holds it.
func word(c color.RGBA) uint32 {
	return uint32(c.R) | uint32(c.G)<<8 | uint32(c.B)<<16 | uint32(c.A)<<24
}

// solid returns the word of c with its alpha left out.
func solid(c color.NRGBA) uint32 { return word(color.RGBA{c.R, c.G, c.B, 255}) }

func lightOf(c color.NRGBA) kernel.Vec {
	return kernel.Vec{X: scene.LinearLight(c.R), Y: scene.LinearLight(c.G), Z: scene.LinearLight(c.B)}
}

// spreadBytes gives each byte of a word 16 bits, so that words can be summed.
func spreadBytes(w uint32) uint64 { return (uint64(w) | uint64(w)<<24) & 0x00ff_00ff_00ff_00ff }

// meanOf returns the mean of up to 64 words from the sum of their spreadBytes.
func meanOf(sum uint64, count uint32) uint32 { return scaleSum(sum, reciprocal(count)) }

func reciprocal(count uint32) uint64 { return uint64((1<<23 + count/2) / count) }

func scaleSum(sum, reciprocal uint64) uint32 {
	const pair, half, low = 0x0000_ffff_0000_ffff, 0x0040_0000_0040_0000, 0x0000_00ff_0000_00ff
	spread := (sum&pair*reciprocal+half)>>23&low | (sum>>16&pair*reciprocal+half)>>23&low<<16
	return uint32(spread | spread>>24)
}

// fillWords sets every word, a few at first and then by doubling.
func fillWords(words []uint32, value uint32) {
	if value == 0 {
		clear(words)
		return
	}
	done := min(len(words), 16)
	for i := range words[:done] {
		words[i] = value
	}
	for done < len(words) {
		done += copy(words[done:], words[:done])
	}
}
