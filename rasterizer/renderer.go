// Package rasterizer draws a scene into a framebuffer, on all CPUs.
//
// Prepare a scene once with [NewModel], then draw it with a [Renderer] as often
// as you like. A frame like the one before it allocates nothing.
package rasterizer

import (
	"runtime"
	"sync/atomic"

	"example.com/termrast/camera"
	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/parallel"
)

// maxWorkers bounds the memory for tiles. More would seldom find one to draw.
const maxWorkers = 64

// Renderer holds the memory that frames reuse. The zero value is ready. It
// draws one frame at a time, must not be copied, and needs no closing.
type Renderer struct {
	frame   frame
	cues    depthCues
	crew    parallel.Crew
	tiles   []*tile // one for each worker
	stopped atomic.Bool
}

// Draw replaces every pixel of dst with the model as cam sees it. It returns
// false, and leaves dst partly drawn, if opt.Interrupted stopped it.
func (r *Renderer) Draw(dst *framebuffer.Buffer, model *Model, cam camera.Camera, opt Options) bool {
	if dst.Rect.Empty() {
		return true
	}
	workers := opt.Workers
	if workers <= 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	workers = min(workers, maxWorkers)
	for len(r.tiles) < workers {
		r.tiles = append(r.tiles, nil)
	}
	r.crew.Muster(workers)
	defer r.crew.Dismiss()
	r.stopped.Store(false)

	model.follow(&r.crew)
	r.frame.begin(dst, model, cam, opt)
	r.cues.begin(&r.frame)
	r.crew.Run(r.frame.grid.count(), (*tileJob)(r))
	r.crew.Run(r.cues.bands(), (*cueJob)(r))
	return !r.stopped.Load()
}

func (r *Renderer) interrupted() bool {
	if stop := r.frame.opt.Interrupted; stop != nil && !r.stopped.Load() && stop() {
		r.stopped.Store(true)
	}
	return r.stopped.Load()
}

// tileOf returns a worker's tile, which it makes when it first needs one.
func (r *Renderer) tileOf(worker int) *tile {
	if r.tiles[worker] == nil {
		r.tiles[worker] = &tile{frame: &r.frame, cues: &r.cues}
	}
	return r.tiles[worker]
}

type (
	tileJob Renderer
	cueJob  Renderer
)

func (j *tileJob) Do(worker, index int) {
	if r := (*Renderer)(j); !r.interrupted() {
		r.tileOf(worker).draw(index)
	}
}

func (j *cueJob) Do(worker, band int) {
	if r := (*Renderer)(j); !r.interrupted() {
		r.cues.apply(band, &r.tileOf(worker).shade)
	}
}
