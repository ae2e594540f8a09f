package scene

import (
	"math"
	"testing"
)

func TestShapesAreSolidsThatFaceOutwards(t *testing.T) {
	for name, c := range map[string]struct {
		mesh   *Mesh
		volume float64
	}{
		"cube":   {Cube(3), 27},
		"sphere": {Sphere(3, 101), 36 * math.Pi},
		"torus":  {Torus(3, 1, 101), 6 * math.Pi * math.Pi},
	} {
		r := inspect(t, New(c.mesh))
		if !r.Watertight || r.InsideOutShells+r.DegenerateFaces != 0 || math.Abs(*r.Volume/c.volume-1) > 0.005 {
			t.Errorf("%s: %+v", name, r)
		}
		for corner, v := range c.mesh.Indices {
			if !near(c.mesh.Normals[v].Wide(), faceNormal(c.mesh, corner/3), 0.1) {
				t.Fatalf("%s: normal %d does not match its face", name, v)
			}
		}
	}
}
