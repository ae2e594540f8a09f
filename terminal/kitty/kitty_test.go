package kitty

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/picturetest"
	"example.com/termrast/terminal/cells"
)

// check compares a placement whose first cell is at corner with the picture stretched over an area.
func (p *placement) check(t *testing.T, corner image.Point, picture *framebuffer.Buffer, area image.Rectangle) {
	t.Helper()
	columns, rows, size := p.number("c"), p.number("r"), p.picture.Rect.Size()
	if size.X*area.Dx() != columns*picture.Width() || size.Y*area.Dy() != rows*picture.Height() {
		t.Fatalf("%v is not at the scale of %v in %v", p.keys, picture.Rect, area)
	}
	corner = corner.Sub(area.Min)
	offset := image.Pt(corner.X*picture.Width()/area.Dx(), corner.Y*picture.Height()/area.Dy())
	shown := image.NewRGBA(picture.Rect)
	draw.Draw(shown, p.picture.Rect.Add(offset), p.picture, image.Point{}, draw.Src)
	for y := range picture.Height() {
		for x := range picture.Width() {
			if got, want := shown.RGBAAt(x, y), picture.RGBAAt(x, y); got.A != want.A || picturetest.Gap(got, want) > 1 {
				t.Fatalf("pixel %d,%d is %v, want %v", x, y, got, want)
			}
		}
	}
}

func TestFramesReplaceEachOther(t *testing.T) {
	var (
		random  = rand.New(rand.NewPCG(1, 2))
		encoder Encoder
		s       screen
		lastID  int
	)
	for range 60 {
		area := image.Rect(0, 0, 1+random.IntN(12), 1+random.IntN(8)).Add(image.Pt(random.IntN(3), random.IntN(3)))
		picture := framebuffer.New(area.Dx()*8+random.IntN(2), area.Dy()*16+random.IntN(2))
		patch := image.Rect(random.IntN(picture.Width()), random.IntN(picture.Height()), random.IntN(99), random.IntN(99))
		draw.Draw(picture, patch, picturetest.Patches(random, 99, 99, 50), image.Point{}, draw.Src)
		picture.SetRGBA(patch.Min.X, patch.Min.Y, color.RGBA{A: 255})
		s.play(t, encoder.AppendFrame(nil, picture, area, nil))
		if len(s.placements) != 1 {
			t.Fatalf("%d pictures are on the screen", len(s.placements))
		}
		for id, p := range s.placements {
			if id == lastID || p.keys["C"] != "1" || p.number("z") < 0 {
				t.Fatalf("got %v after id %d", p.keys, lastID)
			}
			p.check(t, p.cursor, picture, area)
			lastID = id
		}
	}
	s.play(t, encoder.AppendDelete(nil))
	if len(s.placements) > 0 || s.text != "" {
		t.Errorf("%d pictures and %q are left", len(s.placements), s.text)
	}
}

func TestEmptyFrameRemovesTheLast(t *testing.T) {
	var (
		encoder Encoder
		s       screen
	)
	for _, picture := range []*framebuffer.Buffer{picturetest.Balls.Frames(1, 8, 8)[0], framebuffer.New(8, 8)} {
		s.play(t, encoder.AppendFrame(nil, picture, image.Rect(0, 0, 1, 1), nil))
	}
	if len(s.placements) > 0 {
		t.Error("a picture is left")
	}
}

func TestStillsTakeTheSmallestForm(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	noise := picturetest.Paint(64, 48, func(_, _ int) color.RGBA {
		return color.RGBA{uint8(random.Int()), uint8(random.Int()), uint8(random.Int()), 255}
	})
	for picture, want := range map[*framebuffer.Buffer]string{noise: "24", picturetest.Balls.Frames(1, 160, 160)[0]: "32z"} {
		var s screen
		s.play(t, new(Encoder).AppendStill(nil, picture, 8, 4))
		p := s.placements[0]
		if got := p.keys["f"] + p.keys["o"]; got != want || s.text != "\r\r\n" {
			t.Errorf("got %v and %q, want %s", p.keys, s.text, want)
		}
		p.check(t, image.Point{}, picture, image.Rect(0, 0, 8, 4))
	}
}

