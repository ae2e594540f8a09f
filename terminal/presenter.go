package terminal

import (
	"image"
	"time"
)

// presenter turns frames into bytes, as good as the link allows.
type presenter struct {
	env          environment
	display      display
	link         link
	governor     governor
	polish       polish
	resting      bool // the last frame was at rest
	stale        bool // the screen must be cleared and drawn whole
	sixelTooSlow bool
	title        string
	questions    string // to go with the next frame
	out          []byte
}

// restart readies the presenter for a screen that has just been taken over.
func (p *presenter) restart(env environment, answering bool) {
	p.env, p.stale, p.title, p.polish, p.out = env, true, "", polish{}, nil
	p.link.flights, p.link.writing, p.link.answering = nil, false, answering
}

func (p *presenter) forget() { p.stale = true }

// begin readies a frame for the screen.
func (p *presenter) begin(f *Frame, screen Screen) {
	p.link.ceiling = p.ceiling(screen)
	if screen != f.Screen {
		p.governor = newGovernor(screen, p.share(screen.likelyBytes()))
	}
	size := image.Pt(screen.Width, screen.Height)
	if !screen.fixed {
		size = p.governor.quality().reduce(size)
	}
	f.begin(screen, size)
	f.kept = image.Point{}
	if p.stale = p.stale || screen != p.display.screen; !p.stale {
		f.kept = p.display.picture.Rect.Max
	}
}

// ceiling guesses the bytes a second that are safe where a backlog cannot be seen: behind sshd until
// the terminal's replies tell, and behind tmux, which acknowledges pictures at once and then queues them.
func (p *presenter) ceiling(screen Screen) float64 {
	pastTmux := screen.tmux && screen.Format.Pixels()
	switch {
	case p.env.remote && (!p.link.answering || !p.link.measured()):
		return 110e3
	case p.env.remote && pastTmux:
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
		out = p.display.reset(p.dropPolish(out), f.Screen)
		p.stale = false
	}
	switch {
	case !p.display.take(f):
	case !p.display.newPicture && f.Format == Kitty && len(p.polish.unsent) > 0:
		// Text may go between the chunks of a picture, which lands at the cursor after the last.
		out = append(p.whole(append(out, saveCursor...), quality{}), restoreCursor...)
	default:
		out = p.dropPolish(out)
		q, newPicture := p.governor.quality(), p.display.newPicture
		if f.resting && !p.slow() {
			q = quality{}
		}
		out = p.whole(out, q)
		if newPicture && (!f.resting || q != quality{}) {
			p.govern(f, float64(time.Since(start)+f.DrawTime)/float64(max(period, drawBudget)), len(out))
		}
	}
	if title != p.title && !p.env.primitive() {
		out, p.title = append(out, setTitle(title)...), title
	}
	p.out, p.questions = append(out, p.questions...), ""
	return p.out
}

// whole encodes a frame so that the terminal shows it all at once.
func (p *presenter) whole(out []byte, q quality) []byte {
	if p.env.primitive() {
		return p.display.encode(out, q)
	}
	update := p.display.encode(append(out, beginUpdate...), q)
	if len(update) == len(out)+len(beginUpdate) {
		return out
	}
	return append(update, endUpdate...)
}

func (p *presenter) govern(f *Frame, draw float64, size int) {
	if f.resting {
		draw = 1 // it was drawn at another size, and says nothing either way
	}
	p.governor.observe(draw, p.share(size))
	// Sixel is stretched before it is sent, so even the coarsest can be too large. Glyphs then take over.
	p.sixelTooSlow = p.sixelTooSlow || f.Format == Sixel && p.governor.hopeless >= 3
}

// share returns the time for so many bytes as a share of linkBudget.
func (p *presenter) share(size int) float64 {
	return float64(p.link.timeFor(size)) / float64(linkBudget)
}

// slow reports whether an exact picture may hold the link long enough to delay the answer to a key.
func (p *presenter) slow() bool {
	screen := &p.display.screen
	return p.link.timeFor(screen.likelyBytes()) > noticeable || screen.Format.Pixels() && !p.link.measured()
}

// rough reports whether the screen is at rest, but does not show the exact picture yet.
func (p *presenter) rough() bool {
	return p.resting && !p.stale && (!p.display.exact || len(p.polish.unsent) > 0)
}

// refine returns the next slice of the exact picture.
func (p *presenter) refine() []byte {
	if !p.display.exact {
		p.polish = p.display.polish()
	}
	p.out = append(p.out[:0], p.polish.slice(max(p.link.bytesIn(linkBudget), tellingSize))...)
	return p.out
}

func (p *presenter) dropPolish(out []byte) []byte {
	if len(p.polish.unsent) > 0 {
		out, p.polish = append(out, p.polish.abort...), polish{}
		p.display.unpolish()
	}
	return out
}

// farewell returns what takes our pictures off the screen, after all that has been returned so far.
func (p *presenter) farewell() string { return string(p.display.appendRemoval([]byte(p.polish.abort))) }
