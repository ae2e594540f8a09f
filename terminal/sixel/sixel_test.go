package sixel

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/palette"
	"example.com/termrast/internal/picturetest"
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
		picture, encoder := test.scene.Frames(1, 203, 151)[0], Encoder{Backdrop: slate, Colors: test.colors}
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
	random, encoder := rand.New(rand.NewPCG(1, 2)), Encoder{}
	for range 60 {
		picture := picturetest.Patches(random, random.IntN(150), random.IntN(20), 1+random.IntN(200))
		if _, worst := decodeStill(t, &encoder, picture).compare(t, color.RGBA{}, flattened(picture, color.RGBA{}).RGBAAt); worst > rounding {
			t.Fatalf("a pixel of %v is off by %d", picture.Rect, worst)
		}
	}
}

func TestStillDefinesRegisterZero(t *testing.T) {
	if out := new(Encoder).AppendStill(nil, picturetest.Balls.Frames(1, 20, 20)[0]); !bytes.Contains(out, []byte("#0;2;0;0;0#")) {
		t.Errorf("tmux shows nothing of %.60q", out)
	}
}

func TestAnyNumberOfCPUsWritesTheSameBytes(t *testing.T) {
	picture := picturetest.Waves.Frames(1, 500, 400)[0]
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := new(Encoder).AppendStill(nil, picture)
	runtime.GOMAXPROCS(4)
	if !bytes.Equal(new(Encoder).AppendStill(nil, picture), alone) {
		t.Error("four differ from one")
	}
}

func TestToleranceSavesBytesAndAnExactFrameRepairsIt(t *testing.T) {
	picture, encoder := picturetest.Balls.Frames(1, 320, 320)[0], Encoder{Backdrop: slate, Tolerance: 3}
	layout := Layout{Area: image.Rect(0, 0, 40, 20), Cell: image.Pt(8, 16)}
	rough, _ := encoder.AppendFrame(nil, picture, layout)
	encoder.Tolerance = 0
	exact, _ := encoder.AppendFrame(nil, picture, layout)
	if fresh, _ := (&Encoder{Backdrop: slate}).AppendFrame(nil, picture, layout); !bytes.Equal(exact, fresh) || len(rough) > len(exact)*2/3 {
		t.Errorf("%d rough bytes, then %d; a fresh start takes %d", len(rough), len(exact), len(fresh))
	}
}

func pixelsOf(cells image.Rectangle, cell image.Point) image.Rectangle {
	return Layout{Cell: cell}.pixelsOf(cells)
}

func randomRectangle(random *rand.Rand, width, height int) image.Rectangle {
	return image.Rect(random.IntN(width+1), random.IntN(height+1), random.IntN(width+1), random.IntN(height+1))
}

func playFrames(t *testing.T, seed uint64) {
	var (
		random  = rand.New(rand.NewPCG(seed, 3))
		encoder = Encoder{Backdrop: []color.RGBA{{}, slate}[seed%2]}
		layout  = Layout{Area: image.Rect(0, 0, 12, 6), Cell: image.Pt(1+random.IntN(9), 1+random.IntN(17))}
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

func TestScreenFollowsFrames(t *testing.T) {
	for seed := range uint64(40) {
		playFrames(t, seed)
	}
}

func FuzzScreenFollowsFrames(f *testing.F) {
	f.Add(uint64(100))
	f.Fuzz(playFrames)
}

func TestOnlyTheChangeIsPainted(t *testing.T) {
	picture, encoder := picturetest.Waves.Frames(1, 80, 160)[0], Encoder{Backdrop: slate}
	layout := Layout{Area: image.Rect(1, 1, 11, 11), Cell: image.Pt(8, 16)}
	encoder.AppendFrame(nil, picture, layout)
	picture.SetRGBA(20, 50, color.RGBA{})
	if _, painted := encoder.AppendFrame(nil, picture, layout); painted != image.Rect(3, 4, 4, 5) {
		t.Errorf("painted %v", painted)
	}
	encoder.Reset()
	if _, painted := encoder.AppendFrame(nil, picture, layout); painted != layout.Area {
		t.Errorf("painted %v after Reset", painted)
	}
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	var (
		encoder Encoder
		out     []byte
		frames  = picturetest.Balls.Frames(3, 80, 80)
		layout  = Layout{Area: image.Rect(0, 0, 20, 10), Cell: image.Pt(8, 16), Holes: []image.Rectangle{image.Rect(5, 5, 9, 6)}}
	)
	if n := testing.AllocsPerRun(4, func() {
		for _, frame := range frames {
			out, _ = encoder.AppendFrame(out[:0], frame, layout)
		}
	}); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkStill(b *testing.B) {
	for _, scene := range picturetest.Scenes {
		b.Run(scene.Name+"/800x600", func(b *testing.B) {
			picture, encoder := scene.Frames(1, 800, 600)[0], Encoder{Backdrop: slate}
			out := encoder.AppendStill(nil, picture)
			for b.Loop() {
				out = encoder.AppendStill(out[:0], picture)
			}
		})
	}
}

// BenchmarkFrame times moving pictures at full resolution, and stretched from half of it.
func BenchmarkFrame(b *testing.B) {
	for _, scene := range picturetest.Scenes {
		for _, size := range []image.Point{{320, 240}, {800, 600}, {1920, 1080}} {
			for scale := 1; scale <= 2; scale++ {
				b.Run(fmt.Sprintf("%s/%dx%d/scale-%d", scene.Name, size.X, size.Y, scale), func(b *testing.B) {
					frames, encoder := scene.Frames(2, size.X/scale, size.Y/scale), Encoder{Backdrop: slate}
					layout := Layout{Area: image.Rect(0, 0, size.X/10, size.Y/20), Cell: image.Pt(10, 20)}
					out, _ := encoder.AppendFrame(nil, frames[1], layout)
					b.ReportAllocs()
					for n := 0; b.Loop(); n++ {
						out, _ = encoder.AppendFrame(out[:0], frames[n%2], layout)
					}
					b.ReportMetric(float64(len(out)), "bytes/frame")
				})
			}
		}
	}
}
