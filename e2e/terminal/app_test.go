package terminal_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"example.com/termrast/e2e/ptytest"
)

func quit(t *testing.T, p *ptytest.Terminal) {
	t.Helper()
	p.Send("q")
	if status := p.Wait(); status != 0 {
		t.Errorf("exit status %d; the screen:\n%s", status, p.Screen())
	}
	p.CheckRestored()
	if screen := p.Screen(); screen.Painted() > 0 {
		t.Errorf("left on the screen:\n%s", screen)
	}
}

func TestEveryTerminalGetsItsBestPictureAndNoGarbage(t *testing.T) {
	const (
		controlStrings = "\x1b[P_]"
		xtermAdditions = "\x1b[P_\\]]|\x1b\\[>|\x1b\\[[0-9;]*t|[34]8;[25];"
	)
	screen := func(version string) *ptytest.Profile {
		return &ptytest.Profile{Attributes: "1;2", Model: "83;" + version + ";0"}
	}
	vt100 := &ptytest.Profile{Attributes: "1;2"}
	for name, c := range map[string]struct {
		env             string
		profile         *ptytest.Profile
		want, forbidden string
	}{
		"truecolor over SSH": {"", ptytest.Text, "halfblock full 80x44 light=false", ""},
		"light":              {"", ptytest.Light, "halfblock full 80x44 light=true", ""},
		"silent":             {"", ptytest.Silent, "halfblock 256", controlStrings + "|38;2;"},
		"COLORTERM":          {"COLORTERM=truecolor", ptytest.Silent, "halfblock full", ""},
		"kitty":              {"TERM=xterm-kitty", ptytest.Kitty, "kitty full 800x440", ""},
		"sixel":              {"TERM=xterm", ptytest.Sixel, "sixel full 800x440", ""},
		"zellij":             {"", ptytest.Zellij, "halfblock full", "\x1bP[0-9;]*q|a=T"},
		"Terminal.app":       {"", ptytest.AppleTerminal, "halfblock 256 80x44 light=true", controlStrings + `|\$p|38;2;`},
		"unknown":            {"TERM=no-such-terminal", ptytest.Silent, "halfblock 256", ""},
		"empty":              {"TERM=", ptytest.Silent, "halfblock 256", ""},
		"screen":             {"TERM=screen COLORTERM=truecolor", screen("40900"), "halfblock 256", "\x1bP\\$|\x1b_|38;2;"},
		"old screen":         {"TERM=screen", screen("40003"), "halfblock 16", "\x1bP\\$|\x1b_|38;[25];"},
		"linux":              {"TERM=linux", &ptytest.Profile{Attributes: "6"}, "halfblock 8", xtermAdditions + `|[\[;](9|10)[0-7][;m]`},
		"vt100":              {"TERM=vt100", vt100, "ascii none", xtermAdditions + `|\[\?1|[^\x00-\x7f]`},
		"LANG=C":             {"LANG=C", ptytest.Text, "ascii full", `[^\x00-\x7f]`},
		"Latin-1":            {"LC_ALL=de_DE.ISO-8859-1", ptytest.Text, "ascii full", `[^\x00-\x7f]`},
		"NO_COLOR":           {"NO_COLOR=1", ptytest.Kitty, "ascii none", "38;[25];|a=T"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := start(t, "app", ptytest.Options{Profile: c.profile, Env: strings.Fields(c.env)})
			p.WaitText(c.want)
			p.Send(ptytest.Right)
			p.WaitText("turn=1 rest")
			screen := p.WaitText("[]")
			if pixels := c.profile == ptytest.Sixel || name == "kitty"; !pixels && screen.Painted() < 500 {
				t.Errorf("no picture:\n%s", screen)
			}
			quit(t, p)
			if found := regexp.MustCompile(c.forbidden).FindString(p.Output()); found != "" {
				t.Errorf("sent %q", found)
			}
		})
	}
}

