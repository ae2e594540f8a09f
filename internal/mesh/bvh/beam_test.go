package bvh

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/termrast/geom"
)

// checkBeam holds a beam to its lines cast one by one, as far as it claims to know them, and returns how many crossings that compares.
func checkBeam(t *testing.T, g *Solids, origins []geom.Vec3, direction geom.Vec3, wanted Span) (total int) {
	t.Helper()
	same := func(a, b Crossing) bool { return byFace(a, b) == 0 && a.Sign == b.Sign && math.Abs(a.At-b.At) < 1e-9 }
	rest := origins
	new(Beam).Cast(g, origins, direction, wanted, func(got []Crossing, known Span) {
		within := func(list []Crossing) []Crossing {
			list = slices.SortedFunc(slices.Values(list), byFace)
			return slices.DeleteFunc(list, func(x Crossing) bool { return x.At < known.From || x.At > known.To })
		}
		want := within(g.Crossings(nil, rest[0], direction, new(NewWindow(WholeLine))))
		if !slices.EqualFunc(within(got), want, same) || known.From > wanted.From || known.To < wanted.To {
			t.Fatalf("from %v along %v: got %v in %v, want %v", rest[0], direction, got, known, want)
		}
		rest, total = rest[1:], total+len(want)
	})
	if len(rest) > 0 {
		t.Fatalf("%d lines were not cast", len(rest))
	}
	return total
}

// The beams run from a point, through a row, to one so wide that it is halved. One instance is mirrored.
func TestABeamFindsWhatItsLinesDo(t *testing.T) {
	random, total := rand.New(rand.NewPCG(3, 4)), 0
	faces, bodies := struts(random, 400)
	s := mustSolid(t, faces, bodies...)
	g := mustSolids(t, Placed{s, geom.Identity()}, Placed{s, geom.Matrix{{0, 2, 0, 1}, {1, 0, 0.5, 0}, {0, 0, 1, -1}}})
	for trial := range 120 {
		start, along := randomPoint(random), randomPoint(random).Scale([]float64{0, 0.001, 0.05}[trial%3])
		var origins []geom.Vec3
		for i := range 1 + random.IntN(60) {
			origins = append(origins, start.Add(along.Scale(float64(i))).Add(randomPoint(random).Scale([]float64{0, 1e-6, 0.1, 1}[trial%4])))
		}
		total += checkBeam(t, g, origins, randomPoint(random), []Span{WholeLine, {-0.1, 0.3}}[trial/60])
	}
	if total < 1000 {
		t.Errorf("only %d crossings were compared", total)
	}
}

func TestABeamThroughEdgesAndVerticesBreaksTiesAsItsLinesDo(t *testing.T) {
	g := mustSolids(t, Placed{mustSolid(t, octahedron), geom.Identity()})
	var origins []geom.Vec3
	for n := range 27 {
		origins = append(origins, lattice(n), lattice(n).Scale(2))
	}
	for n := range 27 {
		if lattice(n) != (geom.Vec3{}) && checkBeam(t, g, origins, lattice(n), WholeLine) == 0 {
			t.Errorf("nothing is crossed along %v", lattice(n))
		}
	}
}
