package format

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// newTerrain returns gentle hills of side×side vertices.
func newTerrain(side int) *scene.Mesh {
	m := &scene.Mesh{}
	for i := range side * side {
		x, y := float64(i%side)/37-1, float64(i/side)/41-1
		m.Positions = append(m.Positions, geom.V(x, y, math.Sin(x)*math.Cos(y)).Narrow())
		if v, s := uint32(i), uint32(side); i%side > 0 && i >= side {
			m.Indices = append(m.Indices, v-s-1, v-s, v, v-s-1, v, v-1)
		}
	}
	return m
}

var writers = []struct {
	name  string
	write func(*scene.Mesh) []byte
}{
	{"obj", func(m *scene.Mesh) []byte {
		return writeText(m, "", "v %.6f %.6f %.6f\nvt %[1]f %[2]f\nvn 0.5 %[3]f 0.5\n",
			"f %d/%[1]d/%[1]d %d/%[2]d/%[2]d %d/%[3]d/%[3]d\n", 1)
	}},
	{"obj-gzip", func(m *scene.Mesh) []byte {
		return []byte(gzipped(string(writeText(m, "", "v %g %g %g\n", "f %d %d %d\n", 1))))
	}},
	{"off", func(m *scene.Mesh) []byte {
		return writeText(m, fmt.Sprintf("OFF\n%d %d 0\n", len(m.Positions), m.Count()), "%g %g %g\n", "3 %d %d %d\n", 0)
	}},
	{"ply-ascii", func(m *scene.Mesh) []byte {
		return writeText(m, plyHeader(m, "ascii", m.Count()), "%g %g %g\n", "3 %d %d %d\n", 0)
	}},
	{"ply-binary", func(m *scene.Mesh) []byte { return writePLY(m, m.Count()) }},
	{"ply-points", func(m *scene.Mesh) []byte { return writePLY(m, 0) }},
	{"stl-ascii", func(m *scene.Mesh) []byte {
		data := []byte("solid hills\n")
		for corners := range slices.Chunk(m.Indices, 3) {
			data = append(data, "  facet normal 0.000000e+00 0.000000e+00 1.000000e+00\n    outer loop\n"...)
			for _, v := range corners {
				p := m.Positions[v]
				data = fmt.Appendf(data, "      vertex %e %e %e\n", p.X, p.Y, p.Z)
			}
			data = append(data, "    endloop\n  endfacet\n"...)
		}
		return append(data, "endsolid hills\n"...)
	}},
	{"stl-binary", func(m *scene.Mesh) []byte {
		data := []byte(binarySTL("", uint32(m.Count())))
		for c := range slices.Chunk(m.Indices, 3) {
			data = append(appendVectors(data, geom.Vec3f{}, m.Positions[c[0]], m.Positions[c[1]], m.Positions[c[2]]), 0, 0)
		}
		return data
	}},
}

func writeText(m *scene.Mesh, header, vertex, face string, first uint32) []byte {
	data := []byte(header)
	for _, p := range m.Positions {
		data = fmt.Appendf(data, vertex, p.X, p.Y, p.Z)
	}
	for c := range slices.Chunk(m.Indices, 3) {
		data = fmt.Appendf(data, face, c[0]+first, c[1]+first, c[2]+first)
	}
	return data
}

func plyHeader(m *scene.Mesh, encoding string, faces int) string {
	return encodePLY(fmt.Sprintf("element vertex %d\n%selement face %d\n%s", len(m.Positions), xyz, faces, indexList), nil, encoding)
}

func writePLY(m *scene.Mesh, faces int) []byte {
	data := appendVectors([]byte(plyHeader(m, "binary_little_endian", faces)), m.Positions...)
	for i, index := range m.Indices[:3*faces] {
		if i%3 == 0 {
			data = append(data, 3)
		}
		data = binary.LittleEndian.AppendUint32(data, index)
	}
	return data
}

func appendVectors(data []byte, vectors ...geom.Vec3f) []byte {
	for _, v := range vectors {
		for _, x := range [...]float32{v.X, v.Y, v.Z} {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(x))
		}
	}
	return data
}

// BenchmarkOpen times a file to a finished scene: about 5,000 triangles when small, and a million when large.
func BenchmarkOpen(b *testing.B) {
	for _, w := range writers {
		for _, size := range []struct {
			name string
			side int
		}{{"small", 51}, {"large", 708}} {
			b.Run(w.name+"/"+size.name, func(b *testing.B) {
				path, data := filepath.Join(b.TempDir(), "hills"), w.write(newTerrain(size.side))
				if err := os.WriteFile(path, data, 0o600); err != nil {
					b.Fatal(err)
				}
				b.SetBytes(int64(len(data)))
				b.ReportAllocs()
				for b.Loop() {
					if _, err := Open(b.Context(), path, Options{}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
