package rasterizer

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"example.com/termrast/camera"
	"example.com/termrast/geom"
	"example.com/termrast/internal/kernel"
	"example.com/termrast/scene"
)

// loosen makes each box of a model so large that none is culled. It still holds those below it.
func loosen(m *Model) {
	new(Renderer).Draw(nil, m, headOn, Options{Target: &Target{Width: 1, Height: 1}})
	grow := func(boxes *kernel.Boxes, by float64) {
		clear(boxes.Normal[:])
		boxes.Whole = kernel.Volume{Center: boxes.Whole.Center, Half: vec(geom.V(by, by, by))}
		for i := range 3 * kernel.MaxBoxes {
			boxes.Half[i%3][i/3], boxes.Mid[i/3] = float32(by), 0
		}
	}
	for i := range m.bvh.nodes {
		grow(&m.bvh.nodes[i].boxes, 10)
	}
	for _, mesh := range m.meshes {
		for i := range mesh.bvh.nodes {
			grow(&mesh.bvh.nodes[i].boxes, 2*mesh.bounds.Size().Len())
		}
		for i := range mesh.groups {
			grow(&mesh.groups[i].boxes, mesh.bounds.Size().Len())
			mesh.groups[i].bundles, mesh.groups[i].unitArea = 0, 0
		}
	}
}

// flatShaded gives each triangle vertices of its own.
func flatShaded(mesh *scene.Mesh) *scene.Mesh {
	flat := &scene.Mesh{}
	for i, index := range mesh.Indices {
		flat.Indices, flat.Positions = append(flat.Indices, uint32(i)), append(flat.Positions, mesh.Positions[index])
		flat.Normals = append(flat.Normals, mesh.Normals[mesh.Indices[i/3*3]])
	}
	return flat
}

// pipe returns a tube of length 1, whose triangles are as long as it is, as in CAD.
func pipe(radius float64) *scene.Mesh {
	return scene.Surface(256, 1, func(u, v float64) (position, normal geom.Vec3) {
		sin, cos := math.Sincos(2 * math.Pi * u)
		return geom.V(radius*sin, v-0.5, radius*cos), geom.V(sin, 0, cos)
	})
}

// crowd returns copies of a mesh that are turned, mirrored and squashed.
func crowd(mesh *scene.Mesh, copies int, size float64) *scene.Scene {
	s, random := scene.New(mesh), rand.New(rand.NewPCG(8, 8))
	for i := range copies {
		scale := geom.V([]float64{1, -1, 0.3, 1e-5, 0}[i%5], 1, 1).Scale(size)
		s.Nodes[0].Copies = append(s.Nodes[0].Copies,
			geom.Compose(randomVec(random).Scale(0.4), geom.AxisAngle(randomVec(random), 2), scale))
	}
	return s
}

func TestCullingChangesNoDepth(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 9))
	rough, levelAt := knot(40_000), func(z float64) *scene.Scene {
		return scene.New(scene.Surface(150, 150, func(u, v float64) (position, normal geom.Vec3) {
			return geom.V(2*u-1, 2*v-1, z), geom.Z.Vec()
		}))
	}
	for i := range rough.Positions {
		rough.Positions[i] = rough.Positions[i].Add(randomVec(random).Scale(0.005).Narrow())
	}
	for name, s := range map[string]*scene.Scene{
		"smooth": scene.New(knot(40_000)), "rough": scene.New(rough), "level": levelAt(0), "raised": levelAt(0.3),
		"large copies": crowd(knot(6000), 5, 0.7), "small copies": crowd(scene.Cube(1), 1500, 0.04),
	} {
		tight, loose := NewModel(s), NewModel(s)
		loosen(loose)
		var r Renderer
		for round := range 20 {
			cam := camera.Camera{Eye: randomVec(random).Unit().Scale(1 + 2*random.Float64()), FOV: 60, Ortho: round%3 == 0}
			if round == 0 {
				cam = headOn // rays run along the faces of the boxes
			}
			tolerance := 1e-4
			if round >= 12 { // from afar, rounding a distance moves it by more than a level box is thick
				cam = camera.Camera{Eye: geom.V(0, 0, 500+100*random.Float64()), Target: geom.V(0, 0, 70*random.Float64()), FOV: 0.2}
				tolerance = 1e-6 * cam.Eye.Z
			}
			width, height := 3+4*(round%12), 10+round%12
			got, want := &Target{Width: width, Height: height}, &Target{Width: width, Height: height}
			r.Draw(nil, tight, cam, Options{Target: got})
			r.Draw(nil, loose, cam, Options{Target: want})
			for i, depth := range want.Depth {
				// Clipping a triangle, which loose boxes call for, rounds its depths anew.
				if got.Depth[i] != depth && !(math.Abs(float64(got.Depth[i]-depth)) < tolerance) {
					t.Fatalf("%s, round %d: pixel %d is at %v, want %v", name, round, i, got.Depth[i], depth)
				}
			}
			if round == 0 && math.IsInf(float64(slices.Min(want.Depth)), 1) {
				t.Errorf("%s is not drawn", name)
			}
		}
	}
}

