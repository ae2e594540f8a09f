package printable

import "testing"

func TestText(t *testing.T) {
	for in, want := range map[string]string{
		"pièce 零件 \\ 'a'.stl": "pièce 零件 \\ 'a'.stl",
		"a\x1b[2Jb":           `a\x1b[2Jb`,
		"two\nlines\r\a\x7f":  `two\nlines\r\a\x7f`,
		"\u009b31m":           `\u009b31m`,
		"\x9b31m":             "\ufffd31m",
		"lts.\u202eexe":       `lts.\u202eexe`,
	} {
		if got := Text(in); got != want {
			t.Errorf("Text(%q) = %q, want %q", in, got, want)
		}
	}
}
