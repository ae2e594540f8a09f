package rasterizer

import (
	"math"

	"example.com/termrast/internal/kernel"
)

// walk is a tile's traversal of the BVH. A dense mesh is far larger than the cache, and little of each
// group and cluster is drawn, so waiting for memory would take most of the time. They therefore pass
// through short queues, which keep their order, and are prefetched on the way in.
type walk struct {
	culler
	draw func(*tile, *clusterRef)
	// filter, if set, says which of a group's clusters are worth fetching. It is asked about candidate.
	filter    func(*tile, *clusterRef) bool
	candidate clusterRef
	// fills is whether draw fills opaque triangles, so that the clusters that can gain one sample may go to tile.oneSample.
	fills    bool
	stack    []subtree
	groups   queue[subtree]
	clusters queue[clusterRef]
	// next is nil, or the words of a queued cluster that are to be prefetched as the one in hand is filled.
	next []uint32
	// farthest is a bound on all depths of the tile: the top level of a hierarchical depth buffer.
	// It was found when the tile had so many visible triangles.
	farthest float32
	foundAt  int
}

// queue holds up to four items, first in, first out.
type queue[T any] struct {
	items   [4]T
	in, out uint
}

func (q *queue[T]) len() uint { return q.in - q.out }

// push returns the place for a new item.
func (q *queue[T]) push() *T {
	q.in++
	return &q.items[(q.in-1)%uint(len(q.items))]
}

// pop returns the oldest item, which is valid until the next push.
func (q *queue[T]) pop() *T {
	q.out++
	return &q.items[(q.out-1)%uint(len(q.items))]
}

// manySamples is the area from which a cluster is large.
const manySamples = 64

const groupsAhead, clustersAhead = 2, 3

// occluded reports whether nothing within bounds in the tile can show.
func (t *tile) occluded(b screenBounds) bool {
	depths, stride := &t.target.Opaque.Depth, int(t.window.Width)
	first := int(b.Top)*stride + int(b.Left)
	if right, down := b.width()-1, b.height()-1; right|down < 2 {
		last := first + down*stride
		nearer := func(at int) int32 { return int32(math.Float32bits(b.depth) - math.Float32bits(depths[at])) }
		return nearer(first)&nearer(first+right)&nearer(last)&nearer(last+right) < 0 && b.depth > 0
	}
	return !kernel.AnyVisible(&depths[first], stride, b.width(), b.height(), b.depth)
}

// skips reports whether the traversal leaves out what lies within bounds.
func (t *tile) skips(b screenBounds) bool {
	w := &t.walk
	switch {
	case w.wanted > unoccluded:
		return false
	case b.depth < w.farthest:
		return true
	case !t.occluded(b):
		return false
	}
	// What hides so much may well hide all that follows, and one pass over the depths then spares many.
	if b.area() > t.size()/8 && w.foundAt != len(t.visible) {
		w.farthest, w.foundAt = kernel.Farthest(&t.target.Opaque, t.size()/4), len(t.visible)
	}
	return true
}

// work returns a bound on the cost of drawing the cluster, for tile.spend.
func (v *clusterRef) work() int { return 64 + 4*v.bounds.area() }

// traverse calls draw for each cluster of the passes that lies in the tile, roughly nearest first, with tile.view set for it.
func (t *tile) traverse(passes pass, wanted traversal, draw func(*tile, *clusterRef)) {
	if t.passes&passes == 0 {
		return
	}
	w := &t.walk
	w.wanted, w.draw, w.instance, t.viewed, t.oneSample.instance = wanted, draw, nil, nil, nil
	w.opaque, w.farthest, w.foundAt = &t.target.Opaque, 0, -1
	for _, top := range t.subtrees {
		if top.passes&passes == 0 {
			continue
		}
		w.stack = append(w.stack[:0], *top)
		w.stack[0].bounds.rect = rectOf(top.bounds.rectangle().Intersect(t.samples).Sub(t.samples.Min))
		for len(w.stack) > 0 && !t.spend(8) {
			s := &w.stack[len(w.stack)-1]
			w.stack = w.stack[:len(w.stack)-1]
			switch {
			case s.passes&passes == 0 || t.skips(s.bounds):
			case s.isGroup():
				t.queueGroup(s)
			default:
				w.stack = w.open(w.stack, *s)
			}
		}
	}
	for w.groups.len() > 0 {
		t.openGroup(w.groups.pop())
	}
	t.fillOneSample()
	t.drawQueuedClusters()
}

func (t *tile) drawQueuedClusters() {
	for w := &t.walk; w.clusters.len() > 0; {
		t.drawCluster(w.clusters.pop())
	}
}

func (t *tile) queueGroup(s *subtree) {
	w := &t.walk
	mesh := s.instance.mesh
	// A mesh that is one cluster of triangles was culled as an instance, and its own box would add little.
	if len(mesh.groups) == 1 && s.passes&trianglePasses != 0 && len(mesh.groups[0].clusters) == 1 && w.groups.len() == 0 {
		t.batchFor(s.instance)
		t.queueCluster(s.instance, &mesh.groups[0], 0, s.bounds, s.clip)
		return
	}
	mesh.groups[^s.child].prefetch()
	*w.groups.push() = *s
	if w.groups.len() > groupsAhead {
		t.openGroup(w.groups.pop())
	}
}

func (t *tile) openGroup(s *subtree) {
	if s.bounds.area() > kernel.MaxRays && t.skips(s.bounds) {
		return
	}
	w, g := &t.walk, &s.instance.mesh.groups[^s.child]
	batches := w.fills && s.instance.pass == opaquePass
	t.batchFor(s.instance)
	if batches && !s.clip && float32(s.bounds.area()) <= 2*g.unitArea {
		t.queueCandidates(s, g)
		return
	}
	for _, i := range w.cull(s, &g.boxes, len(g.clusters)) {
		bounds, clip := w.boundsAt(i), w.bounds.Clip[i%kernel.MaxBoxes] != 0
		if w.filter != nil {
			if w.candidate.set(s.instance, g, i, bounds, clip); !w.filter(t, &w.candidate) {
				continue
			}
		}
		if !w.cast && t.skips(bounds) {
			continue
		}
		if batches && bounds.area() == 1 && !clip {
			t.queueOneSample(s, g, i, bounds)
		} else {
			t.queueCluster(s.instance, g, i, bounds, clip)
		}
	}
}

func (t *tile) queueCluster(in *instance, g *group, index uint8, bounds screenBounds, clip bool) {
	w := &t.walk
	v := w.clusters.push()
	v.set(in, g, index, bounds, clip)
	full := w.clusters.len() > clustersAhead
	if full && w.fills && in.pass == opaquePass {
		w.next = v.words()
	} else {
		v.prefetch()
	}
	if full {
		t.drawCluster(w.clusters.pop())
		w.next = nil
	}
}

func (t *tile) drawCluster(v *clusterRef) {
	// The few clusters that were ahead in the queue seldom hide a small one.
	small := v.bounds.area() <= manySamples
	if !small && t.skips(v.bounds) || t.spend(v.work()) {
		return
	}
	if v.instance != t.viewed {
		t.view, t.viewed = v.instance.view, v.instance
	}
	if small && t.walk.fills && v.instance.pass == opaquePass && v.instance.facing == t.pending.facing && !v.clip && !v.isBundle() {
		t.fillPlain(v)
	} else {
		t.walk.draw(t, v)
	}
}
