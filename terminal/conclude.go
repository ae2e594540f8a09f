package terminal

import (
	"cmp"
	"fmt"
	"image"
	"strconv"

	"example.com/termrast/internal/pixel"
	"example.com/termrast/internal/printable"
)

// window is a terminal's size as its driver has it. pixels is zero if unknown.
type window struct{ cells, pixels image.Point }

// conclude weighs the answers and the environment. unanswered says why there may be no answers.
func (p *probe) conclude(size window, unanswered string) Capabilities {
	a := &p.answers
	c := Capabilities{Columns: size.cells.X, Rows: size.cells.Y, sixelLimit: a.sixelLimit}
	note := func(name, value, reason string) {
		c.Findings = append(c.Findings, Finding{name, printable.Text(value), printable.Text(reason)})
	}
	if a.heard() {
		unanswered = "the terminal did not say"
	}

	name, reason := p.name(unanswered)
	note("terminal", name, reason)
	note("size", fmt.Sprintf("%dx%d", c.Columns, c.Rows), "in cells")
	c.Cell, reason = p.cell(size, unanswered)
	note("cell", fmt.Sprintf("%dx%d", cmp.Or(c.Cell, usualCell).X, cmp.Or(c.Cell, usualCell).Y), reason)
	c.Colors, reason = p.colors()
	note("colors", c.Colors.String(), reason)
	c.Background = a.background
	c.Light, reason = p.light(unanswered)
	note("background", either(c.Light, "light", "dark"), reason)
	c.Unicode, reason = p.env.unicode()
	note("unicode", either(c.Unicode, "yes", "no"), reason)
	c.Kitty, reason = p.kitty(c.Unicode, unanswered)
	note("kitty", either(c.Kitty, "yes", "no"), reason)
	c.Sixel, reason = p.sixel(unanswered)
	note("sixel", either(c.Sixel, "yes", "no"), reason)
	note("format", c.best(AutoColors).String(), fmt.Sprintf("the best of %v", c.Formats()))

	c.registers = a.registers
	c.tmux = a.inTmux() || !a.heard() && p.env.tmuxPane != ""
	c.sixelInTmux = c.tmux && a.hasSixel()
	if p.tmux != nil && p.tmux.passthrough {
		// tmux drops strings of more than a megabyte.
		limit := cmp.Or(a.sixelLimit, image.Pt(1280, 1024))
		c.sixelPastTmux, c.paneCorner, c.sixelLimit = true, p.tmux.corner, image.Pt(min(limit.X, 1280), min(limit.Y, 1024))
	}
	return c
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

func (p *probe) outerName() string {
	if p.tmux != nil {
		return cmp.Or(p.answers.outer.name, p.tmux.outerName)
	}
	return p.answers.outer.name
}

func (p *probe) passthrough() bool {
	return p.answers.outer.name != "" || p.tmux != nil && p.tmux.passthrough
}

func (p *probe) name(unanswered string) (name, reason string) {
	switch a := &p.answers; {
	case a.inTmux() && p.outerName() != "":
		return cmp.Or(a.name, "tmux") + " in " + p.outerName(), "they gave their names"
	case a.name != "":
		return a.name, "it gave its name"
	}
	return cmp.Or(p.env.program, p.env.term, "unknown"), "from the environment, as " + unanswered
}

func (p *probe) cell(size window, unanswered string) (image.Point, string) {
	perCell := func(pixels image.Point) image.Point { return image.Pt(pixels.X/size.cells.X, pixels.Y/size.cells.Y) }
	for _, source := range []struct {
		cell   image.Point
		reason string
	}{
		{p.answers.cell, "in pixels, as the terminal reported"},
		{perCell(size.pixels), "in pixels, from the terminal driver"},
		{perCell(p.answers.window), "in pixels, from the window's size"},
	} {
		// Some SSH clients make up a size, such as 640×480 for any window.
		if c := source.cell; c.X >= 4 && c.Y <= 128 && c.Y >= c.X && c.Y <= 3*c.X {
			return c, source.reason
		}
	}
	return image.Point{}, "assumed, as " + unanswered
}

func (p *probe) colors() (Colors, string) {
	const firstTruecolorVTE, firstColorfulScreen = 3600, 40200
	a, env := &p.answers, p.env
	promised, reason := env.colors()
	switch {
	case env.noColor:
		return NoColor, "NO_COLOR is set"
	case env.primitive() || promised == NoColor:
		return promised, reason
	case a.model == modelScreen && a.version >= firstColorfulScreen:
		return Colors256, "GNU screen takes 256 colours, and garbles more"
	case env.gnuScreen || a.model == modelScreen:
		return max(promised, Colors256), reason + ", and GNU screen garbles 24-bit colour"
	case a.keptColor:
		return FullColor, "the terminal kept a 24-bit colour that was set"
	case a.roundedColor:
		return Colors256, "the terminal rounded a 24-bit colour to its palette"
	case env.colorTerm == "truecolor" || env.colorTerm == "24bit":
		return FullColor, "COLORTERM is " + env.colorTerm
	case p.tmux != nil && (p.tmux.rgb || hasPlaceholders(p.outerName())):
		return FullColor, "tmux passes 24-bit colour on"
	case p.tmux != nil:
		return Colors256, "tmux does not list RGB among its terminal-features"
	case a.inTmux():
		return FullColor, "tmux takes 24-bit colour, and fits it to its terminal"
	case a.name != "":
		return FullColor, "terminals that give their name have 24-bit colour"
	case (a.model == 61 || a.model == 65) && a.version >= firstTruecolorVTE:
		return FullColor, "the terminal is VTE " + strconv.Itoa(a.version)
	}
	return promised, reason
}

func (p *probe) light(unanswered string) (bool, string) {
	switch c := p.answers.background; {
	case c.A != 0:
		return pixel.IsLight(c), fmt.Sprintf("the terminal reported #%02x%02x%02x", c.R, c.G, c.B)
	case p.env.palette != "":
		return p.env.lightPalette(), "COLORFGBG is " + p.env.palette
	}
	return false, "assumed, as " + unanswered
}

const noPassthrough = "tmux lets no pictures through; try: tmux set -g allow-passthrough on"

func (p *probe) kitty(unicode bool, unanswered string) (bool, string) {
	switch a := &p.answers; {
	case a.kitty:
		return true, "the terminal accepted a test picture"
	case !a.inTmux():
		return false, either(p.readsStrings(), "the terminal did not accept a test picture", unanswered)
	case !p.passthrough():
		return false, noPassthrough
	case !hasPlaceholders(p.outerName()) || !unicode:
		return false, "under tmux it takes UTF-8, and kitty 0.28 or Ghostty"
	}
	return true, "tmux lets pictures through to " + p.outerName()
}

func (p *probe) sixel(unanswered string) (bool, string) {
	a := &p.answers
	outer := a.outer.hasSixel() || p.tmux != nil && p.tmux.sixel
	switch {
	case !a.heard():
		return false, unanswered
	case !a.inTmux():
		return a.hasSixel(), "the terminal " + either(a.hasSixel(), "lists", "does not list") + " it among its features"
	case outer && a.hasSixel():
		return true, "tmux and its terminal have it" + either(p.tmux != nil && p.tmux.passthrough, "", "; only for stills without passthrough")
	case !p.passthrough():
		return false, noPassthrough
	case !outer:
		return false, "the terminal around tmux has not listed it"
	case p.tmux == nil:
		return false, "tmux lacks it, and cannot be asked where the pane lies"
	}
	return true, "through tmux's passthrough, so not for stills"
}
