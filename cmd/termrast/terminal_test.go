//go:build unix

package main

import (
	"strings"
	"testing"

	"example.com/termrast/e2e/ptytest"
)

func painted(s ptytest.Screen) bool { return s.Alternate && s.Painted() > 200 }

func wantEnd(t *testing.T, p *ptytest.Terminal, want status) {
	t.Helper()
	if got := p.Wait(); got != int(want) {
		t.Errorf("status %d, want %d; the screen is\n%s", got, int(want), p.Screen())
	}
	p.CheckRestored()
}

func TestInteractiveCommandsDrawUntilQuit(t *testing.T) {
	workshop(t)
	for _, line := range []string{"", "parts", "demo cube", "demo triangles", "demo lines --size 720x405"} {
		p := ptytest.Start(t, ptytest.Options{}, binary, strings.Fields(line)...)
		p.WaitFor("a picture from termrast "+line, painted)
		p.Send("q")
		wantEnd(t, p, success)
	}
}

func TestLinesDemoSwitchesItsAlgorithm(t *testing.T) {
	p := ptytest.Start(t, ptytest.Options{}, binary, "demo", "lines")
	jagged := p.WaitText("Bresenham's lines")
	p.Send(" ")
	if smooth := p.WaitText("Wu's lines"); smooth.Painted() <= jagged.Painted() {
		t.Errorf("Wu's lines touch %d cells, and Bresenham's %d", smooth.Painted(), jagged.Painted())
	}
}

func TestStillsNeedNoKey(t *testing.T) {
	workshop(t)
	for line, term := range map[string]string{"solid.obj": "dumb", "solid.obj --size 40x12": "xterm", "render parts": "xterm", "doctor": "xterm"} {
		p := ptytest.Start(t, ptytest.Options{Env: []string{"TERM=" + term}}, binary, strings.Fields(line)...)
		wantEnd(t, p, success)
		if p.Screen().Painted() < 50 || term == "dumb" && strings.Contains(p.Output(), "\x1b") {
			t.Errorf("termrast %s on %s wrote %q", line, term, p.Output())
		}
	}
}

func TestAShellCanCaptureTheView(t *testing.T) {
	workshop(t)
	var flags strings.Builder
	p := ptytest.Start(t, ptytest.Options{Stdout: &flags}, binary, "solid.obj", "--print-view")
	p.WaitFor("a picture", painted)
	p.Send("q")
	if wantEnd(t, p, success); !strings.HasPrefix(flags.String(), "--eye=") {
		t.Errorf("it printed %q", &flags)
	}
}

func TestATerminalGetsNoPNGAndEachWarningOnce(t *testing.T) {
	workshop(t)
	wantEnd(t, ptytest.Start(t, ptytest.Options{}, binary, "solid.obj", "-o", "-"), wrongCall)
	p := ptytest.Start(t, ptytest.Options{}, binary, "info", "bare.obj")
	if wantEnd(t, p, success); strings.Count(p.Output(), "lost.mtl") != 1 {
		t.Errorf("info wrote %q", p.Output())
	}
}

func TestALongExportShowsProgress(t *testing.T) {
	workshop(t)
	p := ptytest.Start(t, ptytest.Options{}, binary, "solid.obj", "-o", "out.gif", "--duration=200", "--aa=8")
	p.WaitText("drawing")
	p.Send(ptytest.CtrlC)
	if wantEnd(t, p, -1); p.Screen().Contains("drawing") {
		t.Errorf("the progress line stayed:\n%s", p.Screen())
	}
}