func TestDumbTerminalIsLeftAlone(t *testing.T) {
	p := start(t, "app", ptytest.Options{Env: []string{"TERM=dumb"}})
	if status := p.Wait(); status != 1 || !strings.HasPrefix(p.Output(), "error: no terminal") {
		t.Errorf("status %d, output %q", status, p.Output())
	}
}

func TestEveryFormatSurvivesEverySize(t *testing.T) {
	t.Parallel()
	profile := *ptytest.Sixel
	profile.Kitty, profile.Cell.X, profile.Cell.Y = true, 4, 8
	p := start(t, "app", ptytest.Options{Profile: &profile, Columns: 1, Rows: 1})
	p.WaitText("[")
	for _, format := range strings.Fields("kitty sixel halfblock quadrant sextant braille ascii") {
		for _, size := range [][2]int{{1, 1}, {2, 2}, {1, 60}, {300, 1}} {
			p.Resize(size[0], size[1])
			p.Send(ptytest.Right)
			p.WaitQuiet(20 * time.Millisecond)
		}
		p.Resize(70, 10)
		p.WaitText(format + " full")
		p.Send("v")
	}
	p.Send("vv")
	p.Resize(500, 200)
	p.WaitText("halfblock full 500x396")
	quit(t, p)
}

func TestResizeDrawsWhatAFreshStartWould(t *testing.T) {
	t.Parallel()
	fresh := start(t, "app", ptytest.Options{Columns: 61, Rows: 17}).WaitText("full 61x30")
	p := start(t, "app", ptytest.Options{})
	p.WaitText("full 80x44")
	p.Resize(61, 17)
	p.WaitFor("the same picture", fresh.Equal)
}

func TestKeysAndMouseArriveInOrder(t *testing.T) {
	t.Parallel()
	p := start(t, "piped", ptytest.Options{Columns: 120, Stdin: strings.NewReader("stdin")})
	p.WaitText("[stdin]")
	p.Send("é" + ptytest.ShiftUp)
	p.Click(10, 5)
	p.Drag(1, 1, 4, 1)
	p.Wheel(0, 0, -1)
	p.WaitText("[stdin é shift+up 0(10.5,11+0) 2(10.5,11+0) 3(10.5,11+0) 0(1.5,3+0) 1(4.5,3+3) 2(4.5,3+0) 5(0.5,1+0)]")
}

func TestMouseIsOffWhereItWouldCostTheEscKey(t *testing.T) {
	for version, want := range map[string]bool{"40602": true, "40700": false, "40901": false, "50000": true} {
		screen := &ptytest.Profile{Attributes: "1;2", Model: "83;" + version + ";0", Background: "rgb:f/f/f"}
		p := start(t, "app", ptytest.Options{Profile: screen})
		p.WaitText("light=true") // that answer follows the version
		if out := p.Output(); strings.LastIndex(out, "\x1b[?1002h") > strings.LastIndex(out, "\x1b[?1002l") != want {
			t.Errorf("in GNU screen %s the mouse is on: %v", version, !want)
		}
		quit(t, p)
	}
}

func TestKeysTypedEarlyAreKept(t *testing.T) {
	t.Parallel()
	start(t, "app", ptytest.Options{Typed: "ab"}).WaitText("[a b]")
}

func TestLateRepliesUpgradeThePictureAndAreNoKeys(t *testing.T) {
	t.Parallel()
	p := start(t, "app", ptytest.Options{Profile: ptytest.Silent})
	p.WaitText("halfblock 256")
	p.Send("\x1bP>|kitty(0.35.2)\x1b\\\x1b[>1;4000;35c\x1b[6;20;10t\x1b]11;rgb:ff/ff/ff\a\x1b[?62;c")
	p.WaitText("halfblock full 80x44 light=true")
	p.Send("\x1b_Gi=31;OK\x1b\\\x1bP1$r0;48:2:47:115:195m\x1b\\\x1b[?62;cz")
	p.WaitText("kitty full 800x440")
	p.WaitText("[z]")
}

