// Package display encodes pictures and the text over them, in glyphs, sixel or kitty graphics. It does no I/O.
//
// A [Display] keeps a copy of what the screen shows, and sends the difference. A frame may be sent at reduced
// quality; progressive refinement then replaces it with the exact picture, in pieces that are each complete.
package display

import (
	"bytes"
	"image"
	"slices"

	"example.com/termrast/framebuffer"
	"example.com/termrast/terminal/cells"
	"example.com/termrast/terminal/internal/detect"
	"example.com/termrast/terminal/internal/pace"
	"example.com/termrast/terminal/kitty"
	"example.com/termrast/terminal/sixel"
)

const (
	saveCursor    = "\x1b7"
	restoreCursor = "\x1b8"
)

// Display knows what the screen shows, and encodes the way from there to the next frame.
type Display struct {
	layout  Layout
	picture framebuffer.Buffer // a copy of the latest
	labels  []Label
	// newPicture says that the screen has not seen the picture, and exact that it was encoded without loss.
	newPicture, exact bool
	hasPixels         bool            // the terminal holds a sixel or kitty picture of ours
	unsent            [][]byte        // the rest of a refinement
	refining          image.Rectangle // the cells that a refinement in sixel paints

	scaler     scaler
	base, grid cells.Grid // without and with the text
	text       cells.Encoder
	sixel      sixel.Encoder
	kitty      kitty.Encoder
}

// Layout returns the layout of the last Reset.
func (d *Display) Layout() *Layout { return &d.layout }

// PictureSize returns the size of the latest picture, or zero.
func (d *Display) PictureSize() image.Point { return d.picture.Rect.Max }

// Reset appends what removes pictures, and makes the next frame clear the screen and draw it whole.
func (d *Display) Reset(dst []byte, layout Layout) []byte {
	dst = d.AppendRemoval(dst)
	sixelPastTmux := layout.SixelPastTmux && (layout.Protocol == Sixel || d.layout.Protocol == Sixel)
	d.layout, d.hasPixels, d.exact, d.unsent = layout, false, false, nil
	d.picture.Resize(0, 0)
	layout.prepare(&d.base)
	layout.prepare(&d.grid)
	d.text.Reset()
	d.sixel.Reset()
	d.sixel.Backdrop, d.sixel.Colors = layout.Backdrop, layout.Registers
	d.kitty.Tmux, d.kitty.Whole = layout.Tmux, layout.WholeFrames
	if sixelPastTmux {
		// tmux clears a pane by scrolling it (tty_clear_area), and xterm then moves old pictures into it
		// (scroll_displayed_graphics). So the encoder's clearing is dropped, and each row is erased.
		d.text.Append(nil, &d.grid)
		dst = cells.AppendErase(append(dst, "\x1b[m"...), d.grid.Bounds())
	}
	return dst
}

// AppendRemoval appends what removes the pictures that clearing the screen may leave.
func (d *Display) AppendRemoval(dst []byte) []byte {
	if d.hasPixels && d.layout.Protocol == Kitty {
		return d.kitty.AppendDelete(dst)
	}
	return dst
}

// Take copies a finished frame, and reports what in it has to be sent. A nil picture keeps the last.
func (d *Display) Take(picture *framebuffer.Buffer, labels []Label) (newPicture, newText bool) {
	if picture != nil && (picture.Rect != d.picture.Rect || !bytes.Equal(picture.Pix, d.picture.Pix)) {
		d.picture.Resize(picture.Width(), picture.Height())
		copy(d.picture.Pix, picture.Pix)
		d.newPicture = true
	}
	newText = !slices.Equal(labels, d.labels)
	// A sixel frame moves its holes itself, but not in the middle of a refinement.
	fixedHoles := d.layout.Protocol == Kitty || d.layout.Protocol == Sixel && len(d.unsent) > 0
	if newText && fixedHoles && !slices.Equal(d.layout.holes(labels), d.layout.holes(d.labels)) {
		d.newPicture = true
	}
	d.labels = append(d.labels[:0], labels...)
	return d.newPicture, newText
}

