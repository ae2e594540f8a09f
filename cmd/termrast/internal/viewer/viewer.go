package viewer

import (
	"time"

	"example.com/termrast/cmd/termrast/internal/stage"
	"example.com/termrast/terminal"
)

// viewer is the state of the screen.
type viewer struct {
	app     terminal.App
	shelf   shelf
	watcher *watcher // nil without --watch
	// failedOn lists the companions that loads have looked at and failed since the last good one.
	failedOn []string
	shots    screenshots

	// names holds what the status line calls each file.
	names []string
	// index is the file that the user is at, and wanted its load, until that has been taken up.
	index  int
	wanted *load
	// forward is the way that the user is browsing.
	forward bool
	// stage is the model on screen, if any, and shown its load. While another file loads, they are the last file's.
	stage     *stage.Stage
	shown     *load
	everShown bool
	// failure is why the file's latest load failed, and unwatched why its changes would be missed.
	failure, unwatched error
	// remarks holds each file's latest error or warnings.
	remarks [][]string

	// settings are the stage's. They outlive it, so that the next file looks the same.
	settings *stage.Settings
	rig      rig
	painter  painter
	help     helpPanel

	playing, factsOpen, inspecting, watching, keepCamera, printView bool
	// notice answers the last key, and stays until the next: a timer would wake an idle viewer.
	notice string
}

func newViewer(paths []string, read reader, opt Options) *viewer {
	v := &viewer{
		names: stage.Labels(paths), forward: true, remarks: make([][]string, len(paths)), settings: &opt.Settings,
		watching: opt.Watch, keepCamera: opt.KeepCamera, printView: opt.PrintView,
	}
	v.app = terminal.App{
		StatusRows: 1, Format: opt.Format, Colors: opt.Colors,
		Update: v.update, Key: v.key, Mouse: v.mouse,
	}
	v.painter.interrupted = v.app.InputWaiting
	v.shelf = newShelf(paths, read, opt.Settings, v.app.Go, func(l *load) {
		if l.awaited.Load() {
			v.post(func() {})
		}
	})
	return v
}

// post runs f on the loop. Any goroutine may call it.
func (v *viewer) post(f func()) {
	v.app.Post(func() {
		v.painter.stirred = true
		f()
	})
}

// catchUp takes in a new screen and a finished load, so that a key typed ahead of the frame acts on them.
func (v *viewer) catchUp() {
	v.rig.reshape(v.stage, aspect(v.app.Screen()))
	v.takeUp()
}

func (v *viewer) update(f *terminal.Frame) error {
	v.catchUp()
	if v.stage == nil {
		v.painter.blank(f)
	} else {
		v.stage.Backdrop = stage.Known(f.Light)
		elapsed := f.Elapsed
		if !v.painter.moving { // time spent at rest is no part of a move
			elapsed = min(elapsed, time.Second/60)
		}
		turned, played := v.rig.advance(elapsed), v.play(elapsed)
		v.stage.Camera = v.rig.clearOf(v.stage, v.factsCorner(f.Screen))
		v.inspect()
		v.painter.paint(f, v.stage, turned || played)
		v.labelAxes(f)
	}
	if v.wanted != nil {
		f.Again(progressPeriod)
	}
	v.drawPanels(f)
	v.drawStatus(f)
	return nil
}

// aspect returns the picture's width over its height as it is shown.
func aspect(s terminal.Screen) float64 {
	return float64(max(s.Width, 1)) * s.PixelAspect / float64(max(s.Height, 1))
}
