// Package format reads model files into scenes: OBJ, STL, PLY, OFF, glTF and
// 3MF, plain or gzipped, and whatever else the assimp program converts. The
// content decides the format where the name does not.
//
// Errors and warnings name the file, and are safe to print on a terminal.
package format

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/internal/printable"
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

// Open reads the model at path, with the materials, textures and buffers that it names.
func Open(ctx context.Context, path string, opts Options) (*File, error) {
	dir, base := filepath.Split(path)
	j := job{ctx: ctx, name: base, path: path, folder: source.DiskFolder(cmp.Or(dir, ".")), opts: opts}
	info, err := os.Stat(path)
	if err != nil {
		return nil, &Error{name: path, cause: source.Cause(err)}
	}
	file, err := j.open(info, func() (fs.File, error) { return os.Open(path) })
	return labelled(file, err, path, func(companion string) string { return filepath.Join(dir, companion) })
}

// OpenFS is [Open] for the model called name in fsys. It reads nothing outside fsys.
func OpenFS(ctx context.Context, fsys fs.FS, name string, opts Options) (*File, error) {
	dir := path.Dir(name)
	j := job{ctx: ctx, name: path.Base(name), folder: source.FSFolder(fsys, dir), opts: opts}
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return nil, &Error{name: name, cause: source.Cause(err)}
	}
	file, err := j.open(info, func() (fs.File, error) { return fsys.Open(name) })
	return labelled(file, err, name, func(companion string) string { return path.Join(dir, companion) })
}

// Read reads a model from a stream, which has no companion files and no Paths.
// The name is for messages, and its extension hints at the format. If ctx ends
// while r blocks, Read returns and leaves that call behind.
func Read(ctx context.Context, r io.Reader, name string, opts Options) (*File, error) {
	j := job{ctx: ctx, name: filepath.Base(name), opts: opts}
	file, err := j.stream(func() (io.ReadCloser, error) { return io.NopCloser(r), nil })
	return labelled(file, err, name, nil)
}

// labelled puts the model's name into what a job returned. A job that fails may still return its Paths.
func labelled(file *File, err error, name string, locate func(companion string) string) (*File, error) {
	var paths []string
	if locate != nil && file != nil {
		paths = []string{name}
		for _, companion := range file.Paths {
			paths = append(paths, locate(companion))
		}
	}
	if err != nil {
		return nil, &Error{name, err, paths}
	}
	for i, warning := range file.Warnings {
		file.Warnings[i] = printable.Text(name + ": " + warning)
	}
	file.Paths = paths
	return file, nil
}

// Error is why a model could not be read. [errors.Is] finds its cause.
type Error struct {
	name  string
	cause error
	// Paths is [File.Paths] as far as the reading got, which may be nowhere.
	Paths []string
}

func (e *Error) Error() string { return printable.Text(e.name + ": " + e.cause.Error()) }
func (e *Error) Unwrap() error { return e.cause }
