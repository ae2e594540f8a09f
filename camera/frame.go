package camera

// Framing sees the points only through their support function: how far they reach in a direction. Each side
// of the view frustum is a plane with a known normal, so the support along that normal says how close it can come.

import (
	"cmp"
	"math"

	"example.com/termrast/geom"
)

// Fill is the share of the picture's height or width that framed points span.
const Fill = 0.9

// Frame keeps the direction of view and moves the camera so that the points are
// centred in a picture whose width is aspect times its height, and fill it.
func (c Camera) Frame(points []geom.Vec3, aspect float64) Camera {
	s := newSubject(points)
	return c.aimed(s, c.centre(s, aspect), aspect)
}

// Fit is [Camera.Frame] for a Target that must stay: only the distance changes.
func (c Camera) Fit(points []geom.Vec3, aspect float64) Camera {
	return c.aimed(newSubject(points), c.Target, aspect)
}

// FrameTurn is [Camera.Frame] for every yaw of an orbit at once.
func (c Camera) FrameTurn(points []geom.Vec3, aspect float64) Camera {
	axis := c.axis()
	s := newSubject(points).turned(axis)

	// The Target is the pivot, so it must lie where the line of sight meets the axis.
	_, up, _ := c.Basis()
	height := c.centre(s, aspect).Sub(s.middle).Dot(up) / max(axis.Dot(up), 0.1)
	height = min(max(height, -s.support(axis.Scale(-1))), s.support(axis))
	return c.aimed(s, s.middle.Add(axis.Scale(height)), aspect)
}

// subject is a convex shape to frame.
type subject struct {
	middle geom.Vec3
	// size is a length of the shape's order, and never 0.
	size float64
	// points are relative to middle.
	points []geom.Vec3
	// support returns the largest p·direction among the shape's points p, relative to middle.
	support func(direction geom.Vec3) float64
}

func newSubject(points []geom.Vec3) subject {
	box := geom.EmptyBox()
	s := subject{points: make([]geom.Vec3, 0, len(points))}
	for _, p := range points {
		if p.Finite() {
			box, s.points = box.With(p), append(s.points, p)
		}
	}
	if box.Empty() {
		box, s.points = geom.Box{}, []geom.Vec3{{}}
	}
	s.middle = box.Center()
	s.size = cmp.Or(box.Size().Len(), max(1, s.middle.Len()))
	for i, p := range s.points {
		s.points[i] = p.Sub(s.middle)
	}
	s.support = func(direction geom.Vec3) float64 {
		support := math.Inf(-1)
		for _, p := range s.points {
			if along := p.Dot(direction); along > support {
				support = along
			}
		}
		return support
	}
	return s
}

// turned returns what s sweeps in a turn about the unit axis through its middle.
func (s subject) turned(axis geom.Vec3) subject {
	profile := func(v geom.Vec3) geom.Vec3 { return geom.V(v.Cross(axis).Len(), v.Dot(axis), 0) }
	for i, p := range s.points {
		s.points[i] = profile(p)
	}
	support := s.support
	s.support = func(direction geom.Vec3) float64 { return support(profile(direction)) }
	return s
}

// wedge returns the edge of the narrowest pair of planes that hold s and part
// by slope to each side of −back: its offset along side, and along back times slope.
func (s subject) wedge(side, back geom.Vec3, slope float64) (offset, retreat float64) {
	lean := back.Scale(slope)
	high, low := s.support(lean.Add(side)), s.support(lean.Sub(side))
	return (high - low) / 2, (high + low) / 2
}

// slopes returns the tangents, across and upwards, of the part of the picture that framing fills.
func (c Camera) slopes(aspect float64) (across, upwards float64) {
	return Fill * c.Slope() * aspect, Fill * c.Slope()
}

// clearance is the least gap between the eye and a subject, as a share of its size.
const clearance = 0.1

// centre returns the Target that leaves equal margins on opposite sides of s.
func (c Camera) centre(s subject, aspect float64) geom.Vec3 {
	right, up, back := c.Basis()
	across, upwards := c.slopes(aspect)
	_, wide := s.wedge(right, back, across)
	_, tall := s.wedge(up, back, upwards)
	distance := max(wide/across, tall/upwards, s.support(back)+clearance*s.size)

	// The margins are equal where the edge of a wedge passes through the eye. Its
	// retreat is convex and piecewise linear in the slope, so secants find it in a few steps.
	offset := func(side geom.Vec3) geom.Vec3 {
		offset, gap := s.wedge(side, back, 0)
		for slope, step := 0.0, gap/(distance+s.size); !c.Ortho && gap > 1e-9*s.size; {
			slope += step
			var retreat float64
			offset, retreat = s.wedge(side, back, slope)
			next := retreat - slope*distance
			if !(next < gap) {
				break
			}
			step, gap = step*next/(gap-next), next
		}
		return side.Scale(offset)
	}
	return s.middle.Add(offset(right)).Add(offset(up))
}

// aimed keeps the direction of view, and looks at target from as near as shows all of s.
func (c Camera) aimed(s subject, target geom.Vec3, aspect float64) Camera {
	right, up, back := c.Basis()
	across, upwards := c.slopes(aspect)
	beyond := func(direction geom.Vec3) float64 { return s.support(direction) - target.Sub(s.middle).Dot(direction) }

	lean := back
	distance := beyond(back) + clearance*s.size
	if c.Ortho {
		lean, distance = geom.Vec3{}, 1e-3*s.size
	}
	for _, side := range [...]geom.Vec3{right.Scale(1 / across), up.Scale(1 / upwards)} {
		distance = max(distance, beyond(lean.Add(side)), beyond(lean.Sub(side)))
	}
	c.Target = target
	return c.backed(back, max(distance, 1e-3*s.size))
}
