package facts

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/termrast/cmd/termrast/internal/input"
	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/internal/printable"
)

// Row is a fact for people to read. It is printable, and its own words are ASCII, for any locale.
type Row struct{ Name, Value string }

// Measures returns the rows that say what the model is and whether it is printable.
func (s *Summary) Measures() []Row {
	amount := func(n float64, power string) string { return WithUnit(number(n, n), s.Unit, power) }
	x, y, z := s.Size[0], s.Size[1], s.Size[2]
	rows := []Row{
		{"Geometry", Geometry(s.Triangles, s.Lines, s.Points)},
		{"Size", WithUnit(number(x, x)+" x "+number(y, y)+" x "+number(z, z), s.Unit, "")},
	}
	if s.Format != "" {
		rows = slices.Insert(rows, 0, Row{"Format", s.Format + ", " + s.Up + " up"})
	}
	if s.Triangles == 0 {
		return rows
	}
	volume, watertight := "none enclosed", "no"
	if s.Volume != nil {
		volume = amount(*s.Volume, "^3")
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
	materials, bearers := distinct(s.Materials)
	return slices.Concat(rows,
		list("Materials", materials, func(_ int, name string) string {
			if n := bearers[name]; n > 1 {
				return fmt.Sprintf("%s, %d of them", orUnnamed(name), n)
			}
			return orUnnamed(name)
		}),
		list("Textures", s.Textures, func(_ int, t texture) string { return fmt.Sprintf("%s, %dx%d", orUnnamed(t.Name), t.Width, t.Height) }),
		list("Animations", s.Animations, func(i int, a animation) string { return fmt.Sprintf("%d: %s, %.2f s", i, orUnnamed(a.Name), a.Seconds) }),
		list("Warnings", s.Warnings, func(_ int, text string) string { return input.Cause(s.File, text) }),
	)
}

// Verdict says why a model would not print, if it would not.
func (s *Summary) Verdict() []string {
	switch {
	case !s.Watertight:
		found := tally([]int{s.OpenEdges, s.NonManifoldEdges, s.FlippedFaces}, "open edge", "non-manifold edge", "wrongly wound face")
		return []string{"not watertight: " + cmp.Or(found, "it has no faces")}
	case s.InsideOutShells > 0:
		return []string{"inside out: " + printable.Count(s.InsideOutShells, "shell")}
	}
	return nil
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
	var parts []string
	for i, n := range counts {
		if n > 0 {
			parts = append(parts, printable.Count(n, nouns[i]))
		}
	}
	return strings.Join(parts, ", ")
}

// list gives the first few items a row each.
func list[T any](name string, items []T, text func(i int, item T) string) []Row {
	const most = 12
	var rows []Row
	for i, item := range items {
		if i == most-1 && len(items) > most {
			return append(rows, Row{"", fmt.Sprintf("and %d more (see --json)", len(items)-i)})
		}
		rows, name = append(rows, Row{name, printable.Text(text(i, item))}), ""
	}
	return rows
}

// distinct lists each name once, and counts how many bear it.
func distinct(names []string) (firsts []string, bearers map[string]int) {
	bearers = map[string]int{}
	for _, name := range names {
		bearers[name]++
		if bearers[name] == 1 {
			firsts = append(firsts, name)
		}
	}
	return firsts, bearers
}

func orUnnamed(name string) string { return cmp.Or(name, "(unnamed)") }

// number writes n as finely as six digits write scale.
func number(n, scale float64) string { return fmt.Sprintf("%.15g", viewport.Round(n, scale*1e-5)) }
