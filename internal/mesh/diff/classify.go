package diff

// A small face is changed if its centroid is off the other surface. A large one is split into patches,
// each wholly on that surface or wholly to one side of it. Faces are taken in the order of their
// hierarchy, so each is near the last, and three things often spare a search: the other file tends to
// list its faces in the same order, a ball that holds nothing of the other surface holds the next faces too,
// and the last match is a short walk from the next.

import (
	"context"
	"math"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/parallel"
)

// state is what classify finds for one face.
type state struct {
	// match is a face of the other surface that is near, and gap is about the distance from the centroid to it.
	match uint32
	gap   float32
	// bound is at least the distance from any point of the face to the other surface.
	bound float32
	// changed reports that the face is off the other surface, and split that patches stand for it.
	changed, split bool
	// walked reports that match is over the face's centroid.
	walked bool
}

// patch is a part of a large face.
type patch struct {
	polygon
	face uint32
	state
}

const (
	// largeShare is the share of a surface's area above which a face is large: a few pixels of a picture.
	largeShare = 1.0 / (1 << 16)
	// runLength is the number of faces that one goroutine takes at a time.
	runLength = 2048
)

// classify sets states and patches, and returns a distance that some point has from the other surface.
func (s *surface) classify(ctx context.Context) (reached float64) {
	var area float64
	for _, sum := range parallel.Map(s.Count(), func(from, to int) (sum float64) {
		for face := from; face < to; face++ {
			a, b, c := s.Corners(uint32(face))
			sum += polygon{a, b, c}.area()
		}
		return sum
	}) {
		area += sum
	}
	s.states, s.large = make([]state, s.Count()), largeShare*area
	runs := make([]classifier, (s.Count()+runLength-1)/runLength)
	parallel.Spans(s.Count(), runLength, func(from, to int) {
		c := classifier{surface: s, overlay: overlay{other: s.other}}
		for i := from; i < to && ctx.Err() == nil; i++ {
			c.classify(s.Order[i])
		}
		runs[from/runLength] = classifier{reached: c.reached, found: c.found}
	})
	for _, run := range runs {
		reached, s.patches = max(reached, run.reached), append(s.patches, run.found...)
	}
	return reached
}

// classifier is the state of one run of faces.
type classifier struct {
	*surface
	overlay overlay
	reached float64
	found   []patch

	// match is the last face's, and offset is its number less that face's.
	match, offset uint32
	searches      int
	// No point of the other surface is nearer to center than radius, and one is that near. Radius is 0 after a face that is unchanged.
	center geom.Vec3
	radius float64
}

func (c *classifier) classify(face uint32) {
	var corners [3]geom.Vec3
	corners[0], corners[1], corners[2] = c.Corners(face)
	whole := polygon(corners[:])
	twin, apart := face+c.offset, math.Inf(1)
	if int(twin) < c.other.Count() {
		apart = c.cornersApart(&corners, twin)
	}
	if apart <= c.tolerance {
		c.states[face], c.match = state{match: twin}, twin
		c.radius = 0
		return
	}
	center, radius := whole.boundingSphere()
	large, step := whole.area() > c.large, center.Sub(c.center).Len()
	var st state
	guessed := !large
	switch {
	case large:
	case step < c.radius/2 && c.radius > max(2*c.tolerance, 4*radius):
		st = state{match: c.match, gap: float32(c.radius), bound: roundUp(c.radius + step + radius), changed: true}
	case apart < radius:
		gap := math.Sqrt(c.other.SquareDistance(center, twin))
		st = state{match: twin, gap: float32(gap), bound: roundUp(gap + radius), changed: gap > c.tolerance}
	default:
		st, guessed = c.walk(&corners, radius)
	}
	// A guess may have missed a nearer face, so it shows a change only close to where a search found one.
	if !guessed || st.changed && (c.radius == 0 || step > max(12*radius, c.radius/2)) {
		c.searches++
		st = c.search(center)
		st.bound = roundUp(float64(st.gap) + radius)
		if off := c.cornersApart(&corners, st.match); off < radius || off <= c.tolerance {
			c.offset, st.bound = st.match-face, min(st.bound, roundUp(off))
		}
	}
	st.bound = min(st.bound, roundUp(apart))
	if large && float64(st.bound) > c.tolerance {
		c.split(face, whole, &st)
	}
	c.states[face], c.match = st, st.match
}

// searchesBeforeWalking is how many searches in one run show that finding the other surface's adjacency will pay.
const searchesBeforeWalking = 64

// walk returns the state of a face from the last match's neighbours, and reports whether they lie close over it.
func (c *classifier) walk(corners *[3]geom.Vec3, radius float64) (state, bool) {
	if c.searches < searchesBeforeWalking || c.other.Sides != 3 {
		return state{}, false
	}
	match, gap, ok := c.other.walk(new(newFaceSpace(corners)), c.match)
	st := state{match: match, gap: float32(gap), bound: roundUp(gap + radius), changed: gap > c.tolerance, walked: true}
	return st, ok && gap <= 4*radius
}

func roundUp(x float64) float32 { return float32(x * (1 + 1e-6)) }

// cornersApart returns the greatest distance from a corner to the nearest corner of
// a face of the other surface. By convexity, no point between the corners is further from that face.
func (c *classifier) cornersApart(corners *[3]geom.Vec3, face uint32) float64 {
	p, q, r := c.other.Corners(face)
	if *corners == [3]geom.Vec3{p, q, r} {
		return 0
	}
	var most float64
	for _, corner := range corners {
		a, b, c := corner.Sub(p), corner.Sub(q), corner.Sub(r)
		most = max(most, min(a.Dot(a), b.Dot(b), c.Dot(c)))
	}
	return math.Sqrt(most)
}

// search returns the state of a point, but for its bound.
func (c *classifier) search(point geom.Vec3) state {
	match, gap := c.other.Nearest(point, c.match, c.tolerance)
	c.radius = 0
	if gap > c.tolerance {
		c.center, c.radius, c.reached = point, gap, max(c.reached, gap)
	}
	c.match = match
	return state{match: match, gap: float32(gap), changed: gap > c.tolerance}
}

// split finds the patches of a large face. It keeps none if the face is all unchanged, or is all one patch.
func (c *classifier) split(face uint32, whole polygon, st *state) {
	o := &c.overlay
	if !o.start(whole, c.tolerance) {
		return
	}
	first, proven := len(c.found), true
	var uncovered []polygon
	o.coverFace(whole, func(part polygon, covered bool) {
		if covered {
			c.found = append(c.found, patch{polygon: slices.Clone(part), face: face})
		} else {
			uncovered, proven = append(uncovered, slices.Clone(part)), false
		}
	})
	for _, piece := range uncovered {
		o.separate(piece, o.near, func(part polygon) {
			center, _ := part.boundingSphere()
			c.found = append(c.found, patch{slices.Clone(part), face, c.search(center)})
		})
	}
	if proven {
		st.bound = 0
	}
	st.changed = slices.ContainsFunc(c.found[first:], func(p patch) bool { return p.changed })
	st.split = st.changed && len(c.found) > first+1
	if !st.split {
		c.found = c.found[:first]
	}
}
