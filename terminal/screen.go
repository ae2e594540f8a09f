package terminal

import (
	"cmp"
	"image"
	"math"
)

// Screen describes where and how frames are shown.
type Screen struct {
	// Columns and Rows are the size in cells. The picture has the first PictureRows of them.
	Columns, Rows, PictureRows int
	// Width and Height are the size in pixels of the picture at rest, and
	// PixelAspect is the width of one of them over its height.
	Width, Height int
	PixelAspect   float64
	// Format and Colors are those in use, never the automatic ones.
	Format Format
	Colors Colors
	// Light reports a light background behind the picture.
	Light bool
	// Unicode reports that text may go beyond ASCII.
	Unicode bool

	cell    image.Point     // in the terminal's pixels
	surface image.Point     // the pixels that the format shows in the picture's rows
	place   image.Rectangle // the part of the surface that the picture covers
}

// screenRequest is what a program asks of a screen.
type screenRequest struct {
	format        Format
	colors        Colors
	columns, rows int
	statusRows    int
	fixed         image.Point
}

// usualCell stands in when the terminal does not tell the size of its cells.
var usualCell = image.Pt(8, 16)

func newScreen(c *Capabilities, want screenRequest) Screen {
	s := Screen{Columns: want.columns, Rows: want.rows, Light: c.Light, Unicode: c.Unicode}
	s.Colors = cmp.Or(want.colors, c.Colors)
	s.Format = cmp.Or(want.format, c.best(want.colors))
	s.cell = cmp.Or(c.Cell, usualCell)
	s.PictureRows = max(want.rows-max(want.statusRows, 0), 1)

	s.surface, s.PixelAspect = image.Pt(s.Columns*s.cell.X, s.PictureRows*s.cell.Y), 1
	if !s.Format.Pixels() {
		across, down := s.Format.glyphs().CellSize()
		s.surface = image.Pt(s.Columns*across, s.PictureRows*down)
		s.PixelAspect = s.Format.glyphs().PixelAspect(float64(s.cell.X) / float64(s.cell.Y))
	}
	s.Width, s.Height, s.place = s.surface.X, s.surface.Y, image.Rectangle{Max: s.surface}
	if want.fixed.X > 0 && want.fixed.Y > 0 {
		s.fit(want.fixed)
	}
	return s
}

// fit centres a picture of square pixels on the surface, as large as it can be.
func (s *Screen) fit(size image.Point) {
	width, height := float64(size.X)/s.PixelAspect, float64(size.Y)
	scale := min(float64(s.surface.X)/width, float64(s.surface.Y)/height)
	shown := image.Pt(max(int(math.Round(width*scale)), 1), max(int(math.Round(height*scale)), 1))
	s.place = image.Rectangle{Max: shown}.Add(s.surface.Sub(shown).Div(2))
	s.Width, s.Height, s.PixelAspect = size.X, size.Y, 1
}

// pixelAt returns the point of the picture at the centre of a cell.
func (s *Screen) pixelAt(column, row int) (x, y float64) {
	x = (float64(column)+0.5)*float64(s.surface.X)/float64(s.Columns) - float64(s.place.Min.X)
	y = (float64(row)+0.5)*float64(s.surface.Y)/float64(s.PictureRows) - float64(s.place.Min.Y)
	return x * float64(s.Width) / float64(s.place.Dx()), y * float64(s.Height) / float64(s.place.Dy())
}

// cellAt returns the cell that shows a point given in fractions of the picture.
func (s *Screen) cellAt(u, v float64) (column, row int) {
	x, y := float64(s.place.Min.X)+u*float64(s.place.Dx()), float64(s.place.Min.Y)+v*float64(s.place.Dy())
	return int(math.Floor(x * float64(s.Columns) / float64(s.surface.X))),
		int(math.Floor(y * float64(s.PictureRows) / float64(s.surface.Y)))
}

// pictureArea returns the cells that the surface covers.
func (s *Screen) pictureArea() image.Rectangle { return image.Rect(0, 0, s.Columns, s.PictureRows) }
