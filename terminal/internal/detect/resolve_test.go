package detect

import (
	"fmt"
	"image"
	"image/color"
	"strings"
	"testing"

	"example.com/termrast/terminal/cells"
	"example.com/termrast/terminal/internal/input"
)

func resolveReplies(p *Probe, replies string) Result {
	input.NewDecoder(input.Listener{Reply: p.Learn}).Feed([]byte(replies))
	return p.Resolve(Window{Cells: DefaultSize}, "")
}

func TestRepliesAreLearnt(t *testing.T) {
	var p Probe
	resolveReplies(&p, "\x1bP>|XTerm(379)\x1b\\\x1b[>41;379;0c\x1b[6;17;9t\x1b[4;408;720t\x1b]11;rgb:ffff/8/e0\a\x1b[?63;1;4;22c"+
		"\x1bP1$r0;48:2::47:115:195m\x1b\\\x1b_Gi=31;OK\x1b\\\x1b[?1;0;1024S\x1b[?2;0;1000;900S\x1b[?2026;2$y\x1b[0n\x1b[I")
	a := &p.answers
	if a.name != "XTerm(379)" || !a.hasSixel() || a.model != "41;379;0" || a.cell != image.Pt(9, 17) || a.window != image.Pt(720, 408) ||
		a.background != (color.RGBA{255, 136, 224, 255}) || !a.keptColor || !a.kitty ||
		a.registers != 256 || a.sixelLimit != image.Pt(1000, 900) {
		t.Errorf("learnt %+v", a)
	}
}

func TestTerminalsAreRecognised(t *testing.T) {
	for want, said := range map[string][3]string{
		"kitty":                 {"kitty(1.0.0)", "1;4000;35", "Apple_Terminal"},
		"":                      {"kitty(0.26.5)", "1;4000;26", "iTerm.app"},
		"iTerm2":                {"iTerm2 3.7.0beta8", "64;2500;0", ""},
		"iTerm2 before 3.6.7":   {"iTerm2 3.5.14", "41;2500;0", ""},
		"zellij":                {"Zellij(4500)", "0;4500;1", ""},
		"zellij before 0.45":    {"Zellij(4301)", "0;4301;1", "iTerm.app"},
		"xterm.js":              {"", "0;276;0", "vscode"},
		"VTE":                   {"", "65;7006;1", ""},
		"Terminal.app":          {"", "1;95;0", "Apple_Terminal"},
		"GNU screen before 4.2": {"", "83;40003;0", ""},
	} {
		if got := profileOf(said[0], said[1], said[2]).title; got != want {
			t.Errorf("%q is taken for %q, want %q", said, got, want)
		}
	}
}

func TestQuirksAreThoseOfTheTerminalAroundTmux(t *testing.T) {
	found := resolveReplies(new(Probe), "\x1bP>|tmux 3.5a\x1b\\\x1b[?1;2;4c\x1bP>|iTerm2 3.6.9\x1b\\\x1b[?64;4c")
	if !found.GlyphsInMotion {
		t.Errorf("got %+v", found.Quirks)
	}
}

func TestTmux(t *testing.T) {
	const (
		pane      = "\n0\n0\nbottom\non\nxterm\n/dev/pts/9\n"
		plain     = "\x1bP>|tmux 3.3a\x1b\\\x1b[>84;0;0c\x1b[?1;2c"
		withSixel = "\x1bP>|tmux 3.5a\x1b\\\x1b[>84;0;0c\x1b[?1;2;4c"
		kitty     = "\x1bP>|kitty(0.35.2)\x1b\\\x1b[?62;c"
		xterm     = "\x1bP>|XTerm(379)\x1b\\\x1b[?63;4c"
	)
	for name, c := range map[string]struct{ replies, server, want string }{
		"passthrough off": {plain, "0\n1\ntitle\nkitty(0.35.2)" + pane, "halfblock halfblock full"},
		"passthrough on":  {plain, "on\n0\ntitle\nkitty(0.35.2)" + pane, "kitty kitty full"},
		"kitty too old":   {plain, "1\n1\nRGB\nkitty(0.26.5)" + pane, "halfblock halfblock full"},
		"sixel round tmux": {plain + xterm, "1\n1\ntitle\nXTerm(379)\n41\n5\ntop\non\nxterm\n/dev/pts/9\n",
			"sixel halfblock 256 at (41,6)"},
		"sixel in tmux":            {withSixel, "off\n1\nsixel,RGB\nfoot(1.16.2)" + pane, "halfblock sixel full"},
		"sixel in tmux only":       {withSixel, "off\n1\nRGB\n" + pane, "halfblock halfblock full"},
		"Konsole keeps sixel":      {withSixel, "on\n1\nsixel,RGB\nKonsole 22.12.3" + pane, "halfblock halfblock full"},
		"Konsole erases sixel":     {withSixel, "on\n1\nsixel,RGB\nKonsole 26.08.0" + pane, "sixel sixel full at (0,0)"},
		"kitty, beyond SSH":        {plain + kitty, "", "kitty kitty full"},
		"sixel, beyond SSH":        {plain + xterm, "", "halfblock halfblock full"},
		"sixel in tmux beyond SSH": {withSixel + xterm, "", "halfblock sixel full"},
	} {
		p := Probe{tmux: parseTmux(c.server)}
		found := resolveReplies(&p, c.replies)
		best := func(sixel bool) string {
			return either(found.Kitty, "kitty", either(found.Sixel && sixel, "sixel", "halfblock"))
		}
		got := fmt.Sprint(best(found.SixelPastTmux), " ", best(found.SixelInTmux), " ", found.Colors)
		if found.Sixel && found.SixelPastTmux {
			got += fmt.Sprint(" at ", found.PaneCorner)
		}
		if got != c.want || !found.Tmux {
			t.Errorf("%s: %s, want %s; %q", name, got, c.want, found.Findings)
		}
	}
}

