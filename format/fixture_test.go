package format

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

var (
	red   = color.NRGBA{255, 0, 0, 255}
	green = color.NRGBA{0, 255, 0, 255}
	blue  = color.NRGBA{0, 0, 255, 255}
)

// folder holds files by name.
type folder map[string]string

func (f folder) open(t testing.TB, name string) (*File, error) {
	fsys := fstest.MapFS{}
	for name, data := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(data)}
	}
	return OpenFS(t.Context(), fsys, name, Options{})
}

// mustOpen wants a warning that holds each of the texts, and no others.
func (f folder) mustOpen(t *testing.T, name string, warnings ...string) *File {
	t.Helper()
	file, err := f.open(t, name)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.EqualFunc(file.Warnings, warnings, strings.Contains) {
		t.Fatalf("warnings are %q, want %q", file.Warnings, warnings)
	}
	return file
}

func mustRead(t *testing.T, name, data string, warnings ...string) *File {
	t.Helper()
	return folder{name: data}.mustOpen(t, name, warnings...)
}

// wantErrors reads each key, and wants an error that begins with the name and then the value.
func wantErrors(t *testing.T, name string, cases map[string]string) {
	t.Helper()
	for data, want := range cases {
		if _, err := (folder{name: data}).open(t, name); err == nil || !strings.HasPrefix(err.Error(), name+": "+want) {
			t.Errorf("%.80q: error is %v, want %s", data, err, want)
		}
	}
}

func (f *File) meshes() []*scene.Mesh { return f.Scene.Nodes[0].Meshes }

func (f *File) report() scene.Report { return scene.NewPose(f.Scene).Inspect() }

func wantShape(t *testing.T, f *File, triangles int, area float64) {
	t.Helper()
	if r := f.report(); r.Triangles != triangles || math.Abs(r.Area-area) > 1e-4*area {
		t.Errorf("%d triangles of area %g, want %d of %g", r.Triangles, r.Area, triangles, area)
	}
}

// wantFaceColors wants each triangle's corners all to have its colour.
func wantFaceColors(t *testing.T, m *scene.Mesh, want ...color.NRGBA) {
	t.Helper()
	if len(m.Colors) == 0 || m.Count() != len(want) || m.Material == nil {
		t.Fatalf("%d triangles with %d colours and material %v, want %d triangles", m.Count(), len(m.Colors), m.Material, len(want))
	}
	for i, v := range m.Indices {
		if m.Colors[v] != want[i/3] {
			t.Errorf("triangle %d has colour %v, want %v", i/3, m.Colors[v], want[i/3])
		}
	}
}

func wantDirection(t *testing.T, got geom.Vec3f, want geom.Vec3) {
	t.Helper()
	if got.Wide().Unit().Sub(want.Unit()).Len() > 1e-3 {
		t.Errorf("normal is %v, want along %v", got, want)
	}
}

// pngOf returns a picture of one row.
func pngOf(colors ...color.NRGBA) string {
	picture := image.NewNRGBA(image.Rect(0, 0, len(colors), 1))
	for x, c := range colors {
		picture.SetNRGBA(x, 0, c)
	}
	var out bytes.Buffer
	if err := png.Encode(&out, picture); err != nil {
		panic(err)
	}
	return out.String()
}
