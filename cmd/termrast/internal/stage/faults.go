package stage

import (
	"image/color"

	"example.com/termrast/rasterizer"
	"example.com/termrast/scene"
)

// Inspection is a report on a scene at one moment.
type Inspection struct {
	scene.Report
	Moment Moment
}

// Inspect measures a scene. It uses no stage, so it may run beside one that draws.
func Inspect(s *scene.Scene, at Moment) *Inspection {
	pose := scene.NewPose(s)
	pose.Set(at.Clip, at.Time)
	return &Inspection{pose.Inspect(), at}
}

// Inspected reports whether Inspection describes the pose that is drawn.
func (s *Stage) Inspected() bool { return s.Inspection != nil && s.Inspection.Moment == s.Moment() }

// FaultColor returns the colour in which edges with a kind of fault are painted.
func FaultColor(kind scene.FaultKind) color.NRGBA {
	return [...]color.NRGBA{
		scene.OpenEdge:        {255, 40, 40, 255},
		scene.NonManifoldEdge: {255, 50, 255, 255},
		scene.FlippedEdge:     {255, 200, 0, 255},
	}[kind]
}

func (s *Stage) drawFaults(p *pen) {
	if !s.Inspected() {
		if s.Impatient {
			return
		}
		s.Inspection = Inspect(s.File.Scene, s.Moment())
	}
	plane, width := s.Plane(), p.bold()
	for _, fault := range s.Inspection.Faults {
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
		p.lines = append(p.lines, rasterizer.Line{From: from, To: to, Color: FaultColor(fault.Kind), Width: width, Hidden: 0.45})
	}
}
