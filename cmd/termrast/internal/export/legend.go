package export

import (
	"image"
	"image/color"

	"example.com/termrast/cmd/termrast/internal/fields"
	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/pixel"
	"example.com/termrast/terminal"
	"example.com/termrast/terminal/cells"
)

// legendLines returns the most lines that a legend takes of a picture with room for so many.
func legendLines(room int) int {
	const most = 6
	if room < 3 {
		return 0
	}
	return min(max(room/4, min(room/3, 2)), most)
}

// inkOn returns black or white, whichever reads on a piece's fill.
func inkOn(piece fields.Piece) color.NRGBA {
	if pixel.IsLight(color.RGBA(piece.Fill[len(piece.Fill)/2])) {
		return color.NRGBA{A: 255}
	}
	return color.NRGBA{255, 255, 255, 255}
}

// legendBand is a legend along the bottom of pictures of one size. The model gets the rest, so the legend never covers it.
type legendBand struct {
	text  labeler
	lines [][]fields.Piece
	// rest is the part of a picture above the band.
	rest image.Rectangle
}

func newLegendBand(size image.Point, legend *fields.Legend) legendBand {
	b := legendBand{rest: image.Rectangle{Max: size}}
	if legend != nil {
		b.text = newLabeler(size)
		b.lines = legend.Layout(size.X-2*b.margin(), legendLines(size.Y/b.pitch()), b.text.width)
	}
	if len(b.lines) > 0 {
		b.rest.Max.Y -= len(b.lines)*b.pitch() + b.margin()
	}
	return b
}

func (b *legendBand) margin() int { return b.text.line / 4 }
func (b *legendBand) pitch() int  { return b.text.line + b.margin() }

// ModelAspect returns the width over the height of what a legend, which may be nil, leaves of a picture.
func ModelAspect(size image.Point, legend *fields.Legend) float64 {
	band := newLegendBand(size, legend)
	return band.aspect()
}

// aspect returns the width over the height of what is left for the model.
func (b *legendBand) aspect() float64 { return float64(b.rest.Dx()) / float64(b.rest.Dy()) }

// draw replaces the pixels of the band, and returns the rest of dst.
func (b *legendBand) draw(dst *framebuffer.Buffer) *framebuffer.Buffer {
	if len(b.lines) == 0 {
		return dst
	}
	dst.Draw(framebuffer.Rectangle{Rect: image.Rect(0, b.rest.Max.Y, dst.Width(), dst.Height()), Color: boxColor})
	for i, line := range b.lines {
		for _, piece := range line {
			at, ink := image.Pt(b.margin()+piece.X, b.rest.Max.Y+b.margin()+i*b.pitch()), labelInk
			for x, c := range piece.Fill {
				dst.Draw(framebuffer.Rectangle{Rect: image.Rect(x, 0, x+1, b.text.line).Add(at), Color: c})
			}
			if piece.Fill != nil {
				ink = inkOn(piece)
			} else if piece.Quiet {
				ink = quietInk
			}
			dst.Draw(framebuffer.Text{At: at.Add(image.Pt(0, b.text.line/12)), Text: piece.Text, Color: ink, Face: b.text.face})
		}
	}
	return dst.Sub(b.rest)
}

// WithLegend draws a legend, which may be nil, along the bottom of dst, and returns the rest of dst.
func WithLegend(dst *framebuffer.Buffer, legend *fields.Legend) *framebuffer.Buffer {
	band := newLegendBand(dst.Rect.Size(), legend)
	return band.draw(dst)
}

// TextLegend is a legend in a terminal's cells, by lines.
type TextLegend [][]fields.Piece

// NewTextLegend lays out a legend, which may be nil, to share an area of cells with its picture.
func NewTextLegend(legend *fields.Legend, columns, rows int) TextLegend {
	return legend.Layout(columns-1, legendLines(rows), cells.TextWidth) // some terminals scroll when the last cell is written
}

// Write writes the legend with its top left corner at a cell of a screen.
func (l TextLegend) Write(screen terminal.Screen, at image.Point, write func(column, row int, text string, style cells.Style)) {
	for row, line := range l {
		for _, piece := range line {
			if piece.Fill == nil {
				var style cells.Style
				if piece.Quiet {
					style.Attributes = cells.Dim
				}
				write(at.X+piece.X, at.Y+row, piece.Text, style)
			}
			for x, c := range piece.Fill {
				ink, text := inkOn(piece), blankOn(screen, c)
				if x < len(piece.Text) {
					text = piece.Text[x : x+1]
				}
				write(at.X+piece.X+x, at.Y+row, text,
					cells.Style{Foreground: cells.RGB(ink.R, ink.G, ink.B), Background: cells.RGB(c.R, c.G, c.B)})
			}
		}
	}
}

// blankOn returns the text of a cell that shows only a colour: a space or, on a screen without colours, a shade as light.
func blankOn(screen terminal.Screen, c color.NRGBA) string {
	ink := pixel.Luma(pixel.Solid(c))
	switch {
	case screen.Colors != cells.NoColor:
		return " "
	case screen.Light:
		ink = 255 - ink
	}
	return string(cells.Shade(ink))
}

// WithTextLegend writes a legend, which may be nil, along the bottom of an area of a frame's cells, and returns the pixels of the rest.
func WithTextLegend(f *terminal.Frame, area image.Rectangle, legend *fields.Legend) *framebuffer.Buffer {
	margin := min(f.Columns-area.Dx(), 1) // keeps it apart from its neighbours in a sheet
	lines := NewTextLegend(legend, area.Dx()-2*margin, area.Dy())
	area.Max.Y -= len(lines)
	lines.Write(f.Screen, image.Pt(area.Min.X+margin, area.Max.Y), writerTo(f))
	return f.Picture.Sub(pixel.Rescale(area, image.Pt(f.Columns, f.PictureRows), f.Picture.Rect.Size()))
}

func writerTo(f *terminal.Frame) func(column, row int, text string, style cells.Style) {
	return func(column, row int, text string, style cells.Style) { f.Text(column, row, text, style) }
}
