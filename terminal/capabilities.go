package terminal

import (
	"fmt"
	"image"
	"image/color"
	"slices"
	"strings"

	"example.com/termrast/terminal/internal/detect"
)

// Capabilities is what a terminal can do.
type Capabilities struct {
	// Columns and Rows are its size, and Cell is a cell's size in pixels, or zero if unknown.
	Columns, Rows int
	Cell          image.Point
	Colors        Colors
	// Unicode, Sixel and Kitty tell which formats it can show.
	Unicode, Sixel, Kitty bool
	// Background is transparent if unknown. Light tells whether it is taken to be light.
	Background color.RGBA
	Light      bool
	// Findings gives all of the above with reasons, for people to read.
	Findings []Finding

	graphics detect.Graphics
}

// resolve returns what the probe has found so far. unanswered says why there may be no answers.
func resolve(probe *detect.Probe, size detect.Window, unanswered string) Capabilities {
	r := probe.Resolve(size, unanswered)
	c := Capabilities{
		Columns: r.Size.X, Rows: r.Size.Y, Cell: r.Cell, Colors: r.Colors,
		Unicode: r.Unicode, Sixel: r.Sixel, Kitty: r.Kitty, Background: r.Background, Light: r.Light, graphics: r.Graphics,
	}
	for _, finding := range r.Findings {
		c.Findings = append(c.Findings, Finding(finding))
	}
	c.Findings = append(c.Findings, Finding{"format", c.best(AutoColors).String(), "from " + strings.Trim(fmt.Sprintf("%v", c.Formats()), "[]")})
	return c
}

// Finding is one fact about a terminal and how it was learnt. All three are printable.
type Finding struct{ Name, Value, Reason string }

// Formats returns the formats that work here, best first.
func (c Capabilities) Formats() []Format { return c.formats(AutoColors) }

// formats is Formats for a user who may have asked for a range of colours.
func (c Capabilities) formats(asked Colors) []Format {
	plain := asked == NoColor || asked == AutoColors && c.Colors == NoColor
	var formats []Format
	// Pixel formats cannot honour a narrower range.
	if !plain && asked <= FullColor {
		if c.Kitty {
			formats = append(formats, Kitty)
		}
		if c.Sixel {
			formats = append(formats, Sixel)
		}
	}
	if c.Unicode {
		formats = append(formats, HalfBlock, Quadrant, Sextant, Braille)
	}
	if plain {
		return append([]Format{ASCII}, formats...)
	}
	return append(formats, ASCII)
}

func (c Capabilities) best(asked Colors) Format { return c.formats(asked)[0] }

func (c Capabilities) after(format Format, asked Colors) Format {
	formats := c.formats(asked)
	return formats[(slices.Index(formats, format)+1)%len(formats)]
}

// forStills leaves out sixel that must go round tmux: it would vanish with the next scroll.
func (c Capabilities) forStills() Capabilities {
	c.Sixel = c.Sixel && (!c.graphics.Tmux || c.graphics.SixelInTmux)
	return c
}

// forApps leaves out tmux's own sixel: it drops a picture that text or another picture touches.
func (c Capabilities) forApps() Capabilities {
	c.Sixel = c.Sixel && (!c.graphics.Tmux || c.graphics.SixelPastTmux)
	return c
}
