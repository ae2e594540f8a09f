package scene

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh"
)

// checkNormals smooths m and holds each corner's normal to what want gives for its position and face.
func checkNormals(t *testing.T, m *Mesh, tolerance float64, want func(p, face geom.Vec3) geom.Vec3) {
	t.Helper()
	before := soup(m)
	m.Smooth(CreaseDegrees)
	mustValidate(t, New(m))
	if !slices.Equal(soup(m), before) {
		t.Fatal("the triangles changed")
	}
	for corner, v := range m.Indices {
		p, face := m.Positions[v].Wide(), faceNormal(m, corner/3)
		if want := want(p, face); !near(m.Normals[v].Wide(), want, tolerance) {
			t.Fatalf("the normal at %v is %v, want %v", p, m.Normals[v], want)
		}
	}
}

func faceNormal(m *Mesh, face int) geom.Vec3 {
	a, b, c := m.triangles().Corners(face)
	return b.Sub(a).Cross(c.Sub(a)).Unit()
}

func TestSmoothKeepsACubeFlatAtAnyScale(t *testing.T) {
	for _, edge := range []float64{1e-30, 1e-9, 1, 1e9, 1e30} {
		m := merged(Cube(edge))
		checkNormals(t, m, 1e-6, func(_, face geom.Vec3) geom.Vec3 { return face })
		if len(m.Positions) != 24 {
			t.Errorf("%d vertices, want 24", len(m.Positions))
		}
	}
}

func TestSmoothKeepsASliveredCylinderRound(t *testing.T) {
	for _, m := range []*Mesh{cylinder(16, 1, 100), shuffled(cylinder(64, 1, 100)), cylinder(1<<16, 100, 1)} {
		checkNormals(t, m, 1e-3, func(p, face geom.Vec3) geom.Vec3 {
			if math.Abs(face.Y) > 0.5 {
				return face
			}
			return geom.V(p.X, 0, p.Z).Unit()
		})
	}
}

func TestSmoothKeepsAFlatBesideAFillet(t *testing.T) {
	profile := [][2]float64{{0, 1}}
	for step := range 5 {
		sin, cos := math.Sincos(float64(step) * math.Pi / 8)
		profile = append(profile, [2]float64{30 + sin, cos})
	}
	m := lathe(64, profile...)
	m.Smooth(CreaseDegrees)
	for corner, v := range m.Indices {
		if faceNormal(m, corner/3).Y > 0.9999 && !near(m.Normals[v].Wide(), geom.Y.Vec(), 0.004) {
			t.Fatalf("the top has the normal %v", m.Normals[v])
		}
	}
}

func TestSmoothKeepsAShallowBendBetweenFlats(t *testing.T) {
	roof := Surface(2, 1, func(u, v float64) (geom.Vec3, geom.Vec3) {
		return geom.V(u, math.Abs(u-0.5)*math.Tan(15*math.Pi/180), v), geom.Vec3{}
	})
	checkNormals(t, roof, 1e-6, func(_, face geom.Vec3) geom.Vec3 { return face })
}

func TestSmoothFindsNoCreaseInNoise(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	ground := Surface(100, 100, func(u, v float64) (geom.Vec3, geom.Vec3) {
		return geom.V(u, 0.0035*random.Float64(), v), geom.Vec3{}
	})
	if slices.Equal(ground.triangles().Creases(CreaseDegrees), ground.triangles().Creases(180)) {
		t.Fatal("the noise is too slight to test anything")
	}
	if ground.Smooth(CreaseDegrees); len(ground.Positions) != 101*101 {
		t.Errorf("%d vertices were split", len(ground.Positions)-101*101)
	}
}

func TestSmoothCrossesSeamsAndWinding(t *testing.T) {
	radial := func(p, face geom.Vec3) geom.Vec3 { return p.Scale(math.Copysign(1, p.Dot(face))) }
	seamed := Sphere(1, 48)
	checkNormals(t, seamed, 0.04, radial)
	if want := Sphere(1, 48); !slices.Equal(seamed.UVs[0], want.UVs[0]) {
		t.Error("a smooth mesh gained or lost vertices")
	}
	checkNormals(t, flipped(Sphere(1, 48), rand.New(rand.NewPCG(1, 2)).Perm(2000)[:1000]...), 0.04, radial)
	checkNormals(t, merged(Sphere(1, 48), flipped(Sphere(1, 48))), 0.04, radial)
}

func TestSmoothAtAHugeFan(t *testing.T) {
	cone := lathe(200_000, [2]float64{0, 2}, [2]float64{1, 0})
	checkNormals(t, cone, 0.02, func(_, face geom.Vec3) geom.Vec3 { return face })
}

