package cells

import (
	"strings"
	"testing"
	"unicode"
)

func TestText(t *testing.T) {
	for _, test := range []struct {
		under, text string
		x, end      int
		want        string
	}{
		{"", "a\x1b\n", 0, 7, `a\x1b\n`},
		{"", "日本語", 3, 9, "   日本"},
		{"", "日本語", -1, 5, " 本語"},
		{"日本語", "ab", 1, 3, " ab 語"},
		{"", "\u0301e\u0301\u1112\u1161\u11ab❤\ufe0f", 0, 4, "e\u0301\u1112\u1161\u11ab❤"},
	} {
		grid := newGrid(HalfBlock, FullColor, 8, 1)
		grid.Text(0, 0, test.under, Style{})
		end := grid.Text(test.x, 0, test.text, Style{})
		if got := string(AppendInline(nil, grid)); got != test.want+"\n" || end != test.end || TextWidth(test.text) != end-test.x {
			t.Errorf("%q: got %q to column %d, want %q to %d", test.text, got, end, test.want, test.end)
		}
	}
}

func TestTextColorsFitTheDepth(t *testing.T) {
	for colors, want := range map[Colors]string{
		FullColor: "\x1b[1;38;2;255;0;0;48;5;21ma", Colors256: "\x1b[1;38;5;196;48;5;21ma",
		Colors16: "\x1b[1;91;44ma", Colors8: "\x1b[1;31;44ma", NoColor: "\x1b[1ma",
	} {
		grid := newGrid(HalfBlock, colors, 1, 1)
		grid.Text(0, 0, "a", Style{RGB(255, 0, 0), Indexed(21), Bold})
		if got := string(AppendInline(nil, grid)); got != want+"\x1b[m\n" {
			t.Errorf("%v: got %q", colors, got)
		}
	}
}

func FuzzTextStaysText(f *testing.F) {
	f.Add("a\x1b]0;b\a\u009b\u202e\xff字\u0301", -1)
	f.Fuzz(func(t *testing.T, text string, x int) {
		grid := newGrid(HalfBlock, FullColor, 12, 1)
		grid.Text(1, 0, "日本語", Style{})
		grid.Text(x%14, 0, text, Style{})
		line := strings.TrimSuffix(string(AppendInline(nil, grid)), "\n")
		if strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsGraphic(r) }) || TextWidth(line) > 12 {
			t.Errorf("got %q", line)
		}
	})
}
