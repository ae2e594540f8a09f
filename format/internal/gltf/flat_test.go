package gltf

import (
	"bytes"
	"io"
	"math"
	"math/rand/v2"
	"testing"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// unwelded returns a file with a sphere's normals on every so many faces and the faces' own elsewhere. Equal vertices are
// merged, and all are in random order. It also returns the normal that each corner should keep.
func unwelded(sphere *scene.Mesh, curvedEvery int, colored bool) (file []byte, kept []geom.Vec3f) {
	corners := make([][3]geom.Vec3f, len(sphere.Indices))
	kept = make([]geom.Vec3f, len(corners))
	for i, v := range sphere.Indices {
		corner := func(k int) geom.Vec3f { return sphere.Positions[sphere.Indices[i/3*3+k]] }
		n := corner(1).Sub(corner(0)).Cross(corner(2).Sub(corner(0))).Unit()
		if i/30%curvedEvery == curvedEvery-1 { // ten in a row, which share vertices
			n, kept[i] = sphere.Normals[v], sphere.Normals[v]
		}
		corners[i] = [3]geom.Vec3f{sphere.Positions[v], n, {X: float32(i / 300 % 2)}}
	}
	var columns [3][]float32
	numbers, indices := map[[3]geom.Vec3f]int{}, make([]uint32, len(corners))
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(len(corners)) {
		if _, known := numbers[corners[i]]; !known {
			numbers[corners[i]] = len(columns[0]) / 3
			for k, v := range corners[i] {
				columns[k] = append(columns[k], v.X, v.Y, v.Z)
			}
		}
		indices[i] = uint32(numbers[corners[i]])
	}
	f, attributes := new(fixture), `"POSITION":0,"NORMAL":1`
	for _, numbers := range columns {
		add(f, "VEC3", "", numbers)
	}
	if colored {
		attributes += `,"COLOR_0":2`
	}
	return f.glb(only(`"attributes":{%s},"indices":%d`, attributes, add(f, "SCALAR", "", indices))), kept
}

func TestFlatShadedPrimitivesAreWelded(t *testing.T) {
	sphere := scene.Sphere(1, 220) // many batches
	positions := 109*220 + 2
	for _, c := range []struct {
		curvedEvery  int
		colored      bool
		mostVertices int
	}{{1e9, false, positions}, {1e9, true, 2 * positions}, {20, false, positions * 5 / 4}, {20, true, positions * 9 / 4}, {1, false, len(sphere.Indices)}} {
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

func TestPackedNormalsKeepTheirDirection(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		n := geom.V(random.NormFloat64(), random.NormFloat64(), random.NormFloat64()).Scale(math.Exp(5 * random.NormFloat64()))
		if sine := unpackNormal(packNormal(n.Narrow())).Wide().Unit().Sub(n.Unit()).Len(); sine > 0.1*math.Pi/180 {
			t.Fatalf("%v has turned by %v", n, sine)
		}
	}
	for _, x := range []float64{0, math.NaN(), math.Inf(-1)} {
		if word := packNormal(geom.Vec3f{Y: float32(x)}); word != 0 {
			t.Errorf("%v is packed as %#x", x, word)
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
