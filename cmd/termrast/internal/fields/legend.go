package fields

// A legend is laid out in lines, in any unit of width, so that one layout serves for cells and for pixels:
//
//	title   low [ bar, with round values written on it ] high   [] class   [] class   note

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"example.com/termrast/internal/printable"
)

// Legend says what colours mean. Its text is printable, and its own words are ASCII.
type Legend struct {
	Title string
	Keys  []Key
	// Note is left out if there is no room.
	Note string
	// below holds the keys that come before the bar, which may be nil.
	below []Key
	bar   *bar
}

// Key is a colour and its meaning.
type Key struct {
	Label string
	Color color.NRGBA
}

// bar is a colour map over a range, with the labels of its ends.
type bar struct {
	Range
	ramp      *ramp
	low, high string
}

// Piece is some text or a strip of colours, on a line of a legend.
type Piece struct {
	X    int
	Text string
	// Fill has a colour for each unit of the piece's width. Text is then written on it.
	Fill []color.NRGBA
	// Quiet marks the note.
	Quiet bool
}

// item is pieces that stay on one line. Each X is from its start.
type item struct {
	width  int
	pieces []Piece
	// bar is set for the one item that takes up the room that is left. It has no pieces until then.
	bar *bar
}

// The widths of things, in digits.
const (
	gapWidth     = 2
	swatchWidth  = 2
	shortestBar  = 4
	preferredBar = 18
	longestBar   = 48
)

// layout is the room for a legend, and how to measure text.
type layout struct {
	width, digit int
	measure      func(string) int
}

// Layout returns the legend in at most so many centred lines. Where they do not suffice, it leaves out the note, some keys, and the title.
// A nil legend has no lines.
func (l *Legend) Layout(width, most int, measure func(string) int) [][]Piece {
	if l == nil || most < 1 {
		return nil
	}
	y := layout{width, max(measure("0"), 1), measure}
	head := []item{y.text(l.Title, false)}
	for _, key := range l.below {
		head = append(head, y.key(key))
	}
	if l.bar != nil {
		head = append(head, item{width: min(y.labelsWidth(l.bar)+preferredBar*y.digit, width), bar: l.bar})
	}
	var keys, note []item
	for _, key := range l.Keys {
		keys = append(keys, y.key(key))
	}
	if l.Note != "" {
		note = []item{y.text(l.Note, true)}
	}
	lines := y.flow(slices.Concat(head, keys, note))
	for kept := len(keys); kept >= 0 && len(lines) > most; kept-- {
		var rest []item
		if kept < len(keys) && l.bar == nil {
			rest = []item{y.text(fmt.Sprintf("+%d more", len(keys)-kept), true)}
		}
		lines = y.flow(slices.Concat(head, keys[:kept], rest))
	}
	var placed [][]Piece
	for _, line := range lines[max(len(lines)-most, 0):] {
		placed = append(placed, y.place(line))
	}
	return placed
}

func (y layout) text(text string, quiet bool) item {
	text = printable.Shorten(text, y.width, y.measure)
	return item{width: y.measure(text), pieces: []Piece{{Text: text, Quiet: quiet}}}
}

func (y layout) key(key Key) item {
	const longestLabel = 28
	indent := swatchWidth*y.digit + y.measure(" ")
	label := printable.Shorten(key.Label, min(y.width-indent, longestLabel*y.digit), y.measure)
	swatch := Piece{Fill: slices.Repeat([]color.NRGBA{key.Color}, swatchWidth*y.digit)}
	return item{width: indent + y.measure(label), pieces: []Piece{swatch, {X: indent, Text: label}}}
}

func (y layout) labelsWidth(b *bar) int { return y.measure(b.low+" ") + y.measure(" "+b.high) }

// flow breaks the items into lines.
func (y layout) flow(items []item) (lines [][]item) {
	for start, end := 0, 1; start < len(items); end++ {
		if end == len(items) || y.lineWidth(items[start:end+1]) > y.width {
			lines, start = append(lines, items[start:end]), end
		}
	}
	return lines
}

func (y layout) lineWidth(line []item) int {
	width := (len(line) - 1) * gapWidth * y.digit
	for _, it := range line {
		width += it.width
	}
	return width
}

// place stretches the bar, and centres the line.
func (y layout) place(line []item) (pieces []Piece) {
	for i, it := range line {
		if it.bar != nil {
			length := it.width - y.labelsWidth(it.bar) + y.width - y.lineWidth(line)
			line[i] = y.barItem(it.bar, min(max(length, shortestBar*y.digit), longestBar*y.digit))
		}
	}
	x := max(y.width-y.lineWidth(line), 0) / 2
	for _, it := range line {
		for _, piece := range it.pieces {
			piece.X += x
			pieces = append(pieces, piece)
		}
		x += it.width + gapWidth*y.digit
	}
	return pieces
}

// barItem returns a bar of a length between its labels. Round values are written on it, each centred on its own colour.
func (y layout) barItem(b *bar, length int) item {
	const tickSpacing = 9 // in digits, at least
	start, fill := y.measure(b.low+" "), make([]color.NRGBA, length)
	for x := range fill {
		fill[x] = b.ramp.at((float64(x) + 0.5) / float64(length))
	}
	pieces := []Piece{{Text: b.low}, {X: start, Fill: fill}, {X: start + length + y.measure(" "), Text: b.high}}
	span, free := b.High-b.Low, y.digit
	step := printable.RoundStep(span * float64(tickSpacing*y.digit) / float64(length))
	for i := range length / (tickSpacing * y.digit) {
		value := (math.Floor(b.Low/step) + float64(i+1)) * step
		text := printable.Number(value, step/10)
		width := y.measure(text)
		x := int(math.Round((value-b.Low)/span*float64(length) - float64(width)/2))
		if x >= free && x+width+y.digit <= length {
			pieces, free = append(pieces, Piece{X: start + x, Text: text, Fill: fill[x : x+width]}), x+width+y.digit
		}
	}
	return item{width: length + y.labelsWidth(b), pieces: pieces}
}
