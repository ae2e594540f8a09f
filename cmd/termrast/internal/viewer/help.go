package viewer

import (
	"fmt"
	"slices"
	"strings"

	"example.com/termrast/terminal"
	"example.com/termrast/terminal/cells"
)

// helpColumn is the width of one column of the help.
const helpColumn = 38

func (g keyGroup) rows() []row {
	labels := 0
	for _, b := range g.bindings {
		labels = max(labels, len(b.label))
	}
	rows := []row{{{g.title, quiet}}}
	for _, b := range g.bindings {
		rows = append(rows, row{{fmt.Sprintf(" %-*s  ", labels, b.label), bold}, {text: b.help}})
	}
	return rows
}

// helpPages lays out the keys on pages of a size in cells. A group is split only if it is taller than a page.
func helpPages(width, height int) [][]row {
	var columns [][]row
	for _, group := range keyTable() {
		for rows := range slices.Chunk(group.rows(), max(height, 1)) {
			if last := len(columns) - 1; last >= 0 && len(columns[last])+len(rows) <= height {
				columns[last] = append(columns[last], rows...)
			} else {
				columns = append(columns, rows)
			}
		}
	}
	var pages [][]row
	for beside := range slices.Chunk(columns, max(width/helpColumn, 1)) {
		var page []row
		for x, column := range beside {
			for y, entry := range column {
				if y == len(page) {
					page = append(page, nil)
				}
				padding := strings.Repeat(" ", max(x*helpColumn-cells.TextWidth(page[y].String()), 0))
				page[y] = slices.Concat(page[y], row{{text: padding}}, entry)
			}
		}
		pages = append(pages, page)
	}
	return pages
}

// KeysText returns the keys as lines of plain text that fit 80 columns, for --help.
func KeysText() string {
	const height = 21 // as on a screen of 80×24
	var text strings.Builder
	for _, row := range slices.Concat(helpPages(2*helpColumn, height)...) {
		fmt.Fprintln(&text, strings.TrimRight("  "+row.String(), " "))
	}
	return text.String()
}

// helpPanel is the list of keys over the picture.
type helpPanel struct {
	open bool
	// page counts from 0. Pages is their number at the last frame.
	page, pages int
}

func (h *helpPanel) draw(f *frame) {
	pages := helpPages(panelRoom(f.Screen))
	h.pages = len(pages)
	h.page %= h.pages
	f.drawPanel(pages[h.page], true)
}

// key reports whether it used the key. All others keep working, so that one can try them while reading.
func (h *helpPanel) key(key terminal.Key, screen terminal.Screen) bool {
	step, turns := map[terminal.Key]int{
		terminal.KeyUp: -1, terminal.KeyPageUp: -1, terminal.KeyDown: 1, terminal.KeyPageDown: 1, terminal.KeySpace: 1,
	}[key]
	if !h.open || !turns {
		return false
	}
	h.pages = len(helpPages(panelRoom(screen)))
	h.page = (h.page + step + h.pages) % h.pages
	return h.pages > 1
}
