package terminal

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	"io"

	"example.com/termrast/internal/interrupt"
	"example.com/termrast/terminal/internal/detect"
	"example.com/termrast/terminal/internal/display"
	"example.com/termrast/terminal/internal/tty"
)

// Still prints one picture among other text. The zero value picks everything itself.
type Still struct {
	// Columns and Rows are the size in cells. The default is the terminal's, less room
	// for the prompt; in a pipe it is that of fzf's preview window, or 80×24.
	Columns, Rows int
	// Width and Height fix the picture's size in pixels; it is then scaled to fit.
	Width, Height int
	// StatusRows is the number of the rows that are kept for text below the picture.
	StatusRows int
	// Format and Colors override what the terminal is found to have.
	Format Format
	Colors Colors
}

// Print calls draw with a frame at rest, writes it to w and leaves the cursor below it. If a slow terminal
// then answers that it can do better, draw is called again and the picture replaced.
//
// When w is not a terminal, nothing is asked, and only glyphs, colours and newlines are written unless
// Format says otherwise. A pipe that closes early is no error. Signals are treated as by [App.Run].
func (s Still) Print(w io.Writer, draw func(*Frame) error) error {
	return interrupt.Run(func(ctx context.Context) error { return s.PrintContext(ctx, w, draw) })
}

// PrintContext is [Still.Print] for a caller that owns the signals. When ctx ends, the terminal is restored
// at once, no further picture is written, and the error is ctx's cause.
func (s Still) PrintContext(ctx context.Context, w io.Writer, draw func(*Frame) error) error {
	in := inquire(ctx, w)
	defer in.close()
	screen := s.layout(in.await(detect.FirstWait), in.terminal)
	if err := printStill(w, "", screen, in, draw); err != nil {
		return err
	}
	// A picture that has scrolled off the top cannot be replaced.
	better := s.layout(in.await(detect.SilenceTimeout), in.terminal)
	if better != screen && screen.Rows < in.size.Cells.Y {
		return printStill(w, fmt.Sprintf("\x1b[%dA\x1b[J", screen.Rows), better, in, draw)
	}
	return in.err()
}

func (s Still) layout(c Capabilities, terminal bool) Screen {
	const promptRows = 2
	size := image.Pt(c.Columns, c.Rows)
	if terminal {
		size.Y = max(size.Y-promptRows, 1)
	}
	if s.Columns > 0 {
		size.X = s.Columns
	}
	if s.Rows > 0 {
		size.Y = s.Rows
	}
	c = c.forStills()
	return newScreen(&c, screenRequest{
		format: s.Format, colors: s.Colors, size: size, statusRows: s.StatusRows, fixed: image.Pt(s.Width, s.Height),
	})
}

func printStill(w io.Writer, prefix string, screen Screen, in *inquiry, draw func(*Frame) error) error {
	var f Frame
	f.begin(screen, image.Pt(screen.Width, screen.Height))
	if err := cmp.Or(draw(&f), in.err()); err != nil {
		return err
	}
	fits := in.terminal && screen.Rows < in.size.Cells.Y
	out := display.AppendStill([]byte(prefix), &screen.layout, f.Picture.Packed(), f.labels, screen.PictureRows, fits)
	if in.raw() {
		out = bytes.ReplaceAll(out, []byte("\n"), []byte("\r\n"))
	}
	return tty.Print(in.ctx, w, out)
}
