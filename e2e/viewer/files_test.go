package viewer_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image/color"
	"math"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"example.com/termrast/e2e/ptytest"
	"example.com/termrast/scene"
)

func TestWatchFollowsEveryKindOfSave(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	const name = "out/stl/part.obj"
	f.write(name, fan(2))
	unwatched := f.view(name)
	unwatched.Send("hh+")
	want := cameraOf(unwatched.quit())

	s := f.view(name, "--watch")
	s.Resize(200, 24)
	s.WaitFor("the new size", func(now ptytest.Screen) bool { return len(status(now)) > 190 })
	s.Send("hh+g")
	s.waitStatus("grid 2")
	f.write(name, fan(3))
	s.waitStatus("3 triangles")

	f.write("draft", fan(4))
	f.must(os.Rename(f.path("draft"), f.path(name)))
	s.waitStatus("4 triangles")

	for i, c := range []struct {
		cause string
		spoil func() error
	}{
		{"empty", func() error { return os.Truncate(f.path(name), 0) }},
		{"line 4", func() error { return os.WriteFile(f.path(name), []byte(broken), 0o644) }},
		{"no such file", func() error { return os.Remove(f.path(name)) }},
		{"no such file", func() error { return os.RemoveAll(f.path("out")) }},
	} {
		f.must(c.spoil())
		if screen := s.waitStatus(c.cause); picture(screen).Painted() < 100 {
			t.Errorf("%s: the model has gone:\n%s", c.cause, screen)
		}
		f.write(name, fan(5+i))
		if screen := s.waitStatus(string(rune('5'+i)) + " triangles"); screen.Contains(c.cause) {
			t.Errorf("the error stays:\n%s", screen)
		}
	}
	if got := s.quit(); cameraOf(got) != want || got.flag("grid") == "" || s.Screen().Painted() > 0 {
		t.Errorf("it ends with %s, not at %+v, and leaves\n%s", got, want, s.Screen())
	}
}

func TestWatchFollowsLinks(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("v1/part.obj", fan(2))
	f.write("v2/part.obj", fan(4))
	if err := os.Symlink("v1", f.path("latest")); err != nil {
		t.Skip(err)
	}
	f.must(os.Symlink("latest/part.obj", f.path("link.obj")))
	s := f.view("link.obj", "--watch")
	s.Resize(120, 24)
	f.write("v1/part.obj", fan(3))
	s.waitStatus("3 triangles")
	f.must(os.Symlink("v2", f.path("next")))
	f.must(os.Rename(f.path("next"), f.path("latest")))
	s.waitStatus("4 triangles")
	f.write("v2/part.obj", fan(5))
	s.waitStatus("5 triangles")
}

func TestWatchFollowsTextures(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("a.obj", textured)
	f.write("paint.mtl", "newmtl paint\nKd 1 1 1\nmap_Kd maps/paint.png\n")
	s := f.view("a.obj", "--watch", "--shading=unlit")
	s.waitStatus("warning")
	f.write("maps/paint.png", plainPNG(color.RGBA{255, 0, 0, 255}))
	s.waitColor("a red model", red)
	f.write("maps/paint.png", plainPNG(color.RGBA{0, 0, 255, 255}))
	s.waitColor("a blue model", blue)

	f.must(os.Remove(f.path("maps/paint.png")))
	s.waitStatus("warning")
	s.quit()
	if !strings.HasPrefix(s.Screen().Line(0), "termrast: warning: a.obj") {
		t.Errorf("it leaves\n%s", s.Screen())
	}
}

func TestWatchWaitsForABrokenFile(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("a.obj", broken)
	s := f.start(ptytest.Options{Columns: 120}, "a.obj", "--watch")
	s.waitStatus("line 4")
	f.write("a.obj", fan(2))
	s.waitStatus("2 triangles")
}

