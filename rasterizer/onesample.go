package rasterizer

// A cluster that can gain only a sample or so is not projected. Such clusters wait in a batch of kernel.Candidates, once for each
// sample. Those that their rays reach have their triangles culled by outcodes, and only the corners of the few that are left are projected.

import (
	"math/bits"
	"slices"

	"example.com/termrast/internal/kernel"
)

// oneSampleBatch holds opaque clusters of one instance that need no clipping.
type oneSampleBatch struct {
	candidates kernel.Candidates
	list       kernel.CandidateList
	// corners holds those of the pending triangles, while the batch is filled.
	corners  kernel.TriangleCorners
	reached  [kernel.MaxCandidates]oneSampleCluster
	instance *instance
	// inverse is that of the instance's view. It is zero until it is needed.
	inverse kernel.InverseView
	count   int
	// untested is whether the ray of any candidate is yet to be cast.
	untested bool
}

// oneSampleCluster is a candidate that its ray reaches.
type oneSampleCluster struct {
	words    []uint32
	vertices int
	// candidate is its index in the batch, and ref that in tile.clusters.
	candidate, ref int32
}

// enoughCandidates is how many make a batch. The rest of its room takes one more group, and the copies from splitting.
const enoughCandidates = (kernel.MaxCandidates - kernel.Widest) / 3

// batchFor makes the batch one for an instance. Instances keep their order, which settles depth ties.
func (t *tile) batchFor(in *instance) {
	if b := &t.oneSample; in != b.instance {
		t.fillOneSample()
		b.instance, b.inverse.Snap = in, 0
	}
}

// queueOneSample adds a cluster of a group to the batch.
func (t *tile) queueOneSample(s *subtree, g *group, index uint8, bounds screenBounds) {
	b := &t.oneSample
	b.candidates.Set(b.count, &g.boxes, ^s.child*kernel.MaxBoxes+int32(index), bounds.Left, bounds.Top)
	if b.count++; b.count >= enoughCandidates {
		t.fillOneSample()
	}
}

// queueCandidates adds all clusters of a group to the batch whose boxes hold a sample.
func (t *tile) queueCandidates(s *subtree, g *group) {
	b, r := &t.oneSample, (*kernel.Rect)(&s.bounds.rect)
	b.count = kernel.ListCandidates(&b.candidates, &g.boxes, &s.instance.view, &t.window, r, t.frame.snap, ^s.child, b.count, len(g.clusters))
	if b.untested = true; b.count >= enoughCandidates {
		t.fillOneSample()
	}
}

// cluster returns the group of a candidate, and its index there.
func (b *oneSampleBatch) cluster(i uint32) (*group, uint8) {
	number := uint32(b.candidates.Number[i])
	return &b.instance.mesh.groups[number/kernel.MaxBoxes], uint8(number % kernel.MaxBoxes)
}

// splitCandidates turns each candidate of a few samples into one for each.
func (b *oneSampleBatch) splitCandidates() {
	const few = 9
	c := &b.candidates
	for _, i := range b.list[:kernel.ListSeveral(&b.list, c, b.count)] {
		r := rect(c.Rect(int(i)))
		if r.area() > few || b.count+r.area() > kernel.MaxCandidates {
			continue
		}
		g, _ := b.cluster(i)
		c.KeepFirstSample(int(i))
		for x, y := r.Right-1, r.Bottom-1; x > r.Left || y > r.Top; b.count++ {
			c.Set(b.count, &g.boxes, c.Number[i], x, y)
			if x--; x < r.Left {
				x, y = r.Right-1, y-1
			}
		}
	}
}

// reachedClusters empties the batch, and returns the candidates of one sample that may show. It queues those of more.
func (t *tile) reachedClusters() []oneSampleCluster {
	b, c, in := &t.oneSample, &t.oneSample.candidates, t.oneSample.instance
	if b.untested {
		t.frame.invertOnce(&b.inverse, &in.view)
		b.splitCandidates()
		kernel.TestCandidates(c, &t.target.Opaque, &in.view, &b.inverse, &t.window, b.count)
	}
	kernel.FindRayPlanes(c, &in.view, &t.window, t.frame.snap, b.count)
	reached := b.reached[:0]
	for _, i := range b.list[:kernel.ListShown(&b.list, c, b.count)] {
		g, index := b.cluster(i)
		bounds := screenBounds{rect(c.Rect(int(i))), c.Depth[i]}
		if bounds.area() > 1 {
			if !t.skips(bounds) {
				t.queueCluster(in, g, index, bounds, false)
			}
			continue
		}
		ref := len(t.clusters)
		t.clusters, reached = slices.Grow(t.clusters, 1)[:ref+1], reached[:len(reached)+1]
		v, own := &t.clusters[ref], &reached[len(reached)-1]
		v.set(in, g, index, bounds, false)
		own.words, own.vertices, own.candidate, own.ref = v.words(), int(v.vertexCount), int32(i), int32(ref)
		if len(reached) <= clustersAhead { // the kernel prefetches the others
			kernel.Prefetch(own.words)
		}
	}
	b.count, b.untested = 0, false
	return reached
}

// fillOneSample rasterizes the batch. It leaves nothing pending, since its triangles are staged unprojected.
func (t *tile) fillOneSample() {
	b := &t.oneSample
	if b.count == 0 {
		return
	}
	clusters := t.reachedClusters()
	if len(clusters) == 0 || t.spend(64*len(clusters)) {
		return
	}
	t.drawQueuedClusters() // instances keep their order, which settles depth ties
	t.flush()
	t.pending.facing = b.instance.facing
	cull := func(i int) (uint64, uint64) {
		c, ahead := &clusters[i], &clusters[min(i+clustersAhead, len(clusters)-1)]
		return kernel.CullByOutcodes(c.words, ahead.words, &b.candidates, int(c.candidate), c.vertices)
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
