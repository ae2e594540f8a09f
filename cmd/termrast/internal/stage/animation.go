package stage

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/termrast/scene"
)

// Moment is a time in a clip. Clip is scene.Stored for the pose that the file stores.
type Moment struct {
	Clip int
	Time float64
}

// Moment returns the pose that is drawn.
func (s *Stage) Moment() Moment {
	if s.Settings.Time == nil || s.clip == scene.Stored {
		return Moment{Clip: scene.Stored}
	}
	return Moment{s.clip, *s.Settings.Time}
}

// Clip returns the index of the chosen animation, or scene.Stored if the model has none.
func (s *Stage) Clip() int { return s.clip }

// Duration returns the length of the chosen animation in seconds, or 0 if the model has none.
func (s *Stage) Duration() float64 {
	if s.clip == scene.Stored {
		return 0
	}
	return s.File.Scene.Animations[s.clip].Duration()
}

// Seek poses the model at a time in one of its animations. From then on, framing holds that whole clip.
func (s *Stage) Seek(clip int, seconds float64) {
	if clip != s.clip {
		s.clip, s.Settings.Animation = clip, strconv.Itoa(clip)
	}
	s.time, s.Settings.Time = seconds, &s.time
	s.Model.Pose.Set(clip, seconds)
}

// findClip prefers a number to a name that looks like one, so that every clip can be chosen.
func findClip(clips []scene.Animation, want string) (int, error) {
	if want == "" {
		return min(len(clips)-1, 0), nil
	}
	if n, err := strconv.Atoi(want); err == nil && n >= 0 && n < len(clips) {
		return n, nil
	}
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		if i := slices.IndexFunc(clips, func(clip scene.Animation) bool { return same(clip.Name, want) }); i >= 0 {
			return i, nil
		}
	}
	if len(clips) == 0 {
		return 0, errors.New("it has no animation")
	}
	const listed = 12
	var names []string
	for i, clip := range clips[:min(len(clips), listed)] {
		names = append(names, fmt.Sprintf("%d %.40q", i, clip.Name))
	}
	if len(clips) > listed {
		names = append(names, fmt.Sprintf("and %d more", len(clips)-listed))
	}
	return 0, fmt.Errorf("no animation %q: it has %s", want, strings.Join(names, ", "))
}
