package viewport

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/termrast/geom"
	"example.com/termrast/internal/printable"
	"example.com/termrast/scene"
)

// Moment is a time in a clip. Clip is scene.Stored for the pose that the file stores.
type Moment struct {
	Clip int
	Time float64
}

// Moment returns the pose that is drawn.
func (vp *Viewport) Moment() Moment {
	if vp.Settings.Time == nil || vp.clip == scene.Stored {
		return vp.still
	}
	return Moment{vp.clip, *vp.Settings.Time}
}

// Clip returns the index of the chosen animation, or scene.Stored if the model has none.
func (vp *Viewport) Clip() int { return vp.clip }

// Duration returns the length of the chosen animation in seconds, or 0 if the model has none.
func (vp *Viewport) Duration() float64 {
	if vp.clip == scene.Stored {
		return 0
	}
	return vp.File.Scene.Animations[vp.clip].Duration()
}

// Seek poses the model at a time in one of its animations. From then on, framing holds that whole clip.
func (vp *Viewport) Seek(clip int, seconds float64) {
	if clip != vp.clip {
		vp.clip, vp.Settings.Animation = clip, strconv.Itoa(clip)
	}
	vp.time, vp.Settings.Time = seconds, &vp.time
	vp.Model.Pose.Set(clip, seconds)
}

// Rewind goes back to the pose that is drawn when no time is set.
func (vp *Viewport) Rewind() {
	vp.Settings.Time = nil
	vp.Model.Pose.Set(vp.still.Clip, vp.still.Time)
}

// chooseClip returns the index of the clip that --animation names, or else of the file's default, or scene.Stored if there is none.
func chooseClip(s *scene.Scene, want string) (int, error) {
	if want == "" {
		return min(len(s.Animations)-1, s.DefaultAnimation), nil
	}
	return choose("animation", s.Animations, func(clip scene.Animation) string { return clip.Name }, want)
}

// choose returns the index of the item with a name or a number. A number comes first, so that every item can be chosen.
func choose[T any](kind string, items []T, name func(T) string, want string) (int, error) {
	if n, err := strconv.Atoi(want); err == nil && n >= 0 && n < len(items) {
		return n, nil
	}
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		if i := slices.IndexFunc(items, func(item T) bool { return same(name(item), want) }); i >= 0 {
			return i, nil
		}
	}
	if len(items) == 0 {
		return 0, fmt.Errorf("it has no %s", kind)
	}
	const listed = 12
	names := printable.List(items, listed, func(i int, item T) string { return fmt.Sprintf("%d %.40q", i, name(item)) })
	return 0, fmt.Errorf("no %s %q: it has %s", kind, want, names)
}

// showingTime returns a time at which a clip shows the model, if the stored pose has shrunk it to nothing.
// It leaves the pose as the file stores it.
func showingTime(pose *scene.Pose, clip int) (seconds float64, found bool) {
	const (
		steps  = 16
		shrunk = 0.02 // of the size in the clip
	)
	unshrunk := func(in scene.Instance) bool {
		return !in.Hidden && !in.Deformed && math.Cbrt(math.Abs(in.World.Det())) > shrunk
	}
	if clip == scene.Stored || slices.ContainsFunc(pose.Instances, unshrunk) {
		return 0, false
	}
	// The instances' own sizes count, as specks may lie far apart.
	size := func() (sum float64) {
		for i := range pose.Instances {
			if box := sampledBox(&pose.Instances[i]); !box.Empty() {
				sum += box.Size().Len()
			}
		}
		return sum
	}
	defer pose.Set(scene.Stored, 0)
	largest := size() / shrunk
	for step := range steps + 1 {
		at := pose.Scene.Animations[clip].Duration() * float64(step) / steps
		pose.Set(clip, at)
		if now := size(); now > largest {
			largest, seconds, found = now, at, true
		}
	}
	return seconds, found
}

// sampledBox returns the box about a few of a visible instance's vertices.
func sampledBox(in *scene.Instance) geom.Box {
	box := geom.EmptyBox()
	for i := 0; i < len(in.Positions) && !in.Hidden; i += 1 + len(in.Positions)/64 {
		box = box.With(in.World.Point(in.Positions[i].Wide()))
	}
	return box
}
