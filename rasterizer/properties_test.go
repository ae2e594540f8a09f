package rasterizer

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"example.com/termrast/camera"
	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/pixel"
	"example.com/termrast/scene"
)

func TestAssemblyEqualsGo(t *testing.T) {
	if kernel.Using == kernel.Go {
		t.Skip("this machine or build has no assembly")
	}
	var fromGo []*framebuffer.Buffer
	onEachLevel(t, func(t *testing.T) {
		for i := range 2 * len(features) {
			f, cam := features[i/2], []camera.Camera{atAnAngle, {Eye: geom.V(0.1, 0.1, 0.3), FOV: 100}}[i%2]
			f.opt.Background = black
			// A sample on the boundary of two mipmaps may read either.
			if got := draw(t, f.scene(4000), 301, 203, cam, f.opt); kernel.Using == kernel.Go {
				fromGo = append(fromGo, got)
			} else if wrong := differing(got, fromGo[i], 3); wrong > 5 {
				t.Errorf("%s: %d pixels differ", f.name, wrong)
			}
		}
	})
}

func TestPictureDependsOnNeitherWorkersNorEarlierFrames(t *testing.T) {
	var used Renderer
	got := framebuffer.New(203, 151)
	for _, f := range features {
		s := f.scene(4000)
		f.opt.Workers = 1
		want, model := draw(t, s, 203, 151, atAnAngle, f.opt), NewModel(s)
		if covered(want) < 500 {
			t.Errorf("%s draws only %d pixels", f.name, covered(want))
		}
		for _, f.opt.Workers = range []int{2, 3, 8} {
			used.Draw(framebuffer.New(90, 200), model, headOn, f.opt)
			used.Draw(got, model, atAnAngle, f.opt)
			if !slices.Equal(got.Pix, want.Pix) {
				t.Errorf("%s: %d workers change %d pixels", f.name, f.opt.Workers, differing(got, want, 0))
			}
		}
	}
}

func TestClosedMeshShowsNoCrack(t *testing.T) {
	onEachLevel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(3, 3))
		var r Renderer
		picture := framebuffer.New(320, 200)
		for _, mesh := range []*scene.Mesh{scene.Cube(2), scene.Sphere(1, 8), scene.Sphere(1, 64), scene.Sphere(1, 600)} {
			model := NewModel(scene.New(mesh))
			for round := range 20 {
				// From inside, and from close to a wall, every sample must be covered.
				eye := randomVec(random).Unit().Scale(0.8 * random.Float64())
				cam := camera.Camera{Eye: eye, Target: randomVec(random), FOV: 2 + 140*random.Float64()}
				r.Draw(picture, model, cam, Options{})
				if covered(picture) != len(picture.Words()) {
					t.Fatalf("%d triangles, round %d: %d pixels are empty", mesh.Count(), round, len(picture.Words())-covered(picture))
				}
			}
		}
	})
}

func TestSharedEdgesAreDrawnOnce(t *testing.T) {
	mesh := scene.Surface(32, 16, func(u, v float64) (position, normal geom.Vec3) { return geom.V(2*u-1, 2*v-1, 0), geom.Z.Vec() })
	mesh.Material = testMaterial(1, 1, 1, 0.5)
	onEachLevel(t, func(t *testing.T) {
		// At this size, edges run through samples.
		picture := draw(t, scene.New(mesh), 80, 80, headOn, Options{Shading: Unlit})
		if wrong := count(picture, func(_ image.Point, c color.RGBA) bool { return c.A != 128 }); wrong > 0 {
			t.Errorf("%d pixels are not covered exactly once", wrong)
		}
	})
}

