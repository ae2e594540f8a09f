package rasterizer

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/termrast/camera"
	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/scene"
)

// randomSplats returns splats of many sizes and shapes, in the cube from −1 to 1.
func randomSplats(count, degree int) *scene.Mesh {
	random, m := rand.New(rand.NewPCG(3, 4)), scene.NewSplats(count, degree)
	for i := range count {
		size := func() float32 { return float32(0.025 * math.Exp(random.NormFloat64()*0.7)) }
		g := scene.Gaussian{Scale: geom.Vec3f{X: size(), Y: size(), Z: size() / 4}, Opacity: random.Float32()}
		for _, numbers := range [][]float32{g.Rotation[:], g.Color[:], g.Harmonics[:]} {
			for k := range numbers {
				numbers[k] = random.Float32() - 0.4
			}
		}
		m.Positions[i] = geom.V(2*random.Float64()-1, 2*random.Float64()-1, 2*random.Float64()-1).Narrow()
		m.SetGaussian(i, &g)
	}
	return m
}

// harmonic returns a real spherical harmonic from its definition, by the recurrence for Legendre functions.
func harmonic(l, m int, d geom.Vec3) float64 {
	order := max(m, -m)
	p, before, norm := 1.0, 0.0, float64(2*l+1)/(4*math.Pi)
	for k := 1; k <= order; k++ {
		p *= -float64(2*k-1) * math.Hypot(d.X, d.Y)
	}
	for k := order + 1; k <= l; k++ {
		p, before = (float64(2*k-1)*d.Z*p-float64(k+order-1)*before)/float64(k-order), p
	}
	for k := l - order + 1; k <= l+order; k++ {
		norm /= float64(k)
	}
	sin, cos := math.Sincos(float64(order) * math.Atan2(d.Y, d.X))
	return math.Sqrt(norm) * p * [...]float64{math.Sqrt2 * sin, 1, math.Sqrt2 * cos}[cmp.Compare(m, 0)+1]
}

// referenceSplats blends every splat at every pixel of a square picture, farthest first, over black.
func referenceSplats(m *scene.Mesh, world geom.Matrix, cam camera.Camera, section geom.Plane, side int) *framebuffer.Buffer {
	toView, sums := cam.View().Mul(world), make([][3]float64, side*side)
	order := make([]int, m.Count())
	for i := range order {
		order[i] = i
	}
	center := func(i int) geom.Vec3 { return toView.Point(m.Positions[i].Wide()) }
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(center(a).Z, center(b).Z) })
	for _, i := range order {
		g, c := m.Gaussian(i), center(i)
		w, sight, limit := -c.Z, c, 1.3*cam.Slope()
		if cam.Ortho {
			w, sight, limit = cam.Distance(), geom.NegZ.Vec(), 0
		}
		if w < 1e-3*cam.Distance() || section.Height(world.Point(m.Positions[i].Wide())) > 0 {
			continue
		}
		focal := float64(side) / 2 / cam.Slope() / w
		q := geom.Quat{X: float64(g.Rotation[0]), Y: float64(g.Rotation[1]), Z: float64(g.Rotation[2]), W: float64(g.Rotation[3])}
		var xx, xy, yy float64
		for k := range 3 {
			axis := toView.Mul(geom.Compose(geom.Vec3{}, q, g.Scale.Wide())).Column(k)
			dx, dy := focal*(axis.X+min(max(c.X/w, -limit), limit)*axis.Z), -focal*(axis.Y+min(max(c.Y/w, -limit), limit)*axis.Z)
			xx, xy, yy = xx+dx*dx, xy+dx*dy, yy+dy*dy
		}
		sharp := xx*yy - xy*xy
		xx, yy = xx+0.1, yy+0.1
		det, sight := xx*yy-xy*xy, toView.Inverse().Direction(sight).Unit()
		for k, value := range g.Harmonics {
			l := int(math.Sqrt(float64(k/3 + 1)))
			g.Color[k%3] += value * float32(harmonic(l, k/3+1-l*l-l, sight))
		}
		for at := range sums {
			x, y := float64(at%side)+0.5-float64(side)/2-focal*c.X, float64(at/side)+0.5-float64(side)/2+focal*c.Y
			if square := (yy*x*x - 2*xy*x*y + xx*y*y) / det; square < 9 {
				alpha := min(float64(g.Opacity)*math.Sqrt(sharp/det), 0.99) * math.Exp(-square/2)
				for k, level := range g.Color {
					sums[at][k] += alpha * (float64(min(max(level, 0), 1)) - sums[at][k])
				}
			}
		}
	}
	picture := framebuffer.New(side, side)
	for at, c := range sums {
		picture.SetRGBA(at%side, at/side, color.RGBA{uint8(255*c[0] + 0.5), uint8(255*c[1] + 0.5), uint8(255*c[2] + 0.5), 255})
	}
	return picture
}