func TestWatchWaitsForAMissingBuffer(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("a.gltf", `{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
		"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "buffers": [{"uri": "a.bin", "byteLength": 36}],
		"bufferViews": [{"buffer": 0, "byteLength": 36}],
	"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}]}`)
	s := f.start(ptytest.Options{Columns: 120}, "a.gltf", "--watch")
	s.waitStatus("a.bin")
	corners, err := binary.Append(nil, binary.LittleEndian, []float32{0, 0, 0, 1, 0, 0, 0, 1, 0})
	f.must(err)
	f.write("a.bin", string(corners))
	s.waitStatus("1 triangle")
}

func TestBrowse(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	for name, content := range map[string]string{"p10.obj": fan(10), "p2.obj": fan(2), "p3.obj": broken, "._p2.obj": "", "notes.txt": ""} {
		f.write("parts/"+name, content)
	}
	s := f.view("parts", "cube.obj")
	s.waitStatus("p2.obj  1/4  Space plays  2 triangles")
	s.Send("wn")
	s.waitStatus("p3.obj  2/4  line 4")
	s.Send("hicdn")
	s.waitStatus("p10.obj  3/4  Space plays  wire")
	s.Send("nn")
	s.waitStatus("p2.obj  1/4")
	f.write("cube.obj", fan(7)) // what was loaded before is out of date
	s.Send("p")
	s.waitStatus("cube.obj  4/4  wire  7 triangles")
	s.quit()
	if !strings.HasPrefix(s.Screen().Line(0), "termrast: parts/p3.obj: line 4") {
		t.Errorf("it leaves\n%s", s.Screen())
	}
}

func TestBrowseKeepsTheCameraWhenAsked(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("half.obj", obj(scene.Cube(10)))
	distance := func(keys string, args ...string) float64 {
		s := f.view(append(args, "cube.obj", "half.obj")...)
		s.Send(keys + "n")
		s.WaitFor("the second file", func(now ptytest.Screen) bool { return now.Contains("2/2") && !now.Contains("loading") })
		return cameraOf(s.quit()).Distance()
	}
	if own, key, flag := distance(""), distance("b"), distance("", "--keep-camera"); math.Abs(key/own-2) > 0.01 || key != flag {
		t.Errorf("distances: %g framed anew, %g with the key, %g with the flag", own, key, flag)
	}
}

func TestWatchRedrawsWhileSavesKeepComing(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("a.obj", fan(2))
	s := f.view("a.obj", "--watch")
	saves, seen := 0, map[string]bool{}
	// The condition is tried every few milliseconds, and saves each time.
	s.WaitFor("three versions", func(now ptytest.Screen) bool {
		saves++
		f.write("draft", fan(2+saves%900))
		f.must(os.Rename(f.path("draft"), f.path("a.obj")))
		if count := regexp.MustCompile(`\d+ triangles`).FindString(status(now)); count != "" {
			seen[count] = true
		}
		return len(seen) >= 3
	})
}

func TestWatchFollowsAFolder(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("out/notes.txt", "")
	stdout := new(bytes.Buffer)
	s := f.start(ptytest.Options{Columns: 120, Stdout: stdout}, "out", "--watch", "--print-view")
	s.stdout = stdout
	s.WaitText("No models here yet")
	s.Send("npR\t ")
	f.write("out/b.obj", obj(scene.Cube(20)))
	s.waitStatus("b.obj  12 triangles")
	f.write("out/a.obj", fan(2))
	s.waitStatus("a.obj  1/2  2 triangles")

	f.write("out/c.obj", broken)
	if screen := s.waitStatus("c.obj  3/3  line 4"); picture(screen).Painted() < 50 {
		t.Errorf("the last good model has gone:\n%s", screen)
	}
	f.write("out/c.obj", fan(3))
	s.waitStatus("3 triangles")

	s.Send("p")
	s.waitStatus("b.obj  2/3  12 triangles  End: newest")
	f.write("out/d.obj", fan(4))
	s.waitStatus("b.obj  2/4  12 triangles")
	s.Send("\x1b[F")
	s.waitStatus("d.obj  4/4  4 triangles")
	f.write("old.obj", fan(5))
	f.must(os.Chtimes(f.path("old.obj"), time.Time{}, time.Now().Add(-time.Hour)))
	f.must(os.Rename(f.path("old.obj"), f.path("out/0.obj")))
	s.waitStatus("0.obj  1/5  5 triangles")
	f.write("out/e.obj", obj(moved(scene.Cube(1), 1000)))
	s.waitStatus("nothing to see")
	if got := cameraOf(s.quit()); got.Target.Len() > 5 || got.Distance() < 40 {
		t.Errorf("the camera has left the first model: %+v", got)
	}
}