// Encode appends what brings the screen up to date, at the given quality or better.
func (d *Display) Encode(dst []byte, q pace.Quality) []byte {
	if d.newPicture || d.layout.Protocol == Glyphs {
		dst = d.dropRefinement(dst)
	}
	switch {
	case d.exact && !d.newPicture:
		q = pace.Quality{}
	case d.layout.RestOnly():
		return d.appendStandIn(dst, q)
	}
	return d.encode(dst, q)
}

func (d *Display) encode(dst []byte, q pace.Quality) []byte {
	exact := q == pace.Quality{}
	repaint := d.newPicture || exact && !d.exact
	d.newPicture, d.exact = false, exact
	d.text.Tolerance, d.sixel.Tolerance = q.Tolerance, q.Tolerance
	switch {
	case d.layout.Protocol == Sixel:
		return d.appendSixel(dst, d.scaler.fit(&d.picture, &d.layout, q))
	case repaint && d.layout.Protocol == Kitty:
		return d.appendKitty(dst, d.kittyPicture(q))
	case repaint:
		d.base.Draw(d.layout.Area.Min.X, d.layout.Area.Min.Y, d.scaler.fit(&d.picture, &d.layout, q))
	}
	return d.appendText(dst)
}

// appendStandIn shows the picture in half blocks, until a refinement brings real pixels.
func (d *Display) appendStandIn(dst []byte, q pace.Quality) []byte {
	if d.hasPixels {
		dst = d.AppendRemoval(dst)
		d.sixel.Reset()
		d.text.Forget() // writing each cell erases a sixel picture
		d.hasPixels = false
	}
	d.newPicture, d.exact, d.text.Tolerance = false, false, q.Tolerance
	glyphs := d.layout.InMotion()
	d.base.Draw(glyphs.Area.Min.X, glyphs.Area.Min.Y, d.scaler.fit(&d.picture, &glyphs, q))
	return d.appendText(dst)
}

func (d *Display) appendText(dst []byte) []byte {
	for y := range d.layout.Size.Y {
		copy(d.grid.Row(y), d.base.Row(y))
	}
	writeLabels(&d.grid, d.labels, image.Point{})
	return d.text.Append(dst, &d.grid)
}

func (d *Display) kittyPicture(q pace.Quality) *framebuffer.Buffer {
	return d.scaler.cutHoles(d.scaler.fit(&d.picture, &d.layout, q), &d.layout, d.labels)
}

func (d *Display) appendKitty(dst []byte, picture *framebuffer.Buffer) []byte {
	dst = d.appendText(dst) // clearing the screen, and on some terminals a cell, takes the picture along
	dst = d.kitty.AppendFrame(dst, picture, d.layout.Area, &d.base)
	d.hasPixels = true
	if d.layout.WholeFrames {
		d.text.Damage(d.layout.Area)
	}
	return d.appendText(dst)
}

func (d *Display) appendSixel(dst []byte, picture *framebuffer.Buffer) []byte {
	dst = d.appendText(dst) // erasing old text erases pixels too, so it goes first
	corner := d.layout.PaneCorner
	layout := sixel.Layout{Area: d.layout.Area.Add(corner), Cell: d.layout.Cell}
	if d.layout.WholeFrames {
		layout.Size = d.layout.Surface
	}
	for _, hole := range d.layout.holes(d.labels) {
		layout.Holes = append(layout.Holes, hole.Add(corner))
	}
	start := len(dst)
	dst, painted := d.sixel.AppendFrame(dst, picture, layout)
	d.hasPixels = true
	if d.layout.SixelPastTmux && len(dst) > start {
		dst = append(dst[:start], detect.ThroughTmux(saveCursor+string(dst[start:])+restoreCursor)...)
		// tmux has not seen the text being erased, and would not pass the same text on again.
		for _, hole := range layout.Holes {
			dst = cells.AppendErase(dst, hole.Intersect(painted).Sub(corner))
		}
	}
	d.text.Damage(painted.Sub(corner))
	return d.text.Append(dst, &d.grid)
}