func TestSplatsEqualTheReference(t *testing.T) {
	const side = 70
	skewed := geom.Compose(geom.V(0.2, 0, -0.3), geom.AxisAngle(geom.V(1, 2, 3), 1), geom.V(1, -0.7, 1.3))
	for name, c := range map[string]struct {
		splats, degree int
		world          geom.Matrix
		cam            camera.Camera
		section        geom.Plane
	}{
		"many":     {splats: 12000, world: geom.Identity(), cam: camera.Camera{Eye: geom.V(4, 3, 6), FOV: 40}},
		"inside":   {splats: 2000, degree: 3, world: geom.Identity(), cam: camera.Camera{Eye: geom.V(0.3, 0.1, 0.5), FOV: 70}},
		"skewed":   {splats: 2000, degree: 2, world: skewed, cam: atAnAngle},
		"parallel": {splats: 2000, degree: 1, world: skewed, cam: headOn, section: geom.Plane{Normal: geom.V(0.6, 0, 0.8)}},
	} {
		s := scene.New(randomSplats(c.splats, c.degree))
		s.Nodes[0].Transform = c.world
		want := referenceSplats(s.Nodes[0].Meshes[0], c.world, c.cam, c.section, side)
		if lit := count(want, func(_ image.Point, c color.RGBA) bool { return apart(c, black) > 30 }); lit < side*side/10 {
			t.Fatalf("%s: only %d pixels show anything", name, lit)
		}
		onEachLevel(t, func(t *testing.T) {
			got := draw(t, s, side, side, c.cam, Options{Background: black, Section: c.section})
			if wrong := differing(got, want, 5); wrong > side*side/1000 {
				t.Errorf("%s: %d pixels differ", name, wrong)
			}
		})
	}
}

// wall returns a splat that covers the middle of what headOn sees, at a height.
func wall(z float32, rgb [3]float32, opacity float32) *scene.Mesh {
	m := scene.NewSplats(1, 0)
	m.Positions[0].Z = z
	m.SetGaussian(0, &scene.Gaussian{Scale: geom.Vec3f{X: 2, Y: 2, Z: 0.01}, Color: rgb, Opacity: opacity})
	return m
}

func TestSplatsMixWithSurfaces(t *testing.T) {
	red, blue := [3]float32{1, 0, 0}, [3]float32{0, 0, 1}
	green := func(alpha float32) *scene.Mesh { return sheet(0, 0, testMaterial(0, 1, 0, alpha)) }
	for name, c := range map[string]struct {
		s    *scene.Scene
		want color.RGBA
	}{
		"alone":         {parts(wall(0, red, 0.4)), color.RGBA{102, 0, 0, 102}},
		"behind a mesh": {parts(wall(-0.5, red, 1), green(1)), color.RGBA{0, 255, 0, 255}},
		"before a mesh": {parts(wall(0.5, red, 0.4), green(1)), color.RGBA{102, 153, 0, 255}},
		"about glass":   {parts(wall(0.5, red, 0.4), green(0.5), wall(-0.5, blue, 1)), color.RGBA{102, 112, 112, 255}}, // in light
	} {
		picture := draw(t, c.s, 65, 65, headOn, Options{Shading: Unlit})
		wantColor(t, name, picture.RGBAAt(32, 32), c.want, 3)
	}
}

func TestSplatsFollowThePoseAndFillTheTarget(t *testing.T) {
	var r Renderer
	model := NewModel(parts(wall(0.5, [3]float32{1, 0, 0}, 0.3), wall(0.25, [3]float32{0, 1, 0}, 0.4), wall(-0.5, [3]float32{0, 0, 1}, 1)))
	picture, target := framebuffer.New(33, 33), Target{Identify: true}
	wantNode := func(node int32, depth float32) {
		t.Helper()
		r.Draw(picture, model, headOn, Options{Target: &target, Edges: true})
		if id, _ := target.At(16, 16); id.Node != node || id.Primitive != 0 || math.Abs(float64(target.Depth[16*33+16]-depth)) > 1e-3 {
			t.Errorf("the middle shows %v at %v, want node %d at %v", id, target.Depth[16*33+16], node, depth)
		}
	}
	wantNode(1, 0.75)
	model.Pose.SetHidden(0, true)
	wantNode(2, 1.5)
	model.Pose.SetHidden(1, true)
	model.Pose.SetColor(2, color.NRGBA{255, 255, 0, 102})
	r.Draw(picture, model, headOn, Options{})
	wantColor(t, "a ghost", picture.RGBAAt(16, 16), color.RGBA{101, 101, 0, 101}, 2)

	cyan := ShaderFunc(func(f *Fragments) { grow.Fill(f.Colors, Color{0, 1, 1, 1}) })
	shaded := draw(t, parts(wall(0, [3]float32{1, 0, 0}, 0.4)), 33, 33, headOn, Options{Shader: cyan})
	wantColor(t, "a shaded splat", shaded.RGBAAt(16, 16), color.RGBA{0, 102, 102, 102}, 2)
	for _, mode := range []Mode{Wire, Points} {
		if n := covered(draw(t, parts(wall(0, [3]float32{1, 0, 0}, 1)), 33, 33, headOn, Options{Mode: mode})); n == 0 || n > 9 {
			t.Errorf("mode %d covers %d pixels with one centre", mode, n)
		}
	}
}

func TestFaintSplatsAddUp(t *testing.T) {
	const side = 200
	m := scene.NewSplats(side*side, 0)
	for i := range m.Splats {
		m.Positions[i] = geom.Vec3f{X: 3*float32(i%side)/side - 1.5, Y: 3*float32(i/side)/side - 1.5}
		m.SetGaussian(i, &scene.Gaussian{Scale: geom.Vec3f{X: 0.006, Y: 0.006}, Opacity: 0.2})
	}
	// Each has a weight of 0.2×2πσ², and they are 0.015 apart.
	want := 255 * (1 - math.Exp(-0.2*2*math.Pi*0.4*0.4))
	if alpha := draw(t, scene.New(m), 4, 4, headOn, Options{}).RGBAAt(1, 1).A; math.Abs(float64(alpha)-want) > 2 {
		t.Errorf("alpha is %d, want %.0f", alpha, want)
	}
}

func BenchmarkSplats(b *testing.B) {
	benchOrbit(b, func() *Model { return NewModel(scene.New(randomSplats(200_000, 3))) }, Options{}, nil)
}
