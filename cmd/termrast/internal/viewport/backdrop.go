package viewport

import (
	"image/color"

	"example.com/termrast/internal/pixel"
)

// Backdrop is what shows through a picture's transparent pixels. Lines are drawn to read against it.
type Backdrop uint8

const (
	// AnyBackdrop is behind a saved picture, which may be put on a light page or a dark one.
	AnyBackdrop Backdrop = iota
	dark
	light
)

// TerminalBackdrop returns the backdrop of a terminal, which is light or else dark.
func TerminalBackdrop(isLight bool) Backdrop {
	if isLight {
		return light
	}
	return dark
}

// backdrop returns what the model is seen against.
func (vp *Viewport) backdrop() Backdrop {
	if c := vp.Settings.Background; c != (color.RGBA{}) {
		return TerminalBackdrop(pixel.IsLight(c))
	}
	return vp.Backdrop
}

// ink returns the colour of wires, or zero where the rasterizer knows best.
func (b Backdrop) ink() color.NRGBA {
	if b == AnyBackdrop {
		return color.NRGBA{0x2f, 0x81, 0xd8, 0xff}
	}
	return color.NRGBA{}
}
