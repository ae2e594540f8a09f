package bvh

// Lines are tested against boxes with the slabs of Kay and Kajiya, "Ray Tracing Complex Scenes", 1986.

import (
	"math"

	"example.com/termrast/geom"
)

// Span is a stretch of a line, in lengths of its direction.
type Span struct{ From, To float64 }

// WholeLine is the span that has no end.
var WholeLine = Span{math.Inf(-1), math.Inf(1)}

// Window keeps the bodies whose boxes meet a stretch of a line.
type Window struct {
	wanted Span
	// Known holds that stretch, and meets no body that a search has left out.
	Known Span
}

// NewWindow returns one for a stretch that holds the line's origin.
func NewWindow(wanted Span) Window { return Window{wanted, WholeLine} }

// search visits the items whose boxes the window keeps, in a tree that has one in each leaf.
func (w *Window) search(t *Tree, l lines, visit func(item uint32)) {
	if len(t.nodes) == 1 && t.subtrees == nil { // the item's own tree begins with that box
		visit(t.items[0])
		return
	}
	limit, slabs := math.Inf(1), l.slabs(t)
	rank := func(b *Box) float64 {
		x0, x1, y0, y1, z0, z1 := slabs.spans(b)
		switch enter, exit := max(x0, y0, z0), min(x1, y1, z1); {
		case !(enter <= exit):
		case enter > w.wanted.To:
			w.Known.To = min(w.Known.To, enter)
		case exit < w.wanted.From:
			w.Known.From = max(w.Known.From, exit)
		default:
			return 0
		}
		return math.Inf(1)
	}
	t.Search(&limit, rank, func(items []uint32) { visit(items[0]) })
}

// lines is the parallel lines through a box of origins.
type lines struct{ center, half, direction geom.Vec3 }

// transformed returns lines that include these, after a transform that may be nil.
func (l lines) transformed(m *geom.Matrix) lines {
	if m == nil {
		return l
	}
	half := geom.V(m.Row(0).Abs().Dot(l.half), m.Row(1).Abs().Dot(l.half), m.Row(2).Abs().Dot(l.half))
	return lines{m.Point(l.center), half, m.Direction(l.direction)}
}

// slabs is lines made ready for the boxes of one tree. Those are padded, so that rounding loses no face.
type slabs struct {
	// toMin and toMax are the corners of the origins, moved by the padding.
	toMin, toMax, inverse geom.Vec3
}

func (l lines) slabs(t *Tree) slabs {
	bounds, ones := t.Bounds(), geom.V(1, 1, 1)
	size := l.center.Abs().Add(l.half).Add(bounds.Min.Abs()).Add(bounds.Max.Abs()).Dot(ones)
	reach := l.half.Add(ones.Scale(1e-13 * size))
	invert := func(x float64) float64 {
		if x == 0 {
			return 1e200
		}
		return 1 / x
	}
	return slabs{l.center.Add(reach), l.center.Sub(reach), geom.V(invert(l.direction.X), invert(l.direction.Y), invert(l.direction.Z))}
}

// spans returns where the lines may be between the sides of a box, for each axis.
func (s *slabs) spans(b *Box) (x0, x1, y0, y1, z0, z1 float64) {
	x0, x1 = ordered((float64(b.Min.X)-s.toMin.X)*s.inverse.X, (float64(b.Max.X)-s.toMax.X)*s.inverse.X)
	y0, y1 = ordered((float64(b.Min.Y)-s.toMin.Y)*s.inverse.Y, (float64(b.Max.Y)-s.toMax.Y)*s.inverse.Y)
	z0, z1 = ordered((float64(b.Min.Z)-s.toMin.Z)*s.inverse.Z, (float64(b.Max.Z)-s.toMax.Z)*s.inverse.Z)
	return x0, x1, y0, y1, z0, z1
}

// rank returns 0 if a line meets the box, or else infinity.
func (s *slabs) rank(b *Box) float64 {
	if x0, x1, y0, y1, z0, z1 := s.spans(b); x0 <= y1 && y0 <= x1 && x0 <= z1 && z0 <= x1 && y0 <= z1 && z0 <= y1 {
		return 0
	}
	return math.Inf(1)
}

func ordered(a, b float64) (low, high float64) {
	if b < a {
		return b, a
	}
	return a, b
}
