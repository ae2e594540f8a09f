package viewer

// Files are watched by polling their status. Unlike the systems' change notices, that sees through links, renames
// and folders that come and go, works on network file systems, and holds no file open.

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"slices"
	"time"
)

const (
	// watchPeriod is the time between two looks at files that are unchanged.
	watchPeriod = 100 * time.Millisecond
	// settleTime is how long changed files must be left alone for a save to count as finished.
	settleTime = 50 * time.Millisecond
	// longestSave is how long files may keep changing before they are read anyway.
	longestSave = 400 * time.Millisecond
	// idleFactor is how much longer the watch sleeps than it looks, at least.
	idleFactor = 50
)

// fileStates holds the status of some files by their paths. It is nil for one that is missing.
type fileStates map[string]fs.FileInfo

func statFiles(paths ...string) fileStates {
	states := fileStates{}
	for _, path := range paths {
		states[path], _ = os.Stat(path) // reading the file tells what is wrong with it
	}
	return states
}

// again returns the present status of the same files.
func (s fileStates) again() fileStates { return statFiles(slices.Collect(maps.Keys(s))...) }

func (s fileStates) equal(other fileStates) bool { return maps.EqualFunc(s, other, sameState) }

func sameState(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.Mode() == b.Mode() && a.ModTime().Equal(b.ModTime())
}

// withCompanions adds files that were found only by a read that began at a time. One that has been
// written since may have been read half way, so it is recorded as missing and will count as changed.
func (s fileStates) withCompanions(paths []string, began time.Time) fileStates {
	const clockTick = 10 * time.Millisecond // file times come from a coarse clock
	all := statFiles(paths...)
	for path, info := range all {
		if info != nil && info.ModTime().After(began.Add(-clockTick)) && !info.ModTime().After(time.Now()) {
			all[path] = nil
		}
	}
	maps.Copy(all, s)
	return all
}

// awaitChange polls scan until it differs from known and the save is over, and returns its last result. It reports false if ctx ends first.
func awaitChange(ctx context.Context, known fileStates, scan func() fileStates) (fileStates, bool) {
	var changed time.Time
	for pause, last := time.Duration(0), known; ; {
		select {
		case <-ctx.Done():
			return nil, false
		case <-time.After(pause):
		}
		start := time.Now()
		now := scan()
		switch same := now.equal(last); {
		case changed.IsZero() && same:
			pause = max(watchPeriod, idleFactor*time.Since(start))
		case changed.IsZero():
			changed, pause = start, settleTime
		case same || time.Since(changed) >= longestSave:
			return now, true
		}
		last = now
	}
}

// watch reloads the present file once what a load has read of it changes. A load is never
// cut short by the next save, so that the picture keeps up with a program that saves all the time.
func (v *viewer) watch(l *load) {
	if !v.options.Watch || l.stream() {
		return
	}
	ctx, stop := context.WithCancel(v.ctx)
	v.stopWatching = stop
	v.spawn(func() {
		if _, changed := awaitChange(ctx, l.sources, l.sources.again); changed {
			v.post(func() {
				if ctx.Err() == nil {
					v.reload()
				}
			})
		}
	})
}
