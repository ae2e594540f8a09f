package viewer

import (
	"cmp"
	"slices"
	"sort"

	"example.com/termrast/internal/printable"
	"example.com/termrast/terminal/cells"
)

// rank is the order in which parts of the status line get room.
type rank uint8

const (
	urgent   rank = iota // errors, progress and answers
	tool                 // what the tool in use shows
	identity             // the file, and the way to the help
	state                // warnings, and how the picture differs from the usual
	detail
	extra
)

// segment is a part of the status line. Short, if set, stands in when there is no room for text.
type segment struct {
	rank        rank
	text, short string
	style       cells.Style
	// right puts it at the right end of the line.
	right bool
	// shorten, if set, cuts the text to any width between those of short and text.
	shorten func(text string, width int) string
}

// elastic returns a segment that keeps at least some columns of the start of its text.
func elastic(r rank, text string, columns int, style cells.Style) segment {
	return segment{rank: r, text: text, short: clip(text, columns), style: style, shorten: clip}
}

// name returns a segment that keeps at least some columns of a name, from both its ends.
func name(r rank, text string, columns int, style cells.Style) segment {
	return segment{rank: r, text: text, short: shortenName(text, columns), style: style, shorten: shortenName}
}

func shortenName(text string, width int) string {
	return printable.Shorten(text, width, cells.TextWidth)
}

const gap = "  "

// fitSegments returns the texts that fit a width, with an empty one for each segment that is left out.
func fitSegments(segments []segment, width int) []string {
	order := make([]int, len(segments))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(segments[a].rank, segments[b].rank) })
	texts, room := make([]string, len(segments)), width+len(gap)
	try := func(i int, text string, shorten func(string, int) string) {
		free := room - len(gap)
		if texts[i] != "" {
			free = room + cells.TextWidth(texts[i])
		}
		if shorten != nil {
			text = shorten(text, free)
		}
		if text != "" && cells.TextWidth(text) <= free {
			texts[i], room = text, free-cells.TextWidth(text)
		}
	}
	// What matters gets its short form and then its full one, before the rest get theirs.
	after := func(r rank) int {
		return sort.Search(len(order), func(i int) bool { return segments[order[i]].rank > r })
	}
	for _, part := range [][]int{order[:after(state)], order[after(state):after(detail)], order[after(detail):]} {
		for _, i := range part {
			try(i, cmp.Or(segments[i].short, segments[i].text), nil)
			if i == order[0] && texts[i] == "" {
				try(i, cmp.Or(segments[i].short, segments[i].text), clip)
			}
		}
		for _, i := range part {
			if texts[i] != "" {
				try(i, segments[i].text, segments[i].shorten)
			}
		}
	}
	return texts
}
