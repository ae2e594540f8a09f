package printable

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestCount(t *testing.T) {
	for n, want := range map[int]string{0: "0 faces", 1: "1 face", 999: "999 faces", 1_002_030: "1,002,030 faces"} {
		if got := Count(n, "face"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestWrap(t *testing.T) {
	for room, want := range map[int]string{-1: "a|b|c|d|é|f|g|h", 3: "a|bcd|éfg|h", 5: "a bcd|éfgh", 10: "a bcd éfgh"} {
		if got := strings.Join(Wrap("a bcd éfgh", room, utf8.RuneCountInString), "|"); got != want {
			t.Errorf("in %d columns: %q, want %q", room, got, want)
		}
	}
}

func TestShortenKeepsBothEnds(t *testing.T) {
	if got := Shorten("part_final_v12.stl", 12, utf8.RuneCountInString); got != "part_..2.stl" {
		t.Errorf("shortened to %q", got)
	}
}
