package viewer

import (
	"math"
	"slices"
	"time"

	"example.com/termrast/camera"
	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/geom"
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

// controller moves a viewport's camera smoothly. Input changes only the goal, so no amount of it builds a backlog.
type controller struct {
	now, goal camera.Camera
	// left is the time until the camera is at the goal.
	left     time.Duration
	spinning bool
	// walking reports that the keys move the eye, and not the model.
	walking bool
	aspect  float64
	// fit keeps the model filling the picture. It is nil once the user has chosen what to see.
	fit viewport.Framing
	// outline returns the points that fit keeps in the picture.
	outline func(*viewport.Viewport) []geom.Vec3
	zooms   panelZooms
}

// panelZooms holds those that fit an outline beside and below a panel. Finding them takes as long as drawing a small frame.
type panelZooms struct {
	layout        panelLayout
	outline       []geom.Vec3
	beside, below float64
}

// panelLayout is all else that they depend on.
type panelLayout struct {
	corner      viewport.Point
	up          geom.Axis
	aspect, fov float64
	ortho       bool
}

func newPanelZooms(l panelLayout, outline []geom.Vec3) panelZooms {
	// One direction of view serves for all, so that the size holds during an orbit.
	usual := camera.Camera{FOV: l.fov, Ortho: l.ortho}.From(camera.ThreeQuarter, l.up)
	whole := usual.Frame(outline, l.aspect).Distance()
	zoomFor := func(width, height float64) float64 {
		return 0.9 * height * whole / usual.Frame(outline, l.aspect*width/height).Distance()
	}
	return panelZooms{l, outline, zoomFor(1-l.corner.X, 1), zoomFor(1, max(1-l.corner.Y, 0.1))}
}

func (c *controller) ease(to camera.Camera, within time.Duration) { c.goal, c.left = to, within }

// arrive puts the camera at its goal at once.
func (c *controller) arrive(vp *viewport.Viewport) { c.now, c.left, vp.Camera = c.goal, 0, c.goal }

// clearOf returns the camera with its picture moved beside or below a panel that reaches from the top left to a corner.
func (c *controller) clearOf(vp *viewport.Viewport, corner viewport.Point) camera.Camera {
	if corner == (viewport.Point{}) || c.walking {
		return c.now
	}
	layout, outline := panelLayout{corner, vp.Up(), c.aspect, c.now.FOV, c.now.Ortho}, vp.Outline()
	if layout != c.zooms.layout || !slices.Equal(outline, c.zooms.outline) {
		c.zooms = newPanelZooms(layout, outline)
	}
	beside, below := c.zooms.beside, c.zooms.below
	if below > beside {
		return c.now.Zoom(below).Pan(0, corner.Y/2)
	}
	return c.now.Zoom(beside).Pan(-corner.X/2*c.aspect, 0)
}

// advance moves the camera on, and reports whether it will move again.
func (c *controller) advance(elapsed time.Duration) bool {
	if c.spinning {
		turn := -spinRate * elapsed.Seconds()
		c.goal, c.now = c.goal.Orbit(turn, 0), c.now.Orbit(turn, 0)
	}
	if c.left <= elapsed {
		c.now, c.left = c.goal, 0
		return c.spinning
	}
	// The way still to go shrinks as the square of the time left: a quick start and a soft stop.
	share := float64(c.left-elapsed) / float64(c.left)
	c.now, c.left = c.now.Lerp(c.goal, 1-share*share), c.left-elapsed
	return true
}

// reshape follows the picture's shape. The viewport may be nil.
func (c *controller) reshape(vp *viewport.Viewport, aspect float64) {
	if math.Abs(aspect/c.aspect-1) < 0.01 {
		return
	}
	c.aspect = aspect
	if vp != nil {
		c.refit(vp)
		c.arrive(vp)
	}
}

// refit makes the model fill the picture again, unless the user has zoomed or panned.
func (c *controller) refit(vp *viewport.Viewport) {
	if c.fit != nil {
		c.ease(c.fit(c.goal, c.outline(vp), c.aspect), viewTime)
	}
}

// filling returns the framing for a still model or a spinning one.
func (c *controller) filling() viewport.Framing {
	if c.spinning {
		return camera.Camera.FrameTurn
	}
	return camera.Camera.Frame
}

// reset goes to the view that the flags ask for.
func (c *controller) reset(vp *viewport.Viewport) {
	c.ease(vp.Home(c.aspect, c.filling()), viewTime)
	c.fit, c.outline, c.walking = c.filling(), (*viewport.Viewport).Outline, false
	switch {
	case vp.Settings.Eye != nil || vp.Settings.Camera != "":
		c.fit = nil
	case vp.Settings.Target != nil:
		c.fit = camera.Camera.Fit
	}
}

// atFileCamera reports whether the view is through one of the file's cameras, and the user has not moved away.
func (c *controller) atFileCamera(vp *viewport.Viewport) bool {
	if vp.FileCamera() < 0 {
		return false
	}
	home := vp.Home(c.aspect, c.filling())
	_, _, back := c.goal.Basis()
	_, _, homeBack := home.Basis()
	return c.goal.Eye == home.Eye && back.Sub(homeBack).Len() < 1e-6
}

// rideFileCamera goes to where the file's camera is now, and adds no lag.
func (c *controller) rideFileCamera(vp *viewport.Viewport) {
	home := vp.Home(c.aspect, c.filling())
	if c.walking {
		home.Up, home.FOV = c.goal.Up, c.goal.FOV
		home = home.Focus(c.goal.Distance())
	}
	c.goal = home
	if c.left == 0 {
		c.now = home
	}
}

// look goes to a standard view or, from there, to the other one, and returns which.
func (c *controller) look(vp *viewport.Viewport, view, other camera.View) camera.View {
	if vp.From(c.goal, view).Eye.Sub(c.goal.Eye).Len() < 1e-6*c.goal.Distance() {
		view = other
	}
	c.spinning = false
	c.goal = vp.From(c.goal, view)
	c.fill(vp)
	return view
}

// fill makes the model fill the picture, from the present side.
func (c *controller) fill(vp *viewport.Viewport) {
	c.fit, c.walking, c.goal.FOV = c.filling(), false, vp.Settings.FOV
	c.refit(vp)
}

// fitTo makes some points fill the picture, from the present side.
func (c *controller) fitTo(vp *viewport.Viewport, outline func(*viewport.Viewport) []geom.Vec3) {
	c.outline = outline
	c.fill(vp)
}

func (c *controller) toggleSpin(vp *viewport.Viewport) {
	c.spinning = !c.spinning
	if c.spinning && c.fit != nil && vp.Settings.Target == nil {
		c.fill(vp)
	}
}

// turn moves the model's near side right and down, by degrees.
func (c *controller) turn(right, down float64, within time.Duration) {
	c.ease(c.goal.Orbit(-right, down), within)
}

// slide moves the model right and down, by heights of the picture.
func (c *controller) slide(right, down float64, within time.Duration) {
	c.fit = nil
	c.ease(c.goal.Pan(-right, down), within)
}

// zoom stops where the model would be lost from sight, or its coordinates have no more detail.
func (c *controller) zoom(vp *viewport.Viewport, factor float64) {
	to := c.goal.Zoom(factor)
	halfHeight := to.Distance() * to.Slope()
	subject, whole := vp.Subject().Size().Len()/halfHeight, vp.Bounds().Size().Len()/halfHeight
	if whole == 0 || factor > 1 && subject < 1e5 || factor < 1 && whole > 0.05 {
		c.fit = nil
		c.ease(to, stepTime)
	}
}
