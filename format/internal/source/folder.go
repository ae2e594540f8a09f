package source

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// maxClimb is how many folders above a model's own a folder of textures may lie.
const maxClimb = 2

// Folder is the place where a model lies, and decides which files the model may use:
//
//   - any file in its own folder or in the root, at any depth;
//   - as a texture or material, also a file in a folder that is named for those,
//     beside the model's folder or beside the one above.
//
// On disk, both a path and the place that its links lead to must pass. An [fs.FS] decides
// by itself where its links may lead. The zero value has no files.
type Folder struct {
	// fsys is nil for the disk, where dir and root are absolute and free of links.
	fsys fs.FS
	// dir and root have forward slashes. root may be empty.
	dir, root string
	// archive is fsys, if that is one.
	archive Archive
}

// Archive is a file system that came with the model, so that all of it may be searched.
type Archive interface {
	fs.FS
	// Search returns the path of the file with this base name that lies nearest to dir.
	Search(dir, base string) (name string, ok bool)
}

// DiskFolder returns the folder dir of the operating system.
func DiskFolder(dir string) Folder { return Folder{dir: RealPath(dir)} }

// FSFolder returns the folder dir of fsys.
func FSFolder(fsys fs.FS, dir string) Folder { return Folder{fsys: fsys, dir: dir} }

// ArchiveFolder returns the folder dir of an archive, with the whole archive as the root.
func ArchiveFolder(archive Archive, dir string) Folder {
	return Folder{fsys: archive, dir: dir, root: ".", archive: archive}
}

// WithRoot returns f with all files under root allowed. An empty root changes nothing.
func (f Folder) WithRoot(root string) Folder {
	switch {
	case root == "":
	case f.fsys == nil:
		f.root = RealPath(root)
	default:
		f.root = path.Clean(root)
	}
	return f
}

// RealPath returns an absolute path without links, as far as the file exists.
func RealPath(name string) string {
	// filepath.Abs takes "link/.." for ".", so links go first, also those of the working folder.
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		name = resolved
	}
	if wd, err := os.Getwd(); err == nil && strings.HasPrefix(name, "..") {
		name = filepath.Join(RealPath(wd), name)
	}
	if absolute, err := filepath.Abs(name); err == nil {
		name = absolute
	}
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		name = resolved
	}
	return filepath.ToSlash(name)
}

func (f Folder) exists() bool { return f.dir != "" }

// Path returns where a path from the model's folder leads, on the disk or in the file system.
func (f Folder) Path(name string) string { return path.Join(f.dir, name) }

// Trees returns the folders on disk in which any file may be used, or nothing if f is not on disk.
func (f Folder) Trees() []string {
	if f.fsys != nil {
		return nil
	}
	return slices.DeleteFunc([]string{f.dir, f.root}, func(tree string) bool { return tree == "" })
}

// relative returns the path that leads from one folder to a file, or ".." if there is none.
func relative(from, to string) string {
	name, err := filepath.Rel(filepath.FromSlash(from), filepath.FromSlash(to))
	if err != nil {
		return ".."
	}
	return filepath.ToSlash(name)
}

// isLocal reports whether a clean path stays below its folder, and is no device's name on Windows.
func isLocal(name string) bool { return filepath.IsLocal(filepath.FromSlash(name)) }

// owns reports whether a full path is in the model's folder or in the root.
func (f Folder) owns(full string) bool {
	return Within(f.dir, full) || f.root != "" && Within(f.root, full)
}

// Within reports whether a full path lies in a folder, at any depth.
func Within(folder, full string) bool { return isLocal(relative(folder, full)) }

// reaches reports whether a full path may be a texture or a material file.
func (f Folder) reaches(full string) bool {
	if f.owns(full) {
		return true
	}
	if f.fsys != nil && !isLocal(full) {
		return false
	}
	name := relative(f.dir, full)
	for range maxClimb {
		name = strings.TrimPrefix(name, "../")
	}
	folder, _, inFolder := strings.Cut(name, "/")
	return inFolder && isLocal(name) && holdsTextures(folder)
}

func holdsTextures(folder string) bool {
	folder = Fold(folder)
	return strings.Contains(folder, "texture") || slices.Contains([]string{"tex", "material", "materials", "mtl", "sourceimages"}, folder)
}

// resolve returns the full path of a file, after links, or ErrOutside if allowed refuses that.
func (f Folder) resolve(name string, allowed func(full string) bool) (string, error) {
	full := f.Path(name)
	if !allowed(full) {
		return "", ErrOutside
	}
	if f.fsys != nil {
		return full, nil
	}
	full = RealPath(full)
	if !allowed(full) {
		return "", errLinkOutside
	}
	return full, nil
}

// files returns the file system that full paths are in.
func (f Folder) files() fs.FS { return cmp.Or[fs.FS](f.fsys, disk{}) }

// disk takes the operating system's paths, also those that are not UTF-8, as unzip leaves them.
type disk struct{}

func (disk) Open(name string) (fs.File, error)     { return Open(name) }
func (disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

// Open is [os.Open] for a file that an editor may save meanwhile, by renaming or deleting it. Windows
// allows that only under FILE_SHARE_DELETE, which os.Root asks for and os.Open does not.
func Open(name string) (*os.File, error) {
	if runtime.GOOS == "windows" {
		if file, err := os.OpenInRoot(filepath.Split(RealPath(name))); err == nil {
			return file, nil
		}
	}
	return os.Open(name)
}
