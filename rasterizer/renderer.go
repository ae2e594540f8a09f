// Package rasterizer draws a scene into a framebuffer, on all CPUs.
//
// Prepare a scene once with [NewModel], then draw it with a [Renderer] as often
// as you like. A frame like the one before it allocates nothing.
package rasterizer

import (
	"runtime"

	"example.com/termrast/camera"
	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/parallel"
)

// maxWorkers bounds the memory for tiles. More would seldom find one to draw.
const maxWorkers = 64

// Renderer holds the memory that frames reuse. The zero value is ready. It
// draws one frame at a time, must not be copied, and needs no closing.
type Renderer struct {
	frame frame
	post  postProcess
	pool  parallel.Pool
	tiles []*tile // one for each worker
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
	r.pool.Start(workers)
	defer r.pool.Stop()
	if model != r.frame.model {
		r.forgetModel()
	}

	model.update(&r.pool)
	r.frame.begin(dst, model, cam, opt)
	r.post.begin(&r.frame)
	r.pool.Run(r.frame.grid.count(), (*tileJob)(r))
	r.pool.Run(r.post.bands(), (*postJob)(r))
	return !r.frame.stopped.Load()
}

// forgetModel drops the pointers that linger in reused memory, which would keep the last model alive.
func (r *Renderer) forgetModel() {
	wipe(r.frame.instances)
	wipe(r.frame.groups)
	for _, t := range r.tiles {
		if t != nil {
			wipe(t.groups)
			wipe(t.clusters)
			wipe(t.queues.materials)
			wipe(t.planes.materials)
			t.planes.only = nil
		}
	}
}

func wipe[T any](items []T) { clear(items[:cap(items)]) }

// tileOf returns a worker's tile, which it makes when it first needs one.
func (r *Renderer) tileOf(worker int) *tile {
	if r.tiles[worker] == nil {
		r.tiles[worker] = &tile{frame: &r.frame, post: &r.post}
	}
	return r.tiles[worker]
}

type (
	tileJob Renderer
	postJob Renderer
)

func (j *tileJob) Do(worker, index int) {
	if r := (*Renderer)(j); !r.frame.interrupted() {
		r.tileOf(worker).draw(index)
	}
}

func (j *postJob) Do(worker, band int) {
	if r := (*Renderer)(j); !r.frame.interrupted() {
		r.post.apply(band, &r.tileOf(worker).postRows)
	}
}
