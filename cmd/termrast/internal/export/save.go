package export

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"syscall"
)

// CheckOutput is [CheckTarget] before the work is done, and so also tries whether [Replace] could write in the folder.
func CheckOutput(path string, inputs ...string) error {
	if err := CheckTarget(path, inputs...); err != nil || IsStream(path) {
		return err
	}
	f, err := createDraft(followLinks(path), 0o600)
	if err == nil {
		err = cmp.Or(f.Close(), os.Remove(f.Name()))
	}
	return cannotWrite(path, err)
}

// CheckTarget refuses a path that leads to a folder or to one of the inputs.
func CheckTarget(path string, inputs ...string) error {
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return cannotWrite(path, err)
	case old.IsDir():
		return cannotWrite(path, errors.New("it is a folder"))
	}
	for _, input := range inputs {
		if info, err := os.Stat(input); err == nil && os.SameFile(old, info) {
			return cannotWrite(path, fmt.Errorf("it is one of the inputs (%s)", input))
		}
	}
	return nil
}

// createDraft makes a hidden file beside path, from where it can be renamed.
func createDraft(path string, mode fs.FileMode) (*os.File, error) {
	folder, _ := filepath.Split(path)
	return os.OpenFile(fmt.Sprintf("%s.termrast-%016x", folder, rand.Uint64()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
}

// IsStream reports whether path is a device, a pipe or one of the process's open files. [Replace] simply writes to those.
func IsStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && (!info.Mode().IsRegular() || isDescriptor(path))
}

// isDescriptor reports whether path names an open file. If a shell sent that to a regular file, it passes for a link to it.
func isDescriptor(path string) bool {
	folder, _ := filepath.Split(path)
	return path == "/dev/stdout" || path == "/dev/stderr" || folder == "/dev/fd/" || folder == "/proc/self/fd/"
}

// IsForeignPicture reports whether path is a picture that termrast did not write.
func IsForeignPicture(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return true
	}
	_, _, err = image.DecodeConfig(bytes.NewReader(data))
	return !errors.Is(err, image.ErrFormat) && !bytes.Contains(data, []byte(signature))
}

// Replace writes data to path. A file that is there keeps its mode, and stays
// whole unless the new one is complete. Links are followed.
func Replace(ctx context.Context, path string, data []byte) error {
	return cannotWrite(path, replace(ctx, path, data))
}

func replace(ctx context.Context, path string, data []byte) error {
	var old fs.FileInfo
	flag := os.O_WRONLY
	if isDescriptor(path) { // Linux opens it anew, at its start
		flag |= os.O_APPEND
	}
	// Opening asks the system whether the file may be written, which a rename would not.
	f, err := os.OpenFile(path, flag, 0)
	switch {
	case err == nil:
		old, err = f.Stat()
		if err == nil && (!old.Mode().IsRegular() || isDescriptor(path)) {
			return writeAndClose(f, data)
		}
		if err := errors.Join(err, f.Close()); err != nil {
			return err
		}
	case !errors.Is(err, fs.ErrNotExist):
		return err
	}

	path = followLinks(path)
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	f, err = createDraft(path, mode)
	if err != nil {
		return err
	}
	draft := f.Name()
	defer os.Remove(draft)
	defer context.AfterFunc(ctx, func() { os.Remove(draft) })() // the program may end before a slow write does
	if old != nil {
		_ = f.Chmod(mode) // undoes the umask, on file systems that have modes
	}
	_, err = f.Write(data)
	if err == nil && old != nil { // or a power cut after the rename could leave neither file
		err = flush(f)
	}
	if err := cmp.Or(err, f.Close(), ctx.Err()); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

// flush waits until the file is on its disk, where the file system can tell.
func flush(f *os.File) error {
	if err := f.Sync(); !errors.Is(err, errors.ErrUnsupported) && !errors.Is(err, syscall.EINVAL) {
		return err
	}
	return nil
}

// followLinks returns the name that path's last element finally stands for, which
// need not exist. It cleans no path, as ".." after a link is not lexical.
func followLinks(path string) string {
	for range 255 {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if folder, _ := filepath.Split(path); !filepath.IsAbs(target) {
			target = folder + target
		}
		path = target
	}
	return path
}

// SaveNew writes data to the first of stem-1.png, stem-2.png and so on that does not exist, and returns its name.
func SaveNew(stem string, data []byte) (string, error) {
	for n := 1; ; n++ {
		path := fmt.Sprintf("%s-%d.png", stem, n)
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err == nil {
			err = writeAndClose(f, data)
			if err != nil {
				os.Remove(path)
			}
		}
		return path, cannotWrite(path, err)
	}
}

func writeAndClose(f *os.File, data []byte) error {
	_, err := f.Write(data)
	return errors.Join(err, f.Close())
}

// cannotWrite names the user's file in place of the one that the system call was given.
func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	} else if failed, ok := errors.AsType[*os.LinkError](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
