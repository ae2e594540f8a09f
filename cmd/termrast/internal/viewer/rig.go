package viewer

import (
	"math"
	"time"

	"example.com/termrast/camera"
	"example.com/termrast/cmd/termrast/internal/stage"
)

// How long the camera takes to reach its goal, and so to stop once a key is released.
const (
	dragTime = 70 * time.Millisecond
	stepTime = 140 * time.Millisecond
	viewTime = 260 * time.Millisecond
)

const (
	orbitStep = 5    // degrees
	panStep   = 0.04 // heights of the picture
	zoomStep  = 1.12
	spinRate  = 36 // degrees a second
)

// rig moves a stage's camera smoothly. Input changes only the goal, so no amount of it builds a backlog.
type rig struct {
	now, goal camera.Camera
	// left is the time until the camera is at the goal.
	left     time.Duration
	spinning bool
	aspect   float64
	// fit keeps the model filling the picture. It is nil once the user has chosen what to see.
	fit stage.Framing
}

func (r *rig) ease(to camera.Camera, within time.Duration) { r.goal, r.left = to, within }

// arrive puts the camera at its goal at once.
func (r *rig) arrive(s *stage.Stage) { r.now, r.left, s.Camera = r.goal, 0, r.goal }

// clearOf returns the camera with its picture moved beside or below a panel that reaches from the top left to a corner.
func (r *rig) clearOf(s *stage.Stage, corner stage.Spot) camera.Camera {
	if corner == (stage.Spot{}) {
		return r.now
	}
	// One direction of view serves for all, so that the size holds during an orbit.
	box, usual := s.Bounds().Corners(), r.now.From(camera.ThreeQuarter, s.Up())
	zoomFor := func(width, height float64) float64 {
		return 0.9 * height * usual.Frame(box[:], r.aspect).Distance() / usual.Frame(box[:], r.aspect*width/height).Distance()
	}
	beside, below := zoomFor(1-corner.X, 1), zoomFor(1, max(1-corner.Y, 0.1))
	if below > beside {
		return r.now.Zoom(below).Pan(0, corner.Y/2)
	}
	return r.now.Zoom(beside).Pan(-corner.X/2*r.aspect, 0)
}

// advance moves the camera on, and reports whether it will move again.
func (r *rig) advance(elapsed time.Duration) bool {
	if r.spinning {
		turn := -spinRate * elapsed.Seconds()
		r.goal, r.now = r.goal.Orbit(turn, 0), r.now.Orbit(turn, 0)
	}
	if r.left <= elapsed {
		r.now, r.left = r.goal, 0
		return r.spinning
	}
	// The way still to go shrinks as the square of the time left: a quick start and a soft stop.
	share := float64(r.left-elapsed) / float64(r.left)
	r.now, r.left = r.now.Lerp(r.goal, 1-share*share), r.left-elapsed
	return true
}

// reshape follows the picture's shape. The stage may be nil.
func (r *rig) reshape(s *stage.Stage, aspect float64) {
	if math.Abs(aspect/r.aspect-1) < 0.01 {
		return
	}
	if r.aspect = aspect; s != nil {
		r.refit(s)
		r.arrive(s)
	}
}

// refit makes the model fill the picture again, unless the user has zoomed or panned.
func (r *rig) refit(s *stage.Stage) {
	if r.fit != nil {
		r.ease(r.fit(r.goal, s.Outline(), r.aspect), viewTime)
	}
}

// filling returns the framing for a still model or a spinning one.
func (r *rig) filling() stage.Framing {
	if r.spinning {
		return camera.Camera.FrameTurn
	}
	return camera.Camera.Frame
}

// reset goes to the view that the flags ask for.
func (r *rig) reset(s *stage.Stage) {
	r.ease(s.Home(r.aspect, r.filling()), viewTime)
	switch r.fit = r.filling(); {
	case s.Settings.Eye != nil:
		r.fit = nil
	case s.Settings.Target != nil:
		r.fit = camera.Camera.Fit
	}
}

// look goes to a standard view or, from there, to the other one, and returns which.
func (r *rig) look(s *stage.Stage, view, other camera.View) camera.View {
	if r.goal.From(view, s.Up()).Eye.Sub(r.goal.Eye).Len() < 1e-6*r.goal.Distance() {
		view = other
	}
	r.spinning = false
	r.goal = r.goal.From(view, s.Up())
	r.fill(s)
	return view
}

// fill makes the model fill the picture, from the present side.
func (r *rig) fill(s *stage.Stage) {
	r.fit = r.filling()
	r.refit(s)
}

func (r *rig) toggleSpin(s *stage.Stage) {
	if r.spinning = !r.spinning; r.spinning && r.fit != nil && s.Settings.Target == nil {
		r.fill(s)
	}
}

// turn moves the model's near side right and down, by degrees.
func (r *rig) turn(right, down float64, within time.Duration) {
	r.ease(r.goal.Orbit(-right, down), within)
}

// slide moves the model right and down, by heights of the picture.
func (r *rig) slide(right, down float64, within time.Duration) {
	r.fit = nil
	r.ease(r.goal.Pan(-right, down), within)
}

// zoom stops where the model would be lost from sight, or its coordinates have no more detail.
func (r *rig) zoom(s *stage.Stage, factor float64) {
	to := r.goal.Zoom(factor)
	size := s.Bounds().Size().Len() / (to.Distance() * to.Slope()) // in half heights of the picture
	if size == 0 || factor > 1 && size < 1e5 || factor < 1 && size > 0.05 {
		r.fit = nil
		r.ease(to, stepTime)
	}
}
