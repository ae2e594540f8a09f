package scene

import (
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh"
)

var nan = float32(math.NaN())

func TestWeldersAgreeWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, count := range []int{0, 3, 999, 600_000} {
		var corners []geom.Vec3f
		var want Mesh
		seen := map[geom.Vec3f]uint32{}
		coordinate := func() float32 { return float32(math.Copysign(float64(random.IntN(30)), random.NormFloat64())) } // −0 too
		for range count {
			p := geom.Vec3f{X: coordinate(), Y: coordinate(), Z: coordinate()}
			if _, ok := seen[p]; !ok {
				seen[p], want.Positions = uint32(len(seen)), append(want.Positions, p)
			}
			corners, want.Indices = append(corners, p), append(want.Indices, seen[p])
		}
		var w mesh.Welder
		for rest := corners; len(rest) > 0; {
			n := min(len(rest), 1<<random.IntN(18))
			w.Add(rest[:n]...)
			rest = rest[n:]
		}
		welded := &Mesh{Positions: corners}
		welded.Weld()
		for name, m := range map[string]*Mesh{"Welder": meshOf(w.Triangles()), "Weld": welded} {
			if !slices.Equal(m.Positions, want.Positions) || !slices.Equal(m.Indices, want.Indices) {
				t.Errorf("%s of %d corners: %d vertices, want %d in order of appearance", name, count, len(m.Positions),
					len(want.Positions))
			}
		}
	}
}

func TestWeldKeepsDifferentAttributesApart(t *testing.T) {
	three := make([]geom.Vec3f, 3)
	odd := []geom.Vec3f{{}, {}, {X: 1}}
	for name, m := range map[string]*Mesh{
		"normal":    {Normals: odd},
		"colour":    {Colors: []color.NRGBA{{}, {}, {A: 1}}},
		"uv":        {UVs: [2][]UV{1: {{}, {}, {V: 1}}}},
		"influence": {Influences: [][]Influence{{{}, {}, {Joints: [4]uint16{1}}}}},
		"tangent":   {Tangents: []Tangent{{}, {}, {Sign: 1}}},
		"ID":        {VertexIDs: []uint32{7, 7, 8}},
		"field":     {Fields: []Field{{Components: 2, Values: Array[int16]{1, 2, 1, 2, 1, 3}}}},
		"target":    {Targets: []MorphTarget{{Normals: odd}}},
	} {
		m.Positions = three
		if m.Weld(); !slices.Equal(m.Indices, []uint32{0, 0, 1}) {
			t.Errorf("%s: indices %v", name, m.Indices)
		}
		mustValidate(t, New(m))
	}
}

// A table that kept NaNs, which equal nothing, would take hours here.
func TestWeldingManyNaNs(t *testing.T) {
	corners := append(slices.Repeat([]geom.Vec3f{{X: nan}}, 900_000), soup(Cube(1))...)
	var w mesh.Welder
	w.Add(corners...)
	welded := &Mesh{Positions: corners}
	welded.Weld()
	for _, m := range []*Mesh{meshOf(w.Triangles()), welded} {
		if dropped := m.DropBroken(); dropped != 300_000 || len(m.Positions) != 8 {
			t.Errorf("dropped %d triangles and kept %d vertices", dropped, len(m.Positions))
		}
	}
}

func TestDropBroken(t *testing.T) {
	positions := []geom.Vec3f{{X: 0}, {X: 1, Y: nan}, {X: 2}, {X: 3}, {X: 4}, {X: 5, Z: float32(math.Inf(-1))}}
	colors := []color.NRGBA{{R: 0}, {R: 1}, {R: 2}, {R: 3}, {R: 4}, {R: 5}}
	for name, c := range map[string]struct {
		mesh          Mesh
		dropped, kept int
	}{
		"triangles":   {Mesh{Indices: []uint32{0, 1, 2, 2, 3, 4, 3, 4, 5}}, 2, 1},
		"unused":      {Mesh{Indices: []uint32{0, 2, 3}}, 0, 1},
		"soup":        {Mesh{}, 2, 0},
		"lines":       {Mesh{Kind: Lines, Indices: []uint32{0, 1, 0, 4}}, 1, 1},
		"point cloud": {Mesh{Kind: Points}, 2, 4},
	} {
		m := &c.mesh
		m.Positions, m.Colors = positions, colors
		if dropped := m.DropBroken(); dropped != c.dropped || m.Count() != c.kept {
			t.Errorf("%s: dropped %d and kept %d", name, dropped, m.Count())
		}
		mustValidate(t, New(m))
		for v, p := range m.Positions {
			if float32(m.Colors[v].R) != p.X {
				t.Errorf("%s: vertex %d has another's colour", name, v)
			}
		}
	}
}
