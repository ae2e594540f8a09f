// Package sixel writes pictures as DEC sixel graphics. It appends bytes to a slice, and does no I/O.
//
// A picture is flattened to opaque and transparent pixels, quantised to a palette of its own, and coded in bands
// of six rows, which the CPUs share. A frame paints only the cells that changed since the last.
// The format is that of DEC's VT330/VT340 Programmer Reference Manual, volume 2, chapter 14.
package sixel

import (
	"cmp"
	"image"
	"image/color"

	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/palette"
)

// terminator ends an image.
const terminator = "\x1b\\"

// Encoder writes stills, or the frames of a moving picture. It keeps its memory between calls.
type Encoder struct {
	// Backdrop is the terminal's background colour, or transparent if that is not known.
	Backdrop color.RGBA
	// Colors is the number of colour registers that the terminal has. 0 means 256.
	Colors int
	// Tolerance is how many more levels of 255 colours may be off on average, if that saves bytes.
	Tolerance int

	flat    framebuffer.Buffer // the picture being written
	shown   frame
	damaged image.Rectangle // cells
	holes   []image.Rectangle
	palette palette.Palette
	bands   bands
}

// AppendStill appends the picture, pixel for pixel, at the cursor. Transparent pixels are not drawn.
// Terminals differ in where they leave the cursor.
func (e *Encoder) AppendStill(dst []byte, picture *framebuffer.Buffer) []byte {
	if picture.Rect.Empty() {
		return dst
	}
	picture = picture.Packed()
	palette.Flatten(&e.flat, picture, e.Backdrop)
	return e.appendImage(dst, view{picture: &e.flat, size: picture.Rect.Max, part: picture.Rect})
}

// appendImage appends one sixel image.
func (e *Encoder) appendImage(dst []byte, v view) []byte {
	e.palette.Reset()
	e.palette.Slack = 1.3 + float64(e.Tolerance) // 1.3 is half the step between two percentages
	e.palette.Add(v.picture, v.used())
	colors := e.palette.Choose(min(cmp.Or(e.Colors, unpainted), unpainted))

	// The parameters ask for square pixels, and for those not painted to keep their colour.
	dst = appendNumbers(append(dst, "\x1bP0;1q\""...), 1, 1, v.part.Dx(), v.part.Dy())
	for register, c := range colors {
		if register == palette.Transparent {
			c = e.Backdrop // defined even if unused, or tmux shows nothing
		}
		dst = appendNumbers(append(dst, '#'), register, 2, percent(c.R), percent(c.G), percent(c.B))
	}

	for _, text := range e.bands.code(v, &e.palette) {
		dst = append(append(dst, text...), '-')
	}
	return append(dst[:len(dst)-1], terminator...)
}

func percent(level uint8) int { return (int(level)*100 + 127) / 255 }

// appendNumbers appends numbers with semicolons between them.
func appendNumbers(dst []byte, numbers ...int) []byte {
	for _, n := range numbers {
		dst = append(appendNumber(dst, n), ';')
	}
	return dst[:len(dst)-1]
}
