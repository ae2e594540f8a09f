package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"example.com/termrast/format"
	"example.com/termrast/internal/demo"
	"example.com/termrast/internal/stage"
)

// listModels returns the arguments with each folder replaced by the models in it.
func listModels(args []string) ([]string, error) {
	var paths []string
	for _, arg := range args {
		if info, err := os.Stat(arg); arg == stage.Stdin || err != nil || !info.IsDir() {
			paths = append(paths, arg)
			continue
		}
		entries, err := os.ReadDir(arg)
		if err != nil {
			return nil, err
		}
		before := len(paths)
		for _, entry := range entries {
			path := filepath.Join(arg, entry.Name())
			if info, err := os.Stat(path); format.Known(path) && !strings.HasPrefix(entry.Name(), ".") && (err != nil || info.Mode().IsRegular()) {
				paths = append(paths, path)
			}
		}
		if len(paths) == before {
			return nil, fmt.Errorf("%s: no models in this folder", arg)
		}
	}
	return paths, nil
}

// openModel reads a model to draw, prints its warnings, and keeps out from replacing its files.
func openModel(ctx context.Context, path string, settings stage.Settings, out *output, progress func(float64)) (*stage.Stage, error) {
	s, err := stage.Open(ctx, path, settings, progress)
	if err != nil {
		return nil, err
	}
	warn(s.File.Warnings)
	out.inputs = append(out.inputs, s.File.Paths...)
	return s, nil
}

func openShowpiece(settings stage.Settings) (*stage.Stage, error) {
	return stage.New("termrast", demo.Showpiece(), settings)
}
