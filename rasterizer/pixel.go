package rasterizer

import (
	"image/color"

	"example.com/termrast/internal/srgb"
	"example.com/termrast/rasterizer/internal/kernel"
)

func linearOf(c color.NRGBA) kernel.Vec {
	return kernel.Vec{X: srgb.Decode(c.R), Y: srgb.Decode(c.G), Z: srgb.Decode(c.B)}
}

// srgbOf undoes linearOf. The colour is opaque.
func srgbOf(c kernel.Vec) color.NRGBA {
	return color.NRGBA{srgb.Encode(c.X), srgb.Encode(c.Y), srgb.Encode(c.Z), 255}
}

// reciprocal returns what scaleSum takes to divide by a count of up to 64.
func reciprocal(count uint32) uint64 { return uint64((1<<23 + count/2) / count) }

// scaleSum returns the mean of words from the sum of their pixel.Spread.
func scaleSum(sum, reciprocal uint64) uint32 {
	const pair, half, low = 0x0000_ffff_0000_ffff, 0x0040_0000_0040_0000, 0x0000_00ff_0000_00ff
	spread := (sum&pair*reciprocal+half)>>23&low | (sum>>16&pair*reciprocal+half)>>23&low<<16
	return uint32(spread | spread>>24)
}