func TestTmuxFramesUsePlaceholders(t *testing.T) {
	var (
		encoder = Encoder{Tmux: true}
		s       screen
		grid    cells.Grid
		area    = image.Rect(0, 0, 320, 2)
	)
	grid.Resize(320, 3)
	for _, picture := range picturetest.Waves.Frames(3, 640, 8) {
		s.play(t, throughTmux(t, encoder.AppendFrame(nil, picture, area, &grid)))
		p := s.placements[int(encoder.id)]
		p.check(t, image.Point{}, picture, area)
		// The specification gives U+0305, U+030D and U+030E for 0, 1 and 2, and U+1D244 for the last number, 296.
		want := cells.Cell{Rune: 0x10eeee, Marks: [3]rune{0x30d, 0x30e, numberMarks()[encoder.id>>24]}}
		want.Foreground = cells.Indexed(uint8(encoder.id))
		row := grid.Row(1)
		if row[2] != want || row[296].Marks[1] != 0x1d244 || row[297].Marks != [3]rune{} || p.keys["U"] != "1" || encoder.id&0xffff00 != 0 {
			t.Fatalf("got %x and %x for %v", row[2], row[296:298], p.keys)
		}
	}
	s.play(t, throughTmux(t, encoder.AppendDelete(nil)))
	if len(s.placements) > 0 {
		t.Errorf("%d pictures are left", len(s.placements))
	}
}

func TestTmuxStillIsLinesOfPlaceholders(t *testing.T) {
	var s screen
	picture := picturetest.Balls.Frames(1, 40, 40)[0]
	s.play(t, throughTmux(t, (&Encoder{Tmux: true}).AppendStill(nil, picture, 5, 3)))
	if len(s.placements) != 1 || strings.Count(s.text, "\U0010eeee") != 15 || strings.Count(s.text, "\n") != 3 {
		t.Fatalf("got %d pictures and %q", len(s.placements), s.text)
	}
	for id, p := range s.placements {
		p.check(t, image.Point{}, picture, image.Rect(0, 0, 5, 3))
		if !strings.HasPrefix(s.text, fmt.Sprintf("\r\x1b[38;5;%dm\U0010eeee\u0305\u0305%c", id&0xff, numberMarks()[id>>24])) {
			t.Errorf("%q does not name picture %x", s.text, id)
		}
	}
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	var (
		encoder Encoder
		out     []byte
		frames  = picturetest.Balls.Frames(3, 160, 160)
	)
	if n := testing.AllocsPerRun(4, func() {
		for _, frame := range frames {
			out = encoder.AppendFrame(out[:0], frame, image.Rect(0, 0, 20, 10), nil)
		}
	}); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkFrame(b *testing.B) {
	for _, scene := range picturetest.Scenes {
		for _, size := range []image.Point{{320, 240}, {800, 600}, {1920, 1080}} {
			b.Run(fmt.Sprintf("%s/%dx%d", scene.Name, size.X, size.Y), func(b *testing.B) {
				var encoder Encoder
				picture, area := scene.Frames(1, size.X, size.Y)[0], image.Rect(0, 0, size.X/10, size.Y/20)
				out := encoder.AppendFrame(nil, picture, area, nil)
				b.ReportAllocs()
				for b.Loop() {
					out = encoder.AppendFrame(out[:0], picture, area, nil)
				}
				b.ReportMetric(float64(len(out)), "bytes/frame")
			})
		}
	}
}

func TestTilesAreWholePicturesThatAddUpToTheFrame(t *testing.T) {
	picture, area := picturetest.Balls.Frames(1, 160, 160)[0], image.Rect(2, 1, 22, 11)
	for _, pixels := range []int{0, 1000, 6000} {
		var (
			encoder Encoder
			s       screen
		)
		s.play(t, encoder.AppendFrame(nil, picturetest.Balls.Frames(1, 20, 20)[0], area, nil))
		pieces := encoder.Tiles(picture, area, pixels)
		for _, piece := range pieces {
			s.play(t, piece)
			if s.loading != nil {
				t.Fatal("a piece ends inside a picture")
			}
		}
		if len(pieces) < 3 || len(s.placements) != len(pieces) {
			t.Fatalf("%d pieces leave %d pictures", len(pieces), len(s.placements))
		}
		whole := placement{keys: map[string]string{"c": "20", "r": "10"}, picture: image.NewNRGBA(picture.Rect)}
		for _, p := range s.placements {
			cell := p.cursor.Sub(area.Min)
			draw.Draw(whole.picture, p.picture.Rect.Add(image.Pt(8*cell.X, 16*cell.Y)), p.picture, image.Point{}, draw.Src)
		}
		whole.check(t, area.Min, picture, area)
		s.play(t, encoder.AppendFrame(nil, picture, area, nil))
		if len(s.placements) != 1 {
			t.Errorf("the next frame leaves %d pictures", len(s.placements))
		}
	}
}

func TestWholeFramesKeepTheirMargins(t *testing.T) {
	var s screen
	encoder := Encoder{Whole: true}
	s.play(t, encoder.AppendFrame(nil, framebuffer.New(80, 80), image.Rect(0, 0, 10, 5), nil))
	if p := s.placements[int(encoder.id)]; p == nil || p.number("c") != 10 || p.number("r") != 5 {
		t.Errorf("got %v", p)
	}
}
