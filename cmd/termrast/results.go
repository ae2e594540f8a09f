package main

// A simulation's folder holds, besides a file for each step, some VTK files that are no models of their own.

import (
	"context"
	"path/filepath"
	"slices"

	"example.com/termrast/cmd/termrast/internal/input"
	"example.com/termrast/format"
)

// wholeSteps leaves out the pieces and blocks that an index names. A list of time steps gives way to its steps.
//
// A running job writes pieces before their index, and may leave its list unfinished. So if it is running,
// all files of a sequence count as pieces if one does, one index stands for its sequence, and a broken list is left out.
func wholeSteps(ctx context.Context, paths []string, running bool) (whole []string) {
	if !slices.ContainsFunc(paths, format.IsIndex) {
		return paths
	}
	key := filepath.Clean
	if running {
		key = func(path string) string { return input.SequenceName(filepath.Clean(path)) }
	}
	listed, read, pieces := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, path := range paths {
		listed[filepath.Clean(path)] = true
	}
	for _, path := range paths {
		if !format.IsIndex(path) || read[key(path)] {
			whole = append(whole, path)
			continue
		}
		index, err := format.ReadIndex(ctx, path) // opening the model gives the error
		switch {
		case err != nil && running:
			continue
		case len(index.Steps) == 0:
			whole, read[key(path)] = append(whole, path), err == nil
		case len(index.Steps) == len(index.Files) && listed[index.Files[0]]: // its steps are in the list already
			continue
		default:
			whole = append(whole, index.Steps...)
		}
		for _, file := range index.Files {
			pieces[key(file)] = key(file) != key(path)
		}
	}
	return slices.DeleteFunc(whole, func(path string) bool { return pieces[key(path)] })
}

// withSteps replaces each list of time steps among some arguments by its steps, for what can play them.
func withSteps(ctx context.Context, args []string) (steps []string) {
	for i := range args {
		steps = append(steps, wholeSteps(ctx, args[i:i+1], false)...)
	}
	return steps
}
