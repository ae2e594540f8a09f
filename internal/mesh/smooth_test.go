package mesh

import (
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"example.com/termrast/geom"
)

func TestDiscsAgreeWithAnyStar(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 1000 {
		count, height := 3+random.IntN(maxDiscFaces-2), 3*random.Float64()
		cone := Triangles{Positions: []geom.Vec3f{{Z: float32(height * random.Float64())}}}
		var facets []facet
		for i, place := range random.Perm(count) {
			y, x := math.Sincos(2 * math.Pi * float64(i) / float64(count))
			cone.Positions = append(cone.Positions, geom.V(x, y, height*random.Float64()/float64(count)).Narrow())
			cone.Indices = append(cone.Indices, 0, uint32(1+place), uint32(1+(place+1)%count))
			facets = append(facets, facet{0.01 + random.Float64(), 1 + random.IntN(2)})
		}
		split := func(m Triangles) Smoothed {
			job := smoothing{mesh: m, welded: m.Indices, normals: make([]geom.Vec3f, len(m.Positions)), leastCos: leastCosine(40)}
			if round%2 == 1 {
				job.facets, job.leastFacetCos = append(facets, facet{}), leastCosine(28)
			}
			return job.splitFans()
		}
		// A face that has the tip three times changes no normal, but leaves no disc.
		disc, star := split(cone), split(Triangles{cone.Positions, append(cone.Indices, 0, 0, 0)})
		for corner := range cone.Indices {
			got, want := disc.Normals[disc.Indices[corner]], star.Normals[star.Indices[corner]]
			if got.Sub(want).Len() > 1e-5 || len(disc.Copied) != len(star.Copied) {
				t.Fatalf("corner %d of %d faces has the normal %v, want %v; %d vertices are added, want %d",
					corner, count, got, want, len(disc.Copied), len(star.Copied))
			}
		}
	}
}

func TestHalfEdgesAgreeWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	const vertices = 3*spanSize + 5
	indices := make([]uint32, 60_000)
	for i := range indices {
		indices[i] = uint32(i/3*7+random.IntN(16)) % vertices
	}
	edgeOf := func(half uint32) [2]uint32 {
		return [2]uint32{min(indices[half], indices[Next(half)]), max(indices[half], indices[Next(half)])}
	}
	byEdge, want := map[[2]uint32][]uint32{}, HalfEdges{Indices: indices, Twins: slices.Repeat([]uint32{Degenerate}, len(indices))}
	for half := range uint32(len(indices)) {
		if a, b, c := indices[half], indices[Next(half)], indices[Previous(half)]; a != b && b != c && c != a {
			byEdge[edgeOf(half)] = append(byEdge[edgeOf(half)], half)
		}
	}
	for _, ends := range slices.SortedFunc(maps.Keys(byEdge), func(a, b [2]uint32) int { return slices.Compare(a[:], b[:]) }) {
		halves := byEdge[ends]
		for i, half := range halves {
			want.Twins[half] = [...]uint32{Boundary, halves[len(halves)-1-i], NonManifold}[min(len(halves), 3)-1]
		}
		if len(halves) > 2 {
			want.NonManifold = append(want.NonManifold, halves)
		}
	}
	if !reflect.DeepEqual(NewHalfEdges(indices, vertices), want) {
		t.Error("the twins or the non-manifold edges differ")
	}
}

func TestAStrayVertexDoesNotWeldTheRest(t *testing.T) {
	for _, stray := range []float32{1e30, float32(math.NaN())} {
		var w Welder
		w.Add(geom.Vec3f{X: stray}, geom.Vec3f{X: 1}, geom.Vec3f{Y: 1})
		w.Add(geom.Vec3f{X: 1, Z: 1e-16}, geom.Vec3f{Z: 1}, geom.Vec3f{Z: 2})
		if got := w.Triangles().Indices; [6]uint32(got) != [6]uint32{0, 1, 2, 1, 3, 4} {
			t.Errorf("beside %v the indices are %v", stray, got)
		}
	}
}

func TestWelderTakesTheOriginForANewVertex(t *testing.T) {
	var w Welder
	w.Add(geom.Vec3f{X: 1}, geom.Vec3f{}, geom.Vec3f{Y: 1})
	if got := w.Triangles().Indices; [3]uint32(got) != [3]uint32{0, 1, 2} {
		t.Errorf("the indices are %v", got)
	}
}

func TestRecentNumbersInOrderOfFirstUse(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var recent Recent
	for _, size := range []int{5, MaxRecent, 5, 300} {
		positions := make([]geom.Vec3f, size)
		for i := range positions {
			positions[i] = geom.Vec3f{X: float32(random.IntN(2)), Z: float32(i/50 + random.IntN(2))}
		}
		recent.Number(positions)
		numbers, count := recent.Numbers, len(recent.Firsts)
		var distinct []geom.Vec3f
		for i, number := range numbers {
			if int(number) == len(distinct) {
				distinct = append(distinct, positions[i])
			}
			if int(number) >= len(distinct) || distinct[number] != positions[i] {
				t.Fatalf("position %d of %d has the number %d", i, size, number)
			}
		}
		if count != len(distinct) || count > size/10+4 {
			t.Errorf("%d positions got %d numbers, of which %d are used", size, count, len(distinct))
		}
	}
}
