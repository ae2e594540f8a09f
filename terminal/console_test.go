package terminal_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/gdamore/tcell/v2"

	"example.com/termrast/terminal"
	"example.com/termrast/terminal/internal/input"
)

// oldConsole plays the Windows console host before 1.20, as a caller's tty.
type oldConsole struct {
	tcell.Tty
	reader  input.ConsoleReader
	records chan []input.ConsoleRecord
	drained chan struct{}
	raw     atomic.Bool
}

func newOldConsole() *oldConsole {
	c := &oldConsole{records: make(chan []input.ConsoleRecord, 1000), drained: make(chan struct{})}
	c.reader.Next = func() ([]input.ConsoleRecord, error) {
		select {
		case records := <-c.records:
			return records, nil
		case <-c.drained:
			return nil, io.EOF
		}
	}
	return c
}

// press reports each character as a press and a release, after a wake-up with no record.
func (c *oldConsole) press(text string) {
	var records []input.ConsoleRecord
	for _, char := range utf16.Encode([]rune(text)) {
		release := input.ConsoleRecord{Kind: input.ConsoleKey, Repeats: 1, Char: char}
		press := release
		press.Down = 1
		records = append(records, press, release)
	}
	c.records <- nil
	c.records <- records
}

func (c *oldConsole) Write(data []byte) (int, error) {
	for range strings.Count(string(data), "\x1b[c") {
		c.press("\x1b[?1;0c")
	}
	return len(data), nil
}

func (c *oldConsole) Read(data []byte) (int, error) { return c.reader.Read(data) }
func (c *oldConsole) NotifyResize(resized func())   { c.reader.Resized = resized }

func (c *oldConsole) WindowSize() (tcell.WindowSize, error) {
	return tcell.WindowSize{Width: 120, Height: 30}, nil
}

func (c *oldConsole) Start() error {
	c.raw.Store(true)
	return nil
}

func (c *oldConsole) Drain() error {
	close(c.drained)
	return nil
}

func (c *oldConsole) Stop() error {
	c.raw.Store(false)
	return nil
}

func noEnvironment(string) string { return "" }

func TestOldWindowsConsoleNeitherQuitsNorDoublesKeys(t *testing.T) {
	const shift, alt = 0x10, 0x12
	var keys []string
	console := newOldConsole()
	typeKeys := sync.OnceFunc(func() {
		console.press("n\x1b[C😀")
		console.records <- []input.ConsoleRecord{
			{Kind: input.ConsoleKey, Down: 1, Repeats: 1, VirtualKey: shift},
			{Kind: input.ConsoleResize, Down: 1, Char: 'x'},
			{Kind: input.ConsoleKey, Down: 1, Repeats: 2, Char: '+'},
			{Kind: input.ConsoleKey, Repeats: 1, VirtualKey: alt, Char: 'é'},
		}
		console.press("q")
	})
	app := terminal.App{Tty: console, Getenv: noEnvironment}
	app.Key = func(key terminal.Key) bool {
		keys = append(keys, string(key))
		return false
	}
	app.Update = func(*terminal.Frame) error {
		typeKeys()
		return nil
	}
	err := app.RunContext(t.Context())
	if got, want := strings.Join(keys, " "), "n right 😀 + + é q"; err != nil || got != want || console.raw.Load() {
		t.Errorf("got %s, want %s; error %v, raw %v", got, want, err, console.raw.Load())
	}
}

func TestEndOfContextRestoresTheTerminalDuringACallback(t *testing.T) {
	console, cause := newOldConsole(), errors.New("enough")
	ctx, cancel := context.WithCancelCause(t.Context())
	app := terminal.App{Tty: console, Getenv: noEnvironment}
	app.Update = func(*terminal.Frame) error {
		cancel(cause)
		for console.raw.Load() || !app.InputWaiting() {
			time.Sleep(time.Millisecond)
		}
		return nil
	}
	for _, state := range []string{"ends", "has ended"} {
		if err := app.RunContext(ctx); !errors.Is(err, cause) || console.raw.Load() {
			t.Errorf("when the context %s: error %v, raw %v", state, err, console.raw.Load())
		}
	}
}
