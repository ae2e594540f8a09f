package terminal

import (
	"image"
	"time"

	"example.com/termrast/framebuffer"
	"example.com/termrast/terminal/internal/detect"
	"example.com/termrast/terminal/internal/display"
	"example.com/termrast/terminal/internal/pace"
)

// settleTime is how long a picture must stay the same before it is sent in real pixels, where those are only for rest.
const settleTime = 250 * time.Millisecond

// presenter turns frames into bytes, as good as the link allows.
type presenter struct {
	env          detect.Environment
	display      display.Display
	link         pace.Link
	governor     pace.Governor
	resting      bool      // the last frame was at rest
	changed      time.Time // when the picture last did
	stale        bool      // the screen must be cleared and drawn whole
	sixelTooSlow bool
	title        string
	questions    string // to go with the next frame
	out          []byte
}

// restart readies the presenter for a screen that has just been taken over.
func (p *presenter) restart(env detect.Environment, answering bool) {
	p.env, p.stale, p.title, p.out = env, true, "", nil
	p.link.Restart(answering)
}

// begin readies a frame for the screen.
func (p *presenter) begin(f *Frame, screen Screen) {
	p.link.Ceiling = p.ceiling(screen)
	moving := screen.layout.InMotion()
	if screen != f.Screen {
		p.governor = pace.NewGovernor(moving.Protocol != display.Glyphs, moving.Surface, p.share(moving.LikelyBytes()))
	}
	size := image.Pt(screen.Width, screen.Height)
	if !screen.fixed {
		size = p.governor.Quality().Reduce(moving.Surface)
	}
	p.stale = p.stale || screen != f.Screen || screen.layout != *p.display.Layout()
	f.begin(screen, size)
	f.kept = image.Point{}
	if !p.stale {
		f.kept = p.display.PictureSize()
	}
}

// ceiling guesses the bytes a second that are safe where a backlog cannot be seen: behind sshd until
// the terminal's replies tell, and behind tmux, which acknowledges pictures at once and then queues them.
func (p *presenter) ceiling(screen Screen) float64 {
	pastTmux := screen.layout.Tmux && screen.Format.Pixels()
	switch {
	case p.env.Remote && !p.link.Confirmed():
		return 110e3
	case p.env.Remote && pastTmux:
		return 500e3
	case pastTmux:
		return 4e6
	}
	return 0
}

// present returns the bytes for a frame whose drawing began at start. They last until the next call.
func (p *presenter) present(f *Frame, title string, start time.Time, period time.Duration) []byte {
	p.resting = f.resting
	out := p.out[:0]
	if p.stale {
		out = p.display.Reset(out, f.layout)
		p.stale = false
	}
	var picture *framebuffer.Buffer
	if !f.keeps {
		picture = f.Picture.Packed()
	}
	newPicture, newText := p.display.Take(picture, f.labels)
	q := p.governor.Quality()
	if f.resting && !p.slow() {
		q = pace.Quality{}
	}
	if newPicture || newText {
		out = p.synchronized(out, func(dst []byte) []byte { return p.display.Encode(dst, q) })
	}
	if newPicture {
		p.changed = time.Now()
	}
	if newPicture && (!f.resting || q != pace.Quality{}) {
		p.govern(f, float64(time.Since(start)+f.DrawTime)/float64(max(period, pace.DrawBudget)), len(out))
	}
	if title != p.title && !p.env.Primitive() {
		out, p.title = append(out, setTitle(title)...), title
	}
	p.out, p.questions = append(out, p.questions...), ""
	return p.out
}

// synchronized appends an update that the terminal shows all at once.
func (p *presenter) synchronized(out []byte, appendUpdate func([]byte) []byte) []byte {
	if p.env.Primitive() {
		return appendUpdate(out)
	}
	update := appendUpdate(append(out, beginUpdate...))
	if len(update) == len(out)+len(beginUpdate) {
		return out
	}
	return append(update, endUpdate...)
}

func (p *presenter) govern(f *Frame, draw float64, size int) {
	if f.resting {
		draw = 1 // it was drawn at another size, and says nothing either way
	}
	p.governor.Observe(draw, p.share(size))
	// Sixel is stretched before it is sent, so even the coarsest can be too large. Glyphs then take over.
	p.sixelTooSlow = p.sixelTooSlow || f.Format == Sixel && p.governor.Hopeless()
}

// share returns the time for so many bytes as a share of a frame's budget.
func (p *presenter) share(size int) float64 {
	return float64(p.link.TimeFor(size)) / float64(pace.SendBudget)
}

// slow reports whether an exact picture may hold the link long enough to delay the answer to a key.
func (p *presenter) slow() bool {
	layout := p.display.Layout()
	return p.link.TimeFor(layout.LikelyBytes()) > pace.Noticeable || layout.Protocol != display.Glyphs && !p.link.Measured()
}

// untilRefinement returns how long until refine should be called, given how long until the next frame.
func (p *presenter) untilRefinement(now time.Time, untilFrame time.Duration) time.Duration {
	switch {
	case !p.resting || p.stale || p.display.Exact():
		return pace.Forever
	case p.display.Layout().RestOnly():
		return p.changed.Add(settleTime).Sub(now)
	case untilFrame > pace.Noticeable:
		return 0
	}
	return pace.Forever
}

// refine returns the next piece of the exact picture. It lasts until the next call, or that of present.
func (p *presenter) refine() []byte {
	appendPiece := func(dst []byte) []byte {
		return p.display.Refine(dst, max(p.link.BytesIn(pace.SendBudget), pace.SampleSize))
	}
	if p.display.Layout().Protocol == display.Glyphs {
		p.out = appendPiece(p.out[:0])
	} else {
		p.out = p.synchronized(p.out[:0], appendPiece)
	}
	return p.out
}
