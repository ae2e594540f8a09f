package polygon

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/termrast/geom"
)

func polar(radius, turns float64) point {
	sin, cos := math.Sincos(2 * math.Pi * turns)
	return point{radius * cos, radius * sin}
}

// shapes holds simple counter-clockwise polygons of about n corners.
var shapes = map[string]func(n int) []point{
	"circle": func(n int) []point { return around(n, func(int) float64 { return 1 }) },
	"gear":   func(n int) []point { return around(n, func(i int) float64 { return float64(1 + i%2) }) },
	"star": func(n int) []point {
		random := rand.New(rand.NewPCG(uint64(n), 1))
		return around(n, func(int) float64 { return 1 + random.Float64() })
	},
	"comb": func(n int) (outline []point) {
		for x := float64(n / 4 * 2); x > 0; x -= 2 {
			outline = append(outline, point{x, 9}, point{x - 1, 9}, point{x - 1, 1}, point{x - 2, 1})
		}
		return append(outline, point{0, 0}, point{outline[0].x, 0})
	},
	"spiral": func(n int) []point {
		outline := make([]point, n/2*2)
		for i := range n / 2 {
			turns := float64(i) / 500
			outline[i], outline[len(outline)-1-i] = polar(1.5+turns, turns), polar(1+turns, turns)
		}
		return outline
	},
	"straight edges": func(n int) (outline []point) {
		for x := range n {
			outline = append(outline, point{float64(x), 0})
		}
		return append(outline, point{0, 5})
	},
	"holes": func(n int) (outline []point) {
		for i := range n/8 + 1 {
			x := float64(3*i + 1)
			outline = append(outline, point{x, 0}, point{x, 1}, point{x, 2}, point{x + 1, 2},
				point{x + 1, 1}, point{x, 1}, point{x, 0}, point{x, 0})
		}
		right := outline[len(outline)-1].x + 2
		return append(outline, point{right, 0}, point{right, 3}, point{0, 3}, point{0, 0})
	},
}

func around(n int, radius func(i int) float64) (outline []point) {
	for i := range n {
		outline = append(outline, polar(radius(i), float64(i)/float64(n)))
	}
	return outline
}

func flat(p point) geom.Vec3 { return geom.V(p.x, p.y, 0) }

func fanOf(outline []point, place func(point) geom.Vec3) (positions []geom.Vec3f, indices []uint32) {
	for i, p := range outline {
		positions = append(positions, place(p).Narrow())
		if i >= 2 {
			indices = append(indices, 0, uint32(i-1), uint32(i))
		}
	}
	return positions, indices
}

func triangulate(t testing.TB, positions []geom.Vec3f, indices []uint32) (tangled int) {
	diagonals := make([]uint8, len(indices)/3)
	tangled, err := Triangulate(t.Context(), positions, indices, diagonals, []Fan{{Corners: uint32(len(positions))}})
	if err != nil {
		t.Fatal(err)
	}
	for i, from := range indices {
		to := indices[i/3*3+(i+1)%3]
		if inside := int(from+1)%len(positions) != int(to); inside != (diagonals[i/3]>>(i%3)&1 == 1) {
			t.Fatalf("the edge from corner %d to %d of %d has the mask %03b", from, to, len(positions), diagonals[i/3])
		}
	}
	return tangled
}

// areas returns the sum of the triangles' directed areas, which any cutting keeps, and of their sizes.
func areas(positions []geom.Vec3f, indices []uint32) (directed geom.Vec3, total float64) {
	for c := range slices.Chunk(indices, 3) {
		a := positions[c[0]].Wide()
		area := positions[c[1]].Wide().Sub(a).Cross(positions[c[2]].Wide().Sub(a))
		directed, total = directed.Add(area), total+area.Len()
	}
	return directed, total
}

func wantCover(t *testing.T, name string, outline []point, place func(point) geom.Vec3) {
	t.Helper()
	positions, indices := fanOf(outline, place)
	want, _ := areas(positions, indices)
	tangled := triangulate(t, positions, indices)
	if directed, total := areas(positions, indices); tangled > 0 || directed.Sub(want).Len() > 1e-9*total || total > want.Len()*(1+1e-9) {
		t.Errorf("%s of %d corners: triangles cover %g, want %g; tangled %d", name, len(outline), total, want.Len(), tangled)
	}
}

func TestTrianglesCoverThePolygonOnce(t *testing.T) {
	places := []func(point) geom.Vec3{
		flat,
		func(p point) geom.Vec3 { return geom.V(p.y, p.x, 7) },
		func(p point) geom.Vec3 { return geom.V(7, -p.x, p.y) },
		func(p point) geom.Vec3 { return geom.V(p.x, p.y, 2*p.y) },
	}
	for name, shape := range shapes {
		for n := 4; n < 70; n++ {
			outline := shape(n)
			for start := range min(len(outline), 8) {
				wantCover(t, name, slices.Concat(outline[start:], outline[:start]), places[(n+start)%len(places)])
			}
		}
		wantCover(t, name, shape(30_000), flat)
	}
}

func TestConcaveQuad(t *testing.T) {
	dart := []point{{0, 0}, {1, 2}, {0, 4}, {4, 2}}
	for start := range dart {
		wantCover(t, "dart", slices.Concat(dart[start:], dart[:start]), flat)
	}
}

func TestCornerLimit(t *testing.T) {
	if _, err := Triangulate(t.Context(), nil, nil, nil, []Fan{{Corners: maxCorners + 1}}); err == nil {
		t.Error("no refusal")
	}
}

// FuzzTriangulate wants any outline, however it crosses itself, to keep its directed area.
func FuzzTriangulate(f *testing.F) {
	f.Add([]byte{0x00, 0x44, 0x40, 0x04})
	f.Add([]byte("an outline that crosses itself again and again, and has repeated corners"))
	f.Fuzz(func(t *testing.T, data []byte) {
		outline := []point{{0, 0}, {1, 0}, {1, 1}}
		for _, b := range data {
			outline = append(outline, point{float64(b >> 4), float64(b & 15)})
		}
		positions, indices := fanOf(outline, flat)
		want, _ := areas(positions, indices)
		triangulate(t, positions, indices)
		if got, _ := areas(positions, indices); got != want {
			t.Fatalf("directed area is %v, want %v", got, want)
		}
	})
}

func BenchmarkTriangulate(b *testing.B) {
	for name, shape := range shapes {
		for size, n := range map[string]int{"small": 100, "large": 1_000_000} {
			b.Run(name+"/"+size, func(b *testing.B) {
				positions, fan := fanOf(shape(n), flat)
				tangled := 0
				for b.Loop() {
					tangled = triangulate(b, positions, slices.Clone(fan))
				}
				b.ReportMetric(float64(tangled), "tangled")
			})
		}
	}
}
