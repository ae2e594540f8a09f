package bvh

// A triangle and a rectangle in a plane overlap unless an axis or one of the triangle's edges separates them.

import "math"

// rounding is a share of a number's size that is more than the tests here can be off by.
const rounding = 1e-12

type point struct{ x, y float64 }

type rectangle struct{ center, half point }

// rectangleAbout returns one that holds the points, with room for rounding.
func rectangleAbout(points []point) rectangle {
	low, high := points[0], points[0]
	for _, p := range points[1:] {
		low, high = point{min(low.x, p.x), min(low.y, p.y)}, point{max(high.x, p.x), max(high.y, p.y)}
	}
	slack := rounding * (math.Abs(low.x) + math.Abs(low.y) + math.Abs(high.x) + math.Abs(high.y))
	return rectangle{point{(low.x + high.x) / 2, (low.y + high.y) / 2}, point{(high.x-low.x)/2 + slack, (high.y-low.y)/2 + slack}}
}

// outline is a triangle as the rectangle about it, and for each edge the strip from there to the opposite corner.
type outline struct {
	rectangle
	strips [3]struct {
		normal       point
		middle, half float64
	}
}

func outlineOf(a, b, c point) (o outline) {
	corners := [...]point{a, b, c, a, b}
	o.rectangle = rectangleAbout(corners[:3])
	size := math.Abs(o.center.x) + math.Abs(o.center.y) + o.half.x + o.half.y
	for k := range o.strips {
		from, to, opposite, s := corners[k], corners[k+1], corners[k+2], &o.strips[k]
		s.normal = point{from.y - to.y, to.x - from.x}
		edge, tip := s.normal.x*from.x+s.normal.y*from.y, s.normal.x*opposite.x+s.normal.y*opposite.y
		s.middle, s.half = (edge+tip)/2, math.Abs(tip-edge)/2+rounding*size*size
	}
	return o
}

// overlap returns 0 if the triangle misses a rectangle, and otherwise 1. It takes no branch.
func (o *outline) overlap(r *rectangle) int {
	signs := math.Float64bits(o.half.x+r.half.x-math.Abs(o.center.x-r.center.x)) |
		math.Float64bits(o.half.y+r.half.y-math.Abs(o.center.y-r.center.y))
	for k := range o.strips {
		s := &o.strips[k]
		reach := s.half + math.Abs(s.normal.x)*r.half.x + math.Abs(s.normal.y)*r.half.y
		signs |= math.Float64bits(reach - math.Abs(s.normal.x*r.center.x+s.normal.y*r.center.y-s.middle))
	}
	return int(^signs >> 63)
}
