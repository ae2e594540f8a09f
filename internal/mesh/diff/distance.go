package diff

// The Hausdorff distance is found by branch and bound (Guthe, Borodin and Klein, "Fast and Accurate
// Hausdorff Distance Calculation between Meshes"). The distance of any point is a lower bound. The
// distance to one triangle is convex, so over a polygon it is greatest at a corner, which gives an
// upper bound. A polygon whose upper bound is not above the lower is dropped, and any other is split.

import (
	"cmp"
	"context"
	"math"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/parallel"
)

// farthest returns the greatest distance from the surface to the other, or reached if that is more.
// Below the tolerance it is not exact.
func (s *surface) farthest(ctx context.Context, reached float64) float64 {
	// The most promising face of each run comes first, which lets the second pass drop most faces unseen.
	for _, all := range [...]bool{false, true} {
		results := make([]float64, s.Count()/runLength+1)
		parallel.Spans(s.Count(), runLength, func(from, to int) {
			w := searcher{overlay: overlay{other: s.other}, ctx: ctx, tolerance: s.tolerance, reached: reached}
			faces := s.Order[from:to]
			if !all {
				best := 0
				for i, face := range faces {
					if s.states[face].gap > s.states[faces[best]].gap {
						best = i
					}
				}
				faces = faces[best : best+1]
			}
			for _, face := range faces {
				if st := &s.states[face]; float64(st.bound) > w.goal() {
					a, b, c := s.Corners(face)
					w.face(polygon{a, b, c}, st)
				}
			}
			results[from/runLength] = w.reached
		})
		reached = max(reached, slices.Max(results))
	}
	return reached
}

// searcher looks for a point that is further from the other surface than reached. It is for one goroutine.
type searcher struct {
	overlay
	ctx                context.Context
	tolerance, reached float64
	searches           int
}

// goal returns the distance up to which a point is of no interest.
func (w *searcher) goal() float64 { return max(w.tolerance, w.reached*1.001) }

func (w *searcher) face(whole polygon, st *state) {
	if st.walked && w.other.flood(new(newFaceSpace((*[3]geom.Vec3)(whole))), st.match) <= w.goal() {
		return
	}
	if _, bound := w.worstCorner(whole, st.match); bound <= w.goal() {
		return
	}
	w.searches++
	if !st.walked && w.searches > searchesBeforeWalking && w.other.Sides == 3 {
		v := newFaceSpace((*[3]geom.Vec3)(whole))
		if over, _, ok := w.other.walk(&v, st.match); ok && w.other.flood(&v, over) <= w.goal() {
			return
		}
	}
	before := w.reached
	_, radius := whole.boundingSphere()
	// Splitting closes in slowly on the edges of the other surface, so what lies close along it is clipped away first.
	if w.goal() < radius/4 && w.start(whole, w.goal()) {
		w.coverFace(whole, func(part polygon, covered bool) {
			if !covered {
				w.search(part, st.match, 0)
			}
		})
	} else {
		w.search(whole, st.match, 0)
	}
	st.bound = 0
	if w.reached > max(before, w.tolerance) && !st.changed { // its centroid is on the other surface, but not all of it
		st.changed, st.gap = true, float32(w.reached)
	}
}

// worstCorner returns the corner that is furthest from a face of the other surface, and its distance.
func (w *searcher) worstCorner(piece polygon, face uint32) (worst geom.Vec3, distance float64) {
	most := -1.0
	for _, corner := range piece {
		if square := w.other.SquareDistance(corner, face); square > most {
			worst, most = corner, square
		}
	}
	return worst, math.Sqrt(most)
}

// nearest returns a face of the other surface, which is the nearest to a point unless it is within enough, and raises reached.
func (w *searcher) nearest(point geom.Vec3, guess uint32, enough float64) (face uint32, distance float64) {
	face, distance = w.other.Nearest(point, guess, max(enough, 0))
	if distance > enough {
		w.reached = max(w.reached, distance)
	}
	return face, distance
}

func (w *searcher) search(piece polygon, guess uint32, depth int) {
	center, radius := piece.boundingSphere()
	first, distance := w.nearest(center, guess, w.goal()-radius)
	worst, bound := w.worstCorner(piece, first)
	if min(bound, distance+radius) <= w.goal() || w.ctx.Err() != nil {
		return
	}
	second, _ := w.nearest(worst, first, 0)
	if _, other := w.worstCorner(piece, second); min(bound, other) <= w.goal() {
		return
	}
	// The cut goes where the two faces are equally far, which finds a ridge or a shared edge at once.
	// Every other cut halves the piece instead, so that the search ends.
	var low, high polygon
	mark := len(w.corners)
	if depth%2 == 0 {
		w.values = w.values[:0]
		for _, corner := range piece {
			w.values = append(w.values, math.Sqrt(w.other.SquareDistance(corner, first))-math.Sqrt(w.other.SquareDistance(corner, second)))
		}
		low, high = w.split(piece)
	}
	if low == nil || high == nil {
		far := slices.MaxFunc(piece, func(a, b geom.Vec3) int { return cmp.Compare(a.Sub(center).Len(), b.Sub(center).Len()) })
		low, high = w.cut(piece, geom.Plane{Normal: far.Sub(center), Offset: far.Sub(center).Dot(center)})
	}
	if low != nil && high != nil { // or else the piece is as small as numbers go
		w.search(high, second, depth+1)
		w.search(low, first, depth+1)
	}
	w.corners = w.corners[:mark]
}
