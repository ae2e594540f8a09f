package framebuffer

import (
	"image"
	"image/color"
	"sort"
)

// Line is Bresenham's line: the nearest pixel at each step along the longer
// axis, with both ends. Swapping the ends gives the same pixels.
type Line struct {
	From, To image.Point
	Color    color.NRGBA
}

// Draw implements [Shape].
func (l Line) Draw(dst *Buffer) {
	t := bresenham(dst, l.From, l.To)
	words, ink := dst.Words(), premultiplied(l.Color)
	for index := range t.pixels {
		if l.Color.A == 0xff {
			words[index] = ink
		} else {
			words[index] = over(ink, words[index])
		}
	}
}

// SmoothLine is Xiaolin Wu's antialiased line: at each step along the longer
// axis, the two pixels beside the true line share the colour by nearness.
type SmoothLine struct {
	From, To image.Point
	Color    color.NRGBA
}

// Draw implements [Shape].
func (l SmoothLine) Draw(dst *Buffer) {
	t := newLineWalk(dst, l.From, l.To)
	t.clip(1)
	if t.first > t.last {
		return
	}
	words, ink := dst.Words(), premultiplied(l.Color)
	blend := func(along, across int, share uint32) {
		if across >= t.bounds.Min.Y && across < t.bounds.Max.Y {
			pixel := &words[t.index(along, across)]
			*pixel = over(faded(ink, share), *pixel)
		}
	}
	across, rest := t.acrossAt(t.first)
	scale := 2 * 0xff / float64(t.run)
	for along := t.first; along <= t.last; along++ {
		share := (uint32(float64(rest)*scale) + 1) / 2
		blend(along, across, 0xff-share)
		blend(along, across+t.sign, share)
		var whole int
		rest, whole = t.carry(rest, t.rise)
		across += whole * t.sign
	}
}

// lineWalk is a line in the terms of its longer axis ("along") and its shorter one ("across").
type lineWalk struct {
	dda                                       // across, for each step along
	start, end                int             // the lesser and the greater end, along
	first, last               int             // the steps to draw, as coordinates along
	bounds                    image.Rectangle // the buffer's, with along as X and across as Y
	alongStride, acrossStride int
	steep                     bool // along is Y
}

func newLineWalk(dst *Buffer, from, to image.Point) lineWalk {
	t := lineWalk{bounds: dst.Rect, alongStride: 1, acrossStride: dst.Stride / 4}
	t.steep = distance(from.Y, to.Y) > distance(from.X, to.X)
	if t.steep {
		from, to = transposed(from), transposed(to)
		t.bounds = image.Rectangle{Min: transposed(t.bounds.Min), Max: transposed(t.bounds.Max)}
		t.alongStride, t.acrossStride = t.acrossStride, t.alongStride
	}
	if to.X < from.X {
		from, to = to, from
	}
	t.dda = newDDA(from.Y, to.Y, distance(from.X, to.X))
	t.start, t.end = from.X, to.X
	t.first, t.last = max(t.start, t.bounds.Min.X), min(t.end, t.bounds.Max.X-1)
	return t
}

func transposed(p image.Point) image.Point { return image.Pt(p.Y, p.X) }

// index returns the place of a pixel in [Buffer.Words].
func (t *lineWalk) index(along, across int) int {
	return (along-t.bounds.Min.X)*t.alongStride + (across-t.bounds.Min.Y)*t.acrossStride
}

// bresenham returns the visible part of Bresenham's line.
func bresenham(dst *Buffer, from, to image.Point) lineWalk {
	t := newLineWalk(dst, from, to)
	t.bias = t.run / 2
	t.clip(0)
	return t
}

func (t *lineWalk) acrossAt(along int) (across int, rest uint64) {
	return t.at(distance(t.start, along))
}

// clip drops the steps at either end that lie more than margin pixels beside the buffer.
func (t *lineWalk) clip(margin int) {
	if t.first > t.last {
		return
	}
	// side is −1 before the line enters, 0 inside and 1 after it leaves.
	side := func(along int) int {
		switch across, _ := t.acrossAt(along); {
		case across < t.bounds.Min.Y-margin:
			return -t.sign
		case across >= t.bounds.Max.Y+margin:
			return t.sign
		}
		return 0
	}
	if side(t.first) < 0 {
		t.first += sort.Search(t.last+1-t.first, func(i int) bool { return side(t.first+i) >= 0 })
	}
	if side(t.last) > 0 {
		t.last -= sort.Search(t.last+1-t.first, func(i int) bool { return side(t.last-i) <= 0 })
	}
}

// pixels yields the index of each pixel of a walk from [bresenham].
func (t *lineWalk) pixels(yield func(index int) bool) {
	if t.first > t.last {
		return
	}
	across, rest := t.acrossAt(t.first)
	index, aside := t.index(t.first, across), t.sign*t.acrossStride
	for n := t.last - t.first; n >= 0 && yield(index); n-- {
		var whole int
		rest, whole = t.carry(rest, t.rise)
		index += t.alongStride + aside&-whole
	}
}
