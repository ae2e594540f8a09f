package main

// A simulation's folder holds, besides a file for each step, some VTK files that are no models of their own.

import (
	"path/filepath"
	"slices"
	"strings"
)

// indexesSteps reports whether a file only lists the steps, of which it would show the first.
func indexesSteps(path string) bool { return strings.EqualFold(filepath.Ext(path), ".pvd") }

func hasSteps(paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return !indexesSteps(path) })
}

// wholeSteps leaves out the indices of steps, unless they are all there is, and the pieces of parallel files, as sol_7_0.vtu is
// of sol_7.pvtu. Pieces are known by their names, since a running job writes them before the file that lists them.
func wholeSteps(paths []string) []string {
	const digits = "0123456789"
	type start struct{ text, extension string }
	pieces := map[start]bool{}
	for _, path := range paths {
		extension := filepath.Ext(path)
		folder, name := filepath.Split(strings.TrimSuffix(path, extension))
		if kind, parallel := strings.CutPrefix(extension, ".pvt"); parallel {
			pieces[start{folder + name[:strings.IndexAny(name+"0", digits)], ".vt" + kind}] = true
		}
	}
	others := hasSteps(paths)
	return slices.DeleteFunc(paths, func(path string) bool {
		for piece := range pieces {
			if rest, found := strings.CutPrefix(path, piece.text); found && filepath.Ext(rest) == piece.extension && strings.ContainsAny(rest, digits) {
				return true
			}
		}
		return others && indexesSteps(path)
	})
}
