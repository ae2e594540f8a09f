package viewer

import (
	"fmt"
	"slices"
	"time"

	"example.com/termrast/cmd/termrast/internal/input"
	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/rasterizer"
	"example.com/termrast/terminal"
	"example.com/termrast/terminal/cells"
)

// statusLabels lays out the status line, whose last two segments stand at the right.
func statusLabels(screen terminal.Screen, segments []segment) (labels []label) {
	width := screen.Columns - 1 // some terminals scroll when the last cell is written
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
			labels = side[1:].appendLabels(labels, i*(width-length), screen.PictureRows, length)
		}
	}
	return labels
}

// busySegment names slow work, and counts its seconds.
func busySegment(activity string, spent time.Duration) segment {
	text := activity + "..."
	if spent >= time.Second {
		text += fmt.Sprintf(" %d s", spent/time.Second)
	}
	return segment{rank: urgent, text: text, style: bold}
}

func (v *viewer) status() []segment {
	segments := []segment{name(identity, v.name(), 24, cells.Style{})}
	add := func(r rank, when bool, text string, style cells.Style) {
		if when {
			segments = append(segments, segment{rank: r, text: text, style: style})
		}
	}
	count := len(v.paths)
	add(identity, count > 1, fmt.Sprintf("%d/%d", v.index+1, count), cells.Style{})
	// A quick reload passes without a flicker.
	if l := v.wanted; l != nil && (v.vp == nil || time.Since(l.started) >= progressPeriod) {
		text := "loading..."
		if percent := l.percent.Load(); percent > 0 {
			text = fmt.Sprintf("loading %d%%", percent)
		}
		add(urgent, true, text, bold)
	} else if v.failure != nil {
		segments = append(segments, elastic(urgent, v.cause(v.failure.Error()), 40, alarm))
	}
	add(urgent, v.shots.busy, "saving...", bold)
	if v.notice != "" {
		segments = append(segments, elastic(urgent, v.notice, 40, bold))
	}
	if v.current() || v.vp != nil && (v.playingFiles || v.newest == v.path()) {
		segments = append(segments, v.modelStatus()...)
	}
	add(state, v.steppedBack && v.newest != "", "End: newest", caution)
	add(detail, v.options.Watch, "watching", quiet)
	add(detail, v.keepCamera && count > 1 && v.newest == "" && v.notice == "", "same camera", quiet)
	return append(segments, v.hints()...)
}

func (v *viewer) modelStatus() []segment {
	vp := v.vp
	segments := slices.Concat(
		v.measureStatus(), v.walkStatus(), v.plateStatus(), v.partStatus(), v.sectionStatus(), v.faultStatus(), v.animationStatus())
	if vp.Settings.Grid {
		grid := vp.Grid()
		step := "grid " + v.withUnit(number(grid.Step))
		segments = append(segments, segment{rank: tool, text: step + ", " + v.withUnit(number(grid.Size)) + " across", short: step})
	}
	for _, look := range [...]struct {
		on   bool
		name string
	}{
		{vp.Settings.Mode != rasterizer.Fill, viewport.ModeName(vp.Settings.Mode)},
		{vp.Settings.Shading != rasterizer.Smooth, viewport.ShadingName(vp.Settings.Shading)},
		{vp.Settings.Ortho, "ortho"},
	} {
		if look.on {
			segments = append(segments, segment{rank: state, text: look.name})
		}
	}
	if vp.Sparse() {
		segments = append(segments, segment{rank: state, text: "sparser than the mesh", short: "sparse", long: "sparser than the mesh: zoom in"})
	}
	if warnings := vp.Warnings; len(warnings) > 0 && v.failure == nil {
		text := "warning: " + v.cause(warnings[0])
		if len(warnings) > 1 {
			text = fmt.Sprintf("%d warnings (i): %s", len(warnings), v.cause(warnings[0]))
		}
		segments = append(segments, elastic(state, text, 16, caution))
	}
	return append(segments, segment{rank: extra, text: contents(vp.Model.Pose), style: quiet})
}

// hints returns the two segments at the right: the keys most likely to be wanted, and the way to the rest.
func (v *viewer) hints() []segment {
	keys, last := segment{}, "? help"
	wire := "w wire"
	if v.settings.Mode == rasterizer.Wire {
		wire = "w fill"
	}
	switch {
	case v.help.open && v.help.pages > 1:
		page := fmt.Sprintf("%d/%d", v.help.page+1, v.help.pages)
		keys, last = segment{rank: urgent, text: "page " + page + "  Space turns it", short: page + " Space", style: bold}, "? close"
	case v.help.open:
		last = "? close"
	case v.list.searchList != nil:
		keys, last = v.listHint(), "Esc cancels"
	default:
		keys = segment{rank: state, short: wire, text: wire, style: quiet}
		if v.vp != nil && v.vp.Parts.Several() {
			keys.text += "  Tab parts"
		}
		keys.long = "arrows turn  " + keys.text + "  q quit"
		if len(v.paths) > 1 {
			keys.text += "  n next"
			keys.long = keys.text + "  p previous"
		}
		if v.vp != nil && (v.camera.walking || v.vp.Ruler.Aiming || v.selected() != viewport.NoPart) { // other keys matter more
			keys = segment{rank: extra, text: wire, style: quiet}
		}
	}
	return []segment{keys, {rank: identity, text: last, style: quiet}}
}

// cause returns a message without the file's name, which the status line has already.
func (v *viewer) cause(message string) string { return input.Cause(v.path(), message) }
