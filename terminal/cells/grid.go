package cells

import (
	"image"
	"image/color"

	"example.com/termrast/internal/grow"
)

// Attributes is a set of text effects.
type Attributes uint32

// The effects. They work without colour too.
const (
	Bold Attributes = 1 << iota
	Dim
	Reverse
)

// Style is how a character is shown. The zero value is the terminal's plain text.
type Style struct {
	Foreground, Background Color
	Attributes             Attributes
}

// Cell is one place on the screen.
type Cell struct {
	// Rune is the character, or [Covered].
	Rune rune
	// Marks are the combining characters that follow it, or 0.
	Marks [3]rune
	Style
}

// Covered is the Rune of the cell under the right half of a wide character.
const Covered rune = -1

// Blank is a cell that shows nothing.
var Blank = Cell{Rune: ' '}

// equal is ==, in a form that the compiler keeps inline.
func (c *Cell) equal(d *Cell) bool {
	return c.Background == d.Background && c.Foreground == d.Foreground && c.sameText(d)
}

func (c *Cell) sameText(d *Cell) bool {
	return c.Rune == d.Rune && c.Attributes == d.Attributes && c.Marks == d.Marks
}

// unadorned says whether the cell has neither marks nor effects.
func (c *Cell) unadorned() bool { return c.Attributes == 0 && c.Marks[0] == 0 }

// blank says whether the cell looks like [Blank].
func (c *Cell) blank() bool { return c.Rune == ' ' && c.Background == Default && c.unadorned() }

// Grid is a rectangle of cells. The zero value is empty, and draws in truecolor half blocks.
type Grid struct {
	Glyphs Glyphs
	Colors Colors
	// Backdrop is the terminal's background colour, or transparent if that is not known.
	Backdrop color.RGBA
	// LooseGlyphs is for a terminal whose block glyphs come from a font and do not fit their cells. It spends
	// bytes on avoiding the seam above an upper half block, and on erasing what a glyph left in the next cell.
	LooseGlyphs bool

	width, height int
	cells         []Cell
	band          band
	drawing       drawing
}

func (g *Grid) colors() Colors { return max(g.Colors, FullColor) }

// Resize sets the size in cells and blanks them all, reusing memory where it can.
func (g *Grid) Resize(width, height int) {
	g.width, g.height = max(width, 0), max(height, 0)
	g.cells = grow.Reuse(g.cells, g.width*g.height)
	g.Clear()
}

// Size returns the number of columns and rows.
func (g *Grid) Size() (width, height int) { return g.width, g.height }

// Bounds returns the rectangle of all cells.
func (g *Grid) Bounds() image.Rectangle { return image.Rect(0, 0, g.width, g.height) }

// Row returns the cells of row y, to read or to change.
func (g *Grid) Row(y int) []Cell { return g.cells[y*g.width : (y+1)*g.width] }

// Clear blanks every cell.
func (g *Grid) Clear() { grow.Fill(g.cells, Blank) }
