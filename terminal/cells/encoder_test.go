package cells

import (
	"bytes"
	"image"
	"image/color"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/x/vt"

	"example.com/termrast/internal/picturetest"
)

// scribble changes part of a grid at random.
func scribble(random *rand.Rand, grid *Grid) {
	width, height := grid.Size()
	across, down := grid.Glyphs.CellSize()
	grid.Backdrop = color.RGBA{30, 40, 50, uint8(255 * random.IntN(2))}
	switch random.IntN(6) {
	case 0:
		grid.Clear()
	case 1:
		grid.Draw(0, 0, picturetest.Scenes[random.IntN(2)].Frames(2, width*across, height*down)[random.IntN(2)])
	default:
		patches := picturetest.Patches(random, random.IntN(2*width*across), random.IntN(2*height*down), 1+random.IntN(6))
		grid.Draw(random.IntN(width+2)-2, random.IntN(height+2)-2, patches)
	}
	for range random.IntN(4) {
		texts := [...]string{"a b", "日本語", "x字", "e\u0301!", "▀█▄", "              ", "\x1b[2J"}
		colors := [...]Color{Default, Default, Indexed(3), Indexed(12), Indexed(200), RGB(1, 20, 255)}
		style := Style{colors[random.IntN(6)], colors[random.IntN(6)], Attributes(random.IntN(8) * random.IntN(2))}
		grid.Text(random.IntN(width+2)-2, random.IntN(height+1), texts[random.IntN(len(texts))], style)
	}
}

func playScribbles(t *testing.T, seed uint64, glyphs Glyphs, colors Colors) {
	random := rand.New(rand.NewPCG(seed, uint64(glyphs)<<8|uint64(colors)))
	width, height := 1+random.IntN(40), 1+random.IntN(12)
	grid, screen := newGrid(glyphs, colors, width, height), vt.NewEmulator(width, height)
	_, _ = screen.WriteString([]string{"\x1b[41m?", "\x1b[?7l"}[seed%2])
	screen.SetScrollbackSize(10)
	var encoder Encoder
	_, _ = screen.Write(encoder.Append(nil, grid))
	screen.ClearScrollback() // clearing the screen may save it there
	for range 20 {
		scribble(random, grid)
		encoder.Tolerance = random.IntN(2) * random.IntN(60)
		play(t, screen, encoder.Append(AppendMove(nil, random.IntN(width), random.IntN(height)), grid), grid, encoder.Tolerance)
		if again := encoder.Append(nil, grid); encoder.Tolerance == 0 && len(again) > 0 {
			t.Fatalf("an unchanged grid was sent as %q", again)
		} else {
			play(t, screen, again, grid, encoder.Tolerance)
		}
	}
}

func TestScreenFollowsGrid(t *testing.T) {
	everyMode(t, func(t *testing.T, glyphs Glyphs, colors Colors) {
		for seed := range uint64(4) {
			playScribbles(t, seed, glyphs, colors)
		}
	})
}

func FuzzScreenFollowsGrid(f *testing.F) {
	f.Add(uint64(100), uint8(0), uint8(0))
	f.Fuzz(func(t *testing.T, seed uint64, glyphs, colors uint8) {
		playScribbles(t, seed, Glyphs(glyphs%5), allColors[colors%5])
	})
}

func TestInlineHasOnlyGlyphsColorsAndNewlines(t *testing.T) {
	style := regexp.MustCompile("\x1b\\[[0-9;]*m")
	everyMode(t, func(t *testing.T, glyphs Glyphs, colors Colors) {
		random, grid := rand.New(rand.NewPCG(1, 2)), newGrid(glyphs, colors, 30, 8)
		for range 10 {
			scribble(random, grid)
			out := AppendInline(nil, grid)
			if rest := style.ReplaceAll(out, nil); bytes.ContainsAny(rest, "\x1b\r\x00") || bytes.Count(rest, []byte("\n")) != 8 {
				t.Fatalf("got %q", out)
			}
			play(t, vt.NewEmulator(30, 9), bytes.ReplaceAll(out, []byte("\n"), []byte("\r\n")), grid, 0)
		}
	})
}

