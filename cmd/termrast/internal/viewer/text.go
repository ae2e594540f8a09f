package viewer

import (
	"image/color"
	"strings"

	"example.com/termrast/internal/printable"
	"example.com/termrast/terminal/cells"
)

// The styles use the terminal's own colours, so that they read on any background.
var (
	quiet   = cells.Style{Attributes: cells.Dim}
	bold    = cells.Style{Attributes: cells.Bold}
	alarm   = cells.Style{Foreground: cells.Indexed(1), Attributes: cells.Bold}
	caution = cells.Style{Foreground: cells.Indexed(3)}
)

func ink(c color.NRGBA) cells.Style {
	if c == (color.NRGBA{}) {
		return cells.Style{}
	}
	return cells.Style{Foreground: cells.RGB(c.R, c.G, c.B), Attributes: cells.Bold}
}

// span is text in one style, and row a line of them.
type (
	span struct {
		text  string
		style cells.Style
	}
	row []span
)

func (r row) String() string {
	var text strings.Builder
	for _, s := range r {
		text.WriteString(s.text)
	}
	return text.String()
}

// label is a span at a place on the screen.
type label struct {
	column, line int
	span
}

func (f *frame) write(column, line int, text string, style cells.Style) {
	f.labels = append(f.labels, label{column, line, span{text, style}})
}

// appendLabels places the row, cut or padded to a width.
func (r row) appendLabels(labels []label, column, line, width int) []label {
	end := column + width
	for _, s := range r {
		s.text = clip(s.text, end-column)
		labels = append(labels, label{column, line, s})
		column += cells.TextWidth(s.text)
	}
	return append(labels, label{column, line, span{text: strings.Repeat(" ", max(end-column, 0))}})
}

// clip cuts text to a width, and marks the cut if there is room.
func clip(text string, width int) string {
	if start := printable.Fitting(text, width, cells.TextWidth); start == text || width < 6 {
		return start
	}
	return printable.Fitting(text, width-2, cells.TextWidth) + ".."
}

// wrap breaks text into rows.
func wrap(text string, width int, style cells.Style) []row {
	var rows []row
	for _, line := range printable.Wrap(text, width, cells.TextWidth) {
		rows = append(rows, row{{line, style}})
	}
	return rows
}
