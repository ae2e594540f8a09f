package rasterizer

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"slices"
	"sync/atomic"

	"example.com/termrast/camera"
	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
	"example.com/termrast/rasterizer/internal/kernel"
	"example.com/termrast/scene"
)

// frame is what all tiles of one picture read.
type frame struct {
	projection
	dst     *framebuffer.Buffer
	model   *Model
	opt     Options
	stopped atomic.Bool
	grid    grid
	// up is the height in the model, from 0 to 1.
	up geom.Plane
	// ink draws wires and lines that have no colour, lineWidth samples wide.
	ink       color.NRGBA
	lineWidth float64
	// slack is how far behind a surface a line still counts as on it.
	slack kernel.Relief
	cap   sectionCap

	actors  []actor
	items   []item
	order   []uint64
	itemsIn bins // nearest first
	// covered bounds the samples of all items.
	covered image.Rectangle

	strokes   []stroke
	strokesIn bins
	extents   kernel.Extents
}

// pass is a sweep over what lies in a tile.
type pass uint8

const (
	solidPass pass = 1 << iota
	pointPass
	maskPass
	blendPass
	linePass

	trianglePasses = solidPass | maskPass | blendPass
)

// actor is an instance that may be in the picture.
type actor struct {
	instance *scene.Instance
	shape    *shape
	view     kernel.View
	facing   kernel.Facing
	pass     pass
	// size is the length in view space of a unit of the mesh.
	size float64
}

// item is one of an actor's groups that may be in the picture.
type item struct {
	group  *group
	extent extent
	actor  int32
}

// extent is the samples that a box can cover, and the nearest depth in it.
type extent struct {
	image.Rectangle
	depth float32
}

func extentAt(e *kernel.Extents, i int) extent {
	return extent{image.Rectangle{image.Pt(int(e.Left[i]), int(e.Top[i])), image.Pt(int(e.Right[i]), int(e.Bottom[i]))}, e.Depth[i]}
}

// nearestFirst returns a key that sorts by depth, and then by index, which is its low half.
func nearestFirst(depth float32, index int) uint64 {
	return uint64(^math.Float32bits(depth))<<32 | uint64(index)
}

func (f *frame) begin(dst *framebuffer.Buffer, model *Model, cam camera.Camera, opt Options) {
	opt.Samples = min(max(opt.Samples, 1), MaxSamples)
	f.dst, f.model, f.opt = dst, model, opt
	f.stopped.Store(false)
	f.projection = newProjection(cam, model.bounds, dst.Width()*opt.Samples, dst.Height()*opt.Samples, dst.Aspect())
	f.section = geom.Plane{}
	if length := opt.Section.Normal.Len(); length > 0 {
		f.section = geom.Plane{Normal: opt.Section.Normal.Unit(), Offset: opt.Section.Offset / length}
	}
	f.up = heightIn(model.bounds, cam.Up)
	if f.ink = inkOnDark; opt.LightBackdrop {
		f.ink = inkOnLight
	}
	f.ink = cmp.Or(opt.Ink, f.ink)
	f.lineWidth = max(float64(opt.Samples)*max(math.Sqrt(float64(dst.Height())/500), 0.55), 1)
	f.slack = f.relief(1.5)
	apron := 0
	if opt.Mode == Wire || opt.Mode == Fill && opt.Edges {
		apron = min(int(f.lineWidth+0.5), maxApron)
	}
	f.grid = newGrid(dst.Rect.Max, opt.Samples, apron)
	f.cap.begin(f, cam)
	f.listItems()
	f.listStrokes()
}

func (f *frame) interrupted() bool {
	if stop := f.opt.Interrupted; stop != nil && !f.stopped.Load() && stop() {
		f.stopped.Store(true)
	}
	return f.stopped.Load()
}

// heightIn returns the plane whose Height runs from 0 to 1 over a box, along up.
func heightIn(bounds geom.Box, up geom.Vec3) geom.Plane {
	if up == (geom.Vec3{}) {
		up = geom.Y.Vec()
	}
	heights := bounds.Transformed(geom.Matrix{{up.X, up.Y, up.Z}})
	scale := 1 / max(heights.Size().X, 1e-30)
	return geom.Plane{Normal: up.Scale(scale), Offset: heights.Min.X * scale}
}

// listItems finds the groups that are in view and bins them, nearest first.
func (f *frame) listItems() {
	f.actors, f.items, f.order, f.covered = f.actors[:0], f.items[:0], f.order[:0], image.Rectangle{}
	for i, sh := range f.model.shapes {
		if i%4096 == 4095 && f.interrupted() {
			f.order = f.order[:0]
			break
		}
		a, before := f.newActor(&f.model.Pose.Instances[i], sh), len(f.items)
		for first := 0; first < len(sh.groups); first += kernel.MaxBoxes {
			f.listGroups(&a, &sh.boxes[first/kernel.MaxBoxes], sh.groups[first:min(first+kernel.MaxBoxes, len(sh.groups))])
		}
		if len(f.items) > before {
			f.actors = append(f.actors, a)
		}
	}
	slices.Sort(f.order)
	f.itemsIn.reset(&f.grid)
	for _, key := range f.order {
		e := &f.items[uint32(key)].extent
		f.itemsIn.add(&f.grid, int32(key), e.Min.Y, e.Max.Y)
		f.covered = f.covered.Union(e.Rectangle)
	}
}

func (f *frame) listGroups(a *actor, boxes *kernel.Boxes, groups []group) {
	view, apron := a.view, f.grid.apron
	if f.cap.shows {
		view.Cut = kernel.Linear{} // finding the cap takes what the section removes too
	}
	window := f.windowOf(image.Rect(0, 0, int(f.picture.Width), int(f.picture.Height)).Inset(-apron))
	kernel.Cull(&f.extents, boxes, &view, &window, len(groups))
	for i := range groups {
		if e := extentAt(&f.extents, i); !e.Empty() {
			e.Rectangle = e.Sub(image.Pt(apron, apron))
			f.order = append(f.order, nearestFirst(e.depth, len(f.items)))
			f.items = append(f.items, item{&groups[i], e, int32(len(f.actors))})
		}
	}
}

func (f *frame) newActor(instance *scene.Instance, sh *shape) actor {
	a := actor{instance: instance, shape: sh, view: f.viewOf(sh.placed(instance.World)), pass: solidPass, size: stretch(instance.World) * f.scale}
	// In one plane, a see-through surface beats a solid one, and a front beats a back.
	a.facing = kernel.Facing{Back: 1, FrontBias: 1, BackBias: 1 - 2*f.tieBreak}
	if instance.World.Det() < 0 {
		a.facing.Back = -1
	}
	if f.opt.CullBack {
		a.facing.Culled = a.facing.Back
	}
	switch {
	case sh.mesh.Kind == scene.Points || f.opt.Mode == Points:
		a.pass = pointPass
		a.view.Margin += float32(f.widestPoint(&a)+1) * kernel.Subpixels / 2
	case sh.mesh.Kind == scene.Lines:
		a.pass = linePass
		a.view.Margin += float32(f.lineWidth+1) * kernel.Subpixels
	case f.opt.Mode == Fill && f.opt.Shading != Normals && sh.look.seeThrough():
		if a.pass = blendPass; sh.look.material.AlphaMode == scene.Mask {
			a.pass = maskPass
		}
		a.facing.FrontBias += f.tieBreak
		a.facing.BackBias += f.tieBreak
	}
	return a
}
