package viewer

import (
	"fmt"

	"example.com/termrast/cmd/termrast/internal/facts"
	"example.com/termrast/cmd/termrast/internal/stage"
	"example.com/termrast/internal/printable"
	"example.com/termrast/scene"
	"example.com/termrast/terminal"
)

// inspect starts measuring the pose on screen, if something shows the result. One runs at a time.
func (v *viewer) inspect() {
	s := v.stage
	if !v.factsOpen && !s.Settings.Faults || v.inspecting || s.Inspected() || v.playing && s.Inspection != nil {
		return
	}
	v.inspecting = true
	at := s.Moment()
	v.app.Go(func() {
		inspection := stage.Inspect(s.File.Scene, at)
		v.post(func() { v.inspecting, s.Inspection = false, inspection })
	})
}

// factsCorner returns how far the facts usually reach into the picture, if the model should make way for them.
// On a large screen they cover little, and on a small one there is no room to leave.
func (v *viewer) factsCorner(screen terminal.Screen) stage.Spot {
	const usualColumns, usualRows = 40, 12
	if !v.factsOpen || screen.Columns < 70 || screen.Columns > 4*usualColumns {
		return stage.Spot{}
	}
	return stage.Spot{X: usualColumns / float64(screen.Columns), Y: usualRows / float64(screen.PictureRows)}
}

// factRows returns the rows of the facts panel, for a panel that may be width wide.
func (v *viewer) factRows(width int) []row {
	s := v.stage
	if s.Inspection == nil {
		return []row{{{text: "measuring..."}}}
	}
	var rows []row
	summary := facts.FromReport(s.File, &s.Inspection.Report)
	for _, fact := range summary.Measures() {
		rows = append(rows, row{{fmt.Sprintf("%-15s", fact.Name), quiet}, {text: fact.Value}})
	}
	if len(s.Inspection.Faults) > 0 && !s.Settings.Faults {
		rows = append(rows, row{{"f paints the faulty edges", quiet}})
	}
	for _, warning := range s.File.Warnings {
		rows = append(rows, wrap("warning: "+v.cause(warning), min(width, 44), caution)...)
	}
	return rows
}

// faultStatus is the legend of the painted edges.
func (v *viewer) faultStatus() []segment {
	switch s := v.stage; {
	case !s.Settings.Faults:
		return nil
	case s.Inspection == nil:
		return []segment{{rank: tool, text: "looking for faults..."}}
	}
	var legend []segment
	r := v.stage.Inspection
	for kind, count := range [...]int{scene.OpenEdge: r.OpenEdges, scene.NonManifoldEdge: r.NonManifoldEdges, scene.FlippedEdge: r.FlippedFaces} {
		if count > 0 {
			text := printable.Grouped(count) + [...]string{" open", " non-manifold", " wrongly wound"}[kind]
			legend = append(legend, segment{rank: tool, text: text, style: ink(stage.FaultColor(scene.FaultKind(kind)))})
		}
	}
	if legend == nil {
		return []segment{{rank: tool, text: "no faulty edges"}}
	}
	return legend
}

// contents counts what a pose draws, as in "12 triangles".
func contents(pose *scene.Pose) string {
	var counts [3]int
	for i := range pose.Instances {
		mesh := pose.Instances[i].Mesh
		counts[mesh.Kind] += mesh.Count()
	}
	return facts.Geometry(counts[scene.Triangles], counts[scene.Lines], counts[scene.Points])
}

func number(n float64) string { return fmt.Sprintf("%.10g", n) }

// rounded drops the digits of a length that are noise at the model's size.
func (v *viewer) rounded(length float64) float64 {
	return stage.Round(length, 3e-5*v.stage.Bounds().Size().Len())
}

func (v *viewer) length(length float64) string { return number(v.rounded(length)) }

func (v *viewer) withUnit(length string) string {
	return facts.WithUnit(length, v.stage.File.Scene.Unit, "")
}
