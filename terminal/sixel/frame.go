package sixel

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"slices"

	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/palette"
	"example.com/termrast/internal/pixel"
	"example.com/termrast/terminal/cells"
)

// Layout places a frame on the screen.
type Layout struct {
	// Area is the cells that the picture is stretched over. It must leave the screen's last row free.
	Area image.Rectangle
	// Cell is the size of a cell in pixels.
	Cell image.Point
	// Size is for a terminal whose cells are not a whole number of pixels: the area's size in pixels, or zero.
	// A part of a picture would miss its place there, so any change paints the whole area.
	Size image.Point
	// Holes are cells that hold text, and get no picture.
	Holes []image.Rectangle
}

// pixelsOf returns where cells lie, in pixels from the corner of the area.
func (l Layout) pixelsOf(cells image.Rectangle) image.Rectangle {
	cells = cells.Sub(l.Area.Min)
	if l.Size != (image.Point{}) {
		return pixel.Rescale(cells, l.Area.Size(), l.Size)
	}
	return pixel.Rescale(cells, image.Pt(1, 1), l.Cell)
}

// frame is what the screen shows. The zero value is nothing.
type frame struct {
	Layout
	flat     framebuffer.Buffer
	settings settings
}

// settings is what changes the look of every pixel.
type settings struct {
	backdrop          color.RGBA
	colors, tolerance int
}

func (e *Encoder) settings() settings { return settings{e.Backdrop, e.Colors, e.Tolerance} }

// Reset says that the screen was cleared: the next frame is drawn whole.
func (e *Encoder) Reset() {
	e.shown.Layout = Layout{Holes: e.shown.Holes[:0]}
	e.shown.flat.Resize(0, 0)
	e.damaged = image.Rectangle{}
}

// AppendFrame appends what takes the screen from the last frame to this one, cursor moves included,
// and nothing if they are the same. It returns the cells that it painted, for [cells.Encoder.Damage].
// Send the frame's text after it, and anything that clears the screen before it.
func (e *Encoder) AppendFrame(dst []byte, picture *framebuffer.Buffer, layout Layout) ([]byte, image.Rectangle) {
	return e.appendFrame(dst, picture, layout, math.MaxInt32)
}

// Strips is [Encoder.AppendFrame] in pieces of about so many pixels, for a slow link. There is at least one, and each is
// a complete image of whole rows of cells. To drop the rest, pass the painted cells to [Encoder.Damage].
func (e *Encoder) Strips(picture *framebuffer.Buffer, layout Layout, pixels int) (pieces [][]byte, painted image.Rectangle) {
	stream, painted := e.appendFrame(nil, picture, layout, pixels)
	pieces = bytes.SplitAfter(stream, []byte(terminator))
	if last := len(pieces) - 1; last > 0 && len(pieces[last]) == 0 {
		pieces = pieces[:last]
	}
	return pieces, painted
}

// Damage says that these cells may not show the last frame: the next one paints them.
func (e *Encoder) Damage(area image.Rectangle) { e.damaged = e.damaged.Union(area) }

func (e *Encoder) appendFrame(dst []byte, picture *framebuffer.Buffer, layout Layout, stripPixels int) ([]byte, image.Rectangle) {
	shown := &e.shown
	if layout.Area != shown.Area || layout.Cell != shown.Cell || layout.Size != shown.Size {
		dst = cells.AppendErase(dst, shown.cellsOf(shown.flat.Rect))
		e.Reset()
		shown.Area, shown.Cell, shown.Size = layout.Area, layout.Cell, layout.Size
	}
	if layout.Area.Empty() || layout.Cell.X <= 0 || layout.Cell.Y <= 0 {
		return dst, image.Rectangle{}
	}
	palette.Flatten(&e.flat, picture.Packed(), e.Backdrop)
	changed := e.changedCells().Union(e.damaged.Intersect(layout.Area))
	e.damaged = image.Rectangle{}
	// Unpainted pixels keep their colour, so where the backdrop cannot be painted the last frame must be erased.
	opaque := e.Backdrop.A != 0 && !picture.Rect.Empty()
	if !opaque && !shown.flat.Rect.Empty() {
		dst = cells.AppendErase(dst, changed)
	}
	if !slices.Equal(layout.Holes, shown.Holes) {
		for _, hole := range shown.Holes {
			dst = cells.AppendErase(dst, hole.Intersect(layout.Area))
			changed = changed.Union(hole.Intersect(layout.Area))
		}
		for _, hole := range layout.Holes {
			changed = changed.Union(hole.Intersect(layout.Area))
		}
	}
	if !changed.Empty() && layout.Size != (image.Point{}) {
		changed = layout.Area
	}
	if !changed.Empty() && !picture.Rect.Empty() {
		e.holes = e.holes[:0]
		for _, hole := range layout.Holes {
			e.holes = append(e.holes, layout.pixelsOf(hole))
		}
		rows := max(stripPixels/(changed.Dx()*layout.Cell.X*layout.Cell.Y), 1)
		for y := changed.Min.Y; y < changed.Max.Y; y += rows {
			strip := image.Rect(changed.Min.X, y, changed.Max.X, y+min(rows, changed.Max.Y-y))
			dst = e.appendImage(cells.AppendMove(dst, strip.Min.X, y), view{
				picture: &e.flat, size: layout.pixelsOf(layout.Area).Max, part: layout.pixelsOf(strip), holes: e.holes, opaque: opaque,
			})
		}
	}
	// Holes are emptied last, just before their text comes again, so that it does not flicker.
	for _, hole := range layout.Holes {
		dst = cells.AppendErase(dst, hole.Intersect(changed))
	}
	e.flat, shown.flat = shown.flat, e.flat
	shown.Holes, shown.settings = append(shown.Holes[:0], layout.Holes...), e.settings()
	return dst, changed
}

// changedCells returns the cells in which e.flat looks different from the frame shown.
func (e *Encoder) changedCells() image.Rectangle {
	shown := &e.shown
	if e.flat.Rect == shown.flat.Rect && e.settings() == shown.settings {
		return shown.cellsOf(palette.Difference(&e.flat, &shown.flat))
	}
	next := frame{Layout: shown.Layout, flat: e.flat}
	return next.cellsOf(palette.Covered(&e.flat)).Union(shown.cellsOf(palette.Covered(&shown.flat)))
}

// cellsOf returns the cells of the screen that show a part of the frame's picture.
func (f *frame) cellsOf(part image.Rectangle) image.Rectangle {
	if part.Empty() {
		return image.Rectangle{}
	}
	return pixel.Cover(part, f.flat.Rect.Size(), f.Area.Size()).Add(f.Area.Min)
}
