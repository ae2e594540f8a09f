package scene

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh"
)

// scan returns a closed, bumpy mesh of about this many triangles, with positions alone.
func scan(triangles int) *Mesh {
	m := Torus(1, 0.4, int(math.Sqrt(float64(triangles))))
	for i, p := range m.Positions {
		m.Positions[i] = p.Scale(1 + 0.02*float32(math.Sin(40*float64(p.X))*math.Sin(40*float64(p.Z))))
	}
	m = bare(m)
	m.Weld()
	return m
}

// parts returns many small cylinders, which have a crease at every vertex.
func parts(triangles int) *Mesh {
	var w mesh.Welder
	part := soup(cylinder(32, 1, 5))
	for i := range triangles / (len(part) / 3) {
		for _, p := range part {
			w.Add(p.Add(geom.V(float64(i%100*3), 0, float64(i/100*3)).Narrow()))
		}
	}
	return meshOf(w.Triangles())
}

func shuffled(m *Mesh) *Mesh {
	faces := slices.Collect(slices.Chunk(m.Indices, 3))
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(faces), func(i, j int) { faces[i], faces[j] = faces[j], faces[i] })
	return &Mesh{Positions: m.Positions, Indices: slices.Concat(faces...)}
}

func benchMeshes(b *testing.B, run func(b *testing.B, m *Mesh)) {
	for _, c := range []struct {
		name string
		make func() *Mesh
	}{
		{"small", func() *Mesh { return scan(5_000) }},
		{"large", func() *Mesh { return scan(1_000_000) }},
		{"large-shuffled", func() *Mesh { return shuffled(scan(1_000_000)) }},
		{"large-cad", func() *Mesh { return parts(1_000_000) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			run(b, c.make())
		})
	}
}

func BenchmarkWelder(b *testing.B) {
	benchMeshes(b, func(b *testing.B, m *Mesh) {
		corners := soup(m)
		for b.Loop() {
			var w mesh.Welder
			w.Grow(m.Count())
			w.Add(corners...)
		}
	})
}

func BenchmarkWeld(b *testing.B) {
	benchMeshes(b, func(b *testing.B, m *Mesh) {
		corners := soup(m)
		for b.Loop() {
			(&Mesh{Positions: corners}).Weld()
		}
	})
}

func BenchmarkSmooth(b *testing.B) {
	benchMeshes(b, func(b *testing.B, m *Mesh) {
		for b.Loop() {
			bare(m).Smooth(CreaseDegrees)
		}
	})
}

func BenchmarkCreases(b *testing.B) {
	benchMeshes(b, func(b *testing.B, m *Mesh) {
		for b.Loop() {
			m.triangles().Creases(CreaseDegrees)
		}
	})
}

func BenchmarkValidate(b *testing.B) {
	benchMeshes(b, func(b *testing.B, m *Mesh) {
		for b.Loop() {
			mustValidate(b, New(m))
		}
	})
}

func BenchmarkOutline(b *testing.B) {
	benchMeshes(b, func(b *testing.B, m *Mesh) {
		for b.Loop() {
			NewPose(New(m)).Outline(Stored)
		}
	})
}

func BenchmarkInspect(b *testing.B) {
	benchMeshes(b, func(b *testing.B, m *Mesh) {
		for b.Loop() {
			NewPose(New(m)).Inspect()
		}
	})
}

func BenchmarkPick(b *testing.B) {
	benchMeshes(b, func(b *testing.B, m *Mesh) {
		p := NewPose(New(m))
		if err := p.PreparePicking(b.Context()); err != nil {
			b.Fatal(err)
		}
		for b.Loop() {
			p.Pick(geom.Ray{Origin: geom.V(0.9, 9, 0.1), Direction: geom.V(0, -1, 0)}, geom.Plane{})
		}
	})
}

func BenchmarkInstances(b *testing.B) {
	s := New(scan(1_000))
	random := rand.New(rand.NewPCG(3, 4))
	for range 100_000 {
		s.Nodes[0].Copies = append(s.Nodes[0].Copies, randomTransform(random, 100))
	}
	p := NewPose(s)
	for name, run := range map[string]func(){
		"pose":    func() { NewPose(s) },
		"bounds":  func() { p.Bounds() },
		"outline": func() { p.Outline(Stored) },
		"inspect": func() { p.Inspect() },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run()
			}
		})
	}
}

func BenchmarkSkinning(b *testing.B) {
	for name, segments := range map[string]int{"small": 100, "large": 1400} {
		b.Run(name, func(b *testing.B) {
			p := NewPose(bentArm(Sphere(1, segments)))
			b.ReportAllocs()
			for frame := 0; b.Loop(); frame++ {
				p.Set(0, float64(frame%10)/10)
			}
			b.ReportMetric(float64(len(p.Instances[0].Positions)), "vertices")
		})
	}
}

func BenchmarkPreparePicking(b *testing.B) {
	benchMeshes(b, func(b *testing.B, m *Mesh) {
		for b.Loop() {
			if err := NewPose(New(m)).PreparePicking(b.Context()); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkParts(b *testing.B) {
	s := &Scene{}
	for i := range 100_000 {
		s.Nodes = append(s.Nodes, New(cubeAt(1, float64(i%300*2), float64(i/300*2), 0)).Nodes...)
	}
	for b.Loop() {
		NewPose(s).Inspect()
	}
}
