package terminal

import (
	"fmt"
	"image"
	"strings"
	"testing"
)

func TestTmux(t *testing.T) {
	const (
		plain     = "\x1bP>|tmux 3.3a\x1b\\\x1b[>84;0;0c\x1b[?1;2c"
		withSixel = "\x1bP>|tmux 3.5a\x1b\\\x1b[>84;0;0c\x1b[?1;2;4c"
		kitty     = "\x1bP>|kitty(0.35.2)\x1b\\\x1b[?62;c"
		xterm     = "\x1bP>|XTerm(379)\x1b\\\x1b[?63;4c"
	)
	for name, c := range map[string]struct{ replies, server, want string }{
		"passthrough off":          {plain, "0\n1\ntitle\nkitty(0.35.2)\n0\n0\nbottom\non\nxterm\n/dev/pts/9\n", "halfblock halfblock full"},
		"passthrough on":           {plain, "on\n0\ntitle\nkitty(0.35.2)\n0\n0\nbottom\non\nxterm\n/dev/pts/9\n", "kitty kitty full"},
		"kitty too old":            {plain, "1\n1\nRGB\nkitty(0.26.5)\n0\n0\nbottom\non\nxterm\n/dev/pts/9\n", "halfblock halfblock full"},
		"sixel round tmux":         {plain + xterm, "1\n1\ntitle\nXTerm(379)\n41\n5\ntop\non\nxterm\n/dev/pts/9\n", "sixel halfblock 256 at (41,6)"},
		"sixel in tmux":            {withSixel, "off\n1\nsixel,RGB\nfoot(1.16.2)\n0\n0\nbottom\non\nxterm\n/dev/pts/9\n", "halfblock sixel full"},
		"sixel in tmux only":       {withSixel, "off\n1\nRGB\n\n0\n0\nbottom\non\nxterm\n/dev/pts/9\n", "halfblock halfblock full"},
		"kitty, beyond SSH":        {plain + kitty, "", "kitty kitty full"},
		"sixel, beyond SSH":        {plain + xterm, "", "halfblock halfblock full"},
		"sixel in tmux beyond SSH": {withSixel + xterm, "", "halfblock sixel full"},
	} {
		p := probe{tmux: parseTmux(c.server)}
		_, replies := decode(c.replies, 100)
		for _, reply := range replies {
			p.answers.learn(reply)
		}
		found := p.conclude(window{cells: usualSize}, noAnswer)
		got := fmt.Sprint(found.forApps().Formats()[0], found.forStills().Formats()[0], found.Colors)
		if found.Sixel && found.sixelPastTmux {
			got += fmt.Sprint(" at ", found.paneCorner)
		}
		if got != c.want || !found.tmux {
			t.Errorf("%s: %s, want %s; %q", name, got, c.want, found.Findings)
		}
	}
}

func TestTmuxIsNeverSentABareKittyQuery(t *testing.T) {
	var p probe
	p.next()
	p.answers.learn("\x1bP>|tmux 3.3a\x1b\\")
	p.answers.learn("\x1b[?1;2c")
	if q := p.next(); !strings.HasPrefix(q.text, "\x1bPtmux;") || strings.Contains(q.text, "_G") || q.wait != doubtfulLateness {
		t.Errorf("asks %+v", q)
	}
}

func TestBackgroundIsAskedOfTheTerminalAroundTmuxOnlyWhereThatIsSafe(t *testing.T) {
	const rest = "\nRGB\n\n0\n0\nbottom\non\n"
	for name, c := range map[string]struct{ server, device, text string }{
		"no passthrough":     {"off\n111 0000" + rest + "xterm\n/dev/pts/9", "/dev/pts/9", askBackground + askAttributes},
		"passthrough":        {"on\n111 0000" + rest + "xterm\n/dev/pts/9", "", throughTmux(askName + askBackground + askAttributes)},
		"another pane":       {"off\n110 0000" + rest + "xterm\n/dev/pts/9", "", ""},
		"copy mode":          {"on\n111 1000" + rest + "xterm\n/dev/pts/9", "", ""},
		"synchronized panes": {"on\n111 0100" + rest + "xterm\n/dev/pts/9", "", ""},
		"the Linux console":  {"off\n111 0000" + rest + "linux\n/dev/tty1", "", ""},
	} {
		p := probe{tmux: parseTmux(c.server)}
		if q := p.outerQuestion(); q.device != c.device || q.text != c.text {
			t.Errorf("%s: asks %q of %q", name, q.text, q.device)
		}
		p.answers.learn("\x1b]11;rgb:00/00/00\a")
		if q := p.outerQuestion(); strings.Contains(q.text, "]11") {
			t.Errorf("%s: asks for a background that tmux has told", name)
		}
	}
}

func TestColorsThatTermPromises(t *testing.T) {
	for term, want := range map[string]Colors{
		"linux": Colors8, "ansi": Colors8, "dtterm": Colors8, "xterm": Colors16, "screen": Colors16,
		"screen.xterm-256color": Colors256, "unheard-of": Colors256, "foot": FullColor, "vt220": NoColor,
	} {
		if got, _ := (environment{term: term}).colors(); got != want {
			t.Errorf("%s has %v colours, want %v", term, got, want)
		}
	}
}

func TestPixelsLookSquareInEveryFormat(t *testing.T) {
	for _, cell := range []image.Point{{8, 16}, {7, 17}, {12, 20}} {
		for format := HalfBlock; format <= Kitty; format++ {
			screen := newScreen(&Capabilities{Cell: cell}, screenRequest{format: format, size: image.Pt(77, 23), statusRows: 2})
			for _, q := range pixelLadder {
				var f Frame
				f.begin(screen, q.reduce(screen.surface))
				if got, want := f.Picture.Aspect(), float64(77*cell.X)/float64(21*cell.Y); got < want*0.9999 || got > want*1.0001 {
					t.Errorf("%v in cells of %v at %v: aspect %g, want %g", format, cell, q, got, want)
				}
				if column, row := f.CellAt(float64(f.Picture.Width())/2, float64(f.Picture.Height())/2); column != 38 || row != 10 {
					t.Errorf("%v: the centre is in cell %d,%d", format, column, row)
				}
			}
		}
	}
}

func TestSixelStaysWithinTheTerminalsLimits(t *testing.T) {
	c := Capabilities{Sixel: true, Cell: image.Pt(10, 20), sixelLimit: image.Pt(1000, 1000)}
	if s := newScreen(&c, screenRequest{size: image.Pt(200, 40), full: true}); s.area != image.Rect(50, 0, 150, 39) {
		t.Errorf("the picture covers %v", s.area)
	}
}

func TestSixelStillUnderTmuxEndsWithinItsRows(t *testing.T) {
	c := Capabilities{Sixel: true, Cell: image.Pt(8, 17), graphics: graphics{tmux: true}}
	screen := newScreen(&c, screenRequest{size: image.Pt(10, 8)})
	var f Frame
	f.begin(screen, screen.surface)
	if out := string(appendStill(nil, &f, true)); !strings.Contains(out, `"1;1;80;132#`) {
		t.Errorf("got %q", out)
	}
}
