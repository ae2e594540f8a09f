package stage

import (
	"image/color"

	"example.com/termrast/internal/pixel"
)

// Backdrop is what shows through a picture's transparent pixels. Lines are drawn to read against it.
type Backdrop uint8

const (
	// AnyPage is the backdrop of a file, which may be put on a light page or a dark one.
	AnyPage Backdrop = iota
	dark
	light
)

// Known returns the backdrop of a terminal, which is light or else dark.
func Known(isLight bool) Backdrop {
	if isLight {
		return light
	}
	return dark
}

// backdrop returns what the model is seen against.
func (s *Stage) backdrop() Backdrop {
	if c := s.Settings.Background; c != (color.RGBA{}) {
		return Known(pixel.IsLight(c))
	}
	return s.Backdrop
}

// ink returns the colour of wires, or zero where the rasterizer knows best.
func (b Backdrop) ink() color.NRGBA {
	if b == AnyPage {
		return color.NRGBA{0x2f, 0x81, 0xd8, 0xff}
	}
	return color.NRGBA{}
}
