package format

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func zipped(files folder) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for name, data := range files {
		member, _ := w.Create(name) // a buffer cannot fail
		_, _ = io.WriteString(member, data)
	}
	_ = w.Close()
	return out.String()
}

func TestZipOfAModelAndItsTextures(t *testing.T) {
	const obj, mtl = "mtllib m.mtl\nusemtl a\nvt 0 0\n" + corners + "f 1/1 2/1 3/1\n", "newmtl a\nmap_Kd C:\\art\\Caf\xe9.png\n"
	picture := pngOf(red)
	for name, files := range map[string]folder{
		"flat":          {"m.obj": obj, "m.mtl": mtl, "café.png": picture, "__MACOSX/._m.obj": "x", "._m.obj": "x"},
		"nested":        {"source/m.zip": zipped(folder{"m.obj": obj, "m.mtl": mtl}), "textures/café.png": picture},
		"zipped maps":   {"m.obj": obj, "m.mtl": mtl, "maps.zip": zipped(folder{"4k/café.png": picture})},
		"from Windows":  {`d\m.obj`: obj, `d\m.mtl`: mtl, "d\\caf\x82.png": picture},
		"same bytes":    {"m.obj": obj, "m.mtl": mtl, "caf\xe9.png": picture},
		"renamed JPEG":  {"m.obj": obj, "m.mtl": "newmtl a\nmap_Kd a.jpg\n", "textures/a.jpeg": picture},
		"converted TGA": {"m.obj": obj, "m.mtl": "newmtl a\nmap_Kd a.tga\n", "textures/a.tga.png": picture},
		"unsafe places": {"../m.obj": obj, "/m.mtl": mtl, "a/b/c/café.png": picture},
	} {
		file := folder{"pack.zip": zipped(files), "café.png": pngOf(blue)}.mustOpen(t, "pack.zip")
		m := file.meshes()[0].Material.BaseColorMap
		if m == nil || m.Texture.Image.NRGBAAt(0, 0) != red || !slices.Equal(file.Paths, []string{"pack.zip"}) {
			t.Errorf("%s: the map is %v and the paths are %q", name, m, file.Paths)
		}
	}
}

func TestZipIsBrowsedLikeAFolder(t *testing.T) {
	pack := filepath.Join(t.TempDir(), "pack.zip")
	files := folder{"a.fbx": "x", "d/b.stl": asciiSquare, "in.zip": zipped(folder{"c.obj.gz": gzipped(triangleOBJ)}), "notes.txt": "x"}
	if err := os.WriteFile(pack, []byte(zipped(files)), 0o600); err != nil {
		t.Fatal(err)
	}
	paths, err := List(t.Context(), pack)
	want := []string{filepath.Join(pack, "a.fbx"), filepath.Join(pack, "d/b.stl"), filepath.Join(pack, "in.zip/c.obj.gz")}
	if err != nil || !slices.Equal(paths, want) {
		t.Fatalf("got %q, %v", paths, err)
	}
	for path, format := range map[string]string{paths[1]: "STL", paths[2]: "OBJ", filepath.Join(pack, "in.zip"): "OBJ", pack: "STL"} {
		file, err := Open(t.Context(), path, Options{})
		if err != nil || file.Format != format || !file.Names(pack) || (len(file.Warnings) == 1) != (path == pack) {
			t.Errorf("%s gives %+v, %v", path, file, err)
		}
	}
	if _, err := Open(t.Context(), filepath.Join(pack, "none.obj"), Options{}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing member gives %v", err)
	}
}

func TestZipsThatAreRefused(t *testing.T) {
	deep, whole := zipped(folder{"m.obj": triangleOBJ}), zipped(folder{"m.obj": triangleOBJ})
	for range 10 {
		deep = zipped(folder{"in.zip": deep})
	}
	bomb := zipped(folder{"m.obj": strings.Repeat("\n", 12<<20)})
	wantErrors(t, "m.zip", map[string]string{
		bomb:                               "m.obj: it unpacks past the limit",
		zipped(folder{"in.zip": bomb}):     "in.zip/m.obj: it unpacks past the limit",
		deep:                               "its zip archives are nested past the limit",
		whole[:40]:                         "byte 40: the zip archive ends without a sound directory",
		zipped(folder{"in.zip": "damage"}): "in.zip: ",
		zipped(folder{"a.pdf": "x"}):       `the zip archive holds no model, only 1 file such as "a.pdf"`,
		zipped(folder{"a.usdz": "x"}):      "this is a USD",
		zipped(nil):                        "the zip archive is empty",
	})
}