func TestSmoothSplitsEveryAttributeAndSparesSharedSlices(t *testing.T) {
	m := merged(Cube(2))
	for _, p := range m.Positions {
		m.UVs[1] = append(m.UVs[1], UV{p.X, p.Y})
	}
	m.Targets = []MorphTarget{{Positions: m.Positions}}
	bentArm(m)
	shared, indices := *m, slices.Clone(m.Indices)
	m.Smooth(CreaseDegrees)
	for v, p := range m.Positions {
		if m.UVs[1][v] != (UV{p.X, p.Y}) || m.Targets[0].Positions[v] != p || m.Influences[0][v].Weights[1] != (p.X+1)/2 {
			t.Errorf("vertex %d lost an attribute", v)
		}
	}
	if mustValidate(t, New(&shared)); !slices.Equal(shared.Indices, indices) {
		t.Error("shared indices changed")
	}
}

func TestResultsDoNotDependOnTheCPUs(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	corners := soup(shuffled(merged(scan(150_000), parts(50_000))))
	run := func(cpus int) (*Mesh, []uint8, Report) {
		runtime.GOMAXPROCS(cpus)
		m := &Mesh{Positions: corners}
		m.Weld()
		m.Smooth(CreaseDegrees)
		return m, m.triangles().Creases(CreaseDegrees), NewPose(New(m)).Inspect()
	}
	first, creases, report := run(1)
	if m, c, r := run(5); !reflect.DeepEqual(m, first) || !slices.Equal(c, creases) || !reflect.DeepEqual(r, report) {
		t.Error("five CPUs and one disagree")
	}
}

func TestCreases(t *testing.T) {
	square := []geom.Vec3f{{}, {X: 2}, {X: 2, Y: 2}, {Y: 2}, {X: 1, Y: 1}, {Y: 2, Z: 2}}
	for name, c := range map[string]struct {
		indices []uint32
		want    []uint8
	}{
		"flat":            {[]uint32{0, 1, 2, 0, 2, 3}, []uint8{0b011, 0b110}},
		"flipped":         {[]uint32{0, 1, 2, 2, 0, 3}, []uint8{0b011, 0b110}},
		"bent":            {[]uint32{0, 1, 2, 0, 2, 5}, []uint8{0b111, 0b111}},
		"non-manifold":    {[]uint32{0, 1, 2, 0, 2, 3, 0, 2, 5}, []uint8{0b111, 0b111, 0b111}},
		"collapsed":       {[]uint32{0, 1, 2, 0, 2, 3, 0, 2, 2}, []uint8{0b011, 0b110, 0}},
		"flat, by needle": {[]uint32{0, 1, 4, 4, 1, 2, 0, 4, 2, 0, 2, 3}, []uint8{0b001, 0b010, 0, 0b110}},
		"bent, by needle": {[]uint32{0, 1, 4, 4, 1, 2, 0, 4, 2, 0, 2, 5}, []uint8{0b101, 0b110, 0, 0b111}},
	} {
		m := &Mesh{Positions: mesh.Gather(square, c.indices), Indices: mesh.Sequence(len(c.indices))}
		if got := m.triangles().Creases(CreaseDegrees); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %03b, want %03b", name, got, c.want)
		}
	}
	for degrees, want := range map[float64]int{20: 6 * 12, 40: 4 * 12, 100: 0} {
		sides := 0
		for _, set := range cylinder(12, 1, 1).triangles().Creases(degrees) {
			sides += bits.OnesCount8(set)
		}
		if sides != want {
			t.Errorf("a cylinder has %d creased sides at %g degrees, want %d", sides, degrees, want)
		}
	}
}

func TestSmoothKeepsAShallowBendBetweenAFlatAndALoneTriangle(t *testing.T) {
	// The corner of a chamfered cube bends by 35°.
	m := &Mesh{
		Positions: []geom.Vec3f{{}, {X: 1}, {X: 1, Y: 1}, {Y: 1}, {X: 2, Y: 0.5, Z: -0.7}},
		Indices:   []uint32{0, 1, 2, 0, 2, 3, 1, 4, 2},
	}
	m.Smooth(CreaseDegrees)
	for corner, vertex := range m.Indices {
		if got, want := m.Normals[vertex].Wide().Unit(), faceNormal(m, corner/3); got.Sub(want).Len() > 1e-5 {
			t.Errorf("corner %d has the normal %v, want %v", corner, got, want)
		}
	}
}

func TestSmoothTakesTheMeanAtAnOvercrowdedVertex(t *testing.T) {
	// Two faces at right angles, each there far too often, share an edge.
	m := &Mesh{Positions: []geom.Vec3f{{}, {X: 1}, {Y: 1}, {Z: 1}}, Indices: slices.Repeat([]uint32{0, 1, 2, 1, 0, 3}, 1<<18+1)}
	m.Smooth(CreaseDegrees)
	if got := m.Normals[0].Wide().Unit(); len(m.Positions) != 4 || got.Sub(geom.V(0, 1, 1).Unit()).Len() > 1e-2 {
		t.Errorf("%d vertices, and the shared one has the normal %v", len(m.Positions), got)
	}
}
