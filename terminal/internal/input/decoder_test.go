package input

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gdamore/tcell/v2"
)

// decode feeds input in pieces of the given size, and returns the keys and mouse actions, and the replies.
func decode(input string, piece int) (events, replies []string) {
	d := NewDecoder(Listener{
		Key: func(key string) { events = append(events, key) },
		Mouse: func(m *tcell.EventMouse) {
			column, row := m.Position()
			events = append(events, fmt.Sprintf("%d@%d,%d", m.Buttons(), column, row))
		},
		Reply: func(reply string) { replies = append(replies, reply) },
	})
	for chunk := range slices.Chunk([]byte(input), piece) {
		d.Feed(chunk)
	}
	d.Flush()
	return events, replies
}

var keystrokes = map[string]string{
	"aH? é":                          "a H ? space é",
	"\r\t\x7f\x03\x1a\x1b[Z":         "enter tab backspace ctrl+c ctrl+z shift+tab",
	"\x1b[A\x1bOB\x1b[1;2C\x1b[1;5D": "up down shift+right ctrl+left",
	"\x1b[5~\x1b[6~\x1b[H\x1b[[A":    "pgup pgdn home f1",
	"\x1b":                           "esc",
	"\x1b\x1b":                       "esc esc",
	"\x1bx\x1bXa\x1b^b\x1bP":         "alt+x alt+X a alt+^ b alt+P",
	"\x1b]1\x03":                     "ctrl+c",
	"\x1b[1[\x1b[1;2Aa":              "shift+up a",
	"a\xffb":                         "a b",
	"\x1b[200~/some/quux\x1b[201~w":  "w",
	"\x1b[<2;3;4M\x1b[<2;3;4m":       "2@2,3 0@2,3",
	"\x1b[M q!\x1b[M#q!":             "1@80,0 0@80,0",
	"\x1b[<64;400;150M":              "256@399,149",
}

func TestKeystrokes(t *testing.T) {
	for input, want := range keystrokes {
		for _, piece := range []int{1, 100} {
			if events, replies := decode(input, piece); strings.Join(events, " ") != want || replies != nil {
				t.Errorf("%q gives %q and replies %q, want %s", input, events, replies, want)
			}
		}
	}
}

var sampleReplies = []string{
	"\x1bP>|XTerm(379)\x1b\\", "\x1b[>41;379;0c", "\x1b[6;17;9t", "\x1b[4;408;720t", "\x1b]11;rgb:ffff/8/e0\a", "\x1b[?63;1;4;22c",
	"\x1bP1$r0;48:2::47:115:195m\x1b\\", "\x1b_Gi=31;OK\x1b\\", "\x1b[?1;0;1024S", "\x1b[?2;0;1000;900S", "\x1b[?2026;2$y", "\x1b[0n",
	FocusGained,
}

func TestRepliesAreNeverKeys(t *testing.T) {
	for piece := 1; piece < 30; piece++ {
		events, replies := decode(strings.Join(sampleReplies, "k"), piece)
		if !slices.Equal(replies, sampleReplies) || strings.Join(events, "") != strings.Repeat("k", len(sampleReplies)-1) {
			t.Fatalf("in pieces of %d: %q, %q", piece, events, replies)
		}
	}
}

func FuzzInput(f *testing.F) {
	for input := range keystrokes {
		f.Add(input, uint8(0))
	}
	f.Add(strings.Join(sampleReplies, ""), uint8(6))
	f.Add("\x1bP>|tmux 3.4\x1b\\\x1b[?1;2;4c\x1bP>|kitty(0.35.2)\x1b\\\x1b[?62;c", uint8(2))
	f.Fuzz(func(t *testing.T, input string, piece uint8) {
		events, replies := decode(input, len(input)+1)
		inPieces, repliesInPieces := decode(input, int(piece)+1)
		if !slices.Equal(events, inPieces) || !slices.Equal(replies, repliesInPieces) {
			t.Fatalf("whole: %q %q; in pieces: %q %q", events, replies, inPieces, repliesInPieces)
		}
		// No input may leave tcell's parser in a state that swallows keys.
		if after, _ := decode(input+"\x03\x03\x03\x03z", len(input)+5); len(after) == 0 || after[len(after)-1] != "z" {
			t.Fatalf("keys no longer arrive: %q", after)
		}
	})
}
