// Package input reads the models that a command line names, and names them in messages.
package input

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"example.com/termrast/format"
	"example.com/termrast/internal/printable"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// Name returns what messages call the file at path.
func Name(path string) string {
	if path == Stdin {
		return "standard input"
	}
	return printable.Text(path)
}

// Cause returns a message about the file at path without the name that it begins with.
func Cause(path, message string) string { return strings.TrimPrefix(message, Name(path)+": ") }

// Read reads the model at path, or from standard input.
func Read(ctx context.Context, path string, options format.Options) (*format.File, error) {
	if path == Stdin {
		return format.Read(ctx, os.Stdin, Name(path), options)
	}
	if info, err := os.Stat(path); err == nil && info.Size() > 16<<20 {
		options.Progress = collecting(options.Progress)
	}
	return format.Open(ctx, path, options)
}

// collecting returns a progress function that also frees a large file's working lists for the next
// step to use. Left to itself, the collector would wait until the heap had doubled.
func collecting(progress func(float64)) func(float64) {
	return func(fraction float64) {
		if progress != nil {
			progress(fraction)
		}
		if fraction == format.Parsed || fraction == 1 {
			runtime.GC()
		}
	}
}

// Labels returns a short name for each path: the file's own, or with its folders where another file has that too.
func Labels(paths []string) []string {
	shared, counts := SharedFolder(paths), map[string]int{}
	for _, path := range paths {
		counts[filepath.Base(path)]++
	}
	labels := make([]string, len(paths))
	for i, path := range paths {
		labels[i] = Name(filepath.Base(path))
		if counts[filepath.Base(path)] > 1 {
			labels[i] = Name(path[len(shared):])
		}
	}
	return labels
}

// SharedFolder returns the folders that all the paths begin with, up to a separator.
func SharedFolder(paths []string) (shared string) {
	for i, path := range paths {
		if i == 0 {
			shared, _ = filepath.Split(path)
		}
		for !strings.HasPrefix(path, shared) {
			shared, _ = filepath.Split(shared[:len(shared)-1])
		}
	}
	return shared
}

// OnDisk returns the file that holds the model at path: that itself, or the archive that it lies in.
func OnDisk(path string) string {
	for prefix := path; prefix != filepath.Dir(prefix); prefix = filepath.Dir(prefix) {
		if info, err := os.Stat(prefix); err == nil && info.Mode().IsRegular() {
			return prefix
		}
	}
	return path
}
