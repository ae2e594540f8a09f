package rasterizer

// A cluster that can gain only one sample is not projected. Its triangles are culled by outcodes (kernel.CullByOutcodes), and only
// the corners of the few that are left are. Such clusters wait until there is a batch, whose planes are found in one call.

import (
	"math/bits"
	"slices"

	"example.com/termrast/internal/kernel"
)

// oneSampleBatch holds clusters of one instance, each with its sample.
type oneSampleBatch struct {
	planes kernel.RayPlanes
	// corners holds those of the pending triangles, while the batch is filled.
	corners  kernel.TriangleCorners
	clusters [kernel.MaxRayPlanes]oneSampleCluster
	instance *instance
	count    int
}

type oneSampleCluster struct {
	words    []uint32
	vertices int
	// ref is its index in tile.clusters.
	ref int32
}

// queueOneSample adds a cluster of triangles that need no clipping to the batch.
func (t *tile) queueOneSample(in *instance, g *group, index uint8, bounds screenBounds) {
	b := &t.oneSample
	if in != b.instance || b.count == len(b.clusters) {
		t.fillOneSample()
		b.instance = in
	}
	i, k, p, ref := uint(b.count)%kernel.MaxRayPlanes, index%kernel.MaxBoxes, &b.planes, len(t.clusters)
	t.clusters = slices.Grow(t.clusters, 1)[:ref+1]
	v, own := &t.clusters[ref], &b.clusters[i]
	v.set(in, g, index, bounds, false)
	own.words, own.vertices, own.ref = v.words(), int(v.vertexCount), int32(ref)
	if i < clustersAhead { // the kernel prefetches the others
		kernel.Prefetch(own.words)
	}
	p.Column[i], p.Row[i] = bounds.Left, bounds.Top
	p.Center[0][i], p.Center[1][i], p.Center[2][i] = g.boxes.Center[0][k], g.boxes.Center[1][k], g.boxes.Center[2][k]
	p.Half[0][i], p.Half[1][i], p.Half[2][i] = g.boxes.Half[0][k], g.boxes.Half[1][k], g.boxes.Half[2][k]
	b.count++
}

// fillOneSample rasterizes the batch. It leaves nothing pending, since how many triangles pass the outcodes depends on the CPU.
func (t *tile) fillOneSample() {
	b := &t.oneSample
	clusters := b.clusters[:b.count]
	if b.count = 0; len(clusters) == 0 || t.spend(64*len(clusters)) {
		return
	}
	t.drawQueuedClusters() // instances keep their order, which settles depth ties
	t.flush()
	t.pending.facing = b.instance.facing
	kernel.FindRayPlanes(&b.planes, &b.instance.view, &t.window, t.frame.snap, len(clusters))
	cull := func(i int) (uint64, uint64) {
		c, ahead := &clusters[i], &clusters[min(i+clustersAhead, len(clusters)-1)]
		return kernel.CullByOutcodes(c.words, ahead.words, &b.planes, i, c.vertices)
	}
	// Each cluster is staged one turn late, so that it does not wait for the kernel.
	low, high := cull(0)
	for i := 1; i < len(clusters); i++ {
		nextLow, nextHigh := cull(i)
		t.stageCorners(&clusters[i-1], low, high)
		low, high = nextLow, nextHigh
	}
	t.stageCorners(&clusters[len(clusters)-1], low, high)
	t.flushCorners()
	t.setupEarly()
}

// stageCorners makes a cluster's triangles pending, but for those that have a bit in low or high. They are yet to be projected.
func (t *tile) stageCorners(c *oneSampleCluster, low, high uint64) {
	indices := c.words[3*c.vertices:]
	low, high = ^low&(1<<uint(len(indices))-1), ^high&(1<<uint(max(len(indices)-64, 0))-1)
	n := bits.OnesCount64(low) + bits.OnesCount64(high)
	if t.pending.count+n > kernel.MaxTriangles {
		t.flushCorners()
	}
	p, first := &t.oneSample.corners, t.pending.count
	t.pending.count += n
	xs, ys, zs := columnsOf(&c.words[0], c.vertices)
	for j := first; j < first+n; j++ {
		// This takes the lowest bit of both words, with no branch. inHigh is all ones once low is empty.
		inHigh := uint64(int64((low-1)&^low) >> 63)
		k := bits.TrailingZeros64(low|high&inHigh) + int(inHigh&64)
		low, high = low&(low-1), high&(high+inHigh)
		packed, i := indices[k], uint(j)%kernel.MaxTriangles
		p[0][0][i], p[0][1][i], p[0][2][i] = xs.at(packed)
		p[1][0][i], p[1][1][i], p[1][2][i] = ys.at(packed)
		p[2][0][i], p[2][1][i], p[2][2][i] = zs.at(packed)
		t.staged.Indices[i], t.staged.Cluster[i] = packed, c.ref
	}
}

// flushCorners is flush for triangles from stageCorners.
func (t *tile) flushCorners() {
	kernel.ProjectCorners(&t.staged, &t.oneSample.corners, &t.oneSample.instance.view, &t.window, t.pending.count)
	t.flush()
}
