package rasterizer

import (
	"image/color"

	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/srgb"
)

func linearOf(c color.NRGBA) kernel.Vec {
	return kernel.Vec{X: srgb.Decode(c.R), Y: srgb.Decode(c.G), Z: srgb.Decode(c.B)}
}

// srgbOf undoes linearOf. The colour is opaque.
func srgbOf(c kernel.Vec) color.NRGBA {
	return color.NRGBA{srgb.Encode(c.X), srgb.Encode(c.Y), srgb.Encode(c.Z), 255}
}
