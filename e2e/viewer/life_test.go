//go:build unix

package viewer_test

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/termrast/e2e/ptytest"
)

func TestEveryWayOutRestoresTheTerminal(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	for _, key := range []string{"q", ptytest.Esc, ptytest.CtrlC} {
		s := f.start(ptytest.Options{})
		s.waitStatus("triangles")
		s.Send(key)
		if s.Wait() != 0 || s.Screen().Painted() > 0 {
			t.Errorf("%q: status %d, and it leaves\n%s", key, s.Wait(), s.Screen())
		}
		s.CheckRestored()
	}
	for _, signal := range []os.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGINT} {
		s := f.view("cube.obj", "--watch")
		s.Send(" ")
		s.Signal(signal)
		if s.Wait() == 0 {
			t.Errorf("%v ends it with success", signal)
		}
		s.CheckRestored()
	}

	s := f.view("cube.obj")
	s.HangUp()
	s.Wait()
}

func TestBadFileGivesOneLineAndNoScreen(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("bad.obj", broken)
	f.write("empty/notes.txt", "")
	for _, args := range []string{"bad.obj", "missing.stl", "missing.stl --watch", "empty", "cube.obj --animation=walk", "-"} {
		// On a busy machine a load may last until the viewer shows its progress. One quick run is enough.
		var s session
		untouched := false
		for end := time.Now().Add(ptytest.Deadline); !untouched && time.Now().Before(end); {
			s = f.start(ptytest.Options{Columns: 200}, strings.Fields(args)...)
			s.Wait()
			untouched = !strings.Contains(s.Output(), "\x1b")
		}
		name := strings.Fields(args)[0]
		if name == "-" {
			name = "standard input"
		}
		if !untouched || s.Wait() != 1 || !strings.HasPrefix(s.Output(), "termrast: "+name) || strings.Count(s.Output(), "\n") != 1 {
			t.Errorf("%s: status %d, and it wrote %q", args, s.Wait(), s.Output())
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

// still returns what render shows in the place of the viewer's picture.
func (f folder) still(name string) ptytest.Screen {
	s := f.start(ptytest.Options{}, "render", name, "--size=80x23")
	s.Wait()
	return s.Screen()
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
	s.waitPicture(true, f.still("cube.obj"))

	s.WaitQuiet(time.Second)
	written := len(s.Output())
	f.write("other.obj", fan(1))
	time.Sleep(500 * time.Millisecond)
	if len(s.Output()) != written {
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
	s := f.start(ptytest.Options{Columns: 200}, ".")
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

func TestEveryWayOutStopsAConverterAndRemovesItsFolder(t *testing.T) {
	t.Parallel()
	signal := func(sig os.Signal) func(session) { return func(s session) { s.Signal(sig) } }
	for name, end := range map[string]func(session){
		"an early Ctrl-C": func(s session) { s.Send(ptytest.CtrlC) },
		"q":               func(s session) { s.waitStatus("loading"); s.Send("q") },
		"SIGTERM":         signal(syscall.SIGTERM),
		"SIGHUP":          func(s session) { s.waitStatus("loading"); s.Signal(syscall.SIGHUP) },
	} {
		f := newFolder(t)
		f.write("a.dae", `<?xml version="1.0"?><COLLADA></COLLADA>`)
		f.write("temp/.keep", "")
		// The stand-in for assimp holds a pipe open for as long as it lives.
		f.must(exec.Command("mkfifo", f.path("alive")).Run())
		f.write("bin/assimp", "#!/bin/sh\nexec sleep 600 >'"+f.path("alive")+"'\n")
		f.must(os.Chmod(f.path("bin/assimp"), 0o755))
		s := f.start(ptytest.Options{Env: []string{"PATH=" + f.path("bin") + ":" + os.Getenv("PATH"), "TMPDIR=" + f.path("temp")}}, "a.dae")
		alive, err := os.Open(f.path("alive"))
		f.must(err)
		defer alive.Close()
		end(s)
		s.Wait()
		s.CheckRestored()
		_, err = io.ReadAll(alive)
		f.must(err)
		for end := time.Now().Add(ptytest.Deadline); ; time.Sleep(5 * time.Millisecond) {
			left, _ := filepath.Glob(f.path("temp/[^.]*")) // the pattern is valid
			if left == nil {
				break
			}
			if time.Now().After(end) {
				t.Fatalf("%s leaves %s", name, left)
			}
		}
	}
}
