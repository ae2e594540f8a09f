package framebuffer

import "image/color"

// Shape is something that can draw itself. The shapes of this package take
// coordinates of pixel centres, anywhere in the range of int. They blend each
// of their pixels once, and spend no time on those outside the buffer.
type Shape interface {
	Draw(dst *Buffer)
}

// Draw draws the shapes in order.
func (b *Buffer) Draw(shapes ...Shape) {
	for _, shape := range shapes {
		shape.Draw(b)
	}
}

// Span is the pixels of row Y from column Left up to, but not including, column Right.
type Span struct {
	Y, Left, Right int
	Color          color.NRGBA
}

// Draw implements [Shape].
func (s Span) Draw(dst *Buffer) {
	if s.Y >= 0 && s.Y < dst.Height() {
		paint(dst.span(s.Y, s.Left, s.Right), premultiplied(s.Color))
	}
}

// span returns what exists of the pixels from left up to right in a row that exists.
func (b *Buffer) span(y, left, right int) []uint32 {
	width := b.Width()
	left, right = max(left, 0), min(right, width)
	if left >= right {
		return nil
	}
	return b.Words()[y*width+left : y*width+right]
}
