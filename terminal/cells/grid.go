package cells

import (
	"image"
	"image/color"
	"slices"

	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/printable"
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
	Marks [2]rune
	Style
}

// Covered is the Rune of the cell under the right half of a wide character.
const Covered rune = -1

// Blank is a cell that shows nothing.
var Blank = Cell{Rune: ' '}

// Grid is a rectangle of cells. The zero value is empty, and draws in truecolor half blocks.
type Grid struct {
	Glyphs Glyphs
	Colors Colors
	// Backdrop is the terminal's background colour, or transparent if that is not known.
	Backdrop color.RGBA

	width, height int
	cells         []Cell
}

// Resize sets the size in cells and blanks them all, reusing memory where it can.
func (g *Grid) Resize(width, height int) {
	g.width, g.height = max(width, 0), max(height, 0)
	g.cells = slices.Grow(g.cells[:0], g.width*g.height)[:g.width*g.height]
	g.Clear()
}

// Size returns the number of columns and rows.
func (g *Grid) Size() (width, height int) { return g.width, g.height }

// Bounds returns the rectangle of all cells.
func (g *Grid) Bounds() image.Rectangle { return image.Rect(0, 0, g.width, g.height) }

// Row returns the cells of row y, to read or to change.
func (g *Grid) Row(y int) []Cell { return g.cells[y*g.width : (y+1)*g.width] }

// Clear blanks every cell.
func (g *Grid) Clear() {
	for i := range g.cells {
		g.cells[i] = Blank
	}
}

// Draw replaces cells with the picture, whose top left corner goes to column x of row y.
// Each cell takes [Glyphs.CellSize] pixels. What lies outside the grid is left out.
func (g *Grid) Draw(x, y int, picture *framebuffer.Buffer) {
	w, h := g.Glyphs.CellSize()
	area := image.Rect(x, y, x+picture.Width()/w, y+picture.Height()/h).Intersect(g.Bounds())
	for row := area.Min.Y; row < area.Max.Y; row++ {
		for column := area.Min.X; column < area.Max.X; column++ {
			top, bottom := picture.RGBAAt((column-x)*w, (row-y)*h), picture.RGBAAt((column-x)*w, (row-y)*h+h-1)
			cell := Blank
			if bottom.A > 127 {
				cell.Rune, cell.Foreground = '▄', RGB(bottom.R, bottom.G, bottom.B)
			}
			if top.A > 127 {
				cell.Rune, cell.Background, cell.Foreground = '▀', cell.Foreground, RGB(top.R, top.G, top.B)
			}
			g.Row(row)[column] = cell
		}
	}
}

// Text writes one line of text from column x of row y, and returns the column after it.
// Control characters are shown as escapes, and colours are fitted to the grid's Colors.
func (g *Grid) Text(x, y int, text string, style Style) int {
	for _, r := range printable.Text(text) {
		if image.Pt(x, y).In(g.Bounds()) {
			g.Row(y)[x] = Cell{Rune: r, Style: style}
		}
		x++
	}
	return x
}

// TextWidth returns the number of columns that [Grid.Text] takes for the text.
func TextWidth(text string) int { return new(Grid).Text(0, 0, text, Style{}) }
