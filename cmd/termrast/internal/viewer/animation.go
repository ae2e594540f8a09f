package viewer

import (
	"fmt"
	"math"
	"time"

	"example.com/termrast/internal/printable"
	"example.com/termrast/scene"
)

// stepRate is the number of steps in a second of a clip.
const stepRate = 30

// seek poses the model. On entering a clip, the camera makes room for all of it.
func (v *viewer) seek(clip int, seconds float64) {
	s := v.stage
	entering := s.Moment().Clip != clip
	s.Seek(clip, seconds)
	if s.Ruler.Ends = 0; entering {
		v.rig.refit(s)
	}
}

// play moves the clip on, and reports whether it is playing.
func (v *viewer) play(elapsed time.Duration) bool {
	s := v.stage
	if v.playing = v.playing && s.Duration() > 0; v.playing {
		v.seek(s.Clip(), math.Mod(s.Moment().Time+elapsed.Seconds(), s.Duration()))
	}
	return v.playing
}

func (v *viewer) togglePlay() {
	if v.stage.Duration() > 0 {
		v.playing = !v.playing
	} else {
		v.rig.toggleSpin(v.stage)
	}
}

// animated reports whether the model has a clip, and says so if not.
func (v *viewer) animated() bool {
	if v.stage.Clip() == scene.Stored {
		v.notice = "no animation"
	}
	return v.stage.Clip() != scene.Stored
}

// step pauses and goes to the next or the previous step. The clip's end is a step, and past it comes its start.
func (v *viewer) step(sign float64) {
	if s := v.stage; v.animated() {
		v.playing = false
		steps := math.Ceil(s.Duration()*stepRate-1e-3) + 1
		now := math.Round(s.Moment().Time * stepRate)
		if s.Moment().Time >= s.Duration() {
			now = steps - 1
		}
		v.seek(s.Clip(), min(math.Mod(now+sign+steps, steps)/stepRate, s.Duration()))
	}
}

func (v *viewer) nextClip() {
	if s := v.stage; v.animated() {
		v.seek((s.Clip()+1)%len(s.File.Scene.Animations), 0)
	}
}

func (v *viewer) animationStatus() []segment {
	s := v.stage
	if s.Clip() == scene.Stored {
		return nil
	}
	clips := s.File.Scene.Animations
	name := clip(printable.Text(clips[s.Clip()].Name), 24)
	if name == "" {
		name = fmt.Sprint("clip ", s.Clip())
	}
	if len(clips) > 1 {
		name += fmt.Sprintf(" (%d of %d)", s.Clip()+1, len(clips))
	}
	if s.Moment().Clip == scene.Stored {
		return []segment{{rank: detail, text: "Space plays " + name, short: "Space plays"}}
	}
	clock := fmt.Sprintf("%.2f/%.2f s", s.Moment().Time, s.Duration())
	if !v.playing {
		clock += " paused"
	}
	return []segment{{rank: tool, text: name + " " + clock, short: clock}}
}
