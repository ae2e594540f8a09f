package stage

import (
	"math"
	"strconv"
	"sync"

	"example.com/termrast/camera"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// extent works out the space that a scene takes, each part on first use. It
// has a pose of its own, so it does not depend on the one that is drawn.
type extent struct {
	scene *scene.Scene
	pose  *scene.Pose
	clips map[int]*reach
}

// reach is the space that the stored pose or a whole clip takes.
type reach struct {
	outline func() []geom.Vec3
	bounds  func() geom.Box
}

func (e *extent) of(clip int) *reach {
	if e.pose == nil {
		e.pose, e.clips = scene.NewPose(e.scene), map[int]*reach{}
	}
	if r := e.clips[clip]; r != nil {
		return r
	}
	r := &reach{outline: sync.OnceValue(func() []geom.Vec3 { return e.pose.Outline(clip) })}
	r.bounds = sync.OnceValue(func() geom.Box {
		if clip == scene.Stored {
			return e.pose.Bounds()
		}
		box := geom.EmptyBox()
		for _, p := range r.outline() {
			box = box.With(p)
		}
		return box
	})
	e.clips[clip] = r
	return r
}

// Outline returns points that frame the model, over the whole clip once a time is set.
func (s *Stage) Outline() []geom.Vec3 { return s.extent.of(s.Moment().Clip).outline() }

// Bounds returns the box about the model, over the whole clip once a time is set.
func (s *Stage) Bounds() geom.Box { return s.extent.of(s.Moment().Clip).bounds() }

// Frame places the camera as the settings say, for a picture whose width is
// aspect times its height. Unless they give the eye, the model fills the picture.
func (s *Stage) Frame(aspect float64) { s.Camera = s.Home(aspect, camera.Camera.Frame) }

// FrameTurn is [Stage.Frame] for a whole orbit about the up axis. The section keeps its side during it.
func (s *Stage) FrameTurn(aspect float64) {
	s.Camera = s.Home(aspect, camera.Camera.FrameTurn)
	s.Settings.Section.Side = s.Cut().Side
}

// Framing is one of the camera's ways to fill a picture with points.
type Framing func(c camera.Camera, points []geom.Vec3, aspect float64) camera.Camera

// Home returns the camera that the settings ask for. What they leave open, frame decides.
func (s *Stage) Home(aspect float64, frame Framing) camera.Camera {
	set := &s.Settings
	c := camera.Camera{Up: s.Up().Vec(), FOV: set.FOV, Ortho: set.Ortho}
	switch {
	case set.Target != nil:
		c.Target, frame = *set.Target, camera.Camera.Fit
	case set.Eye != nil:
		c.Target = s.Bounds().Center()
	}
	if c.Eye = c.Target; set.Eye == nil {
		return frame(c.From(set.View, s.Up()), s.Outline(), aspect)
	}
	if c.Eye = *set.Eye; c.Eye == c.Target { // the eye is in the middle of the model: look ahead
		c.Target = c.Eye.Sub(camera.Camera{}.From(set.View, s.Up()).Eye.Scale(max(s.Bounds().Size().Len(), 1e-6*c.Eye.Len(), 1e-30)))
	}
	return c
}

// Snapshot returns settings that give the present picture, wherever the camera has gone.
func (s *Stage) Snapshot() Settings {
	set, c := s.Settings, s.Camera
	// Near a pole it is the small level part of the line of sight that sets the yaw.
	step := 1e-5 * max(c.Eye.Sub(c.Target).Cross(s.Up().Vec()).Len(), 1e-5*c.Distance())
	short := func(p geom.Vec3) *geom.Vec3 {
		return &geom.Vec3{X: Round(p.X, step), Y: Round(p.Y, step), Z: Round(p.Z, step)}
	}
	set.Eye, set.Target, set.View = short(c.Eye), short(c.Target), camera.ThreeQuarter
	set.Ortho, set.FOV = c.Ortho, c.FOV
	if set.Animation != "" {
		set.Animation = strconv.Itoa(s.clip) // a name may hold anything
	}
	if set.Time != nil {
		set.Time = new(Round(*set.Time, 1e-4))
	}
	return set
}

// Round returns the number with the fewest decimal digits that keeps those of n down to about step.
func Round(n, step float64) float64 {
	if math.Abs(n) < step/2 {
		return 0
	}
	digits := math.Floor(math.Log10(math.Abs(n))) - math.Floor(math.Log10(step))
	if !(digits < 17) {
		return n
	}
	short, _ := strconv.ParseFloat(strconv.FormatFloat(n, 'e', int(max(digits, 0)), 64), 64)
	return short
}
