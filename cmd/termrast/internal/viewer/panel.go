package viewer

import (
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

// drawPanel writes what fits of the rows over the picture: in its middle, or else in its top left corner.
func (f *frame) drawPanel(rows []row, centred bool) {
	columns, lines := panelRoom(f.Screen)
	rows = rows[:min(len(rows), lines)]
	width := 0
	for _, r := range rows {
		width = min(max(width, cells.TextWidth(r.String())), columns)
	}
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

func (v *viewer) drawPanels(f *frame) {
	columns, _ := panelRoom(f.Screen)
	switch {
	case v.help.open:
		v.help.draw(f)
	case v.vp != nil && v.factsOpen:
		f.drawPanel(v.factRows(columns), false)
	case v.vp == nil && v.failure != nil:
		f.drawPanel(wrap(v.failure.Error(), min(columns, 72), alarm), true)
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
