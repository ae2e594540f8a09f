package framebuffer

import (
	"image"
	"image/color"
)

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
	if s.Y >= dst.Rect.Min.Y && s.Y < dst.Rect.Max.Y {
		paint(dst.span(s.Y, s.Left, s.Right), premultiplied(s.Color))
	}
}

// Rectangle is the pixels of Rect: those from Min up to, but not including, Max.
type Rectangle struct {
	Rect  image.Rectangle
	Color color.NRGBA
	// Outline, if positive, is the width in pixels of a border that is drawn inside Rect, in place of the whole.
	Outline int
}

// Draw implements [Shape].
func (r Rectangle) Draw(dst *Buffer) {
	ink, visible := premultiplied(r.Color), r.Rect.Intersect(dst.Rect)
	var hole image.Rectangle
	if r.Outline > 0 && 2*uint64(r.Outline) < min(distance(r.Rect.Min.X, r.Rect.Max.X), distance(r.Rect.Min.Y, r.Rect.Max.Y)) {
		border := image.Pt(r.Outline, r.Outline)
		hole = image.Rectangle{Min: r.Rect.Min.Add(border), Max: r.Rect.Max.Sub(border)}
	}
	for y := visible.Min.Y; y < visible.Max.Y; y++ {
		if y >= hole.Min.Y && y < hole.Max.Y {
			paint(dst.span(y, visible.Min.X, hole.Min.X), ink)
			paint(dst.span(y, hole.Max.X, visible.Max.X), ink)
		} else {
			paint(dst.span(y, visible.Min.X, visible.Max.X), ink)
		}
	}
}

// span returns what exists of the pixels from left up to right in a row that exists.
func (b *Buffer) span(y, left, right int) []uint32 {
	corner := b.Rect.Min
	left, right = max(left, corner.X), min(right, b.Rect.Max.X)
	if left >= right {
		return nil
	}
	return b.Row(y - corner.Y)[left-corner.X : right-corner.X]
}
