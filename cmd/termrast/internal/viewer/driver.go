package viewer

// The driver keeps the terminal's loop responsive, however slow the model is. It hands every event and
// every frame to the worker, in order, and waits only briefly for a frame. A slow one is shown when it is
// done. Until then the last one stays, with a note in its status line, and quitting works at once.

import (
	"slices"
	"sync/atomic"
	"time"

	"example.com/termrast/framebuffer"
	"example.com/termrast/terminal"
)

const (
	// pollTime is the longest that the loop waits for a frame before it looks at its input again.
	pollTime = 25 * time.Millisecond
	// busyTime is how long a frame may take before the status line says so.
	busyTime = 300 * time.Millisecond
)

// frame is a request for a picture with its text, and the viewer's answer.
type frame struct {
	terminal.Screen
	// movingWidth and movingHeight are the picture's size if it is in motion.
	movingWidth, movingHeight int
	asked                     time.Time
	// legendRows is the number of rows between the picture and the status line. A frame that needs another sets it, and has no picture.
	legendRows int

	// done is closed once the fields below are set.
	done chan struct{}
	// picture is nil if the frame gave way to input.
	picture  *framebuffer.Buffer
	drawTime time.Duration
	resting  bool
	// again, unless it is zero, is the delay until the next frame at rest.
	again  time.Duration
	title  string
	labels []label
	status []segment
}

// driver joins a viewer to the terminal. Its methods run on the terminal's loop.
type driver struct {
	app    terminal.App
	worker worker
	viewer *viewer
	// pending is the frame that the worker owes, if any, and shown the last one that it drew.
	pending, shown *frame
	// stale reports an event that came after the pending frame was asked for.
	stale bool
	// listKeys counts the keys that open the list and have not been handled yet.
	listKeys atomic.Int32
}

func newDriver(options Options) *driver {
	d := &driver{shown: &frame{status: make([]segment, 1)}} // no name yet
	d.app = terminal.App{
		StatusRows: 1, Format: options.Format, Colors: options.Colors, CatchSuspend: true,
		Update: d.update, Key: d.key, Mouse: d.mouse,
	}
	d.worker.spawn = d.app.Go
	d.viewer = newViewer(options, host{
		spawn: d.app.Go,
		post:  func(event func()) { d.app.Post(func() { d.send(event) }) },
		quit:  d.app.Quit,
		nextFormat: func() {
			d.app.Post(func() {
				name := d.app.NextFormat().String()
				d.send(func() { d.viewer.notice = name })
			})
		},
		eventWaiting: func() bool { return d.app.InputWaiting() || d.worker.waiting() },
	})
	return d
}

// send gives the viewer an event.
func (d *driver) send(event func()) {
	screen := d.app.Screen()
	d.stale = true
	d.worker.do(func() {
		d.viewer.refiner.sawEvent = true
		d.viewer.catchUp(screen)
		event()
	})
}

func (d *driver) key(key terminal.Key) bool {
	switch key {
	case "ctrl+z", "ctrl+l":
		return false
	case terminal.KeyCtrlC:
		d.app.Quit(nil)
	case "q", "Q":
		// The order matters: the viewer starts typing before the count falls.
		if d.listKeys.Load() == 0 && !d.viewer.typing.Load() {
			d.viewer.printView.CompareAndSwap(false, key == "Q")
			d.app.Quit(nil)
		}
	case terminal.KeyTab:
		d.listKeys.Add(1)
		defer d.worker.do(func() { d.listKeys.Add(-1) })
	}
	d.send(func() { d.viewer.key(key) })
	return true
}

func (d *driver) mouse(m terminal.Mouse) {
	at := time.Now() // the worker may come to it much later
	d.send(func() { d.viewer.mouse(m, at) })
}

func (d *driver) update(f *terminal.Frame) error {
	if d.pending == nil {
		d.ask(f)
	}
	select {
	case <-d.pending.done:
		d.receive(f)
	case <-time.After(pollTime):
		d.showBusy(f)
	}
	return nil
}

func (d *driver) ask(f *terminal.Frame) {
	request := &frame{
		Screen: f.Screen, movingWidth: f.Picture.Width(), movingHeight: f.Picture.Height(), asked: time.Now(), done: make(chan struct{}),
		legendRows: d.app.StatusRows - 1,
	}
	d.pending, d.stale = request, false
	d.worker.do(func() {
		d.viewer.drawFrame(request)
		close(request.done)
	})
}

// receive shows the pending frame, which is done.
func (d *driver) receive(f *terminal.Frame) {
	answer := d.pending
	d.pending, d.app.StatusRows = nil, 1+answer.legendRows
	if answer.picture != nil {
		d.shown, d.app.Title = answer, answer.title
	}
	if answer.picture == nil || answer.Screen != f.Screen {
		f.Abandon()
		return
	}
	if answer.resting {
		f.Rest()
	}
	if answer.again > 0 && answer.resting {
		f.Again(answer.again)
	}
	if d.stale {
		f.Again(0)
	}
	if answer.drawTime > pollTime { // most of it was spent before this call
		f.DrawTime = answer.drawTime
	}
	present(f, answer, answer.status)
}

// showBusy shows the last frame again, if the pending one has taken long enough to be noticed.
func (d *driver) showBusy(f *terminal.Frame) {
	if time.Since(d.pending.asked) < busyTime {
		f.Abandon()
		return
	}
	present(f, d.shown, d.status())
}

// status returns the last frame's status line, and names the work that holds up the next.
func (d *driver) status() []segment {
	if d.pending == nil || time.Since(d.pending.asked) < busyTime {
		return d.shown.status
	}
	return slices.Insert(slices.Clone(d.shown.status), 1, busySegment(*d.viewer.activity.Load(), time.Since(d.pending.asked)))
}

// present copies a frame to the terminal's. Of one that was made for another screen, only the status line is left.
func present(f *terminal.Frame, from *frame, status []segment) {
	labels := statusLabels(f.Screen, status)
	if from.Screen == f.Screen {
		f.Picture, labels = from.picture, slices.Concat(from.labels, labels)
	}
	for _, l := range labels {
		f.Text(l.column, l.line, l.text, l.style)
	}
}
