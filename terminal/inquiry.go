package terminal

import (
	"cmp"
	"context"
	"image"
	"io"
	"os"
	"strconv"
	"time"

	"golang.org/x/term"

	"example.com/termrast/internal/interrupt"
)

// Why there are no answers.
const (
	noAnswer    = "the terminal did not answer"
	noTerminal  = "the output is not a terminal"
	notOurs     = "the terminal could not be asked"
	userIsAhead = "asking would have swallowed keys typed ahead"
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
	return in.conclude(lateness)
}

// Interactive reports whether w is a terminal on which an [App] can run: not a pipe, and not TERM=dumb.
func Interactive(w io.Writer) bool {
	return terminalFile(w) != nil && !readEnvironment(os.Getenv).dumb()
}

func terminalFile(w io.Writer) *os.File {
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return file
	}
	return nil
}

// inquiry questions a terminal without taking over its screen.
type inquiry struct {
	probe      probe
	size       window
	terminal   bool
	unanswered string

	device  *device // nil when no questions are open
	replies chan string
	start   time.Time
	ctx     context.Context // ends with the caller's, or with the terminal
}

func inquire(ctx context.Context, w io.Writer) *inquiry {
	in := &inquiry{probe: probe{env: readEnvironment(os.Getenv)}, unanswered: noTerminal, ctx: ctx}
	file := terminalFile(w)
	if file == nil {
		in.size.cells = image.Pt(sizeFrom("FZF_PREVIEW_COLUMNS", usualSize.X), sizeFrom("FZF_PREVIEW_LINES", usualSize.Y))
		return in
	}
	columns, rows, _ := term.GetSize(int(file.Fd()))
	in.size.cells = image.Pt(cmp.Or(columns, usualSize.X), cmp.Or(rows, usualSize.Y))
	in.terminal, in.unanswered = true, notOurs
	if !in.probe.env.primitive() && inForeground(file) {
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
	d, err := openDevice(in.ctx, nil, nil)
	if err != nil {
		return
	}
	in.size.pixels = d.size().pixels
	if unread(file) > 0 {
		in.unanswered = userIsAhead
		d.close()
		return
	}
	ctx, cancel := context.WithCancelCause(in.ctx)
	replies := make(chan string, 64)
	in.device, in.replies, in.ctx, in.unanswered, in.start = d, replies, ctx, noAnswer, time.Now()
	d.listen(ctx, listener{
		key: func(key Key) {
			if key == KeyCtrlC { // in raw mode the driver sends no signal
				interrupt.Raise(os.Interrupt)
			}
		},
		mouse: func(Mouse) {},
		reply: func(reply string) {
			select {
			case replies <- reply:
			default:
			}
		},
	}, file, func() { cancel(errGone) })
	d.ask(in.probe.next())
}

// conclude hears the terminal out, or until it has been silent for the given time since the first question.
func (in *inquiry) conclude(silent time.Duration) Capabilities {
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
			if !in.probe.answers.heard() {
				return in.probe.conclude(in.size, in.unanswered)
			}
			in.close()
		}
		if in.probe.answers.learn(reply); !isAttributes(reply) {
			continue
		}
		if q := in.probe.next(); in.probe.done {
			in.close()
		} else {
			in.device.ask(q)
			deadline = time.Now().Add(q.wait)
		}
	}
	return in.probe.conclude(in.size, in.unanswered)
}

// raw reports whether a newline needs its own carriage return.
func (in *inquiry) raw() bool { return in.device != nil }

func (in *inquiry) err() error { return context.Cause(in.ctx) }

func (in *inquiry) close() {
	if in.device != nil {
		in.device.close()
		in.device = nil
	}
}
