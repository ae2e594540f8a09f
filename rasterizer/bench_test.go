package rasterizer

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"testing"
	"time"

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
			benchOrbit(b, func() *Model { return NewModel(bending(knot(triangles))) }, Options{},
				func(m *Model, frame int) { m.Pose.Set(0, float64(frame%10)/10) })
		})
	}
}

func BenchmarkLeafCards(b *testing.B) {
	for _, cards := range []int{2_000, 20_000, 200_000} {
		for _, mode := range []scene.AlphaMode{scene.Mask, scene.Blend} {
			for _, size := range []float64{0.03, 0.15} {
				b.Run(fmt.Sprintf("%d/%v/%s", cards, size, [...]string{scene.Mask: "mask", scene.Blend: "blend"}[mode]),
					func(b *testing.B) {
						benchOrbit(b, func() *Model { return NewModel(scene.New(foliage(cards, size, mode))) }, Options{}, nil)
					})
			}
		}
	}
}

func BenchmarkSlivers(b *testing.B) {
	benchOrbit(b, func() *Model { return NewModel(crowd(pipe(0.008), 600, 1)) }, Options{}, nil)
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

func BenchmarkLines(b *testing.B) {
	const segments = 1_000_000
	random := rand.New(rand.NewPCG(1, 1))
	inBall := func() geom.Vec3 { return randomVec(random).Unit().Scale(0.9 * math.Cbrt(random.Float64())) }
	for _, c := range []struct {
		name string
		next func(i int, last geom.Vec3) (from, to geom.Vec3)
	}{
		{"needles", func(int, geom.Vec3) (from, to geom.Vec3) {
			from = inBall()
			return from, from.Add(randomVec(random).Scale(0.04))
		}},
		{"strands", func(i int, last geom.Vec3) (from, to geom.Vec3) {
			if i%200 == 0 {
				last = inBall()
			}
			return last, last.Add(geom.V(last.Z, 0.3, -last.X).Unit().Scale(0.004))
		}},
		{"toolpath", func(i int, last geom.Vec3) (from, to geom.Vec3) {
			return last, geom.V(float64(i/2%2)-0.5, float64(i/1000)/1000-0.5, float64((i+1)%1000/2)/500-0.5)
		}},
		{"spiral", func(i int, last geom.Vec3) (from, to geom.Vec3) {
			sin, cos := math.Sincos(float64(i) * 40 * math.Pi / segments)
			return last, geom.V(0.6*sin, 1.4*float64(i)/segments-0.7, 0.6*cos)
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			mesh, last := &scene.Mesh{Kind: scene.Lines}, geom.Vec3{}
			for i := range segments {
				from, to := c.next(i, last)
				if i == 0 || from != last {
					mesh.Positions = append(mesh.Positions, from.Narrow())
				}
				mesh.Indices = append(mesh.Indices, uint32(len(mesh.Positions)-1), uint32(len(mesh.Positions)))
				mesh.Positions, last = append(mesh.Positions, to.Narrow()), to
			}
			model := NewModel(scene.New(mesh))
			benchOrbit(b, func() *Model { return model }, Options{}, nil)
		})
	}
}

// BenchmarkShadows draws the viewer's last refinement with and without shadows in turn, and reports the ratio of their times.
func BenchmarkShadows(b *testing.B) {
	for _, triangles := range benchTriangles {
		for size, samples := range map[image.Point]int{{80, 46}: 4, {200, 100}: 4, {1280, 960}: 3} {
			b.Run(fmt.Sprintf("%d/%dx%d", triangles, size.X, size.Y), func(b *testing.B) {
				var (
					r     [2]Renderer
					spent [2]time.Duration
				)
				picture, m := framebuffer.New(size.X, size.Y), NewModel(scene.New(knot(triangles)))
				draw := func(shadows, frame int) {
					start, opt := time.Now(), Options{Samples: samples, Occlusion: true, DepthSteps: true, Shadows: float64(shadows)}
					r[shadows].Draw(picture, m, atAnAngle.Orbit(float64(frame)*137.5, 0), opt)
					spent[shadows] += time.Since(start)
				}
				draw(0, 0)
				draw(1, 0)
				clear(spent[:])
				for frame := 0; b.Loop(); frame++ {
					draw(0, frame)
					draw(1, frame)
				}
				b.ReportMetric(float64(spent[1])/float64(b.N), "ns/op")
				b.ReportMetric(float64(spent[1])/float64(spent[0]), "x-unshadowed")
			})
		}
	}
}
