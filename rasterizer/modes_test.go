package rasterizer

import (
	"image"
	"image/color"
	"math"
	"slices"
	"testing"

	"example.com/termrast/camera"
	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

func insideOut(mesh *scene.Mesh) *scene.Mesh {
	slices.Reverse(mesh.Indices)
	return mesh
}

func TestSectionCapsSolidsOnly(t *testing.T) {
	overlapping := scene.New(scene.Cube(1))
	overlapping.Nodes[0].Copies = []geom.Matrix{geom.Identity(), geom.Compose(geom.V(0.25, 0, 0), geom.Quat{}, geom.V(-1, 1, 1))}
	for name, c := range map[string]struct {
		scene *scene.Scene
		area  float64
	}{
		"solid":       {scene.New(scene.Cube(1)), 1},
		"inside out":  {scene.New(insideOut(scene.Cube(1))), 1},
		"hollow":      {scene.New(scene.Cube(1), insideOut(scene.Cube(0.5))), 0.75},
		"overlapping": {overlapping, 1.25},
		"open sheet":  {scene.New(sheet(-0.5, 0.5, nil)), 0},
	} {
		onEachLevel(t, func(t *testing.T) {
			for _, cam := range []camera.Camera{headOn, {Eye: geom.V(0, 0, 1), FOV: 90}} {
				picture := draw(t, c.scene, 160, 160, cam, Options{Section: geom.Plane{Normal: geom.V(0, 0, 2)}})
				if got := count(picture,
					func(_ image.Point, c color.RGBA) bool { return c == color.RGBA(capColors[0]) }); got != int(c.area*80*80) {
					t.Errorf("%s, ortho %v: the cap has %d pixels, want %v", name, cam.Ortho, got, c.area*80*80)
				}
			}
		})
	}
}

func TestHiddenWiresRecede(t *testing.T) {
	cam := camera.Camera{Eye: geom.V(1.5, 1, 2.4), FOV: 40}
	picture := draw(t, scene.New(scene.Cube(1)), 300, 300, cam, Options{Mode: Wire, Samples: 2})
	inkNear := func(p geom.Vec3) (most uint8) {
		x, y, _ := cam.Project(p, 1)
		for i := range 9 {
			most = max(most, picture.RGBAAt(int(x*300)+i%3-1, int(y*300)+i/3-1).A)
		}
		return most
	}
	front, back := inkNear(geom.V(0.5, 0.1, 0.5)), inkNear(geom.V(-0.5, -0.2, -0.5))
	if front < 100 || back < 15 || back > front/2 || covered(picture) > 300*300/10 {
		t.Errorf("ink is %d at a front edge and %d at a hidden one, and covers %d pixels", front, back, covered(picture))
	}
}

func TestEdgesFollowCreasesAndSilhouettes(t *testing.T) {
	inked := func(mesh *scene.Mesh, p geom.Vec3) bool {
		s := scene.New(mesh)
		plain, edged := draw(t, s, 200, 200, atAnAngle, Options{Samples: 2}), draw(t, s, 200, 200, atAnAngle,
			Options{Samples: 2, Edges: true})
		x, y, _ := atAnAngle.Project(p, 1)
		at := image.Pt(int(x*200), int(y*200))
		return count(edged, func(q image.Point, c color.RGBA) bool {
			return q.In(image.Rectangle{at, at}.Inset(-2)) && apart(c, plain.RGBAAt(q.X, q.Y)) > 20
		}) > 0
	}
	for along := -0.45; along < 0.5; along += 0.05 {
		if !inked(scene.Cube(1), geom.V(0.5, along, 0.5)) {
			t.Errorf("the near crease breaks at %.2f", along)
		}
	}
	if inked(scene.Cube(1), geom.V(0, 0, 0.5)) || inked(scene.Cube(1), geom.V(-0.5, -0.2, -0.5)) {
		t.Error("a diagonal or a hidden crease shows")
	}
	right, _, _ := atAnAngle.Basis()
	if !inked(scene.Sphere(0.5, 64), right.Scale(0.505)) || inked(scene.Sphere(0.5, 64), right.Scale(0.3)) {
		t.Error("a sphere's edges are not its outline")
	}
}

func TestLinesAreAntialiasedAndDepthTested(t *testing.T) {
	line := Line{From: geom.V(-5, 0, -0.7), To: geom.V(5, 0, -0.7), Color: red, Hidden: 0.5}
	picture := draw(t, scene.New(scene.Cube(1)), 40, 40, headOn, Options{Lines: []Line{line}, Shading: Normals})
	// The line runs between two rows, and covers half of each.
	wantColor(t, "the open line", picture.RGBAAt(2, 19), color.RGBA{R: 128, A: 128}, 1)
	wantColor(t, "the hidden line", picture.RGBAAt(20, 20), color.RGBA{160, 96, 191, 255}, 1)
	wantColor(t, "the row beside it", picture.RGBAAt(2, 21), color.RGBA{}, 0)
}

func TestOcclusionDarkensCornersOnly(t *testing.T) {
	fold := sheet(0, 0, nil)
	fold.Positions = append(fold.Positions, geom.Vec3f{X: -1, Y: -1, Z: 2}, geom.Vec3f{X: 1, Y: -1, Z: 2})
	fold.Indices, fold.UVs[0] = append(fold.Indices, 4, 5, 1, 4, 1, 0), nil
	cam := camera.Camera{Eye: geom.V(0, 3, 4), Target: geom.V(0, -1, 0), FOV: 40}
	onEachLevel(t, func(t *testing.T) {
		plain, shaded := draw(t, scene.New(fold), 200, 200, cam, Options{}), draw(t, scene.New(fold), 200,
			200, cam, Options{Occlusion: true})
		if before, after := plain.RGBAAt(100, 100), shaded.RGBAAt(100, 100); after.G > before.G-30 {
			t.Errorf("the corner goes from %v to %v", before, after)
		}
		wantColor(t, "the open wall", shaded.RGBAAt(100, 50), plain.RGBAAt(100, 50), 1)
	})
}

func TestPointCloudClosesUpAndHasRelief(t *testing.T) {
	wall := cloud(scene.Surface(150, 150, func(u, v float64) (position, normal geom.Vec3) { return geom.V(2*u-1, 2*v-1, 0), geom.Z.Vec() }))
	picture := draw(t, scene.New(wall), 400, 400, headOn, Options{})
	if covered(picture) != 400*400 {
		t.Errorf("%d pixels are gaps", 400*400-covered(picture))
	}

	wall.Positions = append(wall.Positions, geom.Vec3f{Z: 0.5})
	if rimmed := draw(t, scene.New(wall), 400, 400, headOn, Options{}); differing(rimmed, picture, 20) < 8 {
		t.Error("a point in front of the wall has no dark rim")
	}
}

func TestSamplesAverageCoverage(t *testing.T) {
	for samples := 1; samples <= MaxSamples; samples++ {
		// The cube's side ends 0.7 of the way across a pixel.
		picture := draw(t, scene.New(scene.Cube(1.07)), 40, 40, headOn, Options{Samples: samples})
		want := math.Round(0.7*float64(samples)-1e-3) / float64(samples)
		if got := picture.RGBAAt(30, 20).A; math.Abs(float64(got)-255*want) > 0.5 || picture.RGBAAt(20, 20).A != 255 {
			t.Errorf("%d samples give alpha %d, want %.0f", samples, got, 255*want)
		}
	}
}

func TestDrawFollowsThePose(t *testing.T) {
	var r Renderer
	picture, model := framebuffer.New(120, 120), NewModel(bending(knot(8000)))
	for _, seconds := range []float64{0, 0.7, 0.2} {
		model.Pose.Set(0, seconds)
		r.Draw(picture, model, atAnAngle, Options{})
		frozen := knot(8000)
		frozen.Positions, frozen.Normals = model.Pose.Instances[0].Positions, model.Pose.Instances[0].Normals
		still := scene.New(frozen)
		still.Nodes[0].Transform = model.Pose.Instances[0].World
		if wrong := differing(picture, draw(t, still, 120, 120, atAnAngle, Options{}), 2); wrong > 3 {
			t.Errorf("at %v s, %d pixels differ from the same mesh unskinned", seconds, wrong)
		}
	}
}

func TestCapFillsAPictureThatItsRimHasLeft(t *testing.T) {
	cam := camera.Camera{Eye: geom.V(0, 0, 0.3), FOV: 30}
	picture := draw(t, scene.New(scene.Sphere(1, 200)), 300, 200, cam, Options{Section: geom.Plane{Normal: geom.Z.Vec()}})
	if open := count(picture, func(_ image.Point, c color.RGBA) bool { return c != color.RGBA(capColors[0]) }); open > 0 {
		t.Errorf("%d pixels are not capped", open)
	}
}

func TestPictureBorderIsNoSilhouette(t *testing.T) {
	wall := scene.New(scene.Surface(128, 128, func(u, v float64) (position, normal geom.Vec3) {
		return geom.V(8*u-4, 8*v-4, 0), geom.Z.Vec()
	}))
	for _, shift := range []float64{0, 0.004, 0.01} {
		cam := headOn
		cam.Eye.Y, cam.Target.Y = shift, shift
		if inked := differing(draw(t, wall, 64, 64, cam, Options{Edges: true}), draw(t, wall, 64, 64, cam, Options{}), 1); inked > 0 {
			t.Errorf("shifted by %v, %d pixels are inked", shift, inked)
		}
	}
}

func TestLinesTakeNoShade(t *testing.T) {
	opt := Options{Mode: Points, Lines: []Line{{From: geom.V(-1, 0, 0), To: geom.V(1, 0, 0), Color: red, Width: 4, Hidden: 1}}}
	picture := draw(t, scene.New(scene.Sphere(0.9, 100)), 100, 100, headOn, opt)
	for x := range 100 {
		wantColor(t, "the line", picture.RGBAAt(x, 50), color.RGBA(red), 0)
	}
}
