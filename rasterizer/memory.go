package rasterizer

import (
	"unsafe"
)

// shareCapacity gives each worker as much room as any has needed. Which worker draws
// which tile changes from frame to frame, so a steady frame would otherwise still allocate.
func shareCapacity(tiles []*tile) {
	for _, t := range tiles[1:] {
		tiles[0].growLike(t)
	}
	for _, t := range tiles[1:] {
		t.growLike(tiles[0])
	}
}

func (t *tile) growLike(other *tile) {
	growLike(&t.subtrees, other.subtrees)
	growLike(&t.walk.stack, other.walk.stack)
	growLike(&t.walk.instances, other.walk.instances)
	growLike(&t.clusters, other.clusters)
	growLike(&t.visible, other.visible)
	growLike(&t.queues.queues, other.queues.queues)
	growLike(&t.queues.ofTriangle, other.queues.ofTriangle)
	for set := range t.planes {
		growLike(&t.planes[set], other.planes[set])
	}
	makeLike(&t.target.Layers, other.target.Layers)
	makeLike(&t.lines, other.lines)
	makeLike(&t.shadows, other.shadows)
	makeLike(&t.wires, other.wires)
	makeLike(&t.identities, other.identities)
	makeLike(&t.capOwners, other.capOwners)
	if other.lists != nil {
		growLike(&lazily(&t.lists).links, other.lists.links)
	}
	if other.splats != nil {
		lazily(&t.splats).growLike(other.splats)
	}
	if other.fragments != nil {
		lazily(&t.fragments).reserveFields(len(other.fragments.memory.fields))
	}
}

// makeLike makes memory that few frames use, if another worker has made its own.
func makeLike[T any](p **T, other *T) {
	if other != nil {
		lazily(p)
	}
}

// growLike gives a slice the capacity of another, unless that is too much to give to every worker.
func growLike[T any](items *[]T, other []T) {
	const mostBytes = 8 << 20
	if cap(other) > cap(*items) && uintptr(cap(other))*unsafe.Sizeof(other[0]) <= mostBytes {
		*items = append(make([]T, 0, cap(other)), *items...)
	}
}

// lazily returns memory that few frames use, and makes it the first time.
func lazily[T any](p **T) *T {
	if *p == nil {
		*p = new(T)
	}
	return *p
}

func (c *culler) forget() {
	wipe(c.instances)
	c.instance = nil
}

func (t *tile) forgetModels() {
	wipe(t.subtrees)
	wipe(t.walk.stack)
	t.walk.forget()
	t.walk.groups, t.walk.clusters, t.walk.candidate, t.viewed = queue[subtree]{}, queue[clusterRef]{}, clusterRef{}, nil
	t.oneSample.instance = nil
	clear(t.oneSample.reached[:])
	wipe(t.clusters)
	wipe(t.queues.queues)
	if t.splats != nil {
		wipe(t.splats.clusters)
		t.splats.viewed = nil
	}
	if t.wires != nil {
		t.wires.scale, t.wires.ahead = wireScale{}, wireScale{}
	}
	if t.fragments != nil {
		*t.fragments = Fragments{}
	}
	if t.capOwners != nil {
		clear(t.capOwners.owners[:])
	}
}
