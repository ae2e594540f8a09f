package detect

import (
	"cmp"
	"fmt"
	"image"
	"image/color"

	"example.com/termrast/internal/pixel"
	"example.com/termrast/internal/printable"
	"example.com/termrast/terminal/cells"
)

// Window is a terminal's size as its driver has it. Pixels is zero if unknown.
type Window struct{ Cells, Pixels image.Point }

// These stand in when the terminal does not tell its size or that of its cells.
var (
	DefaultSize = image.Pt(80, 24)
	DefaultCell = image.Pt(8, 16)
)

// Result is what a terminal can do. Package terminal's Capabilities describes the fields that it shares.
type Result struct {
	Size, Cell            image.Point
	Colors                cells.Colors
	Unicode, Sixel, Kitty bool
	Background            color.RGBA
	Light                 bool
	Findings              []Finding
	Graphics
}

// Graphics is how pictures reach the terminal.
type Graphics struct {
	Quirks
	Pixels        image.Point // the size of all cells together, for a terminal that takes WholeFrames, or zero
	Registers     int         // sixel colours, or 0 if unknown
	SixelLimit    image.Point // the largest sixel picture, or zero if unknown
	Tmux          bool
	SixelInTmux   bool        // tmux shows sixel itself
	SixelPastTmux bool        // sixel can go round tmux
	PaneCorner    image.Point // where it goes then, in cells of the outer terminal
}

// Finding is one fact about a terminal and how it was learnt. All three are printable.
type Finding struct{ Name, Value, Reason string }

// Resolve weighs the answers so far and the environment. unanswered says why there may be no answers.
func (p *Probe) Resolve(size Window, unanswered string) Result {
	r := Result{Size: size.Cells, Background: p.answers.background}
	note := func(name, value, reason string) {
		r.Findings = append(r.Findings, Finding{name, printable.Text(value), printable.Text(reason)})
	}
	if p.Heard() {
		unanswered = "the terminal did not say"
	}

	name, reason := p.name(unanswered)
	note("terminal", name, reason)
	note("size", fmt.Sprintf("%dx%d", r.Size.X, r.Size.Y), "in cells")
	r.Cell, reason = p.cell(size, unanswered)
	note("cell", fmt.Sprintf("%dx%d", cmp.Or(r.Cell, DefaultCell).X, cmp.Or(r.Cell, DefaultCell).Y), reason)
	r.Colors, reason = p.colors()
	note("colors", r.Colors.String(), reason)
	r.Light, reason = p.light(unanswered)
	note("background", either(r.Light, "light", "dark"), reason)
	r.Unicode, reason = p.Env.unicode()
	note("unicode", either(r.Unicode, "yes", "no"), reason)
	r.Kitty, reason = p.kitty(r.Unicode, unanswered)
	note("kitty", either(r.Kitty, "yes", "no"), reason)
	r.Sixel, reason = p.sixel(unanswered)
	note("sixel", either(r.Sixel, "yes", "no"), reason)
	r.Graphics = p.graphics(size.Cells, r.Cell)
	if r.GlyphsInMotion && (r.Kitty || r.Sixel) {
		note("motion", "halfblock", "pixels only at rest, as the terminal may keep them all")
	}
	if p.HoldsEscape() {
		note("mouse", "no", "with it, GNU screen 4.7 to 4.9 keeps back the Esc key")
	}
	return r
}

func (p *Probe) graphics(size, cell image.Point) Graphics {
	a := &p.answers
	g := Graphics{Quirks: p.outermost().Quirks, Registers: a.registers, SixelLimit: a.sixelLimit}
	// Just after a resize, the window's reported size is that of other cells.
	rounded := image.Pt((a.window.X+size.X/2)/size.X, (a.window.Y+size.Y/2)/size.Y)
	if off := rounded.Sub(cell); g.WholeFrames && cell.X > 0 && off.In(image.Rect(-1, -1, 2, 2)) {
		g.Pixels = a.window
	}
	g.Tmux = a.inTmux() || !a.heard() && p.Env.TmuxPane != ""
	g.SixelInTmux = g.Tmux && a.hasSixel()
	if p.tmux != nil && p.tmux.passthrough {
		// tmux drops strings of more than a megabyte.
		limit := cmp.Or(a.sixelLimit, image.Pt(1280, 1024))
		g.SixelPastTmux, g.PaneCorner, g.SixelLimit = true, p.tmux.corner, image.Pt(min(limit.X, 1280), min(limit.Y, 1024))
	}
	return g
}

