package cells

import (
	"strings"
	"testing"

	"example.com/termrast/internal/picturetest"
)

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

func TestLooseGlyphsLeaveNoTicksAndNoSeams(t *testing.T) {
	var encoder Encoder
	grid := newGrid(HalfBlock, FullColor, 30, 1)
	grid.LooseGlyphs = true
	grid.Row(0)[0].setBlock('▀', Indexed(1), Indexed(2))
	if got := string(encoder.Append(nil, grid)); !strings.Contains(got, "\x1b[32;41m▄") {
		t.Errorf("a cell of two colours is %q", got)
	}
	grid.Clear()
	if got, want := string(encoder.Append(nil, grid)), "\x1b[H  "; got != want {
		t.Errorf("got %q, want %q, which erases the next cell too", got, want)
	}
}

func TestDefaultColorsComeBackByAReset(t *testing.T) {
	red, green := Indexed(1), Indexed(2)
	for want, styles := range map[string][2]Style{
		"\x1b[31;42ma\x1b[0;31ma\x1b[m": {{Foreground: red, Background: green}, {Foreground: red}},
		"\x1b[31;42ma\x1b[0;42ma\x1b[m": {{Foreground: red, Background: green}, {Background: green}},
	} {
		grid := newGrid(HalfBlock, Colors16, 2, 1)
		for x, style := range styles {
			grid.Text(x, 0, "a", style)
		}
		if got := grid.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
