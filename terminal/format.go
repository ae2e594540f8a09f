package terminal

import (
	"example.com/termrast/internal/printable"
	"example.com/termrast/terminal/cells"
	"example.com/termrast/terminal/internal/display"
)

// Format is a way to show pixels. A *Format is a [flag.Value].
type Format uint8

// The formats. AutoFormat is the best one that the terminal has.
const (
	AutoFormat Format = iota
	HalfBlock
	Quadrant
	Sextant
	Braille
	ASCII
	Sixel
	Kitty
)

// FormatNames returns the names that [Format.Set] takes.
func FormatNames() []string {
	return []string{"auto", "halfblock", "quadrant", "sextant", "braille", "ascii", "sixel", "kitty"}
}

// String returns the format's name.
func (f Format) String() string { return FormatNames()[f] }

// Set chooses the format by name.
func (f *Format) Set(name string) error { return printable.Choose(f, FormatNames(), name) }

// Type names the kind of value in a command's help.
func (Format) Type() string { return "format" }

// Pixels reports whether the format shows real pixels rather than glyphs.
func (f Format) Pixels() bool { return f == Sixel || f == Kitty }

func (f Format) protocol() display.Protocol {
	return [...]display.Protocol{Sixel: display.Sixel, Kitty: display.Kitty}[f]
}

func (f Format) glyphs() cells.Glyphs {
	return [...]cells.Glyphs{
		Quadrant: cells.Quadrant, Sextant: cells.Sextant, Braille: cells.Braille, ASCII: cells.ASCII, Kitty: cells.HalfBlock,
	}[f]
}

// Colors is a range of colours. A *Colors is a [flag.Value].
type Colors = cells.Colors

// The ranges. AutoColors is the widest one that the terminal has.
const (
	AutoColors = cells.AutoColors
	FullColor  = cells.FullColor
	Colors256  = cells.Colors256
	Colors16   = cells.Colors16
	Colors8    = cells.Colors8
	NoColor    = cells.NoColor
)

// ColorsNames returns the names that a [Colors] is set by.
func ColorsNames() []string { return cells.ColorsNames() }
