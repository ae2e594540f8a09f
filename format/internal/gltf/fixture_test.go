package gltf

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// A fixture builds a file with one buffer. Its methods return the index of what they add.
type fixture struct {
	bin              []byte
	views, accessors []string
}

var (
	quadPositions = []geom.Vec3f{{}, {X: 2}, {Y: 2}, {X: 2, Y: 2}}
	quadIndices   = []uint32{0, 1, 2, 2, 1, 3}
)

// quad returns a fixture whose accessors 0, 1 and 2 are the positions, indices and UVs of a square.
func quad() *fixture {
	f := new(fixture)
	add(f, "VEC3", "", floats(0, 0, 0, 2, 0, 0, 0, 2, 0, 2, 2, 0))
	add(f, "SCALAR", "", []uint16{0, 1, 2, 2, 1, 3})
	add(f, "VEC2", "", floats(0, 0, 1, 0, 0, 1, 1, 1))
	return f
}

const (
	quadPrimitive = `{"attributes":{"POSITION":0},"indices":1}`
	quadMeshes    = `"meshes":[{"primitives":[` + quadPrimitive + `]}]`
	normalized    = `,"normalized":true`
)

// only returns the JSON of a mesh with one primitive.
func only(format string, args ...any) string {
	return `"meshes":[{"primitives":[{` + fmt.Sprintf(format, args...) + `}]}]`
}

func floats(numbers ...float32) []float32 { return numbers }

func (f *fixture) view(data []byte, more string) int {
	f.views = append(f.views, fmt.Sprintf(`{"buffer":0,"byteOffset":%d,"byteLength":%d%s}`, len(f.bin), len(data), more))
	f.bin = append(append(f.bin, data...), make([]byte, -len(data)&3)...)
	return len(f.views) - 1
}

func (f *fixture) accessor(format string, args ...any) int {
	f.accessors = append(f.accessors, "{"+fmt.Sprintf(format, args...)+"}")
	return len(f.accessors) - 1
}

type component interface {
	int8 | uint8 | int16 | uint16 | uint32 | float32
}

func pack[T component](numbers []T) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, numbers) // the types have a fixed size
	return data
}

func add[T component](f *fixture, elementType, more string, numbers []T) int {
	code := map[reflect.Kind]int{
		reflect.Int8: 5120, reflect.Uint8: 5121, reflect.Int16: 5122, reflect.Uint16: 5123, reflect.Uint32: 5125, reflect.Float32: 5126,
	}[reflect.TypeFor[T]().Kind()]
	return f.accessor(`"bufferView":%d,"componentType":%d,"type":%q,"count":%d%s`,
		f.view(pack(numbers), ""), code, elementType, len(numbers)/widthOf[elementType], more)
}

// withBuffer returns the JSON with a buffer at uri. Properties in body replace the fixture's own.
func (f *fixture) withBuffer(uri, body string) []byte {
	return fmt.Appendf(nil, "{\"asset\":{\"version\":\"2.0\"},\n\"buffers\":[{\"uri\":%q,\"byteLength\":%d}],\n"+
		"\"bufferViews\":[%s],\n\"accessors\":[%s],\n%s}",
		uri, len(f.bin), strings.Join(f.views, ","), strings.Join(f.accessors, ","), body)
}

func dataURI(data []byte) string {
	return "data:application/gltf-buffer;base64," + base64.StdEncoding.EncodeToString(data)
}

func (f *fixture) text(body string) []byte { return f.withBuffer(dataURI(f.bin), body) }

func (f *fixture) glb(body string) []byte { return joinGLB(f.withBuffer("", body), f.bin) }

func joinGLB(text, bin []byte) []byte {
	text = append(text, "   "[:-len(text)&3]...)
	word := func(n int) []byte { return pack([]uint32{uint32(n)}) }
	return slices.Concat([]byte("glTF"), word(2), word(28+len(text)+len(bin)),
		word(len(text)), []byte("JSON"), text, word(len(bin)), []byte("BIN\x00"), bin)
}

func onePixel(c color.NRGBA) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, &image.NRGBA{Pix: []byte{c.R, c.G, c.B, c.A}, Stride: 4,
		Rect: image.Rect(0, 0, 1, 1)}) // a buffer takes any write
	return file.Bytes()
}

// load reads a file that lies in the folder "model" of files, and finishes its textures.
func load(data []byte, files fstest.MapFS) (*scene.Scene, []string, error) {
	src := source.FromBytes("test.gltf", data, source.FSFolder(files, "model"))
	model, err := Read(src)
	if err == nil {
		err = src.FinishTextures(model)
	}
	return model, src.Warnings(), err
}

// open returns a valid scene, whose warnings each hold the text at their place in wanted.
func open(t *testing.T, data []byte, files fstest.MapFS, wanted ...string) *scene.Scene {
	t.Helper()
	model, warnings, err := load(data, files)
	if err == nil {
		err = model.Validate()
	}
	if err != nil {
		t.Fatal(err)
	}
	if !slices.EqualFunc(warnings, wanted, strings.Contains) {
		t.Errorf("warnings are %q, want %q", warnings, wanted)
	}
	return model
}

func firstMesh(t *testing.T, data []byte, warnings ...string) *scene.Mesh {
	t.Helper()
	return open(t, data, nil, warnings...).Nodes[0].Meshes[0]
}

func refuses(t *testing.T, data []byte, files fstest.MapFS, want string) {
	t.Helper()
	if _, _, err := load(data, files); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want %s", err, want)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func near(t *testing.T, what string, got, want geom.Matrix) {
	t.Helper()
	for i := range 4 {
		if !(got.Column(i).Sub(want.Column(i)).Len() < 1e-4) {
			t.Errorf("%s: got %v, want %v", what, got, want)
			return
		}
	}
}
