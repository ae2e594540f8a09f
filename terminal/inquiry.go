package terminal

import (
	"cmp"
	"context"
	"image"
	"io"
	"os"
	"strconv"
	"time"

	"github.com/gdamore/tcell/v2"
	"golang.org/x/term"

	"example.com/termrast/internal/interrupt"
	"example.com/termrast/terminal/internal/detect"
	"example.com/termrast/terminal/internal/input"
	"example.com/termrast/terminal/internal/tty"
)

// Why there are no answers.
const (
	noAnswer   = "the terminal did not answer"
	noTerminal = "the output is not a terminal"
	notAsked   = "the terminal could not be asked"
	typedAhead = "asking would have swallowed keys typed ahead"
)

// Detect asks the terminal behind w what it can do. If w is no terminal, the environment alone decides.
// Signals are treated as by [App.Run].
func Detect(w io.Writer) (found Capabilities) {
	_ = interrupt.Run(func(ctx context.Context) error { // a signal that the program survives only cuts the questions short
		found = DetectContext(ctx, w)
		return nil
	})
	return found
}

// DetectContext is [Detect] for a caller that owns the signals. It stops asking when ctx ends.
func DetectContext(ctx context.Context, w io.Writer) Capabilities {
	in := inquire(ctx, w)
	defer in.close()
	return in.await(detect.SilenceTimeout)
}

// Interactive reports whether w is a terminal on which an [App] can run: not a pipe, and not TERM=dumb.
func Interactive(w io.Writer) bool {
	return tty.File(w) != nil && !detect.ReadEnvironment(os.Getenv).Dumb()
}

// inquiry questions a terminal without taking over its screen.
type inquiry struct {
	probe      detect.Probe
	size       detect.Window
	terminal   bool
	unanswered string

	device  *tty.Device // nil when no questions are open
	replies chan string
	start   time.Time
	ctx     context.Context // ends with the caller's, or with the terminal
}

func inquire(ctx context.Context, w io.Writer) *inquiry {
	in := &inquiry{probe: detect.Probe{Env: detect.ReadEnvironment(os.Getenv)}, unanswered: noTerminal, ctx: ctx}
	file := tty.File(w)
	if file == nil {
		in.size.Cells = image.Pt(sizeFrom("FZF_PREVIEW_COLUMNS", detect.DefaultSize.X), sizeFrom("FZF_PREVIEW_LINES", detect.DefaultSize.Y))
		return in
	}
	columns, rows, _ := term.GetSize(int(file.Fd()))
	in.size.Cells = image.Pt(cmp.Or(columns, detect.DefaultSize.X), cmp.Or(rows, detect.DefaultSize.Y))
	in.terminal, in.unanswered = true, notAsked
	if !in.probe.Env.Primitive() && tty.InForeground(file) {
		in.ask(file)
	}
	return in
}

func sizeFrom(variable string, usual int) int {
	if n, err := strconv.ParseUint(os.Getenv(variable), 10, 12); err == nil && n > 0 {
		return int(n)
	}
	return usual
}

func (in *inquiry) ask(file *os.File) {
	d, err := tty.Open(in.ctx, nil, nil)
	if err != nil {
		return
	}
	in.size.Pixels = d.Size().Pixels
	if tty.Unread(file) > 0 {
		in.unanswered = typedAhead
		d.Close()
		return
	}
	ctx, cancel := context.WithCancelCause(in.ctx)
	replies := make(chan string, 64)
	in.device, in.replies, in.ctx, in.unanswered, in.start = d, replies, ctx, noAnswer, time.Now()
	d.Listen(ctx, input.Listener{
		Key: func(key string) {
			if Key(key) == KeyCtrlC { // in raw mode the driver sends no signal
				interrupt.Raise(os.Interrupt)
			}
		},
		Mouse: func(*tcell.EventMouse) {},
		Reply: func(reply string) {
			select {
			case replies <- reply:
			default:
			}
		},
	}, file, func() { cancel(tty.ErrGone) })
	d.Ask(in.probe.Next())
}

// await finishes the questions, or returns early if the terminal has been silent for the given time since the first.
func (in *inquiry) await(silent time.Duration) Capabilities {
	deadline := in.start.Add(silent)
	for in.device != nil {
		var reply string
		select {
		case reply = <-in.replies:
		case <-in.ctx.Done():
			in.close()
		case <-time.After(time.Until(deadline)):
			if len(in.replies) > 0 {
				continue
			}
			if !in.probe.Heard() {
				return resolve(&in.probe, in.size, in.unanswered)
			}
			in.close()
		}
		in.probe.Learn(reply)
		if !input.IsAttributes(reply) {
			continue
		}
		q := in.probe.Next()
		if in.probe.Done {
			in.close()
		} else {
			in.device.Ask(q)
			deadline = time.Now().Add(q.Wait)
		}
	}
	return resolve(&in.probe, in.size, in.unanswered)
}

// raw reports whether a newline needs its own carriage return.
func (in *inquiry) raw() bool { return in.device != nil }

func (in *inquiry) err() error { return context.Cause(in.ctx) }

func (in *inquiry) close() {
	if in.device != nil {
		in.device.Close()
		in.device = nil
	}
}
