package cells

import "example.com/termrast/internal/printable"

// Colors is the range of colours that a terminal can show. A *Colors is a [flag.Value].
type Colors uint8

// The ranges, from widest to narrowest.
const (
	AutoColors Colors = iota // the widest that the terminal has; a [Grid] takes it for FullColor
	FullColor
	Colors256
	Colors16
	Colors8 // for the Linux console, which has no bright backgrounds
	NoColor
)

// ColorsNames returns the names that [Colors.Set] takes.
func ColorsNames() []string { return []string{"auto", "full", "256", "16", "8", "none"} }

// String returns the range's name.
func (c Colors) String() string { return ColorsNames()[c] }

// Set chooses the range by name.
func (c *Colors) Set(name string) error { return printable.Choose(c, ColorsNames(), name) }

// Type names the kind of value in a command's help.
func (Colors) Type() string { return "colors" }
