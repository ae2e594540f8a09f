package framebuffer

// Round shapes are antialiased by signed distance: a pixel whose centre is d inside the outline is covered by d + 1/2.

import (
	"image"
	"image/color"
	"math"
)

// Circle is an antialiased disc or ring. Its outline is exact to a part in 2⁵² of its radius.
type Circle struct {
	Center image.Point
	Radius float64
	Color  color.NRGBA
	// Outline, if positive, is the width in pixels of a ring that is drawn inside Radius, in place of the disc.
	Outline float64
}

// Draw implements [Shape].
func (c Circle) Draw(dst *Buffer) {
	if !(c.Radius > 0) {
		return
	}
	// The centre is measured from the buffer's corner, as rows and columns are.
	x0, y0 := float64(c.Center.X)-float64(dst.Rect.Min.X), float64(c.Center.Y)-float64(dst.Rect.Min.Y)
	ink, hole := premultiplied(c.Color), 0.0
	if c.Outline > 0 {
		hole = c.Radius - c.Outline
	}
	top, bottom := within(y0, c.Radius+0.5, dst.Height())
	for y := top; y < bottom; y++ {
		row, dy := dst.Row(y), float64(y)-y0
		chord := func(radius float64) (left, right int) {
			return within(x0, math.Sqrt(max(radius-math.Abs(dy), 0)*(radius+math.Abs(dy))), len(row))
		}
		// Between the two rims, a disc is solid and a ring is clear.
		left, right := chord(c.Radius + 0.5)
		innerLeft, innerRight := chord(hole - 0.5)
		if hole <= 0 {
			innerLeft, innerRight = chord(c.Radius - 0.5)
			paint(row[innerLeft:innerRight], ink)
		}
		for _, rim := range [...][2]int{{left, innerLeft}, {innerRight, right}} {
			for x := rim[0]; x < rim[1]; x++ {
				d := math.Hypot(float64(x)-x0, dy)
				blendCoverage(&row[x], ink, discCoverage(c.Radius, d)-discCoverage(hole, d))
			}
		}
	}
}

// discCoverage returns the share of a pixel that lies within radius of something d away. A shape thinner than the pixel cannot fill it.
func discCoverage(radius, d float64) float64 { return max(0, min(1, 2*radius, radius+0.5-d)) }

// within returns the integers from 0 up to count that are at least middle − reach and less than middle + reach.
func within(middle, reach float64, count int) (first, end int) {
	clamp := func(v float64) int { return int(math.Ceil(max(0, min(v, float64(count))))) }
	return clamp(middle - reach), clamp(middle + reach)
}

// WideLine is an antialiased line with round ends: all that lies within half its Width of the segment.
type WideLine struct {
	From, To image.Point
	Width    float64
	Color    color.NRGBA
}

// Draw implements [Shape].
func (l WideLine) Draw(dst *Buffer) {
	if !(l.Width > 0) {
		return
	}
	t, words, ink := newLineWalk(dst, l.From, l.To), dst.Words(), premultiplied(l.Color)
	radius, slope := l.Width/2, float64(t.sign)*float64(t.rise)/float64(t.run)
	for along := t.bounds.Min.X; along < t.bounds.Max.X; along++ {
		// Distances are measured from the segment's point at this step, or its nearer end, which keeps them precise.
		anchor := max(t.start, min(along, t.end))
		dx := float64(along) - float64(anchor)
		if math.Abs(dx) >= radius+0.5 {
			continue
		}
		whole, rest := t.acrossAt(anchor)
		y0 := float64(whole) - float64(t.bounds.Min.Y) + float64(t.sign)*float64(rest)/float64(t.run)
		back, ahead := float64(distance(t.start, anchor)), float64(distance(anchor, t.end))
		first, end := within(y0, math.Sqrt2*(radius+0.5), t.bounds.Dy())
		for y := first; y < end; y++ {
			dy := float64(y) - y0
			nearest := max(-back, min((dx+dy*slope)/(1+slope*slope), ahead))
			ex, ey := dx-nearest, dy-nearest*slope
			blendCoverage(&words[t.index(along, t.bounds.Min.Y+y)], ink, discCoverage(radius, math.Sqrt(ex*ex+ey*ey)))
		}
	}
}
