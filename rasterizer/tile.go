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
	color    kernel.Canvas
	vertices kernel.Vertices
	staged   kernel.Triangles
	patches  kernel.Patches
	extents  kernel.Extents
	batch    batch
	staging  staging
	target   kernel.Target

	frame *frame
	cues  *depthCues
	// pixels is the tile in the picture. samples is what it draws for them, in the picture's samples.
	pixels, samples image.Rectangle
	window          kernel.Window
	items           []*item // nearest first
	passes          pass    // that the items need

	// view and fill are for the cluster in hand.
	view kernel.View
	fill func(*kernel.Target, *kernel.Patches, int)
	// winners holds the tag of each triangle that gained a sample, by its record, and visits their clusters.
	winners []uint32
	visits  []visit
	records records
	queues  queues
	// dithered is the number of samples that the batch is set up for.
	dithered int
	cueRows  []float32
}

// visit is a cluster of an actor.
type visit struct {
	actor *actor
	group *group
	index int
	// clip is whether any of its vertices may need clipping.
	clip bool
	// end is the index in tile.winners after its last triangle.
	end int
}

func (v *visit) cluster() *cluster { return &v.group.clusters[v.index] }

func (v *visit) tags() []uint32 {
	c := v.cluster()
	return v.group.tags[c.firstPrimitive:][:c.primitiveCount]
}

// position returns the place of one of the cluster's vertices in its shape.
func (v *visit) position(vertex uint8) (x, y, z float32) {
	xs, ys, zs := v.group.coordinates(v.cluster())
	return xs[vertex], ys[vertex], zs[vertex]
}

// vertex returns the index of one of the cluster's vertices in its mesh.
func (v *visit) vertex(vertex uint8) uint32 {
	return v.group.vertices[v.cluster().firstVertex+int32(vertex)]
}

func (t *tile) draw(index int) {
	f := t.frame
	t.moveTo(index)
	strokes := f.strokesIn[index/f.grid.columns]
	if len(t.items) == 0 && len(strokes) == 0 {
		t.showBackground()
		return
	}
	t.clear()
	if f.cap.shows && t.passes&trianglePasses != 0 {
		t.drawCap()
	}
	t.drawSolids()
	t.drawSeeThrough()
	if f.grid.apron > 0 {
		t.drawEdges()
	}
	t.sweep(linePass, hiddenToo, (*tile).drawLines)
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
	t.items, t.passes = t.items[:0], 0
	for _, i := range f.itemsIn[index/f.grid.columns] {
		if it := &f.items[i]; it.extent.Min.X < t.samples.Max.X && it.extent.Max.X > t.samples.Min.X {
			t.items = append(t.items, it)
			t.passes |= f.actors[it.actor].pass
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

// hidden reports whether nothing in an extent of the tile can show.
func (t *tile) hidden(e extent) bool {
	stride := int(t.window.Width)
	return !kernel.Shows(&t.target.Opaque.Depth[e.Min.Y*stride+e.Min.X], stride, e.Dx(), e.Dy(), e.depth)
}

// reach is how much of the model a sweep takes in.
type reach uint8

const (
	unhidden reach = iota // what the opaque layer does not hide by then
	hiddenToo
	uncut // and what the section removes
)

// sweep calls draw for each cluster of the passes that lies in the tile, roughly nearest first.
func (t *tile) sweep(passes pass, wanted reach, draw func(*tile, visit)) {
	if t.passes&passes == 0 {
		return
	}
	for _, it := range t.items {
		a := &t.frame.actors[it.actor]
		if a.pass&passes == 0 {
			continue
		}
		inTile := extent{it.extent.Intersect(t.samples).Sub(t.samples.Min), it.extent.depth}
		if inTile.Empty() || wanted == unhidden && t.hidden(inTile) {
			continue
		}
		if t.view = a.view; wanted == uncut {
			t.view.Cut = kernel.Linear{}
		}
		e, count := &t.extents, 0
		kernel.Cull(e, &it.group.boxes, &t.view, &t.window, len(it.group.clusters))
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
			if i := int(uint32(key)); wanted != unhidden || !t.hidden(extentAt(e, i)) {
				draw(t, visit{actor: a, group: it.group, index: i, clip: e.Clip[i] != 0})
			}
		}
	}
}

// project sets the tile's vertices to a cluster's.
func (t *tile) project(v *visit) {
	c, g := v.cluster(), v.group
	xs, ys, zs := g.coordinates(c)
	kernel.Project(&t.vertices, xs, ys, zs, &t.view, &t.window, int(c.vertexCount))
	if v.clip {
		kernel.Classify(&t.vertices, xs, ys, zs, &t.view, &t.window, int(c.vertexCount))
	}
}
