package cells

import (
	"image"

	"example.com/termrast/internal/grow"
)

// The encoder is a frame differ. It holds what each cell of the screen shows, tolerated errors included, so those never
// add up. It writes the cells that differ, by the cheapest cursor moves, erasures and style changes of ECMA-48.

// Encoder writes the bytes that take a screen from one grid to the next. The grid covers
// the screen. The zero value knows nothing of the screen and clears it first, as does a change of size.
//
// Between frames the caller may move the cursor, but must leave the text style plain,
// as each frame does. The screen never scrolls, whether autowrap is on or off.
type Encoder struct {
	// Tolerance is how far, in levels of 255, a truecolor channel may be off if that saves bytes.
	// 0 is exact, and an exact frame repairs whatever earlier frames left.
	Tolerance int

	shown  Grid
	pen    pen
	cursor cursor
}

// underImage is the Rune of a shown cell that holds a picture in place of text. It passes
// for blank, but must not be erased along with its neighbours.
const underImage rune = -2

// unknown is the Rune of a shown cell that must be written again. It matches no character.
const unknown rune = -3

// Reset forgets what the screen shows: the next frame clears it and draws everything.
func (e *Encoder) Reset() { e.shown.Resize(0, 0) }

// Forget makes the next frame write every cell, without the flash of clearing the screen.
func (e *Encoder) Forget() { grow.Fill(e.shown.cells, Cell{Rune: unknown}) }

// Damage says that a picture, such as a sixel, replaced these cells. Later frames write
// there the cells that are not [Blank], and leave the picture in the others.
func (e *Encoder) Damage(area image.Rectangle) {
	area = area.Intersect(e.shown.Bounds())
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := e.shown.Row(y)
		grow.Fill(row[area.Min.X:area.Max.X], Cell{Rune: underImage})
		if area.Max.X < len(row) && row[area.Max.X].Rune == Covered {
			row[area.Max.X].Rune = underImage
		}
		if area.Min.X > 0 && runeWidth(row[area.Min.X-1].Rune) == 2 {
			row[area.Min.X-1].Rune = unknown
		}
	}
}

// Append appends one frame to dst. It appends nothing if the screen already shows the grid.
func (e *Encoder) Append(dst []byte, grid *Grid) []byte {
	if e.shown.Bounds() != grid.Bounds() {
		e.shown.Resize(grid.Size())
		dst = append(dst, "\x1b[m\x1b[2J"...)
	}
	e.pen, e.cursor, e.shown.Colors = pen{tolerance: e.Tolerance, lowerHalves: grid.LooseGlyphs}, cursor{}, grid.Colors
	for y := range grid.height {
		if grid.LooseGlyphs {
			e.forgetOverhangs(grid.Row(y), y)
		}
		dst = e.appendRow(dst, grid.Row(y), y)
	}
	return e.pen.set(dst, Style{})
}

// forgetOverhangs has the cell to the right of each changing block written again, as the block may have spilled into it.
func (e *Encoder) forgetOverhangs(row []Cell, y int) {
	shown := e.shown.Row(y)
	for x := len(row) - 2; x >= 0; x-- { // leftwards, so that a forgotten cell does not pass for a changing one
		changing := !shown[x].equal(&row[x]) && !e.closeEnough(&shown[x], &row[x])
		if changing && complement(shown[x].Rune) != 0 && shown[x+1].Rune != underImage {
			shown[x+1].Rune = unknown
		}
	}
}

func (e *Encoder) appendRow(dst []byte, row []Cell, y int) []byte {
	shown := e.shown.Row(y)[:len(row)]
	spacesTo := 0 // erasing is no cheaper than spaces before this column
	for x := range row {
		want := &row[x]
		if shown[x].equal(want) || e.closeEnough(&shown[x], want) {
			continue
		}
		if want.Rune == Covered {
			shown[x] = *want
			continue
		}
		if e.cursor != (cursor{x, y, true}) {
			dst = e.reach(dst, x, y)
		}
		if x >= spacesTo && want.blank() {
			dst, spacesTo = e.erase(dst, row, x, y)
			if spacesTo == x {
				continue
			}
		}
		shown[x] = *want
		dst = e.pen.put(dst, &shown[x])
		// After the last column the cursor's place depends on autowrap, and after
		// a wide character on the terminal's idea of its width.
		e.cursor.x, e.cursor.known = x+1, x+1 < len(row) && row[x+1].Rune != Covered
	}
	return dst
}

// closeEnough says whether a cell on the screen will do for one that is not equal to it.
func (e *Encoder) closeEnough(shown, want *Cell) bool {
	if shown.Rune == underImage {
		return want.blank()
	}
	return e.Tolerance > 0 && resembles(shown, want, e.Tolerance)
}

func resembles(a, b *Cell, tolerance int) bool {
	if !a.Background.near(b.Background, tolerance) {
		return false
	}
	if a.sameText(b) {
		return a.Foreground.near(b.Foreground, tolerance)
	}
	// Different blocks look alike if all their colours do.
	first, second := a.blockColor(), b.blockColor()
	return first&second&direct != 0 &&
		first.near(second, tolerance) && first.near(b.Background, tolerance) && second.near(a.Background, tolerance)
}

// blockColor returns the colour that a space or a block has besides its background, or Default for other cells.
func (c *Cell) blockColor() Color {
	switch {
	case !c.unadorned():
	case c.Rune == ' ':
		return c.Background
	case complement(c.Rune) != 0:
		return c.Foreground
	}
	return Default
}

// reach moves the cursor, or writes again the few cells on the way if they take fewer bytes.
func (e *Encoder) reach(dst []byte, x, y int) []byte {
	if !e.cursor.known || e.cursor.y != y || x-e.cursor.x > 3 {
		return e.cursor.move(dst, x, y)
	}
	start := len(dst)
	for _, cell := range e.shown.Row(y)[e.cursor.x:x] {
		if cell.Rune == ' ' && cell.Attributes == 0 {
			cell.Foreground = e.pen.Foreground
		}
		if cell.Rune < ' ' || cell.Rune > '~' || cell.Marks[0] != 0 || cell.Style != e.pen.Style {
			return e.cursor.move(dst[:start], x, y)
		}
		dst = append(dst, byte(cell.Rune))
	}
	e.cursor.x = x
	return dst
}

// erase clears the run of blank cells at the cursor, and returns x. If spaces
// would be as cheap, it does nothing and returns the end of the run.
func (e *Encoder) erase(dst []byte, row []Cell, x, y int) ([]byte, int) {
	shown := e.shown.Row(y)
	end, stale := x, 0
	for ; end < len(row) && row[end].blank() && shown[end].Rune != underImage; end++ {
		if !shown[end].blank() {
			stale = end + 1 - x
		}
	}
	switch {
	case end == len(row) && stale > len("\x1b[K"):
		dst = append(e.pen.set(dst, Style{}), "\x1b[K"...)
	case stale > len("\x1b[10X\x1b[10C") && e.shown.Colors != NoColor: // a VT100 lacks this command
		dst = appendCommand(e.pen.set(dst, Style{}), stale, 'X')
	default:
		return dst, max(end, x+1)
	}
	copy(shown[x:end], row[x:end])
	return dst, x
}
