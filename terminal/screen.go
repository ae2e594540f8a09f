package terminal

import (
	"cmp"
	"image"
	"image/color"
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

	graphics
	background color.RGBA
	cell       image.Point     // in the terminal's pixels
	area       image.Rectangle // the cells that show the surface
	surface    image.Point     // the pixels that the format has there
	fixed      bool            // the program chose the picture's size
	place      image.Rectangle // the part of the surface that the picture covers
}

// screenRequest is what a program asks of a screen.
type screenRequest struct {
	format     Format
	colors     Colors
	size       image.Point
	statusRows int
	fixed      image.Point
	// full says that the last row is the terminal's last, where a sixel picture would scroll it.
	full bool
}

// These stand in when the terminal does not tell its size or that of its cells.
var (
	usualSize = image.Pt(80, 24)
	usualCell = image.Pt(8, 16)
)

func newScreen(c *Capabilities, want screenRequest) Screen {
	s := Screen{
		Columns: want.size.X, Rows: want.size.Y, PictureRows: max(want.size.Y-max(want.statusRows, 0), 1),
		Format: cmp.Or(want.format, c.best(want.colors)), Colors: cmp.Or(want.colors, c.Colors),
		Light: c.Light, Unicode: c.Unicode,
		graphics: c.graphics, background: c.Background, cell: cmp.Or(c.Cell, usualCell),
	}
	if s.Format == Sixel && want.full {
		if s.Rows == 1 {
			s.Format = c.best(max(want.colors, Colors256))
		} else {
			s.PictureRows = min(s.PictureRows, s.Rows-1)
		}
	}
	s.area = image.Rect(0, 0, s.Columns, s.PictureRows)
	if s.Format == Sixel && c.sixelLimit != (image.Point{}) {
		size := image.Pt(min(max(c.sixelLimit.X/s.cell.X, 1), s.Columns), min(max(c.sixelLimit.Y/s.cell.Y, 1), s.PictureRows))
		s.area = centred(size, s.area.Max)
	}

	perCell := s.cell
	s.PixelAspect = 1
	if !s.Format.Pixels() {
		perCell = image.Pt(s.Format.glyphs().CellSize())
		s.PixelAspect = s.Format.glyphs().PixelAspect(float64(s.cell.X) / float64(s.cell.Y))
	}
	s.surface = image.Pt(s.area.Dx()*perCell.X, s.area.Dy()*perCell.Y)
	s.Width, s.Height, s.place = s.surface.X, s.surface.Y, image.Rectangle{Max: s.surface}
	if want.fixed.X > 0 && want.fixed.Y > 0 {
		s.fit(want.fixed)
	}
	return s
}

func centred(size, within image.Point) image.Rectangle {
	return image.Rectangle{Max: size}.Add(within.Sub(size).Div(2))
}

// fit centres a picture of square pixels on the surface, as large as it can be.
func (s *Screen) fit(size image.Point) {
	width, height := float64(size.X)/s.PixelAspect, float64(size.Y)
	scale := min(float64(s.surface.X)/width, float64(s.surface.Y)/height)
	shown := image.Pt(max(int(math.Round(width*scale)), 1), max(int(math.Round(height*scale)), 1))
	s.place = centred(shown, s.surface)
	s.Width, s.Height, s.PixelAspect, s.fixed = size.X, size.Y, 1, true
}

// pixelAt returns the point of the picture at the centre of a cell.
func (s *Screen) pixelAt(column, row int) (x, y float64) {
	x = (float64(column-s.area.Min.X)+0.5)*float64(s.surface.X)/float64(s.area.Dx()) - float64(s.place.Min.X)
	y = (float64(row-s.area.Min.Y)+0.5)*float64(s.surface.Y)/float64(s.area.Dy()) - float64(s.place.Min.Y)
	return x * float64(s.Width) / float64(s.place.Dx()), y * float64(s.Height) / float64(s.place.Dy())
}

// CellAtFraction returns the cell that shows a point given in fractions of the picture.
func (s Screen) CellAtFraction(u, v float64) (column, row int) {
	x, y := float64(s.place.Min.X)+u*float64(s.place.Dx()), float64(s.place.Min.Y)+v*float64(s.place.Dy())
	return s.area.Min.X + int(math.Floor(x*float64(s.area.Dx())/float64(s.surface.X))),
		s.area.Min.Y + int(math.Floor(y*float64(s.area.Dy())/float64(s.surface.Y)))
}
