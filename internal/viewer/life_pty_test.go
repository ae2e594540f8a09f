//go:build unix

package viewer

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/termrast/format"
	"example.com/termrast/internal/ptytest"
	"example.com/termrast/internal/stage"
)

// childRole makes the test binary a viewer, so that it is built as the tests are: with -race, say.
const childRole = "VIEWER_TEST_ROLE"

func TestMain(m *testing.M) {
	switch os.Getenv(childRole) {
	case "":
		os.Exit(m.Run())
	case "soak":
		soakedViewer()
	case "panic":
		loads := 0
		_ = run(context.Background(), []string{"cube.obj"}, func(ctx context.Context, path string, progress func(float64)) (*format.File, error) {
			if loads++; loads > 1 {
				panic("in a reader")
			}
			return stage.Read(ctx, path, progress)
		}, Options{})
	}
}

func (f folder) startChild(role string) session {
	self, err := filepath.Abs(os.Args[0])
	f.must(err)
	options := ptytest.Options{Dir: f.dir, Env: []string{childRole + "=" + role, "GORACE=halt_on_error=1"}}
	return session{Terminal: ptytest.Start(f.t, options, self), t: f.t}
}

func TestEveryWayOutRestoresTheTerminal(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	for _, key := range []string{"q", ptytest.Esc, ptytest.CtrlC} {
		s := f.start(ptytest.Options{})
		s.waitStatus("triangles")
		if s.Send(key); s.Wait() != 0 || s.Screen().Painted() > 0 {
			t.Errorf("%q: status %d, and it leaves\n%s", key, s.Wait(), s.Screen())
		}
		s.CheckRestored()
	}
	for _, signal := range []os.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGINT} {
		s := f.view("cube.obj", "--watch")
		s.Send(" ")
		if s.Signal(signal); s.Wait() == 0 {
			t.Errorf("%v ends it with success", signal)
		}
		s.CheckRestored()
	}

	s := f.startChild("panic")
	s.waitStatus("12 triangles")
	if s.Send("R"); s.Wait() != 2 || !strings.Contains(s.Output(), "panic: in a reader") {
		t.Errorf("after a panic: status %d\n%s", s.Wait(), s.Screen())
	}
	s.CheckRestored()

	s = f.view("cube.obj")
	s.HangUp()
	s.Wait()
}

func TestBadFileGivesOneLineAndNoScreen(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("bad.obj", broken)
	f.write("empty/notes.txt", "")
	for _, args := range []string{"bad.obj", "missing.stl", "missing.stl --watch", "empty", "cube.obj --animation=walk"} {
		began := time.Now()
		s := f.start(ptytest.Options{}, strings.Fields(args)...)
		exit, screen := s.Wait(), s.Screen()
		if exit != 1 || !strings.HasPrefix(screen.Line(0), "termrast: "+strings.Fields(args)[0]+": ") || strings.Count(s.Output(), "\n") != 1 {
			t.Errorf("%s: status %d\n%s", args, exit, screen)
		}
		if strings.Contains(s.Output(), "\x1b") && time.Since(began) < patience {
			t.Errorf("%s touched the screen: %q", args, s.Output())
		}
	}
}

func TestSlowStandardInput(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	for content, exit := range map[string]int{"": 0, fan(3): 0, broken: 1} {
		in, out, err := os.Pipe()
		f.must(err)
		defer in.Close()
		defer out.Close()
		s := f.start(ptytest.Options{Stdin: in}, "-")
		s.waitStatus("standard input  loading")
		if content != "" {
			_, err = out.WriteString(content)
			f.must(err)
			out.Close()
		}
		if content == fan(3) {
			s.waitStatus("3 triangles")
			s.Send("Rw")
			s.waitStatus("wire  3 triangles")
		}
		if exit == 0 {
			s.Send("q")
		}
		if s.Wait() != exit || s.Screen().Contains("termrast: standard input") != (exit == 1) {
			t.Errorf("%q: status %d\n%s", content, s.Wait(), s.Screen())
		}
		s.CheckRestored()
	}
}

func TestResizeKeepsTheFrameFilled(t *testing.T) {
	t.Parallel()
	s := newFolder(t).view("cube.obj")
	for _, size := range [][2]int{{30, 50}, {160, 20}, {100, 40}} {
		s.Resize(1, 1)
		s.Resize(size[0], size[1])
		s.WaitFor("a filled frame", func(now ptytest.Screen) bool {
			box := covered(now)
			fill := max(float64(box.Dx())/float64(size[0]), float64(box.Dy())/float64(size[1]-1))
			return fill > 0.8 && box.Min.X > 0 && box.Max.X < size[0] && strings.HasSuffix(status(now), "? help")
		})
	}
	s.quit()
}

func TestRefinesToWhatRenderGivesAndThenIdles(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	s := f.start(ptytest.Options{}, "cube.obj", "--watch")
	still := f.start(ptytest.Options{}, "render", "cube.obj", "--size=80x23")
	still.Wait()
	s.waitPicture(true, still.Screen())

	s.WaitQuiet(time.Second)
	written := len(s.Output())
	f.write("other.obj", fan(1))
	if time.Sleep(500 * time.Millisecond); len(s.Output()) != written {
		t.Errorf("an idle viewer wrote %q", s.Output()[written:])
	}
}

func TestNamesNeverControlTheTerminal(t *testing.T) {
	t.Parallel()
	const attack = "\x1b]2;owned\a\x1b[9J\u009b"
	f := newFolder(t)
	f.write("a"+attack+".gltf", animated(`\u001b]2;owned\u0007`))
	f.write("b"+attack+".obj", "mtllib \x1b[9J.mtl\n"+fan(1))
	f.write("c"+attack+".obj", broken)
	s := f.start(ptytest.Options{Columns: 200}, ".", "--watch")
	s.waitStatus(`Space plays \x1b]2;owned\a`)
	s.Send("in")
	s.waitStatus("warning")
	s.Send("n")
	s.WaitText(`./c\x1b]2;owned\a`)
	s.Send("q")
	s.Wait()
	for _, sequence := range []string{"\x1b]2;owned", "\x1b[9J", "\u009b"} {
		if strings.Contains(s.Output(), sequence) {
			t.Errorf("%q reached the terminal", sequence)
		}
	}
}
