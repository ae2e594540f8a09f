package viewport

import (
	"slices"
	"testing"

	"example.com/termrast/camera"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// hollowCube is 20 wide, with walls 3 thick.
func hollowCube() *scene.Scene {
	inner := scene.Cube(14)
	slices.Reverse(inner.Indices)
	return scene.New(scene.Cube(20), inner)
}

func TestPick(t *testing.T) {
	cut := halfway(geom.Z)
	for _, c := range []struct {
		name      string
		settings  Settings
		aim, want geom.Vec3
	}{
		{"a face", Settings{}, geom.V(3, 4, 10), geom.V(3, 4, 10)},
		{"near a vertex", Settings{}, geom.V(9.7, 9.6, 10), geom.V(10, 10, 10)},
		{"just off the silhouette", Settings{View: camera.Front}, geom.V(-10.2, 10.2, 10), geom.V(-10, 10, 10)},
		{"the cap", Settings{Section: cut}, geom.V(8.5, 1, 0), geom.V(8.5, 1, 0)},
		{"the outer wall of the cut", Settings{Section: cut}, geom.V(9.8, 2, 0), geom.V(10, 2, 0)},
		{"the inner wall, seen edge on", Settings{Section: cut, View: camera.Front, Ortho: true}, geom.V(6.8, 2, 0), geom.V(7, 2, 0)},
		{"a corner of the cut", Settings{Section: Section{On: true, Axis: geom.Z, At: 1}}, geom.V(9.8, 9.7, 1), geom.V(10, 10, 1)},
		{"through the cut", Settings{Section: cut, View: camera.Front}, geom.V(1, 2, -7), geom.V(1, 2, -7)},
	} {
		s := framed(t, hollowCube(), c.settings)
		x, y, _ := s.Camera.Project(c.aim, 1)
		if got, ok := s.Pick(Point{x, y}, 1, 0.03); !ok || got.Sub(c.want).Len() > 1e-6 {
			t.Errorf("%s: got %v, %v, want %v", c.name, got, ok, c.want)
		}
	}
	if got, ok := framed(t, cube(), Settings{}).Pick(Point{}, 1, 0.03); ok {
		t.Errorf("the background has %v", got)
	}
}

func TestPickSnapsToNoHiddenVertex(t *testing.T) {
	// The left corners of a cube lie just behind the edge of a nearer, larger one.
	near, far := scene.Cube(20), scene.Cube(4)
	for i := range far.Positions {
		far.Positions[i] = far.Positions[i].Add(geom.Vec3f{X: 11.8, Z: -20})
	}
	for _, ortho := range []bool{false, true} {
		vp := framed(t, scene.New(near, far), Settings{Eye: at(10, 0, 60), Target: at(10, 0, 0), Ortho: ortho})
		want := geom.V(9.9, 1.6, 10)
		x, y, _ := vp.Camera.Project(want, 1)
		if got, ok := vp.Pick(Point{x, y}, 1, 0.03); !ok || got.Sub(want).Len() > 1e-6 {
			t.Errorf("ortho %v: got %v, %v, want %v", ortho, got, ok, want)
		}
	}
}

func TestPickFindsALonePointAnywhereInReach(t *testing.T) {
	corners := scene.Cube(20)
	corners.Kind, corners.Indices, corners.Normals = scene.Points, nil, nil
	const reach = 1.1 / 23
	for _, ortho := range []bool{false, true} {
		vp, want := framed(t, scene.New(corners), Settings{Ortho: ortho}), geom.V(10, 10, 10)
		x, y, _ := vp.Camera.Project(want, 1)
		for i := range 12 {
			gap := reach * float64(i) / 10
			if got, ok := vp.Pick(Point{x + gap, y}, 1, reach); i != 10 && ok != (i < 10) || ok && got != want {
				t.Errorf("ortho %v, at %d tenths of the reach: got %v, %v", ortho, i, got, ok)
			}
		}
	}
}

// BenchmarkPick times a pick with its snapping, once the hierarchy is built, beside a frame of 80×24 cells.
func BenchmarkPick(b *testing.B) {
	vp := framed(b, scene.New(scene.Torus(10, 4, 4472)), Settings{}) // 20 million triangles
	if err := vp.Model.Pose.PreparePicking(b.Context()); err != nil {
		b.Fatal(err)
	}
	x, y, _ := vp.Camera.Project(geom.V(10, 0, 0), 1)
	b.Run("pick", func(b *testing.B) {
		for b.Loop() {
			if _, found := vp.Pick(Point{x, y}, 1, 0.05); !found {
				b.Fatal("it missed")
			}
		}
	})
	b.Run("frame", func(b *testing.B) {
		for b.Loop() {
			drawn(vp, 80, 46, Moving)
		}
	})
}
