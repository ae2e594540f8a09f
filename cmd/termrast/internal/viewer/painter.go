package viewer

import (
	"time"

	"example.com/termrast/camera"
	"example.com/termrast/cmd/termrast/internal/stage"
	"example.com/termrast/terminal"
)

// refineDelay is the quiet before a refinement. It is longer than the gap between the repeats of a held key.
const refineDelay = 60 * time.Millisecond

// subject is all that a picture depends on. While it stays equal, so does the picture.
type subject struct {
	stage    *stage.Stage
	screen   terminal.Screen
	settings stage.Settings
	camera   camera.Camera
	moment   stage.Moment
	ruler    stage.Ruler
	faults   bool
}

// painter decides what each frame is worth: a quick picture, a better one, or none.
type painter struct {
	// moving reports that the last frame was in motion.
	moving bool
	// resting is the subject of the picture on screen, if it was drawn at rest, and quality its quality.
	resting subject
	quality stage.Quality
	// stirred reports that something has happened since the last frame, which the user should see before any refinement.
	stirred bool
	// interrupted reports that a refinement should give way.
	interrupted func() bool
}

func (p *painter) blank(f *terminal.Frame) {
	f.Rest()
	if now := (subject{screen: f.Screen}); p.resting != now || !f.Keep() {
		clear(f.Picture.Pix)
		p.resting = now
	}
}

func (p *painter) paint(f *terminal.Frame, s *stage.Stage, moving bool) {
	stirred := p.stirred
	p.stirred, p.moving, s.Interrupted = false, moving, nil
	if moving {
		p.resting = subject{}
		s.Draw(f.Picture, stage.Moving)
		return
	}

	f.Rest()
	now := subject{s, f.Screen, s.Settings, s.Camera, s.Moment(), s.Ruler, s.Settings.Faults && s.Inspected()}
	switch next, better := s.Refine(f.Picture, p.quality); {
	case now == p.resting && better && !stirred:
		if s.Interrupted = p.interrupted; !s.Draw(f.Picture, next) {
			f.Abandon()
			return
		}
		p.quality = next
	case now == p.resting && f.Keep():
	default:
		p.resting, p.quality = now, stage.Moving
		s.Draw(f.Picture, stage.Moving)
	}
	if _, better := s.Refine(f.Picture, p.quality); better {
		f.Again(refineDelay)
	}
}
