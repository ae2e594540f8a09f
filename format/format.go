// Package format reads model files into scenes: OBJ, STL, PLY, OFF, glTF and
// 3MF, plain or gzipped, and whatever else the assimp program converts. The
// content decides the format where the name does not.
//
// Errors and warnings name the file, and are safe to print on a terminal.
package format

import (
	"context"
	"errors"
	"io"
	"io/fs"

	"example.com/termrast/scene"
)

// Options adjusts the reading. The zero value is ready to use.
type Options struct {
	// Progress, if set, hears of the share read so far, from 0 to 1. Its calls
	// come from any goroutine, one at a time, and it should return quickly.
	Progress func(fraction float64)
}

// File is a model that has been read.
type File struct {
	// Scene is valid and has something to draw.
	Scene *scene.Scene
	// Format is a name for people, such as "STL".
	Format string
	// Warnings tells of what could not be shown, such as a missing texture.
	Warnings []string
	// Paths lists the model's file and then every other file read or looked for.
	Paths []string
}

// Open reads the model at path.
func Open(ctx context.Context, path string, opts Options) (*File, error) {
	return nil, errors.ErrUnsupported
}

// OpenFS reads the model called name in fsys.
func OpenFS(ctx context.Context, fsys fs.FS, name string, opts Options) (*File, error) {
	return nil, errors.ErrUnsupported
}

// Read reads a model from a stream. The name is for messages and may hint at the format.
func Read(ctx context.Context, r io.Reader, name string, opts Options) (*File, error) {
	return nil, errors.ErrUnsupported
}

// Known reports whether a file of this name is likely to be a model that Open can read.
func Known(name string) bool { return false }
