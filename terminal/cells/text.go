package cells

import (
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

	"example.com/termrast/internal/printable"
)

// Text writes one line of text from column x of row y, and returns the column after it.
// Control characters are shown as escapes, and colours are fitted to the grid's Colors.
// What lies outside the grid is left out, and so is half a wide character.
func (g *Grid) Text(x, y int, text string, style Style) int {
	style.Foreground, style.Background = g.colors().fit(style.Foreground), g.colors().fit(style.Background)
	var row []Cell
	if y >= 0 && y < g.height {
		row = g.Row(y)
	}
	start, marks := x, []rune(nil)
	for _, r := range escaped(text) {
		width := runeWidth(r)
		if width == 0 {
			// Terminals disagree on the width of what a variation selector follows.
			if len(marks) > 0 && !unicode.Is(unicode.Variation_Selector, r) {
				marks[0], marks = r, marks[1:]
			}
			continue
		}
		marks = nil
		if x >= 0 && x+width <= len(row) {
			row[x], marks = Cell{Rune: r, Style: style}, row[x].Marks[:]
			if width == 2 {
				row[x+1] = Cell{Rune: Covered, Style: style}
			}
		}
		x += width
	}
	repairWide(row, start, x)
	return x
}

// TextWidth returns the number of columns that [Grid.Text] takes for the text.
func TextWidth(text string) int { return new(Grid).Text(0, 0, text, Style{}) }

// escaped is [printable.Text] with no allocation for text that needs no escape.
func escaped(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return printable.Text(text)
	}
	return text
}

// runeWidth counts columns one code point at a time, as most terminals do.
func runeWidth(r rune) int {
	switch {
	case r < 0x300:
		return 1
	case unicode.Is(unicode.Mc, r), unicode.Is(unicode.Regional_Indicator, r), r == '⸺', r == '⸻':
		return 1
	case r >= 0x1160 && r <= 0x11ff: // the vowels and finals of decomposed Hangul
		return 0
	case r >= 0x1f3fb && r <= 0x1f3ff: // skin tones, which some terminals join to a face and some do not
		return 2
	}
	return uniseg.StringWidth(string(r))
}

// repairWide blanks the halves of wide characters that a change to columns from to to has cut in two.
func repairWide(row []Cell, from, to int) {
	for x := max(from-1, 0); x < min(to+1, len(row)); x++ {
		wide, covered := runeWidth(row[x].Rune) == 2, x+1 < len(row) && row[x+1].Rune == Covered
		if wide && !covered || row[x].Rune == Covered && (x == 0 || runeWidth(row[x-1].Rune) != 2) {
			row[x] = Cell{Rune: ' ', Style: row[x].Style}
		}
	}
}
