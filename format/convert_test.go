//go:build unix

package format

import (
	"context"
	"errors"
	"image/color"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/termrast/format/internal/sandbox"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// fakeAssimp puts a script on PATH, and goes to a new folder of files, which the script finds in $HERE.
func fakeAssimp(t *testing.T, script string, files folder) {
	dir := t.TempDir()
	must(t, write(filepath.Join(dir, "assimp"), "#!/bin/sh\n"+script))
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	files.enter(t)
	here, err := os.Getwd()
	must(t, err)
	t.Setenv("HERE", here)
	t.Setenv("TMPDIR", t.TempDir())
}

// fakeOutput makes assimp give a glTF document for every file.
func fakeOutput(t *testing.T, document string, files folder) {
	files["converted"] = document
	fakeAssimp(t, `cp "$HERE/converted" "$3"`, files)
}

func wantNothingLeft(t *testing.T) {
	t.Helper()
	if left, _ := os.ReadDir(os.TempDir()); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

const triangleAccessors = `"accessors":[{"componentType":5126,"count":3,"type":"VEC3"},{"componentType":5126,"count":3,"type":"VEC2"},
	{"componentType":5126,"count":3,"type":"VEC4"}]}`

func TestAssimpGetsAPrivateCopy(t *testing.T) {
	const converted = `{"nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":0,"TEXCOORD_0":1},"material":0}]}],
		"materials":[{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}],
		"textures":[{"source":0}],"images":[{"uri":"C:\\art\\A.png"}],`
	files := folder{
		"converted": converted + triangleAccessors, "a.png": pngOf(red), "gloss.png": "x",
		"-h.fbx": "\x09\x00gloss.png\x00", "m.FBX.gz": gzipped("x"), "pack.zip": zipped(folder{"m.fbx": "x", "maps/a.png": pngOf(red)}),
	}
	fakeAssimp(t, `[ "$(ls "$(dirname "$2")")" = model.fbx ] && cp "$HERE/converted" "$3"`, files)
	for _, name := range []string{"-h.fbx", "m.FBX.gz", "pack.zip"} {
		file := openDisk(t, name)
		if m := file.meshes()[0]; file.Format != "FBX" || m.Material.BaseColorMap == nil || m.Material.SingleSided {
			t.Errorf("%s gives %+v", name, file)
		}
	}
	if file := openDisk(t, "-h.fbx"); !file.Names("gloss.png") || !file.Unlisted || !slices.Equal(file.Paths, []string{"-h.fbx", "a.png"}) {
		t.Errorf("got %+v", file)
	}
	wantNothingLeft(t)
}

func TestOnlyAnExtensionRunsAConverter(t *testing.T) {
	files := folder{"m.stl": "<X3D></X3D>", "m": "Kaydara FBX Binary", "m.3mf": zipped(folder{"m.fbx": "x"}), "m.fbx": "x"}
	fakeAssimp(t, `echo > "$HERE/ran"`, files)
	wantDiskError(t, "m.stl", "its content is X3D, which is converted only from a file whose name ends in .x3d")
	wantDiskError(t, "m", "its content is FBX")
	wantDiskError(t, "m.3mf", "only from an archive whose name ends in .zip")
	_, err := OpenFS(t.Context(), os.DirFS("."), "m.fbx", Options{})
	wantError(t, err, "no converter runs")
	if _, err := os.Stat("ran"); err == nil {
		t.Error("assimp ran")
	}
}

func TestAFileThatLinksIsConfined(t *testing.T) {
	const mesh = `{"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],` + triangleAccessors
	files := folder{"d/own.lws": "sub/part", "d/sub/part": mesh, "private": mesh, "d/up.lws": "../private", "d/link.lws": "link"}
	fakeAssimp(t, `cat "$(dirname "$2")/$(cat "$2")" > "$3"`, files)
	must(t, os.Symlink("../private", "d/link"))
	if !sandbox.CanConfine() {
		wantDiskError(t, "d/own.lws", "can make assimp read any file")
		return
	}
	openDisk(t, "d/own.lws")
	wantDiskError(t, "d/up.lws", "assimp cannot convert")
	wantDiskError(t, "d/link.lws", "assimp cannot convert")
	_, err := Open(t.Context(), "d/up.lws", Options{Root: "."})
	must(t, err)
}

func TestConvertedFilesKeepTheirFrame(t *testing.T) {
	const turned = `{"nodes":[{"mesh":0,"matrix":[0.001,0,0,0, 0,0,-0.001,0, 0,0.001,0,0, 0,0,0,1]}],`
	const binaryFBX = "GlobalSettings S\x06\x00\x00\x00UpAxisS\x03\x00\x00\x00intI\x00\x00\x00\x00" +
		"S\x0f\x00\x00\x00UnitScaleFactorS\x00\x00\x00\x00D\x00\x00\x00\x00\x00\x00\x59\x40"
	const textFBX = `GlobalSettings: { P: "UpAxis", "int", "Integer", "",2` + "\r\n" + `P: "UpAxisSign", "int", "Integer", "",-1` + "\n" +
		`P: "UnitScaleFactor", "double", "Number", "",2.54`
	files := folder{"m.dae": "x", "m.3ds": "x", "m.dxf": "9\n$INSUNITS\n 70\n  2\n", "binary.fbx": binaryFBX, "text.fbx": textFBX}
	fakeOutput(t, turned+`"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],`+triangleAccessors, files)
	for name, want := range map[string]string{"m.dae": "z mm", "m.3ds": "z ", "m.dxf": "z ft", "binary.fbx": "x m", "text.fbx": "-z in"} {
		s := openDisk(t, name).Scene
		if p := geom.V(1, 2, 3); s.Up.String()+" "+s.Unit != want || s.Nodes[0].Transform.Point(p).Sub(p).Len() > 1e-6 {
			t.Errorf("%s is %v up in %q with root %v, want %s", name, s.Up, s.Unit, s.Nodes[0].Transform, want)
		}
	}
}

func TestFormatsThatAssimpDoesNotTurnStandUp(t *testing.T) {
	files := folder{"m.smd": "x", "m.cob": "x", "m.hmp": "x", "m.ms3d": "x", "bare.ogex": "x",
		"m.ogex": `Metric (key = "distance") {float {0.01}} Metric(key="up"){string{"y"}}`}
	fakeOutput(t, `{"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],`+triangleAccessors, files)
	for name, want := range map[string]string{"m.smd": "z ", "m.cob": "z ", "m.hmp": "z ", "m.ms3d": "y ", "bare.ogex": "z m", "m.ogex": "y cm"} {
		if s := openDisk(t, name).Scene; s.Up.String()+" "+s.Unit != want {
			t.Errorf("%s is %v up in %q, want %s", name, s.Up, s.Unit, want)
		}
	}
}

func TestAMFStandsUpAndIsNotBlack(t *testing.T) {
	fakeOutput(t, `{"meshes":[{"primitives":[{"attributes":{"POSITION":0,"COLOR_0":2}}]}],`+triangleAccessors,
		folder{"m.amf": `<amf unit="inch">`})
	if file := openDisk(t, "m.amf"); file.Scene.Up != geom.Z || file.Scene.Unit != "in" || file.meshes()[0].Colors != nil {
		t.Errorf("up is %v, the unit %q and the colours %v", file.Scene.Up, file.Scene.Unit, file.meshes()[0].Colors)
	}
}

func TestOnlyAnInventedMaterialIsDropped(t *testing.T) {
	const mesh = `{"meshes":[{"primitives":[{"attributes":{"POSITION":0},"material":0}]}],`
	material := func(name, color string) string {
		return mesh + `"materials":[{"name":"` + name + `","pbrMetallicRoughness":{"baseColorFactor":[` + color + `]}}],` + triangleAccessors
	}
	grey := material("DefaultMaterial", "0.6,0.6,0.6,1")
	files := folder{
		"none.fbx": grey, "none.3ds": material("%%%DEFAULT", "0.3,0.3,0.3,1"), "own.nff": grey,
		"own.fbx": material("steel", "0.6,0.6,0.6,1"), "own.dae": material("DefaultMaterial", "1,0,0,1"),
	}
	fakeAssimp(t, `cp "$2" "$3"`, files)
	for name := range files {
		if m := openDisk(t, name).meshes()[0].Material; (m == nil) != strings.HasPrefix(name, "none") {
			t.Errorf("%s has material %+v", name, m)
		}
	}
}

func TestOpacityThatAssimpLosesInGLTF(t *testing.T) {
	const converted = `{"meshes":[{"primitives":[{"attributes":{"POSITION":0},"material":0}]}],
		"materials":[{"name":"a b","alphaMode":"BLEND"}],`
	script := `case $4 in -fobj) printf 'newmtl a b\nd 0.25\nnewmtl c\nd 1\n' > "${3%obj}mtl";; *) cp "$HERE/converted" "$3";; esac`
	fakeAssimp(t, script, folder{"converted": converted + triangleAccessors, "m.dae": "x"})
	if c := openDisk(t, "m.dae").meshes()[0].Material.BaseColor; c[3] != 0.25 {
		t.Errorf("the colour is %v", c)
	}
}

func TestAnAlphaChannelIsOpacityOnlyIfTheFileSaysSo(t *testing.T) {
	const converted = `{"meshes":[{"primitives":[{"attributes":{"POSITION":0,"TEXCOORD_0":1},"material":0}]}],"textures":[{"source":0}],
		"materials":[{"name":"a","pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}],"images":[{"uri":"a.png"}],`
	files := folder{
		"converted": converted + triangleAccessors, "a.png": pngOf(red, color.NRGBA{}),
		"leaf.dae": "newmtl a\nmap_d a.png\n", "wall.dae": "newmtl a\n",
	}
	fakeAssimp(t, `case $4 in -fobj) cp "$2" "${3%obj}mtl";; *) cp "$HERE/converted" "$3";; esac`, files)
	for name, want := range map[string]scene.AlphaMode{"leaf.dae": scene.Blend, "wall.dae": scene.Opaque} {
		if got := openDisk(t, name).meshes()[0].Material.AlphaMode; got != want {
			t.Errorf("%s has mode %v, want %v", name, got, want)
		}
	}
}

func TestAnExportThatFailsWithoutACause(t *testing.T) {
	fakeAssimp(t, `printf 'Failed to write file\nERROR: \n'; exit 1`, folder{"m.dae": "x"})
	wantDiskError(t, "m.dae", "assimp cannot convert it: it read the file, but failed to write it")
}

func TestConvertersThatFailOrAreMissing(t *testing.T) {
	fakeAssimp(t, "echo 'ERROR: Failed to load file: bad chunk'; exit 2", folder{"m.3ds": "x", "m.step": "x", "m.scad": "x"})
	wantDiskError(t, "m.3ds", "assimp cannot convert it: bad chunk")
	wantNothingLeft(t)
	must(t, os.Mkdir("bin", 0o700), write("bin/occt-draw", ""), os.Chmod("bin/occt-draw", 0o700))
	t.Setenv("PATH", "bin")
	wantDiskError(t, "m.step", "not run from a relative folder on PATH")
	t.Setenv("PATH", "")
	wantDiskError(t, "m.3ds", "3DS files need the assimp program on PATH: install assimp-utils")
	wantDiskError(t, "m.step", "install occt-draw and libocct-draw-dev")
	wantDiskError(t, "m.scad", "install openscad")
}

// stallAssimp makes assimp, and a child of it, hold a pipe open until they die. It returns a
// function that waits until they have started, calls end, and then waits until both are gone.
func stallAssimp(t *testing.T) (outlast func(end func())) {
	fakeAssimp(t, `exec 3> "$HERE/alive"; sleep 1000 & echo >&3; sleep 1000`, folder{"m.fbx": "x"})
	must(t, syscall.Mkfifo("alive", 0o600))
	return func(end func()) {
		pipe, err := os.Open("alive")
		must(t, err)
		defer pipe.Close()
		_, err = pipe.Read(make([]byte, 1))
		end()
		_, rest := io.ReadAll(pipe)
		must(t, err, rest)
	}
}

func TestACancelledConverterLeavesNothing(t *testing.T) {
	outlast := stallAssimp(t)
	ctx, cancel := context.WithCancel(t.Context())
	failure := make(chan error)
	go func() {
		_, err := Open(ctx, "m.fbx", Options{})
		failure <- err
	}()
	outlast(cancel)
	if err := <-failure; !errors.Is(err, context.Canceled) {
		t.Errorf("error is %v", err)
	}
	wantNothingLeft(t)
}

func TestAKilledParentTakesTheConverterAlong(t *testing.T) {
	if os.Getenv("TERMRAST_TEST_PARENT") != "" {
		openDisk(t, "m.fbx")
		return
	}
	self, err := os.Executable()
	must(t, err)
	outlast := stallAssimp(t)
	parent := exec.Command(self, "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), "TERMRAST_TEST_PARENT=1")
	must(t, parent.Start())
	outlast(func() { must(t, parent.Process.Kill()) })
	_ = parent.Wait() // it reports being killed
	for range 3000 {
		if left, _ := os.ReadDir(os.TempDir()); len(left) > 0 {
			time.Sleep(10 * time.Millisecond)
		}
	}
	wantNothingLeft(t)
}

func TestAssimpHasALimitOnMemory(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has the limit")
	}
	fakeAssimp(t, `until [ "$(ulimit -d)" -le 1048576 ] 2>&-; do :; done; echo 'ERROR: std::bad_alloc'; exit 1`, folder{"m.3ds": "x"})
	wantDiskError(t, "m.3ds", "assimp cannot convert it: it ran out of memory, with a limit of 1024 MiB")
}

// The tests below run the real programs, where they are installed.

func need(t *testing.T, program string) {
	if _, err := exec.LookPath(program); err != nil {
		t.Skip(err)
	}
}

func (f *File) size() geom.Vec3 { return scene.NewPose(f.Scene).Bounds().Size() }

func wantSize(t *testing.T, f *File, want geom.Vec3) {
	t.Helper()
	if got := f.size(); got.Sub(want).Len() > 1e-3 {
		t.Errorf("the size is %v, want %v", got, want)
	}
}

func TestColladaThroughAssimp(t *testing.T) {
	need(t, "assimp")
	for name, want := range map[string][4]float32{"millimetres.dae": {0.2159, 0.2159, 0.2159, 1}, "glass.dae": {1, 0, 0, 0.3}} {
		file := openDisk(t, "testdata/converted/"+name)
		wantSize(t, file, geom.V(10, 20, 30))
		got := source.Meshes(file.Scene)[0].Material.BaseColor
		near := slices.EqualFunc(got[:], want[:], func(a, b float32) bool { return max(a-b, b-a) < 1e-3 })
		if !near || file.Scene.Unit != "mm" || file.Scene.Up != geom.Z {
			t.Errorf("%s has colour %v, unit %q and up %v", name, got, file.Scene.Unit, file.Scene.Up)
		}
	}
}

func TestDXFHasOnlyItsOwnColours(t *testing.T) {
	need(t, "assimp")
	face := func(color string) string {
		return strings.ReplaceAll("0 SECTION 2 ENTITIES 0 3DFACE 8 0 "+color+
			"10 0 20 0 30 0 11 1 21 0 31 0 12 0 22 1 32 0 13 0 23 1 33 0 0 ENDSEC 0 EOF ", " ", "\n")
	}
	folder{"red.dxf": face("62 1 "), "plain.dxf": face("")}.enter(t)
	if m := openDisk(t, "red.dxf").meshes()[0]; m.Colors[0] != red || m.Material.BaseColor != [4]float32{1, 1, 1, 1} {
		t.Errorf("the colours are %v, on %v", m.Colors, m.Material.BaseColor)
	}
	if m := openDisk(t, "plain.dxf").meshes()[0]; m.Colors != nil || m.Material != nil {
		t.Errorf("the colours are %v, on %+v", m.Colors, m.Material)
	}
}

func TestFBXPivotsApplyOnce(t *testing.T) {
	need(t, "assimp")
	s := openDisk(t, "testdata/converted/pre-rotation.fbx").Scene
	pose := scene.NewPose(s)
	stored := pose.Bounds()
	pose.Set(0, 0)
	if first := pose.Bounds(); first.Min.Sub(stored.Min).Len()+first.Max.Sub(stored.Max).Len() > 1e-3 {
		t.Errorf("the first frame is in %v, and the stored pose in %v", first, stored)
	}
}

func TestSTEPThroughOCCT(t *testing.T) {
	need(t, "occt-draw")
	const design = "pload MODELING XDE OCAF; box b 10 20 30; NewDocument D MDTV-XCAF; set label [XAddShape D b]\n" +
		"SetName D $label bracket; XSetColor D $label 1 0 0; WriteStep D m.step\n"
	folder{"design.tcl": design, "bad.step": "ISO-10303-21; junk"}.enter(t)
	must(t, exec.Command("occt-draw", "-b", "-f", "design.tcl").Run(), os.Rename("m.step", "[exit] $m.step"))
	must(t, os.Mkdir("[exit] $tmp", 0o700))
	t.Setenv("TMPDIR", "[exit] $tmp")
	file := openDisk(t, "[exit] $m.step")
	wantSize(t, file, geom.V(10, 20, 30))
	s, m := file.Scene, file.meshes()[0].Material
	if s.Unit != "mm" || s.Up != geom.Z || s.Nodes[0].Name != "bracket" || m.BaseColor != [4]float32{1, 0, 0, 1} || m.Metallic != 0 {
		t.Errorf("got %+v with %+v", s, m)
	}
	wantDiskError(t, "bad.step", "Incorrect syntax")

	text, err := os.ReadFile("[exit] $m.step")
	must(t, err, write("damaged.step", regexp.MustCompile(`(?m)^#17 = ADVANCED_FACE.*`).ReplaceAllString(string(text), "")))
	warnings := openDisk(t, "damaged.step").Warnings
	if len(file.Warnings) > 0 || len(warnings) != 1 || !strings.Contains(warnings[0], "faces may be missing: unresolved reference (1)") {
		t.Errorf("the sound file warns of %q, and the damaged one of %q", file.Warnings, warnings)
	}
}

func TestSTEPAssemblyInSeveralFiles(t *testing.T) {
	need(t, "occt-draw")
	if !sandbox.CanConfine() {
		t.Skip("such a file is refused here")
	}
	const design = "pload MODELING XDE OCAF; box a 1 1 1; box b 2 2 2; compound a b c; NewDocument D MDTV-XCAF; XAddShape D c\n" +
		"SetName D 0:1:1:2 small; SetName D 0:1:1:3 large; cd d; WriteStep D m.step a p\n"
	folder{"design.tcl": design, "d/x": ""}.enter(t)
	must(t, exec.Command("occt-draw", "-b", "-f", "design.tcl").Run())
	file := openDisk(t, "d/m.step")
	wantSize(t, file, geom.V(2, 2, 2))
	if !slices.Contains(file.Paths, "d/plarge.stp") {
		t.Errorf("the paths are %q", file.Paths)
	}
	must(t, os.Rename("d/plarge.stp", "private"), os.Symlink("../private", "d/plarge.stp"))
	file = openDisk(t, "d/m.step")
	wantSize(t, file, geom.V(1, 1, 1))
	if len(file.Warnings) != 1 || !strings.Contains(file.Warnings[0], `left out part "large"`) {
		t.Errorf("the warnings are %q", file.Warnings)
	}
	must(t, os.Remove("d/psmall.stp"))
	wantDiskError(t, "d/m.step", `missing or outside the model's folder: "psmall.stp", "plarge.stp"`)
}

func TestOpenSCAD(t *testing.T) {
	need(t, "openscad")
	files := folder{
		"d/m.scad":         "// use <../private.scad>\nuse <su b/part.scad>\ninclude <sizes.scad>\npart(width); oops();",
		"lib/sizes.scad":   "width = 4;",
		"d/su b/part.scad": `module part(w) { cube([w, 2, 3]); if (w < 0) import("no.stl"); }`,
		"private.scad":     "cube(1);", "private.stl": asciiSquare, "d/own.stl": asciiSquare, "d/own.scad": `import(str("own", ".stl"));`,
		"d/include.scad": "include <../private.scad>", "d/import.scad": `import(str("..", "/private.stl"));`,
		"d/link.scad":   "include <out>",
		"d/syntax.scad": "include <broken.scad>", "d/broken.scad": "\n\ncube(;", "d/assert.scad": "\nassert(false);",
		"d/flat.scad": "circle(1);",
		"pack.zip":    zipped(folder{"a/m.scad": "include <../n.inc>", "n.inc": "cube(2);"}),
	}
	files.enter(t)
	must(t, os.Symlink("../private.scad", "d/out"))
	t.Setenv("OPENSCADPATH", "lib:")
	lists := func(paths []string, name string) bool {
		return slices.ContainsFunc(paths, func(path string) bool { return strings.HasSuffix(path, name) })
	}
	file := openDisk(t, "d/m.scad")
	wantSize(t, file, geom.V(4, 2, 3))
	if !lists(file.Paths, "d/su b/part.scad") || !lists(file.Paths, "lib/sizes.scad") || !lists(file.Warnings, "in file m.scad, line 4") {
		t.Errorf("the paths are %q and the warnings %q", file.Paths, file.Warnings)
	}
	if paths := openDisk(t, "d/own.scad").Paths; !lists(paths, "d/own.stl") {
		t.Errorf("the paths are %q", paths)
	}
	wantSize(t, openDisk(t, "pack.zip"), geom.V(2, 2, 2))
	for name, want := range map[string]string{
		"include": `private.scad": refused`, "import": `private.stl": refused`, "link": `"out": refused`,
		"assert": "in file assert.scad, line 2", "flat": "2D shape", "syntax": "in file broken.scad, line 3",
	} {
		wantDiskError(t, "d/"+name+".scad", want)
	}
	_, err := Open(t.Context(), "d/syntax.scad", Options{})
	if failure, ok := errors.AsType[*Error](err); !ok || !lists(failure.Paths, "d/broken.scad") {
		t.Errorf("%v does not list the file to watch", err)
	}
	_, err = Open(t.Context(), "d/include.scad", Options{Root: "."})
	must(t, err)
}

func TestOpenSCADMessagesGiveTheRealCause(t *testing.T) {
	need(t, "openscad")
	const echoes = `echo("ERROR: a"); echo("5\" bolt"); echo(["b\nERROR: c\nWARNING: d", 1], "FIT_WARNING: ");`
	folder{
		"sound.scad": echoes + "cube(1);", "assert.scad": echoes + `assert(false, "real");` + echoes, "flat.scad": echoes + "square(1);",
		"nameless.scad": "surface(); cube(1);",
		"pack.zip":      zipped(folder{"out.scad": `import("../a.stl");`, "missing.scad": `import("a.stl"); cube(1);`}),
	}.enter(t)
	if warnings := openDisk(t, "sound.scad").Warnings; len(warnings) > 0 {
		t.Errorf("the warnings are %q", warnings)
	}
	wantDiskError(t, "assert.scad", `failed: "real"`)
	wantDiskError(t, "flat.scad", "2D shape")
	wantDiskError(t, "pack.zip/out.scad", `: "../a.stl": refused`)
	for name, want := range map[string]string{"nameless.scad": "''", "pack.zip/missing.scad": "'a.stl'"} {
		if warnings := openDisk(t, name).Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], want) {
			t.Errorf("the warnings of %s are %q", name, warnings)
		}
	}
}
