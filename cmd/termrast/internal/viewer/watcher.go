package viewer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settle is how long files must be left alone before a save counts as finished.
const settle = 80 * time.Millisecond

// watcher tells when files change. It watches their folders, since a watch on a file ends when a rename replaces it.
type watcher struct {
	notify *fsnotify.Watcher
	// names holds the paths whose events matter, as keys.
	names atomic.Pointer[map[string]bool]
}

// key is the same for the spellings that a file system or a texture search may take for one name.
func key(path string) string { return strings.ToLower(filepath.Clean(path)) }

func newWatcher(spawn func(func()), changed func()) (*watcher, error) {
	notify, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch files: %w", err)
	}
	w := &watcher{notify: notify}
	w.names.Store(&map[string]bool{})
	spawn(func() {
		var settled <-chan time.Time
		for open := true; open; {
			var event fsnotify.Event
			select {
			case event, open = <-notify.Events:
				if event.Op != fsnotify.Chmod && (*w.names.Load())[key(event.Name)] {
					settled = time.After(settle)
				}
			case _, open = <-notify.Errors: // events were lost
				settled = time.After(settle)
			case <-settled:
				changed()
			}
		}
	})
	return w, nil
}

func (w *watcher) close() { w.notify.Close() }

// follow watches these paths and no others. Call it again after a change, which may have moved a link or a folder.
func (w *watcher) follow(paths []string) (err error) {
	for range 5 { // a folder may go between being found and being watched
		if err = w.watchFolders(paths); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return err
}

func (w *watcher) watchFolders(paths []string) error {
	names, folders := map[string]bool{}, map[string]bool{}
	for _, path := range paths {
		for _, turn := range turns(path) {
			folder := filepath.Dir(turn)
			names[key(turn)], names[key(folder)], folders[folder] = true, true, true
		}
	}
	w.names.Store(&names)
	for _, folder := range w.notify.WatchList() {
		if !folders[folder] {
			_ = w.notify.Remove(folder) // it fails only if the watch has ended already
		}
	}
	var failure error
	for folder := range folders {
		if err := w.notify.Add(folder); err != nil {
			failure = fmt.Errorf("cannot watch %s: %w", folder, err)
		}
	}
	return failure
}

// turns returns the real paths at which a change gives path another content: each
// symbolic link on the way, and then the file or the first thing that is missing.
func turns(path string) []string {
	const maxLinks = 40
	var found []string
	here, _ := os.Getwd()
	here, _ = filepath.EvalSymlinks(here)
	var ahead []string
	enter := func(path string) {
		volume := filepath.VolumeName(path)
		rest := filepath.ToSlash(path[len(volume):])
		if strings.HasPrefix(rest, "/") {
			here = cmp.Or(volume, filepath.VolumeName(here)) + string(filepath.Separator)
		}
		ahead = append(strings.Split(rest, "/"), ahead...)
	}
	for enter(path); len(ahead) > 0 && len(found) < maxLinks; {
		next := filepath.Join(here, ahead[0])
		ahead = ahead[1:]
		if target, err := os.Readlink(next); err == nil {
			found = append(found, next)
			enter(target)
		} else if info, err := os.Stat(next); err == nil && info.IsDir() && len(ahead) > 0 {
			here = next
		} else {
			return append(found, next)
		}
	}
	return found
}
