package terminal

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"github.com/gdamore/tcell/v2"

	"example.com/termrast/internal/interrupt"
	"example.com/termrast/terminal/internal/detect"
	"example.com/termrast/terminal/internal/tty"
)

// ErrNoTerminal is returned by [App.Run] when there is no terminal, or only a dumb one.
var ErrNoTerminal = errors.New("no terminal that can show a moving picture")

// App is a program that fills the terminal with a picture. Only Update is required.
//
// All callbacks run on the goroutine that called Run, and the methods belong to them, except
// where noted. A frame follows every event, but all waiting events are handled first.
type App struct {
	// Title is shown as the window's title.
	Title string
	// FrameRate is the most frames a second. 0 means 60.
	FrameRate float64
	// Width and Height fix the picture's size in pixels; it is then scaled to fit.
	// Without them the picture has the terminal's own resolution.
	Width, Height int
	// StatusRows is the number of rows below the picture that are kept for text.
	StatusRows int
	// Format and Colors override what the terminal is found to have. A callback may change
	// them, and every field above.
	Format Format
	Colors Colors

	// Init runs once, before the first event. An error ends Run.
	Init func() error
	// Update draws a frame. An error ends Run.
	Update func(*Frame) error
	// Key reports whether it used the key. Of the keys left unused, q, Esc and Ctrl-C
	// quit, Ctrl-Z suspends and Ctrl-L repaints.
	Key func(Key) bool
	// Mouse receives presses, drags, clicks and the wheel. Without it the terminal keeps the mouse.
	// It also does in GNU screen 4.7 to 4.9, where the Esc key would not arrive otherwise.
	Mouse func(Mouse)
	// Resize runs before the first frame, and whenever anything in the Screen has changed.
	Resize func(Screen)

	// Tty replaces the controlling terminal, as for a session of an SSH server. It is started and stopped, but not closed.
	Tty tcell.Tty
	// Getenv replaces [os.Getenv] as the source of TERM, the locale and the like.
	Getenv func(name string) string
	// CatchSuspend restores the terminal when another process sends SIGTSTP; Ctrl-Z needs no such help.
	// Go cannot give that signal back, so its handler stays until the program ends.
	CatchSuspend bool

	inbox inbox
	loop  *loop // nil before the first run
}

// Run is [App.RunContext] for a program that leaves signals alone. While it runs, SIGINT, SIGTERM, SIGHUP
// and SIGQUIT restore the terminal and then take their usual course.
func (a *App) Run() error { return interrupt.Run(a.RunContext) }

// RunContext takes over the terminal and draws until the app quits. Keys come from the terminal even when
// standard input is a pipe. The terminal is restored on return and on a panic in a callback.
//
// When ctx ends, the terminal is restored at once, even during a callback, and the error is ctx's cause.
// The signals that end a program are left to the caller: see [signal.NotifyContext].
func (a *App) RunContext(ctx context.Context) error {
	a.loop = a.newLoop()
	a.loop.ctx = ctx
	defer a.inbox.take()
	unwatch := context.AfterFunc(ctx, func() { a.Post(nil) })
	defer unwatch()
	err := a.loop.run()
	return cmp.Or(context.Cause(ctx), err)
}

// newLoop returns a loop that knows only what the environment says.
func (a *App) newLoop() *loop {
	getenv := a.Getenv
	if getenv == nil {
		getenv = os.Getenv
	}
	l := &loop{app: a, probe: detect.Probe{Env: detect.ReadEnvironment(getenv)}}
	if a.Tty != nil && a.Getenv != nil {
		l.probe.Env.TmuxPane = "" // that tmux is not this machine's
	}
	l.capabilities = resolve(&l.probe, detect.Window{Cells: detect.DefaultSize}, notAsked).forApps()
	return l
}

// current returns the running loop or, before Run, one that stands in for it.
func (a *App) current() *loop {
	if a.loop == nil {
		return a.newLoop()
	}
	return a.loop
}

// Quit makes Run return err, which may be nil, after the events that are waiting. Any goroutine may call it.
func (a *App) Quit(err error) { a.Post(func() { a.current().quit(err) }) }

// Post runs f like a callback, and draws a frame after it. Any goroutine may call it, even
// before Run; it never blocks. With nil it only draws a frame.
func (a *App) Post(f func()) {
	a.inbox.push(true, func() {
		if f != nil {
			f()
		}
		a.current().wantFrame()
	})
}

// Go runs f on a new goroutine. If f panics, the terminal is restored before the program ends.
// Any goroutine may call it.
func (a *App) Go(f func()) {
	go func() {
		defer tty.RestoreOnPanic()
		f()
	}()
}

// InputWaiting reports whether an event, a posted function or the end of the context waits for Update to return.
// Any goroutine may call it, and it is as cheap as reading a variable.
func (a *App) InputWaiting() bool { return a.inbox.urgent.Load() }

// Screen returns the screen as the next frame will have it. Before Run it is a guess from the environment, at 80×24.
func (a *App) Screen() Screen { return a.current().screen() }

// NextFormat switches to the next format that works here, and returns it.
func (a *App) NextFormat() Format {
	a.Format = a.current().capabilities.after(cmp.Or(a.Format, a.Screen().Format), a.Colors)
	return a.Format
}

func (a *App) period() time.Duration {
	if a.FrameRate > 0 {
		return time.Duration(float64(time.Second) / a.FrameRate)
	}
	return time.Second / 60
}
