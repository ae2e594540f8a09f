package rasterizer

// Gaussian splats (Kerbl and others, "3D Gaussian Splatting", 2023) are blended nearest first, by the depths of their
// centres, once a tile's surfaces are drawn. They are clustered and culled as points are. Each tile works alone:
//
//  1. It projects its clusters in the order of their nearest depths, into a pool of splats that wait.
//  2. Now and then it takes from the pool those that are nearer than all clusters still to come, and sorts them.
//  3. It deals those out to its cells of 4×4 samples, first by rows and then by columns, and blends each cell's in registers.
//
// A cell that has become opaque takes no more, and a cluster that lies behind such cells is never read.

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/pixel"
)

// splatMargin is how far the filter takes a splat past its bounds, in subpixels.
const splatMargin = 1.25 * kernel.Subpixels

// splatQueue holds the splats of a tile between their projection and their blending.
type splatQueue struct {
	projected kernel.ProjectedSplats
	cells     splatCells
	// clusters is nearest first. A splat's ID is an index into it, and its vertex in the low byte.
	clusters []clusterRef
	// pool has a slot for each splat that waits, and free lists the others.
	pool []kernel.Splat
	free []uint32
	// waiting holds a key for each: the complement of its depth's bits, and then its slot. ready and spare are for sorting.
	waiting, ready, spare []uint64
	// view is for the instance viewed.
	view   kernel.SplatView
	viewed *instance
}

func (q *splatQueue) growLike(other *splatQueue) {
	growLike(&q.clusters, other.clusters)
	growLike(&q.pool, other.pool)
	growLike(&q.free, other.free)
	growLike(&q.waiting, other.waiting)
	growLike(&q.ready, other.ready)
	growLike(&q.spare, other.spare)
}

// drawTranslucent draws all that lets something show through. At each sample, the
// blended surfaces go between the splats behind the nearest of them and those in front.
func (t *tile) drawTranslucent() {
	if t.passes&splatPass == 0 {
		t.drawTransparent()
		return
	}
	cells := &lazily(&t.splats).cells
	cells.side = noGlass
	if t.passes&blendPass != 0 {
		t.findGlass(&cells.glass)
		cells.side = behindGlass
		t.drawSplats()
		cells.side = beforeGlass
	}
	t.drawTransparent()
	t.drawSplats()
}

// findGlass sets a layer to the nearest surface at each sample, be it opaque or blended.
func (t *tile) findGlass(glass *kernel.Layer) {
	*glass = t.target.Opaque
	t.beginFill(kernel.Fill)
	t.traverse(blendPass, sampled, (*tile).fillCluster)
	t.flush()
	*glass, t.target.Opaque = t.target.Opaque, *glass
}

func (t *tile) drawSplats() {
	const fewest = 2048 // that are worth sorting
	q := t.splats
	q.clusters, q.pool, q.free, q.waiting, q.viewed = q.clusters[:0], q.pool[:0], q.free[:0], q.waiting[:0], nil
	t.traverse(splatPass, unoccluded, (*tile).listSplats)
	slices.SortFunc(q.clusters, func(a, b clusterRef) int { return cmp.Compare(b.bounds.depth, a.bounds.depth) })
	q.cells.begin(t)
	enough := fewest
	for i := range q.clusters {
		v := &q.clusters[i]
		if len(q.waiting) >= enough {
			t.blendNearer(v.bounds.depth)
			enough = len(q.waiting) + max(len(q.waiting)/2, fewest)
		}
		if t.spend(4 * kernel.MaxVertices) {
			return
		}
		if q.cells.anyOpen(v.bounds.rect) {
			t.queueSplats(v, uint32(i)<<8)
		}
	}
	t.blendNearer(0)
	t.compositeSplats()
}

// listSplats lists a cluster, with the nearest depth of its centres in place of that of its bounds.
func (t *tile) listSplats(v *clusterRef) {
	q := t.splats
	q.clusters = append(q.clusters, *v)
	q.clusters[len(q.clusters)-1].bounds.depth = v.group.centers.NearestDepth(int(v.index), &v.instance.view)
}

