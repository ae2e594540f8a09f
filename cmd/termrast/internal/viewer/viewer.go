package viewer

import (
	"cmp"
	"context"
	"image"
	"sync/atomic"
	"time"

	"example.com/termrast/cmd/termrast/internal/input"
	"example.com/termrast/cmd/termrast/internal/parts"
	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/terminal"
)

// host is what a viewer needs of the program about it. Any goroutine may call these.
type host struct {
	// spawn runs a function in the background, and post runs one as an event, with a frame after it.
	spawn, post func(func())
	quit        func(error)
	nextFormat  func()
	// eventWaiting reports whether something is worth giving up a refinement for.
	eventWaiting func() bool
}

// viewer is the state of the screen. It belongs to the worker, but for the fields that say otherwise.
type viewer struct {
	host
	options Options
	// ctx ends when the user quits.
	ctx    context.Context
	screen terminal.Screen

	// paths lists the files, and names holds what the status line calls them.
	paths, names []string
	cache        modelCache
	// index is the file that the user is at, and wanted its load, until that has been shown.
	index  int
	wanted *load
	// forward is the way that the user is browsing.
	forward bool
	// newest is the file of the watched folders that was written last. It is shown unless the user has steppedBack.
	newest      string
	steppedBack bool
	// numbered reports that the file is one of a sequence, playingFiles that this plays, and stepped when it last went on.
	numbered, playingFiles bool
	stepped                time.Time

	// vp is the model on screen, if any, and shown its load. While another file loads, they are the last file's.
	vp        *viewport.Viewport
	shown     *load
	everShown bool
	// stopWatching ends the watch on the present file, and watched holds the files of the last load that ended.
	stopWatching func()
	watched      fileStates
	// overtaken counts the loads that a save has cut short, since one last ended up to date.
	overtaken int
	// modelCtx ends, by leaveModel, once another model is shown. Prepared reports that picking has been prepared for, or is being.
	modelCtx   context.Context
	leaveModel func()
	prepared   bool
	// failure is why the file's latest load failed.
	failure error

	// settings are the viewport's. They outlive it, so that the next file looks the same.
	settings  *viewport.Settings
	camera    controller
	refiner   refiner
	help      helpPanel
	list      listPanel
	facts     factsPanel
	gait      gait
	colors    colorWork
	lastClick click
	usedMouse bool
	// beforeIsolating is the filter to go back to while the part that was isolated last is alone.
	beforeIsolating *parts.Filter
	isolated        int
	lastFrame       time.Time
	shots           screenshots
	tasks           tasks

	playing, inspecting, keepCamera bool
	// notice answers the last key, and stays until the next: a timer would wake an idle viewer.
	notice string

	// Any goroutine may use the rest. Activity names the work under way, and typing reports that letters are text.
	activity          atomic.Pointer[string]
	typing, printView atomic.Bool
	log               exitLog
}

func newViewer(options Options, h host) *viewer {
	v := &viewer{
		host: h, options: options, paths: options.Files, names: input.Labels(options.Files), forward: true,
		settings: new(options.Settings), keepCamera: options.KeepCamera || options.List != nil,
		stopWatching: func() {}, leaveModel: func() {},
		shots: screenshots{side: 2560}, tasks: tasks{spawn: h.spawn},
	}
	v.cache = modelCache{
		read: options.Read, members: options.Members, settings: options.Settings, tasks: &v.tasks, post: h.post, loads: map[string]*load{},
	}
	v.activity.Store(new("working"))
	v.printView.Store(options.PrintView)
	return v
}

// busy names the work that the status line shows if it is slow, until done is called.
func (v *viewer) busy(activity string) (done func()) {
	before := v.activity.Swap(&activity)
	return func() { v.activity.Store(before) }
}

// catchUp takes in a new screen and a finished load, so that a key typed ahead of the frame acts on them.
func (v *viewer) catchUp(screen terminal.Screen) {
	v.screen = screen
	v.camera.reshape(v.vp, aspect(screen))
	v.showLoaded()
}

// drawFrame answers a request for a frame.
func (v *viewer) drawFrame(f *frame) {
	defer v.busy("drawing")()
	v.catchUp(f.Screen)
	delay := time.Duration(0)
	if v.playingFiles {
		delay = v.playSequence()
	} else if v.wanted != nil {
		delay = progressPeriod
	}
	if v.vp != nil {
		v.holdRange()
	}
	v.measureColors()
	if !v.drawLegend(f) {
		return
	}
	side, room := v.sidePanel()
	if v.vp == nil {
		v.refiner.blank(f)
	} else {
		v.drawModel(f, room)
	}
	f.again = cmp.Or(delay, f.again)
	v.drawPanels(f, side)
	f.title, f.status = v.name(), v.status()
}

// drawModel moves the camera and the clip on, and draws the model clear of a panel of a size in cells.
func (v *viewer) drawModel(f *frame, panel image.Point) {
	start := time.Now()
	elapsed := start.Sub(v.lastFrame)
	if !v.refiner.moving { // time spent at rest is no part of a move
		elapsed = min(elapsed, time.Second/60)
	}
	turned, played := v.camera.advance(elapsed), v.play(elapsed)
	v.vp.Backdrop = viewport.TerminalBackdrop(f.Light, f.Blends)
	v.vp.Camera = v.camera.clearOf(v.vp, panelCorner(f.Screen, panel))
	v.inspect()
	v.refiner.textFirst = v.list.searchList != nil
	v.refiner.draw(f, v.vp, turned || played, v.quitting, func() bool { return v.quitting() || v.eventWaiting() })
	v.lastFrame, f.drawTime = start, time.Since(start)
	if f.picture == nil {
		return
	}
	v.labelAxes(f)
	if f.resting && f.again == 0 && !v.playingFiles && v.wanted == nil { // there is nothing better to do
		v.preparePicking()
	}
}

func (v *viewer) quitting() bool { return v.ctx.Err() != nil }

// aspect returns the picture's width over its height as it is shown.
func aspect(s terminal.Screen) float64 {
	return float64(max(s.Width, 1)) * s.PixelAspect / float64(max(s.Height, 1))
}
