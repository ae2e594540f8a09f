package source

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
)

// maxClimb is how many folders above a model's own a texture or MTL may lie.
const maxClimb = 2

// Folder is the place where a model lies.
type Folder struct {
	// own is the model's folder, closed to links that lead out of it.
	own fs.FS
	// levels holds the model's folder, its parent, and so on.
	levels []fs.FS
}

// DiskFolder returns the folder dir of the operating system.
func DiskFolder(dir string) Folder {
	folder := Folder{own: confined(dir)}
	for range maxClimb + 1 {
		folder.levels = append(folder.levels, disk(dir))
		dir += string(filepath.Separator) + ".." // not Join: dir may end in a link
	}
	return folder
}

// FSFolder returns the folder dir of fsys, which itself decides where its links may lead.
func FSFolder(fsys fs.FS, dir string) Folder {
	var folder Folder
	for len(folder.levels) <= maxClimb {
		level, err := fs.Sub(fsys, dir)
		if err != nil {
			break
		}
		folder.levels = append(folder.levels, level)
		folder.own = folder.levels[0]
		if dir == "." {
			break
		}
		dir = path.Dir(dir)
	}
	return folder
}

// locate returns the file system and the name in it for a clean path from the model's folder.
func (f Folder) locate(name string) (fsys fs.FS, rest string, ok bool) {
	climb := 0
	for rest = name + "/"; strings.HasPrefix(rest, "../"); rest = rest[len("../"):] {
		climb++
	}
	if climb >= len(f.levels) {
		return nil, "", false
	}
	return f.levels[climb], path.Clean(rest), true
}

// disk is [os.DirFS], but takes names that are not UTF-8, as unzip leaves them.
type disk string

func (dir disk) Open(name string) (fs.File, error) {
	if !isLocal(name) {
		return nil, fs.ErrInvalid
	}
	return os.Open(string(dir) + "/" + name)
}

func (dir disk) Stat(name string) (fs.FileInfo, error) {
	if !isLocal(name) {
		return nil, fs.ErrInvalid
	}
	return os.Stat(string(dir) + "/" + name)
}

// isLocal reports whether a clean path stays below its folder, and is no device's name on Windows.
func isLocal(name string) bool { return filepath.IsLocal(filepath.FromSlash(name)) }

// confined is a folder on disk that no path or link leads out of.
type confined string

func (dir confined) Open(name string) (fs.File, error) { return os.OpenInRoot(string(dir), name) }

func (dir confined) Stat(name string) (fs.FileInfo, error) {
	root, err := os.OpenRoot(string(dir))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	info, err := root.Stat(name)
	if _, isSystem := errors.AsType[syscall.Errno](err); err != nil && !isSystem {
		return nil, errOutside // package os has no name for this
	}
	return info, err
}
