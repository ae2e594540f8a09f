package export

import (
	"fmt"
	"image"
	"image/color"
	"strings"
	"testing"
	"unicode/utf8"

	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/format"
	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
	"example.com/termrast/terminal"
)

// covered returns the bounds of the pixels that are more than half opaque.
func covered(picture *framebuffer.Buffer) (box image.Rectangle) {
	for i, pixel := range picture.Words() {
		if x, y := i%picture.Width(), i/picture.Width(); pixel>>24 > 127 {
			box = box.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	return box
}

// brick is 4 wide, 2 high and 1 deep. With slide, an animation of 1.5 seconds moves it along X.
func brick(t testing.TB, slide bool, settings viewport.Settings) *viewport.Viewport {
	model, size := scene.New(scene.Cube(1)), geom.V(4, 2, 1)
	model.Nodes[0].Transform, model.Nodes[0].Rest = geom.Compose(geom.Vec3{}, geom.Quat{}, size), &scene.Parts{Scale: size}
	if slide {
		model.Animations = []scene.Animation{{Channels: []scene.Channel{{Times: []float32{0, 1.5}, Values: []float32{0, 0, 0, 8, 0, 0}}}}}
	}
	s, err := viewport.New("brick", &format.File{Scene: model}, settings)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestSixViewsShareOneScale(t *testing.T) {
	sheet := SixViews(brick(t, false, viewport.Settings{}), func(*framebuffer.Buffer) {})
	want := map[string]image.Point{
		"front": {72, 36}, "back": {72, 36}, "left": {18, 36}, "right": {18, 36}, "top": {72, 18}, "bottom": {72, 18},
	}
	for i := range sheet.Count {
		tile, picture := sheet.Tile(i), framebuffer.New(80, 80)
		tile.Draw(picture, viewport.AnyBackdrop)
		if got := covered(picture).Size(); got != want[tile.Label] {
			t.Errorf("the %s view covers %v, want %v", tile.Label, got, want[tile.Label])
		}
		delete(want, tile.Label)
	}
	if len(want) > 0 {
		t.Errorf("missing views: %v", want)
	}
}

func TestMotionChoosesAnimationOrTurn(t *testing.T) {
	for name, c := range map[string]struct {
		slide, turn  bool
		settings     viewport.Settings
		seconds      float64
		plays, turns bool
	}{
		"no animation": {seconds: 4, turns: true},
		"animation":    {slide: true, seconds: 1.5, plays: true},
		"fixed time":   {slide: true, settings: viewport.Settings{Time: new(1.0)}, seconds: 4, turns: true},
		"turntable":    {slide: true, turn: true, seconds: 4, turns: true},
		"both":         {slide: true, turn: true, settings: viewport.Settings{Animation: "0"}, seconds: 4.5, plays: true, turns: true},
	} {
		s, picture := brick(t, c.slide, c.settings), framebuffer.New(60, 40)
		loop := Motion(s, picture.Rect.Size(), c.turn, 0, func(*framebuffer.Buffer) {})
		eye, moment := s.Camera.Eye, s.Moment()
		for i := range 8 {
			if loop.Draw(picture, float64(i)/8); covered(picture).Empty() || !covered(picture).In(picture.Rect.Inset(1)) {
				t.Errorf("%s: frame %d covers %v", name, i, covered(picture))
			}
		}
		if plays, turns := s.Moment() != moment, s.Camera.Eye != eye; plays != c.plays || turns != c.turns || loop.Seconds != c.seconds {
			t.Errorf("%s: plays %v, turns %v, in %v seconds", name, plays, turns, loop.Seconds)
		}
	}
}

func numbered(count int) Sheet {
	return Sheet{Count: count, Tile: func(i int) Tile {
		if i == 1 {
			return Tile{Label: "<1>", Problem: "it ends early"}
		}
		return Tile{Label: fmt.Sprintf("<%d>", i), Draw: func(dst *framebuffer.Buffer, _ viewport.Backdrop) {
			dst.Clear(color.RGBA{0, 0, uint8(100 + i), 255})
		}}
	}}
}

func TestSheetShowsEveryTile(t *testing.T) {
	for _, count := range []int{2, 7, 50} {
		sheet := numbered(count)
		picture, seen := framebuffer.New(900, 600), map[color.RGBA]bool{}
		sheet.Draw(picture, quietly)
		for i := range picture.Words() {
			seen[picture.RGBAAt(i%900, i/900)] = true
		}
		var text strings.Builder
		if err := sheet.Print(t.Context(), &text, terminal.Still{Columns: 80, Rows: 24}); err != nil {
			t.Fatal(err)
		}
		for i := range count {
			if seen[color.RGBA{0, 0, uint8(100 + i), 255}] != (i != 1) || !strings.Contains(text.String(), fmt.Sprintf("<%d>", i)) {
				t.Errorf("tile %d of %d is wrong or missing", i, count)
			}
		}
		if !seen[color.RGBA(boxColor)] || !strings.Contains(text.String(), "it ends early") {
			t.Errorf("the sheet of %d lacks its text", count)
		}
	}
}

func TestLabelsGiveWayInASmallSheet(t *testing.T) {
	for _, size := range []image.Point{{16, 16}, {64, 64}, {128, 96}, {600, 36}} {
		picture, drawn := framebuffer.New(size.X, size.Y), 0
		Sheet{Count: 6, Tile: func(int) Tile {
			return Tile{Label: "front", Draw: func(dst *framebuffer.Buffer, _ viewport.Backdrop) { dst.Clear(color.White) }}
		}}.Draw(picture, quietly)
		for _, pixel := range picture.Words() {
			if pixel == 0xffff_ffff {
				drawn++
			}
		}
		if 2*drawn < size.X*size.Y {
			t.Errorf("at %v the pictures have %d pixels, want half of all or more", size, drawn)
		}
	}
}

func TestTextFits(t *testing.T) {
	for limit, want := range []string{"", "one ..four", "one two|three four", "one two|three four"} {
		if got := strings.Join(wrap("one two three four", 10, limit, utf8.RuneCountInString), "|"); got != want {
			t.Errorf("in %d lines: %q, want %q", limit, got, want)
		}
	}
}

func TestAGIFMovesWithAFilesCamera(t *testing.T) {
	model := scene.New(scene.Cube(1))
	model.Nodes = append(model.Nodes, scene.Node{Parent: scene.Root, Transform: geom.Identity(), Rest: &scene.Parts{Scale: geom.V(1, 1, 1)}})
	model.Cameras = []scene.Camera{{Node: 1, FieldOfView: 1}}
	model.Animations = []scene.Animation{{Channels: []scene.Channel{{Node: 1, Times: []float32{0, 2}, Values: []float32{0, 0, 9, 0, 0, 3}}}}}
	vp, err := viewport.New("", &format.File{Scene: model}, viewport.Settings{Camera: "0"})
	must(t, err)
	picture := framebuffer.New(60, 40)
	Motion(vp, picture.Rect.Size(), false, 0, func(*framebuffer.Buffer) {}).Draw(picture, 0.5)
	if vp.Camera.Eye != geom.V(0, 0, 6) {
		t.Errorf("half way, the eye is at %v", vp.Camera.Eye)
	}
}
