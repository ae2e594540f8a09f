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

// fakeTmux prints the file "facts" when asked and makes the file "asked". It notes other commands in the file "commands".
const fakeTmux = `#!/bin/sh
cd "${0%/*}"
if [ "$1" = display-message ]; then cat facts; : >asked; else echo "$1" >>commands; fi
`

type tmuxServer struct {
	t   *testing.T
	dir string
}

func (s tmuxServer) write(name, text string) {
	draft := filepath.Join(s.dir, "draft")
	if err := errors.Join(os.WriteFile(draft, []byte(text), 0o700), os.Rename(draft, filepath.Join(s.dir, name))); err != nil {
		s.t.Fatal(err)
	}
}

// place sets the top row of a pane without the focus, and its window's zoom flag and layout.
func (s tmuxServer) place(row, window string) {
	s.write("facts", "on\n110 0000\nsixel\nXTerm(379)\n0\n"+row+"\nbottom\non\nxterm\n\n"+window+"\n")
}

func startInTmux(t *testing.T) (*ptytest.Terminal, tmuxServer) {
	tmux := tmuxServer{t, t.TempDir()}
	tmux.write("tmux", fakeTmux)
	tmux.place("0", "0\nsplit")
	p := start(t, "app", ptytest.Options{
		Rows: 11, Profile: &ptytest.Profile{Attributes: "1;2", Name: "tmux 3.3a"},
		Env: []string{"TMUX=fake", "TMUX_PANE=%0", "PATH=" + tmux.dir + ":" + os.Getenv("PATH")},
	})
	p.WaitText("sixel")
	return p, tmux
}

func TestSixelComesBackInAPaneWithoutTheFocus(t *testing.T) {
	p, tmux := startInTmux(t)
	asked := filepath.Join(tmux.dir, "asked")
	tmux.place("0", "1\nzoomed")
	for range 2 { // the first answer may have been read before the change
		_ = os.Remove(asked)
		p.WaitFor("a question to tmux", func(ptytest.Screen) bool {
			_, err := os.Stat(asked)
			return err == nil
		})
	}
	written := len(p.Output())
	tmux.place("0", "0\nsplit")
	p.WaitFor("the picture again", func(ptytest.Screen) bool { return strings.Contains(p.Output()[written:], "\x1b\x1bP") })
}

func TestSixelFollowsAPaneThatMovesWithoutASignal(t *testing.T) {
	for name, c := range map[string]struct{ before, after, commands string }{
		"Ctrl-L":    {"", "\x0c", ""},
		"any key":   {"", "z", ""},
		"in motion": {"S", "", "refresh-client\n"},
	} {
		t.Run(name, func(t *testing.T) {
			p, tmux := startInTmux(t)
			if p.Send(c.before); c.before != "" {
				p.WaitText("moving")
			}
			tmux.place("12", "0\nsplit")
			p.WaitFor("a picture from row 13", func(ptytest.Screen) bool {
				p.Send(c.after)
				return strings.Contains(p.Output(), "\x1b\x1b[13H")
			})
			if commands, _ := os.ReadFile(filepath.Join(tmux.dir, "commands")); string(commands) != c.commands {
				t.Errorf("tmux was told %q, want %q", commands, c.commands)
			}
		})
	}
}
