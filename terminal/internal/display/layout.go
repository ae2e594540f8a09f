package display

import (
	"image"
	"image/color"

	"example.com/termrast/internal/pixel"
	"example.com/termrast/terminal/cells"
	"example.com/termrast/terminal/internal/detect"
)

// Protocol is how a picture is sent.
type Protocol uint8

// The protocols.
const (
	Glyphs Protocol = iota
	Sixel
	Kitty
)

// Layout says where on the screen the picture goes, and in what form.
type Layout struct {
	Protocol Protocol
	Glyphs   cells.Glyphs
	Colors   cells.Colors
	Backdrop color.RGBA
	detect.Graphics

	Size    image.Point     // of the screen, in cells
	Cell    image.Point     // in the terminal's pixels
	Area    image.Rectangle // the cells that show the surface
	Surface image.Point     // the pixels that the protocol has there
	Place   image.Rectangle // the part of the surface that the picture covers
}

// RestOnly reports whether real pixels are used, but only at rest.
func (l *Layout) RestOnly() bool { return l.Protocol != Glyphs && l.GlyphsInMotion }

// InMotion returns the layout of frames in motion.
func (l Layout) InMotion() Layout {
	if l.RestOnly() {
		halves := image.Pt(l.Area.Dx(), 2*l.Area.Dy())
		l.Protocol, l.Surface, l.Place = Glyphs, halves, pixel.Rescale(l.Place, l.Surface, halves)
	}
	return l
}

// LikelyBytes guesses the size of an exact frame.
func (l *Layout) LikelyBytes() int {
	if l.Protocol == Glyphs {
		return 6 * l.Size.X * l.Size.Y
	}
	return l.Surface.X * l.Surface.Y / 4
}

// prepare makes a grid blank and ready for the screen.
func (l *Layout) prepare(grid *cells.Grid) {
	grid.Glyphs, grid.Colors, grid.Backdrop, grid.LooseGlyphs = l.Glyphs, l.Colors, l.Backdrop, l.LooseGlyphs
	grid.Resize(l.Size.X, l.Size.Y)
}

// Label is a line of text on the screen.
type Label struct {
	Column, Row int
	Text        string
	Style       cells.Style
}

func (l Label) area() image.Rectangle {
	return image.Rect(l.Column, l.Row, l.Column+cells.TextWidth(l.Text), l.Row+1)
}

// writeLabels writes text into a grid whose corner lies at the given cell of the screen.
func writeLabels(grid *cells.Grid, labels []Label, corner image.Point) {
	for _, l := range labels {
		grid.Text(l.Column-corner.X, l.Row-corner.Y, l.Text, l.Style)
	}
}

// holes returns the cells of the picture that hold text. Real pixels are kept out of them, so that it stays legible.
func (l *Layout) holes(labels []Label) (holes []image.Rectangle) {
	for _, label := range labels {
		if hole := label.area().Intersect(l.Area); !hole.Empty() {
			holes = append(holes, hole)
		}
	}
	return holes
}
