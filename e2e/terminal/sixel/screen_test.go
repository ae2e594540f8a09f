package sixel_test

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"regexp"
	"strconv"
	"testing"

	peer "github.com/charmbracelet/x/ansi/sixel"

	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/picturetest"
	"example.com/termrast/terminal/sixel"
)

// screen is the graphics of a terminal. Pixels that show its background are transparent.
type screen struct {
	*image.RGBA
	cell, cursor image.Point
}

var command = regexp.MustCompile("^\x1b(?:\\[(\\d*);?(\\d*)([HX])|P0;1q([^\x1b]*)\x1b\\\\)")

// The decoder loses the characters that directly follow a repeat, so it is given a newline, which means nothing, after each.
var repeat = regexp.MustCompile(`!\d+.`)

// play acts on cursor moves, erasures and sixel images, which an independent decoder reads.
func (s *screen) play(t *testing.T, stream []byte) {
	t.Helper()
	number := func(text []byte) int {
		n, _ := strconv.Atoi(string(text))
		return max(n, 1)
	}
	for len(stream) > 0 {
		match := command.FindSubmatch(stream)
		if match == nil {
			t.Fatalf("unknown command at %.40q", stream)
		}
		stream = stream[len(match[0]):]
		switch string(match[3]) {
		case "H":
			s.cursor = image.Pt((number(match[2])-1)*s.cell.X, (number(match[1])-1)*s.cell.Y)
		case "X":
			draw.Draw(s, image.Rect(0, 0, number(match[1])*s.cell.X, s.cell.Y).Add(s.cursor), image.Transparent, image.Point{}, draw.Src)
		default:
			decoded, err := new(peer.Decoder).Decode(bytes.NewReader(repeat.ReplaceAll(match[4], []byte("$0\n"))))
			if err != nil {
				t.Fatal(err)
			}
			draw.Draw(s, decoded.Bounds().Add(s.cursor), decoded, image.Point{}, draw.Over)
		}
	}
}

func decodeStill(t *testing.T, encoder *sixel.Encoder, picture *framebuffer.Buffer) *screen {
	t.Helper()
	s := &screen{RGBA: image.NewRGBA(picture.Rect.Inset(-8))}
	s.play(t, encoder.AppendStill(nil, picture))
	return s
}

// compare checks that just the opaque pixels are painted, and returns the mean and greatest error in them.
// Pixels in the backdrop's colour may stand for transparent ones.
func (s *screen) compare(t *testing.T, backdrop color.RGBA, want func(x, y int) color.RGBA) (mean float64, worst int) {
	t.Helper()
	var sum, count int
	for y := s.Rect.Min.Y; y < s.Rect.Max.Y; y++ {
		for x := s.Rect.Min.X; x < s.Rect.Max.X; x++ {
			got, want := s.RGBAAt(x, y), want(x, y)
			if want.A == 0 && got.A != 0 {
				want = backdrop
			}
			if got.A != want.A {
				t.Fatalf("pixel %d,%d is %v, want %v", x, y, got, want)
			}
			if got.A != 0 {
				gap := picturetest.Gap(got, want)
				sum, count, worst = sum+gap, count+1, max(worst, gap)
			}
		}
	}
	return float64(sum) / float64(max(count, 1)), worst
}
