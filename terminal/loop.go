package terminal

import (
	"context"
	"fmt"
	"image"
	"time"

	"example.com/termrast/terminal/internal/detect"
	"example.com/termrast/terminal/internal/input"
	"example.com/termrast/terminal/internal/pace"
	"example.com/termrast/terminal/internal/tty"
)

// The loop alternates between two steps. It runs all work that other goroutines have queued in the inbox: keys,
// replies, posted functions. It then draws a frame, or sends a piece of a refinement, if one is due and the link is free.
// So frames are dropped rather than queued, and all state belongs to one goroutine.

// initialWindow is how many bytes may go out before anything is known of the link.
const initialWindow = 200_000

// paneTrust is how long the place of a tmux pane is relied on. No signal tells that a pane has moved.
const paneTrust = 200 * time.Millisecond

// panePeriod is how often tmux is asked while nothing is drawn. A pane without the focus is not told that it is shown again.
const panePeriod = time.Second

// loop is a running App. It belongs to the goroutine that called Run.
type loop struct {
	app *App
	ctx context.Context
	*session
	probe        detect.Probe
	capabilities Capabilities
	presenter    presenter
	frame        Frame
	mouse        mouseTracker
	pointer      image.Point // the cell of the last mouse action
	measured     time.Time   // when measure last returned

	sent int // bytes

	wanted    bool      // a frame is to be drawn,
	due       time.Time // but not before this
	nextTick  time.Time // nor before the frame rate allows
	lastFrame time.Time // zero after idling

	done bool
	err  error
}

func (l *loop) run() error {
	if l.probe.Env.Dumb() {
		return ErrNoTerminal
	}
	if l.app.CatchSuspend {
		tty.WatchStops()
	}
	if err := l.enter(); err != nil {
		return fmt.Errorf("%w: %w", ErrNoTerminal, err)
	}
	defer l.leave()
	l.askNext()
	l.nextTick = time.Now().Add(detect.FirstWait)
	l.updateCapabilities()
	if l.app.Init != nil {
		if err := l.app.Init(); err != nil {
			return err
		}
	}
	alarm := time.NewTimer(pace.Forever)
	defer alarm.Stop()
	for {
		for range 2 { // again for what the callbacks posted, such as a call to Quit
			for _, work := range l.app.inbox.take() {
				work()
				if l.done {
					return l.err
				}
			}
		}
		if l.ctx.Err() != nil {
			return nil
		}
		wait := l.step(time.Now())
		if l.done {
			return l.err
		}
		if wait > 0 {
			alarm.Reset(wait)
			select {
			case <-l.app.inbox.wakeUps():
			case <-alarm.C:
			}
		}
	}
}

func (l *loop) quit(err error) { l.done, l.err = true, err }

func (l *loop) wantFrame() { l.wanted, l.due = true, time.Time{} }

// step draws or sends what is due, and returns how long until there may be more.
func (l *loop) step(now time.Time) time.Duration {
	untilFree := l.presenter.link.Wait(now)
	if untilFree > 0 {
		return untilFree
	}
	// Frames are not acknowledged while the first answers are on their way, and the link may be slow.
	if wait := l.device.ReplyWait(); wait > 0 && !l.probe.Done && l.sent > initialWindow {
		return wait
	}
	wait := pace.Forever
	if l.wanted {
		wait = max(l.due.Sub(now), l.nextTick.Sub(now))
	}
	untilRefinement := l.presenter.untilRefinement(now, wait)
	idle, pastTmux := min(wait, untilRefinement), l.sixelPastTmux()
	if pastTmux {
		idle = min(idle, panePeriod-now.Sub(l.measured))
	}
	switch {
	case idle > 0:
		return idle
	case now.Sub(l.measured) > paneTrust && pastTmux:
		l.measure()
	case wait <= 0:
		l.draw(now)
	default:
		l.send(l.presenter.refine())
	}
	return 0
}

func (l *loop) screen() Screen {
	a, c := l.app, l.capabilities
	c.Sixel = c.Sixel && !l.presenter.sixelTooSlow
	return newScreen(&c, screenRequest{
		format: a.Format, colors: a.Colors, size: image.Pt(c.Columns, c.Rows),
		statusRows: a.StatusRows, fixed: image.Pt(a.Width, a.Height), full: true,
	})
}

func (l *loop) draw(now time.Time) {
	f, period := &l.frame, l.app.period()
	screen := l.screen()
	if screen != f.Screen && l.app.Resize != nil {
		l.app.Resize(screen)
	}
	l.presenter.begin(f, screen)
	f.Elapsed = period
	if !l.lastFrame.IsZero() {
		f.Elapsed = now.Sub(l.lastFrame)
	}
	f.Time += f.Elapsed
	l.lastFrame = now
	if err := l.app.Update(f); err != nil {
		l.quit(err)
		return
	}
	if f.abandoned {
		return
	}
	l.nextTick = l.nextTick.Add(period)
	if l.nextTick.Before(now) {
		l.nextTick = now.Add(period)
	}
	l.wanted, l.due = f.again || !f.resting, time.Time{}
	if f.again {
		l.due = time.Now().Add(f.delay)
	}
	if !l.wanted {
		l.lastFrame = time.Time{}
	}
	l.send(l.presenter.present(f, l.app.Title, now, period))
	if l.screen() != screen {
		l.wantFrame()
	}
}

// send writes a frame's bytes, and asks the terminal to tell when it has read them.
func (l *loop) send(data []byte) {
	if len(data) == 0 {
		return
	}
	device, start := l.device, time.Now()
	l.sent += len(data)
	device.OnClose(string(l.presenter.display.AppendRemoval(nil)) + l.leaveModes)
	if l.presenter.link.Send(len(data), start) {
		device.Expect(l.presenter.link.ReplyTimeout(len(data)))
		data = append(data, input.AskAttributes...)
	}
	device.Write(data, func(err error) {
		took := time.Since(start)
		l.app.inbox.push(false, func() {
			if device != l.device {
				return
			}
			l.presenter.link.Written(len(data), took)
			if err != nil {
				l.quit(tty.ErrGone)
			}
		})
	})
}

func (l *loop) onKey(key Key) {
	l.wantFrame()
	if l.app.Key != nil && l.app.Key(key) {
		return
	}
	switch key {
	case "q", KeyEsc, KeyCtrlC:
		l.quit(nil)
	case "ctrl+z":
		if l.app.Tty == nil {
			l.reenter(tty.Suspend)
		}
	case "ctrl+l":
		l.onResize()
	}
}

func (l *loop) onMouse(m Mouse) {
	if l.app.Mouse == nil {
		return
	}
	screen := l.screen()
	m.X, m.Y = screen.pixelAt(m.Column, m.Row)
	if m.Action == Drag {
		x, y := screen.pixelAt(l.pointer.X, l.pointer.Y)
		m.DX, m.DY = m.X-x, m.Y-y
	}
	l.pointer = image.Pt(m.Column, m.Row)
	l.app.Mouse(m)
	l.wantFrame()
}
