package viewport

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"example.com/termrast/camera"
	"example.com/termrast/cmd/termrast/internal/fields"
	"example.com/termrast/geom"
	"example.com/termrast/internal/printable"
	"example.com/termrast/scene"
)

// Frame places the camera as the settings say, for a picture whose width is
// aspect times its height. Unless they give the eye, the model fills the picture.
func (vp *Viewport) Frame(aspect float64) { vp.Camera = vp.Home(aspect, camera.Camera.Frame) }

// FrameTurn is [Viewport.Frame] for a whole orbit about the up axis. The section keeps its side during it.
func (vp *Viewport) FrameTurn(aspect float64) {
	vp.Camera = vp.Home(aspect, camera.Camera.FrameTurn)
	vp.Settings.Section.Side = vp.Cut().Side
}

// Framing is one of the camera's ways to fill a picture with points.
type Framing func(c camera.Camera, points []geom.Vec3, aspect float64) camera.Camera

// From is [camera.Camera.From] for this model's up axis and front.
func (vp *Viewport) From(c camera.Camera, view camera.View) camera.Camera {
	c = c.From(view, vp.Up())
	if vp.File.Scene.Backward {
		return c.Orbit(180, 0)
	}
	return c
}

// Home returns the camera that the settings ask for. What they leave open, frame decides.
func (vp *Viewport) Home(aspect float64, frame Framing) camera.Camera {
	set := &vp.Settings
	if stored := vp.FileCamera(); stored >= 0 {
		return vp.through(stored)
	}
	c := camera.Camera{Up: vp.Up().Vec(), FOV: set.FOV, Ortho: set.Ortho}
	switch {
	case set.Target != nil:
		c.Target, frame = *set.Target, camera.Camera.Fit
	case set.Eye != nil:
		c.Target = vp.Subject().Center()
	}
	if set.Eye == nil {
		c.Eye = c.Target
		c = vp.From(c, set.View)
		if set.View == camera.ThreeQuarter && vp.Source().Is(fields.Overhang) { // overhangs show only from below
			c = c.Orbit(0, -45)
		}
		return frame(c, vp.Outline(), aspect)
	}
	c.Eye = *set.Eye
	if c.Eye == c.Target { // the eye is in the middle of the model: look ahead
		distance := max(vp.Subject().Size().Len(), 1e-6*c.Eye.Len(), 1e-30)
		c.Target = c.Eye.Sub(vp.From(camera.Camera{}, set.View).Eye.Scale(distance))
	}
	return c
}

// FileCamera returns the index of the file's camera that the settings name, or −1.
func (vp *Viewport) FileCamera() int {
	index, _ := chooseCamera(vp.File.Scene, vp.Settings.Camera) // New has checked the name
	return index
}

func chooseCamera(s *scene.Scene, want string) (int, error) {
	if want == "" {
		return -1, nil
	}
	return choose("camera", s.Cameras, func(c scene.Camera) string { return c.Name }, want)
}

// through returns the view of one of the file's cameras. Its target is level with the middle of the model, if that lies ahead.
func (vp *Viewport) through(index int) camera.Camera {
	stored := &vp.File.Scene.Cameras[index]
	world, subject := vp.Model.Pose.World(stored.Node), vp.Subject()
	eye, top := world.Point(geom.Vec3{}), world.Direction(geom.Y.Vec()).Unit()
	ahead := cmp.Or(world.Direction(geom.NegZ.Vec()).Unit(), geom.NegZ.Vec())
	distance := max(subject.Center().Sub(eye).Dot(ahead), cmp.Or(subject.Size().Len(), 1)/20)
	c := camera.Camera{
		Eye: eye, Target: eye.Add(ahead.Scale(distance)), Up: vp.Up().Vec(),
		FOV: cmp.Or(vp.Settings.FOV, stored.FieldOfView*180/math.Pi), Ortho: vp.Settings.Ortho || stored.FieldOfView == 0,
	}
	if _, up, _ := c.Basis(); up.Dot(top) < 0.9999 { // it is rolled
		c.Up = top
	}
	if stored.FieldOfView == 0 && stored.Height > 0 {
		return c.Zoom(2 * distance * c.Slope() / stored.Height)
	}
	return c
}

// Snapshot returns settings that give the present picture, wherever the camera has gone. As flags, they need no quotes in a shell.
func (vp *Viewport) Snapshot() Settings {
	set, c := vp.Settings, vp.Camera
	vp.holdColoring(&set)
	set.Section.Never = !set.Section.On && vp.opensCut()
	if set.Animation != "" {
		set.Animation = strconv.Itoa(vp.clip) // a name may hold anything
	}
	needsQuotes := func(pattern string) bool { return fields.Word(pattern) != pattern }
	if f := set.Parts; slices.ContainsFunc(slices.Concat(f.Only, f.Hide), needsQuotes) {
		set.Parts = vp.Parts.FilterFor(vp.Parts.Hidden(f), f.Plate, len(f.Only) > 0)
	}
	if set.Time != nil {
		set.Time = new(printable.Round(*set.Time, 1e-4))
	}
	if stored := vp.FileCamera(); stored >= 0 && c == vp.through(stored) {
		set.Camera = strconv.Itoa(stored)
		return set
	}
	// Near a pole it is the small level part of the line of sight that sets the yaw.
	step := 1e-5 * max(c.Eye.Sub(c.Target).Cross(vp.Up().Vec()).Len(), 1e-5*c.Distance())
	short := func(p geom.Vec3) *geom.Vec3 {
		return &geom.Vec3{X: printable.Round(p.X, step), Y: printable.Round(p.Y, step), Z: printable.Round(p.Z, step)}
	}
	set.Eye, set.Target, set.View, set.Camera = short(c.Eye), short(c.Target), camera.ThreeQuarter, ""
	set.Ortho, set.FOV = c.Ortho, printable.Round(c.FOV, 1e-4)
	return set
}
