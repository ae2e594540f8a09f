package main

// A simulation's folder holds, besides a file for each step, some VTK files that are no models of their own.

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"example.com/termrast/cmd/termrast/internal/input"
	"example.com/termrast/format"
)

// listsSteps reports whether a file is a list of time steps, of which it would show the earliest.
func listsSteps(path string) bool {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz")) == ".pvd"
}

func hasSteps(paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return !listsSteps(path) })
}

// wholeSteps leaves out the pieces and blocks that other files name, and the lists of steps, unless they are all there is.
// A list whose steps have several files each gives way to those steps. All files of a sequence count as pieces if one
// does, since a running job writes them before the file that names them.
func wholeSteps(ctx context.Context, paths []string) (whole []string) {
	sequence := func(path string) string { return input.SequenceName(filepath.Clean(path)) }
	pieces, read, others := map[string]bool{}, map[string]bool{}, hasSteps(paths)
	for _, path := range paths {
		if !format.IsIndex(path) || !listsSteps(path) && read[sequence(path)] {
			whole = append(whole, path)
			continue
		}
		index, err := format.ReadIndex(ctx, path) // opening the model gives the error
		read[sequence(path)] = err == nil
		if listsSteps(path) && index.Steps == nil && others {
			continue
		}
		for _, file := range index.Files {
			pieces[sequence(file)] = sequence(file) != sequence(path)
		}
		if whole = append(whole, index.Steps...); index.Steps == nil {
			whole = append(whole, path)
		}
	}
	return slices.DeleteFunc(whole, func(path string) bool { return len(pieces) > 0 && pieces[sequence(path)] })
}
