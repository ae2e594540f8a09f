// Package sixel writes pictures as DEC sixel graphics.
package sixel

import (
	"cmp"
	"image"
	"image/color"
	"slices"

	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/palette"
)

// Encoder writes stills, or the frames of a moving picture. It keeps its memory between calls.
type Encoder struct {
	// Backdrop is the terminal's background colour, or transparent if that is not known.
	Backdrop color.RGBA
	// Colors is the number of colour registers that the terminal has. 0 means 256.
	Colors int

	flat    framebuffer.Buffer // the picture being written
	shown   frame
	palette palette.Palette
	indices image.Paletted
	columns []int32 // for each column painted, its column in indices
	band    band
}

// unpainted is the index of pixels that are left as they are.
const unpainted = 255

// AppendStill appends the picture, pixel for pixel, at the cursor. Transparent pixels are not drawn.
// Terminals differ in where they leave the cursor.
func (e *Encoder) AppendStill(dst []byte, picture *framebuffer.Buffer) []byte {
	if picture.Rect.Empty() {
		return dst
	}
	palette.Flatten(&e.flat, picture, e.Backdrop)
	return e.appendImage(dst, view{size: picture.Rect.Max, part: picture.Rect, cell: image.Pt(1, 1)})
}

// A view is a part of the picture as it is stretched on the screen. All but holes is in screen pixels from its corner.
type view struct {
	size   image.Point
	part   image.Rectangle
	cell   image.Point
	corner image.Point       // the picture's first cell
	holes  []image.Rectangle // in cells of the screen
	opaque bool              // transparent pixels are painted in the backdrop's colour
}

// source returns the pixel, of n in a row or column, that shows at one of size on the screen.
func source(at, size, n int) int { return (2*at + 1) * n / (2 * size) }

// appendImage appends one sixel image of e.flat.
func (e *Encoder) appendImage(dst []byte, v view) []byte {
	width, height := e.flat.Width(), e.flat.Height()
	used := image.Rect(
		source(v.part.Min.X, v.size.X, width), source(v.part.Min.Y, v.size.Y, height),
		source(v.part.Max.X-1, v.size.X, width)+1, source(v.part.Max.Y-1, v.size.Y, height)+1,
	)
	e.palette.Reset()
	e.palette.Slack = 1.3 // half the step between two percentages
	e.palette.Add(&e.flat, used)
	colors := e.palette.Choose(min(cmp.Or(e.Colors, unpainted), unpainted))
	e.indices.Pix = slices.Grow(e.indices.Pix[:0], used.Dx()*used.Dy())[:used.Dx()*used.Dy()]
	e.indices.Rect, e.indices.Stride = used, used.Dx()
	e.palette.Map(&e.indices, &e.flat)

	// The parameters ask for square pixels, and for those not painted to keep their colour.
	dst = appendNumbers(append(dst, "\x1bP0;1q\""...), 1, 1, v.part.Dx(), v.part.Dy())
	for register, c := range colors {
		if register == palette.Transparent {
			c = e.Backdrop // defined even if unused, or tmux shows nothing
		}
		dst = appendNumbers(append(dst, '#'), register, 2, percent(c.R), percent(c.G), percent(c.B))
	}

	e.columns = e.columns[:0]
	for x := v.part.Min.X; x < v.part.Max.X; x++ {
		e.columns = append(e.columns, int32(source(x, v.size.X, width)-used.Min.X))
	}
	e.band.resize(v.part.Dx())
	for top := v.part.Min.Y; top < v.part.Max.Y; top += bandHeight {
		if top > v.part.Min.Y {
			dst = append(dst, '-')
		}
		for i, row := range e.band.rows {
			e.stretchRow(row, top+i, &v)
		}
		dst = e.band.append(dst, v.opaque)
	}
	return append(dst, "\x1b\\"...)
}

// stretchRow fills row with the indices for row y of the view.
func (e *Encoder) stretchRow(row []uint8, y int, v *view) {
	if y >= v.part.Max.Y {
		leaveUnpainted(row)
		return
	}
	indices := e.indices.Pix[(source(y, v.size.Y, e.flat.Height())-e.indices.Rect.Min.Y)*e.indices.Stride:]
	if v.size.X == e.flat.Width() {
		copy(row, indices)
	} else {
		for x, column := range e.columns {
			row[x] = indices[column]
		}
	}
	for _, hole := range v.holes {
		if hole = pixelsOf(hole.Sub(v.corner), v.cell).Intersect(v.part); y >= hole.Min.Y && y < hole.Max.Y {
			leaveUnpainted(row[hole.Min.X-v.part.Min.X : hole.Max.X-v.part.Min.X])
		}
	}
}

func leaveUnpainted(row []uint8) {
	for x := range row {
		row[x] = unpainted
	}
}

func pixelsOf(cells image.Rectangle, cell image.Point) image.Rectangle {
	return image.Rect(cells.Min.X*cell.X, cells.Min.Y*cell.Y, cells.Max.X*cell.X, cells.Max.Y*cell.Y)
}

func percent(level uint8) int { return (int(level)*100 + 127) / 255 }

// appendNumbers appends numbers with semicolons between them.
func appendNumbers(dst []byte, numbers ...int) []byte {
	for _, n := range numbers {
		dst = append(appendNumber(dst, n), ';')
	}
	return dst[:len(dst)-1]
}
