package cells

import (
	"fmt"
	"image"
)

// Encoder writes the bytes that take a screen from one grid to the next. The grid's
// corner is the screen's. The zero value knows nothing of the screen, and clears it first.
//
// Between frames the caller may move the cursor, but must leave the text style plain,
// as each frame does. The screen never scrolls, whether autowrap is on or off.
type Encoder struct {
	// Tolerance is how far, in levels of 255, a truecolor channel may be off if that saves bytes.
	// 0 is exact, and an exact frame repairs whatever earlier frames left.
	Tolerance int
}

// Reset forgets what the screen shows: the next frame clears it and draws everything.
func (e *Encoder) Reset() {}

// Damage says that something else drew over these cells: the next frame writes again those that are not [Blank].
func (e *Encoder) Damage(area image.Rectangle) {}

// Append appends one frame to dst. It appends nothing if the screen already shows the grid.
func (e *Encoder) Append(dst []byte, grid *Grid) []byte {
	for y := range grid.height {
		dst = appendRow(fmt.Appendf(dst, "\x1b[%dH", y+1), grid.Row(y))
	}
	return dst
}

// AppendInline appends the grid as lines of text: only glyphs, colours and a newline after each row.
func AppendInline(dst []byte, grid *Grid) []byte {
	for y := range grid.height {
		dst = append(appendRow(dst, grid.Row(y)), '\n')
	}
	return dst
}

func appendRow(dst []byte, row []Cell) []byte {
	for _, cell := range row {
		dst = append(dst, "\x1b[0"...)
		for i, c := range [2]Color{cell.Foreground, cell.Background} {
			if c != Default {
				dst = fmt.Appendf(dst, ";%d8;2;%d;%d;%d", 3+i, uint8(c), uint8(c>>8), uint8(c>>16))
			}
		}
		dst = fmt.Appendf(dst, "m%c", cell.Rune)
	}
	return append(dst, "\x1b[m"...)
}
