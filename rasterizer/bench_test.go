package rasterizer

import (
	"fmt"
	"image"
	"testing"

	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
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

func BenchmarkLeafCards(b *testing.B) {
	for _, cards := range []int{2_000, 20_000, 200_000} {
		for _, mode := range []scene.AlphaMode{scene.Mask, scene.Blend} {
			for _, size := range []float64{0.03, 0.15} {
				b.Run(fmt.Sprintf("%d/%v/%s", cards, size, [...]string{scene.Mask: "mask", scene.Blend: "blend"}[mode]), func(b *testing.B) {
					benchOrbit(b, func() *Model { return NewModel(scene.New(foliage(cards, size, mode))) }, Options{}, nil)
				})
			}
		}
	}
}

func BenchmarkInstances(b *testing.B) {
	grid := scene.New(scene.Cube(0.012))
	for i := range 100_000 {
		at := geom.V(float64(i%50), float64(i/50%40), float64(i/2000)).Scale(0.024).Sub(geom.V(0.6, 0.5, 0.6))
		grid.Nodes[0].Copies = append(grid.Nodes[0].Copies, geom.Translation(at))
	}
	b.Run("grid", func(b *testing.B) { benchOrbit(b, func() *Model { return NewModel(grid) }, Options{}, nil) })
	b.Run("scattered", func(b *testing.B) {
		benchOrbit(b, func() *Model { return NewModel(crowd(scene.Cube(1), 100_000, 0.015)) }, Options{}, nil)
	})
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
