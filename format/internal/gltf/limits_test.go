package gltf

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

func repeated(item string, count int) string { return strings.Repeat(item+",", count-1) + item }

// wideDraco returns 100,000 points of 255 components each, which its accessor does not let on, in two streams.
func wideDraco() []byte {
	const stream = "DRACO\x02\x03\x00\x00\x00\x00" + "\xa0\x86\x01\x00" + "\x01\x01\x00\x09\xff\x00\x00"
	f := new(fixture)
	f.accessor(`"componentType":5126,"type":"VEC3","count":1e5`)
	primitive := func() string {
		return fmt.Sprintf(`{"attributes":{"POSITION":0},"mode":0,"extensions":{"KHR_draco_mesh_compression":{"bufferView":%d}}}`,
			f.view([]byte(stream), ""))
	}
	return f.glb(`"meshes":[{"primitives":[` + primitive() + "," + primitive() + `]}]`)
}

func TestDracoStreamsShareTheLimit(t *testing.T) {
	src := source.FromBytes("m", wideDraco(), source.Folder{})
	if _, err := Read(src); err == nil || src.Unpack(0) == nil {
		t.Errorf("the limit is not reached, and the error is %v", err)
	}
}

func TestSmallFilesDoNotMultiply(t *testing.T) {
	f := quad()
	zeros := func(elementType string, componentType, count int, more string) int {
		return f.accessor(`"type":%q,"componentType":%d,"count":%d%s`, elementType, componentType, count, more)
	}
	const sparse = `,"sparse":{"count":1,"indices":{"bufferView":1,"componentType":5123},"values":{"bufferView":0}}`
	billions, many := zeros("VEC3", float, 4e9, ""), zeros("VEC3", float, 1e5, "")
	for name, file := range map[string][]byte{
		"positions":     f.text(only(`"attributes":{"POSITION":%d}`, billions)),
		"indices":       f.text(only(`"attributes":{"POSITION":0},"indices":%d`, zeros("SCALAR", unsignedInt, 4e9, ""))),
		"sparse":        f.text(only(`"attributes":{"POSITION":%d}`, zeros("VEC3", float, 1<<40, sparse))),
		"instances":     f.text(quadMeshes + `,"nodes":[` + instanced(fmt.Sprint(`"SCALE":`, billions)) + `]`),
		"shared copies": f.text(quadMeshes + `,"nodes":[` + repeated(instanced(fmt.Sprint(`"SCALE":`, many)), 100) + `]`),
		"primitives": f.text(`"meshes":[{"primitives":[` +
			repeated(fmt.Sprintf(`{"attributes":{"POSITION":%d},"mode":0}`, many), 1000) + `]}]`),
		"targets": f.text(only(`"attributes":{"POSITION":%d},"targets":[%s]`, many,
			repeated(fmt.Sprintf(`{"POSITION":%d}`, many), 1000))),
		"morphed nodes": f.text(only(`"attributes":{"POSITION":%d},"targets":[{}]`, many) + `,"nodes":[` + repeated(`{"mesh":0}`, 1000) +
			`]`),
		"meshopt": meshoptQuad(4e9),
	} {
		t.Run(name, func(t *testing.T) { refuses(t, file, nil, "limit") })
	}
}

func TestPrimitivesShareAnAccessor(t *testing.T) {
	meshes := open(t, quad().text(`"meshes":[{"primitives":[`+repeated(quadPrimitive, 2)+`]}]`), nil).Nodes[0].Meshes
	if &meshes[0].Positions[0] != &meshes[1].Positions[0] || &meshes[0].Indices[0] != &meshes[1].Indices[0] {
		t.Error("each primitive has its own copy")
	}
}

