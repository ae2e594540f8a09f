package viewer

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/termrast/internal/printable"
	"example.com/termrast/terminal"
	"example.com/termrast/terminal/cells"
)

// entry is one choice of a list.
type entry struct {
	// name is printable, and is what the search looks at.
	name string
	// depth is the number of its ancestors, which come before it.
	depth int
}

// choices is what one list offers.
type choices struct {
	entries []entry
	// current is the entry in use, or −1. Choose takes any such value.
	current int
	choose  func(index int)
	// note, if set, returns a remark to show beside an entry.
	note func(index int) span
	// toggle, if set, hides or shows an entry.
	toggle func(index int)
}

// searchList is a list with a cursor, narrowed by a query or by folding its branches. The entry
// that the cursor moves to is chosen at once. Only the rows on screen cost anything to draw.
type searchList struct {
	choices
	query string
	// lowered holds the names in lower case.
	lowered []string
	folded  []bool
	// matches holds the indices of the entries listed. Cursor and top, the first on screen, are places in it.
	matches     []int
	cursor, top int
	// indent is the columns for each level of depth, and width about those of the longest row.
	indent, width int
}

func newSearchList(c choices, query string) *searchList {
	l := &searchList{choices: c, query: query, lowered: make([]string, len(c.entries)), folded: make([]bool, len(c.entries))}
	l.indent = 2
	if slices.ContainsFunc(c.entries, func(e entry) bool { return e.depth > 4 }) { // as in a skeleton
		l.indent = 1
	}
	for i, e := range c.entries {
		l.lowered[i], l.width = strings.ToLower(e.name), max(l.width, l.indent*e.depth+len(e.name))
	}
	l.filter()
	l.cursor = max(slices.Index(l.matches, c.current), 0)
	return l
}

// filter lists the entries that hold every word of the query or, without one, those in no folded branch.
func (l *searchList) filter() {
	words := strings.Fields(strings.ToLower(l.query))
	l.matches = l.matches[:0]
	deepest := math.MaxInt
	for i, e := range l.entries {
		lacks := func(word string) bool { return !strings.Contains(l.lowered[i], word) }
		if e.depth > deepest || slices.ContainsFunc(words, lacks) {
			continue
		}
		l.matches, deepest = append(l.matches, i), math.MaxInt
		if l.folded[i] && len(words) == 0 {
			deepest = e.depth
		}
	}
}

// moveTo puts the cursor at a place, or as near as there is one, and chooses that entry.
func (l *searchList) moveTo(place int) {
	if len(l.matches) == 0 {
		return
	}
	l.cursor = min(max(place, 0), len(l.matches)-1)
	if index := l.matches[l.cursor]; index != l.current {
		l.current = index
		l.choose(index)
	}
}

func (l *searchList) search(query string) {
	l.query, l.cursor = query, 0
	l.filter()
	if query == "" {
		l.cursor = max(slices.Index(l.matches, l.current), 0)
		return
	}
	// A whole name comes before those that merely hold it.
	lowered := strings.ToLower(query)
	l.moveTo(slices.IndexFunc(l.matches, func(i int) bool { return l.lowered[i] == lowered }))
}

func (l *searchList) branches(index int) bool {
	return l.query == "" && index+1 < len(l.entries) && l.entries[index+1].depth > l.entries[index].depth
}

// fold closes or opens the branch at the cursor. If there is none to close, it goes to the parent.
func (l *searchList) fold(closed bool) {
	index := l.matches[l.cursor]
	if l.branches(index) && l.folded[index] != closed {
		l.folded[index] = closed
		l.filter()
		return
	}
	if !closed || l.entries[index].depth == 0 {
		return
	}
	parent := index
	for l.entries[parent].depth >= l.entries[index].depth {
		parent--
	}
	l.search("")
	l.moveTo(slices.Index(l.matches, parent))
}

// key handles a key for a list that shows so many rows. Any that types a character goes into the query.
func (l *searchList) key(key terminal.Key, rows int) {
	steps := map[terminal.Key]int{
		terminal.KeyUp: -1, "ctrl+p": -1, terminal.KeyPageUp: -rows, terminal.KeyHome: -len(l.matches),
		terminal.KeyDown: 1, "ctrl+n": 1, terminal.KeyPageDown: rows, terminal.KeyEnd: len(l.matches),
	}
	switch {
	case key == terminal.KeyBackspace:
		_, last := utf8.DecodeLastRuneInString(l.query)
		l.search(l.query[:len(l.query)-last])
	case key == "ctrl+u":
		l.search("")
	case key == terminal.KeySpace:
		l.search(l.query + " ")
	case utf8.RuneCountInString(string(key)) == 1:
		l.search(l.query + string(key))
	case len(l.matches) == 0:
	case key == terminal.KeyDown && l.current < 0: // the first press takes the entry that the cursor starts on
		l.moveTo(l.cursor)
	case steps[key] != 0:
		l.moveTo(l.cursor + steps[key])
	case key == terminal.KeyLeft || key == terminal.KeyRight:
		l.fold(key == terminal.KeyLeft)
	case (key == "delete" || key == "ctrl+x") && l.toggle != nil:
		l.toggle(l.matches[l.cursor])
	}
}

// rows returns the line of the query, and under it up to height entries about the cursor.
func (l *searchList) rows(width, height int) []row {
	count := printable.Grouped(len(l.entries))
	query := span{"type to search", quiet}
	if l.query != "" {
		query, count = span{printable.Text(l.query) + "_", bold}, printable.Grouped(len(l.matches))+" of "+count
	}
	rows := []row{spread(span{}, query, span{count, quiet}, width)}
	l.top = max(min(l.top, l.cursor, len(l.matches)-height), l.cursor-height+1, 0)
	for place := l.top; place < min(l.top+height, len(l.matches)); place++ {
		index := l.matches[place]
		lead, text, note := span{text: "  "}, span{text: l.entries[index].name}, span{}
		if l.query == "" {
			lead.text += strings.Repeat(" ", min(l.indent*l.entries[index].depth, width/3))
		}
		if l.branches(index) && l.folded[index] {
			lead.text = lead.text[1:] + "+"
		}
		if place == l.cursor {
			lead, text.style = span{">" + lead.text[1:], bold}, cells.Style{Attributes: cells.Reverse}
		}
		if l.note != nil {
			note = l.note(index)
		}
		rows = append(rows, spread(lead, text, note, width))
	}
	return rows
}

// spread returns a row of a width with a note at its right end. The name is shortened if it must be.
func spread(lead, name, note span, width int) row {
	room := width - cells.TextWidth(lead.text) - cells.TextWidth(note.text)
	name.text = shortenName(name.text, room-min(len(note.text), 1))
	return row{lead, name, {text: strings.Repeat(" ", max(room-cells.TextWidth(name.text), 0))}, note}
}
