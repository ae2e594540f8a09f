package terminal

import (
	"fmt"
	"image"
	"strings"
	"testing"
	"unicode"

	"github.com/gdamore/tcell/v2"

	"example.com/termrast/terminal/internal/detect"
	"example.com/termrast/terminal/internal/display"
	"example.com/termrast/terminal/internal/input"
	"example.com/termrast/terminal/internal/pace"
)

func TestPixelsLookSquareInEveryFormat(t *testing.T) {
	for _, cell := range []image.Point{{8, 16}, {7, 17}, {12, 20}} {
		for format := HalfBlock; format <= Kitty; format++ {
			screen := newScreen(&Capabilities{Cell: cell}, screenRequest{format: format, size: image.Pt(77, 23), statusRows: 2})
			for coarseness := range 8 {
				q := pace.Quality{Coarseness: coarseness}
				var f Frame
				f.begin(screen, q.Reduce(screen.layout.Surface))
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
	c := Capabilities{Sixel: true, Cell: image.Pt(10, 20), graphics: detect.Graphics{SixelLimit: image.Pt(1000, 1000)}}
	if s := newScreen(&c, screenRequest{size: image.Pt(200, 40), full: true}); s.layout.Area != image.Rect(50, 0, 150, 39) {
		t.Errorf("the picture covers %v", s.layout.Area)
	}
}

func TestSixelStillUnderTmuxEndsWithinItsRows(t *testing.T) {
	c := Capabilities{Sixel: true, Cell: image.Pt(8, 17), graphics: detect.Graphics{Tmux: true}}
	screen := newScreen(&c, screenRequest{size: image.Pt(10, 8)})
	var f Frame
	f.begin(screen, screen.layout.Surface)
	if out := string(display.AppendStill(nil, &screen.layout, f.Picture, nil, 8, true)); !strings.Contains(out, `"1;1;80;132#`) {
		t.Errorf("got %q", out)
	}
}

func TestTmuxHasSixelForAppsOrForStills(t *testing.T) {
	for graphics, want := range map[detect.Graphics]string{
		{Tmux: true, SixelPastTmux: true}: "sixel halfblock",
		{Tmux: true, SixelInTmux: true}:   "halfblock sixel",
	} {
		c := Capabilities{Sixel: true, Unicode: true, Colors: FullColor, graphics: graphics}
		if got := fmt.Sprint(c.forApps().Formats()[0], c.forStills().Formats()[0]); got != want {
			t.Errorf("%+v: %s, want %s", graphics, got, want)
		}
	}
}

func TestPictureStaysWithinFractionalCells(t *testing.T) {
	// The cells are 8.6×16.5 pixels.
	c := Capabilities{Columns: 100, Rows: 30, Cell: image.Pt(9, 17), Sixel: true}
	c.graphics.WholeFrames, c.graphics.Pixels = true, image.Pt(860, 495)
	if s := newScreen(&c, screenRequest{size: image.Pt(100, 30), statusRows: 2}); s.Width != 859 || s.Height != 461 {
		t.Errorf("the picture is %d×%d", s.Width, s.Height)
	}
}

func TestScreenAndNextFormatWorkBeforeRun(t *testing.T) {
	app := App{StatusRows: 1, Getenv: func(string) string { return "" }}
	if s := app.Screen(); s.Width != 80 || s.Height != 46 || app.NextFormat() != Quadrant {
		t.Errorf("got %+v, then %v", s, app.Format)
	}
}

func FuzzRepliesGiveASaneScreen(f *testing.F) {
	f.Add("\x1bP>|xterm.js(6.1.0)\x1b\\\x1b[>0;276;0c\x1b[6;17;9t\x1b[4;408;720t\x1b[?63;1;4;22c\x1b_Gi=31;OK\x1b\\\x1b[?2;0;1000;900S")
	f.Add("\x1bP>|tmux 3.4\x1b\\\x1b[?1;2;4c\x1bP>|kitty(0.35.2)\x1b\\\x1b[?62;c")
	f.Fuzz(func(t *testing.T, replies string) {
		var probe detect.Probe
		input.NewDecoder(input.Listener{Key: func(string) {}, Mouse: func(*tcell.EventMouse) {}, Reply: probe.Learn}).Feed([]byte(replies))
		for !probe.Done {
			probe.Next()
		}
		c := resolve(&probe, detect.Window{Cells: detect.DefaultSize}, noAnswer)
		for _, finding := range c.Findings {
			if strings.ContainsFunc(finding.Value+finding.Reason, unicode.IsControl) {
				t.Fatalf("not printable: %q", finding)
			}
		}
		s := newScreen(&c, screenRequest{size: detect.DefaultSize, full: true})
		if s.Width < 1 || s.Height < 1 || s.Width*s.Height > 80*24*130*130 {
			t.Fatalf("a picture of %d×%d", s.Width, s.Height)
		}
	})
}
