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
	// lineBias is how far behind a surface a line still counts as on it.
	lineBias kernel.DepthScale
	cap      sectionCap

	instances []instance
	groups    []visibleGroup
	order     []uint64
	groupBins bins // nearest first
	// covered bounds the samples of all items.
	covered image.Rectangle

	strokes    []stroke
	strokeBins bins
	bounds     kernel.ScreenBounds
}

// pass is a sweep over what lies in a tile.
type pass uint8

const (
	opaquePass pass = 1 << iota
	pointPass
	maskPass
	blendPass
	linePass

	trianglePasses = opaquePass | maskPass | blendPass
)

// instance is an instance that may be in the picture.
type instance struct {
	source *scene.Instance
	mesh   *clusteredMesh
	view   kernel.View
	facing kernel.Facing
	pass   pass
	// size is the length in view space of a unit of the mesh.
	size float64
}

// visibleGroup is one of an actor's groups that may be in the picture.
type visibleGroup struct {
	group    *group
	bounds   screenBounds
	instance int32
}

// screenBounds is the samples that a box can cover, and the nearest depth in it.
type screenBounds struct {
	image.Rectangle
	depth float32
}

func screenBoundsAt(e *kernel.ScreenBounds, i int) screenBounds {
	return screenBounds{image.Rectangle{image.Pt(int(e.Left[i]), int(e.Top[i])), image.Pt(int(e.Right[i]), int(e.Bottom[i]))}, e.Depth[i]}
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
	f.lineBias = f.depthScale(1.5)
	apron := 0
	if opt.Mode == Wire || opt.Mode == Fill && opt.Edges {
		apron = min(int(f.lineWidth+0.5), maxApron)
	}
	f.grid = newGrid(dst.Rect.Size(), opt.Samples, apron)
	f.cap.begin(f, cam)
	f.cullInstances()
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

// cullInstances finds the groups that are in view and bins them, nearest first.
func (f *frame) cullInstances() {
	f.instances, f.groups, f.order, f.covered = f.instances[:0], f.groups[:0], f.order[:0], image.Rectangle{}
	for i, cm := range f.model.meshes {
		if i%4096 == 4095 && f.interrupted() {
			f.order = f.order[:0]
			break
		}
		a, before := f.newInstance(&f.model.Pose.Instances[i], cm), len(f.groups)
		for first := 0; first < len(cm.groups); first += kernel.MaxBoxes {
			f.cullGroups(&a, &cm.boxes[first/kernel.MaxBoxes], cm.groups[first:min(first+kernel.MaxBoxes, len(cm.groups))])
		}
		if len(f.groups) > before {
			f.instances = append(f.instances, a)
		}
	}
	slices.Sort(f.order)
	f.groupBins.reset(&f.grid)
	for _, key := range f.order {
		e := &f.groups[uint32(key)].bounds
		f.groupBins.add(&f.grid, int32(key), e.Min.Y, e.Max.Y)
		f.covered = f.covered.Union(e.Rectangle)
	}
}

func (f *frame) cullGroups(a *instance, boxes *kernel.Boxes, groups []group) {
	view, apron := a.view, f.grid.apron
	if f.cap.shows {
		view.Section = kernel.Linear{} // finding the cap takes what the section removes too
	}
	window := f.windowOf(image.Rect(0, 0, int(f.picture.Width), int(f.picture.Height)).Inset(-apron))
	kernel.FrustumCull(&f.bounds, boxes, &view, &window, len(groups))
	for i := range groups {
		if e := screenBoundsAt(&f.bounds, i); !e.Empty() {
			e.Rectangle = e.Sub(image.Pt(apron, apron))
			f.order = append(f.order, nearestFirst(e.depth, len(f.groups)))
			f.groups = append(f.groups, visibleGroup{&groups[i], e, int32(len(f.instances))})
		}
	}
}

func (f *frame) newInstance(source *scene.Instance, cm *clusteredMesh) instance {
	a := instance{source: source, mesh: cm, view: f.viewOf(cm.toWorld(source.World)), pass: opaquePass, size: stretch(source.World) * f.scale}
	// In one plane, a see-through surface beats a solid one, and a front beats a back.
	a.facing = kernel.Facing{Back: 1, FrontBias: 1, BackBias: 1 - 2*f.depthBias}
	if source.World.Det() < 0 {
		a.facing.Back = -1
	}
	if f.opt.CullBack {
		a.facing.Culled = a.facing.Back
	}
	switch {
	case cm.source.Kind == scene.Points || f.opt.Mode == Points:
		a.pass = pointPass
		a.view.Margin += float32(f.widestPoint(&a)+1) * kernel.Subpixels / 2
	case cm.source.Kind == scene.Lines:
		a.pass = linePass
		a.view.Margin += float32(f.lineWidth+1) * kernel.Subpixels
	case f.opt.Mode == Fill && f.opt.Shading != Normals && cm.material.transparent():
		if a.pass = blendPass; cm.material.source.AlphaMode == scene.Mask {
			a.pass = maskPass
		}
		a.facing.FrontBias += f.depthBias
		a.facing.BackBias += f.depthBias
	}
	return a
}
