package display

import (
	"bytes"
	"fmt"
	"image"
	"strings"

	"example.com/termrast/framebuffer"
	"example.com/termrast/terminal/cells"
	"example.com/termrast/terminal/internal/pace"
	"example.com/termrast/terminal/kitty"
	"example.com/termrast/terminal/sixel"
)

// AppendStill appends a picture and its text as lines, and leaves the cursor below them. The first pictureRows
// hold the picture. fits says that the screen is taller than all the lines, so the cursor can go back to any.
func AppendStill(dst []byte, layout *Layout, picture *framebuffer.Buffer, labels []Label, pictureRows int, fits bool) []byte {
	var scaler scaler
	picture = scaler.fit(picture, layout, pace.Quality{})
	var grid cells.Grid
	layout.prepare(&grid)
	if layout.Protocol == Glyphs {
		grid.Draw(0, 0, picture)
		writeLabels(&grid, labels, image.Point{})
		return cells.AppendInline(dst, &grid)
	}

	if fits {
		picture = scaler.cutHoles(picture, layout, labels)
	}
	dst = appendPixels(dst, layout, picture, pictureRows, fits)
	for _, l := range labels {
		if area := l.area().Intersect(image.Rect(0, 0, layout.Size.X, pictureRows)); fits && !area.Empty() {
			grid.Resize(area.Dx(), 1)
			writeLabels(&grid, []Label{l}, area.Min)
			dst = fmt.Appendf(dst, "%s\x1b[%dA\x1b[%dG", saveCursor, pictureRows-l.Row, area.Min.X+1)
			dst = append(bytes.TrimSuffix(cells.AppendInline(dst, &grid), []byte("\n")), restoreCursor...)
		}
	}
	grid.Resize(layout.Size.X, layout.Size.Y-pictureRows)
	writeLabels(&grid, labels, image.Pt(0, pictureRows))
	return cells.AppendInline(dst, &grid)
}

// appendPixels makes room for the picture first and steps over it afterwards, if it fits,
// since terminals differ in where a picture leaves the cursor.
func appendPixels(dst []byte, layout *Layout, picture *framebuffer.Buffer, rows int, fits bool) []byte {
	kittyEncoder := kitty.Encoder{Tmux: layout.Tmux}
	sixelEncoder := sixel.Encoder{Backdrop: layout.Backdrop, Colors: layout.Registers}
	if layout.Protocol == Sixel && layout.Tmux {
		// tmux counts whole bands of six rows, and drops a picture whose last one reaches into the next line of text.
		picture = picture.Sub(image.Rect(0, 0, picture.Width(), picture.Height()/6*6))
	}
	switch {
	case layout.Protocol == Kitty && (layout.Tmux || !fits):
		return kittyEncoder.AppendStill(dst, picture, layout.Size.X, rows)
	case !fits:
		return append(sixelEncoder.AppendStill(dst, picture), '\n')
	}
	lines := strings.Repeat("\n", rows)
	dst = fmt.Appendf(dst, "%s\x1b[%dA%s\x1b[%dG", lines, rows, saveCursor, layout.Area.Min.X+1)
	dst = append(dst, strings.Repeat("\x1b[B", layout.Area.Min.Y)...)
	if layout.Protocol == Kitty {
		dst = kittyEncoder.AppendAtCursor(dst, picture, layout.Size.X, rows)
	} else {
		dst = sixelEncoder.AppendStill(dst, picture)
	}
	return append(dst, restoreCursor+lines...)
}
