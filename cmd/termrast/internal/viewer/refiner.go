package viewer

import (
	"reflect"
	"time"

	"example.com/termrast/camera"
	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/framebuffer"
	"example.com/termrast/terminal"
)

// refineDelay is the quiet before a refinement. It is longer than the gap between the repeats of a held key.
const refineDelay = 60 * time.Millisecond

// pictureKey is all that a viewport's picture depends on. While it stays equal, so does the picture.
type pictureKey struct {
	vp          *viewport.Viewport
	screen      terminal.Screen
	camera      camera.Camera
	poseVersion uint64
	ruler       viewport.Ruler
	faults      bool
}

// refiner does progressive refinement: quick pictures in motion, then better ones at rest, and then none.
type refiner struct {
	// front is the last finished picture, which the terminal may be reading. Drawing goes into back.
	front, back *framebuffer.Buffer
	// moving reports that front is in motion. Otherwise key, settings and quality describe it.
	moving   bool
	key      pictureKey
	settings viewport.Settings
	quality  viewport.Quality
	// sawEvent reports an event since the last frame. The user should see its effect before any refinement.
	sawEvent bool
}

// target returns the back buffer, at a size that fills the screen's picture.
func (r *refiner) target(screen terminal.Screen, width, height int) *framebuffer.Buffer {
	if r.back == nil {
		r.back = new(framebuffer.Buffer)
	}
	r.back.Resize(width, height)
	r.back.PixelAspect = screen.PixelAspect * float64(screen.Width*height) / float64(screen.Height*width)
	return r.back
}

func (r *refiner) swap() { r.front, r.back = r.back, r.front }

func (r *refiner) blank(f *frame) {
	if key := (pictureKey{screen: f.Screen}); r.key != key {
		clear(r.target(f.Screen, f.Width, f.Height).Pix)
		r.swap()
		r.key, r.moving = key, false
	}
	f.picture, f.resting = r.front, true
}

// draw gives the frame its picture. Drawing stops once quitting is true, and a refinement once interrupted is.
func (r *refiner) draw(f *frame, vp *viewport.Viewport, moving bool, quitting, interrupted func() bool) {
	sawEvent := r.sawEvent
	r.sawEvent, r.moving, f.resting, vp.Interrupted = false, moving, !moving, quitting
	if moving {
		vp.Draw(r.target(f.Screen, f.movingWidth, f.movingHeight), viewport.Moving)
		r.swap()
		f.picture, r.key = r.front, pictureKey{}
		return
	}

	key := pictureKey{vp, f.Screen, vp.Camera, vp.Model.Pose.Version, vp.Ruler, vp.Settings.Faults && vp.Inspected()}
	target := r.target(f.Screen, f.Width, f.Height)
	next, better := vp.Refine(target, r.quality)
	switch {
	case key != r.key || !reflect.DeepEqual(vp.Settings, r.settings):
		r.key, r.settings, r.quality = key, vp.Settings, viewport.Moving
		vp.Draw(target, viewport.Moving)
		r.swap()
	case better && !sawEvent:
		vp.Interrupted = interrupted
		if !vp.Draw(target, next) {
			return
		}
		r.quality = next
		r.swap()
	}
	f.picture = r.front
	if _, better := vp.Refine(r.front, r.quality); better {
		f.again = refineDelay
	}
}
