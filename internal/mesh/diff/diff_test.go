package diff

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh/meshtest"
	"example.com/termrast/scene"
)

var box, pose = meshtest.Box, meshtest.Pose

func compare(t testing.TB, before, after *scene.Pose) *Result {
	t.Helper()
	r, err := Compare(t.Context(), before, after, Nominal)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// sheet returns a unit square at a height that may vary, in a grid of faces.
func sheet(columns, rows int, height func(x, y float64) float64) *scene.Mesh {
	return scene.Surface(columns, rows, func(x, y float64) (geom.Vec3, geom.Vec3) { return geom.V(x, y, height(x, y)), geom.Vec3{} })
}

func flat(_, _ float64) float64 { return 0 }

// recut returns the same surface, with each face cut in three about a random point, in a random order.
func recut(m *scene.Mesh) *scene.Mesh {
	random, out := rand.New(rand.NewPCG(1, 2)), &scene.Mesh{Positions: slices.Clone(m.Positions)}
	for _, face := range random.Perm(m.Count()) {
		a, b, c, middle := m.Indices[3*face], m.Indices[3*face+1], m.Indices[3*face+2], uint32(len(out.Positions))
		out.Positions = append(out.Positions, m.Positions[a].Lerp(m.Positions[b], 0.1+0.8*random.Float32()).Lerp(m.Positions[c], 0.3))
		out.Indices = append(out.Indices, a, b, middle, b, c, middle, c, a, middle)
	}
	return out
}

func cloud(points ...geom.Vec3f) *scene.Mesh {
	return &scene.Mesh{Kind: scene.Points, Positions: points}
}

func cut(m, negative *scene.Mesh) *scene.Pose {
	s := scene.New(m)
	s.Nodes = append(s.Nodes, scene.Node{Transform: geom.Identity(), Role: scene.Negative, Meshes: []*scene.Mesh{negative}})
	return scene.NewPose(s)
}

func TestCompare(t *testing.T) {
	const none = -1
	ten, torus := box(0, 0, 0, 10, 10, 10), scene.Torus(3, 1, 40)
	hollow := func(wall float64) *scene.Pose {
		return pose(ten, meshtest.Inverted(box(wall, wall, wall, 10-wall, 10-wall, 10-wall)))
	}
	holed := sheet(5, 5, flat)
	holed.Indices = slices.Delete(holed.Indices, 12*6, 13*6)
	grid := cloud(sheet(4, 4, flat).Positions...)
	line := func(x ...float32) *scene.Mesh {
		m := &scene.Mesh{Kind: scene.Lines}
		for i := range x {
			m.Positions, m.Indices = append(m.Positions, geom.Vec3f{X: x[i]}), append(m.Indices, uint32(i))
		}
		return m
	}
	for name, c := range map[string]struct {
		before, after            *scene.Pose
		added, removed, distance float64
	}{
		"the same":          {pose(ten), pose(ten), 0, 0, 0},
		"other triangles":   {pose(ten), pose(recut(recut(ten))), 0, 0, 0},
		"curved, recut":     {pose(torus), pose(recut(torus)), 0, 0, 0},
		"inside out":        {pose(ten), pose(meshtest.Inverted(ten)), 0, 0, 0},
		"other grids":       {pose(sheet(7, 31, flat)), pose(sheet(300, 2, flat)), none, none, 0},
		"a thicker wall":    {pose(box(0, 0, 0, 20, 2, 20)), pose(recut(box(0, 0, 0, 20, 2.4, 20))), 160, 0, 0.4},
		"thicker inside":    {hollow(2), hollow(2.4), 216 - 5.2*5.2*5.2, 0, 0.4 * math.Sqrt(3)},
		"moved":             {pose(ten), pose(box(1, 2, 0, 11, 12, 10)), 280, 280, math.Sqrt(5)},
		"far apart":         {pose(ten), pose(box(1000, 0, 0, 1010, 10, 10)), 1000, 1000, 1000},
		"a tiny pocket":     {pose(ten), pose(ten, meshtest.Inverted(box(3, 3, 9.9, 3.1, 3.1, 10))), 0, 0.001, 0.1},
		"a boss overlaps":   {pose(ten), pose(ten, box(2, 2, 9, 4, 4, 13)), 12, 0, 3},
		"a negative moves":  {cut(ten, box(1, 1, 1, 3, 3, 3)), cut(ten, box(2, 1, 1, 4, 3, 3)), 4, 4, 1},
		"a hole in a sheet": {pose(sheet(1, 1, flat)), pose(holed), none, none, 0.1},
		"one side is open":  {pose(box(0, 0, -1, 1, 1, 0)), pose(sheet(2, 2, flat)), none, none, 1},
		"clouds": {pose(cloud(geom.Vec3f{}, geom.Vec3f{X: 1})), pose(cloud(geom.Vec3f{X: 1}, geom.Vec3f{Y: 0.5})),
			none, none, 0.5},
		"a cloud on a sheet": {pose(sheet(1, 1, flat)), pose(grid), none, none, math.Sqrt2 / 8},
		"a gap in a line":    {pose(line(0, 10)), pose(line(0, 3, 5, 10), cloud(geom.Vec3f{})), none, none, 1},
		"added file":         {pose(), pose(ten), 1000, 0, math.Inf(1)},
		"deleted file":       {pose(ten), pose(), 0, 1000, math.Inf(1)},
	} {
		for _, reversed := range []bool{false, true} {
			if reversed {
				c.before, c.after, c.added, c.removed = c.after, c.before, c.removed, c.added
			}
			r := compare(t, c.before, c.after)
			added, removed := float64(none), float64(none)
			if r.Added != nil {
				added, removed = *r.Added, *r.Removed
			}
			slack := 1e-3 * max(c.added+c.removed, 0)
			if !(math.Abs(added-c.added) <= slack && math.Abs(removed-c.removed) <= slack) ||
				r.Distance != c.distance && !(math.Abs(r.Distance-c.distance) <= 1.001e-3*c.distance) {
				t.Errorf("%s: added %g, removed %g, distance %g; want %g, %g, %g", name, added, removed, r.Distance, c.added,
					c.removed, c.distance)
			}
		}
	}
}

// sampledDistance returns the greatest distance over a grid of points on each face, by brute force.
func sampledDistance(r *Result, steps int) (sampled float64) {
	for _, s := range []*surface{r.before, r.after} {
		for face := range uint32(s.Count()) {
			a, b, c := s.Corners(face)
			for i := range (steps + 1) * (steps + 1) {
				u, v := float64(i/(steps+1))/float64(steps), float64(i%(steps+1))/float64(steps)
				point, least := a.Lerp(b, u).Lerp(c, v), math.Inf(1)
				for other := range uint32(s.other.Count()) {
					least = min(least, s.other.SquareDistance(point, other))
				}
				sampled = max(sampled, math.Sqrt(least))
			}
		}
	}
	return sampled
}

func TestDistanceAgreesWithDenseSamples(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 10 {
		amplitude := math.Pow(10, -3*random.Float64())
		rough := func() *scene.Pose {
			return pose(sheet(1+random.IntN(4), 1+random.IntN(4), func(_, _ float64) float64 { return amplitude * random.Float64() }))
		}
		r := compare(t, rough(), rough())
		sampled := sampledDistance(r, 40)
		if r.Distance < sampled*0.998 || r.Distance > sampled*1.05 {
			t.Errorf("distance %g, and %g among samples", r.Distance, sampled)
		}
	}
}

// disc returns a regular polygon of radius 1, cut into a fan from one of its corners.
func disc(corners, hub int) *scene.Mesh {
	m := &scene.Mesh{}
	for i := range corners {
		sin, cos := math.Sincos(2 * math.Pi * float64(i+hub) / float64(corners))
		m.Positions = append(m.Positions, geom.V(cos, sin, 0).Narrow())
		if i >= 2 {
			m.Indices = append(m.Indices, 0, uint32(i-1), uint32(i))
		}
	}
	return m
}

func TestSliversThatCross(t *testing.T) {
	notched := disc(200, 50)
	notched.Indices = slices.Delete(notched.Indices, 3*99, 3*100)
	mouth := 2 * math.Cos(math.Pi/200) * math.Tan(math.Pi/400) // from the middle of the notch, at the rim, to its sides
	for after, want := range map[*scene.Mesh]float64{disc(200, 50): 0, disc(100, 25): 1 - math.Cos(math.Pi/100), notched: mouth} {
		if r := compare(t, pose(disc(200, 0)), pose(after)); math.Abs(r.Distance-want) > 1.1e-3*want {
			t.Errorf("distance %g, want %g", r.Distance, want)
		}
	}
}

// Meshes this fine have no large faces, and are compared by walking.
func TestFineMeshes(t *testing.T) {
	holed, dented := sheet(211, 199, flat), sheet(211, 199, flat)
	holed.Indices = slices.Delete(holed.Indices, 6*20_000, 6*20_001)
	dented.Positions[20_000].Z = -1e-3
	before := pose(sheet(190, 203, flat))
	for after, want := range map[*scene.Mesh]float64{sheet(211, 199, flat): 0, holed: 0.5 / 211, dented: 1e-3} {
		if r := compare(t, before, pose(after)); math.Abs(r.Distance-want) > 1.1e-3*want {
			t.Errorf("distance %g, want %g", r.Distance, want)
		}
	}
}

// Triangles with corners on a small lattice are full of duplicates, needles and shared planes.
func TestTanglesAgreeWithSamples(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	tangle := func() *scene.Pose {
		m, depth := &scene.Mesh{}, 1+random.IntN(2)
		for i := range 3 * (1 + random.IntN(40)) {
			m.Positions = append(m.Positions,
				geom.Vec3f{X: float32(random.IntN(4)), Y: float32(random.IntN(4)), Z: float32(random.IntN(depth))})
			m.Indices = append(m.Indices, uint32(i))
		}
		return pose(m)
	}
	for range 40 {
		r := compare(t, tangle(), tangle())
		if sampled := sampledDistance(r, 12); r.Distance < sampled*0.998-r.Tolerance || r.Distance > sampled+0.3 {
			t.Errorf("distance %g, and %g among samples", r.Distance, sampled)
		}
	}
}

func TestOtherAxesAndUnits(t *testing.T) {
	part := box(0, 0, 0, 10, 20, 30)
	printed := scene.New(part)
	printed.Up = geom.Z
	turned := meshtest.Moved(part, geom.Compose(geom.Vec3{}, geom.AxisAngle(geom.X.Vec(), -math.Pi/2), geom.V(1e-3, 1e-3, 1e-3)))
	for m, converted := range map[*scene.Mesh]bool{part: false, turned: true} {
		exported := scene.New(m)
		exported.Unit = "m"
		if r := compare(t, scene.NewPose(printed), scene.NewPose(exported)); r.Differs() || r.Converted != converted {
			t.Errorf("distance %g, converted %t", r.Distance, r.Converted)
		}
	}
}

func TestSceneHoldsTheSurfaceOfEachChange(t *testing.T) {
	ten, fin := box(0, 0, 0, 10, 10, 10), sheet(1, 1, func(_, _ float64) float64 { return 12 })
	for name, c := range map[string]struct {
		before, after *scene.Pose
		areas         [3]float64
	}{
		"taller":            {pose(ten), pose(box(0, 0, 0, 10, 10, 11)), [...]float64{Unchanged: 600, Added: 240, Removed: 0}},
		"moved":             {pose(ten), pose(box(5, 5, 5, 15, 15, 15)), [...]float64{Unchanged: 150, Added: 600, Removed: 600}},
		"a cavity":          {pose(ten), pose(ten, meshtest.Inverted(box(1, 1, 1, 2, 2, 2))), [...]float64{Unchanged: 606, Added: 0, Removed: 6}},
		"a negative":        {pose(ten), cut(ten, box(1, 1, 9, 2, 2, 19)), [...]float64{Unchanged: 604, Added: 0, Removed: 6}},
		"a sunk boss":       {pose(ten), pose(ten, box(2, 2, 8, 4, 4, 13)), [...]float64{Unchanged: 600, Added: 32, Removed: 0}},
		"a buried shell":    {pose(ten), pose(ten, box(2, 2, 2, 8, 8, 8)), [...]float64{Unchanged: 600, Added: 0, Removed: 0}},
		"an overlap goes":   {pose(ten, box(5, 5, 5, 15, 15, 15)), pose(ten), [...]float64{Unchanged: 600, Added: 0, Removed: 600}},
		"back to back":      {pose(ten), pose(box(10, 0, 0, 20, 10, 10)), [...]float64{Unchanged: 0, Added: 600, Removed: 600}},
		"a two-sided sheet": {pose(ten), pose(ten, fin, meshtest.Inverted(fin)), [...]float64{Unchanged: 600, Added: 2, Removed: 0}},
		"added file":        {pose(), pose(ten), [...]float64{Unchanged: 0, Added: 600, Removed: 0}},
	} {
		s, err := compare(t, c.before, c.after).Scene(t.Context())
		if err != nil || s.Validate() != nil {
			t.Fatal(name, err, s.Validate())
		}
		var areas [3]float64
		for _, part := range scene.NewPose(s).Inspect().Parts {
			areas[part.Node] = math.Round(part.Area*10) / 10
		}
		if areas != c.areas {
			t.Errorf("%s: areas %v, want %v", name, areas, c.areas)
		}
	}
}

// enclosed returns the area of each node of the picture, and the volume that its faces enclose as seen from a point.
func enclosed(t *testing.T, r *Result, from geom.Vec3) (areas, volumes [3]float64) {
	t.Helper()
	s, err := r.Scene(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for class, node := range s.Nodes {
		for _, m := range node.Meshes {
			for v := range slices.Chunk(m.Indices, 3) {
				a, b, c := m.Positions[v[0]].Wide(), m.Positions[v[1]].Wide(), m.Positions[v[2]].Wide()
				areas[class] += polygon{a, b, c}.area()
				volumes[class] += a.Sub(from).Dot(b.Sub(a).Cross(c.Sub(a))) / 6
			}
		}
	}
	return areas, volumes
}

// Boxes on a small lattice overlap, touch and share faces in every way, and its cells give the right answer.
func TestSceneBoundsTheMaterialOfTangledShells(t *testing.T) {
	const side = 4
	random := rand.New(rand.NewPCG(7, 8))
	for round := range 40 {
		turn := geom.Identity()
		if round%2 == 1 {
			turn = geom.Compose(geom.Vec3{}, geom.AxisAngle(geom.V(1, 2, 3).Unit(), float64(round)), geom.V(1, 1, 1))
		}
		var poses [2]*scene.Pose
		held := map[[3]int][2]bool{}
		for i := range poses {
			s := scene.New()
			s.Nodes = nil
			insideOut := random.IntN(4) == 0
			for range 1 + random.IntN(3) {
				var low, high [3]int
				for k := range low {
					low[k] = random.IntN(side)
					high[k] = low[k] + 1 + random.IntN(side-low[k])
				}
				for n := range side * side * side {
					c := [3]int{n % side, n / side % side, n / side / side}
					if c[0] >= low[0] && c[0] < high[0] && c[1] >= low[1] && c[1] < high[1] && c[2] >= low[2] && c[2] < high[2] {
						in := held[c]
						in[i] = true
						held[c] = in
					}
				}
				m := box(float64(low[0]), float64(low[1]), float64(low[2]), float64(high[0]), float64(high[1]), float64(high[2]))
				if insideOut {
					m = meshtest.Inverted(recut(m))
				}
				s.Nodes = append(s.Nodes, scene.Node{Parent: scene.Root, Transform: geom.Identity(), Meshes: []*scene.Mesh{meshtest.Moved(m, turn)}})
			}
			poses[i] = scene.NewPose(s)
		}
		var wantAreas, wantVolumes [3]float64
		for cell, in := range held {
			class := map[[2]bool]int{{true, true}: Unchanged, {false, true}: Added, {true, false}: Removed}[in]
			wantVolumes[class]++
			for k := range 6 {
				next := cell
				next[k/2] += k%2*2 - 1
				if held[next] != in {
					wantAreas[class]++
				}
			}
		}
		areas, volumes := enclosed(t, compare(t, poses[0], poses[1]), geom.V(-3, 7, 11))
		for class := range areas {
			if math.Abs(areas[class]-wantAreas[class]) > 0.01 || math.Abs(volumes[class]-wantVolumes[class]) > 0.01 {
				t.Fatalf("round %d: areas %v and volumes %v, want %v and %v", round, areas, volumes, wantAreas, wantVolumes)
			}
		}
	}
}

// The faces of fine shells share probes, which must stop where another shell comes near.
func TestSceneBoundsTheMaterialOfFineShells(t *testing.T) {
	ring := func(x float64) *scene.Mesh {
		return meshtest.Moved(scene.Torus(3, 1, 160), geom.Translation(geom.V(x, 0.1*x, 0.1*x)))
	}
	before, after := pose(ring(0), ring(6), ring(20)), pose(ring(0), ring(-5), ring(20), meshtest.Inverted(scene.Torus(3, 0.5, 160)))
	r := compare(t, before, after)
	_, volumes := enclosed(t, r, geom.V(-3, 7, 11))
	for class, want := range [...]float64{Unchanged: *before.Inspect().Volume - *r.Removed, Added: *r.Added, Removed: *r.Removed} {
		if math.Abs(volumes[class]-want) > 0.02*want {
			t.Errorf("class %d encloses %g, want %g", class, volumes[class], want)
		}
	}
}

func TestSceneOfAShellThatPassesThroughItself(t *testing.T) {
	star := &scene.Mesh{Positions: []geom.Vec3f{5: {Z: 1}, 6: {Z: -1}}} // two pyramids on a pentagram
	for i := range uint32(5) {
		sin, cos := math.Sincos(4 * math.Pi * float64(i) / 5)
		star.Positions[i], star.Indices = geom.V(cos, sin, 0).Narrow(), append(star.Indices, i, (i+1)%5, 5, (i+1)%5, i, 6)
	}
	r := compare(t, pose(box(-2, -2, -2, 2, 2, -0.2)), pose(star))
	if _, volumes := enclosed(t, r, geom.V(-3, 7, 11)); math.Abs(volumes[Added]-*r.Added) > 0.01 || math.Abs(volumes[Removed]-*r.Removed) > 0.03 {
		t.Errorf("the picture encloses %v, but %g was added and %g removed", volumes, *r.Added, *r.Removed)
	}
}

// Deleting a face shifts the numbers of the rest, so that each is first held against its neighbour.
func TestOnlyWhatChangedIsShown(t *testing.T) {
	whole := recut(scene.Torus(3, 1, 200))
	holed := &scene.Mesh{Positions: whole.Positions, Indices: slices.Delete(slices.Clone(whole.Indices), 3000, 3003)}
	s, err := compare(t, pose(whole), pose(holed)).Scene(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if removed := s.Nodes[Removed].Meshes; len(s.Nodes[Added].Meshes) > 0 || len(removed) != 1 || removed[0].Count() != 1 {
		t.Errorf("got %+v", scene.NewPose(s).Inspect().Parts)
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Compare(ctx, pose(scene.Cube(1)), pose(scene.Cube(2)), Nominal); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkCompare(b *testing.B) {
	warped := func(segments int, offset func(p geom.Vec3) float64) *scene.Mesh {
		m := scene.Torus(3, 1, segments)
		for v, p := range m.Positions {
			m.Positions[v] = p.Scale(float32(1 + offset(p.Wide())))
		}
		return m
	}
	still := func(geom.Vec3) float64 { return 0 }
	before := pose(warped(1000, still))
	for _, c := range []struct {
		name     string
		segments int
		offset   func(geom.Vec3) float64
	}{
		{"same", 1000, still},
		{"bump", 1000, func(p geom.Vec3) float64 { return max(0.3-p.Sub(geom.V(4, 0, 0)).Len(), 0) / 10 }},
		{"scaled", 1000, func(geom.Vec3) float64 { return 0.02 }},
		{"noise", 1000, func(p geom.Vec3) float64 { return 2e-4 * math.Sin(1e3*p.X+2e3*p.Y+3e3*p.Z) }},
		{"retriangulated", 1013, still},
		{"retriangulated-scaled", 1013, func(geom.Vec3) float64 { return 0.001 }},
	} {
		b.Run(c.name, func(b *testing.B) {
			after := pose(warped(c.segments, c.offset))
			for b.Loop() {
				compare(b, before, after)
			}
		})
	}
}
