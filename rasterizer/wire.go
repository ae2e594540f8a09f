package rasterizer

import (
	"math"
	"sync/atomic"

	"example.com/termrast/geom"
	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/pixel"
	"example.com/termrast/rasterizer/internal/wireframe"
	"example.com/termrast/scene"
)

// Wire mode is a hidden-line drawing. A tile fills its depths and shades nothing. It then strokes, against them:
//
//   - the mesh's edges that stand a few pixels apart at this scale, as package wireframe ranks them;
//   - contours, over polygons that are too small to draw and have no edge loops to keep (contours.go).
//
// Silhouettes come from the depths (wirecanvas.go). What is drawn depends on the scale alone, never on the
// direction of view, so the network does not change as the model turns.

// wirePass is what all tiles know of a frame's wires.
type wirePass struct {
	// ranked is whether the meshes' edges are ready. Until they are, contours cover everything.
	ranked bool
	// Hidden edges are drawn only on models with few triangles for the picture's size, where they are no clutter.
	// hiddenEdges is whether all may be, and hiddenFeatures whether the major features may.
	hiddenEdges, hiddenFeatures bool
	// fromOutside is whether the eye sees no solid from within.
	fromOutside bool
	// The width of a wire, the least clearance of an edge and the spacing of contours are in pixels.
	width, clearance, spacing float64
	profile                   wireProfile
	// bias is how far behind a surface a wire still counts as on it.
	bias kernel.DepthScale
	// margin is how far a wire reaches from its middle, in subpixels.
	margin  float32
	palette kernel.WirePalette
	sparse  atomic.Bool
}

// A hidden edge needs this many times the room of a visible one: in its cells, or else as a feature.
const hiddenCell, hiddenFeature = 2.5, 8

func (w *wirePass) begin(f *frame) {
	w.sparse.Store(false)
	w.margin = 0
	if f.opt.Mode != Wire {
		return
	}
	w.ranked = f.await(wireAnalysis)
	triangles, pixels := f.model.primitives[scene.Triangles], f.dst.Width()*f.dst.Height()
	w.hiddenEdges = f.opt.Cull != CullBack && triangles < 100+pixels/400
	w.hiddenFeatures = f.opt.Cull != CullBack && triangles < 500+pixels/25
	w.fromOutside = f.section.Normal == (geom.Vec3{}) && (f.camera.Ortho || !f.model.bounds.Contains(f.camera.Eye))
	height := float64(f.dst.Height())
	w.width = min(max(math.Sqrt(height/1100), 1), wirePad-1)
	w.clearance, w.spacing = 3.7*w.width, 6.5*math.Pow(max(height/46, 1), 0.24)
	// Antialiasing would blur a picture of a few large pixels, so it is steeper there.
	sharpness := min(max(190/height+0.7, 1), 4.5)
	w.profile.set(w.width, sharpness)
	w.margin = (w.profile.reach + 2*wireShift) * float32(f.opt.Samples) * kernel.Subpixels
	w.bias = f.depthScale(0.8 * float64(f.opt.Samples))
	w.palette = kernel.WirePalette{Ink: pixel.Solid(f.ink), Sharpness: float32(sharpness)}
	// Wires dim towards an opaque colour, since a terminal may show a pixel either whole or not at all.
	switch f.ink {
	case inkOnDark:
		w.palette.Dim = 0xff000000
	case inkOnLight:
		w.palette.Dim = 0xffffffff
	}
}

// apron returns how many samples a silhouette reaches from the step in depth that it marks.
func (w *wirePass) apron(samples int) int {
	return min(max(int(w.width/2*float64(samples)+0.4), 1), maxApron)
}

// Sparse reports whether the last frame was in Wire mode and drew, anywhere, a sparser network than the mesh's own edges.
func (r *Renderer) Sparse() bool { return r.frame.wires.sparse.Load() }

