package viewer

import (
	"image"
	"strings"

	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/geom"
	"example.com/termrast/terminal"
	"example.com/termrast/terminal/cells"
)

// The room that a panel's border and padding take.
const (
	borderColumns = 4
	borderRows    = 2
)

// bordered reports whether the screen has room to spare for borders.
func bordered(s terminal.Screen) bool { return s.Columns >= 40 && s.PictureRows >= 10 }

// panelRoom returns the most text that a panel can hold.
func panelRoom(s terminal.Screen) (columns, rows int) {
	if bordered(s) {
		return s.Columns - borderColumns, s.PictureRows - borderRows
	}
	return s.Columns, s.PictureRows
}

// sidePanelWidth returns the most of a panel's room that one beside the model takes.
func sidePanelWidth(columns int) int { return min(columns, max(columns*3/5, 40)) }

// textSize returns the columns and lines that a panel shows of the rows.
func textSize(s terminal.Screen, rows []row) image.Point {
	columns, lines := panelRoom(s)
	size := image.Pt(0, min(len(rows), lines))
	for _, r := range rows[:size.Y] {
		size.X = min(max(size.X, cells.TextWidth(r.String())), columns)
	}
	return size
}

// panelSize is textSize with the border.
func panelSize(s terminal.Screen, rows []row) image.Point {
	if len(rows) > 0 && bordered(s) {
		return textSize(s, rows).Add(image.Pt(borderColumns, borderRows))
	}
	return textSize(s, rows)
}

// panelCorner returns how far a panel reaches into the picture, if the model should make way for it.
// On a large screen it covers little, and on a small one there is no room to leave.
func panelCorner(s terminal.Screen, panel image.Point) viewport.Point {
	if s.Columns < 70 || s.Columns > 4*panel.X {
		return viewport.Point{}
	}
	return viewport.Point{X: float64(panel.X) / float64(s.Columns), Y: float64(panel.Y) / float64(s.PictureRows)}
}

// drawPanel writes what fits of the rows over the picture: in its middle, or else in its top left corner.
func (f *frame) drawPanel(rows []row, centred bool) {
	columns, lines := panelRoom(f.Screen)
	size := textSize(f.Screen, rows)
	rows, width := rows[:size.Y], size.X
	left, top := 0, 0
	if centred {
		left, top = (columns-width)/2, (lines-len(rows))/2
	}
	if bordered(f.Screen) {
		pieces := strings.Split("++++-|", "")
		if f.Unicode {
			pieces = strings.Split("┌┐└┘─│", "")
		}
		across := strings.Repeat(pieces[4], width+2)
		f.write(left, top, pieces[0]+across+pieces[1], quiet)
		f.write(left, top+len(rows)+1, pieces[2]+across+pieces[3], quiet)
		left, top = left+2, top+1
		for i := range rows {
			f.write(left-2, top+i, pieces[5]+" ", quiet)
			f.write(left+width, top+i, " "+pieces[5], quiet)
		}
	}
	for i, r := range rows {
		f.labels = r.appendLabels(f.labels, left, top+i, width)
	}
}

// sidePanel returns the rows of the panel beside the model, if one is open, and the cells to leave for it.
func (v *viewer) sidePanel() ([]row, image.Point) {
	switch {
	case v.list.searchList != nil:
		rows := v.listRows()
		return rows, panelSize(v.screen, rows)
	case v.vp != nil && v.facts.open:
		// The facts count as at least this large, so that the model stays put as they come in.
		const usualColumns, usualRows = 40, 12
		rows := v.factRows()
		size := panelSize(v.screen, rows)
		return rows, image.Pt(max(size.X, usualColumns), max(size.Y, usualRows))
	}
	return nil, image.Point{}
}

func (v *viewer) drawPanels(f *frame, side []row) {
	columns, _ := panelRoom(f.Screen)
	switch {
	case v.help.open:
		v.help.draw(f)
	case side != nil:
		f.drawPanel(side, false)
	case v.vp == nil && v.failure != nil:
		f.drawPanel(wrap(v.failure.Error(), min(columns, 72), alarm), true)
	case len(v.paths) == 0:
		f.drawPanel(wrap("No models here yet. The first to be saved will be shown.", columns, cells.Style{}), true)
	}
}

// labelAxes names the axes in text where the picture is too coarse for letters.
func (v *viewer) labelAxes(f *frame) {
	for axis := range geom.Axis(3) {
		if at, ok := v.vp.AxisLabel(f.picture, axis); ok {
			column, line := f.CellAtFraction(at.X, at.Y)
			f.write(column, line, strings.ToUpper(axis.String()), ink(viewport.AxisColor(axis)))
		}
	}
}
