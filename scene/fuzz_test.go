package scene

import (
	"math"
	"slices"
	"testing"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh"
)

// FuzzTangle runs every tool on triangles with corners on a small lattice,
// which are full of duplicates, needles and crowded edges.
func FuzzTangle(f *testing.F) {
	f.Add([]byte{0, 1, 4, 0, 16, 1, 0, 4, 16, 1, 16, 4})
	f.Add([]byte{0, 1, 2, 2, 1, 0, 0, 0, 1, 0, 1, 4, 0, 1, 16, 5, 5, 5})
	f.Fuzz(func(t *testing.T, data []byte) {
		m := &Mesh{}
		for _, b := range data[:len(data)/3*3] {
			m.Positions = append(m.Positions, geom.Vec3f{X: float32(b & 3), Y: float32(b >> 2 & 3), Z: float32(b >> 4 & 3)})
			m.UVs[0] = append(m.UVs[0], UV{U: float32(b >> 7)})
		}
		corners := m.Positions
		m.Weld()
		m.Smooth(CreaseDegrees)
		p := NewPose(mustValidate(t, New(m)))
		if !slices.Equal(soup(m), corners) {
			t.Fatal("the triangles changed")
		}

		faces, creases := map[[2]geom.Vec3f]int{}, m.triangles().Creases(CreaseDegrees)
		for corner, v := range m.Indices {
			a, b, c := corners[corner], corners[mesh.Next(uint32(corner))], corners[mesh.Previous(uint32(corner))]
			if a != b && b != c && c != a {
				faces[[2]geom.Vec3f{a, b}]++
				faces[[2]geom.Vec3f{b, a}]++
			}
			if face := faceNormal(m, corner/3); face.Len() > 0 &&
				!(m.Normals[v].Wide().Dot(face) > math.Cos((CreaseDegrees+1)*math.Pi/180)) {
				t.Fatalf("corner %d has the normal %v on a face with %v", corner, m.Normals[v], face)
			}
		}
		for corner, a := range corners {
			if n := faces[[2]geom.Vec3f{a, corners[mesh.Next(uint32(corner))]}]; n != 2 && faceNormal(m, corner/3).Len() > 0 &&
				creases[corner/3]>>(corner%3)&1 == 0 {
				t.Fatalf("side %d has %d faces and is no crease", corner, n)
			}
		}
		var ends [4]int
		for _, n := range faces {
			ends[min(n, 3)]++
		}
		r := p.Inspect()
		if r.OpenEdges != ends[1]/2 || r.NonManifoldEdges != ends[3]/2 || r.Volume != nil && !(*r.Volume >= 0) {
			t.Fatalf("got %+v, want %d open and %d non-manifold edges", r, ends[1]/2, ends[3]/2)
		}
		if hit, ok := p.Pick(down(1, 1), geom.Plane{}); ok && !(math.Abs(hit.Point.Z-1.5) < 1.501) {
			t.Fatalf("picked %v", hit.Point)
		}
	})
}
