package mesh

import (
	"math"
	"math/rand/v2"
	"testing"

	"example.com/termrast/geom"
)

// The general path is taken where a corner's vertex is not its position's first, so a copy of every vertex forces it.
func TestDiscsAgreeWithTheGeneralPath(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 1000 {
		count, height := 3+random.IntN(maxDiscFaces), 3*random.Float64()
		cone := Triangles{Positions: []geom.Vec3f{{Z: float32(height * random.Float64())}}}
		for i, place := range random.Perm(count) {
			y, x := math.Sincos(2 * math.Pi * float64(i) / float64(count))
			cone.Positions = append(cone.Positions, geom.V(x, y, height*random.Float64()/float64(count)).Narrow())
			cone.Indices = append(cone.Indices, 0, uint32(1+place), uint32(1+(place+1)%count))
		}
		copied := Triangles{Positions: append(cone.Positions, cone.Positions...)}
		for _, v := range cone.Indices {
			copied.Indices = append(copied.Indices, v+uint32(len(cone.Positions)))
		}
		var facets []facet
		for i := 0; round%2 == 1 && i < count; i++ {
			facets = append(facets, facet{0.01 + random.Float64(), 1 + random.IntN(2)})
		}
		split := func(m Triangles) Smoothed {
			job := smoothing{mesh: m, welded: cone.Indices, normals: make([]geom.Vec3f, len(m.Positions)), leastCos: leastCosine(40)}
			job.facets, job.leastFacetCos = facets, leastCosine(28)
			return job.splitFans(nil)
		}
		fast, general := split(cone), split(copied)
		for corner := range cone.Indices {
			got, want := fast.Normals[fast.Indices[corner]], general.Normals[general.Indices[corner]]
			if got.Sub(want).Len() > 1e-5 || len(fast.Copied) != len(general.Copied) {
				t.Fatalf("corner %d of %d faces has the normal %v, want %v; %d vertices are added, want %d",
					corner, count, got, want, len(fast.Copied), len(general.Copied))
			}
		}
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

func TestRecentNumbersInOrderOfFirstUse(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	recent := Recent{run: math.MaxUint16 - 1}
	for _, size := range []int{5, 70_000, 5, 300} {
		positions, numbers := make([]geom.Vec3f, size), make([]uint32, size)
		for i := range positions {
			positions[i] = geom.Vec3f{X: float32(random.IntN(2)), Z: float32(i/50 + random.IntN(2))}
		}
		count := recent.Number(numbers, positions)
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