func TestCancellingStopsTheReading(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	file := quad().text(`"meshes":[{"primitives":[` + repeated(quadPrimitive, 100) + `]}]`)
	_, err := Read(source.New(ctx, source.Input{Data: source.InMemory(file), Progress: func(float64) { cancel() }}))
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// samples returns files that between them use most of the reader.
func samples() [][]byte {
	f := quad()
	times := add(f, "SCALAR", "", floats(0, 1, 2, 3))
	rigged := rig(f, clip(`"node":1,"path":"scale"`, "LINEAR", times, 0)+","+clip(`"node":0,"path":"weights"`, "STEP", times, times))
	g := quad()
	sparse := add(g, "VEC3", `,"sparse":{"count":1,"indices":{"bufferView":1,"componentType":5123},"values":{"bufferView":0}}`,
		make([]int16, 12))
	return [][]byte{
		f.text(rigged), f.glb(rigged), meshoptQuad(4), dracoQuad(4, dracoIDs), painted(everyMap, `"source":0,"sampler":0`, ""),
		g.text(only(`"attributes":{"POSITION":%d,"COLOR_0":0},"mode":5`, sparse) + `,"nodes":[` + instanced(`"SCALE":0`) + `]`),
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	for i, file := range samples() {
		open(t, file, nil)
		for n := range file {
			if _, _, err := load(file[:n], nil); err == nil {
				t.Errorf("sample %d opens with %d of %d bytes", i, n, len(file))
			}
		}
	}
}

// Changing single bytes seldom keeps JSON whole, so this changes each number and drops each property in turn.
func TestEveryChangedValueIsSurvived(t *testing.T) {
	numbers := []string{"-1", "0", "1", "2", "3", "7", "5120", "5125", "1099511627776", "1e38"}
	for _, file := range samples() {
		text, bin := file, []byte(nil)
		if textChunk, binChunk, err := splitGLB(source.InMemory(file)); err == nil {
			text, _ = readAll(textChunk) // memory does not fail
			bin, _ = readAll(binChunk)
		}
		for _, at := range regexp.MustCompile(`[:,[]\d+|"\w+":`).FindAllIndex(text, -1) {
			changes := numbers
			if text[at[0]] == '"' {
				changes = []string{`unknown":`}
			}
			for _, change := range changes {
				survive(t, joinGLB(slices.Concat(text[:at[0]+1], []byte(change), text[at[1]:]), bin))
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, file := range samples() {
		f.Add(file)
	}
	f.Fuzz(survive)
}

// survive checks that a file gives an error or a valid scene. The reader leaves
// only limits, transforms that are not finite and missing joints to Validate.
func survive(t *testing.T, file []byte) {
	model, _, err := load(file, nil)
	if err != nil {
		return
	}
	for _, n := range model.Nodes {
		for _, m := range n.Meshes {
			m.DropBroken()
		}
	}
	err = model.Validate()
	if err != nil && !errors.Is(err, scene.ErrLimit) && !strings.Contains(err.Error(), "a transform") &&
		!strings.Contains(err.Error(), "joints, but") {
		t.Errorf("%v in %q", err, file)
	}
}

func TestSparseMorphTargetsAreNotCopied(t *testing.T) {
	const vertices, count = 100_000, 80
	f := quad()
	zeros := fmt.Sprintf(`"type":"VEC3","componentType":5122,"normalized":true,"count":%d`, vertices)
	sparse := fmt.Sprintf(`,"sparse":{"count":1,"indices":{"bufferView":%d,"componentType":5121},"values":{"bufferView":%d}}`,
		f.view([]byte{2}, ""), f.view(pack([]int16{0, 32767, 0}), ""))
	var targets []string
	for range count {
		targets = append(targets, fmt.Sprintf(`{"POSITION":%d}`, f.accessor("%s", zeros+sparse)))
	}
	file := f.text(only(`"attributes":{"POSITION":%d},"mode":0,"targets":[%s]`, f.accessor("%s", zeros), strings.Join(targets, ",")))
	src := source.FromBytes("m", file, source.Folder{})
	s, err := Read(src)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "offsets", s.Nodes[0].Meshes[0].Targets[count-1].Positions[:4], []geom.Vec3f{{}, {}, {Y: 1}, {}})
	// Each offset counts 12 bytes for its memory, and 12 for its use.
	if err := src.Unpack(256<<20 - 25*vertices*count); err != nil {
		t.Error(err)
	}
}
