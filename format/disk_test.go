//go:build unix

package format

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func write(name, data string) error { return os.WriteFile(name, []byte(data), 0o700) }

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
	must(t, syscall.Mkfifo("pipe.mtl", 0o600), syscall.Mkfifo("pipe.png", 0o600), write("a.mtl", "newmtl a\nmap_Kd pipe.png\nmap_Ke pipe.png/x.png\n"),
		write("m.obj", "mtllib pipe.mtl\nmtllib a.mtl\nusemtl a\n"+triangleOBJ))
	file, err := Open(t.Context(), "m.obj", Options{})
	must(t, err)
	if want := []string{`"pipe.mtl": not a regular file`, `"pipe.png": not a regular file`, "not found"}; !slices.EqualFunc(file.Warnings, want, strings.HasSuffix) {
		t.Errorf("warnings are %q", file.Warnings)
	}
}

// fakeAssimp puts a script on PATH, and goes to a new folder.
func fakeAssimp(t *testing.T, script string) {
	dir := t.TempDir()
	must(t, write(filepath.Join(dir, "assimp"), "#!/bin/sh\n"+script))
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	t.Chdir(t.TempDir())
	t.Setenv("TMPDIR", t.TempDir())
}

func TestAssimpConverts(t *testing.T) {
	const converted = `{"asset":{"version":"2.0"},"nodes":[{"mesh":0}],
		"meshes":[{"primitives":[{"attributes":{"POSITION":0,"TEXCOORD_0":1},"material":0}]}],
		"materials":[{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}],"textures":[{"source":0}],"images":[{"uri":"C:\\art\\A.png"}],
		"accessors":[{"componentType":5126,"count":3,"type":"VEC3"},{"componentType":5126,"count":3,"type":"VEC2"}]}`
	fakeAssimp(t, `case "$2" in -*) exit 9;; *.fbx) cp converted "$3";; *) exit 8;; esac`)
	must(t, write("converted", converted), write("a.png", pngOf(red)), write("-h.fbx", "x"), write("unnamed", gzipped("Kaydara FBX Binary")))
	for _, name := range []string{"-h.fbx", "unnamed"} {
		file, err := Open(t.Context(), name, Options{})
		must(t, err)
		if m := scene.NewPose(file.Scene).Instances[0].Mesh; file.Format != "FBX" || m.Material.BaseColorMap == nil || !slices.Equal(file.Paths, []string{name, "a.png"}) {
			t.Errorf("%s gives %+v", name, file)
		}
	}
	if left, _ := os.ReadDir(os.TempDir()); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestAMFStandsUpAndIsNotBlack(t *testing.T) {
	fakeAssimp(t, `cp converted "$3"`)
	must(t, write("converted", `{"meshes":[{"primitives":[{"attributes":{"POSITION":0,"COLOR_0":1}}]}],
		"accessors":[{"componentType":5126,"count":3,"type":"VEC3"},{"componentType":5126,"count":3,"type":"VEC4"}]}`))
	if file := mustRead(t, "m.amf", "x", "all zero"); file.Scene.Up != geom.Z || file.meshes()[0].Colors != nil {
		t.Errorf("up is %v and colours are %v", file.Scene.Up, file.meshes()[0].Colors)
	}
}

func TestAssimpFails(t *testing.T) {
	fakeAssimp(t, "echo 'ERROR: Failed to load file: bad chunk'; exit 2")
	wantErrors(t, "m.3ds", map[string]string{"x": "assimp cannot convert it from 3DS: bad chunk"})
	t.Setenv("PATH", "")
	wantErrors(t, "m.dae", map[string]string{"x": "DAE files need the assimp program on PATH: install assimp-utils"})
}

func TestAssimpIsCancelled(t *testing.T) {
	fakeAssimp(t, "echo > started; exec sleep 1000")
	must(t, syscall.Mkfifo("started", 0o600))
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = os.ReadFile("started")
		cancel()
	}()
	if _, err := Read(ctx, strings.NewReader("x"), "m.fbx", Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("error is %v", err)
	}
}

func TestAssimpHasALimitOnMemory(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has the limit")
	}
	fakeAssimp(t, `until [ "$(ulimit -d)" -le 1048576 ] 2>&-; do :; done; echo 'ERROR: std::bad_alloc'; exit 1`)
	wantErrors(t, "m.3ds", map[string]string{"x": "assimp cannot convert it from 3DS: it ran out of memory, with a limit of 1024 MiB"})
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
