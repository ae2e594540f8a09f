package terminal

import (
	"cmp"
	"errors"
	"time"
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
	Mouse func(Mouse)
	// Resize runs before the first frame, and whenever anything in the Screen has changed.
	Resize func(Screen)

	inbox inbox
	loop  *loop
}

// Run takes over the terminal and draws until the app quits. Keys come from the terminal even when
// standard input is a pipe. The terminal is restored on return, on a panic in a callback, and on
// SIGINT, SIGTERM, SIGHUP and SIGQUIT, which then take their usual course.
func (a *App) Run() error {
	l, err := newLoop(a)
	if err != nil {
		return err
	}
	a.loop = l
	defer a.inbox.take()
	return l.run()
}

// Quit makes Run return err, which may be nil. Any goroutine may call it.
func (a *App) Quit(err error) { a.Post(func() { a.loop.quit(err) }) }

// Post runs f like a callback, and draws a frame after it. Any goroutine may call it, even
// before Run; it never blocks. With nil it only draws a frame.
func (a *App) Post(f func()) {
	a.inbox.push(true, func() {
		if f != nil {
			f()
		}
		a.loop.wantFrame()
	})
}

// Go runs f on a new goroutine. If f panics, the terminal is restored before the program ends.
// Any goroutine may call it.
func (a *App) Go(f func()) {
	go func() {
		defer restoreOnPanic()
		f()
	}()
}

// InputWaiting reports whether an event or a posted function waits for Update to return.
// Any goroutine may call it, and it is as cheap as reading a variable.
func (a *App) InputWaiting() bool { return a.inbox.urgent.Load() }

// Screen returns the screen as the next frame will have it.
func (a *App) Screen() Screen { return a.loop.layout() }

// NextFormat switches to the next format that works here, and returns it.
func (a *App) NextFormat() Format {
	a.Format = a.loop.capabilities.after(cmp.Or(a.Format, a.Screen().Format), a.Colors)
	return a.Format
}

func (a *App) period() time.Duration {
	if a.FrameRate > 0 {
		return time.Duration(float64(time.Second) / a.FrameRate)
	}
	return time.Second / 60
}
