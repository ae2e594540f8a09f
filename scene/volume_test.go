package scene

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/termrast/geom"
)

func shift(x, y, z float64) geom.Matrix { return geom.Translation(geom.V(x, y, z)) }

// box returns the box between two corners.
func box(x0, y0, z0, x1, y1, z1 float64) *Mesh {
	return moved(Cube(1), shift((x0+x1)/2, (y0+y1)/2, (z0+z1)/2).Mul(scaling(x1-x0, y1-y0, z1-z0)))
}

// nodes returns a scene with a top-level node for each mesh.
func nodes(meshes ...*Mesh) *Scene {
	s := &Scene{}
	for _, m := range meshes {
		s.Nodes = append(s.Nodes, New(m).Nodes...)
	}
	return s
}

// withChild adds a node below node 0.
func withChild(s *Scene, role Role, m *Mesh) *Scene {
	s.Nodes = append(s.Nodes, Node{Transform: geom.Identity(), Role: role, Meshes: []*Mesh{m}})
	return s
}

// coilSide is the area between the two squares that a coil goes round.
const coilSide = 2*11*11 - 2*9*9

// coil returns a bar that makes three square turns, each higher by pitch.
func coil(pitch float32) *Mesh {
	return bar(12, func(i uint32, across, up float32) geom.Vec3f {
		way := [...]geom.Vec3f{{X: 1}, {Y: 1}, {X: -1}, {Y: -1}}[i%4]
		return way.Scale(10 + across).Add(geom.Vec3f{Z: up + pitch*float32(i)/4})
	})
}

// bar returns one shell: a square 2 wide, swept through the places that at gives its corners.
func bar(steps uint32, at func(step uint32, across, up float32) geom.Vec3f) *Mesh {
	m := &Mesh{Indices: []uint32{0, 1, 2, 0, 2, 3, 4 * steps, 4*steps + 2, 4*steps + 1, 4 * steps, 4*steps + 3, 4*steps + 2}}
	for i := range steps + 1 {
		for j, corner := range [...][2]float32{{-1, 0}, {1, 0}, {1, 2}, {-1, 2}} {
			m.Positions = append(m.Positions, at(i, corner[0], corner[1]))
			switch a, b := 4*i+uint32(j), 4*i+uint32(j+1)%4; {
			case i == steps:
			case j == 2: // the top is not flat, and must be split as the bottom is
				m.Indices = append(m.Indices, a, a+4, b, a+4, b+4, b)
			default:
				m.Indices = append(m.Indices, a, a+4, b+4, a, b+4, b)
			}
		}
	}
	return m
}

