package rasterizer

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/termrast/camera"
	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

func TestTargetEqualsPicking(t *testing.T) {
	const width, height = 60, 40
	s := soup(rand.New(rand.NewPCG(7, 7)))
	model := NewModel(s)
	for round := range 4 {
		cam := camera.Camera{Eye: geom.V(3, 4, 9), FOV: 50, Ortho: round%2 == 1}
		target, picture := &Target{Width: width, Height: height, Identify: true}, framebuffer.New(width, height)
		if round >= 2 {
			picture = nil
		}
		new(Renderer).Draw(picture, model, cam, Options{Target: target, Samples: 3})
		wrong, hits := 0, 0
		for i := range width * height {
			x, y := i%width, i/width
			hit, struck := model.Pose.Pick(cam.Ray((float64(x)+0.5)/width, (float64(y)+0.5)/height, 1.5), geom.Plane{})
			id, shown := target.At(x, y)
			point, deep := target.Point(x, y)
			if shown != struck || deep != struck {
				wrong++
			} else if struck {
				hits++
				in := &model.Pose.Instances[id.Instance]
				first := in.World.Point(in.Positions[in.Mesh.Indices[3*id.Primitive]].Wide())
				if point.Sub(hit.Point).Len() > 0.02 || first.Sub(hit.Corners[0]).Len() > 1e-5 {
					wrong++
				}
			}
		}
		if hits < 500 || wrong > hits/100 {
			t.Errorf("round %d: %d of %d pixels differ", round, wrong, hits)
		}
	}
}

func TestEachKindOfSurfaceIsIdentified(t *testing.T) {
	masked := testMaterial(1, 1, 1, 1)
	masked.AlphaMode = scene.Mask
	masked.BaseColorMap = mapOf(8, 1, func(x, _ int) color.NRGBA { return color.NRGBA{A: uint8(min(x, 1) * 255)} })
	for name, c := range map[string]struct {
		front *scene.Mesh
		want  ID
	}{
		"point": {&scene.Mesh{Kind: scene.Points, Positions: []geom.Vec3f{{X: 0.9}, {}}}, ID{0, 1, 1, 1}},
		"line": {
			&scene.Mesh{Kind: scene.Lines, Positions: []geom.Vec3f{{X: -1}, {X: 1}, {X: 1, Y: 1}}, Indices: []uint32{1, 2, 0, 1}},
			ID{0, 1, 1, 1},
		},
		"mask":  {sheet(0, 0, masked), ID{0, 1, 1, 1}},
		"dense": {sheet(0, 0, testMaterial(1, 1, 1, 0.95)), ID{0, 1, 1, 1}},
		"glass": {sheet(0, 0, testMaterial(1, 1, 1, 0.3)), ID{0, 0, 0, 1}},
	} {
		target := &Target{Identify: true}
		draw(t, parts(sheet(-1, -1, nil), c.front), 33, 33, headOn, Options{Target: target})
		got, _ := target.At(16, 16)
		if c.front.Kind == scene.Triangles {
			got.Primitive = 1 // the middle lies on the diagonal
		}
		if depth := target.Depth[16*33+16]; got != c.want || math.Abs(float64(depth)-float64(2-c.want.Node)) > 1e-3 {
			t.Errorf("%s: %+v at depth %v, want %+v", name, got, depth, c.want)
		}
	}
}