func TestFewestBytes(t *testing.T) {
	red, blue := RGB(255, 0, 0), RGB(0, 0, 255)
	text := func(x, y int, s string) func(*Grid) { return func(g *Grid) { g.Text(x, y, s, Style{}) } }
	for _, test := range []struct {
		name          string
		before, after func(*Grid)
		want          string
	}{
		{"short gap", text(0, 0, "abcd"), text(0, 0, "xbcy"), "\x1b[Hxbcy"},
		{"long gap", text(0, 1, "abcdefg"), text(0, 1, "xbcdefy"), "\x1b[2Hx\x1b[5Cy"},
		{"next line", text(0, 0, ""), func(g *Grid) { text(3, 0, "a")(g); text(0, 1, "b")(g) }, "\x1b[1;4Ha\r\nb"},
		{"end of line", text(0, 0, "abcdefg"), text(0, 0, "a"), "\x1b[1;2H\x1b[K"},
		{"middle of line", text(0, 0, strings.Repeat("a", 20)), text(19, 0, "a"), "\x1b[H\x1b[19X"},
		{"two colours", text(0, 0, ""), func(g *Grid) {
			for x, pair := range [][2]Color{{red, blue}, {blue, red}, {blue, blue}} {
				g.Row(0)[x].setBlock('▀', pair[0], pair[1])
			}
		}, "\x1b[H\x1b[38;2;255;0;0;48;2;0;0;255m▀▄ \x1b[m"},
	} {
		var encoder Encoder
		grid := newGrid(HalfBlock, FullColor, 30, 3)
		test.before(grid)
		encoder.Append(nil, grid)
		grid.Clear()
		test.after(grid)
		if got := string(encoder.Append(nil, grid)); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestToleranceSavesBytes(t *testing.T) {
	sent := func(tolerance int) (n int) {
		encoder, grid := Encoder{Tolerance: tolerance}, newGrid(HalfBlock, FullColor, 100, 25)
		for _, frame := range picturetest.Balls.Frames(8, 100, 50) {
			grid.Draw(0, 0, frame)
			n += len(encoder.Append(nil, grid))
		}
		return n
	}
	if exact, loose := sent(0), sent(12); loose > exact/2 {
		t.Errorf("%d bytes with a tolerance, %d without", loose, exact)
	}
}

func TestDamageRewritesTextAndSparesThePicture(t *testing.T) {
	var encoder Encoder
	grid, screen := newGrid(HalfBlock, FullColor, 30, 1), vt.NewEmulator(30, 1)
	grid.Text(0, 0, "erased", Style{})
	grid.Text(10, 0, "a b", Style{})
	_, _ = screen.Write(encoder.Append(nil, grid))
	_, _ = screen.WriteString("\x1b[1;9H########")
	encoder.Damage(image.Rect(8, 0, 16, 1))
	grid.Text(0, 0, "      ", Style{})
	_, _ = screen.Write(encoder.Append(nil, grid))
	if got, want := strings.TrimRight(screen.String(), " "), "        ##a#b###"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestResetAndResizeRedraw(t *testing.T) {
	var encoder Encoder
	grid := newGrid(HalfBlock, FullColor, 4, 2)
	for _, change := range []func(){func() {}, encoder.Reset, func() { grid.Resize(2, 4) }} {
		change()
		grid.Text(0, 0, "a", Style{})
		if got, want := string(encoder.Append(nil, grid)), "\x1b[m\x1b[2J\x1b[Ha"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	everyMode(t, func(t *testing.T, glyphs Glyphs, colors Colors) {
		var (
			encoder Encoder
			out     = make([]byte, 0, 1<<16)
			grid    = newGrid(glyphs, colors, 30, 10)
			frames  = picturetest.Balls.Frames(3, 60, 40)
		)
		if n := testing.AllocsPerRun(2, func() {
			for _, frame := range frames {
				grid.Draw(0, 0, frame)
				grid.Text(0, 9, "12 fps · 牛.obj", Style{Foreground: RGB(200, 100, 0)})
				out = encoder.Append(out[:0], grid)
			}
		}); n > 0 {
			t.Errorf("%v allocations", n)
		}
	})
}
