package viewer

import (
	"math"

	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/geom"
	"example.com/termrast/internal/printable"
)

// cutAcross puts the section through the middle of the model, with the half that faces the camera removed.
func (v *viewer) cutAcross(axis geom.Axis) {
	v.settings.Section = viewport.Section{On: true, Axis: axis, At: 50, Percent: true}
	v.settleSection()
}

// settleSection fixes the section's side, which would otherwise follow the
// camera, and brings back one that was placed for another model and misses this one.
func (v *viewer) settleSection() {
	section := &v.settings.Section
	if !section.On {
		return
	}
	section.Side = v.vp.Cut().Side
	if v.everShown && v.vp.SectionMisses() {
		section.At, section.Percent = 50, true
	}
}

// toggleSection cuts across the axis that points most nearly at the eye.
func (v *viewer) toggleSection() {
	if v.settings.Section.On {
		v.settings.Section = viewport.Section{Never: true}
		return
	}
	v.camera.arrive(v.vp)
	v.cutAcross(viewport.FacingAxis(v.camera.goal))
}

// About how many steps take the plane across the model.
const (
	coarseSteps = 60
	fineSteps   = 600
)

// moveSection takes the plane down or up to the next round coordinate.
func (v *viewer) moveSection(sign, steps float64) {
	if !v.settings.Section.On {
		v.toggleSection()
	}
	cut := v.vp.Cut()
	low, high := v.vp.Span(cut.Axis)
	if high == low {
		return
	}
	step := printable.RoundStep((high - low) / steps)
	next := math.Floor(cut.At/step+1e-3) + 1
	if sign < 0 {
		next = math.Ceil(cut.At/step-1e-3) - 1
	}
	cut.At = min(max(printable.Round(next*step, step/10), low), high)
	v.settings.Section = cut
}

func (v *viewer) turnSection() {
	if v.settings.Section.On {
		v.cutAcross(v.settings.Section.Axis.Next())
	} else {
		v.toggleSection()
	}
}

func (v *viewer) flipSection() {
	if v.settings.Section.On {
		v.settings.Section.Side = -v.vp.Cut().Side
	} else {
		v.toggleSection()
	}
}

func (v *viewer) sectionStatus() []segment {
	if !v.settings.Section.On {
		return nil
	}
	cut := v.vp.Cut()
	cut.At = v.rounded(cut.At, math.Inf(1))
	return []segment{
		{rank: tool, text: "section " + v.withUnit(cut.String()), short: cut.String()},
		{rank: detail, text: "[ ] move  C axis  / flip", short: "[ ] move", style: quiet},
	}
}

// carrySection gives a model the section of the last one, unless that only opened with it.
// If there was none, and the user has not removed one, the model may open cut: a simulation's first steps often have nothing to show.
func carrySection(last viewport.Section, vp *viewport.Viewport, sameView bool) viewport.Section {
	if last.Never || last.On && (sameView || !last.Automatic) {
		return last
	}
	return vp.OpeningSection()
}
