// Package framebuffer is a picture in memory, with 2D drawing.
package framebuffer

import (
	"image"
	"slices"
	"unsafe"
)

// Buffer is an [image.RGBA] (sRGB, premultiplied alpha) whose origin is (0, 0)
// and whose rows follow each other with no gap. The zero value is empty.
type Buffer struct {
	image.RGBA
	// PixelAspect is the width of a pixel over its height as it will be shown. 0 means 1.
	PixelAspect float64
}

// New returns a transparent buffer.
func New(width, height int) *Buffer {
	b := new(Buffer)
	b.Resize(width, height)
	return b
}

// Resize sets the size, reusing memory where it can. A change of size leaves the pixels undefined.
func (b *Buffer) Resize(width, height int) {
	width, height = max(width, 0), max(height, 0)
	b.Pix = slices.Grow(b.Pix[:0], 4*width*height)[:4*width*height]
	b.Stride, b.Rect = 4*width, image.Rect(0, 0, width, height)
}

// Width returns the number of columns.
func (b *Buffer) Width() int { return b.Rect.Max.X }

// Height returns the number of rows.
func (b *Buffer) Height() int { return b.Rect.Max.Y }

// Aspect returns the width of the picture over its height as it will be shown.
func (b *Buffer) Aspect() float64 {
	aspect := float64(max(b.Width(), 1)) / float64(max(b.Height(), 1))
	if b.PixelAspect > 0 {
		aspect *= b.PixelAspect
	}
	return aspect
}

// Words returns the memory of Pix as one word a pixel. On the little-endian
// machines that termrast supports, red is the low byte and alpha the high one.
func (b *Buffer) Words() []uint32 {
	return unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(b.Pix))), len(b.Pix)/4)
}