// drawWires draws the tile's wires into the picture, over whatever its samples show.
func (t *tile) drawWires() {
	f := t.frame
	resolved := f.opt.Over || f.opt.Target != nil || t.passes&pointPass != 0 || t.post.active()
	if resolved {
		t.resolve()
	}
	lazily(&t.wires).begin(t)
	wanted := unoccluded
	if f.wires.hiddenFeatures {
		wanted = occludedToo
	}
	t.walk.filter = (*tile).mayHaveWires
	t.traverse(opaquePass, wanted, (*tile).drawClusterWires)
	t.walk.filter = nil
	t.wires.compose(t, resolved)
}

// reloadPixels sets each sample to its pixel, so that lines can be drawn over the wires.
func (t *tile) reloadPixels() {
	g, stride := &t.frame.grid, int(t.window.Width)
	for y := range t.pixels.Dy() {
		first := t.color[(y*g.samples+g.apron)*stride+g.apron:][:t.pixels.Dx()*g.samples]
		for x, word := range t.row(t.pixels.Min.Y + y) {
			for i := range g.samples {
				first[x*g.samples+i] = word
			}
		}
		for i := 1; i < g.samples; i++ {
			copy(t.color[(y*g.samples+g.apron+i)*stride+g.apron:], first)
		}
	}
}

// mayHaveWires reports whether drawClusterWires has anything to do. It reads none of the cluster's
// vertices, and is false for most clusters of a dense mesh.
func (t *tile) mayHaveWires(v *clusterRef) bool {
	s := &t.wires.ahead
	w := s.wiresOf(t, v)
	return w.mostClearance >= s.least || v.clip || w.typicalCell < s.least && !t.frame.wires.sparse.Load() ||
		w.contoursFrom < s.least && s.contours && (v.cutBy(&s.slicings, 0) || v.cutBy(&s.slicings, 1) || v.cutBy(&s.slicings, 2))
}

func (t *tile) drawClusterWires(v *clusterRef) {
	f, pen, s := t.frame, wirePen{tile: t, cluster: v}, &t.wires.scale
	w := s.wiresOf(t, v)
	bounds := v.bounds
	bounds.depth += f.wires.bias.Unit(bounds.depth)
	occluded := f.wires.hiddenFeatures && t.occluded(bounds)

	frontOnly := v.instance.facing.Culled != 0
	if f.wires.ranked {
		frontOnly = frontOnly || v.instance.mesh.edges.solid && f.wires.fromOutside
		pen.drawEdges(w, s, occluded)
	}
	if occluded {
		return
	}
	if w.typicalCell < s.least && !f.wires.sparse.Load() {
		f.wires.sparse.Store(true)
	}
	if w.contoursFrom < s.least && s.contours {
		pen.drawContours(&s.slicings, w.faces, s.least, frontOnly)
	}
	if v.clip && f.section.Normal != (geom.Vec3{}) {
		pen.drawSectionLine()
	}
}

// drawEdges draws those of a cluster's edges that have a clearance.
func (p *wirePen) drawEdges(w *clusterWires, s *wireScale, occluded bool) {
	f, least, leastHidden := p.tile.frame, s.least, wireframe.LengthOf(hiddenFeature*s.clearance)
	allHidden := f.wires.hiddenEdges && w.typicalCell >= least &&
		p.cluster.instance.mesh.edges.typicalCell >= wireframe.LengthOf(hiddenCell*s.clearance)
	if !f.wires.hiddenFeatures {
		leastHidden = math.MaxUint16
	}
	if w.mostClearance < least || occluded && !allHidden && w.mostFeature < leastHidden {
		return
	}
	p.prepare()
	for _, e := range w.edges {
		if e.Clearance < least {
			break
		}
		hiddenToo := allHidden || e.Feature >= leastHidden
		if occluded && !hiddenToo {
			continue
		}
		if p.tile.wires.vertices.Misses(uint32(e.from), uint32(e.to), uint32(e.to)) && !p.clipped(e.from, e.to, e.to) {
			continue
		}
		style := plainWire
		if e.Feature >= least {
			style = featureWire
		} else if e.Flat {
			style = flatWire
		}
		p.draw(edgePoint{from: e.from, to: e.from}, edgePoint{from: e.to, to: e.to}, style, hiddenToo)
	}
}