func TestModelsShareAFrame(t *testing.T) {
	red, green := sheet(-0.5, 0.5, testMaterial(1, 0, 0, 1)), sheet(0.5, -0.5, testMaterial(0, 1, 0, 1))
	for _, cam := range []camera.Camera{headOn, atAnAngle} {
		var r Renderer
		want := draw(t, parts(red, green), 64, 64, cam, Options{})
		models := []*Model{NewModel(scene.New(red)), NewModel(scene.New(green))}

		together, target := framebuffer.New(64, 64), &Target{Identify: true}
		r.DrawAll(together, models, cam, Options{Target: target})
		wrongID := count(together, func(at image.Point, c color.RGBA) bool {
			id, _ := target.At(at.X, at.Y)
			return (id.Model == 1) != (c.G > c.R)
		})
		inTurn := framebuffer.New(64, 64)
		r.Draw(inTurn, models[0], cam, Options{Target: target})
		r.Draw(inTurn, models[1], cam, Options{Target: target, Over: true})
		if a, b := differing(together, want, 0), differing(inTurn, want, 0); a+b+wrongID > 0 {
			t.Errorf("%d pixels differ when drawn together, %d in turn, and %d have the wrong model", a, b, wrongID)
		}
	}
}

func TestPoseHidesRecolorsAndGhosts(t *testing.T) {
	front := sheet(0, 0, testMaterial(1, 1, 1, 1))
	front.Material.BaseColorMap = solidMap(color.NRGBA{0, 255, 0, 255})
	model := NewModel(parts(sheet(-1, -1, testMaterial(0, 0, 1, 1)), front))
	twin := model.WithPose(model.Pose.Clone())
	middle := func(m *Model) color.RGBA {
		picture := framebuffer.New(8, 8)
		new(Renderer).Draw(picture, m, headOn, Options{Shading: Unlit})
		return picture.RGBAAt(4, 4)
	}
	model.Pose.SetColor(1, color.NRGBA{255, 0, 0, 255})
	wantColor(t, "recoloured", middle(model), encoded(1, 0, 0), 1)
	model.Pose.SetColor(1, color.NRGBA{255, 0, 0, 51})
	wantColor(t, "ghosted", middle(model), encoded(0.2, 0, 0.8), 2)
	model.Pose.SetHidden(1, true)
	wantColor(t, "hidden", middle(model), encoded(0, 0, 1), 1)
	wantColor(t, "the other pose", middle(twin), encoded(0, 1, 0), 1)
	if !slices.Equal(twin.meshes, model.meshes) {
		t.Error("the other pose has meshes of its own")
	}
}

func TestCapsDifferByPart(t *testing.T) {
	model := NewModel(parts(scene.Cube(1.6), scene.Cube(0.5)))
	picture, target := framebuffer.New(40, 40), &Target{Identify: true}
	opt := Options{Section: geom.Plane{Normal: geom.Z.Vec()}, Target: target, Cull: CullBack}
	new(Renderer).Draw(picture, model, headOn, opt)
	wantColor(t, "the outer cap", picture.RGBAAt(8, 20), color.RGBA(capColors[0]), 0)
	wantColor(t, "the inner cap", picture.RGBAAt(20, 20), color.RGBA(capColors[1]), 0)
	if id, _ := target.At(20, 20); id != (ID{0, 1, 1, -1}) {
		t.Errorf("the inner cap is %+v", id)
	}
	model.Pose.SetHidden(0, true)
	new(Renderer).Draw(picture, model, headOn, opt)
	wantColor(t, "the cap of a hidden part", picture.RGBAAt(8, 20), color.RGBA{}, 0)
}

func TestCullFollowsTheMaterial(t *testing.T) {
	for round := range 24 {
		cull, single, behind, mirrored := Cull(round%3), round/3&1 != 0, round/3&2 != 0, round/3&4 != 0
		s, cam := scene.New(sheet(0, 0, testMaterial(1, 1, 1, 1))), headOn
		s.Nodes[0].Meshes[0].Material.SingleSided = single
		if mirrored {
			s.Nodes[0].Transform[0][0] = -1
		}
		if behind {
			cam.Eye.Z = -1
		}
		want := !behind || cull == CullNone || cull == CullAuto && !single
		if got := covered(draw(t, s, 8, 8, cam, Options{Cull: cull})) > 0; got != want {
			t.Errorf("cull %d, single-sided %v, from behind %v, mirrored %v: shown is %v", cull, single, behind, mirrored, got)
		}
	}
}
