package viewer

import (
	"errors"
	"slices"
	"time"

	"example.com/termrast/cmd/termrast/internal/stage"
	"example.com/termrast/format"
)

// progressPeriod is how often a load's progress is shown anew.
const progressPeriod = 100 * time.Millisecond

func (v *viewer) path() string { return v.shelf.paths[v.index] }

func (v *viewer) name() string { return v.names[v.index] }

// neighbour returns the index of the next file or the previous one. The list is a ring.
func (v *viewer) neighbour(forward bool) int {
	count := len(v.shelf.paths)
	if forward {
		return (v.index + 1) % count
	}
	return (v.index + count - 1) % count
}

func (v *viewer) browse(forward bool) {
	if len(v.shelf.paths) == 1 {
		v.notice = "no other file"
		return
	}
	v.forward, v.failure = forward, nil
	v.open(v.neighbour(forward))
}

// open goes to a file. What is on screen stays until it has loaded.
func (v *viewer) open(index int) {
	// The file just left stays loaded, to compare the two.
	v.shelf.keepOnly(v.index, index)
	v.index = index
	v.app.Title = v.name()
	v.watch() // before reading, so that no change falls between the two
	v.wanted = v.shelf.get(index)
	v.wanted.awaited.Store(true)
}

func (v *viewer) reload() {
	v.shelf.drop(v.index)
	v.open(v.index)
}

// watch follows the present file and the companions that it had when it last loaded, or that it failed on.
func (v *viewer) watch() {
	if v.watcher == nil {
		return
	}
	paths := []string{v.path()}
	if v.shown != nil && v.shown.index == v.index {
		paths = append(paths, v.stage.File.Paths...)
	}
	v.unwatched = v.watcher.follow(append(paths, v.failedOn...))
}

// watchFailure follows the companions that a load failed on. If any is new it tries again, as that may have come meanwhile.
func (v *viewer) watchFailure(err error) {
	failure, failed := errors.AsType[*format.Error](err)
	if !failed || v.watcher == nil {
		v.failedOn = nil
		return
	}
	known := len(v.failedOn)
	for _, path := range failure.Paths {
		if path != v.path() && !slices.Contains(v.failedOn, path) {
			v.failedOn = append(v.failedOn, path)
		}
	}
	if len(v.failedOn) > known {
		v.reload()
	}
}

// fatal reports whether a load's failure leaves nothing to stay for: no model,
// no other file, and no file that could be saved again.
func (v *viewer) fatal(l *load) bool {
	return l.err != nil && !v.everShown && len(v.shelf.paths) == 1 && (v.watcher == nil || l.before == nil)
}

// takeUp shows the wanted file's model or its error, once it has loaded.
func (v *viewer) takeUp() {
	l := v.wanted
	if l == nil || !l.ended() {
		return
	}
	if v.fatal(l) && v.failure == nil {
		v.app.Quit(l.err)
	}
	again := v.shown != nil && v.shown.index == l.index
	v.wanted, v.failure, v.remarks[l.index] = nil, l.err, nil
	switch {
	case l.err == nil:
		for _, warning := range l.stage.File.Warnings {
			v.remarks[l.index] = append(v.remarks[l.index], "warning: "+warning)
		}
		v.show(l, again)
		if v.watch(); v.watcher != nil && l.outdated() {
			v.reload()
		}
	case again: // the last good model stays
		v.remarks[l.index], v.notice = []string{l.err.Error()}, ""
	default:
		v.remarks[l.index] = []string{l.err.Error()}
		v.stage, v.shown, v.settings = nil, nil, new(*v.settings)
	}
	v.watchFailure(l.err)
	if len(v.shelf.paths) > 1 && !again {
		v.shelf.get(v.neighbour(v.forward))
	}
}

// show puts a model on screen with the look of the last one. If it is the same
// file again, the camera and the animation carry on too.
func (v *viewer) show(l *load, again bool) {
	old, s := v.stage, l.stage
	if old == s {
		return
	}
	look := *v.settings
	look.Animation, look.Time = s.Settings.Animation, s.Settings.Time
	s.Settings, s.Ruler = look, stage.Ruler{}
	if old != nil {
		s.Ruler.Aiming, s.Ruler.Aim = old.Ruler.Aiming, old.Ruler.Aim
	}
	v.stage, v.shown, v.settings = s, l, &s.Settings

	if !again {
		v.playing = v.playing || look.Animation != "" && look.Time == nil
	} else if at := old.Moment(); at.Clip >= 0 && at.Clip < len(s.File.Scene.Animations) {
		s.Seek(at.Clip, at.Time)
	}
	if v.playing = v.playing && s.Duration() > 0; v.playing {
		s.Seek(s.Clip(), s.Moment().Time)
	}
	if v.everShown && (again || v.keepCamera) {
		v.rig.arrive(s)
	} else {
		v.rig.reset(s)
		v.rig.arrive(s)
		v.settleSection()
	}
	if again {
		v.notice = "reloaded " + time.Now().Format(time.TimeOnly)
	}
	v.everShown = true
}
