package cells

import (
	"fmt"
	"testing"

	"github.com/gdamore/tcell/v2"

	"example.com/termrast/framebuffer"
)

func TestCopyToFillsJustItsRectangle(t *testing.T) {
	screen := tcell.NewSimulationScreen("UTF-8")
	if err := screen.Init(); err != nil {
		t.Fatal(err)
	}
	defer screen.Fini()
	screen.Fill('#', tcell.StyleDefault)
	var (
		grid    Grid
		picture framebuffer.Buffer
	)
	grid.Resize(4, 2)
	grid.Fit(&picture)
	picture.SetRGBA(0, 0, orange)
	grid.Draw(0, 0, &picture)
	grid.Text(0, 1, "字e\u0301", Style{Foreground: Indexed(3), Attributes: Bold})
	grid.CopyTo(screen, 1, 1)

	for y, want := range []string{"######", "#▀   #", "#字e\u0301 #", "######"} {
		line := ""
		for x := 0; x < 6; {
			text, _, width := screen.Get(x, y)
			line, x = line+text, x+width
		}
		if line != want {
			t.Errorf("row %d is %q, want %q", y, line, want)
		}
	}
	_, pixelStyle, _ := screen.Get(1, 1)
	_, textStyle, _ := screen.Get(1, 2)
	plain := tcell.StyleDefault
	if pixelStyle != plain.Foreground(tcell.NewRGBColor(240, 120, 20)) || textStyle != plain.Foreground(tcell.ColorOlive).Bold(true) {
		t.Errorf("the styles are %v and %v", pixelStyle, textStyle)
	}
}

func TestColorsReadBack(t *testing.T) {
	for c, want := range map[Color]string{Default: "0 0 0 false", RGB(1, 2, 3): "1 2 3 true", Indexed(196): "255 0 0 true"} {
		_, isIndexed := c.Index()
		if got := fmt.Sprint(c.RGB()); got != want || isIndexed != (c == Indexed(196)) {
			t.Errorf("%x reads back as %s, indexed %v", c, got, isIndexed)
		}
	}
}
