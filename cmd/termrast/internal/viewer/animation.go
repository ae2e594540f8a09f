package viewer

import (
	"fmt"
	"math"
	"time"

	"example.com/termrast/scene"
	"example.com/termrast/terminal/cells"
)

// stepRate is the number of steps in a second of a clip.
const stepRate = 30

// seek poses the model, as it is without a time if clip is scene.Stored. On entering a clip, the camera makes room for all of it.
// A view through one of the file's cameras moves with that.
func (v *viewer) seek(clip int, seconds float64) {
	vp := v.vp
	entering, riding := vp.Moment().Clip != clip, v.camera.atFileCamera(vp)
	if clip == scene.Stored {
		vp.Rewind()
	} else {
		vp.Seek(clip, seconds)
	}
	vp.Ruler.Ends = 0
	if riding {
		v.camera.rideFileCamera(vp)
	} else if entering {
		v.camera.refit(vp)
	}
}

// play moves the clip on, and reports whether it is playing.
func (v *viewer) play(elapsed time.Duration) bool {
	vp := v.vp
	v.playing = v.playing && vp.Duration() > 0
	if v.playing {
		v.seek(vp.Clip(), math.Mod(vp.Moment().Time+elapsed.Seconds(), vp.Duration()))
	}
	return v.playing
}

// togglePlay plays the clip, or else a numbered sequence of files, or else spins the model.
func (v *viewer) togglePlay() {
	switch {
	case v.playingFiles:
		v.playingFiles = false
	case v.vp == nil:
	case v.vp.Duration() > 0:
		v.playing = !v.playing
	case v.numbered:
		v.playingFiles = true
	default:
		v.camera.toggleSpin(v.vp)
	}
}

// animated reports whether the model has a clip, and says so if not.
func (v *viewer) animated() bool {
	if v.vp.Clip() == scene.Stored {
		v.notice = "no animation"
	}
	return v.vp.Clip() != scene.Stored
}

// step pauses and goes to the next or the previous step. The clip's end is a step, and past it comes its start.
func (v *viewer) step(sign float64) {
	v.playingFiles = false
	if v.vp.Clip() == scene.Stored && v.stepSequence(int(sign)) {
		return
	}
	if vp := v.vp; v.animated() {
		v.playing = false
		steps := math.Ceil(vp.Duration()*stepRate-1e-3) + 1
		now := math.Round(vp.Moment().Time * stepRate)
		if vp.Moment().Time >= vp.Duration() {
			now = steps - 1
		}
		v.seek(vp.Clip(), min(math.Mod(now+sign+steps, steps)/stepRate, vp.Duration()))
	}
}

func (v *viewer) nextClip() {
	if vp := v.vp; v.animated() {
		v.seek((vp.Clip()+1)%len(vp.File.Scene.Animations), 0)
	}
}

func (v *viewer) animationStatus() []segment {
	vp := v.vp
	if vp.Clip() == scene.Stored {
		if v.numbered && !v.playingFiles {
			return []segment{{rank: detail, text: "Space plays", style: quiet}}
		}
		return nil
	}
	clips := vp.File.Scene.Animations
	label := named(clips[vp.Clip()].Name, "clip", vp.Clip())
	count := segment{rank: detail}
	if len(clips) > 1 {
		count.text = fmt.Sprintf("(%d of %d)", vp.Clip()+1, len(clips))
	}
	if vp.Settings.Time == nil {
		return []segment{{rank: detail, text: "Space plays " + label, short: "Space plays", shorten: clip}, count}
	}
	clock := fmt.Sprintf("%.2f/%.2f s", vp.Moment().Time, vp.Duration())
	if !v.playing {
		clock += " paused"
	}
	return []segment{name(state, label, 8, cells.Style{}), count, {rank: tool, text: clock}}
}