// allocations returns the fewest allocations, on all goroutines, of up to many rounds of frames. The runtime makes
// its own until each CPU has a stock of goroutines to reuse. testing.AllocsPerRun would leave one worker.
func allocations(frame func(i int)) uint64 {
	var before, after runtime.MemStats
	fewest := uint64(math.MaxUint64)
	frame(0)
	frame(1)
	for round := 0; round < 100 && fewest > 0; round++ {
		runtime.ReadMemStats(&before)
		for i := range 4 {
			frame(i)
		}
		runtime.ReadMemStats(&after)
		fewest = min(fewest, after.Mallocs-before.Mallocs)
	}
	return fewest
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	picture := framebuffer.New(200, 100)
	if allocations(func(int) { picture = framebuffer.New(200, 100) }) == 0 {
		t.Fatal("allocations are not counted")
	}
	for _, f := range features {
		var r Renderer
		model := NewModel(f.scene(4000))
		f.opt.Workers = 4
		if n := allocations(func(int) { r.Draw(picture, model, atAnAngle, f.opt) }); n > 0 {
			t.Errorf("%s: %d allocations", f.name, n)
		}
	}
}

func TestChangingThePoseAllocatesNothing(t *testing.T) {
	var r Renderer
	picture, model := framebuffer.New(200, 100), NewModel(parts(knot(2000), scene.Cube(1), scene.Sphere(0.4, 16)))
	n := allocations(func(i int) {
		model.Pose.Move(0, geom.Translation(geom.V(0.1*float64(i%2), 0, 0)))
		model.Pose.SetHidden(2, i%2 == 0)
		model.Pose.SetColor(1, color.NRGBA{255, 0, 0, 255 >> (i % 2)})
		r.Draw(picture, model, atAnAngle, Options{Workers: 4})
	})
	if n > 0 {
		t.Errorf("%d allocations", n)
	}
}

func TestDrawingStaysInsideASubImage(t *testing.T) {
	const stale = 0x00123456
	inside := image.Rect(13, 7, 113, 87)
	for _, f := range features {
		whole, s := framebuffer.New(130, 100), f.scene(500)
		grow.Fill(whole.Words(), stale)
		sub := &framebuffer.Buffer{RGBA: *whole.SubImage(inside).(*image.RGBA)}
		new(Renderer).Draw(sub, NewModel(s), atAnAngle, f.opt)
		if wrong := differing(sub.Packed(), draw(t, s, inside.Dx(), inside.Dy(), atAnAngle, f.opt), 0); wrong > 0 {
			t.Errorf("%s: %d pixels differ inside", f.name, wrong)
		}
		if wrong := count(whole, func(at image.Point, c color.RGBA) bool { return !at.In(inside) && pixel.Word(c) != stale }); wrong > 0 {
			t.Errorf("%s: %d pixels changed outside", f.name, wrong)
		}
	}
}

func TestOneHeavyTileIsInterrupted(t *testing.T) {
	heap := func(m *scene.Material) *scene.Mesh {
		mesh := sheet(0, 0, m)
		mesh.Indices = slices.Repeat(mesh.Indices, 20_000)
		return mesh
	}
	lines := heap(nil)
	lines.Kind = scene.Lines
	for name, mesh := range map[string]*scene.Mesh{
		"opaque": heap(nil), "blended": heap(testMaterial(1, 1, 1, 0.01)), "lines": lines,
		"points": {Kind: scene.Points, Positions: make([]geom.Vec3f, 500_000)},
	} {
		polls := 0
		opt := Options{Workers: 1, Interrupted: func() bool { polls++; return polls > 2 }}
		if new(Renderer).Draw(framebuffer.New(32, 32), NewModel(scene.New(mesh)), headOn, opt) {
			t.Errorf("%s: the only tile was drawn to its end, with %d polls", name, polls)
		}
	}
}

func TestScaleAndPlaceDoNotChangeThePicture(t *testing.T) {
	for _, ortho := range []bool{false, true} {
		cam := atAnAngle
		cam.Ortho = ortho
		opt := Options{Occlusion: true, Shading: Flat}
		want := draw(t, scene.New(scene.Cube(1)), 120, 90, cam, opt)
		for _, c := range []struct{ scale, offset float64 }{{1e-9, 0}, {1e9, 0}, {1e-20, 0}, {1e20, 0}, {1, 1e6}} {
			move := func(p geom.Vec3) geom.Vec3 { return p.Scale(c.scale).Add(geom.V(c.offset, 0, -c.offset)) }
			cube, moved := scene.Cube(1), cam
			for i, p := range cube.Positions {
				cube.Positions[i] = move(p.Wide()).Narrow()
			}
			moved.Eye, moved.Target = move(cam.Eye), move(cam.Target)
			if wrong := differing(draw(t, scene.New(cube), 120, 90, moved, opt), want, 3); wrong > 5 {
				t.Errorf("ortho %v, %+v: %d pixels differ", ortho, c, wrong)
			}
		}
	}
}