func TestIdleAppWritesNothing(t *testing.T) {
	t.Parallel()
	p := start(t, "app", ptytest.Options{})
	p.WaitText("halfblock full")
	p.Send("z")
	p.WaitText("[z]")
	p.WaitQuiet(200 * time.Millisecond)
	before := len(p.Output())
	time.Sleep(300 * time.Millisecond)
	if extra := p.Output()[before:]; extra != "" {
		t.Errorf("wrote %q", extra)
	}
}

func TestInputInterruptsAFrameThatIsThenNotShown(t *testing.T) {
	t.Parallel()
	p := start(t, "app", ptytest.Options{})
	p.WaitText("halfblock full")
	p.Send("I")
	p.WaitQuiet(200 * time.Millisecond)
	p.Send("z")
	p.WaitText("[z]")
	p.Send("y") // in case z came before the long frame began
	p.WaitText("[z y]")
	if strings.Contains(p.Output(), "abandoned") {
		t.Error("the abandoned frame was shown")
	}
}

func TestWaitingKeysShareFrames(t *testing.T) {
	t.Parallel()
	p := start(t, "app", ptytest.Options{})
	p.WaitText("halfblock full")
	p.Send(strings.Repeat(ptytest.Right, 1000))
	p.WaitText("turn=1000 rest")
	if frames := strings.Count(p.Output(), "\x1b[?2026h"); frames > 100 {
		t.Errorf("1000 keys at once took %d frames", frames)
	}
}

func TestFixedResolutionIsCentredWithSquarePixels(t *testing.T) {
	t.Parallel()
	p := start(t, "fixed", ptytest.Options{})
	screen := p.WaitText("full 300x300")
	for column := range 80 {
		if painted, want := screen.At(column, 11) != (ptytest.Cell{Text: " "}), column >= 18 && column < 62; painted != want {
			t.Errorf("column %d: painted is %v", column, painted)
		}
	}
	p.Click(18, 0)
	p.WaitText("(3.4090909")
}

func TestTitleIsText(t *testing.T) {
	t.Parallel()
	start(t, "app", ptytest.Options{}).WaitFor("the title", func(s ptytest.Screen) bool { return s.Title == `test\x1b]0x\a` })
}

func TestRealPixelsCoarsenInMotionAndLeaveWithTheApp(t *testing.T) {
	t.Parallel()
	p := start(t, "app", ptytest.Options{Profile: ptytest.Kitty, Columns: 120, Rows: 42})
	p.WaitText("kitty full 1200x800")
	p.WaitFor("a coarse frame", func(s ptytest.Screen) bool {
		p.Send(ptytest.Right)
		return s.Contains("moving") && !s.Contains("1200x800")
	})
	p.WaitText("1200x800")
	quit(t, p)
	if out := p.Output(); !strings.Contains(out[strings.LastIndex(out, "\x1b[?2026l"):], "a=d") {
		t.Error("the last picture was not deleted")
	}
}

func TestSlowLinkEndsInTheExactPicture(t *testing.T) {
	for name, profile := range map[string]*ptytest.Profile{"answering": ptytest.Text, "silent": ptytest.Silent} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			options := ptytest.Options{Profile: profile, Columns: 140, Rows: 40, Env: []string{"COLORTERM=truecolor"}}
			fast := start(t, "app", options)
			options.BytesPerSecond = 125_000
			slow := start(t, "app", options)
			slow.WaitText("rest")
			turns := 0
			// The pauses let keys fall into the sending of an exact picture.
			for _, pause := range []time.Duration{400, 300, 500} {
				for range 8 {
					slow.Send(ptytest.Right)
					turns++
					time.Sleep(30 * time.Millisecond)
				}
				time.Sleep(pause * time.Millisecond)
			}
			fast.Send(strings.Repeat(ptytest.Right, turns))
			fast.WaitText(fmt.Sprintf("turn=%d rest", turns))
			slow.WaitFor("the exact picture", func(s ptytest.Screen) bool { return s.Equal(fast.Screen()) })
			quit(t, slow)
		})
	}
}
