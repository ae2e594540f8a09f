package viewer

import (
	"fmt"
	"slices"
	"time"

	"example.com/termrast/cmd/termrast/internal/stage"
	"example.com/termrast/internal/printable"
	"example.com/termrast/rasterizer"
	"example.com/termrast/terminal"
	"example.com/termrast/terminal/cells"
)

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
