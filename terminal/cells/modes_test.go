package cells

import (
	"fmt"
	"image/color"
	"testing"
)

var (
	allGlyphs = []Glyphs{HalfBlock, Quadrant, Sextant, Braille, ASCII}
	allColors = []Colors{FullColor, Colors256, Colors16, Colors8, NoColor}
)

func rgba(c Color) color.RGBA {
	r, g, b, _ := c.RGB()
	return color.RGBA{r, g, b, 255}
}

func newGrid(glyphs Glyphs, colors Colors, width, height int) *Grid {
	grid := &Grid{Glyphs: glyphs, Colors: colors}
	grid.Resize(width, height)
	return grid
}

// everyMode runs a test for each glyph set at each colour depth.
func everyMode(t *testing.T, test func(*testing.T, Glyphs, Colors)) {
	for _, glyphs := range allGlyphs {
		for _, colors := range allColors {
			t.Run(fmt.Sprint(glyphs, "/", colors), func(t *testing.T) { test(t, glyphs, colors) })
		}
	}
}
