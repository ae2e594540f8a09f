package viewer

import (
	"strings"

	"example.com/termrast/cmd/termrast/internal/stage"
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
func bordered(f *terminal.Frame) bool { return f.Columns >= 40 && f.PictureRows >= 10 }

// panelRoom returns the most text that a panel can hold.
func panelRoom(f *terminal.Frame) (columns, rows int) {
	if bordered(f) {
		return f.Columns - borderColumns, f.PictureRows - borderRows
	}
	return f.Columns, f.PictureRows
}

// drawPanel writes what fits of the rows over the picture: in its middle, or else in its top left corner.
func drawPanel(f *terminal.Frame, rows []row, centred bool) {
	columns, lines := panelRoom(f)
	rows = rows[:min(len(rows), lines)]
	width := 0
	for _, r := range rows {
		width = min(max(width, cells.TextWidth(r.String())), columns)
	}
	left, top := 0, 0
	if centred {
		left, top = (columns-width)/2, (lines-len(rows))/2
	}
	if bordered(f) {
		pieces := strings.Split("++++-|", "")
		if f.Unicode {
			pieces = strings.Split("┌┐└┘─│", "")
		}
		across := strings.Repeat(pieces[4], width+2)
		f.Text(left, top, pieces[0]+across+pieces[1], quiet)
		f.Text(left, top+len(rows)+1, pieces[2]+across+pieces[3], quiet)
		left, top = left+2, top+1
		for i := range rows {
			f.Text(left-2, top+i, pieces[5]+" ", quiet)
			f.Text(left+width, top+i, " "+pieces[5], quiet)
		}
	}
	for i, r := range rows {
		r.draw(f, left, top+i, width)
	}
}

func (v *viewer) drawPanels(f *terminal.Frame) {
	columns, _ := panelRoom(f)
	switch {
	case v.help.open:
		v.help.draw(f)
	case v.stage != nil && v.factsOpen:
		drawPanel(f, v.factRows(columns), false)
	case v.stage == nil && v.failure != nil:
		drawPanel(f, wrap(v.failure.Error(), min(columns, 72), alarm), true)
	}
}

// labelAxes names the axes in text where the picture is too coarse for letters.
func (v *viewer) labelAxes(f *terminal.Frame) {
	for axis := range geom.Axis(3) {
		if at, ok := v.stage.AxisLabel(f.Picture, axis); ok {
			column, line := f.CellAt(at.X*float64(f.Picture.Width()), at.Y*float64(f.Picture.Height()))
			f.Text(column, line, strings.ToUpper(axis.String()), ink(stage.AxisColor(axis)))
		}
	}
}
