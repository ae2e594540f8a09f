// Package viewer is the interactive viewer. The terminal's loop only passes events and frames on (driver.go).
// One worker owns the viewer's state. Loading, watching and inspecting run beside it, and post their results as events.
package viewer

import (
	"context"
	"image/color"
	"maps"
	"slices"
	"sync"
	"time"

	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/format"
	"example.com/termrast/terminal"
)

// Options say what the viewer shows, and how.
type Options struct {
	// Files holds the paths to browse, and Read reads them.
	Files []string
	Read  Reader
	// List, if set, gives the files in place of Files. It is asked again and again, and the newest is shown.
	List func(context.Context) []string
	// Members, if set, gives the files and folders that Read makes one model of. They are watched even if it fails.
	Members  func(context.Context) []string
	Settings viewport.Settings
	Format   terminal.Format
	Colors   terminal.Colors

	// Caption stands in the status line, as a legend does.
	Caption []Phrase

	Watch, KeepCamera, PrintView bool
}

// Phrase is printable text in a colour, or in the terminal's own if Color is zero.
type Phrase struct {
	Text  string
	Color color.NRGBA
}

// Reader reads a model, and calls the Progress and the Preview of the options, if they are set.
type Reader func(ctx context.Context, path string, options format.Options) (*format.File, error)

// Outcome is what should outlast the screen.
type Outcome struct {
	// Messages holds warnings, errors that still stand, and what became of screenshots.
	Messages []string
	// View gives the last picture again. It is nil unless the user asked for it.
	View *viewport.Settings
}

const (
	// firstLoadTime is how long the first file may take before the screen is taken over to show progress.
	firstLoadTime = 150 * time.Millisecond
	// Once the user has quit, the worker has lastKeysTime to handle the keys that came before, and then tasks have exitTime
	// to stop. Some cannot, such as a read from a silent pipe.
	lastKeysTime = 15 * time.Millisecond
	exitTime     = 50 * time.Millisecond
)

// Run shows the files until the user quits. It fails if no model could be
// shown. A single file that fails at once leaves the screen untouched.
func Run(ctx context.Context, options Options) (Outcome, error) { return newDriver(options).run(ctx) }

func (d *driver) run(ctx context.Context) (Outcome, error) {
	v := d.viewer
	session, stop := context.WithCancel(ctx)
	defer stop()
	v.ctx = session
	if v.options.List != nil {
		v.follow()
	} else {
		v.open(0)
	}
	if first := v.wanted; first != nil && len(v.paths) == 1 {
		select {
		case <-first.done:
			if v.fatal(first) {
				return Outcome{}, first.err
			}
		case <-first.previewed:
		case <-time.After(firstLoadTime):
		case <-ctx.Done():
		}
	}
	err := d.app.RunContext(ctx)
	stop()

	last := make(chan *viewport.Settings, 1)
	d.worker.do(func() { last <- v.snapshot() })
	var outcome Outcome
	select {
	case outcome.View = <-last:
	case <-time.After(lastKeysTime):
		if v.printView.Load() && err == nil { // the keys typed before the quit count towards the view
			outcome.View = <-last
		}
	}
	v.tasks.wait(exitTime)
	v.shots.writing.Lock() // for good: no file may be begun as the program ends
	if err != nil {
		return Outcome{}, err
	}
	outcome.Messages, err = v.log.result()
	return outcome, err
}

// snapshot returns the settings that give the view that the camera is going to, if the user asked for them.
func (v *viewer) snapshot() *viewport.Settings {
	if !v.printView.Load() || v.vp == nil {
		return nil
	}
	v.vp.Camera = v.camera.goal
	return new(v.vp.Snapshot())
}

// exitLog gathers what is said once the screen is restored. The worker may still be busy then, so it has a lock.
type exitLog struct {
	mu sync.Mutex
	// messages holds the latest ones about each topic, such as a file.
	messages map[string][]string
	// failure is the latest error of a viewer that has never shown a model.
	failure error
}

func (l *exitLog) set(topic string, messages ...string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.messages == nil {
		l.messages = map[string][]string{}
	}
	l.messages[topic] = messages
}

func (l *exitLog) setFailure(err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.failure = err
}

func (l *exitLog) result() (messages []string, failure error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, topic := range slices.Sorted(maps.Keys(l.messages)) {
		messages = append(messages, l.messages[topic]...)
	}
	repeats := func(message string) bool { return l.failure != nil && message == l.failure.Error() }
	return slices.DeleteFunc(messages, repeats), l.failure
}
