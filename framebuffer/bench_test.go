package framebuffer

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"

	"golang.org/x/image/vector"
)

// polygon fills an outline with x/image/vector, at its best: rasterizing only the outline's bounds.
func polygon(z *vector.Rasterizer, dst *Buffer, ink *image.Uniform, outline ...[2]float32) {
	var box image.Rectangle
	for _, p := range outline {
		box = box.Union(image.Rect(int(p[0]), int(p[1]), int(p[0])+1, int(p[1])+1))
	}
	box = box.Intersect(dst.Rect)
	z.Reset(box.Dx(), box.Dy())
	x, y := float32(box.Min.X), float32(box.Min.Y)
	z.MoveTo(outline[0][0]-x, outline[0][1]-y)
	for _, p := range outline[1:] {
		z.LineTo(p[0]-x, p[1]-y)
	}
	z.ClosePath()
	z.Draw(&dst.RGBA, box, ink, image.Point{})
}

// BenchmarkShapes draws 100 random shapes an operation.
func BenchmarkShapes(b *testing.B) {
	solid, glass := color.NRGBA{250, 120, 30, 255}, color.NRGBA{250, 120, 30, 128}
	solidInk, glassInk := image.NewUniform(solid), image.NewUniform(glass)
	at := func(p image.Point, dx, dy float64) [2]float32 {
		return [2]float32{float32(float64(p.X) + 0.5 + dx), float32(float64(p.Y) + 0.5 + dy)}
	}
	for _, size := range []image.Point{{200, 100}, {1920, 1080}} {
		dst, z, rng := New(size.X, size.Y), new(vector.Rasterizer), rand.New(rand.NewPCG(5, 6))
		var points [102]image.Point
		for i := range points {
			points[i] = image.Pt(rng.IntN(size.X), rng.IntN(size.Y))
		}
		run := func(name string, draw func(p, q, r image.Point)) {
			b.Run(fmt.Sprintf("%dx%d/%s", size.X, size.Y, name), func(b *testing.B) {
				for b.Loop() {
					for i := range 100 {
						draw(points[i], points[i+1], points[i+2])
					}
				}
			})
		}
		run("line/Bresenham", func(p, q, _ image.Point) { Line{p, q, solid}.Draw(dst) })
		run("line/Bresenham-far-ends", func(p, q, _ image.Point) {
			reach := q.Sub(p).Mul(1 << 40)
			Line{p.Sub(reach), q.Add(reach), solid}.Draw(dst)
		})
		run("line/Wu", func(p, q, _ image.Point) { SmoothLine{p, q, solid}.Draw(dst) })
		run("line/vector", func(p, q, _ image.Point) {
			dx, dy := math.Sincos(math.Atan2(float64(p.Y-q.Y), float64(q.X-p.X)))
			polygon(z, dst, solidInk, at(p, dx/2, dy/2), at(q, dx/2, dy/2), at(q, -dx/2, -dy/2), at(p, -dx/2, -dy/2))
		})
		run("triangle/wire", func(p, q, r image.Point) { WireTriangle{p, q, r, solid}.Draw(dst) })
		run("triangle/solid", func(p, q, r image.Point) { Triangle{p, q, r, solid}.Draw(dst) })
		run("triangle/solid-vector", func(p, q, r image.Point) { polygon(z, dst, solidInk, at(p, 0, 0), at(q, 0, 0), at(r, 0, 0)) })
		run("triangle/glass", func(p, q, r image.Point) { Triangle{p, q, r, glass}.Draw(dst) })
		run("triangle/glass-vector", func(p, q, r image.Point) { polygon(z, dst, glassInk, at(p, 0, 0), at(q, 0, 0), at(r, 0, 0)) })
	}
}