func TestANumberedSequencePlays(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	for _, n := range []int{8, 9, 10} {
		f.write(fmt.Sprintf("run/t%d.obj", n), fan(n))
	}
	f.write("run/t9-mesh.obj", fan(1))
	first := cameraOf(f.view("run").quit())
	s := f.view("run")
	s.Send(",")
	s.waitStatus("t10.obj")
	s.Send(" ")
	for _, name := range []string{"t9.obj", "t8.obj", "t10.obj"} {
		s.WaitFor(name, func(now ptytest.Screen) bool {
			if now.Contains("mesh") {
				t.Fatal("a file that is not of the sequence plays")
			}
			return strings.HasPrefix(status(now), name)
		})
	}
	if got := cameraOf(s.quit()); got != first {
		t.Errorf("the camera went from %+v to %+v", first, got)
	}
}

func TestAZipIsBrowsedAndWatched(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("pack.zip", zipped(map[string]string{"a.obj": fan(2), "more/b.obj": fan(3)}))
	s := f.view("pack.zip", "--watch")
	s.waitStatus("a.obj  1/2  2 triangles")
	s.Send("n")
	s.waitStatus("b.obj  2/2  3 triangles")
	f.write("pack.zip", zipped(map[string]string{"more/b.obj": fan(40)}))
	s.Resize(120, 24)
	s.waitStatus("40 triangles")
}

func TestWatchFollowsFilesShownTogether(t *testing.T) {
	t.Parallel()
	for _, line := range []string{"out/stl/a.obj out/stl/b.obj", "out/stl", "out"} {
		t.Run(line, func(t *testing.T) {
			f := newFolder(t)
			f.write("out/stl/a.obj", fan(2))
			f.write("out/stl/b.obj", fan(3))
			s := f.start(ptytest.Options{Columns: 160}, strings.Fields("--watch --together "+line)...)
			s.waitStatus("5 triangles")
			f.write("out/stl/b.obj", broken)
			s.waitStatus("line 4")
			f.write("out/stl/b.obj", fan(4))
			s.waitStatus("6 triangles")
			f.must(os.Remove(f.path("out/stl/b.obj")))
			s.WaitFor("the loss of a file", func(now ptytest.Screen) bool { return now.Contains("no such file") || now.Contains(" 2 triangles") })
			f.write("out/stl/b.obj", fan(5))
			s.waitStatus("7 triangles")
			f.must(errors.Join(os.Remove(f.path("out/stl/a.obj")), os.Remove(f.path("out/stl/b.obj"))))
			s.WaitFor("the loss of both", func(now ptytest.Screen) bool { return now.Contains("no such file") || now.Contains("no model files") })
			f.write("out/stl/a.obj", fan(3))
			f.write("out/stl/b.obj", fan(6))
			s.waitStatus("9 triangles")
		})
	}
}

func TestAListOfTimeStepsIsPlayedAndWatched(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("a.vti", `<VTKFile type="ImageData"><ImageData WholeExtent="0 1 0 1 0 1"><Piece Extent="0 1 0 1 0 1"/></ImageData></VTKFile>`)
	list := func(times ...string) {
		const step = `<DataSet file="a.vti" timestep="`
		f.write("run.pvd", `<VTKFile type="Collection"><Collection>`+step+strings.Join(times, `"/>`+step)+`"/></Collection></VTKFile>`)
	}
	list("0", "0.5")
	f.view("run.pvd").waitStatus("t=0  1/2")
	s := f.view("run.pvd", "--watch")
	s.waitStatus("t=0.5  2/2")
	list("0", "0.5", "1")
	s.waitStatus("t=1  3/3")
}
