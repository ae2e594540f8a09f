package viewer

import (
	"context"
	"reflect"
	"time"

	"example.com/termrast/cmd/termrast/internal/input"
	"example.com/termrast/cmd/termrast/internal/viewport"
)

// progressPeriod is how often a load's progress is shown anew.
const progressPeriod = 100 * time.Millisecond

// path returns the file that the user is at. It is empty while a watched folder has none.
func (v *viewer) path() string {
	if len(v.paths) == 0 {
		return ""
	}
	return v.paths[v.index]
}

func (v *viewer) name() string {
	if len(v.paths) == 0 {
		return "no model yet"
	}
	return v.names[v.index]
}

// current reports whether the model on screen is that of the file that the user is at.
func (v *viewer) current() bool { return v.vp != nil && v.shown.path == v.path() }

// neighbour returns the index of the next file or the previous one. The list is a ring.
func (v *viewer) neighbour(forward bool) int {
	count := len(v.paths)
	if forward {
		return (v.index + 1) % count
	}
	return (v.index + count - 1) % count
}

func (v *viewer) browse(forward bool) {
	if len(v.paths) < 2 {
		v.notice = "no other file"
		return
	}
	v.forward, v.playingFiles = forward, false
	v.goTo(v.neighbour(forward))
}

// goTo opens a file that the user has asked for.
func (v *viewer) goTo(index int) {
	v.failure, v.steppedBack = nil, v.paths[index] != v.newest
	v.open(index)
}

// open goes to a file. What is on screen stays until it has loaded.
func (v *viewer) open(index int) {
	// The file just left stays loaded, to compare the two.
	v.cache.keepOnly(v.path(), v.paths[index])
	v.index = index
	_, v.numbered = v.inSequence(1)
	v.loadWatched()
}

func (v *viewer) reload() {
	if len(v.paths) > 0 {
		v.cache.drop(v.path())
		v.open(v.index)
	}
}

// fatal reports whether a load's failure leaves nothing to stay for: no model,
// no other file, and no file that could be saved again.
func (v *viewer) fatal(l *load) bool {
	mayChange := v.options.List != nil || v.overtaken > 0 || v.options.Watch && l.before[input.OnDisk(l.path)] != nil
	return l.err != nil && !v.everShown && len(v.paths) == 1 && !mayChange
}

// showLoaded shows the wanted file's model or its error, once it has loaded.
func (v *viewer) showLoaded() {
	l := v.wanted
	// Where the last model stays for comparison, one without its textures would only flicker.
	if l != nil && !v.current() && (v.vp == nil || !v.keepCamera) {
		if preview := l.preview.Load(); preview != nil {
			v.show(preview, false)
		}
	}
	if l == nil || !l.ended() || l.err != nil && v.quitting() {
		return
	}
	if v.fatal(l) && v.failure == nil {
		v.quit(l.err)
	}
	previewed := v.current() && v.shown.isPreview
	reloaded := v.current() && !previewed
	v.wanted, v.failure = nil, l.err
	switch {
	case l.err == nil:
		var warnings []string
		for _, warning := range l.vp.Warnings {
			warnings = append(warnings, "warning: "+warning)
		}
		v.log.set(l.path, warnings...)
		notice := v.notice
		v.show(l, reloaded || previewed)
		if previewed {
			v.notice = notice
		}
	case reloaded || v.playingFiles || l.path == v.newest: // the last good model stays
		v.log.set(l.path, l.err.Error())
		v.notice = ""
	default:
		v.log.set(l.path, l.err.Error())
		v.vp, v.shown, v.settings = nil, nil, new(*v.settings)
	}
	if v.everShown {
		v.log.setFailure(nil)
	} else {
		v.log.setFailure(l.err)
	}
	v.watch(l)
	if len(v.paths) > 1 && !reloaded && (v.newest == "" || v.steppedBack) {
		v.cache.get(v.ctx, v.paths[v.neighbour(v.forward)], false)
	}
	v.renewList()
	v.showNewest()
}

// show puts a model on screen with the look of the last one. If it is the same
// file again, the camera, the animation and the choice of parts carry on too.
func (v *viewer) show(l *load, reloaded bool) {
	old, vp := v.vp, l.vp
	if old == vp {
		return
	}
	look, own := *v.settings, vp.Settings
	look.Animation, look.Time, look.Camera, look.Parts = own.Animation, own.Time, own.Camera, own.Parts
	vp.Settings, vp.Ruler = look, viewport.Ruler{}
	vp.Settings.Section = carrySection(look.Section, vp, old != nil && (reloaded || v.keepCamera))
	if old != nil {
		vp.Ruler.Aiming, vp.Ruler.Aim = old.Ruler.Aiming, old.Ruler.Aim
	}
	v.leaveModel()
	v.modelCtx, v.leaveModel = context.WithCancel(v.ctx)
	v.vp, v.shown, v.settings = vp, l, &vp.Settings
	v.prepared, v.beforeIsolating, v.lastClick = false, nil, click{}

	if reloaded || old != nil && v.keepCamera {
		carryParts(old, vp)
	}
	if reloaded {
		if at := old.Moment(); old.Settings.Time != nil && at.Clip >= 0 && at.Clip < len(vp.File.Scene.Animations) {
			vp.Seek(at.Clip, at.Time)
		}
		v.notice = "reloaded " + time.Now().Format(time.TimeOnly)
	} else {
		v.playing = v.playing || look.Animation != "" && look.Time == nil
	}
	v.playing = v.playing && vp.Duration() > 0
	if v.playing {
		vp.Seek(vp.Clip(), vp.Moment().Time)
	}
	if v.everShown && (reloaded || v.keepCamera) {
		v.camera.outline = (*viewport.Viewport).Outline
		v.camera.arrive(vp)
		if section := &v.settings.Section; section.On && !look.Section.On { // the camera may have left the first view
			section.Axis = viewport.FacingAxis(v.camera.goal)
			v.settleSection()
		}
	} else {
		v.camera.reset(vp)
		v.walkFromFileCamera()
		v.camera.arrive(vp)
		v.settleSection()
	}
	v.everShown = true
}

// carryParts gives another version of a model the choice of parts of the old one, where it has them too.
func carryParts(old, vp *viewport.Viewport) {
	if filter, ok := vp.Parts.Carry(old.Parts, old.Settings.Parts); ok && !reflect.DeepEqual(filter, vp.Settings.Parts) {
		vp.SetFilter(filter)
	}
	if selected, emphasis := old.Selected(); selected != viewport.NoPart {
		if part, found := vp.Parts.Counterpart(old.Parts, selected); found {
			vp.Select(part, emphasis)
		}
	}
}
