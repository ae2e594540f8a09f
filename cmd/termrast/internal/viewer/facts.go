package viewer

import (
	"fmt"
	"math"
	"slices"

	"example.com/termrast/cmd/termrast/internal/facts"
	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/internal/printable"
	"example.com/termrast/scene"
	"example.com/termrast/terminal/cells"
)

// factsPanel tells of the selected part, or else of all that is visible.
type factsPanel struct {
	open bool
	// part is the inspection of the selected part.
	part *viewport.Inspection
	// summary was made from the inspection source.
	summary *facts.Summary
	source  *viewport.Inspection
}

// captioned reports that the model is a picture of something else, as a diff is. Its own measures and faults would mislead.
func (v *viewer) captioned() bool { return len(v.options.Caption) > 0 }

// inspect starts measuring the pose on screen, if something shows the result. One inspection runs at a time.
func (v *viewer) inspect() {
	vp := v.vp
	part, result := viewport.NoPart, &vp.Inspection
	// While a clip plays, one inspection of some moment of it has to do.
	stale := func() bool { return !vp.Describes(*result, part, v.playing) }
	needed := vp.Settings.Faults && stale()
	if !needed && v.facts.open && v.list.searchList == nil {
		part, result = v.factsSubject()
		needed = stale()
	}
	if !needed || v.inspecting || v.captioned() {
		return
	}
	v.inspecting = true
	ctx, inspector := v.modelCtx, vp.Inspector(part)
	v.spawn(func() {
		inspection := inspector(ctx)
		v.post(func() { v.inspecting, *result = false, inspection })
	})
}

// factsSubject returns the part that the facts are about, and the place of its inspection.
func (v *viewer) factsSubject() (int, **viewport.Inspection) {
	if part := v.selected(); part != viewport.NoPart {
		return part, &v.facts.part
	}
	return viewport.NoPart, &v.vp.Inspection
}

func (v *viewer) factRows() []row {
	const listed = 3
	vp := v.vp
	columns, lines := panelRoom(v.screen)
	width := sidePanelWidth(columns)
	var rows []row
	if v.captioned() {
		for _, phrase := range v.options.Caption {
			if phrase.Text != "" {
				rows = append(rows, wrap(phrase.Text, width, ink(phrase.Color))...)
			}
		}
		return append(rows, wrap("termrast info gives each file's size and faults", width, quiet)...)
	}
	part, result := v.factsSubject()
	if part != viewport.NoPart {
		rows = append(rows, row{{shortenName(vp.Parts.Label(part), width), ink(viewport.HighlightColor)}})
	}
	inspection := *result
	if !vp.Describes(inspection, part, true) {
		return append(rows, row{{text: "measuring..."}})
	}
	if v.facts.source != inspection {
		v.facts.summary, v.facts.source = facts.Describe(vp.File, inspection.Pose, &inspection.Report), inspection
	}
	const nameColumns = 15
	add := func(name, value string) {
		rows = append(rows, row{{fmt.Sprintf("%-*s", nameColumns, name), quiet}, {text: value}})
	}
	summary := v.facts.summary
	for _, fact := range slices.Concat(summary.Overview(), summary.FaultyParts(listed)) {
		for _, line := range printable.Wrap(fact.Value, width-nameColumns, cells.TextWidth) { // a number that is cut would mislead
			add(fact.Name, line)
			fact.Name = ""
		}
	}
	if len(inspection.Faults) > 0 && !vp.Settings.Faults {
		rows = append(rows, row{{"f paints the faulty edges", quiet}})
	}
	for _, warning := range slices.Concat(summary.Doubts(), vp.Warnings) {
		rows = append(rows, wrap("warning: "+v.cause(warning), width, caution)...)
	}
	for _, fact := range summary.Appearance(max((lines-len(rows))/2, 1)) {
		add(fact.Name, shortenName(fact.Value, width-nameColumns))
	}
	return rows
}

// faultStatus is the legend of the painted edges.
func (v *viewer) faultStatus() []segment {
	switch vp := v.vp; {
	case !vp.Settings.Faults:
		return nil
	case v.captioned():
		return []segment{{rank: tool, text: "for faults, open each file"}}
	case !vp.Describes(vp.Inspection, viewport.NoPart, true):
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
	if r.InsideOutShells > 0 {
		legend = append(legend, segment{rank: tool, text: printable.Count(r.InsideOutShells, "shell") + " inside out", style: alarm})
	}
	if legend == nil {
		return []segment{{rank: tool, text: "no faulty edges"}}
	}
	if first := slices.IndexFunc(r.Parts, func(part scene.Part) bool { return part.Faulty() }); first >= 0 && v.vp.Parts.Several() {
		where := "in " + v.vp.Parts.Label(r.Parts[first].Node)
		if slices.ContainsFunc(r.Parts[first+1:], func(part scene.Part) bool { return part.Faulty() }) {
			where = "in several parts (i)"
		}
		legend = append(legend, name(state, where, 16, cells.Style{}))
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

// roughly writes so many leading digits of n.
func roughly(n float64, digits int) string {
	return printable.Exact(printable.Round(n, math.Abs(n)/math.Pow10(digits-1)))
}

// rounded drops the digits of a length that are noise at the model's size.
// It keeps three of a detail that is much smaller, as far as float32 coordinates hold them.
func (v *viewer) rounded(length, detail float64) float64 {
	size := v.vp.Subject().Size().Len()
	return printable.Round(length, min(max(detail/100, 3e-7*size), 3e-5*size))
}

func (v *viewer) length(length, detail float64) string { return number(v.rounded(length, detail)) }

func (v *viewer) withUnit(length string) string {
	return facts.WithUnit(length, v.vp.File.Scene.Unit, "")
}
