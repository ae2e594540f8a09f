//go:build unix

package format

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func write(name, data string) error { return os.WriteFile(name, []byte(data), 0o700) }

// enter writes the files to a new folder, and goes there.
func (f folder) enter(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, data := range f {
		must(t, os.MkdirAll(filepath.Dir(name), 0o700), write(name, data))
	}
}

func openDisk(t *testing.T, path string) *File {
	t.Helper()
	file, err := Open(t.Context(), path, Options{})
	must(t, err)
	return file
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("error is %v, want %q", err, want)
	}
}

func wantDiskError(t *testing.T, path, want string) {
	t.Helper()
	_, err := Open(t.Context(), path, Options{})
	wantError(t, err, want)
}

func TestAPipeAsTheModel(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, syscall.Mkfifo("pipe", 0o600))
	written := make(chan error)
	go func() { written <- write("pipe", triangleOBJ) }()
	file, err := Open(t.Context(), "pipe", Options{})
	must(t, err, <-written)
	wantShape(t, file, 1, 2)
}

func TestAPipeAsACompanion(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, syscall.Mkfifo("pipe.mtl", 0o600), syscall.Mkfifo("pipe.png", 0o600),
		write("a.mtl", "newmtl a\nmap_Kd pipe.png\nmap_Ke pipe.png/x.png\n"),
		write("m.obj", "mtllib pipe.mtl\nmtllib a.mtl\nusemtl a\n"+triangleOBJ))
	file, err := Open(t.Context(), "m.obj", Options{})
	must(t, err)
	if want := []string{`"pipe.mtl": not a regular file`, `"pipe.png": not a regular file`,
		"not found"}; !slices.EqualFunc(file.Warnings, want, strings.HasSuffix) {
		t.Errorf("warnings are %q", file.Warnings)
	}
}

func TestFileNamesThatAreNotUTF8(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := write("\xe4\xf3\xe1.png", pngOf(red)); err != nil {
		t.Skip(err)
	}
	must(t, write("m.mtl", "newmtl a\nmap_Kd C:\\maps\\\xe4\xf3\xe1.png"), write("m.obj", "usemtl a\n"+triangleOBJ))
	if file, err := Open(t.Context(), "m.obj", Options{}); err != nil || len(file.Warnings) > 0 || len(file.Paths) != 3 {
		t.Errorf("got %+v, %v", file, err)
	}
}

func TestAFileCutOffWhileItIsRead(t *testing.T) {
	folder{"m.obj": strings.Repeat(corners, 200_000)}.enter(t)
	_, err := Open(t.Context(), "m.obj", Options{Progress: func(float64) { _ = os.Truncate("m.obj", 10) }})
	wantError(t, err, "cut short while it was being read")
}

func TestVTKPiecesKeepToTheFolder(t *testing.T) {
	const piece = "# vtk DataFile Version 3.0\n\nASCII\nDATASET POLYDATA\nPOINTS 3 float\n0 0 0 1 0 0 0 1 0\nPOLYGONS 1 4\n3 0 1 2\n"
	folder{"run/own.vtk": piece, "private.vtk": piece}.enter(t)
	here, err := filepath.EvalSymlinks(os.Getenv("PWD"))
	must(t, err, os.Symlink("../private.vtk", "run/link.vtk"))
	for name, allowed := range map[string]bool{
		"own.vtk": true, here + "/run/own.vtk": true, "../private.vtk": false, here + "/private.vtk": false, "link.vtk": false,
	} {
		must(t, write("run/all.pvd", `<VTKFile type="Collection"><Collection><DataSet file="`+name+`"/></Collection></VTKFile>`))
		if allowed {
			openDisk(t, "run/all.pvd")
		} else {
			wantDiskError(t, "run/all.pvd", "outside the model's folder")
		}
	}
}

func TestRootWidensTheSearch(t *testing.T) {
	folder{"a/m.obj": "usemtl a\n" + triangleOBJ, "a/m.mtl": "newmtl a\nmap_Kd ../art/p.png", "art/p.png": pngOf(red)}.enter(t)
	if w := openDisk(t, "a/m.obj").Warnings; len(w) != 1 ||
		!strings.Contains(w[0], `"../art/p.png": not found near the model, and its path is refused`) {
		t.Errorf("warnings are %q", w)
	}
	file, err := Open(t.Context(), "a/m.obj", Options{Root: "."})
	if err != nil || len(file.Warnings) > 0 || !slices.ContainsFunc(file.Paths,
		func(p string) bool { return strings.HasSuffix(p, "art/p.png") }) {
		t.Errorf("got %+v, %v", file, err)
	}
}

func TestNamesFindsEveryPicture(t *testing.T) {
	const gltf = `{"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],"accessors":[{"componentType":5126,"count":3,"type":"VEC3"}],
		"images":[{"uri":"maps\/caf\u00e9%20noir.png"}],"extensions":{"X":{"uri":"odd.GIF"}}}`
	mtl := "newmtl unused\n"
	for i := range 5000 {
		mtl += fmt.Sprintf("map_Kd %d.png\n", i)
	}
	mtl += "map_Ns -bm 2 two words.png\nrefl C:\\art\\CASE.png\nmap_Ka ../private/p.png\ndisp link.png\nmap_Ks t.<UDIM>.png\n"
	files := folder{"d/m.obj": "mtllib m.mtl\nmtllib ../far.mtl\nmaplib old.png\nmap_Kd stray.png\n" +
		triangleOBJ, "d/m.mtl": mtl, "d/m.gltf": gltf, "far.mtl": "map_Kd far.png"}
	named := map[string][]string{
		"d/m.obj": {"d/4999.png", "d/two words.png", "d/case.png", "private/p.png", "linked.png", "d/t.1002.png", "far.png",
			"d/old.png", "d/stray.png"},
		"d/m.gltf": {"d/maps/caf\u00e9 noir.png", "d/odd.gif"},
	}
	others := []string{"d/other.png", "thumbs/4999.png", "thumbs/odd.gif"}
	for _, name := range slices.Concat(named["d/m.obj"], named["d/m.gltf"], others) {
		files[name] = "x"
	}
	files.enter(t)
	must(t, os.Symlink("../linked.png", "d/link.png"))
	for model, names := range named {
		file := openDisk(t, model)
		for _, name := range append(names, model) {
			if !file.Names(name) {
				t.Errorf("%s does not name %s", model, name)
			}
		}
		if i := slices.IndexFunc(others, file.Names); i >= 0 {
			t.Errorf("%s names %s", model, others[i])
		}
	}
	for model, name := range map[string]string{"d/m.obj": "d/4999.png", "d/m.gltf": "d/odd.gif"} {
		file, err := Read(t.Context(), strings.NewReader(files[model]), "standard input", Options{})
		must(t, err)
		if !file.Names(name) || file.Names("d/other.png") || file.Unlisted != (model == "d/m.obj") {
			t.Errorf("as a stream, %s names %s: %v; unlisted: %v", model, name, file.Names(name), file.Unlisted)
		}
	}
}

func TestMaterialFilesPastTheLimitAreUnlisted(t *testing.T) {
	var obj strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&obj, "mtllib %d.mtl\n", i)
	}
	file, err := folder{"m.obj": obj.String() + triangleOBJ}.open(t, "m.obj")
	if err != nil || !file.Unlisted {
		t.Errorf("got %+v, %v", file, err)
	}
}
