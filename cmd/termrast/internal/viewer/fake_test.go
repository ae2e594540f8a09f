package viewer

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gdamore/tcell/v2"

	"example.com/termrast/cmd/termrast/internal/input"
	"example.com/termrast/format"
	"example.com/termrast/scene"
)

// deadline is how long a test waits for anything. It is generous, for loaded machines.
const deadline = time.Minute

// fakeTty is a terminal that answers no questions and shows nothing.
type fakeTty struct {
	io.Writer
	keys    chan []byte
	drained chan struct{}
	unread  []byte
	size    atomic.Pointer[tcell.WindowSize]
	resized atomic.Pointer[func()]
}

func newFakeTty(output io.Writer) *fakeTty {
	tty := &fakeTty{Writer: output, keys: make(chan []byte, 1<<12), drained: make(chan struct{}, 1)}
	tty.size.Store(&tcell.WindowSize{Width: 80, Height: 24})
	return tty
}

func (*fakeTty) Start() error                              { return nil }
func (*fakeTty) Stop() error                               { return nil }
func (*fakeTty) Close() error                              { return nil }
func (tty *fakeTty) NotifyResize(resized func())           { tty.resized.Store(&resized) }
func (tty *fakeTty) WindowSize() (tcell.WindowSize, error) { return *tty.size.Load(), nil }

func (tty *fakeTty) Drain() error {
	select {
	case tty.drained <- struct{}{}:
	default:
	}
	return nil
}

func (tty *fakeTty) Read(p []byte) (int, error) {
	if len(tty.unread) == 0 {
		select {
		case tty.unread = <-tty.keys:
		case <-tty.drained:
			return 0, os.ErrDeadlineExceeded
		}
	}
	n := copy(p, tty.unread)
	tty.unread = tty.unread[n:]
	return n, nil
}

func (tty *fakeTty) resize(columns, rows int) {
	tty.size.Store(&tcell.WindowSize{Width: columns, Height: rows})
	if resized := tty.resized.Load(); resized != nil && *resized != nil {
		(*resized)()
	}
}

// session is a viewer that runs in this process.
type session struct {
	*driver
	t   testing.TB
	tty *fakeTty
	// ended is closed once outcome and err are set.
	ended   chan struct{}
	outcome Outcome
	err     error
}

func newSession(t testing.TB, options Options) *session {
	s := &session{driver: newDriver(options), t: t, tty: newFakeTty(io.Discard), ended: make(chan struct{})}
	env := map[string]string{"TERM": "xterm-256color", "COLORTERM": "truecolor", "LANG": "C.UTF-8"}
	s.app.Tty, s.app.CatchSuspend, s.app.Getenv = s.tty, false, func(name string) string { return env[name] }
	return s
}

// showing returns the options for a scene that comes from no file.
func showing(model *scene.Scene) Options {
	read := func(context.Context, string, format.Options) (*format.File, error) {
		return &format.File{Scene: model}, nil
	}
	return Options{Files: []string{"model"}, Read: read}
}

func readFile(ctx context.Context, path string, options format.Options) (*format.File, error) {
	return input.Read(ctx, path, options)
}

func (s *session) start() *session {
	go func() {
		defer close(s.ended)
		s.outcome, s.err = s.run(s.t.Context())
	}()
	s.t.Cleanup(func() { <-s.ended })
	return s
}

func (s *session) press(keys string) { s.tty.keys <- []byte(keys) }

func (s *session) await(what string, done <-chan struct{}) {
	s.t.Helper()
	select {
	case <-done:
	case <-time.After(deadline):
		s.t.Fatal("waited in vain for", what)
	}
}

// quit presses a key that ends the viewer.
func (s *session) quit(key string) Outcome {
	s.t.Helper()
	s.press(key)
	s.await("the end", s.ended)
	if s.err != nil {
		s.t.Fatal(s.err)
	}
	return s.outcome
}

// shot is what a frame shows: its picture, and its text with a line for each row.
type shot struct {
	pixels []byte
	text   string
}

func (s *session) look() (now shot) {
	s.t.Helper()
	done := make(chan struct{})
	s.app.Post(func() {
		defer close(done)
		lines := make([]string, s.shown.Rows)
		for _, l := range slices.Concat(s.shown.labels, statusLabels(s.shown.Screen, s.status())) {
			if l.line >= 0 && l.line < len(lines) {
				lines[l.line] += l.text
			}
		}
		now.text = strings.Join(lines, "\n")
		if s.shown.picture != nil {
			now.pixels = slices.Clone(s.shown.picture.Pix)
		}
	})
	s.await("the loop", done)
	return now
}

func (s *session) waitFor(what string, met func(shot) bool) shot {
	s.t.Helper()
	for end := time.Now().Add(deadline); ; time.Sleep(2 * time.Millisecond) {
		now := s.look()
		if met(now) {
			return now
		}
		if time.Now().After(end) {
			s.t.Fatalf("waited in vain for %s in\n%s", what, now.text)
		}
	}
}

func (s *session) waitText(text string) shot {
	s.t.Helper()
	return s.waitFor(text, func(now shot) bool { return strings.Contains(now.text, text) })
}
