package viewer

import (
	"fmt"
	"slices"

	"example.com/termrast/terminal"
	"example.com/termrast/terminal/cells"
)

// helpColumn is the width of one column of the help.
const helpColumn = 37

// helpRows lays out the keys in one column or two.
func helpRows(twoColumns bool) []row {
	const secondColumn = 2 // the group that it starts with
	var columns [2][]row
	for i, group := range keyTable() {
		rows := &columns[min(i/secondColumn, 1)]
		*rows = append(*rows, row{{group.title, quiet}})
		labels := 0
		for _, b := range group.bindings {
			labels = max(labels, len(b.label))
		}
		for _, b := range group.bindings {
			*rows = append(*rows, row{{fmt.Sprintf(" %-*s  ", labels, b.label), bold}, {text: b.help}})
		}
	}
	columns[0] = append(columns[0], row{{"GIFs and sheets: termrast render", quiet}})
	if !twoColumns {
		return slices.Concat(columns[:]...)
	}
	rows := make([]row, max(len(columns[0]), len(columns[1])))
	copy(rows, columns[0])
	for i, right := range columns[1] {
		gap := fmt.Sprintf("%*s", helpColumn-cells.TextWidth(rows[i].String()), "")
		rows[i] = slices.Concat(rows[i], row{{text: gap}}, right)
	}
	return rows
}

// helpPanel is the list of keys over the picture. Where it does not fit, it scrolls.
type helpPanel struct {
	open bool
	// top is the first row shown, and last the most that it can be. Page is the number of rows shown.
	top, last, page int
}

func (h *helpPanel) draw(f *terminal.Frame) {
	columns, lines := panelRoom(f)
	rows := helpRows(columns >= 2*helpColumn-3)
	h.page, h.last = lines, max(len(rows)-lines, 0)
	h.scroll(0)
	drawPanel(f, rows[h.top:], true)
}

func (h *helpPanel) scroll(rows int) { h.top = min(max(h.top+rows, 0), h.last) }

func (h *helpPanel) scrolls() bool { return h.open && h.last > 0 }

// key reports whether it used the key. All others keep working, so that one can try them while reading.
func (h *helpPanel) key(key terminal.Key) bool {
	rows, ok := map[terminal.Key]int{
		terminal.KeyUp: -1, "k": -1, terminal.KeyPageUp: -h.page,
		terminal.KeyDown: 1, "j": 1, terminal.KeyPageDown: h.page, terminal.KeySpace: h.page,
	}[key]
	if ok = ok && h.scrolls(); ok {
		h.scroll(rows)
	}
	return ok
}

func (h *helpPanel) mouse(m terminal.Mouse) bool {
	return m.Action == terminal.WheelUp && h.key(terminal.KeyUp) || m.Action == terminal.WheelDown && h.key(terminal.KeyDown)
}
