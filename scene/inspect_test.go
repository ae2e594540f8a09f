package scene

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/termrast/geom"
)

func inspect(t *testing.T, s *Scene) Report {
	t.Helper()
	return NewPose(mustValidate(t, s)).Inspect()
}

func withoutFaces(m *Mesh, n int) *Mesh {
	return &Mesh{Positions: m.Positions, Indices: m.Indices[3*n:]}
}

func placed(m *Mesh, transforms ...geom.Matrix) *Scene {
	s := &Scene{}
	for _, transform := range transforms {
		s.Nodes = append(s.Nodes, Node{Parent: Root, Transform: transform, Meshes: []*Mesh{m}})
	}
	return s
}

func scaling(x, y, z float64) geom.Matrix {
	return geom.Compose(geom.Vec3{}, geom.Quat{}, geom.V(x, y, z))
}

func TestInspect(t *testing.T) {
	const none = -1
	type counts struct{ shells, insideOut, open, nonManifold, flipped, degenerate int }
	cube := Cube(2) // its faces share no vertices
	lid := &Mesh{Positions: cube.Positions, Indices: cube.Indices[:6]}
	needled := &Mesh{Positions: cube.Positions, Indices: append(slices.Clone(cube.Indices), 0, 0, 1, 2, 2, 2)}
	fin := &Mesh{Positions: []geom.Vec3f{{X: 1, Y: 1, Z: 1}, {X: 1, Y: -1, Z: 1}, {X: 2, Z: 1}}, Indices: []uint32{0, 1, 2}}
	hollow := merged(Cube(4), flipped(cube))
	ring := lathe(4, [2]float64{3, 1}, [2]float64{4, 1}, [2]float64{4, -1}, [2]float64{3, -1}, [2]float64{3, 1})
	cup := moved(withoutFaces(cube, 2), geom.Translation(geom.V(0, 0, -1))) // open at z = 0
	noisy := cubeAt(2, 1, 1, 1)
	for v := range noisy.Positions {
		noisy.Positions[v].X += float32(v) * 1e-17
	}
	copies := New(cube)
	copies.Nodes[0].Copies = []geom.Matrix{shift(5, 0, 0), scaling(2, 2, 2)}

	for name, c := range map[string]struct {
		scene        *Scene
		area, volume float64
		watertight   bool
		counts
	}{
		"cube with seams":     {New(cube), 24, 8, true, counts{shells: 1}},
		"far from the origin": {New(cubeAt(2, 4e6, 4e6, 4e6)), 24, 8, true, counts{shells: 1}},
		"two materials":       {New(lid, withoutFaces(cube, 2)), 24, 8, true, counts{shells: 1}},
		"degenerate faces":    {New(needled), 24, 8, true, counts{shells: 1, degenerate: 2}},
		"mirror":              {placed(cube, scaling(-1, 1, 1), geom.Translation(geom.V(5, 0, 0))), 48, 16, true, counts{shells: 2}},
		"stretched":           {placed(cube, scaling(1, 2, 3)), 88, 48, true, counts{shells: 1}},
		"copies":              {copies, 120, 72, true, counts{shells: 2}},
		"inside out":          {New(flipped(cube)), 24, 8, true, counts{shells: 1, insideOut: 1}},
		"cavity":              {New(hollow), 120, 56, true, counts{shells: 2}},
		"inside-out cavity":   {New(flipped(hollow)), 120, 56, true, counts{shells: 2, insideOut: 1}},
		"ball in a cavity":    {New(merged(hollow, Cube(1))), 126, 57, true, counts{shells: 3}},
		"one of two inverted": {New(merged(cube, flipped(cubeAt(2, 5, 0, 0)))), 48, 16, true, counts{shells: 2, insideOut: 1}},
		"inverted in a ring":  {New(merged(ring, flipped(Cube(1)))), 28 + 56*math.Sqrt2 + 6, 29, true, counts{shells: 2, insideOut: 1}},
		"objects that touch":  {placed(cube, geom.Identity(), geom.Translation(geom.V(2, 0, 0))), 48, 16, true, counts{shells: 2}},
		"meshes that touch":   {New(cube, cubeAt(2, 2, 0, 0)), 48, 16, true, counts{shells: 2}},
		"sharing an edge":     {New(merged(cube, cubeAt(2, 2, 2, 0))), 48, 16, false, counts{shells: 2, nonManifold: 1}},
		"edge, one inverted": {New(merged(cube, flipped(cubeAt(2, 2, 2, 0)))), 48, 16, false,
			counts{shells: 2, insideOut: 1, nonManifold: 1}},
		"sharing a face":        {New(merged(cube, cubeAt(2, 2, 0, 0))), 48, 16, false, counts{shells: 4, nonManifold: 4}},
		"first face flipped":    {New(flipped(cube, 0)), 24, 8, false, counts{shells: 1, flipped: 1}},
		"half of faces flipped": {New(flipped(cube, 0, 1, 2, 3, 4, 5)), 24, 8, false, counts{shells: 1, flipped: 6}},
		"noise about zero":      {New(noisy), 24, 8, true, counts{shells: 1}},
		"halves in two nodes":   {placed(cup, geom.Identity(), scaling(1, 1, -1)), 40, 16, true, counts{shells: 1}},
		"open, twice in place":  {placed(cup, geom.Identity(), geom.Identity()), 40, none, false, counts{shells: 2, open: 8}},
		"hole":                  {New(withoutFaces(cube, 2)), 20, none, false, counts{shells: 1, open: 4}},
		"fin":                   {New(merged(cube, fin)), 25, none, false, counts{shells: 2, open: 2, nonManifold: 1}},
		"one of two open":       {New(cube, withoutFaces(cubeAt(2, 9, 0, 0), 1)), 46, none, false, counts{shells: 2, open: 3}},
		"points":                {New(&Mesh{Kind: Points, Positions: cube.Positions}), 0, none, false, counts{}},
		"empty":                 {New(&Mesh{}), 0, none, false, counts{}},
	} {
		r := inspect(t, c.scene)
		volume := float64(none)
		if r.Volume != nil {
			volume = *r.Volume
		}
		got := counts{r.Shells, r.InsideOutShells, r.OpenEdges, r.NonManifoldEdges, r.FlippedFaces, r.DegenerateFaces}
		if !(math.Abs(r.Area-c.area) < 1e-5) || !(math.Abs(volume-c.volume) < 1e-5) || r.Watertight != c.watertight || got != c.counts {
			t.Errorf("%s: area %g, volume %g, watertight %t, %+v; want %g, %g, %t, %+v", name, r.Area, volume, r.Watertight, got,
				c.area, c.volume, c.watertight, c.counts)
		}
	}
}

