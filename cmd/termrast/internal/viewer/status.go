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

// statusLabels lays out the status line.
func statusLabels(screen terminal.Screen, segments []segment) (labels []label) {
	width := screen.Columns - 1 // some terminals scroll when the last cell is written
	var sides [2]row
	for i, text := range fitSegments(segments, width) {
		side := &sides[0]
		if segments[i].right {
			side = &sides[1]
		}
		if text != "" {
			*side = append(*side, span{text: gap}, span{text, segments[i].style})
		}
	}
	for i, side := range sides {
		if len(side) > 0 {
			length := cells.TextWidth(side[1:].String())
			labels = side[1:].appendLabels(labels, i*(width-length), max(screen.Rows-1, screen.PictureRows), length)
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
	add(state, v.playingFiles, "playing", cells.Style{})
	add(state, v.steppedBack && v.newest != "" && !v.playingFiles, "End: newest", caution)
	add(detail, v.options.Watch, "watching", quiet)
	add(detail, v.keepCamera && count > 1 && v.newest == "" && v.notice == "", "same camera", quiet)
	return append(segments, v.hints()...)
}

func (v *viewer) modelStatus() []segment {
	vp := v.vp
	segments := slices.Concat(
		v.colorStatus(), v.measureStatus(), v.walkStatus(), v.plateStatus(), v.partStatus(),
		v.sectionStatus(), v.faultStatus(), v.animationStatus())
	for _, phrase := range v.options.Caption {
		segments = append(segments, segment{rank: tool, text: phrase.Text, style: ink(phrase.Color)})
	}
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
		{vp.Settings.Shading != viewport.Smooth, vp.Settings.Shading.String()},
		{vp.Settings.Ortho, "ortho"},
	} {
		if look.on {
			segments = append(segments, segment{rank: state, text: look.name})
		}
	}
	if v.refiner.empty && !v.camera.walking && !v.playingFiles {
		segments = append(segments, segment{rank: state, text: "nothing to see: 0 fits the model", short: "0 fits", style: caution})
	}
	if vp.Sparse() {
		segments = append(segments, segment{rank: state, text: "sparser than the mesh", short: "sparse"})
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

// hints returns the segments at the right: the keys most likely to be wanted, and the way to the rest.
func (v *viewer) hints() []segment {
	hint := func(r rank, text string) segment { return segment{rank: r, text: text, style: quiet, right: true} }
	switch {
	case v.help.open && v.help.pages > 1:
		page := fmt.Sprintf("%d/%d", v.help.page+1, v.help.pages)
		turn := segment{rank: urgent, text: "page " + page + "  Space: next page", short: page + " Space", style: bold, right: true}
		return []segment{turn, hint(identity, "? close")}
	case v.help.open:
		return []segment{hint(identity, "? close")}
	case v.list.searchList != nil:
		hints := []segment{hint(urgent, "Enter keeps"), hint(identity, "Esc cancels")}
		if v.list.toggle != nil {
			hints = append(hints, hint(state, "Del hides"))
		}
		if v.severalLists() {
			hints = append(hints, hint(state, "Tab next list"))
		}
		return hints
	case v.vp == nil:
	case v.camera.walking || v.vp.Ruler.Aiming || v.selected() != viewport.NoPart: // their own keys matter more
		return []segment{hint(identity, "? help")}
	}
	wire := "w wire"
	if v.settings.Mode == rasterizer.Wire {
		wire = "w fill"
	}
	hints := []segment{hint(extra, "arrows turn"), hint(identity, wire)}
	if v.vp != nil && v.vp.Parts.Several() {
		hints = append(hints, hint(detail, "Tab parts"))
	}
	if v.vp != nil && v.vp.Legend() != nil {
		hints = append(hints, hint(detail, "y next field"))
	}
	if len(v.paths) > 1 {
		hints = append(hints, hint(detail, "n next"))
	}
	return append(hints, hint(extra, "q quit"), hint(identity, "? help"))
}

// cause returns a message without the file's name, which the status line has already.
func (v *viewer) cause(message string) string { return input.Cause(v.path(), message) }
