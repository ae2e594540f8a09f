package rasterizer

import (
	"fmt"
	"image"
	"testing"

	"example.com/termrast/framebuffer"
	"example.com/termrast/scene"
)

var benchTriangles = []int{6_000, 1_000_000}

// benchOrbit times frames at terminal and at image size. advance, if set, runs before each.
func benchOrbit(b *testing.B, model func() *Model, opt Options, advance func(m *Model, frame int)) {
	for _, size := range []image.Point{{200, 100}, {1920, 1080}} {
		b.Run(fmt.Sprintf("%dx%d", size.X, size.Y), func(b *testing.B) {
			var r Renderer
			picture, m := framebuffer.New(size.X, size.Y), model()
			r.Draw(picture, m, atAnAngle, opt)
			b.ReportAllocs()
			for frame := 0; b.Loop(); frame++ {
				if advance != nil {
					advance(m, frame)
				}
				r.Draw(picture, m, atAnAngle.Orbit(float64(frame)*137.5, 0), opt)
			}
		})
	}
}

func BenchmarkDraw(b *testing.B) {
	for _, triangles := range benchTriangles {
		for _, f := range features {
			b.Run(fmt.Sprintf("%d/%s", triangles, f.name), func(b *testing.B) {
				benchOrbit(b, func() *Model { return NewModel(f.scene(triangles)) }, f.opt, nil)
			})
		}
		b.Run(fmt.Sprintf("%d/skinned", triangles), func(b *testing.B) {
			benchOrbit(b, func() *Model { return NewModel(bending(knot(triangles))) }, Options{}, func(m *Model, frame int) { m.Pose.Set(0, float64(frame%10)/10) })
		})
	}
}

func BenchmarkNewModel(b *testing.B) {
	for _, triangles := range benchTriangles {
		b.Run(fmt.Sprint(triangles), func(b *testing.B) {
			s := scene.New(knot(triangles))
			b.ReportAllocs()
			for b.Loop() {
				NewModel(s)
			}
		})
	}
}
