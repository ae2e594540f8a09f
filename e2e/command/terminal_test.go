//go:build unix

package command_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/termrast/e2e/ptytest"
)

// The exit statuses.
const (
	success   = 0
	wrongCall = 2
)

const solidOBJ = "v 0 0 0\nv 2 0 0\nv 0 3 0\nv 0 0 4\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"

// start runs termrast with the words of line, in a new folder of models.
func start(t *testing.T, options ptytest.Options, line string) *ptytest.Terminal {
	t.Helper()
	options.Dir = t.TempDir()
	solid := &fstest.MapFile{Data: []byte(solidOBJ)}
	bare := &fstest.MapFile{Data: []byte("mtllib lost.mtl\nusemtl skin\n" + solidOBJ)}
	files := fstest.MapFS{"solid.obj": solid, "bare.obj": bare, "parts/a.obj": solid, "parts/b.obj": solid}
	if err := os.CopyFS(options.Dir, files); err != nil {
		t.Fatal(err)
	}
	return ptytest.Start(t, options, ptytest.Termrast(t), strings.Fields(line)...)
}

func painted(s ptytest.Screen) bool { return s.Alternate && s.Painted() > 200 }

func wantEnd(t *testing.T, p *ptytest.Terminal, want int) {
	t.Helper()
	if got := p.Wait(); got != want {
		t.Errorf("status %d, want %d; the screen is\n%s", got, want, p.Screen())
	}
	p.CheckRestored()
}

func TestInteractiveCommandsDrawUntilQuit(t *testing.T) {
	for _, line := range []string{"", "parts", "demo cube", "demo triangles", "demo lines --size 720x405"} {
		p := start(t, ptytest.Options{}, line)
		p.WaitFor("a picture from termrast "+line, painted)
		p.Send("q")
		wantEnd(t, p, success)
	}
}

func TestLinesDemoSwitchesItsAlgorithm(t *testing.T) {
	p := start(t, ptytest.Options{}, "demo lines")
	jagged := p.WaitText("Bresenham's lines")
	p.Send(" ")
	if smooth := p.WaitText("Wu's lines"); smooth.Painted() <= jagged.Painted() {
		t.Errorf("Wu's lines touch %d cells, and Bresenham's %d", smooth.Painted(), jagged.Painted())
	}
}

func TestStillsNeedNoKey(t *testing.T) {
	for line, term := range map[string]string{
		"solid.obj": "dumb", "solid.obj --size 40x12": "xterm", "render parts": "xterm", "doctor": "xterm",
	} {
		p := start(t, ptytest.Options{Env: []string{"TERM=" + term}}, line)
		wantEnd(t, p, success)
		if p.Screen().Painted() < 50 || term == "dumb" && strings.Contains(p.Output(), "\x1b") {
			t.Errorf("termrast %s on %s wrote %q", line, term, p.Output())
		}
	}
}

func TestDoctorFitsAWindowOf80By24(t *testing.T) {
	for name, profile := range map[string]*ptytest.Profile{
		"sixel": ptytest.Sixel, "iTerm2": ptytest.ITerm2, "zellij": ptytest.Zellij, "silent": ptytest.Silent,
		"tmux":       {Attributes: "1;2", Name: "tmux 3.3a in XTerm(379)"},
		"GNU screen": {Attributes: "1;2", Model: "83;40900;0"},
	} {
		// A multiplexer's status line takes a row. No converter is found, since its path could be of any length.
		p := start(t, ptytest.Options{Rows: 23, Profile: profile, Env: []string{"PATH="}}, "doctor --format halfblock")
		wantEnd(t, p, success)
		text, _, _ := strings.Cut(p.Screen().String(), "\n\n")
		if !regexp.MustCompile(`^termrast .*(\n[a-z -]{10}  \S.*  \S.*)+$`).MatchString(text) {
			t.Errorf("%s: lines wrap or scroll away:\n%s", name, p.Screen())
		}
	}
}

func TestAShellCanCaptureTheView(t *testing.T) {
	var flags strings.Builder
	p := start(t, ptytest.Options{Stdout: &flags}, "solid.obj --print-view")
	p.WaitFor("a picture", painted)
	p.Send("q")
	wantEnd(t, p, success)
	if !strings.HasPrefix(flags.String(), "--eye=") {
		t.Errorf("it printed %q", &flags)
	}
}

func TestATerminalGetsNoPNGAndEachWarningOnce(t *testing.T) {
	wantEnd(t, start(t, ptytest.Options{}, "solid.obj -o -"), wrongCall)
	p := start(t, ptytest.Options{}, "info bare.obj")
	wantEnd(t, p, success)
	if strings.Count(p.Output(), "lost.mtl") != 1 {
		t.Errorf("info wrote %q", p.Output())
	}
}

func TestALongExportShowsProgress(t *testing.T) {
	p := start(t, ptytest.Options{}, "solid.obj -o out.gif --duration=200 --aa=8")
	p.WaitText("drawing")
	p.Send(ptytest.CtrlC)
	wantEnd(t, p, -1)
	if p.Screen().Contains("drawing") {
		t.Errorf("the progress line stayed:\n%s", p.Screen())
	}
}
