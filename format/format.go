// Package format reads model files into scenes. [Formats] lists what it reads,
// by itself or through a converter such as assimp. A file may be gzipped or in a
// zip archive, and the content decides the format where the name does not.
//
// Errors and warnings name the file, and are safe to print on a terminal.
package format

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/internal/printable"
	"example.com/termrast/scene"
)

// Options adjusts the reading. The zero value is ready to use.
type Options struct {
	// Progress, if set, hears of the share read so far, from 0 to 1. Its calls
	// come from any goroutine, one at a time, and it should return quickly.
	Progress func(fraction float64)
	// Preview, if set, may be given the model without its textures while large ones are still being decoded. It is
	// called once at most, before Open returns. The scene is valid, and must not be changed: it shares its vertices.
	Preview func(*scene.Scene)
	// Root, if set, is a folder anywhere under which companion files may lie. Otherwise they must
	// be in the model's folder, or in a nearby one that is named for textures or materials.
	Root string
	// Whole refuses an archive that holds several models, in place of reading the first.
	Whole bool
}

// File is a model that has been read.
type File struct {
	// Scene is valid and has something to draw.
	Scene *scene.Scene
	// Format is a name for people, such as "STL".
	Format string
	// Warnings tells of what could not be shown, such as a missing texture.
	Warnings []string
	// Paths lists the model's file, or the archive that holds it, and then every other file read or looked for.
	Paths []string
	References
}

// References tells a program that is about to write a picture whether that would replace one of a model's files.
type References struct {
	// Unlisted reports that the model may name more files than Names knows of: it was
	// converted by assimp, or has a material file that could not be read, as a stream's cannot.
	Unlisted bool

	paths  []string
	inText source.References
	// others holds those that With has joined.
	others []References
}

// With returns the references of two models as one.
func (r References) With(other References) References {
	return References{Unlisted: r.Unlisted || other.Unlisted, others: []References{r, other}}
}

// Alone reports that the model names no file but its own.
func (r References) Alone() bool {
	return !r.Unlisted && len(r.paths) <= 1 && len(r.others) == 0 && r.inText.Empty()
}

// Names reports whether the file at path is among [File.Paths], or is a picture that the
// model names in any way, whether or not that was loaded. It is false if there is no such file.
func (r References) Names(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	if slices.ContainsFunc(r.others, func(other References) bool { return other.Names(path) }) {
		return true
	}
	return r.inText.Names(path) || slices.ContainsFunc(r.paths, func(used string) bool {
		other, err := os.Stat(used)
		return err == nil && os.SameFile(info, other)
	})
}

// Open reads the model at path, with the materials, textures and buffers that it names.
// The path may lead into a zip archive, as those from [List] do. An archive itself stands for its first model.
//
// If ctx ends, a converter is stopped and its files are removed before Open returns.
func Open(ctx context.Context, path string, opts Options) (*File, error) {
	return job{ctx: ctx, opts: opts}.openPath(path)
}

func (j job) openPath(path string) (*File, error) {
	outer, info, err := j.locate(path, os.Stat)
	if err != nil {
		return nil, &Error{name: path, cause: source.Cause(err)}
	}
	dir, base := filepath.Split(outer)
	j.name, j.path, j.folder = base, outer, source.DiskFolder(cmp.Or(dir, ".")).WithRoot(j.opts.Root)
	file, err := j.open(info, func() (fs.File, error) { return source.Open(outer) })
	if file != nil {
		file.paths = fullPaths(outer, file.Paths, func(companion string) string {
			if strings.HasPrefix(companion, "../") { // dir may end in a link
				return filepath.FromSlash(j.folder.Path(companion))
			}
			return filepath.Join(dir, companion)
		})
		file.Paths = slices.Clone(file.paths)
	}
	return labelled(file, err, path)
}

// OpenFS is [Open] for the model called name in fsys. It reads nothing outside fsys, and so runs no converter.
func OpenFS(ctx context.Context, fsys fs.FS, name string, opts Options) (*File, error) {
	j := job{ctx: ctx, opts: opts, noConverter: errors.New("no converter runs for a model in an fs.FS")}
	outer, info, err := j.locate(name, func(name string) (fs.FileInfo, error) { return fs.Stat(fsys, name) })
	if err != nil {
		return nil, &Error{name: name, cause: source.Cause(err)}
	}
	j.name, j.folder = path.Base(outer), source.FSFolder(fsys, path.Dir(outer)).WithRoot(opts.Root)
	file, err := j.open(info, func() (fs.File, error) { return fsys.Open(outer) })
	if file != nil {
		file.Paths = fullPaths(outer, file.Paths, j.folder.Path)
	}
	return labelled(file, err, name)
}

// Read reads a model from a stream, which has no companion files and no Paths.
// The name is for messages, and its extension hints at the format or chooses a
// converter. If ctx ends while r blocks, Read returns and leaves that call behind.
func Read(ctx context.Context, r io.Reader, name string, opts Options) (*File, error) {
	j := job{ctx: ctx, name: filepath.Base(name), opts: opts}
	file, err := j.stream(func() (io.ReadCloser, error) { return io.NopCloser(r), nil })
	return labelled(file, err, name)
}

// fullPaths returns the model's path, and those of the companions that a job gave from the model's folder.
func fullPaths(model string, companions []string, locate func(companion string) string) []string {
	paths := []string{model}
	for _, companion := range companions {
		paths = append(paths, locate(companion))
	}
	return paths
}

// labelled puts the model's name into what a job returned. A job that fails may still return its Paths.
func labelled(file *File, err error, name string) (*File, error) {
	if err != nil {
		return nil, &Error{name, err, cmp.Or(file, new(File)).Paths}
	}
	for i, warning := range file.Warnings {
		file.Warnings[i] = printable.Text(name + ": " + warning)
	}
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