func TestInspectCountsEachKindOfPrimitive(t *testing.T) {
	cube := Cube(1)
	s := New(cube, &Mesh{Kind: Points, Positions: cube.Positions}, &Mesh{Kind: Lines, Positions: cube.Positions, Indices: cube.Indices})
	s.Nodes[0].Copies = []geom.Matrix{geom.Identity(), geom.Identity()}
	if r := inspect(t, s); r.Triangles != 24 || r.Points != 48 || r.Lines != 36 || !r.Watertight {
		t.Errorf("got %+v", r)
	}
}

func TestFaultsLieInTheWorld(t *testing.T) {
	s := placed(flipped(withoutFaces(Cube(2), 2), 5), geom.Translation(geom.V(0, 0, 10)))
	r := inspect(t, s)
	if alone, err := NewPose(s).Faults(t.Context()); err != nil || !slices.Equal(alone, r.Faults) {
		t.Errorf("got %v and %v, want %v", alone, err, r.Faults)
	}
	var kinds [3]int
	for _, fault := range r.Faults {
		kinds[fault.Kind]++
		if fault.Kind == OpenEdge && (fault.From.Z != 11 || fault.To.Z != 11 || fault.From.Sub(fault.To).Len() != 2) {
			t.Errorf("%v is not on the rim of the missing side", fault)
		}
	}
	if kinds != [3]int{OpenEdge: 4, FlippedEdge: 3} {
		t.Errorf("faults by kind: %v", kinds)
	}
}

func TestEveryFaultIsListed(t *testing.T) {
	s := New(withoutFaces(Cube(1), 2))
	for i := range 30_000 {
		s.Nodes[0].Copies = append(s.Nodes[0].Copies, geom.Translation(geom.V(float64(2*i), 0, 0)))
	}
	if r := inspect(t, s); len(r.Faults) != 120_000 || r.OpenEdges != 120_000 {
		t.Errorf("%d faults for %d open edges", len(r.Faults), r.OpenEdges)
	}
}

func TestKleinBottleHasNoVolume(t *testing.T) {
	const n = 8
	m := &Mesh{}
	random := rand.New(rand.NewPCG(1, 1))
	at := func(i, j int) uint32 {
		if i == n {
			i, j = 0, n-j
		}
		return uint32(i*n + j%n)
	}
	for k := range n * n {
		i, j := k/n, k%n
		m.Positions = append(m.Positions, randomVector(random).Narrow())
		m.Indices = append(m.Indices, at(i, j), at(i+1, j), at(i+1, j+1), at(i, j), at(i+1, j+1), at(i, j+1))
	}
	if r := inspect(t, New(m)); r.Volume != nil || r.Watertight || r.OpenEdges != 0 || r.FlippedFaces == 0 {
		t.Errorf("got %+v", r)
	}
}

func TestInspectAcrossSpans(t *testing.T) {
	m := flipped(shuffled(Torus(3, 1, 400)), 0, 50_000, 150_000)
	r := inspect(t, New(m))
	if r.Shells != 1 || r.FlippedFaces != 3 || len(r.Faults) != 9 || r.Volume == nil {
		t.Fatalf("got %+v", r)
	}
	if area, volume := 12*math.Pi*math.Pi, 6*math.Pi*math.Pi; math.Abs(r.Area/area-1) > 1e-3 || math.Abs(*r.Volume/volume-1) > 1e-3 {
		t.Errorf("area %g and volume %g, want %g and %g", r.Area, *r.Volume, area, volume)
	}
}

func TestManyCavities(t *testing.T) {
	meshes := []*Mesh{cubeAt(40, 19, 19, 19)}
	for i := range 20 * 20 * 25 { // five layers lie outside
		meshes = append(meshes, flipped(cubeAt(1, float64(i%20*2), float64(i/20%20*2), float64(i/400*2))))
	}
	if r := inspect(t, New(merged(meshes...))); r.InsideOutShells != 2000 || math.Abs(*r.Volume-(64000-8000+2000)) > 1e-6 {
		t.Errorf("%d inside out, volume %g", r.InsideOutShells, *r.Volume)
	}
}

func TestInspectFollowsASkin(t *testing.T) {
	s := bentArm(Cube(2))
	s.Nodes[1].Transform = scaling(-2, 1, 1)
	if r := inspect(t, s); !r.Watertight || r.InsideOutShells != 0 || math.Abs(*r.Volume-16) > 1e-6 || math.Abs(r.Area-40) > 1e-6 {
		t.Errorf("got %+v", r)
	}
}
