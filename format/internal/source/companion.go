package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

const maxPaths = 4096

var (
	errNotFound   = errors.New("not found")
	errNoFolder   = errors.New("not found, as the model was not read from a folder")
	errOutside    = errors.New("it lies outside the model's folder")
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
	return s.readRegular(s.in.Folder.own, name)
}

// ReadFile returns a file that [Source.Find] has found.
func (s *Source) ReadFile(found string) ([]byte, error) {
	fsys, name, ok := s.in.Folder.locate(found)
	if !ok {
		return nil, errOutside
	}
	return s.readRegular(fsys, name)
}

// readRegular looks before it opens, as opening a FIFO or a device may block.
func (s *Source) readRegular(fsys fs.FS, name string) ([]byte, error) {
	info, err := fs.Stat(fsys, name)
	switch {
	case err != nil:
		return nil, Cause(err)
	case !info.Mode().IsRegular():
		return nil, errNotRegular
	case info.Size() > MaxUnpackedBytes:
		return nil, fmt.Errorf("larger than the limit of %d MiB", MaxUnpackedBytes>>20)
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
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.stored += info.Size()
	return data, nil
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
