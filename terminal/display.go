package terminal

import (
	"bytes"
	"fmt"
	"image"
	"slices"

	"example.com/termrast/framebuffer"
	"example.com/termrast/terminal/cells"
	"example.com/termrast/terminal/kitty"
	"example.com/termrast/terminal/sixel"
)

// display knows what the screen shows, and encodes the way from there to the next frame.
type display struct {
	screen  Screen
	picture framebuffer.Buffer // a copy of the latest
	labels  []label
	// newPicture and newText say what the screen has not seen yet, and exact that it lost nothing.
	newPicture, newText, exact bool

	scaler     scaler
	base, grid cells.Grid // without and with the text
	text       cells.Encoder
	sixel      sixel.Encoder
	kitty      kitty.Encoder
	hasKitty   bool // the terminal holds a picture of ours
}

// reset appends what removes pictures, and makes the next frame clear the screen and draw it whole.
func (d *display) reset(dst []byte, screen Screen) []byte {
	dst = d.appendRemoval(dst)
	d.screen, d.hasKitty, d.exact = screen, false, false
	d.picture.Resize(0, 0)
	screen.prepare(&d.base)
	screen.prepare(&d.grid)
	d.text.Reset()
	d.sixel.Reset()
	d.sixel.Backdrop, d.sixel.Colors, d.kitty.Tmux = screen.background, screen.registers, screen.tmux
	return dst
}

func (d *display) appendRemoval(dst []byte) []byte {
	if d.hasKitty {
		return d.kitty.AppendDelete(dst)
	}
	return dst
}

// take copies a finished frame, and reports whether it differs from the last.
func (d *display) take(f *Frame) bool {
	if p := f.Picture.Packed(); !f.keeps && (p.Rect != d.picture.Rect || !bytes.Equal(p.Pix, d.picture.Pix)) {
		d.picture.Resize(p.Width(), p.Height())
		copy(d.picture.Pix, p.Pix)
		d.newPicture = true
	}
	if !slices.Equal(f.labels, d.labels) {
		if d.screen.Format == Kitty && !slices.Equal(d.screen.holes(f.labels), d.screen.holes(d.labels)) {
			d.newPicture = true
		}
		d.labels, d.newText = append(d.labels[:0], f.labels...), true
	}
	return d.newPicture || d.newText
}

// encode appends what brings the screen up to date, at the given quality or better.
func (d *display) encode(dst []byte, q quality) []byte {
	if d.exact && !d.newPicture {
		q = quality{}
	}
	repaint := d.newPicture || !d.exact && q == quality{}
	d.newPicture, d.newText, d.exact = false, false, q == quality{}
	d.text.Tolerance, d.sixel.Tolerance = q.tolerance, q.tolerance
	area := d.screen.area
	switch {
	case d.screen.Format == Sixel:
		return d.appendSixel(dst, d.scaler.fit(&d.picture, &d.screen, q))
	case repaint && d.screen.Format == Kitty:
		if !d.hasKitty {
			dst = d.text.Append(dst, &d.base) // clearing the screen later would take the picture along
		}
		picture := d.scaler.pierce(d.scaler.fit(&d.picture, &d.screen, q), &d.screen, d.labels)
		dst, d.hasKitty = d.kitty.AppendFrame(dst, picture, area, &d.base), true
	case repaint:
		d.base.Draw(area.Min.X, area.Min.Y, d.scaler.fit(&d.picture, &d.screen, q))
	}
	return d.appendText(dst)
}

func (d *display) appendText(dst []byte) []byte {
	for y := range d.screen.Rows {
		copy(d.grid.Row(y), d.base.Row(y))
	}
	writeLabels(&d.grid, d.labels, image.Point{})
	return d.text.Append(dst, &d.grid)
}

func (d *display) appendSixel(dst []byte, picture *framebuffer.Buffer) []byte {
	dst = d.appendText(dst) // erasing old text erases pixels too, so it goes first
	corner := d.screen.paneCorner
	layout := sixel.Layout{Area: d.screen.area.Add(corner), Cell: d.screen.cell}
	for _, hole := range d.screen.holes(d.labels) {
		layout.Holes = append(layout.Holes, hole.Add(corner))
	}
	start := len(dst)
	dst, painted := d.sixel.AppendFrame(dst, picture, layout)
	if d.screen.sixelPastTmux && len(dst) > start {
		dst = append(dst[:start], throughTmux(saveCursor+string(dst[start:])+restoreCursor)...)
		// tmux has not seen the text being erased, and would not pass the same text on again.
		for _, hole := range layout.Holes {
			if hole = hole.Intersect(painted).Sub(corner); !hole.Empty() {
				dst = fmt.Appendf(cells.AppendMove(dst, hole.Min.X, hole.Min.Y), "\x1b[%dX", hole.Dx())
			}
		}
	}
	d.text.Damage(painted.Sub(corner))
	return d.text.Append(dst, &d.grid)
}

// prepare makes a grid blank and ready for the screen.
func (s *Screen) prepare(grid *cells.Grid) {
	grid.Glyphs, grid.Colors, grid.Backdrop = s.Format.glyphs(), s.Colors, s.background
	grid.Resize(s.Columns, s.Rows)
}

// writeLabels writes text into a grid whose corner lies at the given cell of the screen.
func writeLabels(grid *cells.Grid, labels []label, corner image.Point) {
	for _, l := range labels {
		grid.Text(l.column-corner.X, l.row-corner.Y, l.text, l.style)
	}
}

// holes returns the cells of the picture that hold text. Real pixels are kept out of them, so that it stays legible.
func (s *Screen) holes(labels []label) (holes []image.Rectangle) {
	for _, l := range labels {
		if hole := l.area().Intersect(s.area); !hole.Empty() {
			holes = append(holes, hole)
		}
	}
	return holes
}
