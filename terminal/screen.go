package terminal

import (
	"cmp"
	"image"
	"math"

	"example.com/termrast/terminal/internal/detect"
	"example.com/termrast/terminal/internal/display"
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
	// Blends reports that partly transparent pixels blend with it. Otherwise each is drawn or left out.
	Blends bool
	// Unicode reports that text may go beyond ASCII.
	Unicode bool

	layout display.Layout
	fixed  bool // the program chose the picture's size
}

// screenRequest is what a program asks of a screen.
type screenRequest struct {
	format     Format
	colors     Colors
	size       image.Point
	statusRows int
	fixed      image.Point
	// full says that the last row is the terminal's last, where some pictures would scroll it.
	full bool
}

func newScreen(c *Capabilities, want screenRequest) Screen {
	s := Screen{
		Columns: want.size.X, Rows: want.size.Y, PictureRows: max(want.size.Y-max(want.statusRows, 0), 1),
		Format: cmp.Or(want.format, c.best(want.colors)), Colors: cmp.Or(want.colors, c.Colors),
		Light: c.Light, Unicode: c.Unicode, PixelAspect: 1,
	}
	if want.full && (s.Format == Sixel || s.Format == Kitty && c.graphics.WholeFrames) {
		if s.Rows == 1 {
			s.Format = c.best(max(want.colors, Colors256))
		} else {
			s.PictureRows = min(s.PictureRows, s.Rows-1)
		}
	}
	s.Blends = s.Format == Kitty || c.Background.A != 0 && (s.Format == Sixel || s.Colors < Colors16)
	s.layout = display.Layout{
		Protocol: s.Format.protocol(), Glyphs: s.Format.glyphs(), Colors: s.Colors, Backdrop: c.Background, Graphics: c.graphics,
		Size: want.size, Cell: cmp.Or(c.Cell, detect.DefaultCell), Area: image.Rect(0, 0, s.Columns, s.PictureRows),
	}
	l := &s.layout
	if s.Format == Sixel && l.SixelLimit != (image.Point{}) {
		size := image.Pt(min(max(l.SixelLimit.X/l.Cell.X, 1), s.Columns), min(max(l.SixelLimit.Y/l.Cell.Y, 1), s.PictureRows))
		l.Area = centred(size, l.Area.Max)
	}

	switch columns, rows := l.Area.Dx(), l.Area.Dy(); {
	case !s.Format.Pixels():
		across, down := l.Glyphs.CellSize()
		l.Surface = image.Pt(columns*across, rows*down)
		s.PixelAspect = l.Glyphs.PixelAspect(float64(l.Cell.X) / float64(l.Cell.Y))
	case l.Pixels != image.Point{}:
		// The terminal may have rounded its size up, and one pixel too many would take another cell.
		l.Surface = image.Pt(columns*l.Pixels.X/c.Columns-1, rows*l.Pixels.Y/c.Rows-1)
	default:
		l.Surface = image.Pt(columns*l.Cell.X, rows*l.Cell.Y)
	}
	s.Width, s.Height, l.Place = l.Surface.X, l.Surface.Y, image.Rectangle{Max: l.Surface}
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
	l := &s.layout
	width, height := float64(size.X)/s.PixelAspect, float64(size.Y)
	scale := min(float64(l.Surface.X)/width, float64(l.Surface.Y)/height)
	shown := image.Pt(max(int(math.Round(width*scale)), 1), max(int(math.Round(height*scale)), 1))
	l.Place = centred(shown, l.Surface)
	s.Width, s.Height, s.PixelAspect, s.fixed = size.X, size.Y, 1, true
}

// pixelAt returns the point of the picture at the centre of a cell.
func (s *Screen) pixelAt(column, row int) (x, y float64) {
	l := &s.layout
	x = (float64(column-l.Area.Min.X)+0.5)*float64(l.Surface.X)/float64(l.Area.Dx()) - float64(l.Place.Min.X)
	y = (float64(row-l.Area.Min.Y)+0.5)*float64(l.Surface.Y)/float64(l.Area.Dy()) - float64(l.Place.Min.Y)
	return x * float64(s.Width) / float64(l.Place.Dx()), y * float64(s.Height) / float64(l.Place.Dy())
}

// CellAtFraction returns the cell that shows a point given in fractions of the picture.
func (s Screen) CellAtFraction(u, v float64) (column, row int) {
	l := &s.layout
	x, y := float64(l.Place.Min.X)+u*float64(l.Place.Dx()), float64(l.Place.Min.Y)+v*float64(l.Place.Dy())
	return l.Area.Min.X + int(math.Floor(x*float64(l.Area.Dx())/float64(l.Surface.X))),
		l.Area.Min.Y + int(math.Floor(y*float64(l.Area.Dy())/float64(l.Surface.Y)))
}
