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
func (s *searcher) goal() float64 { return max(s.tolerance, s.reached*1.001) }

func (s *searcher) face(whole polygon, st *state) {
	if st.walked && s.other.flood(new(newFaceSpace((*[3]geom.Vec3)(whole))), st.match) <= s.goal() {
		return
	}
	if _, bound := s.worstCorner(whole, st.match); bound <= s.goal() {
		return
	}
	s.searches++
	if !st.walked && s.searches > searchesBeforeWalking && s.other.Sides == 3 {
		v := newFaceSpace((*[3]geom.Vec3)(whole))
		if over, _, ok := s.other.walk(&v, st.match); ok && s.other.flood(&v, over) <= s.goal() {
			return
		}
	}
	before := s.reached
	_, radius := whole.boundingSphere()
	// Splitting closes in slowly on the edges of the other surface, so what lies close along it is clipped away first.
	if s.goal() < radius/4 && s.start(whole, s.goal()) {
		s.coverFace(whole, func(part polygon, covered bool) {
			if !covered {
				s.search(part, st.match, 0)
			}
		})
	} else {
		s.search(whole, st.match, 0)
	}
	st.bound = 0
	if s.reached > max(before, s.tolerance) && !st.changed { // its centroid is on the other surface, but not all of it
		st.changed, st.gap = true, float32(s.reached)
	}
}

// worstCorner returns the corner that is furthest from a face of the other surface, and its distance.
func (s *searcher) worstCorner(piece polygon, face uint32) (worst geom.Vec3, distance float64) {
	most := -1.0
	for _, corner := range piece {
		if square := s.other.SquareDistance(corner, face); square > most {
			worst, most = corner, square
		}
	}
	return worst, math.Sqrt(most)
}

// nearest returns a face of the other surface, which is the nearest to a point unless it is within enough, and raises reached.
func (s *searcher) nearest(point geom.Vec3, guess uint32, enough float64) (face uint32, distance float64) {
	face, distance = s.other.Nearest(point, guess, max(enough, 0))
	if distance > enough {
		s.reached = max(s.reached, distance)
	}
	return face, distance
}

func (s *searcher) search(piece polygon, guess uint32, depth int) {
	center, radius := piece.boundingSphere()
	first, distance := s.nearest(center, guess, s.goal()-radius)
	worst, bound := s.worstCorner(piece, first)
	if min(bound, distance+radius) <= s.goal() || s.ctx.Err() != nil {
		return
	}
	second, _ := s.nearest(worst, first, 0)
	if _, other := s.worstCorner(piece, second); min(bound, other) <= s.goal() {
		return
	}
	// The cut goes where the two faces are equally far, which finds a ridge or a shared edge at once.
	// Every other cut halves the piece instead, so that the search ends.
	var low, high polygon
	mark := len(s.corners)
	if depth%2 == 0 {
		s.values = s.values[:0]
		for _, corner := range piece {
			s.values = append(s.values, math.Sqrt(s.other.SquareDistance(corner, first))-math.Sqrt(s.other.SquareDistance(corner, second)))
		}
		low, high = s.split(piece)
	}
	if low == nil || high == nil {
		far := slices.MaxFunc(piece, func(a, b geom.Vec3) int { return cmp.Compare(a.Sub(center).Len(), b.Sub(center).Len()) })
		low, high = s.cut(piece, geom.Plane{Normal: far.Sub(center), Offset: far.Sub(center).Dot(center)})
	}
	if low != nil && high != nil { // or else the piece is as small as numbers go
		s.search(high, second, depth+1)
		s.search(low, first, depth+1)
	}
	s.corners = s.corners[:mark]
}
