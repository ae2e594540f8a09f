package vtk

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/termrast/format/internal/source"
)

// Index returns the files that an XML file names, and the names of its time steps in order, if any has several files.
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
	if steps = stepsOf(file.body); len(steps) == len(files) {
		steps = nil
	}
	return files, steps, nil
}

// step returns the name of a block's time step, such as t=0.5, and its time. The name is empty if it has none.
func (e *element) step() (name string, time float64) {
	time, err := strconv.ParseFloat(e.attribute("timestep"), 64)
	if err != nil {
		return "", 0
	}
	return "t=" + strconv.FormatFloat(time, 'g', -1, 64), time
}

// stepsOf returns the names of a collection's time steps, earliest first.
func stepsOf(list *element) []string {
	times := map[string]float64{}
	for _, block := range list.Children {
		if name, time := block.step(); name != "" {
			times[name] = time
		}
	}
	return slices.SortedFunc(maps.Keys(times), func(a, b string) int { return cmp.Compare(times[a], times[b]) })
}
