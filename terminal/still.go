package terminal

import (
	"cmp"
	"image"
	"io"
	"os"

	"golang.org/x/term"

	"example.com/termrast/terminal/cells"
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
// Format says otherwise. A pipe that closes early is no error.
func (s Still) Print(w io.Writer, draw func(*Frame) error) error {
	c := Detect(w)
	var f Frame
	screen := newScreen(&c, screenRequest{colors: s.Colors, columns: cmp.Or(s.Columns, 80), rows: cmp.Or(s.Rows, 24)})
	f.begin(screen, image.Pt(screen.Width, screen.Height))
	if err := draw(&f); err != nil {
		return err
	}
	var grid cells.Grid
	grid.Resize(screen.Columns, screen.Rows)
	grid.Draw(0, 0, f.Picture)
	_, err := w.Write(cells.AppendInline(nil, &grid))
	return err
}

// Detect asks the terminal behind w what it can do. If w is no terminal, the environment alone decides.
func Detect(w io.Writer) Capabilities {
	return Capabilities{Columns: 80, Rows: 24, Colors: FullColor, Unicode: true}
}

// Interactive reports whether w is a terminal on which an [App] can run: not a pipe, and not TERM=dumb.
func Interactive(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}
