package printing

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh/meshtest"
	"example.com/termrast/scene"
)

var box = meshtest.Box

// check holds the field to a value where each ray strikes.
func check(t *testing.T, s *scene.Scene, err error, field string, want map[geom.Ray]float64) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	if err := s.Validate(); err != nil {
		t.Fatal(err)
	}
	pose := scene.NewPose(s)
	for ray, want := range want {
		hit, ok := pose.Pick(ray, geom.Plane{})
		if !ok {
			t.Fatalf("%v misses", ray)
		}
		got := pose.Instances[hit.Instance].Mesh.Field(field).At(hit.Face)
		if math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > 1e-3*want+1e-4 {
			t.Errorf("%s at %v is %g, want %g", field, hit.Point, got, want)
		}
	}
}

func from(axis geom.Axis, x, y, z float64) geom.Ray {
	return geom.Ray{Origin: geom.V(x, y, z).Add(axis.Vec().Scale(100)), Direction: axis.Neg().Vec()}
}

func TestThicknessVariesWithinALargeFace(t *testing.T) {
	// A block with a small cavity that comes within 0.4 of its top, and a lug that overlaps its side.
	pose := meshtest.Pose(box(0, 0, 0, 40, 30, 10), meshtest.Inverted(box(5, 20, 3, 7, 22, 9.6)), box(39, 5, 2, 45, 9, 4))
	s, err := Thickness(t.Context(), pose)
	check(t, s, err, ThicknessField, map[geom.Ray]float64{
		from(geom.Z, 6, 21, 0):    0.4,
		from(geom.NegZ, 6, 21, 0): 3,
		from(geom.Z, 8, 21, 0):    10,
		from(geom.X, 0, 7, 3):     45,
		from(geom.X, 0, 15, 3):    40,
		from(geom.Z, 43, 7, 0):    2,
	})
	before, after := pose.Inspect(), scene.NewPose(s).Inspect()
	if !after.Watertight || math.Abs(after.Area-before.Area) > 1e-3 {
		t.Errorf("subdivision made %+v of %+v", after.Measures, before.Measures)
	}
}

func TestThicknessRunsThroughEveryBodyThatTouches(t *testing.T) {
	// A row of ever wider blocks, which touch or overlap in turn, then a gap, and then one more.
	blocks := []*scene.Mesh{box(41, -9, -9, 50, 9, 9)}
	for i := range 20 {
		x, half := 2*float64(i), 1+float64(i)/4
		blocks = append(blocks, box(x, -half, -half, x+2+0.5*float64(1-i%2), half, half))
	}
	parts := scene.New()
	for _, block := range blocks {
		parts.Nodes = append(parts.Nodes, scene.New(block).Nodes...)
	}
	for _, pose := range []*scene.Pose{meshtest.Pose(blocks...), scene.NewPose(parts)} {
		s, err := Thickness(t.Context(), pose)
		check(t, s, err, ThicknessField, map[geom.Ray]float64{
			from(geom.NegX, 0, 0.3, 0.2): 40,
			from(geom.NegX, 0, 3.6, 0.2): 18,
			from(geom.X, 0, 0.3, 0.2):    9,
			from(geom.Z, 1, 0.2, 0):      2,
		})
	}
}

func TestThicknessOfCopiesAndOpenMeshes(t *testing.T) {
	copies := scene.New(meshtest.Inverted(box(0, 0, 0, 4, 4, 1)))
	copies.Nodes[0].Copies = []geom.Matrix{geom.Identity(), geom.Compose(geom.V(10, 0, 0), geom.Quat{}, geom.V(-1, 1, 3))}
	s, err := Thickness(t.Context(), scene.NewPose(copies))
	check(t, s, err, ThicknessField, map[geom.Ray]float64{from(geom.Z, 1, 1, 0): 1, from(geom.Z, 9, 1, 0): 3})

	cup := box(0, 0, 0, 4, 5, 6)
	cup.Indices = cup.Indices[6:] // no lid at +Z
	s, err = Thickness(t.Context(), meshtest.Pose(cup))
	check(t, s, err, ThicknessField, map[geom.Ray]float64{from(geom.X, 0, 1, 1): 4, from(geom.NegZ, 1, 1, 0): math.NaN()})

	propped, support := scene.New(cup), scene.New(box(1, 0.5, 0.5, 2, 2, 2)).Nodes[0]
	support.Role = scene.Support
	propped.Nodes = append(propped.Nodes, support)
	s, err = Thickness(t.Context(), scene.NewPose(propped))
	check(t, s, err, ThicknessField, map[geom.Ray]float64{from(geom.X, 0, 1, 1): 4})
}

