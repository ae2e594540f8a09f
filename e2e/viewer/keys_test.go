package viewer_test

import (
	"fmt"
	"image"
	"math"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"example.com/termrast/e2e/ptytest"
	"example.com/termrast/scene"
)

func TestKeysMoveTheCamera(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	const zoomStep, panStep = 1.12, 0.04
	front := cameraOf(f.view("cube.obj", "--view=front").quit())
	for _, c := range []struct {
		keys                   string
		yaw, pitch, zoom, x, y float64
	}{
		{ptytest.Left + "h" + ptytest.Down, 10, 5, 1, 0, 0},
		{ptytest.Right + "lk" + ptytest.Up, -10, -10, 1, 0, 0},
		{strings.Repeat("j", 40), 0, 90, 1, 0, 0},
		{"++=-", 0, 0, zoomStep * zoomStep, 0, 0},
		{ptytest.ShiftLeft + "HJ", 0, 0, 1, 2, 1},
		{"3", 90, 0, 1, 0, 0},
		{"33", -90, 0, 1, 0, 0},
		{"7", 0, 90, 1, 0, 0},
		{"91", 0, 0, 1, 0, 0},
		{"++HJ0", 0, 0, 1, 0, 0},
		{"hj+Hr", 0, 0, 1, 0, 0},
	} {
		s := f.view("cube.obj", "--view=front")
		s.Send(c.keys)
		got := cameraOf(s.quit())
		yaw, pitch := got.Angles()
		step := panStep * 2 * front.Distance() * front.Slope()
		if max(math.Abs(yaw-c.yaw), math.Abs(pitch-c.pitch), 10*math.Abs(front.Distance()/got.Distance()-c.zoom),
			math.Abs(got.Target.X/step-c.x), math.Abs(got.Target.Y/step-c.y)) > 0.02 {
			t.Errorf("%+v: got %+v at %.2f, %.2f", c, got, yaw, pitch)
		}
	}
}

func TestMouseOrbitsAndZooms(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	before := cameraOf(f.view("cube.obj", "--view=front").quit())
	s := f.view("cube.obj", "--view=front")
	s.Drag(40, 10, 45, 12)
	s.Wheel(40, 10, 3)
	after := cameraOf(s.quit())
	if yaw, pitch := after.Angles(); yaw > -10 || pitch < 10 || after.Distance() > 0.75*before.Distance() {
		t.Errorf("yaw %g, pitch %g, from %g to %g", yaw, pitch, before.Distance(), after.Distance())
	}
}

func TestTogglesChangeThePictureAndChangeItBack(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("torus.obj", obj(scene.Torus(10, 4, 12)))
	s := f.view("torus.obj")
	start := s.waitStatus("144 triangles")
	for _, keys := range [][2]string{
		{"w", "w"}, {"W", "W"}, {"mm", "mmmmm"}, {"e", "e"}, {"g", "g"}, {"S", "S"},
		{"x", "x"}, {"c", "c"}, {"i", "i"}, {"?", "?"}, {"d", "d"},
		{"v", "vvvv"}, {ptytest.Left, "r"}, {"5", "5r"}, {"u", "uuuuu"}, {" ", " r"},
	} {
		s.Send(keys[0])
		s.waitPicture(false, start)
		s.Send(keys[1])
		s.waitPicture(true, start)
	}
	s.Send("wmetgxf5u")
	const want = "--ortho --up=z --mode=wire --shading=flat --aa=1 --no-textures --edges --grid --axes --faults"
	if got := string(s.quit()); !strings.HasSuffix(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestHelpShowsEveryKeyOfTheManualAtAnySize(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	manual, err := os.ReadFile("../../docs/viewer.md")
	f.must(err)
	_, table, _ := strings.Cut(string(manual), "## Keys")
	table, _, _ = strings.Cut(table, "\n## ")
	actions := regexp.MustCompile("` \\| (.*) \\|").FindAllStringSubmatch(table, -1)
	if len(actions) < 30 {
		t.Fatalf("the manual lists %d keys", len(actions))
	}
	for _, size := range []image.Point{{80, 24}, {39, 8}} {
		s := f.start(ptytest.Options{Columns: size.X, Rows: size.Y}, "cube.obj")
		s.waitStatus("w wire")
		s.Send("?")
		var pages int
		_, err := fmt.Sscanf(regexp.MustCompile(`1/\d+`).FindString(status(s.waitStatus("? close"))), "1/%d", &pages)
		f.must(err)
		seen := ""
		for page := range pages {
			seen += s.waitStatus(fmt.Sprintf("%d/%d", page+1, pages)).String()
			s.Send(" ")
		}
		for _, action := range actions {
			if !strings.Contains(seen, action[1]) {
				t.Errorf("no %q in\n%s", action[1], seen)
			}
		}
		s.Send(ptytest.Esc)
		s.waitStatus("? help")
	}
}

func TestAnimation(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("a.gltf", animated("Walk"))
	s := f.view("a.gltf")
	s.waitStatus("Space plays Walk  (1 of 2)")
	s.Send("...")
	s.waitStatus("Walk  (1 of 2)  0.10/2.00 s paused")
	s.Send("a,")
	s.waitStatus("Run  (2 of 2)  2.00/2.00 s paused")
	s.Send(" ")
	s.waitPicture(false, s.WaitFor("playing", func(s ptytest.Screen) bool { return !s.Contains("paused") }))
	s.Send(" ")
	s.waitStatus("paused")
	s.WaitQuiet(200 * time.Millisecond)
	s.Send("\twal" + ptytest.Enter)
	s.waitStatus("Walk  (1 of 2)")
	s.Send("a")
	if got := s.quit(); got.flag("animation") != "1" || got.flag("time") == "" {
		t.Errorf("it printed %s", got)
	}
}