func TestVolumeIsThatOfTheMaterial(t *testing.T) {
	ten := box(0, 0, 0, 10, 10, 10)
	hollow := merged(ten, flipped(box(0.01, 0.01, 0.01, 9.99, 9.99, 9.99)))
	lid := &Mesh{Positions: ten.Positions, Indices: ten.Indices[:6]}
	sphere := Sphere(1, 24)
	ball := *NewPose(New(sphere)).Inspect().Volume
	chain, pairs := New(Cube(1)), New(Cube(1))
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 500 {
		x := float64(i) / 2
		chain.Nodes[0].Copies = append(chain.Nodes[0].Copies, shift(x, x, x))
		at := randomTransform(random, 1e4)
		at = at.Mul(scaling(1, 1, 1).Mul(scaling(1/math.Cbrt(at.Det()), 1/math.Cbrt(at.Det()), 1/math.Cbrt(at.Det()))))
		pairs.Nodes[0].Copies = append(pairs.Nodes[0].Copies, at, at.Mul(shift(0.5, 0, 0)))
	}
	var grid []*Mesh
	for i := range 1600 {
		cube := cubeAt(1, float64(i%40*2), float64(i/40*2), 0)
		if i%2 == 0 {
			cube = flipped(cube)
		}
		grid = append(grid, cube)
	}
	sheet := &Mesh{Positions: []geom.Vec3f{{X: 0.1}, {X: 1, Z: 0.3}, {Y: 0.7}, {X: 1, Y: 1}},
		Indices: []uint32{0, 1, 2, 2, 1, 3, 2, 1, 0, 3, 1, 2}}

	for name, c := range map[string]struct {
		scene *Scene
		want  float64
		exact bool
	}{
		"two shells":         {New(merged(ten, box(2, 1, 1, 12, 11, 11))), 2000 - 8*9*9, false},
		"two nodes":          {nodes(ten, box(2, 1, 1, 12, 11, 11)), 2000 - 8*9*9, false},
		"coincident faces":   {nodes(ten, box(5, 0, 0, 15, 10, 10)), 1500, false},
		"duplicate shell":    {New(merged(ten, ten)), 1000, false},
		"duplicate node":     {nodes(ten, ten, ten), 1000, false},
		"one inside another": {New(merged(ten, box(1, 1, 1, 4, 4, 4))), 1000, false},
		"cavities overlap":   {New(merged(ten, flipped(box(1, 1, 1, 6, 6, 6)), flipped(box(4, 4, 4, 9, 9, 9)))), 758, false},
		"one inside out":     {New(merged(ten, flipped(box(5, 5, 5, 15, 15, 15)))), 1875, false},
		"mirrored":           {placed(ten, geom.Identity(), shift(15, 0, 0).Mul(scaling(-1, 1, 1))), 1500, false},
		"thin walls cross": {nodes(box(-50, 0, -0.01, 50, 100, 0.01), box(-0.01, 0, -50, 0.01, 100, 50),
			box(0, 0, 0, 50, 100, 0.01)), 399.96, false},
		"long rods":            {nodes(box(0, 0, 0, 1e4, 1, 1), box(5e3, 0.5, 0, 15e3, 1.5, 1)), 17500, false},
		"a lump on a sheet":    {nodes(box(0, 0, 0, 1000, 1000, 0.001), ten, ten), 1999.9, false},
		"hollow twice":         {placed(hollow, geom.Identity(), geom.Identity()), 1000 - 9.98*9.98*9.98, false},
		"rod through a cavity": {nodes(merged(ten, flipped(box(2, 2, 2, 8, 8, 8))), box(4, 4, -5, 6, 6, 15)), 1000 - 216 + 80 - 16, false},
		"far from the origin":  {placed(ten, shift(4e9, 0, 0), shift(4e9+5, 5, 5)), 1875, false},
		"chain":                {chain, 500 - 499.0/8, false},
		"scattered pairs":      {pairs, 750, false},
		"negative":             {withChild(New(ten), Negative, box(5, 5, 5, 15, 15, 15)), 875, false},
		"negatives overlap": {withChild(withChild(New(ten), Negative, box(0, 0, 0, 6, 10, 5)), Negative,
			box(4, 0, 0, 10, 10, 5)), 500, false},
		"negative leaves a rim": {withChild(New(ten), Negative, box(0.1, 0.1, -1, 9.9, 9.9, 11)), 1000 - 9.8*9.8*10, false},
		"negative takes all":    {withChild(New(ten), Negative, Cube(1e4)), 0, false},
		"another's negative":    {withChild(nodes(ten, box(10, 0, 0, 20, 10, 10)), Negative, box(5, 0, 0, 15, 10, 10)), 1500, false},
		"negative misses":       {withChild(New(sphere), Negative, cubeAt(1, 1.3, 1.3, 1.3)), ball, true},
		"open support":          {withChild(New(ten), Support, withoutFaces(Cube(4), 2)), 1000, true},
		"boxes overlap":         {placed(sphere, geom.Identity(), shift(1.3, 1.3, 1.3)), 2 * ball, true},
		"faces touch":           {nodes(ten, box(10, 2, 2, 12, 4, 4)), 1008, true},
		"cavity":                {New(merged(ten, flipped(box(1, 1, 1, 9, 9, 9)))), 488, true},
		"cavity in a node":      {nodes(flipped(box(1, 1, 1, 9, 9, 9)), ten), 488, true},
		"nested nodes": {nodes(ten, flipped(box(1, 1, 1, 9, 9, 9)), box(2, 2, 2, 8, 8, 8), flipped(box(3, 3, 3, 7, 7, 7))),
			640, true},
		"cavity in sewn halves": {nodes(lid, withoutFaces(ten, 2), flipped(box(1, 1, 1, 9, 9, 9))), 488, true},
		"coil through itself":   {New(coil(0.7)), coilSide * (2 + 2*0.7), false},
		"coil clear of itself":  {New(coil(2.5)), coilSide * 3 * 2, true},
		"pocket":                {New(merged(ten, flipped(box(1, 1, 1, 9, 9, 10)))), 424, true},
		"half inside out":       {New(merged(append(grid, cubeAt(1, 1e5, 1e5, 0))...)), 1601, true},
		"sheet with two sides":  {New(sheet), 0, true},
	} {
		r := inspect(t, c.scene)
		if r.Volume == nil {
			t.Errorf("%s: no volume: %v", name, r.Incomplete)
			continue
		}
		tolerance := 1e-3
		if c.exact {
			tolerance = 1e-12
		}
		if !(math.Abs(*r.Volume-c.want) <= tolerance*c.want+1e-9) || r.Estimated == c.exact {
			t.Errorf("%s: volume %g, estimated %t; want %g", name, *r.Volume, r.Estimated, c.want)
		}
	}
}