func TestWorstPassesOverSpecks(t *testing.T) {
	for _, c := range []struct{ side, thickness, overhang float64 }{{0.005, 10, 0}, {1, 0.001, 90}} {
		pose := meshtest.Pose(box(0, 0, 0, 40, 30, 10), box(-c.side, 1, 1, 0, 1+c.side, 1.001))
		thickness, err := Thickness(t.Context(), pose)
		overhang, other := Overhang(t.Context(), pose, geom.Z)
		if err := errors.Join(err, other); err != nil {
			t.Fatal(err)
		}
		thinnest, steepest := Worst(scene.NewPose(thickness), ThicknessField), Worst(scene.NewPose(overhang), OverhangField)
		if math.Abs(thinnest-c.thickness) > 1e-3*c.thickness || steepest != c.overhang {
			t.Errorf("got %g and %g, want %+v", thinnest, steepest, c)
		}
	}
}

func TestOverhang(t *testing.T) {
	leaning := geom.Identity()
	leaning[0][2] = math.Tan(30 * math.Pi / 180)
	s, err := Overhang(t.Context(), meshtest.Pose(meshtest.Moved(box(0, 0, 0, 4, 4, 4), leaning)), geom.Z)
	check(t, s, err, OverhangField, map[geom.Ray]float64{
		from(geom.X, 0, 1, 1): 30, from(geom.NegX, 0, 1, 1): 0, from(geom.NegZ, 1, 1, 0): 0, from(geom.Y, 3, 0, 1): 0,
	})

	// A table top, inside out, on a leg. Seen from inside the leg, it rests on material.
	table := meshtest.Pose(box(4, 4, 0, 6, 6, 5), meshtest.Inverted(box(0, 0, 5, 10, 10, 6)))
	s, err = Overhang(t.Context(), table, geom.Z)
	check(t, s, err, OverhangField, map[geom.Ray]float64{
		from(geom.NegZ, 1, 1, 0): 90, from(geom.Z, 1, 1, 0): 0, from(geom.NegZ, 5, 5, 0): 0, from(geom.Z, 5, 5, -94.5): 0,
	})
	s, err = Overhang(t.Context(), table, geom.NegZ)
	check(t, s, err, OverhangField, map[geom.Ray]float64{from(geom.NegZ, 1, 1, 0): 0, from(geom.Z, 1, 1, 0): 0})
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Thickness(ctx, meshtest.Pose(scene.Cube(1))); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkThickness(b *testing.B) {
	var struts []*scene.Mesh
	random := rand.New(rand.NewPCG(1, 1))
	vector := func() geom.Vec3 { return geom.V(random.NormFloat64(), random.NormFloat64(), random.NormFloat64()) }
	for range 5000 {
		struts = append(struts, meshtest.Moved(scene.Cube(1), geom.FromColumns(vector(), vector().Scale(0.03), vector().Scale(0.03), vector().Scale(2))))
	}
	for name, meshes := range map[string][]*scene.Mesh{
		"small faces": {scene.Torus(3, 1, 1000)}, "large faces": {scene.Torus(3, 1, 24)}, "struts": struts,
	} {
		b.Run(name, func(b *testing.B) {
			pose := meshtest.Pose(meshes...)
			for b.Loop() {
				if _, err := Thickness(b.Context(), pose); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
