// Package archive shows a zip file as a file system, in which a zip file inside it is a folder.
//
// An inner zip file is unpacked only when a path or a search needs it. What is unpacked counts against
// a limit set by the outer file's size, and is checked against the directory's sizes beforehand,
// which package zip holds the data to.
package archive

import (
	"archive/zip"
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"
	"golang.org/x/text/encoding/charmap"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/format/internal/spool"
	"example.com/termrast/scene"
)

// maxDepth is how deep zip files may lie in one another.
const maxDepth = 8

// Archive is an open zip file. Its methods may be called from several goroutines.
type Archive struct {
	ctx  context.Context
	size int64
	// expandAll is for the first search that fails.
	expandAll sync.Once

	mutex sync.Mutex
	// files holds the regular files by their clean paths, and byBase those paths by folded base name.
	files  map[string]*zip.File
	byBase map[string][]string
	// unindexed holds the files that byBase lacks, since most models search for none.
	unindexed []spelled
	// tree serves files as a file system. It is nil after they change.
	tree     *zip.Reader
	spools   []*spool.Spool
	unpacked int64
}

// spelled is a clean path, and the name as the directory has it.
type spelled struct{ name, stored string }

// Is reports whether a file's name is that of a zip archive.
func Is(name string) bool { return strings.EqualFold(path.Ext(name), ".zip") }

// Open reads a zip file's directory. The data must last until Close.
func Open(ctx context.Context, data *io.SectionReader) (*Archive, error) {
	a := &Archive{ctx: ctx, size: data.Size(), files: map[string]*zip.File{}, byBase: map[string][]string{}}
	return a, a.add(".", data)
}

// Close frees the inner zip files.
func (a *Archive) Close() {
	for _, s := range a.spools {
		s.Close()
	}
}

// Size returns the size of the outer zip file.
func (a *Archive) Size() int64 { return a.size }

// ReadDirectory opens a zip file with a quick decompressor. The names in it are not safe as paths.
func ReadDirectory(data io.ReaderAt, size int64) (*zip.Reader, error) {
	zipped, err := zip.NewReader(data, size)
	switch {
	case errors.Is(err, zip.ErrFormat):
		return nil, fmt.Errorf("byte %d: the zip archive ends without a sound directory, so it is cut short or damaged", size)
	case err != nil && !errors.Is(err, zip.ErrInsecurePath):
		return nil, fmt.Errorf("the zip archive's directory is damaged: %w", err)
	}
	zipped.RegisterDecompressor(zip.Deflate, func(r io.Reader) io.ReadCloser { return flate.NewReader(bufio.NewReaderSize(r, 32<<10)) })
	return zipped, nil
}

