// Package sixel writes pictures as DEC sixel graphics.
package sixel

import (
	"image"
	"image/color"

	"example.com/termrast/framebuffer"
)

// Encoder writes stills, or the frames of a moving picture. It keeps its memory between calls.
type Encoder struct {
	// Backdrop is the terminal's background colour, or transparent if that is not known.
	Backdrop color.RGBA
	// Colors is the number of colour registers that the terminal has. 0 means 256.
	Colors int
}

// Layout places a frame on the screen.
type Layout struct {
	// Area is the cells that the picture is stretched over. It must leave the screen's last row free.
	Area image.Rectangle
	// Cell is the size of a cell in pixels.
	Cell image.Point
	// Holes are cells that hold text, and are left alone.
	Holes []image.Rectangle
}

// AppendStill appends the picture, pixel for pixel, at the cursor. Transparent pixels are not drawn.
// Terminals differ in where they leave the cursor.
func (e *Encoder) AppendStill(dst []byte, picture *framebuffer.Buffer) []byte { return dst }

// AppendFrame appends what takes the screen from the last frame to this one, cursor moves included,
// and nothing if they are the same. It returns the cells that it painted. Send the frame's text after it.
func (e *Encoder) AppendFrame(dst []byte, picture *framebuffer.Buffer, layout Layout) ([]byte, image.Rectangle) {
	return dst, image.Rectangle{}
}

// Reset says that the screen was cleared: the next frame is drawn whole.
func (e *Encoder) Reset() {}
