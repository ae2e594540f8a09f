package scene

import (
	"math"
	"math/rand/v2"
	"testing"

	"example.com/termrast/geom"
)

func boxAround(points []geom.Vec3) geom.Box {
	box := geom.EmptyBox()
	for _, p := range points {
		box = box.With(p)
	}
	return box
}

func scattered(random *rand.Rand, m *Mesh, count int, reach float64) *Scene {
	s := New(m)
	for range count {
		s.Nodes[0].Copies = append(s.Nodes[0].Copies, randomTransform(random, reach))
	}
	return s
}

func TestBoundsAreExactOverDrawnVertices(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	torus := Torus(2, 1, 20)
	for name, s := range map[string]*Scene{
		"large":      scattered(random, scan(100_000), 1, 5),
		"instances":  scattered(random, torus, 300, 20),
		"mirrored":   placed(torus, scaling(-1, 2, 3)),
		"half used":  scattered(random, withoutFaces(torus, 200), 2, 1),
		"few used":   New(withoutFaces(torus, 398)),
		"points":     scattered(random, &Mesh{Kind: Points, Positions: torus.Positions}, 9, 3),
		"deformed":   bentArm(withoutFaces(Torus(2, 1, 20), 100)),
		"no indices": New(&Mesh{Positions: torus.Positions}),
	} {
		p := NewPose(mustValidate(t, s))
		p.Set(0, 0.7)
		if got, want := p.Bounds(), boxAround(worldPoints(p)); got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

// checkOutline compares how far the outline and the points reach in many directions.
func checkOutline(t *testing.T, name string, outline, points []geom.Vec3) {
	t.Helper()
	reach := func(points []geom.Vec3, direction geom.Vec3) float64 {
		most := math.Inf(-1)
		for _, p := range points {
			most = max(most, p.Dot(direction))
		}
		return most
	}
	random, size := rand.New(rand.NewPCG(9, 10)), boxAround(points).Size().Len()
	for range 20 {
		direction := randomVector(random).Unit()
		if off := math.Abs(reach(outline, direction)-reach(points, direction)) / size; !(off < 0.015) || len(outline) > maxOutline {
			t.Fatalf("%s: an outline of %d points is off by %.3f of the size", name, len(outline), off)
		}
	}
}

func TestOutlineIsTight(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	sheet := Surface(150, 150, func(u, v float64) (geom.Vec3, geom.Vec3) { return geom.V(u, 7, v*u), geom.Vec3{} })
	forest := scattered(random, Cube(0.1), 20_000, 1)
	forest.Nodes = append(forest.Nodes, New(Sphere(10, 200)).Nodes...)
	for name, s := range map[string]*Scene{
		"mixed":     forest,
		"small":     New(Sphere(1, 12)),
		"large":     scattered(random, &Mesh{Kind: Points, Positions: Torus(1, 0.3, 800).Positions}, 1, 1e6),
		"flat":      New(sheet),
		"tiny":      New(Sphere(1e-9, 200)),
		"instances": scattered(random, Cube(1), 15_000, 30),
	} {
		p := NewPose(s)
		checkOutline(t, name, p.Outline(Stored), worldPoints(p))
	}
}

func TestOutlineHoldsTheWholeClip(t *testing.T) {
	p := NewPose(bentArm(moved(Sphere(1, 30), geom.Translation(geom.V(9, 0, 0)))))
	outline := p.Outline(0)
	if p.Version != 0 {
		t.Error("Outline moved the pose")
	}
	var points []geom.Vec3
	for step := range 31 {
		p.Set(0, float64(step)/30)
		points = append(points, worldPoints(p)...)
	}
	checkOutline(t, "clip", outline, points)
}

func TestOutlineOfManyLargeInstances(t *testing.T) {
	p := NewPose(scattered(rand.New(rand.NewPCG(1, 2)), Sphere(1, 16), 1500, 0))
	checkOutline(t, "spheres in one place", p.Outline(Stored), worldPoints(p))
}

func TestOutlineHoldsABriefJump(t *testing.T) {
	s := New(Cube(2))
	s.Nodes[0].Rest = &Parts{Scale: geom.V(1, 1, 1)}
	s.Animations = []Animation{{Channels: []Channel{{
		Times: []float32{0, 30, 30.1, 30.2, 100}, Values: []float32{0, 0, 0, 0, 0, 0, 0, 9, 0, 0, 0, 0, 0, 0, 0},
	}}}}
	if top := boxAround(NewPose(mustValidate(t, s)).Outline(0)).Max.Y; top != 10 {
		t.Errorf("the outline ends at %g", top)
	}
}

func TestOutlineOfPartsThatJumpInTurn(t *testing.T) {
	const parts, highest = 3000, 2345
	s, cube := &Scene{Animations: make([]Animation, 1)}, []*Mesh{Cube(2)}
	for i := range parts {
		start, height := float32(i), float32(1)
		if i == highest {
			height = 9
		}
		s.Nodes = append(s.Nodes, Node{Parent: Root, Transform: geom.Identity(), Meshes: cube, Rest: &Parts{Scale: geom.V(1, 1, 1)}})
		s.Animations[0].Channels = append(s.Animations[0].Channels,
			Channel{Node: i, Times: []float32{start, start + 0.5, start + 1}, Values: []float32{0, 0, 0, 0, height, 0, 0, 0, 0}})
	}
	p := NewPose(mustValidate(t, s))
	if poses, top := len(p.sampleTimes(&s.Animations[0])), boxAround(p.Outline(0)).Max.Y; poses > 64 || top != 10 {
		t.Errorf("after %d poses, the outline ends at %g", poses, top)
	}
}

func TestOutlineLeavesOutAPartWithAScaleOfZero(t *testing.T) {
	s := New(Cube(2))
	s.Nodes = append(s.Nodes,
		Node{Parent: Root, Transform: geom.Compose(geom.V(9, 0, 0), geom.Quat{W: 1}, geom.Vec3{}), Meshes: s.Nodes[0].Meshes})
	p := NewPose(mustValidate(t, s))
	if outline, bounds := boxAround(p.Outline(Stored)), p.Bounds(); outline.Max.X != 1 || bounds != outline {
		t.Errorf("the outline spans %v, and the bounds %v", outline, bounds)
	}
}
