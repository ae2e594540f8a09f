package scene

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/termrast/geom"
)

func down(x, y float64) geom.Ray {
	return geom.Ray{Origin: geom.V(x, y, 10), Direction: geom.V(0, 0, -1), Radius: 0.1}
}

func TestPick(t *testing.T) {
	two := placed(Cube(2), geom.Translation(geom.V(0, 0, -5)), scaling(-1, 1, 1))
	cloud := New(&Mesh{Kind: Points, Positions: []geom.Vec3f{{Z: -3}, {X: 0.09, Z: 1.1}, {X: 0.01, Z: 1}, {X: 0.2, Z: 5}, {Z: 11}}})
	wire := New(&Mesh{Kind: Lines, Positions: []geom.Vec3f{{X: -1}, {X: 3, Z: 4}}, Indices: []uint32{0, 1}})
	above := func(z float64) geom.Plane { return geom.Plane{Normal: geom.V(0, 0, 2), Offset: 2 * z} }
	for name, c := range map[string]struct {
		scene   *Scene
		ray     geom.Ray
		section geom.Plane
		want    *geom.Vec3
	}{
		"nearest":          {two, down(0.5, 0.2), geom.Plane{}, &geom.Vec3{X: 0.5, Y: 0.2, Z: 1}},
		"miss":             {two, down(1.05, 0), geom.Plane{}, nil},
		"from inside":      {two, geom.Ray{Direction: geom.X.Vec()}, geom.Plane{}, &geom.Vec3{X: 1}},
		"behind a section": {two, down(0, 0), above(-2), &geom.Vec3{Z: -4}},
		"through the cut":  {two, down(0, 0), above(0.5), &geom.Vec3{Z: -1}},
		"uncut side":       {two, down(0, 0), geom.Plane{Normal: geom.V(0, 0, -1)}, &geom.Vec3{Z: 1}},
		"all cut":          {two, down(0, 0), above(-7), nil},
		"point":            {cloud, down(0, 0), geom.Plane{}, new(geom.Vec3f{X: 0.01, Z: 1}.Wide())},
		"cut point":        {cloud, down(0, 0), above(0), &geom.Vec3{Z: -3}},
		"line":             {wire, down(1, 0.05), geom.Plane{}, &geom.Vec3{X: 1, Z: 2}},
		"beside a line":    {wire, down(1, 0.2), geom.Plane{}, nil},
	} {
		hit, ok := NewPose(c.scene).Pick(c.ray, c.section)
		if ok != (c.want != nil) || ok && !near(hit.Point, *c.want, 1e-9) {
			t.Errorf("%s: got %v, %t; want %v", name, hit.Point, ok, c.want)
		}
	}
}

func TestPickFindsNoCrackAndNamesTheCorners(t *testing.T) {
	random := rand.New(rand.NewPCG(13, 14))
	world := randomTransform(random, 1000)
	m := Sphere(1, 300)
	p := NewPose(placed(m, geom.Translation(geom.V(1e6, 0, 0)), world))
	for range 200 {
		vertex := world.Point(m.Positions[random.IntN(len(m.Positions))].Wide())
		eye := world.Column(3).Lerp(vertex, 3)
		hit, ok := p.Pick(geom.Ray{Origin: eye, Direction: vertex.Sub(eye).Unit()}, geom.Plane{})
		if !ok || hit.Instance != 1 || !near(hit.Point, vertex, 1e-9) || math.Abs(hit.Distance-vertex.Sub(eye).Len()) > 1e-9 ||
			!slices.Contains(hit.Corners[:], vertex) {
			t.Fatalf("aimed at %v and got %+v, %t", vertex, hit, ok)
		}
	}
}
