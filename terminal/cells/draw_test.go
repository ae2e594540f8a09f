package cells

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/picturetest"
)

var (
	black, white = color.RGBA{0, 0, 0, 255}, color.RGBA{255, 255, 255, 255}
	orange       = color.RGBA{240, 120, 20, 255}
)

// drawn returns a grid that just holds the picture.
func drawn(grid Grid, picture *framebuffer.Buffer) *Grid {
	across, down := grid.Glyphs.CellSize()
	grid.Resize(picture.Width()/across, picture.Height()/down)
	grid.Draw(0, 0, picture)
	return &grid
}

func plain(width, height int, c color.RGBA) *framebuffer.Buffer {
	return picturetest.Paint(width, height, func(_, _ int) color.RGBA { return c })
}

// defaultInk tells the terminal's own foreground from its own background.
const defaultInk Color = 1

// pixelAt returns the colour that a grid of blocks shows for a pixel.
func pixelAt(grid *Grid, x, y int) Color {
	across, down := grid.Glyphs.CellSize()
	cell := grid.Row(y / down)[x/across]
	if picturetest.Blocks[string(cell.Rune)]>>(y%down*6/down*2+x%across)&1 != 0 {
		return max(cell.Foreground, defaultInk)
	}
	return cell.Background
}

func TestBlocksShowEveryTwoColorPattern(t *testing.T) {
	for _, glyphs := range []Glyphs{HalfBlock, Quadrant, Sextant} {
		across, down := glyphs.CellSize()
		for _, other := range []color.RGBA{{}, {0, 0, 90, 255}} {
			picture := picturetest.Paint(64*across, down, func(x, y int) color.RGBA {
				return []color.RGBA{other, orange}[x/across>>(y*across+x%across)&1]
			})
			grid := drawn(Grid{Glyphs: glyphs, Backdrop: white}, picture)
			for i, pixel := range picture.Words() {
				x, y := i%picture.Width(), i/picture.Width()
				if got := pixelAt(grid, x, y); got != colorOf(pixel) {
					t.Fatalf("%v: pixel %d,%d is %x, want %x", glyphs, x, y, got, pixel)
				}
			}
		}
	}
}

func TestSplitLeavesTheLeastError(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		pixels := make([]uint32, 4+2*random.IntN(2))
		for i := range pixels {
			pixels[i] = random.Uint32() | 0x010101*uint32(random.IntN(2)*255)
		}
		errorOf := func(mask uint) (squares float64) {
			for shift := 0; shift < 24; shift += 8 {
				var sums, counts [2]float64
				for k, pixel := range pixels {
					sums[mask>>k&1] += float64(pixel >> shift & 0xff)
					counts[mask>>k&1]++
				}
				for k, pixel := range pixels {
					miss := float64(pixel>>shift&0xff) - sums[mask>>k&1]/counts[mask>>k&1]
					squares += miss * miss
				}
			}
			return squares
		}
		best, _, _ := bestSplit(pixels)
		for mask := range uint(1) << len(pixels) {
			if errorOf(mask) < errorOf(best)-1e-6 {
				t.Fatalf("%x: mask %b beats %b", pixels, mask, best)
			}
		}
	}
}

func TestTransparentIsTheTerminalsBackground(t *testing.T) {
	everyMode(t, func(t *testing.T, glyphs Glyphs, colors Colors) {
		grid := drawn(Grid{Glyphs: glyphs, Colors: colors, Backdrop: white}, plain(12, 12, orange))
		grid.Draw(0, 0, framebuffer.New(12, 12))
		if out := string(AppendInline(nil, grid)); strings.Trim(out, "\n") != "" {
			t.Errorf("got %q", out)
		}
	})
}

