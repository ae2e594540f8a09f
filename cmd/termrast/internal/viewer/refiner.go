package viewer

import (
	"reflect"
	"slices"
	"time"

	"example.com/termrast/camera"
	"example.com/termrast/cmd/termrast/internal/fields"
	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/framebuffer"
	"example.com/termrast/terminal"
)

// refineDelay is the quiet before a refinement. It is longer than the gap between the repeats of a held key.
const refineDelay = 60 * time.Millisecond

// textTime is the longest that text should wait for a picture.
const textTime = 5 * time.Millisecond

// pictureKey is all that a viewport's picture depends on. While it stays equal, so does the picture.
type pictureKey struct {
	vp          *viewport.Viewport
	screen      terminal.Screen
	camera      camera.Camera
	poseVersion uint64
	ruler       viewport.Ruler
	faults      bool
	painter     *fields.Painter
}

// refiner does progressive refinement: quick pictures in motion, then better ones at rest, and then none.
type refiner struct {
	// front is the last finished picture, which the terminal may be reading. Drawing goes into back.
	front, back *framebuffer.Buffer
	// empty reports that front is at rest and all of one colour.
	empty bool
	// moving reports that front is in motion. Otherwise key, settings and quality describe it.
	moving   bool
	key      pictureKey
	settings viewport.Settings
	quality  viewport.Quality
	// sawEvent reports an event since the last frame. The user should see its effect before any refinement.
	sawEvent bool
	// textFirst lets the text of a frame go ahead of a picture that would be slow, as a list's must to keep up with typing.
	textFirst bool
	// quickTime is how long the last first picture at rest took.
	quickTime time.Duration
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

func (r *refiner) swap() {
	r.front, r.back = r.back, r.front
	words := r.front.Words()
	r.empty = !r.moving && !slices.ContainsFunc(words, func(pixel uint32) bool { return pixel != words[0] })
}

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

	key := pictureKey{vp, f.Screen, vp.Camera, vp.Model.Pose.Version, vp.Ruler, vp.Settings.Faults && vp.Inspected(), vp.Painter()}
	target := r.target(f.Screen, f.Width, f.Height)
	next, better := vp.Refine(target, r.quality)
	stale := key != r.key || !reflect.DeepEqual(vp.Settings, r.settings)
	deferrable := r.textFirst && r.quickTime > textTime && r.key.screen == f.Screen
	switch {
	case stale && deferrable && sawEvent:
		f.picture, f.again = r.front, time.Millisecond
		return
	case stale:
		if deferrable {
			vp.Interrupted = interrupted
		}
		start := time.Now()
		if !vp.Draw(target, viewport.Moving) {
			return
		}
		r.key, r.settings, r.quality, r.quickTime = key, vp.Settings, viewport.Moving, time.Since(start)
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