func TestTmuxIsNeverSentABareKittyQuery(t *testing.T) {
	var p Probe
	p.Next()
	p.answers.learn("\x1bP>|tmux 3.3a\x1b\\")
	p.answers.learn("\x1b[?1;2c")
	if q := p.Next(); !strings.HasPrefix(q.Text, "\x1bPtmux;") || strings.Contains(q.Text, "_G") || q.Wait != tmuxTimeout {
		t.Errorf("asks %+v", q)
	}
}

func TestTheSixelLimitUnderTmuxIsNotTheSizeOfTheWindow(t *testing.T) {
	p := Probe{Round: 2, tmux: &tmuxFacts{passthrough: true}}
	resolveReplies(&p, "\x1bP>|tmux 3.3a\x1b\\\x1b[?1;2c\x1bP>|foot(1.13.1)\x1b\\\x1b[?62;4;22c")
	reply := "\x1b[?2;0;640;408S"
	if strings.Contains(p.Next().Text, "[?2;4;0S") {
		reply = "\x1b[?2;0;10000;10000S"
	}
	if got := resolveReplies(&p, reply).SixelLimit; got != image.Pt(1280, 1024) {
		t.Errorf("the picture cannot grow past %v", got)
	}
}

func TestBackgroundIsAskedOfTheTerminalAroundTmuxOnlyWhereThatIsSafe(t *testing.T) {
	const rest = "\nRGB\n\n0\n0\nbottom\non\n"
	for name, c := range map[string]struct{ server, device, text string }{
		"no passthrough":     {"off\n111 0000" + rest + "xterm\n/dev/pts/9", "/dev/pts/9", askBackground + input.AskAttributes},
		"passthrough":        {"on\n111 0000" + rest + "xterm\n/dev/pts/9", "", ThroughTmux(askName + askBackground + input.AskAttributes)},
		"another pane":       {"off\n110 0000" + rest + "xterm\n/dev/pts/9", "", ""},
		"copy mode":          {"on\n111 1000" + rest + "xterm\n/dev/pts/9", "", ""},
		"synchronized panes": {"on\n111 0100" + rest + "xterm\n/dev/pts/9", "", ""},
		"the Linux console":  {"off\n111 0000" + rest + "linux\n/dev/tty1", "", ""},
	} {
		p := Probe{tmux: parseTmux(c.server)}
		if q := p.outerQuestion(); q.Device != c.device || q.Text != c.text {
			t.Errorf("%s: asks %q of %q", name, q.Text, q.Device)
		}
		p.answers.learn("\x1b]11;rgb:00/00/00\a")
		if q := p.outerQuestion(); strings.Contains(q.Text, "]11") {
			t.Errorf("%s: asks for a background that tmux has told", name)
		}
	}
}

func TestColorsThatTermPromises(t *testing.T) {
	for term, want := range map[string]cells.Colors{
		"linux": cells.Colors8, "ansi": cells.Colors8, "dtterm": cells.Colors8, "xterm": cells.Colors16, "screen": cells.Colors16,
		"screen.xterm-256color": cells.Colors256, "unheard-of": cells.Colors256, "foot": cells.FullColor, "vt220": cells.NoColor,
	} {
		if got, _ := (Environment{term: term}).colors(); got != want {
			t.Errorf("%s has %v colours, want %v", term, got, want)
		}
	}
}

func TestGNUScreenGets256ColorsOnlyIfItsTerminalSeemsToHaveThem(t *testing.T) {
	for env, want := range map[Environment]cells.Colors{
		{term: "screen"}:                         cells.Colors16,
		{term: "screen.xterm"}:                   cells.Colors16,
		{term: "screen.xterm-256color"}:          cells.Colors256,
		{term: "screen-256color"}:                cells.Colors256,
		{term: "screen", colorTerm: "truecolor"}: cells.Colors256,
		{term: "xterm-direct"}:                   cells.Colors256,
	} {
		if got := resolveReplies(&Probe{Env: env}, "\x1b[>83;40900;0c\x1b[?1;2c").Colors; got != want {
			t.Errorf("%+v has %v colours, want %v", env, got, want)
		}
	}
}
