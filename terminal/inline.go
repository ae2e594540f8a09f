package terminal

import (
	"bytes"
	"fmt"
	"image"
	"strings"

	"example.com/termrast/framebuffer"
	"example.com/termrast/terminal/cells"
	"example.com/termrast/terminal/kitty"
	"example.com/termrast/terminal/sixel"
)

// appendStill appends the frame as lines. fits says that the cursor can reach all of them afterwards.
func appendStill(dst []byte, f *Frame, fits bool) []byte {
	var scaler scaler
	picture := scaler.fit(f.Picture.Packed(), &f.Screen, quality{})
	var grid cells.Grid
	f.prepare(&grid)
	if !f.Format.Pixels() {
		grid.Draw(0, 0, picture)
		writeLabels(&grid, f.labels, image.Point{})
		return cells.AppendInline(dst, &grid)
	}

	if fits {
		picture = scaler.pierce(picture, &f.Screen, f.labels)
	}
	if f.Format == Kitty {
		dst = (&kitty.Encoder{Tmux: f.tmux}).AppendStill(dst, picture, f.Columns, f.PictureRows)
	} else {
		dst = appendSixelStill(dst, picture, &f.Screen, fits)
	}
	for _, l := range f.labels {
		if area := l.area().Intersect(image.Rect(0, 0, f.Columns, f.PictureRows)); fits && !area.Empty() {
			grid.Resize(area.Dx(), 1)
			writeLabels(&grid, []label{l}, area.Min)
			dst = fmt.Appendf(dst, "%s\x1b[%dA\x1b[%dG", saveCursor, f.PictureRows-l.row, area.Min.X+1)
			dst = append(bytes.TrimSuffix(cells.AppendInline(dst, &grid), []byte("\n")), restoreCursor...)
		}
	}
	grid.Resize(f.Columns, f.Rows-f.PictureRows)
	writeLabels(&grid, f.labels, image.Pt(0, f.PictureRows))
	return cells.AppendInline(dst, &grid)
}

// appendSixelStill makes room first and steps over it afterwards, as terminals differ in where a picture leaves the cursor.
func appendSixelStill(dst []byte, picture *framebuffer.Buffer, s *Screen, fits bool) []byte {
	encoder := sixel.Encoder{Backdrop: s.background, Colors: s.registers}
	if s.tmux {
		// tmux counts whole bands of six rows, and drops a picture whose last one reaches into the next line of text.
		whole := *picture
		whole.Rect.Max.Y -= whole.Rect.Max.Y % 6
		picture = &whole
	}
	if !fits {
		return append(encoder.AppendStill(dst, picture), '\n')
	}
	lines := strings.Repeat("\n", s.PictureRows)
	dst = fmt.Appendf(dst, "%s\x1b[%dA%s\x1b[%dG", lines, s.PictureRows, saveCursor, s.area.Min.X+1)
	dst = append(dst, strings.Repeat("\x1b[B", s.area.Min.Y)...)
	return append(encoder.AppendStill(dst, picture), restoreCursor+lines...)
}
