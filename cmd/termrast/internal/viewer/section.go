package viewer

import (
	"math"

	"example.com/termrast/cmd/termrast/internal/stage"
	"example.com/termrast/geom"
)

// cutAcross puts the section through the middle of the model, with the half that faces the camera removed.
func (v *viewer) cutAcross(axis geom.Axis) {
	v.settings.Section = stage.Section{On: true, Axis: axis, At: 50, Percent: true}
	v.settleSection()
}

// settleSection fixes the section's side, which would otherwise follow the
// camera, and brings back one that was placed for another model and misses this one.
func (v *viewer) settleSection() {
	section := &v.settings.Section
	if !section.On {
		return
	}
	section.Side = v.stage.Cut().Side
	if v.everShown && v.stage.SectionMisses() {
		section.At, section.Percent = 50, true
	}
}

// toggleSection cuts across the axis that points most nearly at the eye.
func (v *viewer) toggleSection() {
	if v.settings.Section.On {
		v.settings.Section = stage.Section{}
		return
	}
	_, _, back := v.rig.goal.Basis()
	facing := geom.Y
	for axis := range geom.Axis(3) {
		if math.Abs(back.Dot(axis.Vec())) > math.Abs(back.Dot(facing.Vec())) {
			facing = axis
		}
	}
	v.rig.arrive(v.stage)
	v.cutAcross(facing)
}

// moveSection takes the plane to the next round coordinate: down or up, then the same in fine steps.
func (v *viewer) moveSection(which int) {
	if !v.settings.Section.On {
		v.toggleSection()
	}
	cut := v.stage.Cut()
	low, high := v.stage.Span(cut.Axis)
	if high == low {
		return
	}
	step := stage.RoundStep((high - low) / [...]float64{60, 600}[which/2])
	next := math.Floor(cut.At/step+1e-3) + 1
	if which%2 == 0 {
		next = math.Ceil(cut.At/step-1e-3) - 1
	}
	cut.At = min(max(stage.Round(next*step, step/10), low), high)
	v.settings.Section = cut
}

// turnSection takes the next axis, or else flips the side.
func (v *viewer) turnSection(which int) {
	switch section := &v.settings.Section; {
	case !section.On:
		v.toggleSection()
	case which == 0:
		v.cutAcross(section.Axis.Next())
	default:
		section.Side = -v.stage.Cut().Side
	}
}

func (v *viewer) sectionStatus() []segment {
	if !v.settings.Section.On {
		return nil
	}
	cut := v.stage.Cut()
	cut.At = v.rounded(cut.At)
	return []segment{
		{rank: tool, text: "section " + v.withUnit(cut.String()), short: cut.String()},
		{rank: detail, text: "[ ] move  C axis  / flip", short: "[ ] move", style: quiet},
	}
}
