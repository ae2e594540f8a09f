package main

import (
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func decode(t *testing.T, data string) image.Image {
	t.Helper()
	picture, err := png.Decode(strings.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

// drawn counts the pixels of an area that differ from the picture's corner.
func drawn(picture image.Image, area image.Rectangle) (n int) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if picture.At(x, y) != picture.At(0, 0) {
				n++
			}
		}
	}
	return n
}

func TestEveryWayToAPNGGivesOnePicture(t *testing.T) {
	workshop(t)
	const view = " --size 64x48 --eye 5,4,9"
	want := succeed(t, "render solid.obj -o -"+view)
	if picture := decode(t, want); picture.Bounds().Max != image.Pt(64, 48) || picture.At(0, 0) != (color.NRGBA{}) ||
		drawn(picture, picture.Bounds()) < 100 {
		t.Errorf("the picture is %v, with the corner %v, or it is blank", picture.Bounds(), picture.At(0, 0))
	}
	for _, line := range []string{"render solid.obj", "solid.obj", "render -", "bench solid.obj --frames 3"} {
		write(t, "out.PNG", "old")
		if succeed(t, line+view+" -o out.PNG"); read(t, "out.PNG") != want {
			t.Errorf("termrast %s gives another picture", line)
		}
	}
	if got := decode(t, succeed(t, "solid.obj -o - --background #102030"+view)).At(0, 0); got != (color.RGBA{16, 32, 48, 255}) {
		t.Errorf("the background is %v", got)
	}
}

func TestBenchReportsItsFrames(t *testing.T) {
	workshop(t)
	got := parse[timings](t, succeed(t, "bench solid.obj --json --frames 4 --size 400x300 --aa 2"))
	if got.Frames != 4 || got.Width != 400 || got.Mean <= 0 || got.Mean > got.Slowest || got.Mean < got.Fastest {
		t.Errorf("got %+v", got)
	}
}

func TestAPipeGetsGlyphsColoursAndNewlines(t *testing.T) {
	workshop(t)
	colours := regexp.MustCompile("\x1b\\[[0-9;]*m")
	for line, rows := range map[string]int{
		"": 24, "solid.obj --size 30x9": 9, "render solid.obj --size 60x20 --sheet": 20, "parts --size 40x8": 8,
		"demo cube": 24, "demo lines --size 720x405": 24,
	} {
		got := succeed(t, line)
		if plain := colours.ReplaceAllString(got, ""); plain == got || strings.ContainsAny(plain, "\x1b\r") ||
			strings.Count(plain, "\n") != rows {
			t.Errorf("termrast %s: want %d coloured rows, got %q", line, rows, plain)
		}
	}
}

func TestGIFIsATurntable(t *testing.T) {
	workshop(t)
	succeed(t, "render solid.obj -o out.gif --size 48x36 --duration 1 --fps 10")
	g, err := gif.DecodeAll(strings.NewReader(read(t, "out.gif")))
	if err != nil {
		t.Fatal(err)
	}
	if len(g.Image) != 10 || g.Delay[0] != 10 || g.LoopCount != 0 || g.Config.Width != 48 {
		t.Errorf("%d frames, %d wide, with delays %v and loop count %d", len(g.Image), g.Config.Width, g.Delay, g.LoopCount)
	}
}

func TestContactSheetGoesOnAfterABadFile(t *testing.T) {
	workshop(t)
	r := termrast(t, "render broken.obj parts --size 450x150 -o out.png")
	if r.status != failure || strings.Count(r.stderr, "\n") != 1 {
		t.Error(r)
	}
	sheet := decode(t, read(t, "out.png"))
	for x := 0; x < 450; x += 150 {
		if picture, label := drawn(sheet, image.Rect(x, 0, x+150, 110)), drawn(sheet, image.Rect(x, 115, x+150, 150)); picture < 500 ||
			label < 200 {
			t.Errorf("the tile at %d has %d pixels of picture and %d of label", x, picture, label)
		}
	}
	if before, r := read(t, "out.png"), termrast(t, "render broken.obj gone.obj -o out.png"); r.status != failure || read(t, "out.png") != before {
		t.Errorf("a sheet of errors alone replaces the picture: %v", r)
	}
	text := termrast(t, "render parts/a.obj parts/b.obj parts/c.obj --colors none --size 120x20").stdout
	if !regexp.MustCompile(`\n +a\.obj +b\.obj +c\.obj *\n$`).MatchString(text) {
		t.Errorf("the labels are wrong in\n%s", text)
	}
}

