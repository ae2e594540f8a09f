// Package framebuffer is a picture in memory, with 2D drawing.
package framebuffer

import (
	"image"

	"example.com/termrast/internal/grow"
)

// Buffer is an [image.RGBA]: sRGB, with premultiplied alpha. The zero value is empty.
//
// It may hold a part of a larger picture, from [Buffer.Sub] or from [image.RGBA.SubImage].
// Whatever draws into it then stays inside that part.
type Buffer struct {
	image.RGBA
	// PixelAspect is the width of a pixel over its height as it will be shown. 0 means 1.
	PixelAspect float64
}

// New returns a transparent buffer whose origin is (0, 0).
func New(width, height int) *Buffer {
	b := new(Buffer)
	b.Resize(width, height)
	return b
}

// Sub returns a buffer that shares the pixels of b inside r. Its own origin, (0, 0), is their top left corner.
func (b *Buffer) Sub(r image.Rectangle) *Buffer {
	sub := &Buffer{PixelAspect: b.PixelAspect}
	r = r.Intersect(b.Rect)
	if !r.Empty() {
		first, end := b.PixOffset(r.Min.X, r.Min.Y), b.PixOffset(r.Max.X, r.Max.Y-1)
		sub.RGBA = image.RGBA{Pix: b.Pix[first:end:end], Stride: b.Stride, Rect: r.Sub(r.Min)}
	}
	return sub
}

// Resize sets the size and puts the origin at (0, 0), reusing memory where it can.
// A change of size leaves the pixels undefined, and parts a sub-image from its parent.
func (b *Buffer) Resize(width, height int) {
	width, height = max(width, 0), max(height, 0)
	if size := image.Pt(width, height); size != b.Rect.Size() {
		if length := 4 * width * height; b.packed() && length <= cap(b.Pix) {
			b.Pix = b.Pix[:length]
		} else {
			b.Pix = make([]uint8, length)
		}
		b.Stride = 4 * width
	}
	b.Rect = image.Rect(0, 0, width, height)
}

// packed reports whether the origin is (0, 0) and Pix holds the buffer's pixels and no others.
func (b *Buffer) packed() bool {
	return b.Rect.Min == image.Point{} && b.Stride == 4*b.Width() && len(b.Pix) == b.Stride*b.Height()
}

// Packed returns b if its origin is (0, 0) and its rows follow each other with no gap, as after [New].
// Otherwise it returns a copy of which that is true.
func (b *Buffer) Packed() *Buffer {
	if b.packed() {
		return b
	}
	packed := New(b.Width(), b.Height())
	packed.PixelAspect = b.PixelAspect
	for y := range b.Height() {
		copy(packed.Row(y), b.Row(y))
	}
	return packed
}

// Width returns the number of columns.
func (b *Buffer) Width() int { return b.Rect.Dx() }

// Height returns the number of rows.
func (b *Buffer) Height() int { return b.Rect.Dy() }

// Aspect returns the width of the picture over its height as it will be shown.
func (b *Buffer) Aspect() float64 {
	aspect := float64(max(b.Width(), 1)) / float64(max(b.Height(), 1))
	if b.PixelAspect > 0 {
		aspect *= b.PixelAspect
	}
	return aspect
}

// Words returns the memory of Pix as one word a pixel, with a row every Stride/4 words. On the
// little-endian machines that termrast supports, red is the low byte and alpha the high one.
// In a sub-image, the words between the rows are the parent's.
func (b *Buffer) Words() []uint32 {
	return grow.As[uint32](b.Pix)
}

// Row returns the words of row y, where the top row is 0.
func (b *Buffer) Row(y int) []uint32 {
	first := y * (b.Stride / 4)
	end := first + b.Width()
	return b.Words()[first:end:end]
}

// word returns the word of a pixel that exists.
func (b *Buffer) word(x, y int) *uint32 { return &b.Words()[b.PixOffset(x, y)/4] }
