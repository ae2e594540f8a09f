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

	"example.com/termrast/scene"
)

// LFSSignature begins what Git leaves in place of a large file that it has not fetched.
const LFSSignature = "version https://git-lfs"

var (
	errNotFound    = errors.New("not found")
	errNoFolder    = errors.New("not found, as the model was not read from a folder")
	errLinkOutside = errors.New("refused, as it links to a file outside the model's folder; --root allows a wider one")
	errNotRegular  = errors.New("not a regular file")
	// ErrOutside is the error for a file that a [Folder] does not allow.
	ErrOutside = errors.New("refused, as it lies outside the model's folder; --root allows a wider one")
	// ErrLFSPointer is the error for a file that begins with [LFSSignature].
	ErrLFSPointer = errors.New("this is a Git LFS pointer; fetch the real file with: git lfs pull")
	// ErrCutOff is the error for a file that ends before the size that it had when opened.
	ErrCutOff = errors.New("the file was cut short while it was being read; another program may still be writing it")
)

// ReadBuffer returns a file that must lie in the model's folder or in the root.
// It is for raw data, as which any private file would pass. The error gives the
// cause without the name.
func (s *Source) ReadBuffer(name string) ([]byte, error) {
	f, name := s.in.Folder, cleanName(name)
	if !f.exists() {
		return nil, errNoFolder
	}
	if isAbsolute(name) {
		name = relative(f.dir, name)
	}
	if !f.owns(f.Path(name)) {
		return nil, ErrOutside
	}
	if found, ok := s.match(name); ok {
		name = found
	}
	s.record(name)
	return s.readCompanion(name, f.owns)
}

// ReadFile returns a text file that [Source.Find] has found, and gathers the names of pictures in it.
func (s *Source) ReadFile(found string) ([]byte, error) {
	data, err := s.readCompanion(found, s.in.Folder.reaches)
	if err != nil {
		s.noteUnread(".", found, err)
		return nil, err
	}
	s.scanNames(path.Dir(found), asUTF8(data))
	return data, nil
}

// Record notes a file on disk that another program read for the model, by its [RealPath].
func (s *Source) Record(full string) {
	if f := s.in.Folder; f.fsys == nil && f.exists() {
		s.record(relative(f.dir, full))
	}
}

func (s *Source) readCompanion(name string, allowed func(full string) bool) ([]byte, error) {
	f := s.in.Folder
	full, err := f.resolve(name, allowed)
	if err != nil {
		return nil, err
	}
	info, err := fs.Stat(f.files(), full) // before opening, which blocks on a FIFO or a device
	switch {
	case err != nil:
		return nil, Cause(err)
	case !info.Mode().IsRegular():
		return nil, errNotRegular
	case info.Size() > MaxUnpackedBytes:
		return nil, fmt.Errorf("%w of %d MiB for a companion file", scene.ErrLimit, MaxUnpackedBytes>>20)
	case f.archive != nil || !s.countFirst(companion{name, info}):
		if err := s.Unpack(info.Size()); err != nil {
			return nil, err
		}
	}
	file, err := f.files().Open(full)
	if err != nil {
		return nil, Cause(err)
	}
	defer file.Close()
	data := make([]byte, info.Size())
	_, err = io.ReadFull(file, data)
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return nil, ErrCutOff
	case err != nil:
		return nil, Cause(err)
	case bytes.HasPrefix(data, []byte(LFSSignature)):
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

// maxAlike bounds the files of one stamp that are told apart, since each is compared with all the others.
const maxAlike = 1024

// countFirst adds a file to the model's size and reports true, unless it may have been read before under any name.
func (s *Source) countFirst(c companion) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	key := stamp{c.info.Size(), c.info.ModTime().UnixNano()}
	isSame := func(old companion) bool { return old.found == c.found || os.SameFile(old.info, c.info) }
	if len(s.companions[key]) == maxAlike || slices.ContainsFunc(s.companions[key], isSame) {
		return false
	}
	s.companions[key] = append(s.companions[key], c)
	s.stored += key.size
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
	s.paths[name] = true
}

// Paths returns the companion files read or missed, as sorted paths from the model's folder.
func (s *Source) Paths() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Sorted(maps.Keys(s.paths))
}
