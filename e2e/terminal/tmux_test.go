//go:build unix

package terminal_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/termrast/e2e/ptytest"
)

// fakeTmux prints the file "facts" when asked, and notes other commands in the file "commands".
const fakeTmux = `#!/bin/sh
cd "${0%/*}"
if [ "$1" = display-message ]; then cat facts; else echo "$1" >>commands; fi
`

func TestSixelFollowsAPaneThatMovesWithoutASignal(t *testing.T) {
	for name, c := range map[string]struct{ before, after, commands string }{
		"Ctrl-L":    {"", "\x0c", ""},
		"any key":   {"", "z", ""},
		"in motion": {"S", "", "refresh-client\n"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			write := func(name, text string) {
				draft := filepath.Join(dir, "draft")
				if err := errors.Join(os.WriteFile(draft, []byte(text), 0o700), os.Rename(draft, filepath.Join(dir, name))); err != nil {
					t.Fatal(err)
				}
			}
			moveTo := func(row string) { write("facts", "on\n110 0000\nsixel\nXTerm(379)\n0\n"+row+"\nbottom\non\nxterm\n\n") }
			write("tmux", fakeTmux)
			moveTo("0")
			p := start(t, "app", ptytest.Options{
				Rows: 11, Profile: &ptytest.Profile{Attributes: "1;2", Name: "tmux 3.3a"},
				Env: []string{"TMUX=fake", "TMUX_PANE=%0", "PATH=" + dir + ":" + os.Getenv("PATH")},
			})
			p.WaitText("sixel")
			if p.Send(c.before); c.before != "" {
				p.WaitText("moving")
			}
			moveTo("12")
			p.WaitFor("a picture from row 13", func(ptytest.Screen) bool {
				p.Send(c.after)
				return strings.Contains(p.Output(), "\x1b\x1b[13H")
			})
			if commands, _ := os.ReadFile(filepath.Join(dir, "commands")); string(commands) != c.commands {
				t.Errorf("tmux was told %q, want %q", commands, c.commands)
			}
		})
	}
}
