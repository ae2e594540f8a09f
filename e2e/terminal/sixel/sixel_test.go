package sixel_test

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/palette"
	"example.com/termrast/internal/picturetest"
	"example.com/termrast/terminal/sixel"
)

var slate = color.RGBA{30, 40, 50, 255}

// rounding is how far a colour can be off when it is sent in percent, or shares a register with one very like it.
const rounding = 11

func flattened(picture *framebuffer.Buffer, backdrop color.RGBA) *framebuffer.Buffer {
	flat := new(framebuffer.Buffer)
	palette.Flatten(flat, picture, backdrop)
	return flat
}

func TestStillDecodesToThePicture(t *testing.T) {
	for _, test := range []struct {
		scene  picturetest.Scene
		colors int
		mean   float64
	}{{picturetest.Balls, 0, 2.5}, {picturetest.Balls, 16, 16}, {picturetest.Waves, 1024, 22}} {
		picture, encoder := test.scene.Frames(1, 203, 151)[0], sixel.Encoder{Backdrop: slate, Colors: test.colors}
		mean, _ := decodeStill(t, &encoder, picture).compare(t, color.RGBA{}, flattened(picture, slate).RGBAAt)
		if mean > test.mean {
			t.Errorf("%s in %d colours is off by %.1f on average", test.scene.Name, test.colors, mean)
		}
		if test.colors == 16 && bytes.Contains(encoder.AppendStill(nil, picture), []byte("#16")) {
			t.Error("a register past the terminal's last is used")
		}
	}
}

func TestFewColorsAreExactAtAnySize(t *testing.T) {
	random, encoder := rand.New(rand.NewPCG(1, 2)), sixel.Encoder{}
	for range 60 {
		picture := picturetest.Patches(random, random.IntN(150), random.IntN(20), 1+random.IntN(200))
		_, worst := decodeStill(t, &encoder, picture).compare(t, color.RGBA{}, flattened(picture, color.RGBA{}).RGBAAt)
		if worst > rounding {
			t.Fatalf("a pixel of %v is off by %d", picture.Rect, worst)
		}
	}
}

func pixelsOf(cells image.Rectangle, cell image.Point) image.Rectangle {
	return image.Rect(cells.Min.X*cell.X, cells.Min.Y*cell.Y, cells.Max.X*cell.X, cells.Max.Y*cell.Y)
}

func randomRectangle(random *rand.Rand, width, height int) image.Rectangle {
	return image.Rect(random.IntN(width+1), random.IntN(height+1), random.IntN(width+1), random.IntN(height+1))
}

func playFrames(t *testing.T, seed uint64) {
	var (
		random  = rand.New(rand.NewPCG(seed, 3))
		encoder = sixel.Encoder{Backdrop: []color.RGBA{{}, slate}[seed%2]}
		layout  = sixel.Layout{Area: image.Rect(0, 0, 12, 6), Cell: image.Pt(1+random.IntN(9), 1+random.IntN(17))}
		s       = screen{RGBA: image.NewRGBA(pixelsOf(image.Rect(0, 0, 12, 7), layout.Cell)), cell: layout.Cell}
		picture = new(framebuffer.Buffer)
	)
	for range 20 {
		switch random.IntN(8) {
		case 0:
			layout.Area = randomRectangle(random, 12, 6)
		case 1:
			layout.Holes = []image.Rectangle{randomRectangle(random, 14, 7), randomRectangle(random, 14, 7)}[random.IntN(3):]
		case 2:
			picture = framebuffer.New(random.IntN(130), random.IntN(110))
		case 3:
			picture = framebuffer.New(layout.Area.Dx()*layout.Cell.X, layout.Area.Dy()*layout.Cell.Y)
		}
		patch := randomRectangle(random, picture.Width(), picture.Height())
		draw.Draw(picture, patch, picturetest.Patches(random, patch.Dx(), patch.Dy(), 4), image.Point{}, draw.Src)

		if random.IntN(4) == 0 { // another picture begins, and is dropped
			other := picturetest.Patches(random, 40, 40, 3)
			pieces, painted := encoder.Strips(other, layout, random.IntN(2000))
			if len(layout.Holes) == 0 {
				pieces = pieces[:1+random.IntN(len(pieces))]
			}
			s.play(t, bytes.Join(pieces, nil))
			encoder.Damage(painted)
		}
		before := image.RGBA{Pix: slices.Clone(s.Pix), Stride: s.Stride, Rect: s.Rect}
		stream, painted := encoder.AppendFrame(nil, picture, layout)
		s.play(t, stream)
		flat, area := flattened(picture, encoder.Backdrop), pixelsOf(layout.Area, layout.Cell)
		_, worst := s.compare(t, encoder.Backdrop, func(x, y int) color.RGBA {
			at, cell := image.Pt(x, y), image.Pt(x/layout.Cell.X, y/layout.Cell.Y)
			if now := s.RGBAAt(x, y); now.A != 0 && now != before.RGBAAt(x, y) && !cell.In(painted) {
				t.Fatalf("cell %v was painted, outside %v", cell, painted)
			}
			if !at.In(area) || slices.ContainsFunc(layout.Holes, cell.In) {
				if s.RGBAAt(x, y).A != 0 {
					t.Fatalf("cell %v is not empty in %v", cell, layout)
				}
				return color.RGBA{}
			}
			at = at.Sub(area.Min)
			return flat.RGBAAt((2*at.X+1)*flat.Width()/(2*area.Dx()), (2*at.Y+1)*flat.Height()/(2*area.Dy()))
		})
		if worst > rounding {
			t.Fatalf("a pixel is off by %d", worst)
		}
		if again, _ := encoder.AppendFrame(nil, picture, layout); len(again) > 0 {
			t.Fatalf("an unchanged frame was sent as %.60q", again)
		}
	}
}

func TestStripsAddUpToThePicture(t *testing.T) {
	picture, encoder := picturetest.Balls.Frames(1, 160, 170)[0], sixel.Encoder{Backdrop: slate}
	layout := sixel.Layout{Area: image.Rect(0, 0, 20, 10), Cell: image.Pt(8, 17)}
	s := screen{RGBA: image.NewRGBA(picture.Rect), cell: layout.Cell}
	pieces, _ := encoder.Strips(picture, layout, 5000)
	for _, piece := range pieces {
		s.play(t, piece)
	}
	if mean, _ := s.compare(t, slate, flattened(picture, slate).RGBAAt); mean > 2.5 || len(pieces) < 4 {
		t.Errorf("%d strips are off by %.1f on average", len(pieces), mean)
	}
}

func TestScreenFollowsFrames(t *testing.T) {
	for seed := range uint64(40) {
		playFrames(t, seed)
	}
}

func FuzzScreenFollowsFrames(f *testing.F) {
	f.Add(uint64(100))
	f.Fuzz(playFrames)
}
