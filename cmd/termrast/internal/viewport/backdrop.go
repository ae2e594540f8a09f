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

	// cutout is added where each pixel will be made opaque or clear.
	cutout Backdrop = 1 << 7
	// GIFBackdrop is behind a saved animation.
	GIFBackdrop = AnyBackdrop | cutout
)

// TerminalBackdrop returns the backdrop of a terminal, which is light or else dark, and may blend with what is partly transparent.
func TerminalBackdrop(isLight, blends bool) Backdrop {
	b := dark
	if isLight {
		b = light
	}
	if !blends {
		b |= cutout
	}
	return b
}

// backdrop returns what the model is seen against.
func (vp *Viewport) backdrop() Backdrop {
	if c := vp.Settings.Background; c != (color.RGBA{}) {
		return TerminalBackdrop(pixel.IsLight(c), true)
	}
	return vp.Backdrop &^ cutout
}

// ink returns the colour of wires, or zero where the rasterizer knows best.
func (b Backdrop) ink() color.NRGBA {
	if b == AnyBackdrop {
		return color.NRGBA{0x2f, 0x81, 0xd8, 0xff}
	}
	return color.NRGBA{}
}
