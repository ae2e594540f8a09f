package viewport

import (
	"fmt"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/termrast/camera"
	"example.com/termrast/cmd/termrast/internal/parts"
	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// row returns a scene with a node for each mesh, at steps along X.
func row(step float64, meshes ...*scene.Mesh) *scene.Scene {
	s := &scene.Scene{}
	for i, mesh := range meshes {
		place := geom.Compose(geom.V(step*float64(i), 0, 0), geom.Quat{W: 1}, geom.V(1, 1, 1))
		s.Nodes = append(s.Nodes,
			scene.Node{Name: fmt.Sprint("part", i), Parent: scene.Root, Transform: place, Meshes: []*scene.Mesh{mesh}})
	}
	return s
}

// slab returns a box whose top is level with the bottom of a cube of 20.
func slab(width, thickness float32) *scene.Mesh {
	mesh := scene.Cube(1)
	for i, p := range mesh.Positions {
		mesh.Positions[i] = geom.Vec3f{X: p.X * width, Y: (p.Y-0.5)*thickness - 10, Z: p.Z * width}
	}
	return mesh
}

// cloud returns points in a cube of 20, and then these.
func cloud(count int, more ...geom.Vec3f) *scene.Mesh {
	rng, mesh := rand.New(rand.NewPCG(1, 2)), &scene.Mesh{Kind: scene.Points}
	for range count {
		mesh.Positions = append(mesh.Positions, geom.Vec3f{X: 20*rng.Float32() - 10, Y: 20*rng.Float32() - 10, Z: 20*rng.Float32() - 10})
	}
	mesh.Positions = append(mesh.Positions, more...)
	return mesh
}

func TestAFenceHasTheRangeOfEachAxis(t *testing.T) {
	want := geom.Box{Min: geom.V(1, 20, 300), Max: geom.V(2, 40, 600)}
	if got := sortAxes([]geom.Vec3{want.Max, want.Min}).fence(0, 0); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFramingLeavesOutStraysInvisibleThingsAndFloors(t *testing.T) {
	strays := []geom.Vec3f{{X: 900}, {X: -700, Y: 50}, {Y: 800}, {Z: -2000}, {X: 900, Z: 900}}
	glass := scene.Cube(500)
	glass.Material = &scene.Material{AlphaMode: scene.Blend}
	faded := cloud(500, slices.Repeat(strays, 100)...)
	faded.Material = &scene.Material{AlphaMode: scene.Blend, BaseColor: [4]float32{1, 1, 1, 1}}
	faded.Colors = slices.Concat(slices.Repeat([]color.NRGBA{{A: 255}}, 500), make([]color.NRGBA, 500))
	splats := scene.NewSplats(len(faded.Positions), 0)
	splats.Positions, splats.Colors = faded.Positions, faded.Colors
	dome := cloud(2000, scene.Sphere(500, 32).Positions...).Positions
	capture := scene.NewSplats(len(dome), 0)
	capture.Positions, capture.Colors = dome, slices.Repeat([]color.NRGBA{{A: 60}}, len(dome))
	merged := slab(2000, 0)
	for _, index := range scene.Cube(20).Indices {
		merged.Indices = append(merged.Indices, index+uint32(len(merged.Positions)))
	}
	merged.Positions, merged.Normals = append(merged.Positions, scene.Cube(20).Positions...), nil
	for name, c := range map[string]struct {
		model *scene.Scene
		width float64
	}{
		"strays in a small cloud": {scene.New(cloud(300, strays...)), 20},
		"strays in a large cloud": {scene.New(cloud(100_000, strays...)), 20},
		"strays on one side":      {scene.New(cloud(100, slices.Repeat(strays[:1], 5)...)), 20},
		"missed returns":          {scene.New(cloud(2000, slices.Repeat(strays[:1], 1000)...)), 20},
		"a far speck":             {row(900, scene.Sphere(10, 32), scene.Cube(0.1)), 20},
		"a far part of no size":   {row(900, scene.Cube(20), scene.Cube(0)), 20},
		"invisible points":        {scene.New(faded), 20},
		"invisible splats":        {scene.New(splats), 20},
		"a sky dome":              {scene.New(capture), 20},
		"an invisible box":        {scene.New(scene.Cube(20), glass), 20},
		"a floor":                 {scene.New(scene.Cube(20), slab(2000, 0)), 20},
		"a thin slab":             {scene.New(scene.Cube(20), slab(2000, 1)), 20},
		"a floor in one mesh":     {scene.New(merged), 20},
		"a floor under a cloud":   {scene.New(cloud(2000), slab(2000, 0)), 20},
		// These are all subject.
		"two clouds":       {row(500, cloud(2000), cloud(400)), 520},
		"a far part":       {row(500, scene.Torus(8, 2, 64), scene.Cube(20)), 520},
		"a far small part": {row(500, scene.Sphere(10, 32), scene.Cube(2)), 511},
		"a circuit board":  {scene.New(scene.Cube(20), slab(200, 2)), 200},
		"a small base":     {scene.New(scene.Cube(20), slab(50, 0)), 50},
		"only a flat mesh": {scene.New(slab(200, 0)), 200},
	} {
		vp := framed(t, c.model, Settings{})
		for _, width := range []float64{vp.Subject().Size().X, geom.BoxAbout(vp.Outline()).Size().X} {
			if math.Abs(width/c.width-1) > 0.05 {
				t.Errorf("%s: the subject is %g wide, not %g", name, width, c.width)
			}
		}
		if full, all := geom.BoxAbout(vp.FullOutline()).Size(), vp.Model.Pose.Bounds().Size(); full.Sub(all).Len() > 0.02*all.Len() {
			t.Errorf("%s: the full outline spans %v of %v", name, full, all)
		}
	}
}

func TestAStillIsNotBlankBecauseOfItsStoredPose(t *testing.T) {
	for _, stored := range []float64{0, 1e-5, 1} {
		model := cube()
		model.Nodes[0].Rest = &scene.Parts{Rotation: geom.Quat{W: 1}, Scale: geom.V(stored, stored, stored)}
		model.Nodes[0].Transform = geom.Compose(geom.Vec3{}, geom.Quat{W: 1}, model.Nodes[0].Rest.Scale)
		grow := scene.Channel{Property: scene.Scale, Times: []float32{0, 1, 2}, Values: []float32{0, 0, 0, 1, 1, 1, 0, 0, 0}}
		model.Animations = []scene.Animation{{Channels: []scene.Channel{grow}}}
		vp := framed(t, model, Settings{})
		if box := covered(drawn(vp, 50, 50, Moving)); box.Dx() < 35 || (vp.Moment().Clip == scene.Stored) != (stored == 1) {
			t.Errorf("stored at a scale of %g, it covers %v at %v", stored, box, vp.Moment())
		}
	}
}

func TestUpMayBeNegativeAndTheFrontBackward(t *testing.T) {
	vp := framed(t, cube(), Settings{Up: new(geom.NegY)})
	if _, up, _ := vp.Camera.Basis(); up.Y > -0.9 || vp.Camera.Eye.Y > 0 || vp.Grid().middle.Y != 10 {
		t.Errorf("with -y up: %+v, on %+v", vp.Camera, vp.Grid())
	}
	avatar := cube()
	avatar.Backward = true
	for view, want := range map[camera.View]geom.Vec3{camera.Front: {Z: -1}, camera.Right: {X: -1}, camera.Top: {Y: 1}} {
		if _, _, back := framed(t, avatar, Settings{View: view}).Camera.Basis(); back.Sub(want).Len() > 1e-3 {
			t.Errorf("a backward model's %s is seen from %v", view, back)
		}
	}
}

func TestAFilesCamera(t *testing.T) {
	model := cube()
	place := geom.Compose(geom.V(90, 1, 2), geom.AxisAngle(geom.Y.Vec(), math.Pi/2), geom.V(3, 3, 3))
	model.Nodes = append(model.Nodes, scene.Node{Parent: scene.Root, Transform: place})
	model.Cameras = []scene.Camera{{Name: "Side", Node: 1, FieldOfView: math.Pi / 4}, {Node: 1, Height: 40}}
	vp := framed(t, model, Settings{Camera: "side"})
	if c := vp.Camera; c.Eye != geom.V(90, 1, 2) || c.Target.Sub(geom.V(0, 1, 2)).Len() > 1e-9 || c.FOV != 45 ||
		vp.Snapshot().Camera != "0" {
		t.Errorf("got %+v", c)
	}
	vp.Camera = vp.Camera.Orbit(10, 0)
	if moved := vp.Snapshot(); moved.Camera != "" || moved.Eye == nil || moved.FOV != 45 {
		t.Errorf("once it has moved: %+v", moved)
	}
	if box := covered(drawn(framed(t, model, Settings{Camera: "1", AA: 1}), 80, 80, Moving)); box.Dy() != 40 {
		t.Errorf("the parallel camera shows %v", box)
	}
	if _, err := newViewport(model, Settings{Camera: "2"}); !strings.Contains(fmt.Sprint(err), `no camera "2": it has 0 "Side"`) {
		t.Error(err)
	}
}

func TestOnePlateShowsAtATimeOnItsBed(t *testing.T) {
	model := row(300, scene.Cube(10), scene.Cube(20))
	bed := []geom.Vec3{{X: 280, Y: -10, Z: -20}, {X: 320, Y: -10, Z: -20}, {X: 320, Y: -10, Z: 20}, {X: 280, Y: -10, Z: 20}}
	model.Plates = []scene.Plate{{}, {Nodes: []int{0}}, {Nodes: []int{1}, Bed: bed}}
	for _, c := range []struct {
		filter        parts.Filter
		width, framed float64
		lines         int
	}{
		{parts.Filter{}, 10, 10, 0},
		{parts.Filter{Plate: 3}, 20, 40, 4},
		{parts.Filter{Only: []string{"part1"}}, 20, 40, 4},
		{parts.Filter{Plate: parts.AllPlates}, 315, 315, 0},
	} {
		vp := framed(t, model, Settings{Parts: c.filter})
		width, framed, lines := vp.Bounds().Size().X, geom.BoxAbout(vp.Outline()).Size().X, len(vp.overlays(framebuffer.New(9, 9)))
		if width != c.width || framed != c.framed || lines != c.lines {
			t.Errorf("%+v: %g wide, %g framed, %d lines", c, width, framed, lines)
		}
	}
}

func TestPicksPassThroughHiddenAndGhostedParts(t *testing.T) {
	vp := framed(t, row(0, scene.Cube(20), scene.Cube(10)), Settings{View: camera.Front})
	depth := func() float64 {
		_, place, _ := vp.PickPart(Point{0.5, 0.5}, 1)
		return math.Round(place.Z)
	}
	outer := depth()
	vp.Select(1, Ghost)
	ghosted := depth()
	vp.Select(NoPart, Plain)
	vp.SetFilter(parts.Filter{Hide: []string{"part0"}})
	if outer != 10 || ghosted != 5 || depth() != 5 || vp.Bounds().Size().X != 10 {
		t.Errorf("the picks are at %g, %g and %g", outer, ghosted, depth())
	}
}

func TestEveryFaultyEdgeIsPainted(t *testing.T) {
	const triangles = 40_000
	loose := &scene.Mesh{}
	for i := range uint32(triangles) {
		x := 2 * float32(i)
		loose.Positions = append(loose.Positions, geom.Vec3f{X: x}, geom.Vec3f{X: x + 1}, geom.Vec3f{X: x, Y: 1})
		loose.Indices = append(loose.Indices, 3*i, 3*i+1, 3*i+2)
	}
	if lines := framed(t, scene.New(loose), Settings{Faults: true}).overlays(framebuffer.New(9, 9)); len(lines) != 3*triangles {
		t.Errorf("%d edges are painted", len(lines))
	}
}
