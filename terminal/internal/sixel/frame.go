package sixel

import (
	"image"
	"image/color"
	"slices"

	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/palette"
	"example.com/termrast/terminal/cells"
)

// Layout places a frame on the screen.
type Layout struct {
	// Area is the cells that the picture is stretched over. It must leave the screen's last row free.
	Area image.Rectangle
	// Cell is the size of a cell in pixels.
	Cell image.Point
	// Holes are cells that hold text, and get no picture.
	Holes []image.Rectangle
}

// frame is what the screen shows. The zero value is nothing.
type frame struct {
	Layout
	flat     framebuffer.Buffer
	backdrop color.RGBA
	colors   int
}

// Reset says that the screen was cleared: the next frame is drawn whole.
func (e *Encoder) Reset() {
	e.shown.Layout = Layout{Holes: e.shown.Holes[:0]}
	e.shown.flat.Resize(0, 0)
}

// AppendFrame appends what takes the screen from the last frame to this one, cursor moves included,
// and nothing if they are the same. It returns the cells that it painted, for [cells.Encoder.Damage].
// Send the frame's text after it, and anything that clears the screen before it.
func (e *Encoder) AppendFrame(dst []byte, picture *framebuffer.Buffer, layout Layout) ([]byte, image.Rectangle) {
	shown := &e.shown
	if layout.Area != shown.Area || layout.Cell != shown.Cell {
		dst = appendErase(dst, shown.cellsOf(shown.flat.Rect))
		e.Reset()
		shown.Area, shown.Cell = layout.Area, layout.Cell
	}
	if layout.Area.Empty() || layout.Cell.X <= 0 || layout.Cell.Y <= 0 {
		return dst, image.Rectangle{}
	}
	palette.Flatten(&e.flat, picture, e.Backdrop)
	changed := e.changedCells()
	// Unpainted pixels keep their colour, so where the backdrop cannot be painted the last frame must be erased.
	opaque := e.Backdrop.A != 0 && !picture.Rect.Empty()
	if !opaque && !shown.flat.Rect.Empty() {
		dst = appendErase(dst, changed)
	}
	if !slices.Equal(layout.Holes, shown.Holes) {
		for _, hole := range shown.Holes {
			dst = appendErase(dst, hole.Intersect(layout.Area))
			changed = changed.Union(hole.Intersect(layout.Area))
		}
		for _, hole := range layout.Holes {
			changed = changed.Union(hole.Intersect(layout.Area))
		}
	}
	if !changed.Empty() && !picture.Rect.Empty() {
		dst = e.appendImage(cells.AppendMove(dst, changed.Min.X, changed.Min.Y), view{
			size: pixelsOf(layout.Area, layout.Cell).Size(), part: pixelsOf(changed.Sub(layout.Area.Min), layout.Cell),
			cell: layout.Cell, corner: layout.Area.Min, holes: layout.Holes, opaque: opaque,
		})
	}
	// Holes are emptied last, just before their text comes again, so that it does not flicker.
	for _, hole := range layout.Holes {
		dst = appendErase(dst, hole.Intersect(changed))
	}
	e.flat, shown.flat = shown.flat, e.flat
	shown.Holes, shown.backdrop, shown.colors = append(shown.Holes[:0], layout.Holes...), e.Backdrop, e.Colors
	return dst, changed
}

// changedCells returns the cells in which e.flat looks different from the frame shown.
func (e *Encoder) changedCells() image.Rectangle {
	shown := &e.shown
	if e.flat.Rect == shown.flat.Rect && e.Backdrop == shown.backdrop && e.Colors == shown.colors {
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
	columns, rows, width, height := f.Area.Dx(), f.Area.Dy(), f.flat.Width(), f.flat.Height()
	return image.Rect(
		part.Min.X*columns/width, part.Min.Y*rows/height,
		(part.Max.X*columns+width-1)/width, (part.Max.Y*rows+height-1)/height,
	).Add(f.Area.Min)
}

func appendErase(dst []byte, area image.Rectangle) []byte {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		dst = append(cells.AppendMove(dst, area.Min.X, y), "\x1b["...)
		dst = append(appendNumbers(dst, area.Dx()), 'X')
	}
	return dst
}
