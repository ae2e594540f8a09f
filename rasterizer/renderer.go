// Package rasterizer draws a scene into a framebuffer, on all CPUs.
//
// Prepare a scene once with [NewModel], then draw it with a [Renderer] as often
// as you like. Between frames, Model.Pose moves, hides and recolours its parts.
// A frame like the one before it allocates nothing.
//
// [Options] opens the pipeline: [Lights] sets the lighting, a [Shader] colours the
// surfaces, and a [Target] receives each pixel's depth and identity.
package rasterizer

// A frame is drawn in tiles, each by one worker from start to end, with a visibility buffer
// (Burns and Hunt, "The Visibility Buffer", JCGT 2013). The stages, in order, are:
//
//	shadowmap.go     depth passes from the key light, and from below for ground.go
//	culling.go       frustum and occlusion culling of a bounding volume hierarchy (bvh.go, traversal.go, bundles.go)
//	visibility.go    projection, clipping, triangle set-up, and the fill of depth and identity (onesample.go)
//	attributes.go    attribute planes, for the triangles that gained a sample
//	batching.go      sorting the visible samples by material
//	shade.go         textures, the Shader, shadows (shadow.go) and lighting, once for each sample
//	transparency.go  the same for masked and blended surfaces, in layers
//	splats.go        Gaussian splats, sorted and blended
//	points.go        points, from the levels of detail in cloud.go
//	resolve.go       averaging samples into pixels
//	wire.go          in wire mode, wires in place of shading
//	postprocess.go   SSAO, eye-dome lighting and depth steps, on the whole picture

import (
	"slices"

	"example.com/termrast/camera"
	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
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
	// These order the tiles where they are few, of which one may take much of a frame's time.
	schedule, depthSchedule parallel.Schedule
}

// Draw replaces every pixel of dst with the model as cam sees it. It returns
// false, and leaves dst partly drawn, if opt.Interrupted stopped it.
//
// With a nil dst, it draws only opt.Target, at the size that the Target has, and shades
// nothing. That is the way to a shadow map, or to what lies under the mouse.
func (r *Renderer) Draw(dst *framebuffer.Buffer, model *Model, cam camera.Camera, opt Options) bool {
	return r.DrawAll(dst, []*Model{model}, cam, opt)
}

// DrawAll is [Renderer.Draw] for several models, which hide and show through each other as the parts of one do.
func (r *Renderer) DrawAll(dst *framebuffer.Buffer, models []*Model, cam camera.Camera, opt Options) bool {
	f := &r.frame
	if !slices.Equal(models, f.models) {
		r.forgetModels()
		f.models = append(f.models[:0], models...)
	}
	f.setOutput(dst, cam, opt)
	if f.dst.Rect.Empty() {
		return true
	}
	workers := opt.Workers
	if workers <= 0 {
		workers = parallel.CPUs()
	}
	workers = min(workers, maxWorkers)
	for len(r.tiles) < workers {
		r.tiles = append(r.tiles, &tile{frame: f, post: &r.post})
	}
	r.pool.Start(workers)
	defer r.pool.Stop()

	for _, model := range f.models {
		if !model.update(&r.pool, f) {
			return false
		}
	}
	if !r.drawMaps(dst, cam, opt) {
		return false
	}
	r.drawTiles(cam)
	r.post.run(&r.pool, workers)
	shareCapacity(r.tiles[:workers])
	return !f.stopped.Load()
}

func (r *Renderer) drawTiles(cam camera.Camera) {
	r.frame.begin(cam)
	r.post.begin(&r.frame)
	switch count := r.frame.grid.count(); {
	case count > fewTiles:
		r.pool.Run(count, (*tileJob)(r))
	case r.frame.depthOnly:
		r.depthSchedule.Run(&r.pool, count, (*tileJob)(r))
	default:
		r.schedule.Run(&r.pool, count, (*tileJob)(r))
	}
}

// drawMaps runs the depth passes for a picture's shadows, and reports whether the frame goes on.
func (r *Renderer) drawMaps(dst *framebuffer.Buffer, cam camera.Camera, opt Options) bool {
	f := &r.frame
	f.shadows.on, f.ground.on = false, false
	shadows, ground := f.wantsShadows(), dst != nil && opt.Ground.Up != geom.Vec3{} && !opt.Over
	if !shadows && !ground {
		return true
	}
	ground = ground && f.ground.draw(r, dst, opt)
	shadows = shadows && !f.stopped.Load() && f.shadows.draw(r, dst, cam, opt)
	if f.stopped.Load() {
		return false
	}
	f.setOutput(dst, cam, opt)
	f.shadows.on, f.ground.on = shadows, ground
	return true
}

// drawDepths draws a Target of the frame's models, as a step towards its picture. It returns false if that is interrupted.
func (r *Renderer) drawDepths(target *Target, cam camera.Camera, opt Options) bool {
	if f := &r.frame; !f.stopped.Load() {
		opt.Target, opt.Over = target, false
		f.setOutput(nil, cam, opt)
		r.drawTiles(cam)
	}
	return !r.frame.stopped.Load()
}

// forgetModels drops the pointers that linger in reused memory, which would keep the last models alive.
func (r *Renderer) forgetModels() {
	wipe(r.frame.models)
	wipe(r.frame.subtrees)
	r.frame.culler.forget()
	r.frame.ground.drawn = groundKey{}
	for _, t := range r.tiles {
		t.forgetModels()
	}
}

func wipe[T any](items []T) { clear(items[:cap(items)]) }

type tileJob Renderer

func (j *tileJob) Do(worker, index int) {
	if !j.frame.interrupted() {
		j.tiles[worker].draw(index)
		j.tiles[worker].drawGround()
	}
}