func TestDemosSavePictures(t *testing.T) {
	for _, name := range []string{"lines", "triangles", "cube"} {
		line := "demo " + name + " --size 72x40 -o - --seed"
		first := succeed(t, line, "1")
		if picture := decode(t, first); picture.Bounds().Dx() != 72 || drawn(picture, picture.Bounds()) < 200 ||
			first == succeed(t, line, "2") {
			t.Errorf("%s is blank, has the wrong size or ignores its seed", name)
		}
	}
}

func TestContactSheetSparesWhatMayBeAnUnreadModelsTexture(t *testing.T) {
	workshop(t)
	write(t, "painted.obj", "f 7 8 9\n"+read(t, "painted.obj"))
	const sheet = "render painted.obj solid.obj --size 80x40 -o "
	skin := read(t, "skin.png")
	if r := termrast(t, sheet+"skin.png"); r.status != failure || !strings.Contains(r.stderr, "may be a texture of painted.obj") ||
		read(t, "skin.png") != skin {
		t.Errorf("the texture is not safe: %v", r)
	}
	// An earlier sheet can be replaced, and so can what is no picture.
	for _, old := range []string{succeed(t, "solid.obj --size 8x8 -o -"), ""} {
		write(t, "out.png", old)
		if r := termrast(t, sheet+"out.png"); read(t, "out.png") == old {
			t.Error(r)
		}
	}
}

func TestAnEmptyPictureIsExplained(t *testing.T) {
	workshop(t)
	write(t, "flat.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
	if r := termrast(t, "flat.obj --sheet -o out.png"); r.stderr != "" {
		t.Errorf("only some views are empty: %v", r)
	}
	for line, want := range map[string]string{
		"--eye 9,9,9 --target 20,20,20 -o out.png --background white": "the picture is empty",
		"--eye 1e9,1e9,1e9":           "the picture is empty",
		"--hide * -o out.gif --fps 1": "the picture is empty",
		"--hide * --sheet":            "the picture is empty",
		"--hide * --sheet -o out.png --size 300x200 --background white": "the picture is empty",
		"--hide * solid.obj":            "the picture is empty",
		"--hide * solid.obj -o out.gif": "the picture is empty",
		"--section x=5 -o -":            "misses the model, which goes from x=0 to 2",
	} {
		if r := termrast(t, "solid.obj --size 40x30 "+line); r.status != success || !strings.Contains(r.stderr, want) {
			t.Errorf("%s: want %q, got %v", line, want, r)
		}
	}
}

func TestLabelsKeepTheNamesThatDiffer(t *testing.T) {
	for paths, want := range map[string]string{
		"a/cloud/7000/cloud.ply a/cloud/30000/cloud.ply b/cloud/7000/cloud.ply": "a/7000 a/30000 b/7000",
		"m.ply a/m.ply":       "m.ply a",
		"a/m.ply b/m.ply c.x": "a/m.ply b/m.ply c.x",
	} {
		if got := filepath.ToSlash(strings.Join(withoutSharedNames(strings.Fields(paths)), " ")); got != want {
			t.Errorf("%s: got %s, want %s", paths, got, want)
		}
	}
}

func TestAFlagThatChangesNothingIsNamed(t *testing.T) {
	workshop(t)
	write(t, "slide.gltf", `{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],
		"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],"bufferViews":[{"buffer":0,"byteLength":36}],
		"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"},
			{"bufferView":0,"byteOffset":8,"componentType":5126,"count":2,"type":"SCALAR"},
			{"bufferView":0,"componentType":5126,"count":2,"type":"VEC3"}],
		"animations":[{"samplers":[{"input":1,"output":2}],"channels":[{"sampler":0,"target":{"node":0,"path":"translation"}}]}],
		"buffers":[{"byteLength":36,"uri":"slide.bin"}]}`)
	const zero, one = "\x00\x00\x00\x00", "\x00\x00\x80\x3f"
	write(t, "slide.bin", zero+zero+zero+one+zero+zero+zero+one+zero)
	for line, want := range map[string]string{
		"solid.obj --time 1":                      "--time changes nothing",
		"solid.obj --range 0,1":                   "--color-by",
		"solid.obj --colormap heat":               "--color-by",
		"solid.obj --range 0,1 --color-by height": "",
		"slide.gltf --animation 0":                "without --time",
		"slide.gltf --animation 0 --time 0.5":     "",
		"slide.gltf --animation 0 -o out.gif":     "",
	} {
		if r := termrast(t, "--size 40x30 "+line); r.status != success || !strings.Contains(r.stderr, want) || want == "" && r.stderr != "" {
			t.Errorf("%s: want %q, got %v", line, want, r)
		}
	}
}
