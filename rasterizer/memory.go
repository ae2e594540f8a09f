package rasterizer

import (
	"slices"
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
	if other.target.Layers != nil {
		lazily(&t.target.Layers)
	}
	if other.lists != nil {
		growLike(&lazily(&t.lists).links, other.lists.links)
	}
	if other.lines != nil {
		lazily(&t.lines)
	}
	if other.splats != nil {
		lazily(&t.splats).growLike(other.splats)
	}
	if other.shadows != nil {
		lazily(&t.shadows)
	}
	if other.wires != nil {
		lazily(&t.wires)
	}
	if other.identities != nil {
		lazily(&t.identities)
	}
	if other.fragments != nil {
		lazily(&t.fragments).reserveFields(len(other.fragments.memory.fields))
	}
	if other.capOwners != nil {
		lazily(&t.capOwners)
	}
}

// growLike gives a slice the capacity of another, unless that is too much to give to every worker.
func growLike[T any](items *[]T, other []T) {
	const mostBytes = 8 << 20
	if cap(other) > cap(*items) && uintptr(cap(other))*unsafe.Sizeof(other[0]) <= mostBytes {
		*items = append(make([]T, 0, cap(other)), *items...)
	}
}

// resized returns a slice of n items, which hold anything.
func resized[T any](items []T, n int) []T { return slices.Grow(items[:0], n)[:n] }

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
	t.walk.groups, t.walk.clusters, t.viewed = queue[subtree]{}, queue[clusterRef]{}, nil
	wipe(t.clusters)
	wipe(t.queues.queues)
	if t.splats != nil {
		wipe(t.splats.clusters)
		t.splats.viewed = nil
	}
	if t.wires != nil {
		t.wires.instance = nil
	}
	if t.fragments != nil {
		*t.fragments = Fragments{}
	}
	if t.capOwners != nil {
		clear(t.capOwners.owners[:])
	}
}
