package viewport

import (
	"image/color"

	"example.com/termrast/rasterizer"
	"example.com/termrast/scene"
)

// Inspection is a report on the visible parts at one moment.
type Inspection struct {
	scene.Report
	moment Moment
	// extents is made anew for each filter, so it tells which parts were visible.
	extents *extents
}

// Inspector returns a function that measures the model as it is drawn now. Any goroutine may call that.
func (vp *Viewport) Inspector() func() *Inspection {
	pose, moment, extents := vp.Model.Pose.Clone(), vp.Moment(), vp.extents
	return func() *Inspection { return &Inspection{pose.Inspect(), moment, extents} }
}

// Inspected reports whether Inspection describes what is drawn.
func (vp *Viewport) Inspected() bool {
	return vp.Inspection != nil && vp.Inspection.moment == vp.Moment() && vp.Inspection.extents == vp.extents
}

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
		vp.Inspection = vp.Inspector()()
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