// Few lines through its box meet a slender ring, and fewer the hundredth of it where its ends overlap.
func TestASlenderRingThatOverlapsItself(t *testing.T) {
	const radius, steps = 300, 1000
	ring := bar(steps, func(i uint32, across, up float32) geom.Vec3f {
		sin, cos := math.Sincos(2 * math.Pi * 1.01 * float64(i) / steps)
		return geom.V(cos, sin, 0).Narrow().Scale(radius + across).Add(geom.Vec3f{Z: up + 1e-6*float32(i)})
	})
	if got := *inspect(t, New(ring)).Volume / (4 * 2 * math.Pi * radius); math.Abs(got-1) > 1e-3 {
		t.Errorf("the volume is %g times that of a ring", got)
	}
}

// Boxes with whole corners have a volume that counting cells gives. Turning them changes nothing.
func TestVolumeOfRandomBoxes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 25 {
		const side = 8
		s, cells := New(), map[[3]int]bool{}
		s.Nodes[0].Transform = geom.Compose(randomVector(random), geom.AxisAngle(randomVector(random), float64(random.IntN(2))),
			geom.V(1, 1, 1))
		count := 2 + random.IntN(8)
		for i := range count {
			var low, high [3]int
			for k := range low {
				low[k] = random.IntN(side - 1)
				high[k] = low[k] + 1 + random.IntN(side-low[k])
			}
			role := Solid
			if i > 2*count/3 {
				role = Negative
			}
			withChild(s, role, box(float64(low[0]), float64(low[1]), float64(low[2]), float64(high[0]), float64(high[1]), float64(high[2])))
			for n := range side * side * side {
				x, y, z := n%side, n/side%side, n/side/side
				if x >= low[0] && x < high[0] && y >= low[1] && y < high[1] && z >= low[2] && z < high[2] {
					cells[[3]int{x, y, z}] = role == Solid
				}
			}
		}
		want := 0.0
		for _, filled := range cells {
			if filled {
				want++
			}
		}
		if r := inspect(t, s); !(math.Abs(*r.Volume-want) <= 1e-3*want+1e-9) {
			t.Errorf("volume %g, want %g", *r.Volume, want)
		}
	}
}

// Tetrahedra on a small lattice, wound either way, share edges and faces, cancel each other and may be flat.
func TestTangledShellsHaveAVolume(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 150 {
		m := &Mesh{}
		for i := range uint32(1 + random.IntN(4)) {
			for range 4 {
				m.Positions = append(m.Positions,
					geom.Vec3f{X: float32(random.IntN(3)), Y: float32(random.IntN(2)), Z: float32(random.IntN(2))})
			}
			for _, v := range [...]uint32{0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3} {
				m.Indices = append(m.Indices, 4*i+v)
			}
		}
		if r := inspect(t, New(m)); r.Incomplete != nil || r.Volume != nil && !(*r.Volume >= 0 && *r.Volume <= 2) {
			t.Fatalf("%v: got %+v, %v", m.Positions, r.Measures, r.Incomplete)
		}
	}
}

func TestReportByPart(t *testing.T) {
	lid, cup := &Mesh{Positions: Cube(2).Positions, Indices: Cube(2).Indices[:6]}, withoutFaces(Cube(2), 2)
	s := nodes(cubeAt(2, 10, 0, 0), withoutFaces(cubeAt(2, 20, 0, 0), 1), flipped(cubeAt(2, 30, 0, 0)), lid, flipped(cup, 9),
		cubeAt(2, 40, 0, 0))
	withChild(s, Negative, cubeAt(2, 11, 0, 0))
	withChild(s, Support, cup)
	p := NewPose(mustValidate(t, s))
	p.SetHidden(5, true)
	r := p.Inspect()
	type row struct {
		node, triangles, open, flipped, insideOut int
		volume                                    float64
		watertight                                bool
	}
	var got []row
	for _, part := range r.Parts {
		volume := -1.0
		if part.Volume != nil {
			volume = math.Round(*part.Volume*100) / 100
		}
		got = append(got, row{part.Node, part.Triangles, part.OpenEdges, part.FlippedFaces, part.InsideOutShells, volume, part.Watertight})
	}
	want := []row{
		{0, 12, 0, 0, 0, 4, true}, {1, 11, 3, 0, 0, -1, false}, {2, 12, 0, 0, 1, 8, true},
		{3, 2, 0, 0, 0, -1, true}, {4, 10, 0, 1, 0, -1, false}, {7, 10, 0, 0, 0, -1, false},
	}
	if !slices.Equal(got, want) || r.Triangles != 57 || r.Volume != nil || r.Bounds.Max.X != 31 || r.Parts[1].Bounds.Min.X != 19 {
		t.Errorf("got %+v of %+v", got, r.Measures)
	}
	for _, fault := range r.Faults {
		if fault.Kind == OpenEdge && fault.Node != 1 || fault.Kind == FlippedEdge && fault.Node != 3 && fault.Node != 4 {
			t.Errorf("%+v is in the wrong part", fault)
		}
	}
}

