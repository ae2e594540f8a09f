package rasterizer

import (
	"math"
	"slices"
	"sync/atomic"

	"example.com/termrast/geom"
	"example.com/termrast/internal/pixel"
	"example.com/termrast/rasterizer/internal/kernel"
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
	// simple is whether the models have few enough triangles to show their hidden edges.
	simple bool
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
	w.simple = f.model.primitives[scene.Triangles] < 100+f.dst.Width()*f.dst.Height()/400
	w.fromOutside = f.section.Normal == (geom.Vec3{}) && (f.camera.Ortho || !f.model.bounds.Contains(f.camera.Eye))
	height := float64(f.dst.Height())
	w.width = min(max(math.Sqrt(height/1100), 1), wirePad-1)
	w.clearance, w.spacing = 3.7*w.width, 6.5*math.Pow(max(height/46, 1), 0.24)
	// Antialiasing would blur a picture of a few large pixels, so it is steeper there.
	sharpness := min(max(160/height+0.7, 1), 3)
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

// clusterWires holds a cluster's ranked edges.
type clusterWires struct {
	edges []wireEdge
	// cells holds each triangle's cell size, and typicalCell is their geometric mean.
	cells                                   []wireframe.Length
	typicalCell, mostClearance, mostFeature wireframe.Length
	// contoursFrom is the clearance past which some triangle keeps neither its own edges nor a network of loops.
	contoursFrom wireframe.Length
}

type wireEdge struct {
	wireframe.Edge
	from, to uint8
}

// meshWires holds a mesh's ranked edges.
type meshWires struct {
	wires       map[*cluster]*clusterWires
	typicalCell wireframe.Length
	solid       bool
}

func (m *clusteredMesh) rankEdges() {
	ranks := wireframe.Rank(m.source, m.bounds.Size().Len())
	m.edges.meshWires = meshWires{map[*cluster]*clusterWires{}, ranks.TypicalCell, ranks.Solid}
	edges, cells := make([]wireEdge, 0, len(ranks.Edges)/2), make([]wireframe.Length, 0, len(ranks.Cells))
	for g := range m.groups {
		for i := range m.groups[g].clusters {
			v := clusterRef{group: &m.groups[g], index: i}
			w, firstEdge, firstCell, sum := new(clusterWires), len(edges), len(cells), 0
			for j, packed := range v.indices() {
				triangle := v.group.primitives[int(v.cluster().firstPrimitive)+j]
				for k, e := range ranks.Edges[3*int(triangle):][:3] {
					if e.Clearance > 0 {
						edges = append(edges, wireEdge{e, corner(packed, k), corner(packed, (k+1)%3)})
						w.mostClearance, w.mostFeature = max(w.mostClearance, e.Clearance), max(w.mostFeature, e.Feature)
					}
				}
				cells = append(cells, ranks.Cells[triangle])
				sum += int(ranks.Cells[triangle])
			}
			w.edges, w.cells = edges[firstEdge:], cells[firstCell:]
			w.typicalCell, w.contoursFrom = wireframe.Length(sum/len(w.cells)), max(slices.Min(w.cells), ranks.Loops)
			m.edges.wires[v.cluster()] = w
		}
	}
}

// drawWires draws the tile's wires into the picture, over whatever its samples show.
func (t *tile) drawWires() {
	f := t.frame
	resolved := f.opt.Over || f.opt.Target != nil || t.passes&pointPass != 0 || t.post.active()
	if resolved {
		t.resolve()
	}
	lazily(&t.wires).begin(t)
	t.traverse(opaquePass, occludedToo, (*tile).drawClusterWires)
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

func (t *tile) drawClusterWires(v *clusterRef) {
	f, pen := t.frame, wirePen{tile: t, cluster: v}
	if t.wires.instance != v.instance.source {
		t.wires.tinted = t.wires.tinted || f.tints(v.instance)
		t.wires.set(f, v.instance)
	}
	pixelLength, octave := t.wires.pixelLength, depthOctave(f, v.bounds.depth)
	clearance := float32(f.wires.clearance * pixelLength / octave)
	least := wireframe.LengthOf(clearance)
	bounds := v.bounds
	bounds.depth += f.wires.bias.Unit(bounds.depth)
	occluded := t.occluded(bounds)

	w, frontOnly := &clusterWires{}, v.instance.facing.Culled != 0
	if f.wires.ranked {
		w = v.instance.mesh.edges.wires[v.cluster()]
		frontOnly = frontOnly || v.instance.mesh.edges.solid && f.wires.fromOutside
		pen.drawEdges(w, clearance, occluded)
	}
	if occluded {
		return
	}
	if w.typicalCell < least && !f.wires.sparse.Load() {
		f.wires.sparse.Store(true)
	}
	if w.contoursFrom < least {
		pen.drawContours(roundSpacing(f.wires.spacing*pixelLength)/octave, w.cells, least, frontOnly)
	}
	if v.clip && f.section.Normal != (geom.Vec3{}) {
		pen.drawSectionLine()
	}
}

// drawEdges draws those of a cluster's edges that have a clearance.
func (p *wirePen) drawEdges(w *clusterWires, clearance float32, occluded bool) {
	f, least, leastHidden := p.tile.frame, wireframe.LengthOf(clearance), wireframe.LengthOf(hiddenFeature*clearance)
	whole := w.typicalCell >= least
	allHidden := whole && f.wires.simple && p.cluster.instance.mesh.edges.typicalCell >= wireframe.LengthOf(hiddenCell*clearance)
	if f.opt.Cull == CullBack {
		allHidden, leastHidden = false, math.MaxUint16
	}
	if w.mostClearance < least || occluded && !allHidden && w.mostFeature < leastHidden {
		return
	}
	p.prepare()
	for _, e := range w.edges {
		hiddenToo := allHidden || e.Feature >= leastHidden
		if e.Clearance < least || occluded && !hiddenToo {
			continue
		}
		if misses(&p.tile.wires.vertices, e.from, e.to, e.to) && !p.clipped(e.from, e.to, e.to) {
			continue
		}
		style := plainWire
		if e.Feature >= least || e.Feature > 0 && whole {
			style = featureWire
		} else if e.Flat {
			style = flatWire
		}
		p.draw(edgePoint{from: e.from, to: e.from}, edgePoint{from: e.to, to: e.to}, style, hiddenToo)
	}
}

// depthOctave returns the power of two by which things at a depth look larger than at the camera's target.
// It is 1 over a range that holds all of a model that the camera frames and turns about.
func depthOctave(f *frame, depth float32) float64 {
	scale := min(float64(f.terms.Perspective*depth+f.terms.Ortho), 1<<10)
	if scale < 1 {
		scale = min(max(1.5*scale, 0x1p-20), 1)
	}
	return math.Float64frombits(math.Float64bits(scale) &^ (1<<52 - 1))
}

// instanceScale relates the lengths in an instance's undeformed mesh to the picture.
type instanceScale struct {
	instance *scene.Instance
	// pixelLength is the length that a pixel spans at the camera's target. axisScales
	// corrects it for each axis, where the instance is stretched more along some.
	pixelLength float64
	axisScales  [3]float64
}

func (s *instanceScale) set(f *frame, in *instance) {
	s.instance = in.source
	s.pixelLength = float64(f.grid.samples) / f.samplesAcross(in.size*deformedScale(in), 1)
	for axis := range s.axisScales {
		s.axisScales[axis] = stretch(in.source.World) / in.source.World.Column(axis).Len()
	}
}

// deformedScale returns how much a skin scales its mesh, as one that is bound in other units does.
// It is the median over a few edges, to an eighth of an octave, which bending does not change.
func deformedScale(in *instance) float64 {
	if !in.source.Deformed {
		return 1
	}
	var ratios [15]float64
	mesh, posed := in.mesh.source, in.source.Positions
	for i := range ratios {
		ends := mesh.Indices[mesh.Count()*i/len(ratios)*3:]
		ratios[i] = posed[ends[0]].Sub(posed[ends[1]]).Len() / mesh.Positions[ends[0]].Sub(mesh.Positions[ends[1]]).Len()
	}
	slices.Sort(ratios[:])
	if median := ratios[len(ratios)/2]; median > 0 && median < math.MaxFloat32 {
		return math.Exp2(math.Round(8*math.Log2(median)) / 8)
	}
	return 1
}
