package framebuffer

// Polygons are filled by scanlines. Each edge that reaches a row is followed down it exactly,
// the crossings are sorted, and the runs between them are painted where the winding number is not zero.

import (
	"cmp"
	"image"
	"image/color"
	"slices"
)

// Polygon is the area that its outline winds around. It may be concave and may cross itself.
// Pixels on an edge follow the same rule as a [Triangle]'s.
type Polygon struct {
	Points []image.Point
	Color  color.NRGBA
}

// polygonEdge is an edge with its visible rows, from top up to bottom. winding is 1 if the outline descends it, or else −1.
type polygonEdge struct {
	edge
	top, bottom, winding int
}

// Draw implements [Shape].
func (p Polygon) Draw(dst *Buffer) {
	ink, waiting := premultiplied(p.Color), p.visibleEdges(dst.Rect)
	active := waiting[:0] // it never overtakes waiting, so the two share their memory
	for y := 0; len(active)+len(waiting) > 0; y++ {
		if len(active) == 0 {
			y = waiting[0].top
		}
		for len(waiting) > 0 && waiting[0].top == y {
			active, waiting = append(active, waiting[0]), waiting[1:]
		}
		slices.SortFunc(active, func(a, b polygonEdge) int { return cmp.Compare(a.x, b.x) })
		winding := 0
		for i := range active {
			winding += active[i].winding
			if winding != 0 {
				paint(dst.span(y, active[i].x, active[i+1].x), ink)
			}
			active[i].descend()
		}
		active = slices.DeleteFunc(active, func(e polygonEdge) bool { return e.bottom == y+1 })
	}
}

// visibleEdges returns the edges that reach a row of bounds, highest first.
func (p Polygon) visibleEdges(bounds image.Rectangle) []polygonEdge {
	edges := make([]polygonEdge, 0, len(p.Points))
	for i, from := range p.Points {
		to := p.Points[(i+1)%len(p.Points)]
		upper, lower := byHeight(from, to)
		if top, bottom := max(upper.Y, bounds.Min.Y), min(lower.Y, bounds.Max.Y); top < bottom {
			edges = append(edges, polygonEdge{newEdge(upper, lower, top), top, bottom, cmp.Compare(to.Y, from.Y)})
		}
	}
	slices.SortFunc(edges, func(a, b polygonEdge) int { return cmp.Compare(a.top, b.top) })
	return edges
}
