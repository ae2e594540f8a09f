package sixel

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"runtime"
	"testing"

	"example.com/termrast/internal/picturetest"
)

var slate = color.RGBA{30, 40, 50, 255}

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
	fresh, _ := (&Encoder{Backdrop: slate}).AppendFrame(nil, picture, layout)
	if !bytes.Equal(exact, fresh) || len(rough) > len(exact)*2/3 {
		t.Errorf("%d rough bytes, then %d; a fresh start takes %d", len(rough), len(exact), len(fresh))
	}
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

func TestFractionalCellsAreRepaintedWhole(t *testing.T) {
	picture, encoder := picturetest.Waves.Frames(1, 84, 160)[0], Encoder{Backdrop: slate}
	layout := Layout{Area: image.Rect(0, 0, 10, 10), Cell: image.Pt(8, 16), Size: image.Pt(84, 160)}
	encoder.AppendFrame(nil, picture, layout)
	picture.SetRGBA(20, 50, color.RGBA{})
	if out, painted := encoder.AppendFrame(nil, picture, layout); painted != layout.Area || !bytes.Contains(out, []byte(`"1;1;84;160#`)) {
		t.Errorf("painted %v with %.40q", painted, out)
	}
}
