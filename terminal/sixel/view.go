package sixel

import (
	"image"

	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/palette"
)

// unpainted is the index of pixels that are left as they are.
const unpainted = 255

// A view is a part of a picture as it is stretched on the screen, in screen pixels from its corner.
type view struct {
	picture *framebuffer.Buffer
	size    image.Point
	part    image.Rectangle
	holes   []image.Rectangle
	opaque  bool // transparent pixels are painted in the backdrop's colour
}

// source returns the pixel of the picture that shows at a point of the view.
func (v *view) source(x, y int) image.Point {
	return image.Pt((2*x+1)*v.picture.Width()/(2*v.size.X), (2*y+1)*v.picture.Height()/(2*v.size.Y))
}

// used returns the pixels of the picture that show.
func (v *view) used() image.Rectangle {
	return image.Rectangle{v.source(v.part.Min.X, v.part.Min.Y), v.source(v.part.Max.X-1, v.part.Max.Y-1).Add(image.Pt(1, 1))}
}

// A painter turns the bands of a view into text. Each CPU has its own.
type painter struct {
	*view
	palette *palette.Palette
	line    image.Paletted // one row of the picture
	columns []int32        // for each column of the view, its column in line
	band    band
}

func (p *painter) begin(v *view, colors *palette.Palette) {
	used := v.used()
	p.view, p.palette, p.columns = v, colors, p.columns[:0]
	p.line = image.Paletted{Pix: grow.Reuse(p.line.Pix, used.Dx()), Rect: used}
	for x := v.part.Min.X; x < v.part.Max.X && v.size.X != v.picture.Width(); x++ {
		p.columns = append(p.columns, int32(v.source(x, 0).X-used.Min.X))
	}
	p.band.resize(v.part.Dx())
}

// appendBand appends the band that starts at row top of the view.
func (p *painter) appendBand(dst []byte, top int) []byte {
	for i, row := range p.band.rows {
		if y := p.source(0, top+i).Y; top+i >= p.part.Max.Y {
			grow.Fill(row, unpainted)
		} else if i > 0 && y == p.line.Rect.Min.Y {
			copy(row, p.band.rows[i-1])
		} else {
			p.stretch(row, y)
		}
	}
	for _, hole := range p.holes {
		hole = hole.Intersect(p.part).Sub(image.Pt(p.part.Min.X, top))
		for y := max(hole.Min.Y, 0); y < min(hole.Max.Y, bandHeight) && !hole.Empty(); y++ {
			grow.Fill(p.band.rows[y][hole.Min.X:hole.Max.X], unpainted)
		}
	}
	return p.band.append(dst, p.opaque)
}

// stretch fills row with the indices for row y of the picture.
func (p *painter) stretch(row []uint8, y int) {
	p.line.Rect.Min.Y, p.line.Rect.Max.Y = y, y+1
	p.palette.Map(&p.line, p.picture)
	if len(p.columns) == 0 {
		copy(row, p.line.Pix)
	}
	for x, column := range p.columns {
		row[x] = p.line.Pix[column]
	}
}
