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

	"example.com/termrast/cmd/termrast/internal/input"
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
	// firstPatience is how long a load may run before a newer save cuts it short.
	firstPatience = time.Second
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

// writtenSince returns the files that are new, or that have another time than before.
func (s fileStates) writtenSince(before fileStates) fileStates {
	written := maps.Clone(s)
	maps.DeleteFunc(written, func(path string, info fs.FileInfo) bool {
		return info == nil || before[path] != nil && before[path].ModTime().Equal(info.ModTime())
	})
	return written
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
		if !sleep(ctx, pause) {
			return nil, false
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

// watch reloads the present file once what a finished load has read of it changes.
func (v *viewer) watch(l *load) {
	v.watched = l.sources
	if v.overtaken > 0 && l.sources.equal(l.sources.again()) {
		v.overtaken = 0
	}
	v.onSave(l, l.sources, 0, v.reload)
}

// loadWatched loads the present file, and starts again if that is slow and the file is saved meanwhile, or a companion that the last
// load found. The patience doubles until a load ends up to date, so that pictures still come from a program that saves all the time.
func (v *viewer) loadWatched() {
	known := fileStates{}
	if _, sameFile := v.watched[input.OnDisk(v.path())]; sameFile && v.options.Watch {
		known = v.watched.again() // before the load can read them
	}
	l := v.cache.get(v.ctx, v.path(), true)
	v.wanted = l
	maps.Copy(known, l.before)
	v.onSave(l, known, firstPatience<<v.overtaken, func() {
		if !l.ended() {
			v.overtaken++
			v.reload()
		}
	})
}

// onSave replaces the watch with one that acts when the known files change, but not before the load is as old as patience.
func (v *viewer) onSave(l *load, known fileStates, patience time.Duration, act func()) {
	v.stopWatching()
	if !v.options.Watch || l.stream() {
		return
	}
	ctx, stop := context.WithCancel(v.ctx)
	v.stopWatching = stop
	v.spawn(func() {
		if !sleep(ctx, patience-time.Since(l.started)) {
			return
		}
		if _, changed := awaitChange(ctx, known, known.again); changed {
			v.post(func() {
				if ctx.Err() == nil {
					act()
				}
			})
		}
	})
}

// sleep reports false if ctx ends first.
func sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pause):
		return true
	}
}
