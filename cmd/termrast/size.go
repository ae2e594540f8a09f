package main

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"example.com/termrast/terminal"
)

// The limits of --size.
const (
	maxSide    = 16_384
	maxPixels  = 100_000_000
	maxColumns = 1000
	maxRows    = 500
)

// stillSize is the size of a PNG or of bench's frames, and loopSize that of a GIF, without --size.
var stillSize, loopSize = image.Pt(1280, 960), image.Pt(480, 360)

// size is the value of --size. It is zero if the flag was not given.
type size image.Point

func (s *size) Type() string { return "WxH" }

func (s *size) String() string {
	if s.X == 0 {
		return ""
	}
	return fmt.Sprintf("%dx%d", s.X, s.Y)
}

func (s *size) Set(text string) error {
	w, h, _ := strings.Cut(strings.ToLower(text), "x")
	width, badWidth := strconv.Atoi(w)
	height, badHeight := strconv.Atoi(h)
	switch {
	case width > maxSide || height > maxSide || width > 0 && height > maxPixels/width:
		return fmt.Errorf("past the limit of %d pixels a side and %d in all", maxSide, maxPixels)
	case badWidth != nil || badHeight != nil || width < 1 || height < 1:
		return errors.New("want a width and a height, as in 720x405")
	}
	*s = size{width, height}
	return nil
}

// or returns the size, or usual if none was given.
func (s size) or(usual image.Point) image.Point { return cmp.Or(image.Point(s), usual) }

// display holds the flags that override what is found out about the terminal.
type display struct {
	format terminal.Format
	colors terminal.Colors
}

func (d *display) bind(flags *pflag.FlagSet) {
	flags.Var(&d.format, "format", "how the terminal shows pixels")
	flags.Var(&d.colors, "colors", "the terminal's range of colours")
}

// still returns a picture among text, of a size in cells.
func (d display) still(cells size) (terminal.Still, error) {
	if cells.X > maxColumns || cells.Y > maxRows {
		return terminal.Still{}, usagef("without --output, --size counts cells, and %s is past the limit of %dx%d",
			&cells, maxColumns, maxRows)
	}
	return terminal.Still{Columns: cells.X, Rows: cells.Y, Format: d.format, Colors: d.colors}, nil
}
