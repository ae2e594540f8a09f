package viewer

import (
	"image/color"
	"strings"

	"example.com/termrast/terminal"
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

// draw writes the row, cut or padded to a width.
func (r row) draw(f *terminal.Frame, column, line, width int) {
	end := column + width
	for _, s := range r {
		column = f.Text(column, line, clip(s.text, end-column), s.style)
	}
	f.Text(column, line, strings.Repeat(" ", max(end-column, 0)), cells.Style{})
}

// fitting returns the length in bytes of the longest start of text that fits a width.
func fitting(text string, width int) int {
	for i, r := range text {
		if width -= cells.TextWidth(string(r)); width < 0 {
			return i
		}
	}
	return len(text)
}

// clip cuts text to a width, and marks the cut if there is room.
func clip(text string, width int) string {
	if n := fitting(text, width); n == len(text) || width < 6 {
		return text[:n]
	}
	return text[:fitting(text, width-2)] + ".."
}

// wrap breaks text into a few rows, at spaces where it can.
func wrap(text string, width int, style cells.Style) []row {
	const maxRows = 12
	var rows []row
	for text != "" && len(rows) < maxRows {
		n := fitting(text, max(width, 2))
		if space := strings.LastIndexByte(text[:min(n+1, len(text))], ' '); n < len(text) && space > 0 {
			n = space
		}
		rows, text = append(rows, row{{text[:n], style}}), strings.TrimLeft(text[n:], " ")
	}
	return rows
}
