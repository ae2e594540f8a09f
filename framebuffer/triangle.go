package framebuffer

import (
	"image"
	"image/color"
)

// Triangle is a filled triangle of either winding. A pixel exactly on an edge
// belongs to it only if that is a top or a left edge, so triangles that share
// an edge leave no gap and do not overlap.
type Triangle struct {
	A, B, C image.Point
	Color   color.NRGBA
}

// Draw implements [Shape].
func (t Triangle) Draw(dst *Buffer) {
	top, middle := byHeight(t.A, t.B)
	middle, bottom := byHeight(middle, t.C)
	top, middle = byHeight(top, middle)
	ink := premultiplied(t.Color)
	for _, half := range [...][2]image.Point{{top, middle}, {middle, bottom}} {
		from, to := max(half[0].Y, dst.Rect.Min.Y), min(half[1].Y, dst.Rect.Max.Y)
		if from >= to {
			continue
		}
		long, short := newEdge(top, bottom, from), newEdge(half[0], half[1], from)
		for y := from; y < to; y++ {
			paint(dst.span(y, min(long.x, short.x), max(long.x, short.x)), ink)
			long.descend()
			short.descend()
		}
	}
}

func byHeight(a, b image.Point) (upper, lower image.Point) {
	if b.Y < a.Y {
		return b, a
	}
	return a, b
}

// edge follows a side of a polygon down the rows. x is the first column that is not left of it.
type edge struct {
	dda
	x, whole   int
	rest, part uint64
}

func newEdge(upper, lower image.Point, y int) edge {
	e := edge{dda: newDDA(upper.X, lower.X, distance(upper.Y, lower.Y))}
	if e.sign > 0 {
		e.bias = e.run - 1
	}
	e.whole, e.part = int(e.rise/e.run), e.rise%e.run
	e.x, e.rest = e.at(distance(upper.Y, y))
	return e
}

func (e *edge) descend() {
	var extra int
	e.rest, extra = e.carry(e.rest, e.part)
	e.x += e.sign * (e.whole + extra)
}

// WireTriangle is the three [Line] shapes between its corners, with the pixels that they share blended once.
type WireTriangle struct {
	A, B, C image.Point
	Color   color.NRGBA
}

// Draw implements [Shape].
func (t WireTriangle) Draw(dst *Buffer) {
	sides := [...]Line{{t.A, t.B, t.Color}, {t.B, t.C, t.Color}, {t.C, t.A, t.Color}}
	words, stride, ink := dst.Words(), dst.Stride/4, premultiplied(t.Color)
	var walks [len(sides)]lineWalk
	for i, side := range sides {
		if t.Color.A == 0xff { // drawing twice does no harm
			side.Draw(dst)
			continue
		}
		walks[i] = bresenham(dst, side.From, side.To)
		for index := range walks[i].pixels {
			if p := dst.Rect.Min.Add(image.Pt(index%stride, index/stride)); !anyCovers(walks[:i], p) {
				words[index] = over(ink, words[index])
			}
		}
	}
}

func anyCovers(walks []lineWalk, p image.Point) bool {
	for i := range walks {
		t, p := &walks[i], p
		if t.steep {
			p.X, p.Y = p.Y, p.X
		}
		if t.first <= p.X && p.X <= t.last {
			if across, _ := t.acrossAt(p.X); across == p.Y {
				return true
			}
		}
	}
	return false
}
