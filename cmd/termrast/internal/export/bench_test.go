package export

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"runtime"
	"testing"

	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/format"
	"example.com/termrast/framebuffer"
	"example.com/termrast/scene"
)

func torus(b *testing.B) *viewport.Viewport {
	s, err := viewport.New("torus", &format.File{Scene: scene.New(scene.Torus(2, 0.8, 96))}, viewport.Settings{})
	if err != nil {
		b.Fatal(err)
	}
	return s
}

func BenchmarkPNG(b *testing.B) {
	for _, size := range []image.Point{{200, 100}, {1920, 1080}} {
		picture := framebuffer.New(size.X, size.Y)
		Still(picture, torus(b))
		run := func(name string, encode func() []byte) {
			b.Run(fmt.Sprintf("%dx%d/%s", size.X, size.Y, name), func(b *testing.B) {
				var file []byte
				for b.Loop() {
					file = encode()
				}
				b.ReportMetric(float64(len(file)), "bytes")
			})
		}
		run("termrast", func() []byte { return PNG(picture) })
		run("stdlib", func() []byte {
			var file bytes.Buffer
			if err := png.Encode(&file, &picture.RGBA); err != nil {
				b.Fatal(err)
			}
			return file.Bytes()
		})
	}
}

// BenchmarkGIF draws and encodes a turntable of 25 frames.
func BenchmarkGIF(b *testing.B) {
	for _, size := range []image.Point{{160, 120}, {640, 480}} {
		b.Run(fmt.Sprintf("%dx%d", size.X, size.Y), func(b *testing.B) {
			loop := Motion(torus(b), image.Pt(480, 360), true, 1, func(*framebuffer.Buffer) {})
			for b.Loop() {
				file, err := loop.GIF(size, 25, quietly)
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(float64(len(file)), "bytes")
			}
		})
	}
}

// BenchmarkGIFMemory reports how much the heap grows with each frame, which must stay far below a byte a pixel.
func BenchmarkGIFMemory(b *testing.B) {
	const side, frames = 400, 100
	var held [2]runtime.MemStats
	loop := Loop{Seconds: 4, Draw: func(dst *framebuffer.Buffer, phase float64) {
		frame := int(phase*frames + 0.5)
		dst.Clear(color.Gray{uint8(frame % 2 * 255)})
		if frame == 1 || frame == frames-1 {
			runtime.GC()
			runtime.ReadMemStats(&held[frame/(frames-1)])
		}
	}}
	for b.Loop() {
		if _, err := loop.GIF(image.Pt(side, side), 25, quietly); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric((float64(held[1].HeapAlloc)-float64(held[0].HeapAlloc))/(frames*side*side), "held-B/pixel")
}