func TestRimsBlendWithAKnownBackdropAndLeaveNoFringeOtherwise(t *testing.T) {
	picture := plain(1, 2, color.RGBA{150, 0, 0, 150})
	for backdrop, want := range map[color.RGBA]Color{{}: RGB(255, 0, 0), white: RGB(255, 105, 105), black: RGB(150, 0, 0)} {
		if got := pixelAt(drawn(Grid{Backdrop: backdrop}, picture), 0, 0); got != want {
			t.Errorf("on %v: got %x, want %x", backdrop, got, want)
		}
	}
}

func TestGreysStayGreyAndKeepTheirOrder(t *testing.T) {
	for colors, levels := range map[Colors]int{Colors256: 28, Colors16: 9, Colors8: 5} {
		var sums []int
		for level := range 256 {
			grid, sum := drawn(Grid{Colors: colors}, plain(2, 2, color.RGBA{uint8(level), uint8(level), uint8(level), 255})), 0
			for i := range 4 {
				shown := pixelAt(grid, i%2, i/2)
				if c := rgba(shown); c.R != c.G || c.G != c.B || int(uint8(shown)) >= colors.entries() {
					t.Fatalf("grey %d is entry %d of %v", level, uint8(shown), colors)
				}
				sum += int(rgba(shown).G)
			}
			sums = append(sums, sum)
		}
		if steps := slices.Compact(sums); !slices.IsSorted(steps) || len(steps) < levels {
			t.Errorf("%v colours give the steps %v", colors, steps)
		}
	}
}

func TestPaletteColorsAreNotDithered(t *testing.T) {
	for n := range uint8(216) {
		grid := drawn(Grid{Colors: Colors256}, plain(2, 2, rgba(Indexed(16+n))))
		for i := range 4 {
			if got := pixelAt(grid, i%2, i/2); picturetest.Gap(rgba(got), rgba(Indexed(16+n))) > 3 {
				t.Fatalf("entry %d became %d", 16+n, uint8(got))
			}
		}
	}
}

func TestDitherStandsStillAsAShapeMoves(t *testing.T) {
	everyMode(t, func(t *testing.T, glyphs Glyphs, colors Colors) {
		at := func(left int) *Grid {
			return drawn(Grid{Glyphs: glyphs, Colors: colors}, picturetest.Paint(40, 24, func(x, y int) color.RGBA {
				if image.Pt(x-left, y).In(image.Rect(0, 1, 30, 23)) {
					return color.RGBA{115, 70, 155, 255}
				}
				return color.RGBA{}
			}))
		}
		if a, b := at(1).Row(3)[6:12], at(2).Row(3)[6:12]; !slices.Equal(a, b) {
			t.Errorf("%x became %x", a, b)
		}
	})
}

func TestShapesShowWithoutColorOnAnyBackground(t *testing.T) {
	for _, glyphs := range allGlyphs {
		across, down := glyphs.CellSize()
		for _, backdrop := range []color.RGBA{{}, black, white} {
			for _, paint := range []color.RGBA{black, white} {
				plain := Grid{Glyphs: glyphs, Colors: NoColor, Backdrop: backdrop}
				grid := drawn(plain, picturetest.Paint(9*across, 5*down, func(x, y int) color.RGBA {
					if image.Pt(x/across, y/down).In(image.Rect(1, 1, 8, 4)) {
						return paint
					}
					return color.RGBA{}
				}))
				out := string(AppendInline(nil, grid))
				if grid.Row(2)[1].blank() || grid.Row(2)[7].blank() || slices.Contains(grid.Row(1)[1:8], Blank) ||
					strings.Contains(out, "\x1b") {
					t.Errorf("%v, %v on %v:\n%s", glyphs, paint, backdrop, out)
				}
			}
		}
	}
}

func TestBrailleShowsEachDot(t *testing.T) {
	for i, want := range []rune("⠁⠈⠂⠐⠄⠠⡀⢀") {
		picture := framebuffer.New(2, 4)
		picture.SetRGBA(i%2, i/2, color.RGBA{A: 100})
		if got := drawn(Grid{Glyphs: Braille}, picture).Row(0)[0].Rune; got != want {
			t.Errorf("dot %d is %c, want %c", i, got, want)
		}
	}
}

