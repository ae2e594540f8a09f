package terminal

import (
	"time"

	"github.com/gdamore/tcell/v2"

	"example.com/termrast/terminal/internal/detect"
	"example.com/termrast/terminal/internal/input"
	"example.com/termrast/terminal/internal/tty"
)

// session is one stretch of owning the screen: until the app quits or is suspended.
type session struct {
	device     *tty.Device
	leaveModes string
	releases   []func()
	asked      time.Time // when the open round of questions went out, or zero
}

// enter takes the terminal over.
func (l *loop) enter() error {
	if l.app.Tty == nil {
		tty.AwaitForeground()
	}
	inbox := &l.app.inbox
	d, err := tty.Open(l.ctx, l.app.Tty, func() { inbox.push(true, l.onResize) })
	if err != nil {
		return err
	}
	enter, leave := modes(l.probe.Env, l.wantsMouse())
	l.session = &session{device: d, leaveModes: leave}
	l.presenter.restart(l.probe.Env, l.probe.Heard())
	d.OnClose(leave)
	d.Write([]byte(enter), nil)
	d.Listen(l.ctx, input.Listener{
		Key:   func(key string) { inbox.push(true, func() { l.onKey(Key(key)) }) },
		Mouse: func(event *tcell.EventMouse) { inbox.push(true, func() { l.mouse.track(event, l.onMouse) }) },
		Reply: func(reply string) {
			arrived := time.Now()
			inbox.push(false, func() { l.onReply(reply, arrived) })
		},
	}, nil, func() { l.app.Quit(tty.ErrGone) })
	l.releases = []func(){d.Close}
	if l.app.Tty == nil {
		l.releases = append(l.releases, tty.WatchContinue(func() { l.app.Post(func() { l.reenter(func() {}) }) }))
	}
	l.wantFrame()
	return nil
}

// wantsMouse reports whether the mouse is to be reported. Where that would cost the Esc key, the key wins.
func (l *loop) wantsMouse() bool { return l.app.Mouse != nil && !l.probe.HoldsEscape() }

// leave gives the terminal back.
func (l *loop) leave() {
	for _, release := range l.releases {
		release()
	}
	l.releases = nil
}

// reenter gives the terminal back for the duration of a call.
func (l *loop) reenter(meanwhile func()) {
	l.leave()
	meanwhile()
	if err := l.enter(); err != nil {
		l.quit(err)
		return
	}
	l.lastFrame = time.Time{}
	l.onResize()
}

func (l *loop) askNext() {
	l.asked = time.Time{}
	q := l.probe.Next()
	if l.probe.Done {
		l.presenter.link.TrustReplies()
		l.nextTick = time.Time{}
		return
	}
	l.asked = time.Now()
	l.device.Ask(q)
	if q.Outer {
		round := l.probe.Round
		time.AfterFunc(q.Wait, func() {
			l.app.inbox.push(false, func() {
				if l.probe.Round == round {
					l.askNext()
				}
			})
		})
	}
}

func (l *loop) onReply(reply string, arrived time.Time) {
	mouse := l.wantsMouse()
	l.probe.Learn(reply)
	if mouse && !l.wantsMouse() {
		l.device.Write([]byte(mouseOff), nil)
	}
	switch {
	case reply == input.FocusGained:
		if l.sixelPastTmux() {
			l.onResize() // tmux may have wiped the picture, or moved the pane
		}
	case !input.IsAttributes(reply):
		if l.probe.Done {
			l.updateCapabilities()
		}
	case l.probe.Done:
		l.presenter.link.Acknowledged(arrived)
	default:
		if !l.asked.IsZero() {
			l.presenter.link.ObserveRoundTrip(arrived.Sub(l.asked))
		}
		l.askNext()
		l.updateCapabilities()
	}
}

// sixelPastTmux reports whether frames are placed in the terminal around tmux.
func (l *loop) sixelPastTmux() bool {
	screen := l.screen()
	return screen.Format == Sixel && screen.layout.SixelPastTmux
}

// measure refreshes what is known of the window or pane.
func (l *loop) measure() {
	before, outside, view := l.screen().layout, l.sixelPastTmux(), l.probe.TmuxView()
	l.presenter.questions = l.probe.AfterResize()
	l.updateCapabilities()
	after := l.screen().layout
	if outside && !l.presenter.resting && (after.PaneCorner != before.PaneCorner || after.Size != before.Size) {
		detect.RedrawTmux() // the latest frames may lie on another pane
	}
	if now := l.probe.TmuxView(); outside && now != view && now != "" {
		l.presenter.stale = true // tmux has drawn the window anew, without the picture
		l.wantFrame()
	}
	l.measured = time.Now()
}

func (l *loop) onResize() {
	l.measure()
	l.presenter.stale = true // terminals reflow or drop what they showed
	l.wantFrame()
}

// updateCapabilities brings the capabilities up to date, and the picture with them.
func (l *loop) updateCapabilities() {
	l.capabilities = resolve(&l.probe, l.device.Size(), noAnswer).forApps()
	if l.screen() != l.frame.Screen {
		l.wantFrame()
	}
}