// splatViewOf returns what the kernels need to draw an instance's splats.
func (f *frame) splatViewOf(in *instance) kernel.SplatView {
	const beyondPicture = 1.3
	toMesh := f.view.Mul(in.mesh.toWorld(in.source.World)).Inverse()
	sight := toMesh.Point(geom.Vec3{}).Scale(-1)
	if f.terms.Ortho != 0 {
		sight = toMesh.Direction(geom.NegZ.Vec()).Unit()
	}
	return kernel.SplatView{
		Sight: vec(sight), Opacity: float32(in.opacity()) / 255,
		LimitX: beyondPicture * float32(f.picture.Width) * kernel.Subpixels / 2,
		LimitY: beyondPicture * float32(f.picture.Height) * kernel.Subpixels / 2,
	}
}

// queueSplats projects and colours a cluster's splats, and makes those that reach the tile wait.
func (t *tile) queueSplats(v *clusterRef, id uint32) {
	q, in, c := t.splats, v.instance, &v.cluster
	if in != q.viewed {
		q.view, q.viewed = t.frame.splatViewOf(in), in
	}
	xs, ys, zs := v.group.coordinates(c)
	p, rows, n := &q.projected, v.group.splatsOf(c, in.mesh.source), int(c.vertexCount)
	v.prefetch()
	kernel.Prefetch(rows[:splatRows(in.mesh.source)*n]) // in one run, where the kernels would read many
	shown := p.Shown[:kernel.ProjectSplats(p, xs, ys, zs, rows, &in.view, &q.view, &t.window, n, n)]
	if len(shown) == 0 {
		return
	}
	if !t.frame.depthOnly {
		if in.mesh.source.HarmonicDegree > 0 {
			kernel.AddHarmonics(p, xs, ys, zs, rows, &in.view, &q.view, n, n)
		}
		if in.recolored() || t.frame.opt.Shader != nil {
			t.recolorSplats(v, shown)
		}
	}
	for len(q.free) < len(shown) {
		q.free, q.pool = append(q.free, uint32(len(q.pool))), append(q.pool, kernel.Splat{})
	}
	slots, first := q.free[len(q.free)-len(shown):], len(q.waiting)
	q.free, q.waiting = q.free[:len(q.free)-len(shown)], slices.Grow(q.waiting, len(shown))[:first+len(shown)]
	pool, keys := q.pool, q.waiting[first:][:len(slots)]
	for k, slot := range slots {
		i, s := uint8(shown[k]), &pool[slot]
		s.UX, s.UY, s.U0, s.VY, s.V0, s.Opacity = p.UX[i], p.UY[i], p.U0[i], p.VY[i], p.V0[i], p.Opacity[i]
		s.Color.X, s.Color.Y, s.Color.Z = p.Color[0][i], p.Color[1][i], p.Color[2][i]
		s.Depth, s.ID, s.Cells = p.Depth[i], id|uint32(i), p.Cells[i]
		keys[k] = uint64(^math.Float32bits(p.Depth[i]))<<32 | uint64(slot)
	}
}

// recolorSplats gives projected splats the colour of their pose, or else passes them through the Shader.
func (t *tile) recolorSplats(v *clusterRef, shown []int32) {
	var memory [kernel.MaxVertices]uint32
	colors, words := &t.splats.projected.Color, memory[:len(shown)]
	if v.instance.recolored() {
		grow.Fill(words, pixel.Solid(v.instance.source.Color))
	} else {
		fragments := t.beginFragments(v.instance.batchKey(), &noMaps)
		for k, i := range shown {
			level := func(channel int) uint8 { return uint8(colors[channel][i]*255 + 0.5) }
			words[k] = pixel.Solid(color.NRGBA{R: level(0), G: level(1), B: level(2)})
			fragments.addPoint(v, uint8(i))
		}
		t.runShaderOnWords(words)
	}
	for k, i := range shown {
		for channel := range colors {
			colors[channel][i] = float32(uint8(words[k]>>(8*channel))) / 255
		}
	}
}

// blendNearer blends the waiting splats whose depths are above a limit.
func (t *tile) blendNearer(limit float32) {
	q := t.splats
	q.ready, q.spare = grow.Reuse(q.ready, len(q.waiting)), grow.Reuse(q.spare, len(q.waiting))
	end := uint64(^math.Float32bits(limit)) << 32
	taken := partitionKeys(q.ready, q.spare, q.waiting, end)
	q.waiting, q.spare = q.spare[:len(q.waiting)-taken], q.waiting
	for keys := range slices.Chunk(sortKeys(q.ready[:taken], q.spare), splatBatch) {
		q.free = append(q.free, t.blendSplats(keys)...)
	}
}
