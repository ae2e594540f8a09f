package rasterizer

import (
	"image"
	"slices"

	"example.com/termrast/internal/pixel"
	"example.com/termrast/rasterizer/internal/kernel"
)

// tile is one worker's memory, and the part of the picture that it is drawing.
// The kernels' arrays come first, which aligns them for vectors.
type tile struct {
	color    kernel.ColorBuffer
	vertices kernel.Vertices
	staged   kernel.Triangles
	setup    kernel.TriangleSetup
	bounds   kernel.ScreenBounds
	batch    batch
	staging  attributeStaging
	target   kernel.Target

	frame *frame
	post  *postProcess
	// pixels is the tile in the picture. samples is what it draws for them, in the picture's samples.
	pixels, samples image.Rectangle
	window          kernel.Window
	groups          []*visibleGroup // nearest first
	passes          pass            // that the items need

	// view and fill are for the cluster in hand.
	view kernel.View
	fill func(*kernel.Target, *kernel.TriangleSetup, int)
	// visibleTriangles holds the tag of each triangle that gained a sample, by its record, and visits their clusters.
	visibleTriangles []uint32
	clusters         []clusterRef
	planes           trianglePlanes
	queues           blockQueues
	// dithered is the number of samples that the batch is set up for.
	dithered int
	postRows []float32
}

// clusterRef is a cluster of an actor.
type clusterRef struct {
	instance *instance
	group    *group
	index    int
	// clip is whether any of its vertices may need clipping.
	clip bool
	// end is the index in tile.winners after its last triangle.
	end int
}

func (v *clusterRef) cluster() *cluster { return &v.group.clusters[v.index] }

func (v *clusterRef) indices() []uint32 {
	c := v.cluster()
	return v.group.indices[c.firstPrimitive:][:c.primitiveCount]
}

// position returns the place of one of the cluster's vertices in its shape.
func (v *clusterRef) position(vertex uint8) (x, y, z float32) {
	xs, ys, zs := v.group.coordinates(v.cluster())
	return xs[vertex], ys[vertex], zs[vertex]
}

// vertex returns the index of one of the cluster's vertices in its mesh.
func (v *clusterRef) vertex(vertex uint8) uint32 {
	return v.group.vertices[v.cluster().firstVertex+int32(vertex)]
}

func (t *tile) draw(index int) {
	f := t.frame
	t.moveTo(index)
	strokes := f.strokeBins[index/f.grid.columns]
	if len(t.groups) == 0 && len(strokes) == 0 {
		t.showBackground()
		return
	}
	t.clear()
	if f.cap.shows && t.passes&trianglePasses != 0 {
		t.drawCap()
	}
	t.drawOpaque()
	t.drawTransparent()
	if f.grid.apron > 0 {
		t.drawEdges()
	}
	t.traverse(linePass, occludedToo, (*tile).drawLines)
	for _, i := range strokes {
		t.drawStroke(&f.strokes[i])
	}
	t.resolve()
}

// moveTo places the tile and lists what reaches into it.
func (t *tile) moveTo(index int) {
	f := t.frame
	t.pixels = f.grid.pixels(index)
	t.samples = image.Rectangle{t.pixels.Min.Mul(f.grid.samples), t.pixels.Max.Mul(f.grid.samples)}.Inset(-f.grid.apron)
	t.samples.Max.X += -t.samples.Dx() & (kernel.Lanes - 1)
	t.window = f.windowOf(t.samples)
	t.groups, t.passes = t.groups[:0], 0
	for _, i := range f.groupBins[index/f.grid.columns] {
		if it := &f.groups[i]; it.bounds.Min.X < t.samples.Max.X && it.bounds.Max.X > t.samples.Min.X {
			t.groups = append(t.groups, it)
			t.passes |= f.instances[it.instance].pass
		}
	}
}

func (t *tile) size() int { return int(t.window.Width * t.window.Height) }

func (t *tile) clear() {
	t.clearLayer(&t.target.Opaque)
	pixel.Fill(t.color[:t.size()], pixel.Word(t.frame.opt.Background))
	t.target.Stride = t.window.Width
	if samples := t.frame.grid.samples; samples != t.dithered {
		t.batch.ditherFor(samples)
		t.dithered = samples
	}
}

func (t *tile) clearLayer(layer *kernel.Layer) {
	clear(layer.Depth[:t.size()])
	clear(layer.ID[:t.size()])
}

// occluded reports whether nothing in an extent of the tile can show.
func (t *tile) occluded(e screenBounds) bool {
	stride := int(t.window.Width)
	return !kernel.AnyVisible(&t.target.Opaque.Depth[e.Min.Y*stride+e.Min.X], stride, e.Dx(), e.Dy(), e.depth)
}

// traversal is how much of the model a sweep takes in.
type traversal uint8

const (
	unoccluded traversal = iota // what the opaque layer does not hide by then
	occludedToo
	sectionedToo // and what the section removes
)

// traverse calls draw for each cluster of the passes that lies in the tile, roughly nearest first.
func (t *tile) traverse(passes pass, wanted traversal, draw func(*tile, clusterRef)) {
	if t.passes&passes == 0 {
		return
	}
	for _, it := range t.groups {
		a := &t.frame.instances[it.instance]
		if a.pass&passes == 0 {
			continue
		}
		inTile := screenBounds{it.bounds.Intersect(t.samples).Sub(t.samples.Min), it.bounds.depth}
		if inTile.Empty() || wanted == unoccluded && t.occluded(inTile) {
			continue
		}
		if t.view = a.view; wanted == sectionedToo {
			t.view.Section = kernel.Linear{}
		}
		e, count := &t.bounds, 0
		kernel.FrustumCull(e, &it.group.boxes, &t.view, &t.window, len(it.group.clusters))
		var order [kernel.MaxBoxes]uint64
		for i := range it.group.clusters {
			if e.Left[i] < e.Right[i] && e.Top[i] < e.Bottom[i] {
				order[count] = nearestFirst(e.Depth[i], i)
				count++
			}
		}
		slices.Sort(order[:count])
		for k, key := range order[:count] {
			if k+1 < count {
				it.group.prefetch(int(uint32(order[k+1])))
			}
			if i := int(uint32(key)); wanted != unoccluded || !t.occluded(screenBoundsAt(e, i)) {
				draw(t, clusterRef{instance: a, group: it.group, index: i, clip: e.Clip[i] != 0})
			}
		}
	}
}

// project sets the tile's vertices to a cluster's.
func (t *tile) project(v *clusterRef) {
	c, g := v.cluster(), v.group
	xs, ys, zs := g.coordinates(c)
	kernel.Project(&t.vertices, xs, ys, zs, &t.view, &t.window, int(c.vertexCount))
	if v.clip {
		kernel.Classify(&t.vertices, xs, ys, zs, &t.view, &t.window, int(c.vertexCount))
	}
}
