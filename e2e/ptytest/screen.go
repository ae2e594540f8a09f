package ptytest

import (
	"cmp"
	"image"
	"image/color"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// Deadline is how long a test waits for anything. It is generous, for loaded machines.
const Deadline = 60 * time.Second

// Cell is one place on the screen. A transparent colour is the terminal's default.
type Cell struct {
	Text                   string
	Foreground, Background color.RGBA
}

// Screen is a copy of what the terminal shows.
type Screen struct {
	Columns, Rows int
	Cells         []Cell // row by row
	Cursor        image.Point
	Alternate     bool
	Title         string
}

// At returns a cell. Cells count from 0.
func (s Screen) At(column, row int) Cell { return s.Cells[row*s.Columns+column] }

// Line returns the text of a row, without trailing spaces.
func (s Screen) Line(row int) string {
	var line strings.Builder
	for column := range s.Columns {
		line.WriteString(s.At(column, row).Text)
	}
	return strings.TrimRight(line.String(), " ")
}

// String returns the text of all rows.
func (s Screen) String() string {
	lines := make([]string, s.Rows)
	for row := range lines {
		lines[row] = s.Line(row)
	}
	return strings.Join(lines, "\n")
}

// Contains reports whether the text is on the screen.
func (s Screen) Contains(text string) bool { return strings.Contains(s.String(), text) }

// Equal reports whether both screens look the same. Two halves of a cell can be written in several ways.
func (s Screen) Equal(other Screen) bool {
	return slices.EqualFunc(s.Cells, other.Cells, func(a, b Cell) bool { return a.asUpperHalf() == b.asUpperHalf() })
}

func (c Cell) asUpperHalf() Cell {
	switch c.Text {
	case "▄":
		return Cell{"▀", c.Background, c.Foreground}
	case "█":
		return Cell{"▀", c.Foreground, c.Foreground}
	case " ":
		return Cell{"▀", cmp.Or(c.Background, c.Foreground), c.Background}
	}
	return c
}

// Painted returns the number of cells that show anything.
func (s Screen) Painted() (count int) {
	for _, cell := range s.Cells {
		if cell.Text != " " || cell.Background.A != 0 {
			count++
		}
	}
	return count
}

// Screen returns what the terminal shows. Like a real one, it shows no part of an unfinished synchronized update.
func (p *Terminal) Screen() Screen {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.modes[ansi.ModeSynchronizedOutput] {
		return p.whole
	}
	return p.snapshot()
}

func (p *Terminal) snapshot() Screen {
	e := p.emulator
	s := Screen{Columns: e.Width(), Rows: e.Height(), Cursor: e.CursorPosition(), Alternate: e.IsAltScreen(), Title: p.title}
	s.Cells = make([]Cell, s.Columns*s.Rows)
	for i := range s.Cells {
		cell := e.CellAt(i%s.Columns, i/s.Columns)
		s.Cells[i] = Cell{Text: cell.Content, Background: rgba(cell.Style.Bg)}
		if cell.Content != " " || cell.Style.Attrs != 0 { // a space keeps whatever ink was cheapest
			s.Cells[i].Foreground = rgba(cell.Style.Fg)
		}
	}
	return s
}

func rgba(c color.Color) color.RGBA {
	if c == nil {
		return color.RGBA{}
	}
	return color.RGBAModel.Convert(c).(color.RGBA)
}

// WaitFor waits until the screen meets a condition, and returns that screen. what names the condition.
func (p *Terminal) WaitFor(what string, met func(Screen) bool) Screen {
	p.t.Helper()
	for deadline := time.Now().Add(Deadline); ; time.Sleep(5 * time.Millisecond) {
		last := time.Now().After(deadline)
		select {
		case <-p.drained:
			last = true
		default:
		}
		screen := p.Screen()
		if met(screen) {
			return screen
		}
		if last {
			p.t.Fatalf("waited in vain for %s; the screen:\n%s", what, screen)
		}
	}
}

// WaitText waits until the text is on the screen.
func (p *Terminal) WaitText(text string) Screen {
	p.t.Helper()
	return p.WaitFor("the text "+text, func(s Screen) bool { return s.Contains(text) })
}

// WaitQuiet waits until the program has written something, and then nothing for the given time.
func (p *Terminal) WaitQuiet(quiet time.Duration) Screen {
	p.t.Helper()
	start := time.Now()
	for ; time.Since(start) < Deadline; time.Sleep(5 * time.Millisecond) {
		p.mutex.Lock()
		last := p.lastRead
		p.mutex.Unlock()
		if !last.IsZero() && time.Since(last) >= quiet && time.Since(start) >= quiet {
			return p.Screen()
		}
	}
	p.t.Fatalf("the output never paused; the screen:\n%s", p.Screen())
	return Screen{}
}
