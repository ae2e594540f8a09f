package rasterizer

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"sync/atomic"

	"example.com/termrast/camera"
	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
	"example.com/termrast/internal/kernel"
	"example.com/termrast/scene"
)

// frame is what all tiles of one picture read.
type frame struct {
	projection
	camera camera.Camera
	// toWorld turns a direction in view space.
	toWorld kernel.Basis
	dst     *framebuffer.Buffer
	// depthOnly is whether there is no picture. dst is then blank, which has a size and no pixels.
	depthOnly bool
	blank     framebuffer.Buffer
	models    []*Model
	// model sums up the models.
	model   contents
	lights  frameLights
	opt     Options
	stopped atomic.Bool
	grid    grid
	// gain is Options.Exposure as a factor.
	gain       float32
	plainColor kernel.LinearColor
	// ink draws wires and lines that have no colour, lineWidth samples wide.
	ink       color.NRGBA
	lineWidth float64
	// lineBias is how far behind a surface a line still counts as on it.
	lineBias kernel.DepthScale
	cap      sectionCap
	wires    wirePass
	shadows  shadowMap
	ground   groundMap
	// creased is whether Options.Edges has its creases to draw.
	creased bool

	// modelViews holds the view of each model's BVH over instances.
	modelViews   []kernel.View
	culler       culler
	subtrees     []subtree
	order, spare []uint64
	subtreeBins  bins // nearest first
	// covered bounds the samples of all that is in view.
	covered image.Rectangle

	strokes    []stroke
	strokeBins bins
}

// setOutput notes where the frame goes. Without a picture, it drops the options that only give colour.
func (f *frame) setOutput(dst *framebuffer.Buffer, cam camera.Camera, opt Options) {
	f.stopped.Store(false)
	f.depthOnly = dst == nil
	if f.depthOnly {
		f.blank = framebuffer.Buffer{}
		if target := opt.Target; target != nil {
			f.blank.Rect, f.blank.PixelAspect = image.Rect(0, 0, max(target.Width, 0), max(target.Height, 0)), target.PixelAspect
		}
		dst = &f.blank
		opt.Shading, opt.Samples, opt.Edges, opt.Lines = Unlit, 1, false, nil
		if opt.Mode == Wire {
			opt.Mode = Fill
		}
	}
	opt.Samples = min(max(opt.Samples, 1), MaxSamples)
	f.dst, f.opt = dst, opt
	if opt.Target != nil {
		opt.Target.begin(dst, cam, opt.Over)
	}
}

// begin works out all that tiles share, once the models are up to date.
func (f *frame) begin(cam camera.Camera) {
	dst, opt := f.dst, &f.opt
	f.model = contents{bounds: geom.EmptyBox()}
	for _, m := range f.models {
		f.model.add(&m.contents)
	}
	f.projection = newProjection(cam, f.model.bounds, dst.Width()*opt.Samples, dst.Height()*opt.Samples, dst.Aspect())
	if length := opt.Section.Normal.Len(); length > 0 {
		f.section = geom.Plane{Normal: opt.Section.Normal.Unit(), Offset: opt.Section.Offset / length}
	}
	f.camera, f.toWorld = cam, basis(scaling(f.scale).Mul(f.view.Inverse()))
	f.lights.set(opt.lights(), &f.view)
	f.gain, f.plainColor = float32(math.Exp2(opt.Exposure)), kernel.LinearColor{Color: linearOf(opt.PlainColor), Alpha: 1}
	f.ink = inkOnDark
	if opt.LightBackdrop {
		f.ink = inkOnLight
	}
	f.ink = cmp.Or(opt.Ink, f.ink)
	f.lineWidth = max(float64(opt.Samples)*max(math.Sqrt(float64(dst.Height())/500), 0.55), 1)
	f.lineBias = f.depthScale(1.5)
	apron := 0
	f.wires.begin(f)
	f.creased = opt.Mode == Fill && opt.Edges && f.await(creaseAnalysis)
	if opt.Mode == Wire {
		apron = f.wires.apron(opt.Samples)
	} else if opt.Mode == Fill && opt.Edges {
		apron = min(int(f.lineWidth+0.5), maxApron)
	}
	// A shadow map is fitted to what it shows, which fills it as a room fills a view from inside.
	filled := f.opt.trianglesOnly || !cam.Ortho && f.model.bounds.Contains(cam.Eye)
	f.grid = newGrid(dst.Rect.Size(), opt.Samples, apron, f.model.primitives[scene.Triangles], filled)
	f.cap.begin(f, cam)
	f.shadows.begin(f)
	f.ground.begin(f)
	f.binSubtrees()
	f.listStrokes()
}

// interrupted polls Options.Interrupted, until that has returned true once.
func (f *frame) interrupted() bool {
	if stop := f.opt.Interrupted; stop != nil && !f.stopped.Load() && stop() {
		f.stopped.Store(true)
	}
	return f.stopped.Load()
}