func TestInkStandsOutFromTheBackground(t *testing.T) {
	for _, colors := range allColors[:len(allColors)-1] {
		for _, same := range []color.RGBA{black, white} {
			cell := drawn(Grid{Glyphs: ASCII, Colors: colors, Backdrop: same}, plain(2, 4, same)).Row(0)[0]
			if cell.Rune == ' ' || picturetest.Gap(rgba(cell.Foreground), same) < 90 {
				t.Errorf("%v on itself in %v colours is %x", same, colors, cell)
			}
		}
	}
}

func TestLinesOnOpaquePaper(t *testing.T) {
	for _, paper := range []color.RGBA{black, white} {
		picture := picturetest.Paint(6, 12, func(_, y int) color.RGBA { return []color.RGBA{paper, orange}[1<<5>>y&1] })
		if got := string(AppendInline(nil, drawn(Grid{Glyphs: Braille, Colors: NoColor}, picture))); got != "\n⠒⠒⠒\n\n" {
			t.Errorf("on %v: got %q", paper, got)
		}
		if got := drawn(Grid{Glyphs: Braille}, picture).Row(0)[0].Background; rgba(got) != paper {
			t.Errorf("the paper %v became %x", paper, got)
		}
	}
}

func TestASCIIFollowsEdgesAndLines(t *testing.T) {
	for degrees, strokes := range map[float64]string{0: `-_"`, 55: `/`, 90: `|`, 125: `\`} {
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		for _, thickness := range []float64{1, 100} {
			out := AppendInline(nil, drawn(Grid{Glyphs: ASCII, Colors: NoColor}, picturetest.Paint(40, 40, func(x, y int) color.RGBA {
				distance := float64(x-21)*sin + float64(y-21)*cos
				level := uint8(255 * max(min(distance+1, thickness-distance, 1), 0))
				return color.RGBA{level, level, level, level}
			})))
			right, all := 0, 0
			for _, r := range string(out) {
				if strings.ContainsRune(`-_"/|\`, r) {
					all++
				}
				right += strings.Count(strokes, string(r))
			}
			if right < 9 || right < all-2 {
				t.Errorf("at %v°:\n%s", degrees, out)
			}
		}
	}
}

func TestOnlyGentleSlopesAreDithered(t *testing.T) {
	for slope, want := range map[int]bool{1: true, 32: false} {
		grid := drawn(Grid{Colors: Colors16}, picturetest.Paint(256/slope, 2, func(x, _ int) color.RGBA {
			return color.RGBA{uint8(x * slope), uint8(x * slope), uint8(x * slope), 255}
		}))
		if got := slices.ContainsFunc(grid.Row(0), func(c Cell) bool { return c.Rune != ' ' }); got != want {
			t.Errorf("at %d levels a cell, dithered is %v", slope, got)
		}
	}
}

func TestColorsShareSequences(t *testing.T) {
	var grid Grid
	grid.Resize(4, 1)
	red := Style{Background: Indexed(1)}
	copy(grid.Row(0), []Cell{
		{Rune: ' ', Style: red}, {Rune: ' ', Style: red},
		{Rune: '▀', Style: Style{Foreground: Indexed(2), Background: Indexed(1)}}, {Rune: '▀', Style: Style{Foreground: Indexed(3)}},
	})
	if got, want := string(AppendInline(nil, &grid)), "\x1b[41;32m  ▀\x1b[0;33m▀\x1b[m\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWhiteShowsOnWhiteInFewColors(t *testing.T) {
	if got := pixelAt(drawn(Grid{Colors: Colors16, Backdrop: white}, plain(2, 2, white)), 1, 0); got != Indexed(7) {
		t.Errorf("white is %x", got)
	}
}
