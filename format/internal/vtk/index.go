package vtk

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/internal/printable"
)

// Index returns the files that an XML file names, and the names of its time steps in order.
func Index(src *source.Source) (files, steps []string, err error) {
	data, err := src.Bytes()
	if err != nil {
		return nil, nil, err
	}
	file, err := parseXML(src, data)
	if err != nil {
		return nil, nil, err
	}
	for rest := slices.Clone(file.body.Children); len(rest) > 0; rest = append(rest[1:], rest[0].Children...) {
		if name := cmp.Or(rest[0].attribute("file"), rest[0].attribute("Source")); name != "" {
			files = append(files, strings.ReplaceAll(name, `\`, "/"))
		}
	}
	return files, stepsOf(file.body), nil
}

// stepAt returns the name of the step at a time, such as t=0.5 for 0.50, or "" if that is no number.
func stepAt(text string) (name string, time float64) {
	time, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return "", 0
	}
	return "t=" + printable.Exact(time), time
}

// stepsOf returns the names of a collection's time steps, earliest first.
func stepsOf(list *element) []string {
	times := map[string]float64{}
	for _, block := range list.Children {
		if name, time := stepAt(block.attribute("timestep")); name != "" {
			times[name] = time
		}
	}
	return slices.SortedFunc(maps.Keys(times), func(a, b string) int { return cmp.Compare(times[a], times[b]) })
}
