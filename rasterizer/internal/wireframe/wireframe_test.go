package wireframe

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// kept returns the ends of the edges that have a clearance, by one of its kinds.
func kept(m *scene.Mesh, diagonal float64, clearance float32, kind func(Edge) Length) (edges [][2]geom.Vec3f) {
	for side, e := range Rank(m, diagonal).Edges {
		if kind(e) >= LengthOf(clearance) {
			edges = append(edges, [2]geom.Vec3f{m.Positions[m.Indices[side]], m.Positions[m.Indices[side-side%3+(side+1)%3]]})
		}
	}
	return edges
}

func anyEdge(e Edge) Length { return e.Clearance }
func feature(e Edge) Length { return e.Feature }

func grid(side int) *scene.Mesh {
	return scene.Surface(side, side, func(u, v float64) (position, normal geom.Vec3) {
		return geom.V(u*float64(side), -v*float64(side), 0), geom.Z.Vec()
	})
}

func TestGridKeepsEveryNthLoop(t *testing.T) {
	triangulated, shuffled := grid(64), grid(64)
	triangulated.Diagonals, shuffled.Diagonals = nil, nil
	rand.New(rand.NewPCG(1, 2)).Shuffle(shuffled.Count(), func(i, j int) {
		for k := range 3 {
			shuffled.Indices[3*i+k], shuffled.Indices[3*j+k] = shuffled.Indices[3*j+k], shuffled.Indices[3*i+k]
		}
	})
	for name, m := range map[string]*scene.Mesh{"quads": grid(64), "triangulated": triangulated, "shuffled": shuffled} {
		for _, n := range []int{1, 2, 8} {
			edges := kept(m, 90, 0.85*float32(n), anyEdge)
			for _, e := range edges {
				if !(e[0].X == e[1].X && int(e[0].X)%n == 0 || e[0].Y == e[1].Y && int(e[0].Y)%n == 0) {
					t.Fatalf("%s: %v is not on every %dth loop", name, e, n)
				}
			}
			if want := 2 * 64 * (64/n + 1); len(edges) != want {
				t.Errorf("%s: every %dth loop has %d edges, want %d", name, n, len(edges), want)
			}
		}
	}
}

func TestLoopsHaveNoLooseEnds(t *testing.T) {
	for _, clearance := range []float32{0.08, 0.15, 0.3} {
		degrees := map[geom.Vec3f]int{}
		for _, e := range kept(scene.Sphere(1, 90), 3.5, clearance, anyEdge) {
			degrees[e[0]]++
			degrees[e[1]]++
		}
		for p, degree := range degrees {
			if degree == 1 {
				t.Errorf("at %v, a wire ends at %v", clearance, p)
			}
		}
		if len(degrees) < 100 {
			t.Errorf("at %v, only %d vertices are left", clearance, len(degrees))
		}
	}
}

func TestCrowdedCreasesAreThinned(t *testing.T) {
	// A sheet folded like a fan has a crease at each whole x.
	fan := scene.Surface(60, 1, func(u, v float64) (position, normal geom.Vec3) {
		return geom.V(60*u, -60*v, math.Mod(math.Round(60*u), 2)), geom.Z.Vec()
	})
	for clearance, spread := range map[float32][2]float32{0.7: {1, 1}, 4: {4, 12}} {
		var places []float32
		for _, e := range kept(fan, 85, clearance, feature) {
			if e[0].X == e[1].X && e[0].X > 0.5 && e[0].X < 59.5 {
				places = append(places, float32(math.Round(float64(e[0].X))))
			}
		}
		slices.Sort(places)
		for i := 1; i < len(places); i++ {
			if gap := places[i] - places[i-1]; gap < spread[0] || gap > spread[1] {
				t.Errorf("at %v, the creases at %v and %v are neighbours", clearance, places[i-1], places[i])
			}
		}
		if len(places) < 5 {
			t.Errorf("at %v, the creases are at %v", clearance, places)
		}
	}
}

func TestAnyTrianglesCanBeRanked(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		m := grid(1 + random.IntN(8))
		scale := float32(math.Pow(10, float64(random.IntN(60)-30)))
		for i := range m.Positions {
			m.Positions[i] = m.Positions[i].Scale(scale)
		}
		for range random.IntN(4) {
			m.Indices[random.IntN(len(m.Indices))] = uint32(random.IntN(len(m.Positions)))
			m.Positions[random.IntN(len(m.Positions))] = m.Positions[0]
		}
		for side, e := range Rank(m, 12*float64(scale)).Edges {
			if e.Feature > e.Clearance || e.Clearance > LengthOf(100*scale) {
				t.Fatalf("at scale %v, side %d has %+v", scale, side, e)
			}
		}
	}
}

func TestEachEdgeLiesOnOneLoopAndOneRing(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 300 {
		m := []*scene.Mesh{grid(4), scene.Torus(2, 1, 6), scene.Cube(1)}[random.IntN(3)]
		for range random.IntN(4) { // these tear the surface, and join it anew
			m.Positions[random.IntN(len(m.Positions))] = m.Positions[random.IntN(len(m.Positions))]
		}
		s := newSurface(m, 8)
		n := newNetwork(newQuads(s, s.pair(s.fileDiagonal)))
		taken := make([]bool, len(n.ringEdges))
		for half, other := range n.across {
			e := n.edge(uint32(half))
			if e.half != uint32(half) && e.half != other || e.onRing < n.rings[e.ring] || e.onRing >= n.rings[e.ring+1] {
				t.Fatalf("half-edge %d has the edge %+v", half, *e)
			}
			taken[e.onRing] = true
		}
		if slices.Contains(taken, false) || len(n.loopEdges) != len(taken) {
			t.Fatalf("%d edges on loops take these places on rings: %v", len(n.loopEdges), taken)
		}
	}
}
