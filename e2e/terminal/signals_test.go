//go:build unix

package terminal_test

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/termrast/e2e/ptytest"
)

func TestEveryEndRestoresTheTerminal(t *testing.T) {
	const killed = -1
	for name, c := range map[string]struct {
		keys    string
		signal  syscall.Signal
		status  int
		message string
	}{
		"Esc":                {keys: ptytest.Esc},
		"Ctrl-C":             {keys: ptytest.CtrlC},
		"error":              {keys: "E", status: 1, message: "asked to fail"},
		"panic":              {keys: "P", status: 2, message: "in a callback"},
		"panic on goroutine": {keys: "G", status: 2, message: "on a goroutine"},
		"SIGTERM":            {signal: syscall.SIGTERM, status: killed},
		"SIGHUP":             {signal: syscall.SIGHUP, status: killed},
		"SIGTERM while busy": {keys: "B", signal: syscall.SIGTERM, status: killed},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := start(t, "app", ptytest.Options{Rows: 60})
			p.WaitText("halfblock full")
			p.Send(c.keys)
			if c.signal != 0 {
				p.WaitQuiet(50 * time.Millisecond)
				p.Signal(c.signal)
			}
			if status := p.Wait(); status != c.status {
				t.Errorf("exit status %d, want %d", status, c.status)
			}
			p.CheckRestored()
			if screen := p.Screen(); !screen.Contains(c.message) || c.message == "" && screen.Painted() > 0 {
				t.Errorf("want %q on the screen:\n%s", c.message, screen)
			}
		})
	}
}

func TestAppEndsWhenTheTerminalGoesAway(t *testing.T) {
	for name, script := range map[string]string{"SIGHUP": `exec "$PROGRAM"`, "no signal": `trap '' HUP; exec "$PROGRAM"`} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := shell(t, "app", ptytest.Options{}, "-c", script)
			p.WaitText("halfblock full")
			p.HangUp()
			if status := p.Wait(); status == 0 {
				t.Error("exit status 0")
			}
		})
	}
}

func TestSuspendAndContinue(t *testing.T) {
	t.Parallel()
	p := shell(t, "app", ptytest.Options{}, "-i")
	p.Send("\"$PROGRAM\"\n")
	p.WaitText("halfblock full 80x44")
	for _, step := range [][2]string{{ptytest.CtrlZ, "fg\n"}, {"T", "fg\n"}, {ptytest.CtrlZ, "bg; sleep 0.3; fg\n"}} {
		stop, resume := step[0], step[1]
		p.Send(stop)
		p.WaitFor("the shell", func(s ptytest.Screen) bool { return !s.Alternate && s.Line(s.Cursor.Y) == "prompt>" })
		p.CheckRestored()
		p.Resize(70, 20)
		p.Send(resume)
		if screen := p.WaitText("halfblock full 70x36"); screen.Painted() < 500 {
			t.Errorf("no picture:\n%s", screen)
		}
	}
	p.Send("q")
	p.WaitFor("the shell", func(s ptytest.Screen) bool { return !s.Alternate && s.Line(s.Cursor.Y) == "prompt>" })
	p.CheckRestored()
}

func TestSuspendWithoutAShellCarriesOn(t *testing.T) {
	t.Parallel()
	p := start(t, "app", ptytest.Options{})
	p.WaitText("halfblock full")
	p.Send(ptytest.CtrlZ)
	p.WaitText("[ctrl+z]")
	quit(t, p)
}

func TestRepliesNeverReachTheShell(t *testing.T) {
	for _, program := range []string{"still", "detect", "app"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			options := ptytest.Options{Latency: 150 * time.Millisecond}
			if program == "app" {
				options.Typed = "q"
			}
			p := shell(t, program, options, "-c", `"$PROGRAM"; echo ready; read line; echo "<$line>"`)
			p.WaitText("ready")
			time.Sleep(2 * options.Latency)
			p.Send("typed\n")
			p.Wait()
			if screen := p.Screen(); !screen.Contains("<typed>") || strings.Contains(p.Output(), "^[") {
				t.Errorf("the screen:\n%s", screen)
			}
		})
	}
}

func TestNoEarlySignalLeavesTheTerminalRaw(t *testing.T) {
	for _, program := range []string{"app", "still"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			for delay := time.Duration(0); delay < 12*time.Millisecond; delay += 300 * time.Microsecond {
				p := start(t, program, ptytest.Options{})
				time.Sleep(delay)
				p.Signal(syscall.SIGTERM)
				p.Wait()
				p.CheckRestored()
			}
		})
	}
}

func TestCallerWithAContextKeepsItsSignals(t *testing.T) {
	t.Parallel()
	p := start(t, "context", ptytest.Options{})
	p.WaitText("halfblock full")
	p.Signal(syscall.SIGTERM)
	if status := p.Wait(); status != 1 || !p.Screen().Contains("error: terminated") {
		t.Errorf("exit status %d; the screen:\n%s", status, p.Screen())
	}
	p.CheckRestored()
}

func TestNoSignalIsHeldAfterRun(t *testing.T) {
	t.Parallel()
	p := shell(t, "lingering", ptytest.Options{}, "-i")
	p.Send("\"$PROGRAM\"\n")
	p.WaitText("halfblock full")
	p.Send("q")
	p.WaitText("returned")
	p.Send(ptytest.CtrlZ)
	p.WaitText("Stopped")
	p.Send("kill %1; fg; echo status $?\n")
	p.WaitText("status 143")
}

func TestCtrlCWaitsForAStillToArriveWhole(t *testing.T) {
	t.Parallel()
	p := start(t, "still", ptytest.Options{Profile: ptytest.Kitty, BytesPerSecond: 500_000})
	waitForOutput(p, 0, "a=T")
	p.Send(ptytest.CtrlC)
	p.Wait()
	p.CheckRestored()
	if sent, _ := kittyPictures(t, p.Output()); sent != 1 {
		t.Errorf("%d pictures", sent)
	}
}
