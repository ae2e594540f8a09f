package bvh

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh"
)

func randomPoint(random *rand.Rand) geom.Vec3 {
	return geom.V(random.NormFloat64(), random.NormFloat64(), random.NormFloat64())
}

// The large sets are binned first. A stray, and a pile at one point, are what a grid handles worst.
func TestQueriesAgreeWithEveryFace(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct{ count, sides, piled int }{{1, 3, 0}, {500, 3, 0}, {500, 2, 100}, {40_000, 3, 0}, {70_000, 1, 69_000}} {
		faces := Faces{Sides: c.sides}
		for i := range c.count {
			center, size := randomPoint(random), 0.1
			if i < c.piled {
				center, size = geom.Vec3{}, 0
			}
			for range c.sides {
				faces.Positions = append(faces.Positions, center.Add(randomPoint(random).Scale(size)).Narrow())
			}
		}
		faces.Positions[len(faces.Positions)/2].X = 1e6
		if c.sides > 1 {
			faces.Indices = mesh.Sequence(len(faces.Positions))
		}
		solid := mustSolid(t, faces)
		m := solid.Whole
		if !slices.Equal(slices.Sorted(slices.Values(m.Order)), mesh.Sequence(c.count)) {
			t.Fatalf("%v: the tree lost a face", c)
		}
		for range 10 {
			origin, direction := randomPoint(random), randomPoint(random)
			least, crossed := math.Inf(1), 0
			for face := range uint32(c.count) {
				least = min(least, m.SquareDistance(origin, face))
				a, b, c := m.Corners(face)
				a, b, c = a.Sub(origin), b.Sub(origin), c.Sub(origin)
				u, v, w := a.Cross(b).Dot(direction), b.Cross(c).Dot(direction), c.Cross(a).Dot(direction)
				if faces.Sides == 3 && u*v > 0 && v*w > 0 {
					crossed++
				}
			}
			_, distance := m.Nearest(origin, 0, 0)
			if got := len(solid.Crossings(nil, origin, direction, new(NewWindow(WholeLine)))); distance != math.Sqrt(least) || got != crossed {
				t.Fatalf("%v: distance %g and %d crossings, want %g and %d", c, distance, got, math.Sqrt(least), crossed)
			}
		}
	}
}

func TestDistanceToEachFeature(t *testing.T) {
	f := Faces{Positions: []geom.Vec3f{{}, {X: 4}, {Y: 4}, {X: 8}}, Indices: []uint32{0, 1, 2, 0, 1, 3}, Sides: 3}
	for point, want := range map[geom.Vec3][2]float64{
		{X: 1, Y: 1, Z: 2}: {4, 5}, {X: 3, Y: 3}: {2, 9}, {X: -1, Y: -2}: {5, 5}, {X: 9, Z: 1}: {26, 2}, {X: -1, Y: 2}: {1, 5},
	} {
		if got := [2]float64{f.SquareDistance(point, 0), f.SquareDistance(point, 1)}; got != want {
			t.Errorf("%v: got %v, want %v", point, got, want)
		}
	}
}

var octahedron = Faces{
	Positions: []geom.Vec3f{{X: 2}, {Y: 2}, {X: -2}, {Y: -2}, {Z: 2}, {Z: -2}},
	Indices:   []uint32{0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4, 1, 0, 5, 2, 1, 5, 3, 2, 5, 0, 3, 5},
	Sides:     3,
}

// lattice returns one of 27 points around the origin.
func lattice(n int) geom.Vec3 { return geom.V(float64(n%3-1), float64(n/3%3-1), float64(n/9-1)) }

func TestLinesThroughEdgesAndVerticesLeaveAsOftenAsTheyEnter(t *testing.T) {
	solid := mustSolid(t, octahedron)
	for n := range 27 * 27 {
		origin, direction := lattice(n%27), lattice(n/27)
		if direction == (geom.Vec3{}) {
			continue
		}
		var ahead, all int32
		for _, x := range solid.Crossings(nil, origin, direction, new(NewWindow(WholeLine))) {
			all += x.Sign
			if x.At > 0 {
				ahead += x.Sign
			}
		}
		if all != 0 || origin.Dot(origin) <= 1 && ahead != 1 {
			t.Errorf("from %v along %v: signs add up to %d, and to %d ahead", origin, direction, all, ahead)
		}
	}
}