func TestCullingBundlesChangesNoPixel(t *testing.T) {
	random, s := rand.New(rand.NewPCG(10, 10)), crowd(pipe(0.02), 80, 1)
	culled, plain := NewModel(s), NewModel(s)
	for i := range plain.meshes[0].groups {
		g := &plain.meshes[0].groups[i]
		if bits.OnesCount32(g.bundles) != len(g.clusters) {
			t.Fatalf("a pipe's %d clusters have the bundles %b", len(g.clusters), g.bundles)
		}
		g.bundles = 0
	}
	if bundles := NewModel(scene.New(knot(2000))).meshes[0].groups[0].bundles; bundles != 0 {
		t.Errorf("a knot has the bundles %b", bundles)
	}
	var r Renderer
	for round := range 24 {
		cam := camera.Camera{Eye: randomVec(random).Unit().Scale(0.5 + 2*random.Float64()), FOV: 60, Ortho: round%3 == 0}
		got, want := &Target{Width: 20 + 7*round, Height: 15 + 4*round}, &Target{Width: 20 + 7*round, Height: 15 + 4*round}
		r.Draw(nil, culled, cam, Options{Target: got, Cull: Cull(round % 3)})
		r.Draw(nil, plain, cam, Options{Target: want, Cull: Cull(round % 3)})
		if !slices.Equal(got.Depth, want.Depth) || math.IsInf(float64(slices.Min(want.Depth)), 1) {
			t.Errorf("round %d: the depths differ, or nothing is drawn", round)
		}
	}
}

func TestOnlyOneOfTwoCoincidentInstancesShows(t *testing.T) {
	s := scene.New(knot(60_000))
	s.Nodes[0].Copies = []geom.Matrix{geom.Identity(), geom.Identity()}
	model, random := NewModel(s), rand.New(rand.NewPCG(11, 11))
	var r Renderer
	for round := range 12 {
		target := &Target{Width: 10 + 5*round, Height: 10 + 3*round, Identify: true}
		r.Draw(nil, model, camera.Camera{Eye: randomVec(random).Unit().Scale(2), FOV: 60}, Options{Target: target})
		shown := map[int32]int{}
		for i, id := range target.IDs {
			if !math.IsInf(float64(target.Depth[i]), 1) {
				shown[id.Instance]++
			}
		}
		if len(shown) != 1 {
			t.Errorf("round %d: the instances show at %v pixels", round, shown)
		}
	}
}

func TestAPatchHidesTheFaceOfAVolumeThatItLiesOn(t *testing.T) {
	patch, solid := scene.Cube(1), scene.Cube(1)
	solid.Volume = &scene.Volume{}
	for own, s := range []*scene.Scene{scene.New(patch, solid), scene.New(solid, patch)} {
		target := &Target{Width: 40, Height: 30, Identify: true}
		new(Renderer).Draw(nil, NewModel(s), camera.Camera{Eye: geom.V(2, 1, 3)}, Options{Target: target})
		if id, shown := target.At(20, 15); !shown || int(id.Instance) != own {
			t.Errorf("instance %d shows, want %d", id.Instance, own)
		}
	}
}

func TestWeldedClustersKeepTheirAttributes(t *testing.T) {
	mesh := flatShaded(knot(5000))
	welded := NewModel(scene.New(mesh)).meshes[0]
	vertices := 0
	for i := range welded.groups {
		vertices += len(welded.groups[i].vertices)
	}
	if vertices > mesh.Count() {
		t.Errorf("clusters hold %d vertices for %d triangles", vertices, mesh.Count())
	}
	got := draw(t, scene.New(mesh), 150, 100, atAnAngle, Options{Shading: Normals})
	mesh.Targets = []scene.MorphTarget{{}} // which keeps the vertices apart
	if wrong := differing(got, draw(t, scene.New(mesh), 150, 100, atAnAngle, Options{Shading: Normals}), 0); wrong > 0 {
		t.Errorf("%d pixels differ", wrong)
	}
}

func TestInstancesThatScatterAreStillDrawn(t *testing.T) {
	s := parts(slices.Repeat([]*scene.Mesh{scene.Cube(0.03)}, 2000)...)
	var r Renderer
	moved, random := NewModel(s), rand.New(rand.NewPCG(6, 6))
	got, want := &Target{Width: 80, Height: 60}, &Target{Width: 80, Height: 60}
	for range 2 {
		r.Draw(nil, moved, atAnAngle, Options{Target: got})
		for node := range s.Nodes {
			moved.Pose.Move(node, geom.Translation(randomVec(random).Scale(0.5)))
		}
	}
	r.Draw(nil, moved, atAnAngle, Options{Target: got})
	fresh := moved.WithPose(moved.Pose.Clone())
	r.Draw(nil, fresh, atAnAngle, Options{Target: want})
	if !slices.Equal(got.Depth, want.Depth) || moved.spread() > 4*fresh.spread() {
		t.Errorf("the hierarchy has a spread of %v, a new one %v, or the depths differ", moved.spread(), fresh.spread())
	}
}

// A vector that straddles two cache lines is slower to load, and cannot be forwarded from a store.
func TestKernelArraysAreAligned(t *testing.T) {
	var one tile
	for name, offset := range map[string]uintptr{
		"group": unsafe.Sizeof(group{}), "node": unsafe.Sizeof(bvhNode{}), "batch": unsafe.Offsetof(one.batch),
		"staging": unsafe.Offsetof(one.staging), "target": unsafe.Offsetof(one.target), "walk": unsafe.Offsetof(one.walk),
	} {
		if unsafe.Sizeof(offset) == 8 && offset%cacheLine != 0 {
			t.Errorf("%s is %d bytes past a cache line", name, offset%cacheLine)
		}
	}
}
