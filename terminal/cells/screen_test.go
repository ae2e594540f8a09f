package cells

import (
	"fmt"
	"image/color"
	"math/bits"
	"strings"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"

	"example.com/termrast/internal/picturetest"
)

var (
	allGlyphs = []Glyphs{HalfBlock, Quadrant, Sextant, Braille, ASCII}
	allColors = []Colors{FullColor, Colors256, Colors16, Colors8, NoColor}
)

// defaultInk tells the terminal's own foreground from its own background in a look.
const defaultInk Color = 1

// A look is what a cell shows, whichever way it was written: colours for 2×6 parts of it, and any text.
type look struct {
	parts      [12]Color
	text       string
	attributes Attributes
}

// shapes gives the parts that each block fills. The quadrants and the ends of the sextants are from the Unicode charts.
var shapes = func() map[string]uint {
	const upperLeft, upperRight, lowerLeft, lowerRight = 0o25, 0o52, 0o2500, 0o5200
	shapes := map[string]uint{
		" ": 0, "█": 0o7777, "▀": 0o77, "▄": 0o7700, "▌": upperLeft | lowerLeft, "▐": upperRight | lowerRight,
		"▘": upperLeft, "▝": upperRight, "▖": lowerLeft, "▗": lowerRight, "▚": upperLeft | lowerRight, "▞": upperRight | lowerLeft,
		"▟": 0o7777 ^ upperLeft, "▙": 0o7777 ^ upperRight, "▜": 0o7777 ^ lowerLeft, "▛": 0o7777 ^ lowerRight,
	}
	r := '\U0001fb00'
	for mask := uint(1); mask < 63; mask++ {
		if mask == 0b010101 || mask == 0b101010 {
			continue
		}
		for rest := mask; rest != 0; rest &= rest - 1 {
			k := bits.TrailingZeros(rest)
			shapes[string(r)] |= 0b101 << (k/2*4 + k%2)
		}
		r++
	}
	return shapes
}()

func newLook(text string, style Style) look {
	l := look{attributes: style.Attributes}
	shape, isBlock := shapes[text]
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

func lookOf(c Cell) look {
	return newLook(strings.TrimRight(string(c.Rune)+string(c.Marks[:]), "\x00"), c.Style)
}

func lookOnScreen(c *uv.Cell) look {
	convert := func(c color.Color) Color {
		switch c := c.(type) {
		case nil:
			return Default
		case ansi.BasicColor:
			return Indexed(uint8(c))
		case ansi.IndexedColor:
			return Indexed(uint8(c))
		}
		r, g, b, _ := c.RGBA()
		return RGB(uint8(r>>8), uint8(g>>8), uint8(b>>8))
	}
	style := Style{Foreground: convert(c.Style.Fg), Background: convert(c.Style.Bg)}
	for theirs, ours := range map[uint8]Attributes{uv.AttrBold: Bold, uv.AttrFaint: Dim, uv.AttrReverse: Reverse} {
		if c.Style.Attrs&theirs != 0 {
			style.Attributes |= ours
		}
	}
	return newLook(c.Content, style)
}

func rgba(c Color) color.RGBA {
	if c&indexed != 0 {
		c = paletteColor(uint8(c))
	}
	return color.RGBA{uint8(c), uint8(c >> 8), uint8(c >> 16), 255}
}

func (l look) matches(other look, tolerance int) bool {
	for i, a := range l.parts {
		if b := other.parts[i]; a != b && (a&b&direct == 0 || picturetest.Gap(rgba(a), rgba(b)) > tolerance) {
			return false
		}
	}
	return l.text == other.text && l.attributes == other.attributes
}

// play writes bytes to the screen and checks that it then shows the grid.
func play(t *testing.T, screen *vt.Emulator, stream []byte, grid *Grid, tolerance int) {
	t.Helper()
	if _, err := screen.Write(stream); err != nil {
		t.Fatal(err)
	}
	for y := range grid.height {
		for x, cell := range grid.Row(y) {
			if cell.Rune == Covered {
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
