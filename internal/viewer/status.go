package viewer

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"example.com/termrast/internal/printable"
	"example.com/termrast/internal/stage"
	"example.com/termrast/rasterizer"
	"example.com/termrast/terminal"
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
	// elastic text may be cut anywhere.
	elastic bool
}

// elastic returns a segment that keeps at least some columns of its text.
func elastic(r rank, text string, columns int, style cells.Style) segment {
	return segment{r, text, clip(text, columns), style, true}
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
	try := func(i int, text string, cut bool) {
		free := room - len(gap)
		if texts[i] != "" {
			free = room + cells.TextWidth(texts[i])
		}
		if cut {
			text = clip(text, free)
		}
		if text != "" && cells.TextWidth(text) <= free {
			texts[i], room = text, free-cells.TextWidth(text)
		}
	}
	// What matters gets its short form and then its full one, before the rest get theirs.
	vital := len(order)
	if i := slices.IndexFunc(order, func(i int) bool { return segments[i].rank > state }); i >= 0 {
		vital = i
	}
	for _, part := range [][]int{order[:vital], order[vital:]} {
		for _, i := range part {
			try(i, cmp.Or(segments[i].short, segments[i].text), i == order[0])
		}
		for _, i := range part {
			if texts[i] != "" {
				try(i, segments[i].text, segments[i].elastic)
			}
		}
	}
	return texts
}

// drawStatus writes the status line, whose last two segments stand at the right.
func (v *viewer) drawStatus(f *terminal.Frame) {
	segments := v.status()
	width := f.Columns - 1 // some terminals scroll when the last cell is written
	var sides [2]row
	side := &sides[0]
	for i, text := range fitSegments(segments, width) {
		if i == len(segments)-2 {
			side = &sides[1]
		}
		if text != "" {
			*side = append(*side, span{text: gap}, span{text, segments[i].style})
		}
	}
	for i, side := range sides {
		if len(side) > 0 {
			length := cells.TextWidth(side[1:].String())
			side[1:].draw(f, i*(width-length), f.PictureRows, length)
		}
	}
}

func (v *viewer) status() []segment {
	// Names often differ only at their ends.
	segments := []segment{{rank: identity, text: v.name(), short: printable.Shorten(v.name(), 24, cells.TextWidth)}}
	add := func(r rank, when bool, text string, style cells.Style) {
		if when {
			segments = append(segments, segment{rank: r, text: text, style: style})
		}
	}
	count := len(v.shelf.paths)
	add(identity, count > 1, fmt.Sprintf("%d/%d", v.index+1, count), cells.Style{})
	// A quick reload passes without a flicker.
	if l := v.wanted; l != nil && (v.stage == nil || v.shown.index != v.index || time.Since(l.started) >= progressPeriod) {
		text := "loading..."
		if percent := l.percent.Load(); percent > 0 {
			text = fmt.Sprintf("loading %d%%", percent)
		}
		add(urgent, true, text, bold)
	} else if v.failure != nil {
		segments = append(segments, elastic(urgent, v.cause(v.failure.Error()), 40, alarm))
	}
	if v.notice != "" {
		segments = append(segments, elastic(urgent, v.notice, 40, bold))
	}
	if v.stage != nil && v.shown.index == v.index {
		segments = append(segments, v.modelStatus()...)
	}
	if v.unwatched != nil {
		segments = append(segments, elastic(urgent, printable.Text(v.unwatched.Error()), 20, alarm))
	}
	add(detail, v.watcher != nil && v.unwatched == nil, "watching", quiet)
	add(detail, v.keepCamera && count > 1 && v.notice == "", "same camera", quiet)
	return append(segments, v.hints()...)
}

func (v *viewer) modelStatus() []segment {
	s := v.stage
	segments := slices.Concat(v.measureStatus(), v.sectionStatus(), v.faultStatus(), v.animationStatus())
	if s.Settings.Grid {
		grid := s.Grid()
		step := "grid " + v.withUnit(number(grid.Step))
		segments = append(segments, segment{rank: tool, text: step + ", " + v.withUnit(number(grid.Size)) + " across", short: step})
	}
	for _, look := range [...]struct {
		on   bool
		name string
	}{
		{s.Settings.Mode != rasterizer.Fill, stage.ModeName(s.Settings.Mode)},
		{s.Settings.Shading != rasterizer.Smooth, stage.ShadingName(s.Settings.Shading)},
		{s.Settings.Ortho, "ortho"},
	} {
		if look.on {
			segments = append(segments, segment{rank: state, text: look.name})
		}
	}
	if warnings := s.File.Warnings; len(warnings) > 0 && v.failure == nil {
		text := "warning: " + v.cause(warnings[0])
		if len(warnings) > 1 {
			text = fmt.Sprintf("%d warnings (i): %s", len(warnings), v.cause(warnings[0]))
		}
		segments = append(segments, elastic(state, text, 16, caution))
	}
	return append(segments, segment{rank: extra, text: v.shown.contents, style: quiet})
}

// hints returns the two segments at the right: the keys most likely to be wanted, and the way to the rest.
func (v *viewer) hints() []segment {
	keys, last := segment{rank: extra, text: "arrows orbit  q quit", short: "q quit", style: quiet}, "? help"
	switch {
	case v.help.scrolls():
		keys, last = segment{rank: urgent, text: "arrows scroll", style: bold}, "? close"
	case v.help.open:
		last = "? close"
	case len(v.shelf.paths) > 1:
		keys.rank, keys.text, keys.short = detail, "n next  p previous", "n next"
	case v.stage == nil:
		keys.text = keys.short
	}
	return []segment{keys, {rank: identity, text: last, style: quiet}}
}

// cause returns a message without the file's name, which the status line has already.
func (v *viewer) cause(message string) string { return stage.Cause(v.path(), message) }
