package facts

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/termrast/cmd/termrast/internal/input"
	"example.com/termrast/cmd/termrast/internal/parts"
	"example.com/termrast/internal/printable"
)

// Row is a fact for people to read. It is printable, and its own words are ASCII, for any locale.
type Row struct{ Name, Value string }

// Overview returns the rows that say what the model is and whether it is printable.
func (s *Summary) Overview() []Row {
	amount := func(n float64, power string) string { return WithUnit(number(n, n), s.Unit, power) }
	rows := []Row{
		{"Geometry", Geometry(s.Triangles, s.Lines, s.Points)},
		{"Size", s.dimensions(s.Size)},
	}
	if len(s.Plates) > 1 { // how a slicer lays them out is of no interest
		rows = slices.Replace(rows, 1, 2, list("Plate sizes", s.Plates, len(s.Plates), func(_ int, p plate) string {
			return strings.TrimSuffix(fmt.Sprintf("%d: %s, %s", p.Number, s.dimensions(p.Size), p.Name), ", ")
		})...)
	}
	if s.Format != "" {
		rows = slices.Insert(rows, 0, Row{"Format", s.Format + ", " + s.Up + " up"})
	}
	if s.Triangles == 0 {
		return rows
	}
	volume, watertight := "none enclosed", "no"
	switch {
	case s.Volume != nil && s.VolumeEstimated:
		volume = "about " + WithUnit(number(*s.Volume, 100**s.Volume), s.Unit, "^3")
	case s.Volume != nil:
		volume = amount(*s.Volume, "^3")
	case s.incomplete != nil:
		volume = "unknown"
	}
	if s.Watertight {
		watertight = "yes"
	}
	rows = append(rows,
		Row{"Area", amount(s.Area, "^2")},
		Row{"Volume", volume},
		Row{"Shells", printable.Grouped(s.Shells)},
		Row{"Watertight", watertight},
		Row{"Open edges", printable.Grouped(s.OpenEdges)},
		Row{"Non-manifold", printable.Count(s.NonManifoldEdges, "edge")},
		Row{"Wrongly wound", printable.Count(s.FlippedFaces, "face")},
	)
	if s.InsideOutShells > 0 {
		rows = append(rows, Row{"Inside out", printable.Count(s.InsideOutShells, "shell")})
	}
	if s.DegenerateFaces > 0 {
		rows = append(rows, Row{"Degenerate", printable.Count(s.DegenerateFaces, "face")})
	}
	return rows
}

func (s *Summary) dimensions(size [3]float64) string {
	x, y, z := size[0], size[1], size[2]
	return WithUnit(number(x, x)+" x "+number(y, y)+" x "+number(z, z), s.Unit, "")
}

// listed is the most rows that a list gets in [Summary.Details].
const listed = 12

// Details returns the rest. A row without a name carries on the list above it.
func (s *Summary) Details() []Row {
	corner := func(p [3]float64) string {
		extent := slices.Max(s.Size[:])
		return number(p[0], extent) + "," + number(p[1], extent) + "," + number(p[2], extent)
	}
	rows := []Row{{"Bounds", corner(s.Bounds.Min) + " to " + corner(s.Bounds.Max)}}
	if s.Instances > s.Meshes {
		rows = append(rows, Row{"Meshes", printable.Grouped(s.Meshes) + ", drawn in " + printable.Count(s.Instances, "place")})
	} else if s.Meshes > 1 {
		rows = append(rows, Row{"Meshes", printable.Grouped(s.Meshes)})
	}
	if len(s.Parts) > 1 {
		rows = append(rows, list("Parts", s.Parts, listed, func(_ int, p Part) string {
			name := strings.TrimSpace(parts.Number(p.Number) + " " + p.Name)
			return name + ": " + Geometry(p.Triangles, p.Lines, p.Points) + ", " + s.dimensions(p.Size)
		})...)
	}
	return slices.Concat(rows, s.FaultyParts(listed),
		list("Fields", s.Fields, 3*listed, func(_ int, f field) string { return f.text() }),
		s.Appearance(listed),
		list("Animations", s.Animations, listed, func(i int, a animation) string {
			return fmt.Sprintf("%d: %s, %.2f s", i, orUnnamed(a.Name), a.Seconds)
		}),
		list("Cameras", s.Cameras, listed, func(i int, c camera) string { return fmt.Sprintf("%d: %s", i, orUnnamed(c.Name)) }),
		list("Warnings", s.Warnings, listed, func(_ int, text string) string { return input.Cause(s.File, text) }),
	)
}

