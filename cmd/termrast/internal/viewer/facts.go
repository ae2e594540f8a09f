package viewer

import (
	"fmt"

	"example.com/termrast/cmd/termrast/internal/facts"
	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/internal/printable"
	"example.com/termrast/scene"
)

// inspect starts measuring the pose on screen, if something shows the result. One runs at a time.
func (v *viewer) inspect() {
	vp := v.vp
	if !v.factsOpen && !vp.Settings.Faults || v.inspecting || vp.Inspected() || v.playing && vp.Inspection != nil {
		return
	}
	v.inspecting = true
	inspector := vp.Inspector()
	v.spawn(func() {
		inspection := inspector()
		v.post(func() { v.inspecting, vp.Inspection = false, inspection })
	})
}

// panelCorner returns how far the facts usually reach into the picture, if the model should make way for them.
// On a large screen they cover little, and on a small one there is no room to leave.
func (v *viewer) panelCorner() viewport.Point {
	screen := v.screen
	const usualColumns, usualRows = 40, 12
	if !v.factsOpen || screen.Columns < 70 || screen.Columns > 4*usualColumns {
		return viewport.Point{}
	}
	return viewport.Point{X: usualColumns / float64(screen.Columns), Y: usualRows / float64(screen.PictureRows)}
}

// factRows returns the rows of the facts panel, for a panel that may be width wide.
func (v *viewer) factRows(width int) []row {
	vp := v.vp
	if vp.Inspection == nil {
		return []row{{{text: "measuring..."}}}
	}
	var rows []row
	summary := facts.FromReport(vp.File, &vp.Inspection.Report)
	for _, fact := range summary.Measures() {
		rows = append(rows, row{{fmt.Sprintf("%-15s", fact.Name), quiet}, {text: fact.Value}})
	}
	if len(vp.Inspection.Faults) > 0 && !vp.Settings.Faults {
		rows = append(rows, row{{"f paints the faulty edges", quiet}})
	}
	for _, warning := range vp.Warnings {
		rows = append(rows, wrap("warning: "+v.cause(warning), min(width, 44), caution)...)
	}
	return rows
}

// faultStatus is the legend of the painted edges.
func (v *viewer) faultStatus() []segment {
	switch vp := v.vp; {
	case !vp.Settings.Faults:
		return nil
	case vp.Inspection == nil:
		return []segment{{rank: tool, text: "looking for faults..."}}
	}
	var legend []segment
	r := v.vp.Inspection
	counts := [...]int{scene.OpenEdge: r.OpenEdges, scene.NonManifoldEdge: r.NonManifoldEdges, scene.FlippedEdge: r.FlippedFaces}
	for kind, count := range counts {
		if count > 0 {
			text := printable.Grouped(count) + [...]string{" open", " non-manifold", " wrongly wound"}[kind]
			legend = append(legend, segment{rank: tool, text: text, style: ink(viewport.FaultColor(scene.FaultKind(kind)))})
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
		if in := &pose.Instances[i]; !in.Hidden {
			counts[in.Mesh.Kind] += in.Mesh.Count()
		}
	}
	return facts.Geometry(counts[scene.Triangles], counts[scene.Lines], counts[scene.Points])
}

func number(n float64) string { return fmt.Sprintf("%.10g", n) }

// rounded drops the digits of a length that are noise at the model's size.
func (v *viewer) rounded(length float64) float64 {
	return viewport.Round(length, 3e-5*v.vp.Subject().Size().Len())
}

func (v *viewer) length(length float64) string { return number(v.rounded(length)) }

func (v *viewer) withUnit(length string) string {
	return facts.WithUnit(length, v.vp.File.Scene.Unit, "")
}
