package gltf

import (
	"encoding/base64"
	"fmt"
	"image/color"
	"math"
	"slices"
	"testing"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

func TestModes(t *testing.T) {
	for mode, want := range []struct {
		kind    scene.Kind
		indices []uint32
	}{
		{scene.Points, nil},
		{scene.Lines, []uint32{0, 1, 2, 3}},
		{scene.Lines, []uint32{0, 1, 1, 2, 2, 3, 3, 0}},
		{scene.Lines, []uint32{0, 1, 1, 2, 2, 3}},
		{scene.Triangles, []uint32{0, 1, 2}},
		{scene.Triangles, []uint32{0, 1, 2, 1, 3, 2}},
		{scene.Triangles, []uint32{1, 2, 0, 2, 3, 0}},
	} {
		got := firstMesh(t, quad().text(only(`"attributes":{"POSITION":0},"mode":%d`, mode)))
		equal(t, fmt.Sprint("mode ", mode), got, &scene.Mesh{Kind: want.kind, Indices: want.indices, Positions: quadPositions})
	}
}

func TestIndexedPointsKeepOnlyTheirVertices(t *testing.T) {
	f := quad()
	m := firstMesh(t, f.text(only(`"attributes":{"POSITION":0,"NORMAL":0},"mode":0,"indices":%d`, add(f, "SCALAR", "", []uint8{3, 1}))))
	want := []geom.Vec3f{quadPositions[3], quadPositions[1]}
	equal(t, "points", m, &scene.Mesh{Kind: scene.Points, Positions: want, Normals: want})
}

func TestSmallPartOfALargeAccessorIsCompacted(t *testing.T) {
	f, numbers := new(fixture), make([]uint16, 3000)
	for i := range numbers {
		numbers[i] = uint16(i / 3)
	}
	add(f, "VEC3", "", numbers)
	add(f, "SCALAR", "", []uint32{900, 5, 70, 70, 5, 6})
	m := firstMesh(t, f.text(only(`"attributes":{"POSITION":0},"indices":1,"targets":[{"POSITION":0}]`)))
	want := []geom.Vec3f{{X: 900, Y: 900, Z: 900}, {X: 5, Y: 5, Z: 5}, {X: 70, Y: 70, Z: 70}, {X: 6, Y: 6, Z: 6}}
	equal(t, "mesh", m, &scene.Mesh{Indices: quadIndices, Positions: want, Targets: []scene.MorphTarget{{Positions: want}}})
}

func TestAccessors(t *testing.T) {
	f := quad()
	sparse := fmt.Sprintf(`"sparse":{"count":1,"indices":{"bufferView":%d,"componentType":5121},"values":{"bufferView":%d}}`,
		f.view([]byte{1}, ""), f.view(pack(floats(7, 8, 9)), ""))
	interleaved := f.view(pack([]int16{9, 1, 2, 3, 9, 4, 5, 6}), `,"byteStride":8`)
	for at, want := range map[int][]geom.Vec3f{
		add(f, "VEC3", "", []int8{-128, 0, 127}):              {{X: -128, Z: 127}},
		add(f, "VEC3", normalized, []int8{-128, -127, 127}):   {{X: -1, Y: -1, Z: 1}},
		add(f, "VEC3", normalized, []uint8{0, 51, 255}):       {{Y: 0.2, Z: 1}},
		add(f, "VEC3", normalized, []int16{-32768, 0, 32767}): {{X: -1, Z: 1}},
		add(f, "VEC3", normalized, []uint16{0, 13107, 65535}): {{Y: 0.2, Z: 1}},
		add(f, "VEC3", "", []uint32{1 << 31, 0, 1}):           {{X: 1 << 31, Z: 1}},
		add(f, "VEC3", normalized, floats(-5, 0, 5)):          {{X: -5, Z: 5}},
		add(f, "VEC3", ","+sparse, floats(1, 2, 3, 4, 5, 6)): {{X: 1, Y: 2, Z: 3},
			{X: 7, Y: 8, Z: 9}},
		f.accessor(`"componentType":5126,"type":"VEC3","count":2,%s`, sparse): {{}, {X: 7, Y: 8, Z: 9}},
		f.accessor(`"componentType":5122,"type":"VEC3","count":2,"byteOffset":2,"bufferView":%d`, interleaved): {{X: 1, Y: 2, Z: 3},
			{X: 4, Y: 5, Z: 6}},
	} {
		equal(t, f.accessors[at], firstMesh(t, f.text(only(`"attributes":{"POSITION":%d},"mode":0`, at))).Positions, want)
	}
}

func TestLongAccessorsCrossBatchesAndSpans(t *testing.T) {
	f, numbers := new(fixture), make([]uint32, 3*(spanElements+batchElements+1))
	for i := range numbers {
		numbers[i] = uint32(i / 3)
	}
	add(f, "VEC3", "", numbers)
	add(f, "SCALAR", "", numbers)
	m := firstMesh(t, f.glb(quadMeshes))
	for i, index := range m.Indices {
		if index != numbers[i] || m.Positions[index].Z != float32(index) {
			t.Fatalf("index %d is %d, at %v", i, index, m.Positions[index])
		}
	}
}

func TestVertexColoursBecomeSRGB(t *testing.T) {
	f := new(fixture)
	add(f, "VEC3", "", floats(0, 0, 0))
	for at, want := range map[int]color.NRGBA{
		add(f, "VEC3", "", floats(0.5, -1, 9)):                       {188, 0, 255, 255},
		add(f, "VEC4", normalized, []uint16{0, 14146, 65535, 32768}): {0, 128, 255, 128},
		add(f, "VEC4", "", []uint8{0, 55, 255, 55}):                  {0, 128, 255, 55},
	} {
		equal(t, f.accessors[at], firstMesh(t, f.text(only(`"attributes":{"POSITION":0,"COLOR_0":%d},"mode":0`, at))).Colors[0], want)
	}
}

func TestBrokenGeometryNamesThePlaceAndCause(t *testing.T) {
	for want, spec := range map[string]string{
		"mesh 0, primitive 0: POSITION: accessor 3: unknown componentType 5124": `"bufferView":0,"componentType":5124,
			"type":"VEC3","count":4`,
		`type "VEC2" does not suit`:                            `"bufferView":0,"componentType":5126,"type":"VEC2","count":4`,
		"past the end of buffer view 0":                        `"bufferView":0,"componentType":5126,"type":"VEC3","count":4,"byteOffset":4`,
		"there is no buffer view 9":                            `"bufferView":9,"componentType":5126,"type":"VEC3","count":4`,
		"byteStride 4 of buffer view 3 does not suit":          `"bufferView":3,"componentType":5126,"type":"VEC3","count":1`,
		"index 3 is out of range: the number of vertices is 3": `"bufferView":0,"componentType":5126,"type":"VEC3","count":3`,
		"sparse index 1 is out of range": `"componentType":5126,"type":"VEC3","count":1,
			"sparse":{"count":2,"indices":{"bufferView":1,"componentType":5123},"values":{"bufferView":0}}`,
	} {
		f := quad()
		f.view(make([]byte, 12), `,"byteStride":4`)
		refuses(t, f.text(only(`"attributes":{"POSITION":%d},"indices":1`, f.accessor("%s", spec))), nil, want)
	}
	refuses(t, quad().text(only(`"attributes":{"POSITION":0},"mode":7`)), nil, "unknown mode 7")
}

func TestBrokenAttributesCostOnlyThemselves(t *testing.T) {
	f, nan := quad(), float32(math.NaN())
	m := firstMesh(t, f.text(only(`"attributes":{"POSITION":0,"NORMAL":%d,"COLOR_0":99},"indices":1,"targets":[{"POSITION":%d}]`,
		add(f, "VEC3", "", floats(0, 0, 1)), add(f, "VEC3", "", floats(nan, 1, 1, 2, 0, 0, 0, 2, 0, 2, 2, 0)))),
		"NORMAL is left out: it has 1 values for 4 vertices", "COLOR_0 is left out: there is no accessor 99")
	equal(t, "mesh", m, &scene.Mesh{Indices: quadIndices, Positions: quadPositions,
		Targets: []scene.MorphTarget{{Positions: quadPositions}}})
}

func TestPositionsWithoutDataAreNotSilent(t *testing.T) {
	f := quad()
	open(t, f.text(only(`"attributes":{"POSITION":%d}`, f.accessor(`"componentType":5126,"type":"VEC3","count":3`))), nil, "no data")
}

func (f *fixture) base64View(text string) (offset, length int) {
	data, _ := base64.StdEncoding.DecodeString(text) // a fault shows in the test
	offset = len(f.bin)
	f.view(data, "")
	return offset, len(data)
}

// meshoptQuad returns the square as meshoptimizer encodes it, over a fallback buffer that does not exist.
func meshoptQuad(count int) []byte {
	f := quad()
	compress := func(view int, extension, layout, text string) {
		offset, length := f.base64View(text)
		f.views[view] = fmt.Sprintf(`{"buffer":1,"extensions":{%q:{"buffer":0,"byteOffset":%d,"byteLength":%d,%s}}}`, extension, offset,
			length, layout)
	}
	compress(0, "KHR_meshopt_compression", fmt.Sprintf(`"mode":"ATTRIBUTES","filter":"EXPONENTIAL","byteStride":12,"count":%d`, count),
		"oevr6gCAf4AAzAAAAACAAADMAAAAzAAAAAAAAAAAAAAAAAAAlQAAAJUAAACVAAAA")
	compress(1, "EXT_meshopt_compression", `"mode":"TRIANGLES","byteStride":2,"count":6`, "4fAQAHaHVmd4qYZliWiYAWkAAA==")
	return f.glb(quadMeshes)
}

func TestMeshopt(t *testing.T) {
	equal(t, "mesh", firstMesh(t, meshoptQuad(4)), &scene.Mesh{Indices: quadIndices, Positions: quadPositions})
	refuses(t, meshoptQuad(4000), nil, "buffer view 0: meshopt: the data ends too early")
}

// dracoQuad returns the square as Draco encodes it, red to the right and green to the top.
func dracoQuad(points int, ids string) []byte {
	f := new(fixture)
	f.base64View("RFJBQ08CAgEBAAAABAIBAgAAAR//ARH/AREC/wAAAAAAAQAJAwAAAgECAgMAAQEBAQEAAwMB" +
		"MAEQAwAkgkoEAAAAAP8AAAAAAAAAAAAAAAAAAAAAAABACAEBAQAIAwEgARAPARADAOyPgIA7EQAAAAAA/wAAAA==")
	f.accessor(`"componentType":5126,"type":"VEC3","count":%d`, points)
	f.accessor(`"componentType":5123,"type":"SCALAR","count":6`)
	f.accessor(`"componentType":5121,"type":"VEC3","count":%d,"normalized":true`, points)
	return f.glb(only(`"attributes":{"POSITION":0,"COLOR_0":2},"indices":1,`+
		`"extensions":{"KHR_draco_mesh_compression":{"bufferView":0,"attributes":{%s}}}`, ids))
}

const dracoIDs = `"POSITION":0,"COLOR_0":1`

func TestDracoIsTrustedOverItsAccessors(t *testing.T) {
	m := firstMesh(t, dracoQuad(3, dracoIDs))
	equal(t, "counts", []int{len(m.Indices), len(m.Positions)}, []int{6, 4})
	for _, p := range quadPositions {
		equal(t, "colour", m.Colors[slices.Index(m.Positions, p)], color.NRGBA{uint8(p.X / 2 * 255), uint8(p.Y / 2 * 255), 128, 255})
	}
	refuses(t, dracoQuad(4, `"POSITION":7`), nil, "the Draco data has no attribute 7")
}
