package volume

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

func linear(p geom.Vec3) float64 { return p.X + 2*p.Y - p.Z }

// cube returns a grid that fills a cube from 0 to side, with a linear field on its nodes.
func cube(side int) *scene.Volume {
	v := &scene.Volume{Grid: [3]int{side + 1, side + 1, side + 1}}
	for i := range side + 1 {
		v.Axes[0] = append(v.Axes[0], float32(i))
	}
	v.Axes[1], v.Axes[2] = v.Axes[0], v.Axes[0]
	values := make(scene.Array[float64], v.NodeCount())
	for i := range values {
		values[i] = linear(v.Position(uint32(i)).Wide())
	}
	v.Fields = []scene.Field{{Name: "linear", Values: values}}
	return v
}

// divided returns the grid as a list, with each hexahedron cut into the same cells, given by its corners.
func divided(grid *scene.Volume, shape scene.CellShape, cells ...[]int) *scene.Volume {
	v := &scene.Volume{Offsets: []uint32{0}, Fields: grid.Fields}
	for i := range grid.NodeCount() {
		v.Positions = append(v.Positions, grid.Position(uint32(i)))
	}
	for i := range grid.CellCount() {
		_, corners := grid.Cell(i, new([8]uint32))
		for _, cell := range cells {
			for _, corner := range cell {
				v.Nodes = append(v.Nodes, corners[corner])
			}
			v.Shapes, v.Offsets = append(v.Shapes, shape), append(v.Offsets, uint32(len(v.Nodes)))
		}
	}
	return v
}

// tetrahedra is Kuhn's division. Half of its cells are inside out.
func tetrahedra(grid *scene.Volume) *scene.Volume {
	return divided(grid, scene.Tetrahedron,
		[]int{0, 1, 2, 6}, []int{0, 1, 5, 6}, []int{0, 3, 2, 6}, []int{0, 3, 7, 6}, []int{0, 4, 5, 6}, []int{0, 4, 7, 6})
}

func cubes(side int) map[string]*scene.Volume {
	grid := cube(side)
	return map[string]*scene.Volume{
		"grid": grid, "tetrahedra": tetrahedra(grid),
		"wedges":              divided(grid, scene.Wedge, []int{0, 1, 2, 4, 5, 6}, []int{0, 2, 3, 4, 6, 7}),
		"collapsed hexahedra": divided(grid, scene.Hexahedron, []int{0, 1, 2, 2, 4, 5, 6, 6}, []int{0, 2, 3, 3, 4, 6, 7, 7}),
	}
}

func TestBoundaryEnclosesTheCube(t *testing.T) {
	const side = 20 // enough tetrahedra for several workers
	for name, v := range cubes(side) {
		if err := v.Validate(); err != nil {
			t.Fatal(name, err)
		}
		var area, volume float64
		outer := Boundary(v, Polygons{})
		for i := range outer.Cells {
			face := outer.Face(i)
			for k := 2; k < len(face); k++ {
				a, b, c := v.Position(face[0]).Wide(), v.Position(face[k-1]).Wide(), v.Position(face[k]).Wide()
				area, volume = area+b.Sub(a).Cross(c.Sub(a)).Len()/2, volume+a.Dot(b.Cross(c))/6
			}
		}
		if math.Abs(area-6*side*side) > 1e-6 || math.Abs(volume-side*side*side) > 1e-6 {
			t.Errorf("%s: area %v, volume %v", name, area, volume)
		}
	}
}

func TestSheetsOnCellsAreNotDrawnTwice(t *testing.T) {
	v := tetrahedra(cube(1))
	var sheets Polygons
	sheets.Add(100, 3, 1, 0) // an outer face
	sheets.Add(101, 0, 1, 7) // an inner one
	sheets.Add(102, 1, 2, 4) // no cell's
	if outer := Boundary(v, sheets); len(outer.Cells) != 13 || slices.Max(outer.Cells) != 102 {
		t.Errorf("the faces come from the cells %v", outer.Cells)
	}
}

func TestSectionFillsThePlaneWithTheFieldInside(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, v := range cubes(6) {
		s := scene.New(scene.Cube(1))
		s.Nodes[0].Meshes[0].Volume, s.Nodes[0].Transform = v, geom.Translation(geom.V(0, 0, 10))
		normal := geom.V(random.Float64()/4, random.Float64()/4, 1).Unit()
		cut := Section(scene.NewPose(s), geom.Plane{Normal: normal, Offset: normal.Dot(geom.V(3, 3, 13))})
		if err := cut.Validate(); err != nil {
			t.Fatal(name, err)
		}
		if got, want := scene.NewPose(cut).Inspect().Area, 36/normal.Z; math.Abs(got-want) > 1e-3 {
			t.Errorf("%s: the section's area is %v, want %v", name, got, want)
		}
		m := cut.Nodes[0].Meshes[0]
		for i, p := range m.Positions {
			if got := m.Field("linear").At(i); math.Abs(got-linear(p.Wide())) > 1e-4 {
				t.Fatalf("%s: the field is %v at %v", name, got, p)
			}
		}
	}
}

func BenchmarkMillionTetrahedra(b *testing.B) {
	v := tetrahedra(cube(55))
	b.Run("boundary", func(b *testing.B) {
		for b.Loop() {
			Boundary(v, Polygons{})
		}
	})
	b.Run("section", func(b *testing.B) {
		for b.Loop() {
			slice(v, geom.Plane{Normal: geom.V(0, 0, 1), Offset: 20.5})
		}
	})
}