// outermost returns what is known of the terminal that shows the picture: under tmux, the one around it.
func (p *Probe) outermost() profile {
	if p.answers.inTmux() {
		return profileOf(p.outerName(), "", "")
	}
	return p.profile()
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

func (p *Probe) outerName() string {
	if p.tmux != nil {
		return cmp.Or(p.answers.outer.name, p.tmux.outerName)
	}
	return p.answers.outer.name
}

func (p *Probe) passthrough() bool {
	return p.answers.outer.name != "" || p.tmux != nil && p.tmux.passthrough
}

func (p *Probe) name(unanswered string) (name, reason string) {
	switch a := &p.answers; {
	case a.inTmux() && p.outerName() != "":
		return cmp.Or(a.name, "tmux") + " in " + p.outerName(), "they gave their names"
	case a.name != "":
		return a.name, "it gave its name"
	}
	return cmp.Or(p.Env.program, p.Env.term, "unknown"), "assumed, as " + unanswered
}

func (p *Probe) cell(size Window, unanswered string) (image.Point, string) {
	perCell := func(pixels image.Point) image.Point { return image.Pt(pixels.X/size.Cells.X, pixels.Y/size.Cells.Y) }
	for _, source := range []struct {
		cell   image.Point
		reason string
	}{
		{p.answers.cell, "in pixels, as the terminal reported"},
		{perCell(size.Pixels), "in pixels, from the terminal driver"},
		{perCell(p.answers.window), "in pixels, from the window's size"},
	} {
		// Some SSH clients make up a size, such as 640×480 for any window.
		if c := source.cell; c.X >= 4 && c.Y <= 128 && c.Y >= c.X && c.Y <= 3*c.X {
			return c, source.reason
		}
	}
	return image.Point{}, "assumed, as " + unanswered
}

func (p *Probe) colors() (cells.Colors, string) {
	a, env, known := &p.answers, p.Env, p.profile()
	promised, reason := env.colors()
	switch {
	case env.noColor:
		return cells.NoColor, "NO_COLOR is set"
	case env.Primitive() || promised == cells.NoColor:
		return promised, reason
	// GNU screen spoils the hues of 256 colours unless its own terminal has them, and only the environment tells of that.
	case a.inScreen() && known.colors != cells.AutoColors && env.fullColorTerm():
		return known.colors, "COLORTERM is set, but GNU screen garbles more than 256"
	case env.gnuScreen || a.inScreen():
		return max(promised, cells.Colors256), reason + ", in GNU screen"
	case a.keptColor:
		return cells.FullColor, "the terminal kept a 24-bit colour that was set"
	case a.roundedColor:
		return cells.Colors256, "the terminal rounded a 24-bit colour to its palette"
	case env.fullColorTerm():
		return cells.FullColor, "COLORTERM is " + env.colorTerm
	case p.tmux != nil && (p.tmux.rgb || p.outermost().placeholders):
		return cells.FullColor, "tmux passes 24-bit colour on"
	case p.tmux != nil:
		return cells.Colors256, "tmux does not list RGB among its terminal-features"
	case a.inTmux():
		return cells.FullColor, "tmux takes 24-bit colour, and fits it to its terminal"
	case a.name != "":
		return cells.FullColor, "terminals that give their name have 24-bit colour"
	case known.colors != cells.AutoColors:
		return known.colors, "the terminal is " + known.title
	}
	return promised, reason
}

func (p *Probe) light(unanswered string) (bool, string) {
	switch c := p.answers.background; {
	case c.A != 0:
		return pixel.IsLight(c), fmt.Sprintf("the terminal reported #%02x%02x%02x", c.R, c.G, c.B)
	case p.Env.palette != "":
		return p.Env.lightPalette(), "COLORFGBG is " + p.Env.palette
	}
	return false, "assumed, as " + unanswered
}

const noPassthrough = "tmux blocks it; try: tmux set -g allow-passthrough on"

func (p *Probe) kitty(unicode bool, unanswered string) (bool, string) {
	switch a := &p.answers; {
	case a.kitty && p.profile().brokenKitty:
		return false, p.profile().title + " accepts it, but may not show it"
	case a.kitty:
		return true, "the terminal accepted a test picture"
	case !a.inTmux():
		return false, either(p.readsStrings(), "the terminal did not accept a test picture", unanswered)
	case !p.passthrough():
		return false, noPassthrough
	case !p.outermost().placeholders || !unicode:
		return false, "under tmux it takes UTF-8, and kitty 0.28 or Ghostty"
	}
	return true, "tmux lets pictures through to " + p.outerName()
}

func (p *Probe) sixel(unanswered string) (bool, string) {
	a := &p.answers
	outer := a.outer.hasSixel() || p.tmux != nil && p.tmux.sixel
	switch {
	case !a.heard():
		return false, unanswered
	case a.hasSixel() && p.outermost().brokenSixel:
		return false, p.outermost().title + " lists it, but may not show it"
	case !a.inTmux():
		return a.hasSixel(), "the terminal " + either(a.hasSixel(), "lists", "does not list") + " it among its features"
	case p.outermost().keepsSixel:
		return false, "tmux cannot erase it in " + p.outermost().title
	case outer && a.hasSixel():
		direct := p.tmux != nil && p.tmux.passthrough
		return true, either(direct, "tmux and its terminal have it", "tmux has it; only for stills without allow-passthrough")
	case !p.passthrough():
		return false, noPassthrough
	case !outer:
		return false, "the terminal around tmux has not listed it"
	case p.tmux == nil:
		return false, "tmux lacks it, and cannot be asked where the pane lies"
	}
	return true, "through tmux's passthrough, so not for stills"
}