func TestExtremeCamerasReplaceEveryPixel(t *testing.T) {
	const stale = 0x00123456 // no premultiplied colour
	random := rand.New(rand.NewPCG(4, 4))
	extremes := []float64{0, 0, 1, -1, 0.26, 1e-9, 1e9, 1e-40, 1e38, 1e300, math.Inf(1), math.NaN()}
	pick := func() float64 { return extremes[random.IntN(len(extremes))] }
	onEachLevel(t, func(t *testing.T) {
		var r Renderer
		for _, f := range features {
			model := NewModel(f.scene(500))
			for round := range 60 {
				cam := camera.Camera{Eye: geom.V(pick(), 0, pick()), Target: geom.V(0, pick(), 0), Ortho: round%3 == 0}
				cam.FOV = []float64{0, 1e-6, 90, 179.999}[round%4]
				picture := framebuffer.New(1+random.IntN(70), 1+random.IntN(40))
				grow.Fill(picture.Words(), stale)
				f.opt.Samples = 1 + round%MaxSamples
				r.Draw(picture, model, cam, f.opt)
				if slices.Contains(picture.Words(), stale) {
					t.Fatalf("%s, %+v: a pixel was left", f.name, cam)
				}
			}
		}
	})
}

func TestInterruptedDrawStopsEarly(t *testing.T) {
	var (
		r     Renderer
		polls atomic.Int32
	)
	picture, model := framebuffer.New(640, 480), NewModel(scene.New(knot(500)))
	if r.Draw(picture, model, atAnAngle, Options{Background: black, Workers: 1, Interrupted: func() bool { return polls.Add(1) > 2 }}) {
		t.Error("Draw reports a whole picture")
	}
	if drawn := covered(picture); drawn == 0 || drawn > 2*kernel.TileSamples {
		t.Errorf("%d pixels were drawn in two tiles", drawn)
	}
	if !r.Draw(picture, model, atAnAngle, Options{Background: black}) || covered(picture) != 640*480 {
		t.Error("the next frame is not whole")
	}
}

func TestWorkerPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("Draw returned")
		}
	}()
	draw(t, scene.New(knot(500)), 640, 480, atAnAngle, Options{Workers: 4, Interrupted: func() bool { panic("in a tile") }})
}

func TestOverflowingMorphCostsOnlyItsMesh(t *testing.T) {
	broken := scene.Cube(1)
	broken.Targets = []scene.MorphTarget{{Positions: slices.Repeat([]geom.Vec3f{{X: 3e38}}, len(broken.Positions))}}
	both := scene.New(scene.Cube(1))
	both.Nodes = append(both.Nodes, scene.Node{Transform: geom.Identity(), Meshes: []*scene.Mesh{broken}, Weights: []float32{10}})
	for _, cam := range []camera.Camera{atAnAngle, headOn} {
		opt := Options{Occlusion: true}
		if wrong := differing(draw(t, both, 64, 64, cam, opt), draw(t, scene.New(scene.Cube(1)), 64, 64, cam, opt), 0); wrong > 0 {
			t.Errorf("%d pixels differ from the sound mesh alone", wrong)
		}
	}
}

func TestStraysDoNotLoosenClusters(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	ball := cloud(scene.Sphere(1, 300))
	random.Shuffle(len(ball.Positions), func(i, j int) { ball.Positions[i], ball.Positions[j] = ball.Positions[j], ball.Positions[i] })
	want := NewModel(scene.New(ball)).meshes[0].spacing
	for _, every := range []int{len(ball.Positions), 10} {
		for i := 0; i < len(ball.Positions); i += every {
			ball.Positions[i] = randomVec(random).Scale(1e5).Narrow()
		}
		if got := NewModel(scene.New(ball)).meshes[0].spacing; got > 1.5*want {
			t.Errorf("with one stray in %d, the usual spacing grows from %.4f to %.4f", every, want, got)
		}
	}
}
