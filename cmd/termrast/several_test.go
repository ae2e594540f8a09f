package main

import (
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/termrast/cmd/termrast/internal/facts"
)

// squarePLY returns a square in the plane z = 0 whose field p goes from low at its left to high at its right.
func squarePLY(left, side, low, high float64) string {
	return fmt.Sprintf("ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\nproperty float p\n"+
		"element face 1\nproperty list uchar int vertex_indices\nend_header\n"+
		"%[1]g 0 0 %[4]g\n%[2]g 0 0 %[5]g\n%[2]g %[3]g 0 %[5]g\n%[1]g %[3]g 0 %[4]g\n4 0 1 2 3\n", left, left+side, side, low, high)
}

func TestTogetherMakesEachFileAPart(t *testing.T) {
	workshop(t)
	write(t, "far.ply", squarePLY(10, 2, 0, 1))
	var s facts.Summary
	if err := json.Unmarshal([]byte(succeed(t, "info --json --together solid.obj far.ply")), &s); err != nil {
		t.Fatal(err)
	}
	if len(s.Parts) != 2 || s.Parts[0].Name != "solid.obj" || s.Parts[1].Name != "far.ply" || s.Triangles != 6 ||
		s.Size != [3]float64{12, 3, 4} {
		t.Errorf("got %+v", s)
	}
	if got := succeed(t, "render --together parts"); !strings.Contains(got, "a.obj") || !strings.Contains(got, "b.obj") {
		t.Error("the legend does not name the files")
	}
	if succeed(t, "render --together solid.obj far.ply --hide far.ply --color-by none -o -") != succeed(t, "render solid.obj -o -") {
		t.Error("a file does not keep its coordinates")
	}
	for line, want := range map[string]string{
		"info --together solid.obj broken.obj":                "broken.obj",
		"render --together solid.obj painted.obj -o skin.png": "one of the inputs",
	} {
		if r := termrast(t, line); r.status != failure || r.stdout != "" || !strings.Contains(r.stderr, want) {
			t.Errorf("%s: %v", line, r)
		}
	}
}

func TestAFolderGetsAPictureOfEachModel(t *testing.T) {
	workshop(t)
	for range 2 { // the second time it replaces them
		r := termrast(t, "render solid.obj broken.obj parts --size 40x30 -o new/pictures/")
		names, _ := filepath.Glob("new/pictures/*")
		if r.status != failure || strings.Count(r.stderr, "\n") != 1 || len(names) != 3 {
			t.Fatalf("%v, and the pictures %s", r, names)
		}
	}
	if read(t, "new/pictures/b.png") != succeed(t, "render open.obj --size 40x30 -o -") {
		t.Error("a picture differs from that of the model alone")
	}
	succeed(t, "render parts --turntable --duration 0.2 --size 20x20 -o new")
	read(t, "new/a.gif")

	// The model that names skin.png comes after the one whose picture has that name.
	write(t, "skin.obj", solidOBJ)
	skin := read(t, "skin.png")
	r := termrast(t, "render skin.obj solid.obj painted.obj --size 40x30 -o ./")
	if r.status != failure || !strings.Contains(r.stderr, "painted.obj names it") || read(t, "skin.png") != skin {
		t.Errorf("%v", r)
	}
	read(t, "painted.png")
	// No model that is read names it, but neither did the user.
	if r := termrast(t, "render skin.obj --size 40x30 -o ./"); r.status != failure || read(t, "skin.png") != skin {
		t.Errorf("over another's picture: %v", r)
	}
	if os.Symlink("../solid.obj", "new/solid.png") == nil {
		if r := termrast(t, "render solid.obj -o new/"); r.status != failure || read(t, "solid.obj") != solidOBJ {
			t.Errorf("through a link: %v", r)
		}
	}
}

func TestPictureNamesAreDistinct(t *testing.T) {
	for paths, want := range map[string]string{
		"a.stl b.stl.gz -":          "a b stdin",
		"a.stl A.obj c.obj":         "a.stl A.obj c",
		"m/x/a.stl m/y/a.stl m/b.o": "x_a.stl y_a.stl b",
		"a.stl a.obj a.stl.obj":     "a.stl a.obj a.stl.obj",
		"a a a-2":                   "a a-3 a-2",
	} {
		got := pictureNames(strings.Fields(paths))
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s gives %s, want %s", paths, got, want)
		}
	}
}

func TestSameScaleKeepsProportions(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "large.ply", squarePLY(0, 4, 0, 1))
	write(t, "small.ply", squarePLY(50, 2, 0, 1))
	const flags = "render large.ply small.ply --same-scale --view front --color-by none "
	succeed(t, flags+"--size 100x100 -o out/")
	whole := image.Rect(0, 0, 100, 100)
	large, small := drawn(decode(t, read(t, "out/large.png")), whole), drawn(decode(t, read(t, "out/small.png")), whole)
	sheet := decode(t, succeed(t, flags+"--size 400x200 -o -"))
	left, right := drawn(sheet, image.Rect(0, 0, 200, 165)), drawn(sheet, image.Rect(200, 0, 400, 165))
	for _, ratio := range []float64{float64(large) / float64(small), float64(left) / float64(right)} {
		if math.Abs(ratio-4) > 0.3 {
			t.Errorf("the areas are as %.2f to 1, not 4", ratio)
		}
	}
}

func TestASequenceHasOneCameraAndOneRange(t *testing.T) {
	t.Chdir(t.TempDir())
	// The square moves right by its own width, and its values go on where they left off. The first has only zeros.
	write(t, "step0.ply", squarePLY(0, 1, 0, 0))
	write(t, "step1.ply", squarePLY(1, 1, 0, 5))
	write(t, "step10.ply", squarePLY(2, 1, 5, 10))
	succeed(t, "render . --view front --size 300x150 --shading unlit -o flow.gif")
	loop, err := gif.DecodeAll(strings.NewReader(read(t, "flow.gif")))
	if err != nil || len(loop.Image) != 3 || loop.Delay[0] != 10 {
		t.Fatalf("%v, %v", loop, err)
	}
	lightness := 0
	for i, frame := range loop.Image {
		for k := range 3 {
			if _, _, _, alpha := frame.At(60+90*k, 60).RGBA(); (alpha > 0) != (k == i) {
				t.Errorf("frame %d has the alpha %d in place %d", i, alpha, k)
			}
		}
		now := int(color.GrayModel.Convert(frame.At(60+90*i, 60)).(color.Gray).Y)
		if now < lightness+25 {
			t.Errorf("frame %d has the lightness %d after %d", i, now, lightness)
		}
		lightness = now
		for x := range 300 {
			if frame.At(x, 140) != loop.Image[0].At(x, 140) {
				t.Fatalf("the legend of frame %d differs", i)
			}
		}
	}
	succeed(t, "render . --size 100x100 -o out/")
	if read(t, "out/step1.png") != succeed(t, "render step1.ply --range 0,10 --size 100x100 -o -") {
		t.Error("a folder of pictures does not share the range")
	}
}
