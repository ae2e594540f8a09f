package stage

import (
	"slices"
	"testing"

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
	for _, c := range []struct {
		name      string
		args      []string
		aim, want geom.Vec3
	}{
		{"a face", nil, geom.V(3, 4, 10), geom.V(3, 4, 10)},
		{"near a vertex", nil, geom.V(9.7, 9.6, 10), geom.V(10, 10, 10)},
		{"just off the silhouette", []string{"--view=front"}, geom.V(-10.2, 10.2, 10), geom.V(-10, 10, 10)},
		{"the cap", []string{"--section=z"}, geom.V(8.5, 1, 0), geom.V(8.5, 1, 0)},
		{"the outer wall of the cut", []string{"--section=z"}, geom.V(9.8, 2, 0), geom.V(10, 2, 0)},
		{"the inner wall, seen edge on", []string{"--section=z", "--view=front", "--ortho"}, geom.V(6.8, 2, 0), geom.V(7, 2, 0)},
		{"a corner of the cut", []string{"--section=z=1"}, geom.V(9.8, 9.7, 1), geom.V(10, 10, 1)},
		{"through the cut", []string{"--section=z", "--view=front"}, geom.V(1, 2, -7), geom.V(1, 2, -7)},
	} {
		s := staged(t, hollowCube(), c.args...)
		x, y, _ := s.Camera.Project(c.aim, 1)
		if got, ok := s.Pick(Spot{x, y}, 1, 0.03); !ok || got.Sub(c.want).Len() > 1e-6 {
			t.Errorf("%s: got %v, %v, want %v", c.name, got, ok, c.want)
		}
	}
	if got, ok := staged(t, cube()).Pick(Spot{}, 1, 0.03); ok {
		t.Errorf("the background has %v", got)
	}
}
