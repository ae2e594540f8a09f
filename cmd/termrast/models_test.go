package main

import (
	"archive/zip"
	"encoding/base64"
	binaryenc "encoding/binary"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/termrast/cmd/termrast/internal/facts"
)

// skinned is a triangle with the material "skin" of paint.mtl.
const skinned = "mtllib paint.mtl\nusemtl skin\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"

// triangleGLTF returns a triangle that faces +Z, with a material and more members for the document.
func triangleGLTF(material, more string) string {
	data, _ := binaryenc.Append(nil, binaryenc.LittleEndian, []float32{0, 0, 0, 1, 0, 0, 0, 1, 0})
	return `{"asset":{"version":"2.0"},"scenes":[{"nodes":[0,1]}],
"nodes":[{"mesh":0},{"camera":0,"translation":[0.3,0.3,-2],"rotation":[0,1,0,0]}],
"cameras":[{"name":"Behind","type":"perspective","perspective":{"yfov":1,"znear":0.1}}],"materials":[` + material + `],
"meshes":[{"primitives":[{"attributes":{"POSITION":0},"material":0}]}],"bufferViews":[{"buffer":0,"byteLength":36}],
"buffers":[{"byteLength":36,"uri":"data:application/octet-stream;base64,` + base64.StdEncoding.EncodeToString(data) + `"}],
"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"}]` + more + `}`
}

func zipOf(t *testing.T, files map[string]string) string {
	var archive strings.Builder
	w := zip.NewWriter(&archive)
	for name, content := range files {
		entry, err := w.Create(name)
		if err == nil {
			_, err = io.WriteString(entry, content)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return archive.String()
}

func TestNoOutputReplacesWhatAModelNames(t *testing.T) {
	workshop(t)
	skin := read(t, "skin.png")
	write(t, "paint.mtl", "newmtl skin\nmap_Ns skin.png\n")
	write(t, "lid.obj", "o lid\n"+solidOBJ)
	write(t, "a.gltf", triangleGLTF(`{"extensions":{"KHR_materials_clearcoat":{"clearcoatTexture":{"index":0}}}}`,
		`,"textures":[{"source":0}],"images":[{"uri":"skin.png"}]`))
	for line, stdin := range map[string]string{
		"render painted.obj": "", "render a.gltf": "", "render painted.obj solid.obj": "", "bench painted.obj --frames 1": "",
		"render painted.obj lid.obj --only lid": "", "render -": skinned, "- --aa 1": read(t, "a.gltf"),
	} {
		cmd := command(binary, strings.Fields(line+" --size 20x20 -o skin.png")...)
		cmd.Stdin = strings.NewReader(stdin)
		if r := finish(t, cmd); r.status != failure || !strings.Contains(r.stderr, "cannot write skin.png") || read(t, "skin.png") != skin {
			t.Fatalf("termrast %s: %v", line, r)
		}
	}
	succeed(t, "render solid.obj --size 20x20 -o skin.png")
	if read(t, "skin.png") == skin {
		t.Error("a picture that no model names was not replaced")
	}
}

func TestRootWidensWhereTexturesMayLie(t *testing.T) {
	workshop(t)
	write(t, "deep/er/m.obj", skinned)
	write(t, "deep/er/paint.mtl", "newmtl skin\nmap_Kd ../../skin.png\n")
	for flags, want := range map[string]int{"": 0, "--root deep": 0, "--root .": 1} {
		if got := parse[facts.Summary](t, termrast(t, "info --json deep/er/m.obj "+flags).stdout); len(got.Textures) != want {
			t.Errorf("with %q the textures are %v", flags, got.Textures)
		}
	}
	if r := termrast(t, "info solid.obj --root absent"); r.status != wrongCall {
		t.Error(r)
	}
}

func TestCullingFollowsTheMaterialUnlessTold(t *testing.T) {
	workshop(t)
	write(t, "one.gltf", triangleGLTF(`{}`, ""))
	write(t, "two.gltf", triangleGLTF(`{"doubleSided":true}`, ""))
	for line, shows := range map[string]bool{
		"one.gltf --view back": false, "one.gltf --view back --cull auto": false, "one.gltf --view back --cull none": true,
		"two.gltf --view back": true, "two.gltf --view back --cull back": false, "painted.obj --view back": true,
		"one.gltf --camera behind": false, "two.gltf --camera 0": true,
	} {
		picture := decode(t, termrast(t, line+" --size 40x40 -o -").stdout)
		if got := drawn(picture, picture.Bounds()); got > 50 != shows {
			t.Errorf("termrast %s draws %d pixels", line, got)
		}
	}
	if got := succeed(t, "info --json one.gltf"); !strings.Contains(got, `"cameras":[{"name":"Behind"}]`) {
		t.Error(got)
	}
}

func TestAZipIsBrowsedLikeAFolder(t *testing.T) {
	workshop(t)
	write(t, "empty/pack.zip", zipOf(t, map[string]string{"p10.obj": solidOBJ, "p2.obj": openOBJ, "notes.txt": ""}))
	write(t, "empty/other.zip", zipOf(t, map[string]string{"notes.txt": ""}))
	for _, arg := range []string{"empty/pack.zip", "empty"} {
		var got []string
		for line := range strings.Lines(succeed(t, "info --json "+arg)) {
			summary := parse[facts.Summary](t, line)
			got = append(got, fmt.Sprint(filepath.Base(summary.File), " ", summary.Triangles))
		}
		if want := []string{"p2.obj 3", "p10.obj 4"}; !slices.Equal(got, want) {
			t.Errorf("%s holds %q", arg, got)
		}
	}
	if r := termrast(t, "info empty/other.zip solid.obj"); r.status != failure || !strings.Contains(r.stdout, "Volume") {
		t.Error(r)
	}
}

func TestAVerdictLeavesOutNoModelOfAZip(t *testing.T) {
	workshop(t)
	write(t, "old.zip", zipOf(t, map[string]string{"a.obj": solidOBJ, "b.obj": solidOBJ}))
	write(t, "new.zip", zipOf(t, map[string]string{"a.obj": solidOBJ, "b.obj": openOBJ}))
	if r := termrast(t, "diff old.zip new.zip"); !strings.Contains(r.stderr, `"old.zip/a.obj"`) {
		t.Error(r)
	}
	write(t, "new.bin", read(t, "new.zip")) // as from a pipe, it is not known for an archive until it is read
	for line, want := range map[string]status{
		"diff --check old.zip new.zip":             failure,
		"diff --check old.zip/b.obj new.zip/b.obj": different,
		"info --check new.zip":                     notWatertight,
		"info --check new.bin":                     failure,
	} {
		if r := termrast(t, line); r.status != want || want == failure && !strings.Contains(r.stderr, "holds 2 models") {
			t.Errorf("%s: %v", line, r)
		}
	}
}
