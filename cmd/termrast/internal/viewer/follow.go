package viewer

import (
	"os"
	"slices"
	"time"

	"example.com/termrast/cmd/termrast/internal/input"
)

// follow takes the files of the watched folders, and does so again whenever any of them comes, goes or changes.
func (v *viewer) follow() {
	var paths []string
	scan := func() fileStates {
		paths = v.options.List(v.ctx)
		states := fileStates{}
		for _, path := range paths {
			states[path], _ = os.Stat(input.OnDisk(path)) // it may have gone again
		}
		return states
	}
	states := scan()
	newest := newestOf(paths, states)
	v.setFiles(paths, newest)
	v.spawn(func() {
		for {
			changed, running := awaitChange(v.ctx, states, scan)
			if !running {
				return
			}
			// A file that is moved or synced into the folder keeps its old time.
			if written := newestOf(paths, changed.writtenSince(states)); written != "" {
				newest = written
			} else if changed[newest] == nil {
				newest = newestOf(paths, changed)
			}
			states = changed
			listed, shown := paths, newest
			v.post(func() { v.setFiles(listed, shown) })
		}
	})
}

// newestOf returns the file that was written last or, of several, the last in order. It is empty if there is none.
func newestOf(paths []string, states fileStates) (newest string) {
	for _, path := range paths {
		if info := states[path]; info != nil && (newest == "" || !info.ModTime().Before(states[newest].ModTime())) {
			newest = path
		}
	}
	return newest
}

// setFiles takes a new list of files. One that has gone stays in it only while the user must stay at it.
func (v *viewer) setFiles(paths []string, newest string) {
	index := slices.Index(paths, v.path())
	switch {
	case index >= 0:
	case v.path() == "" || newest != "" && !v.steppedBack:
		v.log.set(v.path())
		v.failure, v.notice = nil, ""
	default:
		index = min(v.index, len(paths))
		paths = slices.Insert(slices.Clone(paths), index, v.path())
	}
	v.paths, v.names, v.index, v.newest = paths, input.Labels(paths), max(index, 0), newest
	if index < 0 && len(paths) > 0 {
		v.open(max(slices.Index(paths, newest), 0))
	}
	_, v.numbered = v.inSequence(1)
	v.showNewest()
	v.renewList()
}

// showNewest goes to the newest file, unless the user has stepped back. It lets a load
// finish first, so that the picture keeps up with a job that writes faster than files load.
func (v *viewer) showNewest() {
	if v.newest != "" && v.newest != v.path() && !v.steppedBack && !v.playingFiles && v.wanted == nil {
		v.failure = nil
		v.open(slices.Index(v.paths, v.newest))
	}
}

// goToLast goes to the newest file of a watched folder, or else to the last of the list.
func (v *viewer) goToLast() {
	v.playingFiles = false
	if i := slices.Index(v.paths, v.newest); i >= 0 {
		v.goTo(i)
	} else if len(v.paths) > 0 {
		v.goTo(len(v.paths) - 1)
	}
}

// sequencePeriod is the least time that each file of a sequence is shown.
const sequencePeriod = time.Second / 12

// inSequence returns the index of the next or the previous file whose name differs
// from the present one's only in its numbers, if at least three files are named so.
func (v *viewer) inSequence(step int) (index int, found bool) {
	if v.path() == "" {
		return 0, false
	}
	count, pattern, others := len(v.paths), input.SequenceName(v.path()), 0
	for i := 1; i < count && others < 2; i++ {
		other := (v.index + i*step + count) % count
		if input.SequenceName(v.paths[other]) != pattern {
			continue
		}
		if others == 0 {
			index = other
		}
		others++
	}
	return index, others == 2
}

// stepSequence goes to a neighbour in the sequence with the camera kept, and reports whether there is one.
func (v *viewer) stepSequence(step int) bool {
	index, found := v.inSequence(step)
	if found {
		v.keepCamera, v.forward, v.stepped = true, step > 0, time.Now()
		v.goTo(index)
		v.showLoaded()
	}
	return found
}

// playSequence goes to the next file once that is due, and returns the time until another is.
func (v *viewer) playSequence() time.Duration {
	if v.wanted == nil && time.Since(v.stepped) >= sequencePeriod {
		v.playingFiles = v.stepSequence(1)
	}
	v.refiner.sawEvent = true // a refinement would flicker
	if v.wanted != nil {
		return progressPeriod
	}
	return max(sequencePeriod-time.Since(v.stepped), time.Millisecond)
}