func (f *field) text() string {
	values, kind := "no values", "on "+f.On+"s"
	if f.Min <= f.Max {
		step := min(f.Max-f.Min, max(-f.Min, f.Max)) * 1e-5
		values = printable.Number(f.Min, step) + " to " + printable.Number(f.Max, step)
	}
	if f.Min == f.Max {
		values = "all " + printable.Number(f.Min, math.Abs(f.Min)*1e-6)
	}
	switch {
	case f.Components > 1:
		kind = fmt.Sprintf("magnitude of %d components, %s", f.Components, kind)
	case f.Classes:
		kind = "classes, " + kind
	}
	return fmt.Sprintf("%s: %s (%s)", orUnnamed(f.Name), values, kind)
}

// Appearance lists the materials and the textures, in up to so many rows each.
func (s *Summary) Appearance(most int) []Row {
	materials, counts := distinct(s.Materials)
	return slices.Concat(
		list("Materials", materials, most, func(_ int, name string) string {
			if n := counts[name]; n > 1 {
				return fmt.Sprintf("%s, %d of them", orUnnamed(name), n)
			}
			return orUnnamed(name)
		}),
		list("Textures", s.Textures, most, func(_ int, t texture) string {
			return fmt.Sprintf("%s, %dx%d", orUnnamed(t.Name), t.Width, t.Height)
		}),
	)
}

// FaultyParts says in up to so many rows which parts have which faults, if there are several parts.
func (s *Summary) FaultyParts(most int) []Row {
	var faulty []*Part
	for i := range s.Parts {
		if len(s.Parts) > 1 && s.Parts[i].faults() != "" {
			faulty = append(faulty, &s.Parts[i])
		}
	}
	return list("Faulty parts", faulty, most, func(_ int, p *Part) string { return parts.Label(p.Name, p.Number) + ": " + p.faults() })
}

func (m *Measures) faults() string {
	return tally([]int{m.OpenEdges, m.NonManifoldEdges, m.FlippedFaces, m.InsideOutShells},
		"open edge", "non-manifold edge", "wrongly wound face", "inside-out shell")
}

// Doubts says what the inspection could not find out.
func (s *Summary) Doubts() []string {
	if s.incomplete == nil {
		return nil
	}
	return []string{s.incomplete.Error()}
}

// Verdict says why a model would not print, and then which parts are at fault. It is empty if the model would.
func (s *Summary) Verdict() []string {
	var lines []string
	switch {
	case !s.Watertight:
		lines = []string{"not watertight: " + cmp.Or(s.faults(), strings.Join(s.Doubts(), ""), "it has no faces")}
	case s.InsideOutShells > 0:
		lines = []string{"inside out: " + printable.Count(s.InsideOutShells, "shell")}
	}
	for _, row := range s.FaultyParts(listed) {
		lines = append(lines, "  "+row.Value)
	}
	return lines
}

// Geometry counts what is drawn, as in "12 triangles, 1 line".
func Geometry(triangles, lines, points int) string {
	return tally([]int{triangles, lines, points}, "triangle", "line", "point")
}

// WithUnit adds a unit of length, to a power, if there is one.
func WithUnit(amount, unit, power string) string {
	if unit == "" {
		return amount
	}
	return amount + " " + unit + power
}

// tally lists the counts that are not zero, each with its noun.
func tally(counts []int, nouns ...string) string {
	var phrases []string
	for i, n := range counts {
		if n > 0 {
			phrases = append(phrases, printable.Count(n, nouns[i]))
		}
	}
	return strings.Join(phrases, ", ")
}

// list gives the items a row each, up to so many rows.
func list[T any](name string, items []T, most int, text func(i int, item T) string) []Row {
	var rows []Row
	for i, item := range items {
		if i == most-1 && len(items) > most {
			return append(rows, Row{name, fmt.Sprintf("%s more (see --json)", printable.Grouped(len(items)-i))})
		}
		rows, name = append(rows, Row{name, printable.Text(text(i, item))}), ""
	}
	return rows
}

// distinct lists each name once, and counts how often it comes.
func distinct(names []string) (firsts []string, counts map[string]int) {
	counts = map[string]int{}
	for _, name := range names {
		counts[name]++
		if counts[name] == 1 {
			firsts = append(firsts, name)
		}
	}
	return firsts, counts
}

func orUnnamed(name string) string { return cmp.Or(name, "(unnamed)") }

// number writes n as finely as six digits write scale.
func number(n, scale float64) string { return fmt.Sprintf("%.15g", printable.Round(n, scale*1e-5)) }
