package bvh

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/termrast/geom"
)

func mustSolid(t *testing.T, faces Faces, bodies ...[]uint32) *Solid {
	t.Helper()
	s, err := NewSolid(t.Context(), faces, bodies)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func mustSolids(t *testing.T, instances ...Placed) *Solids {
	t.Helper()
	g, err := NewSolids(t.Context(), instances)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func byFace(a, b Crossing) int {
	return cmp.Or(cmp.Compare(a.Instance, b.Instance), cmp.Compare(a.Face, b.Face))
}

// struts returns thin octahedra at any angle, and those of each body. Every fifth body has two that lie apart, and so is sparse.
func struts(random *rand.Rand, count int) (faces Faces, bodies [][]uint32) {
	faces.Sides = 3
	for i := range count {
		toWorld := geom.FromColumns(randomPoint(random).Scale(0.4), randomPoint(random).Scale(0.05), randomPoint(random).Scale(0.05), randomPoint(random))
		if i%5 != 4 {
			bodies = append(bodies, nil)
		}
		for corners := range slices.Chunk(octahedron.Indices, 3) {
			bodies[len(bodies)-1] = append(bodies[len(bodies)-1], uint32(faces.Count()))
			for _, v := range corners {
				faces.Indices = append(faces.Indices, uint32(len(faces.Positions))+v)
			}
		}
		for _, p := range octahedron.Positions {
			faces.Positions = append(faces.Positions, toWorld.Point(p.Wide()).Narrow())
		}
	}
	return faces, bodies
}

func TestAWindowLosesNoCrossingInWhatItKnows(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	faces, bodies := struts(random, 400)
	whole, split := mustSolid(t, faces), mustSolid(t, faces, bodies...)
	if len(split.bodies) >= len(bodies) || !slices.ContainsFunc(split.bodies, func(b body) bool { return b.turn != nil }) {
		t.Fatal("no bodies share a tree, or none is turned")
	}
	spared := 0
	for trial := range 600 {
		origin, direction, reach := randomPoint(random), randomPoint(random), []float64{0, 0.2, math.Inf(1)}[trial%3]
		window := NewWindow(Span{-reach, reach})
		want, got := whole.Crossings(nil, origin, direction, new(NewWindow(WholeLine))), split.Crossings(nil, origin, direction, &window)
		known, winding := window.Known, int32(0)
		for _, x := range want {
			if !slices.Contains(got, x) && x.At > known.From && x.At < known.To {
				t.Fatalf("trial %d: %v is lost, though it lies in %v", trial, x, known)
			}
		}
		for _, x := range got {
			winding += x.Sign
		}
		if spared += len(want) - len(got); winding != 0 || len(got) > len(want) || known.From > -reach || known.To < reach {
			t.Fatalf("trial %d: got %v of %v, and knows %v", trial, got, want, known)
		}
	}
	if spared < 100 {
		t.Errorf("windows left out only %d crossings", spared)
	}
}
