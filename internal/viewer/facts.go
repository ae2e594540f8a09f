package viewer

import (
	"fmt"
	"strconv"
	"strings"

	"example.com/termrast/internal/stage"
	"example.com/termrast/scene"
	"example.com/termrast/terminal"
)

// inspect starts measuring the pose on screen, if something shows the result. One runs at a time.
func (v *viewer) inspect() {
	s := v.stage
	if !v.facts && !s.Settings.Faults || v.inspecting || s.Inspected() || v.playing && s.Inspection != nil {
		return
	}
	v.inspecting = true
	at := s.Moment()
	v.app.Go(func() {
		inspection := stage.Inspect(s.File.Scene, at)
		v.post(func() { v.inspecting, s.Inspection = false, inspection })
	})
}

// factsShare returns the share of the picture's width that the model should leave to the facts.
// On a large screen they fit in a corner, and on a small one there is no room to leave.
func (v *viewer) factsShare(screen terminal.Screen) float64 {
	const usualColumns = 40
	if !v.facts || screen.Columns < 70 || screen.Columns > 4*usualColumns {
		return 0
	}
	return usualColumns / float64(screen.Columns)
}

// factRows returns the rows of the facts panel, for a panel that may be width wide.
func (v *viewer) factRows(width int) []row {
	s := v.stage
	var rows []row
	add := func(name, value string) { rows = append(rows, row{{fmt.Sprintf("%-15s", name), quiet}, {text: value}}) }
	if s.File.Format != "" {
		add("format", s.File.Format)
	}
	add("contents", v.shown.contents)
	if r := s.Inspection; r == nil {
		add("size", "measuring...")
	} else {
		size := r.Bounds.Size()
		add("size", v.withUnit(v.length(size.X)+" x "+v.length(size.Y)+" x "+v.length(size.Z), ""))
		if r.Triangles > 0 {
			volume := "none"
			if r.Volume != nil {
				volume = v.withUnit(number(stage.Round(*r.Volume, 1e-5**r.Volume)), "^3")
			}
			add("area", v.withUnit(number(stage.Round(r.Area, 1e-5*r.Area)), "^2"))
			add("volume", volume)
			add("shells", grouped(r.Shells))
			add("watertight", map[bool]string{true: "yes", false: "no (f paints why)"}[r.Watertight])
			for kind, count := range faultCounts(r) {
				add([...]string{"open edges", "non-manifold", "wrongly wound"}[kind], grouped(count))
			}
		}
	}
	if clips := len(s.File.Scene.Animations); clips > 0 {
		add("animations", grouped(clips))
	}
	for _, warning := range s.File.Warnings {
		rows = append(rows, wrap("warning: "+v.cause(warning), min(width, 44), caution)...)
	}
	return rows
}

// faultCounts returns the number of faults of each scene.FaultKind.
func faultCounts(r *stage.Inspection) [3]int {
	return [...]int{scene.OpenEdge: r.OpenEdges, scene.NonManifoldEdge: r.NonManifoldEdges, scene.FlippedEdge: r.FlippedFaces}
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
	for kind, count := range faultCounts(v.stage.Inspection) {
		if count > 0 {
			text := grouped(count) + [...]string{" open", " non-manifold", " wrongly wound"}[kind]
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
	var parts []string
	for kind, noun := range [...]string{scene.Triangles: "triangle", scene.Lines: "line", scene.Points: "point"} {
		if count := counts[kind]; count == 1 {
			parts = append(parts, "1 "+noun)
		} else if count > 1 {
			parts = append(parts, grouped(count)+" "+noun+"s")
		}
	}
	return strings.Join(parts, ", ")
}

// grouped writes a count with commas between its thousands.
func grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

func number(n float64) string { return fmt.Sprintf("%.10g", n) }

// rounded drops the digits of a length that are noise at the model's size.
func (v *viewer) rounded(length float64) float64 {
	return stage.Round(length, 3e-5*v.stage.Bounds().Size().Len())
}

func (v *viewer) length(length float64) string { return number(v.rounded(length)) }

// withUnit adds the file's unit, to a power, if it has one.
func (v *viewer) withUnit(amount, power string) string {
	if unit := v.stage.File.Scene.Unit; unit != "" {
		return amount + " " + unit + power
	}
	return amount
}
