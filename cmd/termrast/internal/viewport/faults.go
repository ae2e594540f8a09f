package viewport

import (
	"context"
	"image/color"
	"slices"

	"example.com/termrast/rasterizer"
	"example.com/termrast/scene"
)

// Inspection is a report on one part, or on all the visible ones, at one moment.
type Inspection struct {
	scene.Report
	// Pose shows what was inspected.
	Pose   *scene.Pose
	part   int
	moment Moment
	// extents is made anew for each filter, so it tells which parts were visible.
	extents *extents
}

// PartFaulty reports whether a part's own meshes have a fault.
func (in *Inspection) PartFaulty(node int) bool {
	i, found := slices.BinarySearchFunc(in.Parts, node, func(part scene.Part, node int) int { return part.Node - node })
	return found && in.Parts[i].Faulty()
}

// Inspector returns a function that measures a part as it is drawn now, or everything for NoPart.
// Any goroutine may call that. It gives nil if its context ends first.
func (vp *Viewport) Inspector(part int) func(context.Context) *Inspection {
	in := &Inspection{part: part, moment: vp.Moment(), extents: vp.extents}
	if part == NoPart {
		in.Pose = vp.Model.Pose.Clone()
	} else {
		in.Pose = vp.PartPose(part)
	}
	return func(ctx context.Context) *Inspection {
		report, err := in.Pose.InspectContext(ctx)
		if err != nil {
			return nil
		}
		in.Report = report
		return in
	}
}

// Describes reports whether an inspection, which may be nil, is of this part as it is drawn: now, or else at anyMoment.
func (vp *Viewport) Describes(in *Inspection, part int, anyMoment bool) bool {
	return in != nil && in.part == part && in.extents == vp.extents && (anyMoment || in.moment == vp.Moment())
}

// Inspected reports whether Inspection describes what is drawn.
func (vp *Viewport) Inspected() bool { return vp.Describes(vp.Inspection, NoPart, false) }

// FaultColor returns the colour in which edges with a kind of fault are painted.
func FaultColor(kind scene.FaultKind) color.NRGBA {
	return [...]color.NRGBA{
		scene.OpenEdge:        {255, 40, 40, 255},
		scene.NonManifoldEdge: {255, 50, 255, 255},
		scene.FlippedEdge:     {255, 200, 0, 255},
	}[kind]
}

func (vp *Viewport) drawFaults(o *overlay) {
	if !vp.Inspected() {
		if vp.CallerInspects {
			return
		}
		faults, _ := vp.Model.Pose.Faults(context.Background()) // its only error is the context's
		vp.Inspection = &Inspection{Report: scene.Report{Faults: faults}, part: NoPart, moment: vp.Moment(), extents: vp.extents}
	}
	plane, width := vp.Plane(), o.bold()
	for _, fault := range vp.Inspection.Faults {
		from, to := fault.From, fault.To
		switch a, b := plane.Height(from), plane.Height(to); {
		case a > 0 && b > 0:
			continue
		case a > 0:
			from = from.Lerp(to, a/(a-b))
		case b > 0:
			to = from.Lerp(to, a/(a-b))
		}
		// A fault on the far side shows through, or one would have to search for it.
		o.lines = append(o.lines, rasterizer.Line{From: from, To: to, Color: FaultColor(fault.Kind), Width: width, Hidden: 0.45})
	}
}
