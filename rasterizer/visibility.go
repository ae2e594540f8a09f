package rasterizer

// The visibility stage finds which triangle each sample shows. It projects a cluster's vertices, drops the
// triangles whose bounds hold no sample, and sets up and fills the rest with edge functions (Pineda, "A Parallel
// Algorithm for Polygon Rasterization", 1988). The fill writes only a depth and an ID, and shading follows.

import "example.com/termrast/rasterizer/internal/kernel"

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
	// refs holds each of them.
	refs [kernel.MaxTriangles]triangleRef
	// staged is whether the cluster in hand has added any.
	staged bool
	// kept is the result of cullSmall.
	kept [kernel.MaxTriangles]uint32
}

// drawOpaque draws all that hides what is behind it.
func (t *tile) drawOpaque() {
	f := t.frame
	t.beginFill(kernel.Fill)
	t.traverse(opaquePass|pointPass, sampled, func(t *tile, v *clusterRef) {
		if v.instance.pass == pointPass {
			t.drawPoints(v)
		} else {
			t.fillCluster(v)
		}
	})
	t.flush()
	if f.identifies() {
		t.identifyOpaque()
	}
	if f.depthOnly {
		return
	}
	t.covered = t.direct && t.isCovered()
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
}

// fillCluster rasterizes a cluster's triangles. Some may be pending until the next flush.
func (t *tile) fillCluster(v *clusterRef) {
	t.beginCluster(v, v.instance.facing)
	t.stageTriangles(v, v.indices())
	// Triangles that cover many samples hide others, so they do not wait.
	if t.pending.count >= kernel.MaxTriangles/2 || v.bounds.area() > manySamples {
		t.flush()
	}
}

// project sets the tile's vertices to a cluster's.
func (t *tile) project(v *clusterRef) {
	xs, ys, zs := v.group.coordinates(v.cluster())
	t.projectFrom(v, xs, ys, zs)
}

func (t *tile) projectFrom(v *clusterRef, xs, ys, zs []float32) {
	c := v.cluster()
	kernel.Project(&t.vertices, xs, ys, zs, &t.view, &t.window, int(c.vertexCount))
	if v.clip {
		t.allOutside, t.anyOutside = kernel.Classify(&t.vertices, xs, ys, zs, &t.view, &t.window, int(c.vertexCount))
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
	t.pending.staged = false
	switch {
	case !v.clip || t.anyOutside&kernel.Clipping == 0:
		t.stage(indices)
	case t.allOutside&kernel.Hiding == 0:
		t.stageWithClipping(v, indices)
	}
	if t.pending.staged {
		t.clusters = append(t.clusters, *v)
	}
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
	t.stage(wholes)
	t.stageClipped(v, crossings)
}

// cullSmall returns the triangles whose bounds hold a sample of the tile. It is valid until the next call.
func (t *tile) cullSmall(indices []uint32) []uint32 {
	return t.pending.kept[:kernel.CullSmall(&t.pending.kept, indices, &t.vertices)]
}

// reserve makes room in tile.staged for n triangles of the cluster in hand, and returns the index of the first.
func (t *tile) reserve(n int) int {
	p := &t.pending
	if p.count+n > kernel.MaxTriangles {
		t.flush()
	}
	first := p.count
	p.count, p.staged = first+n, true
	return first
}

// stage makes triangles that need no clipping pending.
func (t *tile) stage(indices []uint32) {
	indices = t.cullSmall(indices)
	if len(indices) == 0 {
		return
	}
	from, to, first := &t.vertices, &t.staged, t.reserve(len(indices))
	cluster := int32(len(t.clusters))
	for j, packed := range indices {
		a, b, c, i := corner(packed, 0), corner(packed, 1), corner(packed, 2), uint(first+j)%kernel.MaxTriangles
		to.X[0][i], to.X[1][i], to.X[2][i] = from.X[a], from.X[b], from.X[c]
		to.Y[0][i], to.Y[1][i], to.Y[2][i] = from.Y[a], from.Y[b], from.Y[c]
		to.Depth[0][i], to.Depth[1][i], to.Depth[2][i] = from.Depth[a], from.Depth[b], from.Depth[c]
		t.pending.refs[i] = triangleRef{packed, cluster}
	}
}

// flush fills the pending triangles, and lists those that gain a sample.
func (t *tile) flush() {
	p := &t.pending
	if p.count == 0 {
		return
	}
	n := kernel.CullTriangles(&t.survivors, &t.staged, &p.facing, p.count)
	p.count = 0
	if n == 0 {
		return
	}
	kernel.Setup(&t.setup, &t.survivors, &t.window, &p.facing, n)
	t.target.ID = uint32(len(t.visible) * kernel.PlanesSize)
	p.fill(&t.target, &t.setup, n)
	for _, i := range t.target.Passed[:t.target.Count] {
		t.visible = append(t.visible, p.refs[t.survivors.Number[i]])
	}
}
