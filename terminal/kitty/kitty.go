// Package kitty writes pictures in the kitty graphics protocol. It appends bytes to a slice, and does no I/O.
//
// A frame is cropped to what is not transparent, compressed with zlib and sent in chunks of base64. The last one
// is deleted after it, so nothing flickers. The protocol is at https://sw.kovidgoyal.net/kitty/graphics-protocol/.
package kitty

import (
	"cmp"
	"image"
	"math/rand/v2"

	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/palette"
	"example.com/termrast/internal/pixel"
	"example.com/termrast/terminal/cells"
)

// Encoder writes stills, or the frames of a moving picture. It keeps its memory between calls.
type Encoder struct {
	// Tmux wraps commands for tmux's passthrough, and shows pictures through Unicode placeholders.
	Tmux bool
	// Whole sends the transparent margins of a frame too, for a terminal that leaves a mark where a deleted picture was.
	Whole bool

	// id is that of the last frame, or 0 before the first. Frames alternate between it and id^1,
	// since sending an id again removes its picture at once.
	id      uint32
	tiles   uint32 // how many of the last frame there are; see tileID
	pixels  pixels
	control []byte
}

// newID returns an id that other programs in the same window are unlikely to use. It has only the
// bits that a placeholder can carry through tmux: the high byte, and a palette entry past the theme's.
func newID() uint32 { return (1+rand.Uint32N(127))<<24 | (16 + rand.Uint32N(240)) }

// AppendFrame appends the picture, stretched over an area of the screen, and removes the last frame.
// It moves the cursor. Under tmux it fills that area of the grid with placeholders, so call it
// before writing text to the grid, and send the grid after it.
//
// Text shows only through transparent pixels. A negative z-index would put the picture
// below it, but then kitty 0.26 on Mesa's llvmpipe paints the whole window in wrong colours.
func (e *Encoder) AppendFrame(dst []byte, picture *framebuffer.Buffer, area image.Rectangle, grid *cells.Grid) []byte {
	if e.Tmux {
		blank(grid, area)
	}
	picture = picture.Packed()
	part := picture.Rect
	if !e.Whole {
		part, area = crop(picture, area)
	}
	if area.Empty() || part.Empty() {
		return e.AppendDelete(dst)
	}
	e.id = cmp.Or(e.id, newID()) ^ 1
	if e.Tmux {
		e.begin(area.Dx(), area.Dy())
		e.set('i', int(e.id))
		// The last frame stays until its id is sent again, as its placeholders are still on the screen.
		e.set('U', 1)
		place(grid, area, e.id)
		return e.appendPicture(dst, picture, part)
	}
	dst = e.appendPlaced(dst, e.id, picture, part, area)
	dst = e.appendDeleteTiles(dst)
	e.tiles = 0
	return e.appendDelete(dst, e.id^1)
}

// appendPlaced appends a part of the picture, stretched over an area of the screen.
func (e *Encoder) appendPlaced(dst []byte, id uint32, picture *framebuffer.Buffer, part, area image.Rectangle) []byte {
	e.begin(area.Dx(), area.Dy())
	e.set('i', int(id))
	e.set('C', 1)
	return e.appendPicture(cells.AppendMove(dst, area.Min.X, area.Min.Y), picture, part)
}

// crop returns the part of the picture that is not transparent, and its cells, widened to where
// the edges of pixels and of cells meet so that the part is stretched just as the whole would be.
func crop(picture *framebuffer.Buffer, area image.Rectangle) (part, partArea image.Rectangle) {
	covered := palette.Covered(picture)
	if covered.Empty() || area.Empty() {
		return part, partArea
	}
	size := picture.Rect.Size()
	common := image.Pt(gcd(size.X, area.Dx()), gcd(size.Y, area.Dy()))
	steps := pixel.Cover(covered, size, common)
	return pixel.Rescale(steps, common, size), pixel.Rescale(steps, common, area.Size()).Add(area.Min)
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// AppendDelete appends what removes the frames from the screen and the terminal's memory.
func (e *Encoder) AppendDelete(dst []byte) []byte {
	if e.id == 0 {
		return dst
	}
	return e.appendDelete(e.appendDelete(e.appendDeleteTiles(dst), e.id), e.id^1)
}

func (e *Encoder) appendDelete(dst []byte, id uint32) []byte {
	e.control = append(e.control[:0], "a=d,d=I,q=2"...)
	e.set('i', int(id))
	return e.appendCommand(dst, nil)
}

// AppendStill appends the picture, stretched over columns×rows cells from the start of the cursor's
// line, and leaves the cursor below it. The picture scrolls with the text and outlives the program.
// Some terminals leave an empty line below it; [Encoder.AppendAtCursor] is exact.
func (e *Encoder) AppendStill(dst []byte, picture *framebuffer.Buffer, columns, rows int) []byte {
	if picture.Rect.Empty() || columns <= 0 || rows <= 0 {
		return dst
	}
	picture = picture.Packed()
	dst = append(dst, '\r')
	e.begin(columns, rows)
	if !e.Tmux {
		// With no id, nothing can replace the picture. The terminal moves the cursor to its last row.
		return append(e.appendPicture(dst, picture, picture.Rect), "\r\n"...)
	}
	id := newID()
	e.set('i', int(id))
	e.set('U', 1)
	var grid cells.Grid
	grid.Resize(columns, rows)
	place(&grid, grid.Bounds(), id)
	return cells.AppendInline(e.appendPicture(dst, picture, picture.Rect), &grid)
}

// AppendAtCursor appends the picture, stretched over columns×rows cells from the cursor, which stays where it is.
// The screen must have room for it. It outlives the program, and does not work under tmux.
func (e *Encoder) AppendAtCursor(dst []byte, picture *framebuffer.Buffer, columns, rows int) []byte {
	if picture.Rect.Empty() || columns <= 0 || rows <= 0 {
		return dst
	}
	picture = picture.Packed()
	e.begin(columns, rows)
	e.set('C', 1)
	return e.appendPicture(dst, picture, picture.Rect)
}
