package format

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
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

type writer struct {
	name  string
	write func(*scene.Mesh) []byte
}

var writers = []writer{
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

// dataWriters are for the formats of points and cells, which keep no triangles.
var dataWriters = []writer{
	{"las", writeLAS},
	{"pcd-ascii", func(m *scene.Mesh) []byte { return writePoints(m, pointsHeader(m, "ascii")) }},
	{"pcd-binary", func(m *scene.Mesh) []byte { return appendVectors([]byte(pointsHeader(m, "binary")), m.Positions...) }},
	{"pcd-compressed", writeCompressedPCD},
	{"xyz", func(m *scene.Mesh) []byte { return writePoints(m, "") }},
	{"npy", func(m *scene.Mesh) []byte {
		dictionary := fmt.Sprintf("{'descr': '<f4', 'fortran_order': False, 'shape': (%d, 3)}", len(m.Positions))
		return []byte(npyFile(dictionary, string(appendVectors(nil, m.Positions...))))
	}},
	{"vtu", writeVTU},
}

func writePoints(m *scene.Mesh, header string) []byte {
	return writeText(&scene.Mesh{Positions: m.Positions}, header, "%g %g %g\n", "", 0)
}

func pointsHeader(m *scene.Mesh, encoding string) string {
	return fmt.Sprintf("VERSION 0.7\nFIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nWIDTH %d\nHEIGHT 1\nDATA %s\n", len(m.Positions), encoding)
}

// writeCompressedPCD uses only LZF's literals.
func writeCompressedPCD(m *scene.Mesh) []byte {
	var planes [3][]float32
	for _, p := range m.Positions {
		planes = [3][]float32{append(planes[0], p.X), append(planes[1], p.Y), append(planes[2], p.Z)}
	}
	var packed []byte
	for run := range slices.Chunk([]byte(pack(little, slices.Concat(planes[:]...)...)), 8) {
		packed = append(append(packed, byte(len(run)-1)), run...)
	}
	return append([]byte(pointsHeader(m, "binary_compressed")+pack(little, uint32(len(packed)), uint32(12*len(m.Positions)))), packed...)
}

// writeLAS writes version 1.2, with points of format 3.
func writeLAS(m *scene.Mesh) []byte {
	const headerSize, recordSize, scale = 227, 34, 0.001
	data := make([]byte, headerSize)
	copy(data, "LASF")
	copy(data[24:], "\x01\x02")
	copy(data[94:], pack[uint16](little, headerSize, headerSize))
	copy(data[104:], "\x03"+pack[uint16](little, recordSize)+pack(little, uint32(len(m.Positions))))
	copy(data[131:], pack(little, scale, scale, scale))
	for i, p := range m.Positions {
		for _, x := range [...]float32{p.X, p.Y, p.Z} {
			data = little.AppendUint32(data, uint32(int32(x/scale)))
		}
		data = append(data, bytes.Repeat([]byte{byte(i)}, recordSize-12)...)
	}
	return data
}

// writeVTU puts a wedge on each triangle, and compresses as VTK does.
func writeVTU(m *scene.Mesh) []byte {
	points, count := appendVectors(nil, m.Positions...), int64(len(m.Positions))
	for _, p := range m.Positions {
		points = appendVectors(points, p.Add(geom.Vec3f{Z: 1}))
	}
	var nodes, ends []int64
	for c := range slices.Chunk(m.Indices, 3) {
		a, b, c := int64(c[0]), int64(c[1]), int64(c[2])
		nodes = append(nodes, a, b, c, a+count, b+count, c+count)
		ends = append(ends, int64(len(nodes)))
	}
	array := compressed(32<<10, deflate)
	return fmt.Appendf(nil, `<VTKFile type="UnstructuredGrid" %s><UnstructuredGrid><Piece NumberOfPoints="%d" NumberOfCells="%d">`+
		`<Points>%s</Points><Cells>%s%s%s</Cells></Piece></UnstructuredGrid></VTKFile>`, zlibCompressor, 2*count, len(ends),
		array("", "Float32", string(points)), array("connectivity", "Int64", pack(little, nodes...)),
		array("offsets", "Int64", pack(little, ends...)), array("types", "UInt8", strings.Repeat("\x0d", len(ends))))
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

// BenchmarkOpen times a file to a finished scene: about 5,000 triangles when small, and a million when large, or half as many points.
func BenchmarkOpen(b *testing.B) {
	for _, w := range slices.Concat(writers, dataWriters) {
		for _, size := range []struct {
			name string
			side int
		}{{"small", 51}, {"large", 708}} {
			b.Run(w.name+"/"+size.name, func(b *testing.B) {
				extension, _, _ := strings.Cut(w.name, "-")
				path, data := filepath.Join(b.TempDir(), "hills."+extension), w.write(newTerrain(size.side))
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
