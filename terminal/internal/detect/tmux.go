package detect

import (
	"context"
	"image"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// tmuxFacts is what the tmux server knows about our pane and the terminal around it.
type tmuxFacts struct {
	passthrough bool
	hearing     bool // what the outer terminal sends reaches this pane, and only this one
	rgb, sixel  bool // features of the outer terminal
	outerName   string
	outerDevice string // its path, if it is safe to ask questions there
	corner      image.Point
	view        string // see [Probe.TmuxView]
}

const tmuxFormat = "#{allow-passthrough}\n" +
	"#{?session_attached,1,0}#{window_active}#{pane_active} #{pane_in_mode}#{pane_synchronized}#{client_prefix}#{client_control_mode}\n" +
	"#{client_termfeatures}\n#{client_termtype}\n#{pane_left}\n#{pane_top}\n#{status-position}\n#{status}\n" +
	"#{client_termname}\n#{client_tty}\n#{window_zoomed_flag}\n#{window_visible_layout}"

// askTmux returns nil if the server is out of reach, as it is at the far end of an SSH session.
func askTmux(env Environment) *tmuxFacts {
	if env.TmuxPane == "" {
		return nil
	}
	return parseTmux(runTmux("display-message", "-p", "-t", env.TmuxPane, tmuxFormat))
}

// TmuxView returns the layout of the panes on screen. It is empty while ours is hidden: by another window, a zoomed pane or copy mode.
func (p *Probe) TmuxView() string {
	if p.tmux == nil {
		return ""
	}
	return p.tmux.view
}

// RedrawTmux has tmux draw all its panes again, which wipes the pictures that went round it.
func RedrawTmux() { runTmux("refresh-client") }

// runTmux returns what a tmux command prints, or nothing if it fails.
func runTmux(arguments ...string) string {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	command := exec.CommandContext(ctx, "tmux", arguments...)
	command.WaitDelay = time.Second
	out, err := command.Output()
	if err != nil {
		return ""
	}
	return string(out)
}

func parseTmux(out string) *tmuxFacts {
	fields := strings.Split(out, "\n")
	if len(fields) < 10 {
		return nil
	}
	features := strings.Split(fields[2], ",")
	facts := &tmuxFacts{
		passthrough: fields[0] != "0" && fields[0] != "off", // before 3.3 there is no option, and it is on
		hearing:     fields[1] == "111 0000",
		rgb:         slices.Contains(features, "RGB"),
		sixel:       slices.Contains(features, "sixel"),
		outerName:   fields[3],
	}
	if outer := (Environment{term: fields[8]}); !outer.Primitive() && family(outer.term) != "screen" {
		facts.outerDevice = fields[9]
	}
	if len(fields) > 11 && strings.HasPrefix(fields[1], either(fields[10] == "1", "111", "11")) && !strings.Contains(fields[1], " 1") {
		facts.view = fields[11]
	}
	facts.corner.X, _ = strconv.Atoi(fields[4])
	facts.corner.Y, _ = strconv.Atoi(fields[5])
	if fields[6] == "top" {
		statusRows, _ := strconv.Atoi(strings.Replace(fields[7], "on", "1", 1))
		facts.corner.Y += statusRows
	}
	return facts
}

// ThroughTmux wraps bytes that are meant for the terminal around tmux.
func ThroughTmux(text string) string {
	return "\x1bPtmux;" + strings.ReplaceAll(text, "\x1b", "\x1b\x1b") + "\x1b\\"
}
