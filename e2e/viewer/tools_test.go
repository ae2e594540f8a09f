package viewer_test

import (
	"image"
	"image/png"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/termrast/e2e/ptytest"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

func TestFactsAndFaults(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	s := f.view("cube.obj")
	s.Send("if")
	facts := strings.Join(strings.Fields(s.waitStatus("no faulty edges").String()), " ")
	for _, fact := range []string{"Size 20 x 20 x 20", "Area 2400", "Volume 8000", "Shells 1", "Watertight yes", "Open edges 0"} {
		if !strings.Contains(facts, fact) {
			t.Errorf("no %q in\n%s", fact, s.Screen())
		}
	}

	open := scene.Cube(20)
	open.Indices = open.Indices[3:]
	f.write("cube.obj", obj(open))
	s.Send("iR")
	s.waitStatus("3 open")
	s.waitColor("red edges", red)
	s.quit()
}

func TestTheModelMakesWayForTheFacts(t *testing.T) {
	t.Parallel()
	for size, room := range map[image.Point]image.Rectangle{{80, 24}: image.Rect(40, 0, 80, 23), {80, 50}: image.Rect(0, 12, 80, 49)} {
		s := newFolder(t).start(ptytest.Options{Columns: size.X, Rows: size.Y}, "cube.obj")
		s.waitStatus("12 triangles")
		s.Send("i")
		screen := s.WaitText("Watertight")
		for i := range screen.Cells {
			if i%size.X < 32 && i/size.X < 12 {
				screen.Cells[i] = ptytest.Cell{Text: " "}
			}
		}
		if box := covered(screen); !box.In(room) || max(10*box.Dx()/room.Dx(), 10*box.Dy()/room.Dy()) < 7 {
			t.Errorf("in %v the model covers %v", size, box)
		}
	}
}

func TestSection(t *testing.T) {
	t.Parallel()
	s := newFolder(t).view("cube.obj")
	for _, step := range [][2]string{
		{"c", "+z=0"}, {"]]]", "+z=1.5"}, {"{", "+z=1.45"}, {"[", "+z=1"}, {"/", "-z=1"}, {"C", "+x=0"}, {strings.Repeat("]", 30), "+x=10"},
	} {
		before := s.Screen()
		s.Send(step[0])
		s.waitStatus("section " + step[1] + " ")
		if step[0] != "{" {
			s.waitPicture(false, before)
		}
	}
	s.Send("[33")
	if got := s.quit().flag("section"); got != "+x=9.5" {
		t.Errorf("it ends at %s", got)
	}
}

func TestMeasure(t *testing.T) {
	t.Parallel()
	s := newFolder(t).view("cube.obj", "--view=front")
	face := covered(s.waitStatus("triangles"))
	s.Send("d")
	s.Click(0, 0)
	s.waitStatus("no surface there")
	s.Click(face.Min.X, face.Min.Y)
	s.waitStatus("from -10, 10, 10")
	s.Click(face.Max.X-1, face.Max.Y-1)
	s.waitStatus("distance 28.284  dx 20  dy 20  dz 0")

	s.Send(strings.Repeat(ptytest.ShiftLeft, 5) + ptytest.Left + ptytest.Enter)
	s.waitStatus("from -10, -10, 10")
	s.Send(strings.Repeat(ptytest.ShiftUp, 5) + ptytest.Up + ptytest.Enter)
	s.waitStatus("distance 20  dx 0  dy 20  dz 0")
	s.Send(ptytest.Esc)
	s.waitStatus("cube.obj  12 triangles")
	s.quit()
}

func TestMeasureASmallPartOfALargeModel(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	site := block(geom.Vec3f{X: -1500, Y: -20, Z: -3000}, geom.Vec3f{X: 1500, Y: -10, Z: 0})
	f.write("site.obj", obj(site, block(geom.Vec3f{Z: -0.04}, geom.Vec3f{X: 0.25, Y: 0.125})))
	s := f.view("site.obj", "--eye=0.25,0.125,1", "--target=0.25,0.125,0")
	s.Send("d" + ptytest.Enter)
	s.waitStatus("from 0.25, 0.125, 0")
	s.Send(strings.Repeat(ptytest.Left, 21) + strings.Repeat(ptytest.Down, 11) + ptytest.Enter)
	s.waitStatus("distance 0.28  dx 0.25  dy 0.125  dz 0")
}

func TestWallThicknessOnASection(t *testing.T) {
	t.Parallel()
	f, hollow := newFolder(t), scene.Cube(14)
	slices.Reverse(hollow.Indices)
	f.write("box.obj", obj(scene.Cube(20), hollow))
	s := f.view("box.obj", "--view=front", "--ortho", "--section=z")
	s.Send("d" + strings.Repeat(ptytest.Right, 14) + ptytest.Enter + strings.Repeat(ptytest.Right, 7) + ptytest.Enter)
	s.waitStatus("distance 3  dx 3  dy 0  dz 0")
}

func TestScreenshotTakesANewName(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("cube-1.png", "precious")
	s := f.view("cube.obj")
	s.Send("s")
	s.waitStatus("saved cube-2.png")
	s.Send("s")
	s.waitStatus("saved cube-3.png")
	s.quit()
	if !s.Screen().Contains("saved cube-3.png") {
		t.Errorf("it leaves\n%s", s.Screen())
	}
	if old, _ := os.ReadFile(f.path("cube-1.png")); string(old) != "precious" {
		t.Error("an old file was overwritten")
	}
	file, err := os.Open(f.path("cube-3.png"))
	f.must(err)
	defer file.Close()
	shot, err := png.Decode(file)
	f.must(err)
	_, _, _, corner := shot.At(0, 0).RGBA()
	_, _, _, middle := shot.At(1280, 736).RGBA()
	if size := shot.Bounds().Max; size.X != 2560 || size.Y != 1472 || corner != 0 || middle != 0xffff {
		t.Errorf("size %v, alpha %d in a corner and %d in the middle", size, corner, middle)
	}
}
