package cells_test

import (
	"bytes"
	"image"
	"image/color"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"

	"example.com/termrast/internal/picturetest"
	"example.com/termrast/terminal/cells"
)

// scribble changes part of a grid at random.
func scribble(random *rand.Rand, grid *cells.Grid) {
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
		colors := [...]cells.Color{
			cells.Default, cells.Default, cells.Indexed(3), cells.Indexed(12), cells.Indexed(200), cells.RGB(1, 20, 255),
		}
		style := cells.Style{Foreground: colors[random.IntN(6)], Background: colors[random.IntN(6)]}
		style.Attributes = cells.Attributes(random.IntN(8) * random.IntN(2))
		grid.Text(random.IntN(width+2)-2, random.IntN(height+1), texts[random.IntN(len(texts))], style)
	}
}

func playScribbles(t *testing.T, seed uint64, glyphs cells.Glyphs, colors cells.Colors) {
	random := rand.New(rand.NewPCG(seed, uint64(glyphs)<<8|uint64(colors)))
	width, height := 1+random.IntN(40), 1+random.IntN(12)
	grid, screen := newGrid(glyphs, colors, width, height), vt.NewEmulator(width, height)
	_, _ = screen.WriteString([]string{"\x1b[41m?", "\x1b[?7l"}[seed%2])
	screen.SetScrollbackSize(10)
	grid.LooseGlyphs = seed%4 == 3
	var encoder cells.Encoder
	_, _ = screen.Write(encoder.Append(nil, grid))
	screen.ClearScrollback() // clearing the screen may save it there
	for range 20 {
		scribble(random, grid)
		encoder.Tolerance = random.IntN(2) * random.IntN(60)
		play(t, screen, encoder.Append(cells.AppendMove(nil, random.IntN(width), random.IntN(height)), grid), grid, encoder.Tolerance)
		again := encoder.Append(nil, grid)
		if encoder.Tolerance == 0 && len(again) > 0 {
			t.Fatalf("an unchanged grid was sent as %q", again)
		}
		play(t, screen, again, grid, encoder.Tolerance)
	}
}

func TestScreenFollowsGrid(t *testing.T) {
	everyMode(t, func(t *testing.T, glyphs cells.Glyphs, colors cells.Colors) {
		for seed := range uint64(4) {
			playScribbles(t, seed, glyphs, colors)
		}
	})
}

func FuzzScreenFollowsGrid(f *testing.F) {
	f.Add(uint64(100), uint8(0), uint8(0))
	f.Fuzz(func(t *testing.T, seed uint64, glyphs, colors uint8) {
		playScribbles(t, seed, cells.Glyphs(glyphs%5), allColors[colors%5])
	})
}

func TestInlineHasOnlyGlyphsColorsAndNewlines(t *testing.T) {
	style := regexp.MustCompile("\x1b\\[[0-9;]*m")
	everyMode(t, func(t *testing.T, glyphs cells.Glyphs, colors cells.Colors) {
		random, grid := rand.New(rand.NewPCG(1, 2)), newGrid(glyphs, colors, 30, 8)
		for range 10 {
			scribble(random, grid)
			out := cells.AppendInline(nil, grid)
			if rest := style.ReplaceAll(out, nil); bytes.ContainsAny(rest, "\x1b\r\x00") || bytes.Count(rest, []byte("\n")) != 8 {
				t.Fatalf("got %q", out)
			}
			play(t, vt.NewEmulator(30, 9), bytes.ReplaceAll(out, []byte("\n"), []byte("\r\n")), grid, 0)
		}
	})
}

func TestDamageRewritesTextAndSparesThePicture(t *testing.T) {
	var encoder cells.Encoder
	grid, screen := newGrid(cells.HalfBlock, cells.FullColor, 30, 1), vt.NewEmulator(30, 1)
	grid.Text(0, 0, "erased", cells.Style{})
	grid.Text(10, 0, "a b", cells.Style{})
	_, _ = screen.Write(encoder.Append(nil, grid))
	_, _ = screen.WriteString("\x1b[1;9H########")
	encoder.Damage(image.Rect(8, 0, 16, 1))
	grid.Text(0, 0, "      ", cells.Style{})
	_, _ = screen.Write(encoder.Append(nil, grid))
	if got, want := strings.TrimRight(screen.String(), " "), "        ##a#b###"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestStringIsABlockOfFixedWidth(t *testing.T) {
	everyMode(t, func(t *testing.T, glyphs cells.Glyphs, colors cells.Colors) {
		random, grid := rand.New(rand.NewPCG(1, 2)), newGrid(glyphs, colors, 30, 8)
		for range 10 {
			scribble(random, grid)
			lines := strings.Split(grid.String(), "\n")
			if len(lines) != 8 || slices.ContainsFunc(lines, func(line string) bool { return ansi.StringWidth(line) != 30 }) {
				t.Fatalf("got %q", lines)
			}
			play(t, vt.NewEmulator(30, 8), []byte(strings.Join(lines, "\r\n")), grid, 0)
		}
	})
}