// add puts a zip file's members under dir. It leaves out links, and the metadata that macOS adds.
func (a *Archive) add(dir string, data *io.SectionReader) error {
	zipped, err := ReadDirectory(data, data.Size())
	if err != nil {
		return err
	}
	delete(a.files, dir)
	for _, file := range zipped.File {
		stored := strings.ReplaceAll(file.Name, `\`, "/")
		name := path.Join("/", stored)
		if !utf8.ValidString(name) {
			name, _ = charmap.CodePage437.NewDecoder().String(name) // the format's own encoding, in which every byte has a value
		}
		if !file.Mode().IsRegular() || strings.HasSuffix(stored, "/") || name == "/" || isMetadata(name) {
			continue
		}
		file.Name = path.Join(dir, name[1:])
		a.files[file.Name] = file
		a.unindexed = append(a.unindexed, spelled{file.Name, stored})
	}
	a.tree = nil
	return nil
}

func isMetadata(name string) bool {
	return strings.Contains(name, "/__MACOSX/") || strings.HasPrefix(path.Base(name), "._")
}

// Expand turns into folders the inner zip files that are on the way to name, or all of them for ".".
// With ".", one that is damaged stays a file, and only a limit is an error.
func (a *Archive) Expand(name string) error {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	damaged := map[string]bool{}
	for depth := 0; ; depth++ {
		inner := slices.DeleteFunc(slices.Collect(maps.Keys(a.files)), func(file string) bool {
			return !Is(file) || damaged[file] || name != "." && !strings.HasPrefix(name+"/", file+"/")
		})
		if len(inner) == 0 {
			return nil
		}
		if depth == maxDepth {
			return fmt.Errorf("its zip archives are nested %w of %d deep", scene.ErrLimit, maxDepth)
		}
		slices.Sort(inner)
		for _, file := range inner {
			err := a.expand(file)
			if err != nil && (name != "." || errors.Is(err, scene.ErrLimit) || a.ctx.Err() != nil) {
				return err
			}
			damaged[file] = err != nil
		}
	}
}

func (a *Archive) expand(name string) error {
	data, err := a.unpack(name)
	if err != nil {
		return err
	}
	return a.add(name, data)
}

// Unpack returns a file's bytes, which last until Close.
func (a *Archive) Unpack(name string) (*io.SectionReader, error) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	return a.unpack(name)
}

func (a *Archive) unpack(name string) (*io.SectionReader, error) {
	file := a.files[name]
	if file == nil {
		return nil, fmt.Errorf("%w in the archive", fs.ErrNotExist)
	}
	a.unpacked += int64(min(file.UncompressedSize64, math.MaxInt64>>16))
	if err := errors.Join(source.CheckGrowth(a.size, a.unpacked), Check(file)); err != nil {
		return nil, err
	}
	s, err := spool.New(a.ctx, file.Open, func(int64) error { return nil })
	if err != nil {
		return nil, fmt.Errorf("cannot unpack it from the zip archive: %w", err)
	}
	a.spools = append(a.spools, s)
	return s.Contents(), nil
}

// Check names what keeps package zip from reading a file.
func Check(file *zip.File) error {
	const encrypted = 1
	switch {
	case file.Flags&encrypted != 0:
		return errors.New("it is encrypted with a password")
	case file.Method != zip.Store && file.Method != zip.Deflate:
		return fmt.Errorf("zip compression method %d is not supported", file.Method)
	}
	return nil
}

// Names returns the paths of all files, sorted.
func (a *Archive) Names() []string {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	return slices.Sorted(maps.Keys(a.files))
}

// Open implements [fs.FS]. What is read through it does not count against the limit: the caller counts that.
func (a *Archive) Open(name string) (fs.File, error) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if file := a.files[name]; file != nil && Check(file) != nil {
		return nil, Check(file)
	}
	if a.tree == nil {
		a.tree = &zip.Reader{File: slices.Collect(maps.Values(a.files))}
	}
	return a.tree.Open(name)
}

// Stat implements [fs.StatFS]. A file needs no tree, which is slow to make for one member of many.
func (a *Archive) Stat(name string) (fs.FileInfo, error) {
	a.mutex.Lock()
	file := a.files[name]
	a.mutex.Unlock()
	if file != nil && Check(file) == nil {
		return file.FileInfo(), nil
	}
	return fs.Stat(struct{ fs.FS }{a}, name)
}

// Search implements [source.Archive]. It looks in the inner zip files last.
func (a *Archive) Search(dir, base string) (string, bool) {
	if name, ok := a.nearest(dir, base); ok {
		return name, true
	}
	a.expandAll.Do(func() { _ = a.Expand(".") }) // a file that cannot be unpacked is not found
	return a.nearest(dir, base)
}

func (a *Archive) nearest(dir, base string) (name string, ok bool) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	for _, file := range a.unindexed {
		// A model may name the file in the same bytes as the directory does, whatever their encoding.
		for _, base := range append(source.Spellings(path.Base(file.stored)), path.Base(file.name)) {
			a.byBase[source.Fold(base)] = append(a.byBase[source.Fold(base)], file.name)
		}
	}
	a.unindexed = nil
	for names := a.byBase[source.Fold(base)]; len(names) > 0; dir = path.Dir(dir) {
		if i := slices.IndexFunc(names, func(name string) bool { return dir == "." || strings.HasPrefix(name, dir+"/") }); i >= 0 {
			return names[i], true
		}
	}
	return "", false
}
