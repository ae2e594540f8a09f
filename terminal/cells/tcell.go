package cells

import (
	"slices"

	"github.com/gdamore/tcell/v2"
)

// CopyTo sets the cells of a tcell screen, with the grid's top left corner at column x of row y.
// It touches nothing outside that rectangle, and leaves calling Show to the caller.
func (g *Grid) CopyTo(screen tcell.Screen, x, y int) {
	for row := range g.height {
		cells := g.Row(row)
		for column := range cells {
			cell := &cells[column]
			if cell.Rune == Covered {
				continue
			}
			marks := cell.Marks[:]
			if end := slices.Index(marks, 0); end >= 0 {
				marks = marks[:end]
			}
			screen.SetContent(x+column, y+row, cell.Rune, marks, cell.tcell())
		}
	}
}

func (s Style) tcell() tcell.Style {
	style := tcell.StyleDefault.Foreground(s.Foreground.tcell()).Background(s.Background.tcell())
	return style.Bold(s.Attributes&Bold != 0).Dim(s.Attributes&Dim != 0).Reverse(s.Attributes&Reverse != 0)
}

func (c Color) tcell() tcell.Color {
	if n, ok := c.Index(); ok {
		return tcell.PaletteColor(int(n))
	}
	if r, g, b, ok := c.RGB(); ok {
		return tcell.NewRGBColor(int32(r), int32(g), int32(b))
	}
	return tcell.ColorDefault
}
