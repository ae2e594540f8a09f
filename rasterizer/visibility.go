package rasterizer

// The visibility stage finds which triangle each sample shows. It projects a cluster's vertices, drops the
// triangles whose bounds hold no sample, and sets up and fills the rest with edge functions (Pineda, "A Parallel
// Algorithm for Polygon Rasterization", 1988). The fill writes only a depth and an ID, and shading follows.

import "example.com/termrast/internal/kernel"

// triangleRef is a triangle of one of tile.clusters.
type triangleRef struct {
	indices uint32
	cluster int32
}

// pendingTriangles describes those in tile.staged, which wait until there are enough to fill a vector.
type pendingTriangles struct {
	count  int
	facing kernel.Facing
	fill   func(*kernel.Target, *kernel.TriangleSetup, int)
	// added is how many the cluster in hand has added.
	added int
	// kept is the result of kernel.CullSmall, and hit that of kernel.CullByRays.
	kept, hit [kernel.MaxTriangles]uint32
}

// fillOpaque rasterizes all that hides what is behind it.
func (t *tile) fillOpaque() {
	t.beginFill(kernel.Fill)
	t.walk.fills = true
	t.traverse(opaquePass|pointPass, sampled, func(t *tile, v *clusterRef) {
		if v.instance.pass == pointPass {
			t.drawPoints(v)
			return
		}
		t.fillCluster(v)
		t.setupEarly()
	})
	t.walk.fills = false
	t.flush()
}

// shadeOpaque colours the samples that fillOpaque gave something.
func (t *tile) shadeOpaque() {
	f := t.frame
	if f.identifies() {
		t.identifyOpaque()
	}
	if f.depthOnly {
		return
	}
	t.covered = t.showsOnlyOpaque() && t.isCovered()
	if t.direct && !t.covered {
		t.fillPixels()
	}
	if t.passes&pointPass != 0 {
		t.shadePoints()
	}
	if f.opt.Mode != Wire && t.setupAttributes() {
		t.shadeLayer(&t.target.Opaque, opaquePass)
	}
}

// beginFill starts a new list of visible triangles.
func (t *tile) beginFill(fill func(*kernel.Target, *kernel.TriangleSetup, int)) {
	t.pending.count, t.pending.fill = 0, fill
	t.visible, t.clusters = append(t.visible[:0], triangleRef{}), t.clusters[:0]
	t.prepared, t.batch.footprints = 1, [2]float32{}
	t.queues.reset()
}

// enoughPending is how many triangles are worth a flush.
const enoughPending = kernel.MaxTriangles / 2

// fillCluster rasterizes a cluster's triangles. Some may be pending until the next flush.
func (t *tile) fillCluster(v *clusterRef) {
	t.beginCluster(v, v.instance.facing)
	t.stageTriangles(v, t.unhidden(v))
	// Triangles that cover many samples hide others, so they do not wait.
	if t.pending.count >= enoughPending || v.bounds.area() > 4*manySamples {
		t.flush()
	}
}

// fillPlain is fillOpaque's work on the commonest cluster of a small picture, in fewer calls. That is small,
// needs no clipping, is no bundle, and faces as the pending triangles do.
func (t *tile) fillPlain(v *clusterRef) {
	n := int(v.vertexCount)
	t.projectFrom(v, v.group.positions(&v.cluster), n, n)
	t.stage(v, v.group.indices(&v.cluster)[:v.primitiveCount])
	t.clusters = append(t.clusters, *v)
	if t.pending.count >= enoughPending {
		t.flush()
		t.setupEarly()
	}
}

// project sets the tile's vertices to a cluster's.
func (t *tile) project(v *clusterRef) {
	t.projectFrom(v, v.group.positions(&v.cluster), int(v.vertexCount), int(v.vertexCount))
}

