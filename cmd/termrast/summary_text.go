package main

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/termrast/internal/printable"
	"example.com/termrast/internal/stage"
)

// text returns the summary for people to read. Its own words are ASCII, for any locale.
func (s *summary) text() string {
	var out strings.Builder
	row := func(name string, values ...string) {
		const listed = 12
		if len(values) > listed {
			values = append(values[:listed-1:listed-1], fmt.Sprintf("and %d more (see --json)", len(values)-listed+1))
		}
		for _, value := range values {
			fmt.Fprintf(&out, "  %-11s %s\n", name, printable.Text(value))
			name = ""
		}
	}
	measure := func(n float64, power string) string {
		if s.Unit == "" {
			return number(n, n)
		}
		return number(n, n) + " " + s.Unit + power
	}
	corner := func(p [3]float64) string {
		extent := max(s.Size[0], s.Size[1], s.Size[2])
		return number(p[0], extent) + "," + number(p[1], extent) + "," + number(p[2], extent)
	}

	fmt.Fprintln(&out, stage.Name(s.File))
	row("Format", s.Format+", "+s.Up+" up")
	row("Geometry", counts(tally{s.Triangles, "triangle"}, tally{s.Lines, "line"}, tally{s.Points, "point"}))
	if s.Instances > 1 {
		row("Meshes", fmt.Sprintf("%s, drawn in %s", grouped(s.Meshes), counts(tally{s.Instances, "place"})))
	}
	row("Size", fmt.Sprintf("%s x %s x %s %s", number(s.Size[0], s.Size[0]), number(s.Size[1], s.Size[1]), number(s.Size[2], s.Size[2]), cmp.Or(s.Unit, "(no unit given)")))
	row("Bounds", corner(s.Bounds.Min)+" to "+corner(s.Bounds.Max))
	if s.Triangles > 0 {
		row("Area", measure(s.Area, "^2"))
		if s.Volume != nil {
			row("Volume", measure(*s.Volume, "^3"))
		} else {
			row("Volume", "none enclosed")
		}
		row("Shells", grouped(s.Shells))
		if s.Watertight {
			row("Watertight", "yes")
		} else {
			row("Watertight", "no: "+s.faults())
		}
	}
	if s.InsideOutShells > 0 {
		row("Inside out", counts(tally{s.InsideOutShells, "shell"}))
	}
	if s.DegenerateFaces > 0 {
		row("Degenerate", counts(tally{s.DegenerateFaces, "face"}))
	}
	row("Materials", distinct(s.Materials)...)
	row("Textures", describe(s.Textures, func(_ int, t texture) string { return fmt.Sprintf("%s, %dx%d", orUnnamed(t.Name), t.Width, t.Height) })...)
	row("Animations", describe(s.Animations, func(i int, a animation) string { return fmt.Sprintf("%d: %s, %.2f s", i, orUnnamed(a.Name), a.Seconds) })...)
	row("Warnings", describe(s.Warnings, func(_ int, text string) string { return strings.TrimPrefix(text, stage.Name(s.File)+": ") })...)
	return out.String()
}

// faults says why a model is not watertight.
func (s *summary) faults() string {
	found := counts(tally{s.OpenEdges, "open edge"}, tally{s.NonManifoldEdges, "non-manifold edge"}, tally{s.FlippedFaces, "wrongly wound face"})
	return cmp.Or(found, "it has no faces")
}

func describe[T any](items []T, text func(i int, item T) string) []string {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = text(i, item)
	}
	return lines
}

// distinct lists each name once, with how many bear it.
func distinct(names []string) []string {
	bearers := map[string]int{}
	var firsts []string
	for _, name := range names {
		if bearers[name]++; bearers[name] == 1 {
			firsts = append(firsts, name)
		}
	}
	return describe(firsts, func(_ int, name string) string {
		if n := bearers[name]; n > 1 {
			return fmt.Sprintf("%s, %d of them", orUnnamed(name), n)
		}
		return orUnnamed(name)
	})
}

func orUnnamed(name string) string { return cmp.Or(name, "(unnamed)") }

type tally struct {
	n    int
	noun string
}

// counts lists the tallies that are not zero.
func counts(tallies ...tally) string {
	var parts []string
	for _, t := range tallies {
		if t.n == 1 {
			parts = append(parts, "1 "+t.noun)
		} else if t.n > 1 {
			parts = append(parts, grouped(t.n)+" "+t.noun+"s")
		}
	}
	return strings.Join(parts, ", ")
}

func grouped(n int) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

// number writes n as finely as six digits write scale.
func number(n, scale float64) string { return fmt.Sprintf("%.15g", stage.Round(n, scale*1e-5)) }