func TestVertexIDsDefineEdges(t *testing.T) {
	identified := func(m *Mesh, first uint32) *Mesh {
		for v := range m.Positions {
			m.VertexIDs = append(m.VertexIDs, first+uint32(v))
		}
		m.Smooth(CreaseDegrees)
		return m
	}
	if r := inspect(t, New(identified(Cube(1), 0))); r.OpenEdges != 24 {
		t.Errorf("faces that share no vertex have %d open edges", r.OpenEdges)
	}
	a, b := identified(merged(Cube(2)), 0), identified(merged(cubeAt(2, 2, 0, 0)), 8)
	both := &Mesh{Positions: slices.Concat(a.Positions, b.Positions), VertexIDs: slices.Concat(a.VertexIDs, b.VertexIDs),
		Indices: a.Indices}
	for _, v := range b.Indices {
		both.Indices = append(both.Indices, v+uint32(len(a.Positions)))
	}
	if r := inspect(t, New(both)); !r.Watertight || r.Shells != 2 || *r.Volume != 16 {
		t.Errorf("two cubes that touch: %+v", r.Measures)
	}
	if r := inspect(t, nodes(a.SelectFaces([]uint32{0, 1}), a.SelectFaces([]uint32{2, 3, 4, 5, 6, 7, 8, 9, 10, 11}))); r.OpenEdges != 8 {
		t.Errorf("halves in two nodes have %d open edges", r.OpenEdges)
	}
}

func TestSewingOverManyNodes(t *testing.T) {
	torus, s := Torus(3, 1, 100), nodes(withoutFaces(cubeAt(1, 9, 0, 0), 2), withoutFaces(cubeAt(1, 9, 0, 0), 2))
	for faces := range slices.Chunk(torus.Indices, 15) {
		s.Nodes = append(s.Nodes, New(&Mesh{Positions: torus.Positions, Indices: faces}).Nodes...)
	}
	p := NewPose(s)
	if r := p.Inspect(); r.OpenEdges != 8 {
		t.Errorf("two open cups beside a torus in pieces have %d open edges", r.OpenEdges)
	}
	p.SetHidden(0, true)
	p.SetHidden(1, true)
	if r := p.Inspect(); !r.Watertight || r.Shells != 1 || math.Abs(*r.Volume-*inspect(t, New(torus)).Volume) > 1e-9 {
		t.Errorf("got %+v", r.Measures)
	}
}

func TestTooManyOpenCopiesAreReported(t *testing.T) {
	s := New(withoutFaces(Torus(3, 1, 200), 1))
	s.Nodes[0].Copies = slices.Repeat([]geom.Matrix{geom.Identity()}, 500)
	if r := inspect(t, s); r.Incomplete == nil || r.Volume != nil || r.OpenEdges != 1500 {
		t.Errorf("got %+v, %v", r.Measures, r.Incomplete)
	}
}

func TestOverflowLeavesNoNaN(t *testing.T) {
	skinned := bentArm(Cube(2e30))
	skinned.Nodes[1].Transform = scaling(1e30, 1, 1)
	moving := NewPose(nodes(Cube(1), Cube(2)))
	moving.Move(1, scaling(math.Inf(1), 1, 1))
	for _, p := range []*Pose{NewPose(mustValidate(t, skinned)), moving} {
		r := p.Inspect()
		if r.Incomplete == nil || r.Volume != nil || math.IsNaN(r.Area) || !r.Bounds.Empty() && !r.Bounds.Size().Finite() {
			t.Errorf("got %+v, %v", r.Measures, r.Incomplete)
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	p := NewPose(nodes(Cube(2), cubeAt(2, 1, 0, 0)))
	_, inspecting := p.InspectContext(ctx)
	_, _, picking := p.PickContext(ctx, down(0, 0), geom.Plane{})
	if !errors.Is(inspecting, context.Canceled) || !errors.Is(picking, context.Canceled) {
		t.Errorf("got %v and %v", inspecting, picking)
	}
	if _, ok := p.Pick(down(0, 0), geom.Plane{}); !ok {
		t.Error("a cancelled build spoilt the next")
	}
}
