package viewport

import (
	"image/color"

	"example.com/termrast/framebuffer"
	"example.com/termrast/rasterizer"
)

// Quality is how much work goes into a picture.
type Quality uint8

// The qualities, from the quickest.
const (
	Moving Quality = iota // for frames that the next one replaces
	Sharp                 // a quick first refinement, with faint shadows
	Final                 // more samples, shadows and ambient occlusion
)

// sampling is the work that a quality stands for.
type sampling struct {
	samples   int
	occlusion bool
	shadows   float64
	// draft does not wait for the analysis of edges.
	draft bool
}

func (vp *Viewport) sampling(dst *framebuffer.Buffer, q Quality) sampling {
	const textPixels, largePixels = 200_000, 9_000_000
	samples := [...]int{Moving: 1, Sharp: 2, Final: 2}
	pixels, aa := dst.Width()*dst.Height(), vp.Settings.AA
	switch {
	case aa > 0:
		samples = [...]int{aa, aa, aa}
	case vp.drawsOnly(vp.showsSplats): // which are filtered already
		if pixels <= textPixels {
			samples[Moving] = 2
		}
	case pixels <= textPixels:
		samples = [...]int{Moving: 2, Sharp: 2, Final: 4}
	case pixels <= largePixels && !vp.drawsOnly(isPoints):
		samples[Final] = 3
	}
	lines := vp.Settings.Mode == rasterizer.Wire || vp.Settings.Edges
	// Shadows come in two steps, so that the picture does not jump.
	shadows := [...]float64{Sharp: 0.5, Final: 1}[q]
	if aa == 1 || vp.Settings.Mode != rasterizer.Fill {
		shadows = 0
	}
	return sampling{samples[q], q == Final && aa != 1, shadows, q == Moving && lines}
}

// Refine returns the next quality that gives a better picture than q, if there is one.
func (vp *Viewport) Refine(dst *framebuffer.Buffer, q Quality) (Quality, bool) {
	for next := q + 1; next <= Final; next++ {
		if vp.sampling(dst, next) != vp.sampling(dst, q) {
			return next, true
		}
	}
	return q, false
}

// Draw replaces every pixel of dst. It returns false, and leaves dst partly
// drawn, if Interrupted stopped it. A steady frame allocates nothing.
func (vp *Viewport) Draw(dst *framebuffer.Buffer, q Quality) bool {
	set, sampling := &vp.Settings, vp.sampling(dst, q)
	options := rasterizer.Options{
		Mode:          set.Mode,
		Shading:       set.Shading.base(),
		PlainColor:    color.NRGBA(set.PlainColor),
		Exposure:      set.Exposure,
		Cull:          set.Cull,
		Samples:       sampling.samples,
		Background:    set.Background,
		LightBackdrop: vp.backdrop() == light,
		Ink:           vp.backdrop().ink(),
		NoTextures:    set.NoTextures,
		PointSize:     set.PointSize,
		Edges:         set.Edges,
		Occlusion:     sampling.occlusion,
		Lights:        vp.lights(),
		Shadows:       sampling.shadows,
		Ground:        vp.ground(),
		DepthSteps:    set.AA != 1,
		Draft:         sampling.draft,
		Section:       vp.Plane(),
		Lines:         vp.overlays(dst),
		Interrupted:   vp.Interrupted,
	}
	models := vp.paint(&options)
	return vp.renderer.DrawAll(dst, models, vp.Camera, options) && vp.drawHighlight(dst, options)
}

// DrawOnce draws a final picture, and lets go of the memory that another would reuse.
func (vp *Viewport) DrawOnce(dst *framebuffer.Buffer) {
	vp.Draw(dst, Final)
	vp.renderer, vp.cut = rasterizer.Renderer{}, volumeCut{}
}

// Sparse reports whether the last picture showed a sparser network of wires than the mesh has.
func (vp *Viewport) Sparse() bool { return vp.Settings.Mode == rasterizer.Wire && vp.renderer.Sparse() }

func (vp *Viewport) overlays(dst *framebuffer.Buffer) []rasterizer.Line {
	o := newOverlay(vp.lines[:0], vp.Camera, dst)
	if vp.Settings.Grid {
		vp.Grid().draw(&o, vp.backdrop())
	}
	drawBed(&o, vp.bed())
	if vp.Settings.Faults {
		vp.drawFaults(&o)
	}
	if vp.Settings.Axes {
		drawAxes(&o)
	}
	vp.Ruler.draw(&o)
	vp.lines = o.lines
	return vp.lines
}
