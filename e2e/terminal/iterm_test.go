package terminal_test

import (
	"compress/zlib"
	"encoding/base64"
	"io"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"example.com/termrast/e2e/ptytest"
)

var kittyCommand = regexp.MustCompile("\x1b_G([^;\x1b]*);?([^\x1b]*)\x1b\\\\")

// kittyPictures returns how many pictures the output holds, and how many of them were never deleted.
// It fails on one that is cut short, on which iTerm2 would hang.
func kittyPictures(t *testing.T, output string) (sent, left int) {
	t.Helper()
	var (
		first, payload string // of the picture being sent
		held           = map[string]bool{}
		id             = regexp.MustCompile(`i=\d+`)
	)
	for _, command := range kittyCommand.FindAllStringSubmatch(output, -1) {
		keys := command[1]
		switch {
		case first != "" && strings.Contains(keys, "a="):
			t.Fatalf("%s interrupts %s", keys, first)
		case strings.Contains(keys, "a=d"):
			delete(held, id.FindString(keys))
		case strings.Contains(keys, "a=T"):
			first, payload = keys, ""
		}
		payload += command[2]
		if !strings.Contains(keys, "m=0") {
			continue
		}
		if strings.Contains(first, "o=z") {
			inflater, err := zlib.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(payload)))
			if err == nil {
				_, err = io.Copy(io.Discard, inflater)
			}
			if err != nil {
				t.Fatalf("%s: %v", first, err)
			}
		}
		held[id.FindString(first)], first = true, ""
		sent++
	}
	if first != "" {
		t.Fatalf("%s never ends", first)
	}
	return sent, len(held)
}

func waitForOutput(p *ptytest.Terminal, from int, text string) {
	p.WaitFor(strconv.Quote(text), func(ptytest.Screen) bool { return strings.Contains(p.Output()[from:], text) })
}

func TestNeitherAKeyNorQuittingCutsAPictureShort(t *testing.T) {
	for name, profile := range map[string]*ptytest.Profile{"kitty": ptytest.Kitty, "iTerm2": ptytest.ITerm2} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := start(t, "app", ptytest.Options{Profile: profile, BytesPerSecond: 125_000, Env: []string{"SSH_CONNECTION=1"}})
			const tile = ",v=20," // one row of cells high
			waitForOutput(p, 0, tile)
			p.Send(ptytest.Right)
			p.WaitText("turn=1 rest")
			waitForOutput(p, len(p.Output()), tile)
			quit(t, p)
			if _, left := kittyPictures(t, p.Output()); left > 0 {
				t.Errorf("%d pictures were left", left)
			}
		})
	}
}

func TestITerm2GetsGlyphsInMotionAndPixelsAtRest(t *testing.T) {
	for version, picture := range map[string]string{"3.6.9": "a=T", "3.6.6": "\x1bP0;1q", "3.4.23": "\x1bP0;1q"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			profile := *ptytest.ITerm2
			profile.Name = "iTerm2 " + version
			p := start(t, "app", ptytest.Options{Profile: &profile})
			glyphs := func(s ptytest.Screen) bool { return s.Painted() > 500 }
			resting := 0
			for range 2 {
				waitForOutput(p, resting, picture)
				p.WaitFor("pixels alone", func(s ptytest.Screen) bool { return s.Contains("800x440") && !glyphs(s) })
				p.Send("S")
				p.WaitFor("glyphs", glyphs)
				moving := len(p.Output())
				p.WaitFor("a spin", func(ptytest.Screen) bool { return strings.Count(p.Output()[moving:], "\x1b[?2026l") > 20 })
				resting = len(p.Output())
				if strings.Contains(p.Output()[moving:resting], picture) {
					t.Fatal("pixels were sent in motion")
				}
				p.Send("S")
			}
			quit(t, p)
			if sent, left := kittyPictures(t, p.Output()); left > 0 || (sent > 0) != (picture == "a=T") {
				t.Errorf("%d kitty pictures were sent, and %d left", sent, left)
			}
		})
	}
}
