package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"example.com/termrast/scene"
)

const maxPaths = 4096

// LFSSignature begins what Git leaves in place of a large file that it has not fetched.
const LFSSignature = "version https://git-lfs"

var (
	errNotFound = errors.New("not found")
	errNoFolder = errors.New("not found, as the model was not read from a folder")
	errOutside  = errors.New("it lies outside the model's folder")
	// ErrLFSPointer is the error for a file that begins with [LFSSignature].
	ErrLFSPointer = errors.New("this is a Git LFS pointer; fetch the real file with: git lfs pull")
	errNotRegular = errors.New("not a regular file")
)

// ReadBuffer returns a file that must lie in the model's folder or below, even
// after links. It is for raw data, as which any private file would pass. The
// error gives the cause without the name.
func (s *Source) ReadBuffer(name string) ([]byte, error) {
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	switch {
	case isAbsolute(name) || name == ".." || strings.HasPrefix(name, "../"):
		return nil, errOutside
	case s.in.Folder.own == nil:
		return nil, errNoFolder
	}
	if found, ok := s.match(name); ok {
		name = found
	}
	s.record(name)
	return s.readRegular(s.in.Folder.own, name, name)
}

// ReadFile returns a file that [Source.Find] has found.
func (s *Source) ReadFile(found string) ([]byte, error) {
	fsys, name, ok := s.in.Folder.locate(found)
	if !ok {
		return nil, errOutside
	}
	return s.readRegular(fsys, name, found)
}

// readRegular looks before it opens, as opening a FIFO or a device may block.
func (s *Source) readRegular(fsys fs.FS, name, found string) ([]byte, error) {
	info, err := fs.Stat(fsys, name)
	switch {
	case err != nil:
		return nil, Cause(err)
	case !info.Mode().IsRegular():
		return nil, errNotRegular
	case info.Size() > MaxUnpackedBytes:
		return nil, fmt.Errorf("%w of %d MiB for a companion file", scene.ErrLimit, MaxUnpackedBytes>>20)
	case !s.countFirst(companion{found, info}):
		if err := s.Unpack(info.Size()); err != nil {
			return nil, err
		}
	}
	file, err := fsys.Open(name)
	if err != nil {
		return nil, Cause(err)
	}
	defer file.Close()
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, Cause(err)
	}
	if bytes.HasPrefix(data, []byte(LFSSignature)) {
		return nil, ErrLFSPointer
	}
	return data, nil
}

// companion is a file that has been read, and stamp is what all its names have in common.
type (
	companion struct {
		found string
		info  fs.FileInfo
	}
	stamp struct{ size, modified int64 }
)

// countFirst adds a file to the model's size and reports true, unless it has been read before under any name.
func (s *Source) countFirst(c companion) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	key := stamp{c.info.Size(), c.info.ModTime().UnixNano()}
	if slices.ContainsFunc(s.companions[key], func(old companion) bool { return old.found == c.found || os.SameFile(old.info, c.info) }) {
		return false
	}
	s.companions[key], s.stored = append(s.companions[key], c), s.stored+key.size
	return true
}

// Cause returns a file system's error without the operation and the path.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

func (s *Source) record(name string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.paths) < maxPaths {
		s.paths[name] = true
	}
}

// Paths returns the companion files read or missed, as sorted paths from the model's folder.
func (s *Source) Paths() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Sorted(maps.Keys(s.paths))
}
