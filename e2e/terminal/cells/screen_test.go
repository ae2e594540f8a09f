package cells_test

import (
	"fmt"
	"image/color"
	"strings"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"

	"example.com/termrast/internal/picturetest"
	"example.com/termrast/terminal/cells"
)

var (
	allGlyphs = []cells.Glyphs{cells.HalfBlock, cells.Quadrant, cells.Sextant, cells.Braille, cells.ASCII}
	allColors = []cells.Colors{cells.FullColor, cells.Colors256, cells.Colors16, cells.Colors8, cells.NoColor}
)

// defaultInk tells the terminal's own foreground from its own background in a look.
const defaultInk cells.Color = 1

// A look is what a cell shows, whichever way it was written: colours for 2×6 parts of it, and any text.
type look struct {
	parts      [12]cells.Color
	text       string
	attributes cells.Attributes
}

func newLook(text string, style cells.Style) look {
	l := look{attributes: style.Attributes}
	shape, isBlock := picturetest.Blocks[text]
	if !isBlock || style.Attributes != 0 {
		l.text, shape = text, 1
	}
	for i := range l.parts {
		l.parts[i] = style.Background
		if shape>>i&1 != 0 {
			l.parts[i] = max(style.Foreground, defaultInk)
		}
	}
	return l
}

func lookOf(c cells.Cell) look {
	return newLook(strings.TrimRight(string(c.Rune)+string(c.Marks[:]), "\x00"), c.Style)
}

func lookOnScreen(c *uv.Cell) look {
	convert := func(c color.Color) cells.Color {
		switch c := c.(type) {
		case nil:
			return cells.Default
		case ansi.BasicColor:
			return cells.Indexed(uint8(c))
		case ansi.IndexedColor:
			return cells.Indexed(uint8(c))
		}
		r, g, b, _ := c.RGBA()
		return cells.RGB(uint8(r>>8), uint8(g>>8), uint8(b>>8))
	}
	style := cells.Style{Foreground: convert(c.Style.Fg), Background: convert(c.Style.Bg)}
	for theirs, ours := range map[uint8]cells.Attributes{uv.AttrBold: cells.Bold, uv.AttrFaint: cells.Dim, uv.AttrReverse: cells.Reverse} {
		if c.Style.Attrs&theirs != 0 {
			style.Attributes |= ours
		}
	}
	return newLook(c.Content, style)
}

// near reports whether two colours are cells.RGB and differ by at most tolerance.
func near(a, b cells.Color, tolerance int) bool {
	direct := func(c cells.Color) (color.RGBA, bool) {
		r, g, b, _ := c.RGB()
		return color.RGBA{r, g, b, 255}, c == cells.RGB(r, g, b)
	}
	first, firstOK := direct(a)
	second, secondOK := direct(b)
	return firstOK && secondOK && picturetest.Gap(first, second) <= tolerance
}

func (l look) matches(other look, tolerance int) bool {
	for i, a := range l.parts {
		if b := other.parts[i]; a != b && !near(a, b, tolerance) {
			return false
		}
	}
	return l.text == other.text && l.attributes == other.attributes
}

// play writes bytes to the screen and checks that it then shows the grid.
func play(t *testing.T, screen *vt.Emulator, stream []byte, grid *cells.Grid, tolerance int) {
	t.Helper()
	if _, err := screen.Write(stream); err != nil {
		t.Fatal(err)
	}
	for y := range grid.Bounds().Dy() {
		for x, cell := range grid.Row(y) {
			if cell.Rune == cells.Covered {
				continue
			}
			if got, want := lookOnScreen(screen.CellAt(x, y)), lookOf(cell); !got.matches(want, tolerance) {
				t.Fatalf("cell %d,%d shows %x, want %x, after %q", x, y, got, want, stream)
			}
		}
	}
	if screen.ScrollbackLen() > 0 {
		t.Fatalf("the screen scrolled after %q", stream)
	}
}

func newGrid(glyphs cells.Glyphs, colors cells.Colors, width, height int) *cells.Grid {
	grid := &cells.Grid{Glyphs: glyphs, Colors: colors}
	grid.Resize(width, height)
	return grid
}

// everyMode runs a test for each glyph set at each colour depth.
func everyMode(t *testing.T, test func(*testing.T, cells.Glyphs, cells.Colors)) {
	for _, glyphs := range allGlyphs {
		for _, colors := range allColors {
			t.Run(fmt.Sprint(glyphs, "/", colors), func(t *testing.T) { test(t, glyphs, colors) })
		}
	}
}
