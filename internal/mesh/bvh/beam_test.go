package bvh

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh"
)

// checkBeam holds a beam to its lines cast one by one, and returns how many crossings they have.
func checkBeam(t *testing.T, g *Group, origins []geom.Vec3, direction geom.Vec3) (total int) {
	t.Helper()
	byFace := func(a, b Crossing) int {
		return cmp.Or(cmp.Compare(a.Instance, b.Instance), cmp.Compare(a.Face, b.Face))
	}
	same := func(a, b Crossing) bool { return byFace(a, b) == 0 && a.Sign == b.Sign && math.Abs(a.At-b.At) < 1e-9 }
	rest := origins
	new(Beam).Cast(g, origins, direction, func(got []Crossing) {
		want := g.Crossings(nil, rest[0], direction)
		if !slices.EqualFunc(slices.SortedFunc(slices.Values(got), byFace), slices.SortedFunc(slices.Values(want), byFace), same) {
			t.Fatalf("from %v along %v: got %v, want %v", rest[0], direction, got, want)
		}
		rest, total = rest[1:], total+len(want)
	})
	if len(rest) > 0 {
		t.Fatalf("%d lines were not cast", len(rest))
	}
	return total
}

func mustGroup(t *testing.T, instances ...Instance) *Group {
	t.Helper()
	g, err := NewGroup(t.Context(), instances)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// The beams run from a point, through a row, to one so wide that it is halved. One instance is mirrored.
func TestABeamFindsWhatItsLinesDo(t *testing.T) {
	random, faces := rand.New(rand.NewPCG(3, 4)), Faces{Sides: 3, Indices: mesh.Sequence(3 * 2000)}
	for range 2000 {
		center := randomPoint(random)
		for range 3 {
			faces.Positions = append(faces.Positions, center.Add(randomPoint(random).Scale(0.2)).Narrow())
		}
	}
	m, total := mustBuild(t, faces), 0
	g := mustGroup(t, Instance{m, geom.Identity()}, Instance{m, geom.Matrix{{0, 2, 0, 1}, {1, 0, 0.5, 0}, {0, 0, 1, -1}}})
	for trial := range 48 {
		start, along := randomPoint(random), randomPoint(random).Scale([]float64{0, 0.001, 0.05}[trial%3])
		var origins []geom.Vec3
		for i := range 1 + random.IntN(60) {
			origins = append(origins, start.Add(along.Scale(float64(i))).Add(randomPoint(random).Scale([]float64{0, 1e-6, 0.1, 1}[trial%4])))
		}
		total += checkBeam(t, g, origins, randomPoint(random))
	}
	if total < 1000 {
		t.Errorf("only %d crossings were compared", total)
	}
}

func TestABeamThroughEdgesAndVerticesBreaksTiesAsItsLinesDo(t *testing.T) {
	g := mustGroup(t, Instance{newOctahedron(t), geom.Identity()})
	var origins []geom.Vec3
	for n := range 27 {
		origins = append(origins, lattice(n), lattice(n).Scale(2))
	}
	for n := range 27 {
		if lattice(n) != (geom.Vec3{}) && checkBeam(t, g, origins, lattice(n)) == 0 {
			t.Errorf("nothing is crossed along %v", lattice(n))
		}
	}
}
