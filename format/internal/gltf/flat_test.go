package gltf

import (
	"bytes"
	"io"
	"testing"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// unwelded returns a file in which each corner of a sphere has a vertex, with the sphere's normal on every
// so many faces and the face's own elsewhere. It also returns the normals that should be kept.
func unwelded(sphere *scene.Mesh, curvedEvery int, colored bool) (file []byte, kept []geom.Vec3f) {
	var positions, normals, colors []float32
	for i, v := range sphere.Indices {
		corner := func(k int) geom.Vec3f { return sphere.Positions[sphere.Indices[i/3*3+k]] }
		p, n := sphere.Positions[v], corner(1).Sub(corner(0)).Cross(corner(2).Sub(corner(0))).Unit()
		kept = append(kept, geom.Vec3f{})
		if (i/3+1)%curvedEvery == 0 {
			n, kept[i] = sphere.Normals[v], sphere.Normals[v]
		}
		positions, normals = append(positions, p.X, p.Y, p.Z), append(normals, n.X, n.Y, n.Z)
		colors = append(colors, float32(i/300%2), 0, 0)
	}
	f, attributes := new(fixture), `"POSITION":0,"NORMAL":1`
	for _, numbers := range [][]float32{positions, normals, colors} {
		add(f, "VEC3", "", numbers)
	}
	if colored {
		attributes += `,"COLOR_0":2`
	}
	return f.glb(only(`"attributes":{%s}`, attributes)), kept
}

func TestFlatShadedPrimitivesAreWelded(t *testing.T) {
	sphere := scene.Sphere(1, 100) // several batches
	for _, c := range []struct {
		curvedEvery  int
		colored      bool
		mostVertices int
	}{{1e9, false, 49*100 + 2}, {1e9, true, 10_000}, {20, false, 7000}, {1, false, len(sphere.Indices)}} {
		file, normals := unwelded(sphere, c.curvedEvery, c.colored)
		m := firstMesh(t, file)
		if len(m.Positions) > c.mostVertices || m.Count() != sphere.Count() {
			t.Fatalf("%+v: %d triangles have %d vertices", c, m.Count(), len(m.Positions))
		}
		for i, v := range m.Indices {
			wrongColor := c.colored && m.Colors[v].R != uint8(i/300%2*255)
			if m.Positions[v] != sphere.Positions[sphere.Indices[i]] || valueAt(m.Normals, v) != normals[i] || wrongColor {
				t.Fatalf("%+v: corner %d has changed", c, i)
			}
		}
	}
}

func TestAFileThatShrinksIsRefused(t *testing.T) {
	file := quad().glb(quadMeshes)
	data := io.NewSectionReader(bytes.NewReader(file[:len(file)-40]), 0, int64(len(file)))
	if _, err := Read(source.New(t.Context(), source.Input{Data: data})); err == nil {
		t.Error("it was read")
	}
}
