package scene

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh"
)

func near(a, b geom.Vec3, tolerance float64) bool { return a.Sub(b).Len() <= tolerance }

func mustValidate(t testing.TB, s *Scene) *Scene {
	t.Helper()
	if err := s.Validate(); err != nil {
		t.Fatal(err)
	}
	return s
}

// bare returns the mesh with positions and indices alone.
func bare(m *Mesh) *Mesh { return &Mesh{Positions: m.Positions, Indices: m.Indices} }

func meshOf(t mesh.Triangles) *Mesh { return &Mesh{Positions: t.Positions, Indices: t.Indices} }

// soup returns the corners of each triangle.
func soup(m *Mesh) []geom.Vec3f { return mesh.Gather(m.Positions, m.Indices) }

// merged returns one welded mesh of the triangles of all.
func merged(meshes ...*Mesh) *Mesh {
	var w mesh.Welder
	for _, m := range meshes {
		w.Add(soup(m)...)
	}
	return meshOf(w.Triangles())
}

func moved(m *Mesh, by geom.Matrix) *Mesh {
	return &Mesh{Indices: m.Indices, Positions: mesh.Transformed(m.Positions, by)}
}

func cubeAt(edge, x, y, z float64) *Mesh { return moved(Cube(edge), geom.Translation(geom.V(x, y, z))) }

// flipped reverses the listed faces, or all if none are listed.
func flipped(m *Mesh, faces ...int) *Mesh {
	out := &Mesh{Positions: m.Positions, Indices: slices.Clone(m.Indices)}
	for face := range m.Count() {
		if len(faces) == 0 || slices.Contains(faces, face) {
			slices.Reverse(out.Indices[3*face : 3*face+3])
		}
	}
	return out
}

// lathe turns a profile of radii and heights, listed from the top down, about Y.
func lathe(segments int, profile ...[2]float64) *Mesh {
	return merged(Surface(segments, len(profile)-1, func(u, v float64) (geom.Vec3, geom.Vec3) {
		x, z := sincosTurns(u)
		point := profile[int(math.Round(v*float64(len(profile)-1)))]
		return geom.V(x*point[0], point[1], z*point[0]), geom.Vec3{}
	}))
}

func cylinder(segments int, radius, height float64) *Mesh {
	return lathe(segments, [2]float64{0, height}, [2]float64{radius, height}, [2]float64{radius, 0}, [2]float64{0, 0})
}

func randomVector(random *rand.Rand) geom.Vec3 {
	return geom.V(random.NormFloat64(), random.NormFloat64(), random.NormFloat64())
}

// randomTransform turns, scales evenly, and moves by about reach.
func randomTransform(random *rand.Rand, reach float64) geom.Matrix {
	return geom.Compose(randomVector(random).Scale(reach), geom.AxisAngle(randomVector(random), random.Float64()*7),
		geom.V(1, 1, 1).Scale(0.5+random.Float64()))
}

func restNode(parent int) Node {
	return Node{Parent: parent, Transform: geom.Identity(), Rest: &Parts{Scale: geom.V(1, 1, 1)}}
}

// bentArm skins m to nodes 1 and 2, wholly to node 2 from x = 1 up and not at all from x = −1 down.
// Its clip turns node 2 a quarter about Z in one second.
func bentArm(m *Mesh) *Scene {
	set := make([]Influence, len(m.Positions))
	for i, p := range m.Positions {
		share := min(max((p.X+1)/2, 0), 1)
		set[i] = Influence{Joints: [4]uint16{0, 1}, Weights: [4]float32{1 - share, share}}
	}
	m.Influences = [][]Influence{set}
	s := New(m)
	s.Nodes = append(s.Nodes, restNode(Root), restNode(1))
	s.Nodes[0].Skin = &Skin{Joints: []int{1, 2}, InverseBind: []geom.Matrix{geom.Identity(), geom.Identity()}}
	s.Animations = []Animation{{Channels: []Channel{{
		Node: 2, Property: Rotation, Times: []float32{0, 1}, Values: []float32{0, 0, 0, 1, 0, 0, math.Sqrt2 / 2, math.Sqrt2 / 2},
	}}}}
	return s
}

// worldPoints returns every drawn vertex of the pose.
func worldPoints(p *Pose) (points []geom.Vec3) {
	for _, in := range p.Instances {
		positions := in.Positions
		if in.Mesh.Kind != Points {
			positions = mesh.Gather(positions, in.Mesh.Indices)
		}
		for _, position := range positions {
			points = append(points, in.World.Point(position.Wide()))
		}
	}
	return points
}