// projectFrom is project for n positions that are laid out as kernel.Project takes them.
func (t *tile) projectFrom(v *clusterRef, positions []float32, stride, n int) {
	if t.view.Projection.Ortho == 0 {
		kernel.ProjectInPerspective(&t.vertices, positions, stride, &t.view, &t.window, n)
	} else {
		kernel.Project(&t.vertices, positions, stride, &t.view, &t.window, n)
	}
	if v.clip {
		t.allOutside, t.anyOutside = kernel.Classify(&t.vertices, positions, stride, &t.view, &t.window, n)
	}
}

// beginCluster makes ready to stage a cluster's triangles.
func (t *tile) beginCluster(v *clusterRef, facing kernel.Facing) {
	if facing != t.pending.facing {
		t.flush()
		t.pending.facing = facing
	}
	t.project(v)
}

// stageTriangles makes triangles of the cluster in hand pending, and adds it to tile.clusters if any may cover a sample.
func (t *tile) stageTriangles(v *clusterRef, indices []uint32) {
	t.pending.added = 0
	switch {
	case !v.clip || t.anyOutside&kernel.Clipping == 0:
		t.stage(v, indices)
	case t.allOutside&kernel.Hiding == 0:
		t.stageWithClipping(v, indices)
	}
	// A branch here would wait for all of the cluster's vector work, and be mispredicted.
	t.clusters = append(t.clusters, *v)[:len(t.clusters)+min(t.pending.added, 1)]
}

func (t *tile) stageWithClipping(v *clusterRef, indices []uint32) {
	var whole, crossing [kernel.MaxTriangles]uint32
	wholes, crossings, outside := whole[:0], crossing[:0], &t.vertices.Outside
	for _, packed := range indices {
		a, b, c := outside[corner(packed, 0)], outside[corner(packed, 1)], outside[corner(packed, 2)]
		switch {
		case a&b&c&kernel.Hiding != 0:
		case (a|b|c)&kernel.Clipping != 0:
			crossings = append(crossings, packed)
		default:
			wholes = append(wholes, packed)
		}
	}
	t.stage(v, wholes)
	t.stageClipped(v, crossings)
}

// reserve makes room in tile.staged for n triangles of the cluster in hand, in whole vectors, and returns the index of the first.
func (t *tile) reserve(n int) int {
	p := &t.pending
	if p.count+(max(n, 1)+kernel.Widest-1)&^(kernel.Widest-1) > kernel.MaxTriangles {
		t.flush()
	}
	first := p.count
	p.count, p.added = first+n, p.added+n
	return first
}

// stage makes triangles that need no clipping pending.
func (t *tile) stage(v *clusterRef, indices []uint32) {
	next := t.walk.next
	if next == nil {
		next = indices // prefetching an address that is not mapped is slow
	}
	n := kernel.CullSmall(&t.pending.kept, indices, next, &t.vertices, (*kernel.Rect)(&v.bounds.rect), int(v.vertexCount))
	first := t.reserve(n)
	// Assembling one too many is quicker than a branch on whether there are any.
	kernel.Assemble(&t.staged, &t.pending.kept, &t.vertices, int32(len(t.clusters)), first, max(n, 1))
}

// flush fills the pending triangles, and lists those that gain a sample.
func (t *tile) flush() {
	p := &t.pending
	if p.count == 0 {
		return
	}
	survivors := &t.survivors
	n, slivers, longest := kernel.CullTriangles(survivors, &t.staged, &t.window, &p.facing, p.count)
	p.count = 0
	if 4*slivers > n {
		survivors = &t.staged
		n = kernel.CullSlivers(survivors, &t.survivors, int(longest/kernel.Subpixels)+1, n)
	}
	if n == 0 {
		return
	}
	if kernel.Setup(&t.setup, survivors, &t.window, &p.facing, n) >= kernel.ManyRows {
		kernel.SetLimits(&t.setup, survivors, &t.window, n)
	}
	t.target.ID = uint32(len(t.visible) * kernel.PlanesSize)
	p.fill(&t.target, &t.setup, n)
	for _, i := range t.target.Passed[:t.target.Count] {
		k := survivors.Number[i]
		t.visible = append(t.visible, triangleRef{t.staged.Indices[k], t.staged.Cluster[k]})
	}
}
