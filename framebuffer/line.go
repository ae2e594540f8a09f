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
	t := nearestTrack(dst, l.From, l.To)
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
	t := newTrack(dst, l.From, l.To)
	t.clip(1)
	if t.first > t.last {
		return
	}
	words, ink := dst.Words(), premultiplied(l.Color)
	blend := func(along, across int, share uint32) {
		if uint(across) < uint(t.breadth) {
			pixel := &words[along*t.alongStride+across*t.acrossStride]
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

// track is a line in the terms of its longer axis ("along") and its shorter one ("across").
type track struct {
	ramp                          // across, for each step along
	start                     int // the lesser end, along
	first, last               int // the steps to draw, as coordinates along
	breadth                   int // the buffer's size across
	alongStride, acrossStride int
	steep                     bool // along is Y
}

func newTrack(dst *Buffer, from, to image.Point) track {
	t, size := track{alongStride: 1, acrossStride: dst.Width()}, dst.Rect.Max
	if t.steep = distance(from.Y, to.Y) > distance(from.X, to.X); t.steep {
		from, to, size = image.Pt(from.Y, from.X), image.Pt(to.Y, to.X), image.Pt(size.Y, size.X)
		t.alongStride, t.acrossStride = t.acrossStride, t.alongStride
	}
	if to.X < from.X {
		from, to = to, from
	}
	t.ramp = newRamp(from.Y, to.Y, distance(from.X, to.X))
	t.start, t.first, t.last, t.breadth = from.X, max(from.X, 0), min(to.X, size.X-1), size.Y
	return t
}

// nearestTrack returns the visible part of Bresenham's line.
func nearestTrack(dst *Buffer, from, to image.Point) track {
	t := newTrack(dst, from, to)
	t.bias = t.run / 2
	t.clip(0)
	return t
}

func (t *track) acrossAt(along int) (across int, rest uint64) {
	return t.at(distance(t.start, along))
}

// clip drops the steps at either end that lie more than margin pixels beside the buffer.
func (t *track) clip(margin int) {
	if t.first > t.last {
		return
	}
	// side is −1 before the line enters, 0 inside and 1 after it leaves.
	side := func(along int) int {
		switch across, _ := t.acrossAt(along); {
		case across < -margin:
			return -t.sign
		case across >= t.breadth+margin:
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

// pixels yields the index of each pixel of a nearestTrack.
func (t *track) pixels(yield func(index int) bool) {
	if t.first > t.last {
		return
	}
	across, rest := t.acrossAt(t.first)
	index, aside := t.first*t.alongStride+across*t.acrossStride, t.sign*t.acrossStride
	for n := t.last - t.first; n >= 0 && yield(index); n-- {
		var whole int
		rest, whole = t.carry(rest, t.rise)
		index += t.alongStride + aside&-whole
	}
}
