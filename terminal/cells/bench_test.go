package cells

import (
	"fmt"
	"image"
	"image/color"
	"testing"

	"example.com/termrast/internal/picturetest"
)

// BenchmarkFrame times a moving picture from pixels to bytes.
func BenchmarkFrame(b *testing.B) {
	for _, size := range []image.Point{{80, 24}, {200, 50}} {
		for _, scene := range picturetest.Scenes {
			for _, glyphs := range allGlyphs {
				for _, colors := range allColors {
					b.Run(fmt.Sprintf("%dx%d/%s/%v/%v", size.X, size.Y, scene.Name, glyphs, colors), func(b *testing.B) {
						benchmarkFrames(b, newGrid(glyphs, colors, size.X, size.Y), scene, 0)
					})
				}
			}
		}
	}
}

// BenchmarkTolerance shows the bytes that each tolerance saves.
func BenchmarkTolerance(b *testing.B) {
	for _, scene := range picturetest.Scenes {
		for _, tolerance := range []int{0, 2, 4, 8, 16, 32} {
			b.Run(fmt.Sprint(scene.Name, "/", tolerance), func(b *testing.B) {
				benchmarkFrames(b, newGrid(HalfBlock, FullColor, 200, 50), scene, tolerance)
			})
		}
	}
}

func benchmarkFrames(b *testing.B, grid *Grid, scene picturetest.Scene, tolerance int) {
	across, down := grid.Glyphs.CellSize()
	frames, encoder := scene.Frames(8, grid.width*across, grid.height*down), Encoder{Tolerance: tolerance}
	grid.Backdrop = color.RGBA{20, 20, 20, 255}
	var (
		out     []byte
		n, sent int
	)
	b.ReportAllocs()
	for ; b.Loop(); n++ {
		grid.Draw(0, 0, frames[n%len(frames)])
		out = encoder.Append(out[:0], grid)
		sent += len(out)
	}
	b.ReportMetric(float64(sent/n), "bytes/frame")
}
