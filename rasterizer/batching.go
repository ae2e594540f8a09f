package rasterizer

// Shading works on batches of blocks, where a block is kernel.Lanes samples of a row. All samples of a
// batch share a batchKey, so a block that shows several is queued for each, and masked.

import (
	"image"
	"image/color"
	"unsafe"

	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/pixel"
)

// batchKey is what the samples of a batch have in common.
type batchKey struct {
	material *material
	model    int32
	// color is scene.Instance.Color.
	color color.NRGBA
}

func (in *instance) batchKey() batchKey { return batchKey{in.mesh.material, in.model, in.source.Color} }

func (k *batchKey) recolored() bool { return k.color != color.NRGBA{} }

// blockQueues sorts a layer's blocks by the keys that they show.
type blockQueues struct {
	covered [kernel.TileSamples / kernel.Lanes]kernel.BlockRef
	// allOf is the size of the window if covered holds all its blocks, and otherwise zero.
	allOf image.Point
	// queues has an entry for each key of the visible triangles, after one that stands for none.
	queues []blockQueue
	// ofTriangle holds the queue of each visible triangle. It is empty while all share one.
	ofTriangle []int32
	// recent maps a hash of a key to the queue that it was last given. A collision only makes a second queue.
	recent [64]int32
	// links holds the entries of all queues, after one that ends them.
	links [kernel.TileSamples + 1]blockLink
}

// blockQueue is a linked list of blocks.
type blockQueue struct {
	key   batchKey
	first int32
}

type blockLink struct {
	block kernel.BlockRef
	next  int32
}

func (q *blockQueues) reset() {
	q.queues, q.ofTriangle = append(q.queues[:0], blockQueue{}), q.ofTriangle[:0]
}

// mixed reports whether there are several queues.
func (q *blockQueues) mixed() bool { return len(q.queues) > 2 }

// assign gives a queue to the next range of the visible triangles, which are of one instance.
func (q *blockQueues) assign(in *instance, first, end int) {
	key := in.batchKey()
	hash := (uint32(key.material.index) + uint32(key.model)<<16 + pixel.Solid(key.color)) * 0x9e3779b1
	queue := &q.recent[hash>>26]
	if int(*queue) >= len(q.queues) || q.queues[*queue].key != key {
		*queue = int32(len(q.queues))
		q.queues = append(q.queues, blockQueue{key: key})
	}
	if !q.mixed() {
		return
	}
	for len(q.ofTriangle) < first {
		q.ofTriangle = append(q.ofTriangle, int32(min(len(q.ofTriangle), 1)))
	}
	for len(q.ofTriangle) < end {
		q.ofTriangle = append(q.ofTriangle, *queue)
	}
}

// sort links each block into the queues of its samples.
func (q *blockQueues) sort(blocks []kernel.BlockRef, layer *kernel.Layer) {
	used := int32(1)
	for _, at := range blocks {
		before := used
		for _, id := range layer.ID[at.Index:][:kernel.Lanes] {
			index := q.ofTriangle[id/kernel.PlanesSize]
			if queue := &q.queues[index]; index != 0 && queue.first < before {
				q.links[used], queue.first = blockLink{at, queue.first}, used
				used++
			}
		}
	}
}

// drain empties a queue, and returns its blocks. They take the place of the covered ones.
func (q *blockQueues) drain(index int) []kernel.BlockRef {
	blocks := q.covered[:0]
	q.allOf = image.Point{}
	for link := q.queues[index].first; link != 0; link = q.links[link].next {
		blocks = append(blocks, q.links[link].block)
	}
	q.queues[index].first = 0
	return blocks
}

// keepOnly clears the IDs of other queues than one.
func (q *blockQueues) keepOnly(index int, ids []uint32) {
	for i, id := range ids {
		if q.ofTriangle[id/kernel.PlanesSize] != int32(index) {
			id = 0
		}
		ids[i] = id
	}
}

// coveredBlocks lists the blocks of a layer that show anything. One covered tile after another has the same list.
func (t *tile) coveredBlocks(layer *kernel.Layer) []kernel.BlockRef {
	q, size := &t.queues, t.samples.Size()
	if t.covered && q.allOf == size {
		return q.covered[:t.size()/kernel.Lanes]
	}
	q.allOf = image.Point{}
	if t.covered {
		q.allOf = size
	}
	return q.covered[:kernel.CoveredBlocks(&q.covered, layer, size.X, size.Y)]
}

// shadeLayer colours each sample of a layer once.
func (t *tile) shadeLayer(layer *kernel.Layer, of pass) {
	if t.spend(t.size()) {
		return
	}
	q := &t.queues
	blocks := t.coveredBlocks(layer)
	if !q.mixed() {
		t.shadeBlocks(1, blocks, layer, of)
		return
	}
	q.sort(blocks, layer)
	for index := 1; index < len(q.queues); index++ {
		t.shadeBlocks(index, q.drain(index), layer, of)
	}
}

// shadeBlocks colours the samples of one queue, a batch at a time.
func (t *tile) shadeBlocks(queue int, blocks []kernel.BlockRef, layer *kernel.Layer, of pass) {
	q, b := &t.queues, &t.batch
	colors, stride := t.shadingTarget()
	key := &q.queues[queue].key
	need := t.frame.attributesOf(key.material)
	for len(blocks) > 0 {
		batch := blocks[:min(len(blocks), kernel.MaxBlocks)]
		blocks = blocks[len(batch):]
		n := len(batch) * kernel.Lanes
		kernel.PlaceBlocks(&b.blocks, (*[kernel.MaxBlocks]uint32)(unsafe.Pointer(&batch[0])), len(batch))
		if t.covered && !q.mixed() {
			b.blocks.ID = (*kernel.Words)(layer.ID[batch[0].Index:]) // the blocks follow each other, and all get new colours
		} else {
			b.blocks.ID = &b.ids
			kernel.LoadBlocks(&b.blocks, batch, layer, colors, stride)
		}
		if q.mixed() {
			q.keepOnly(queue, b.blocks.ID[:n])
		}
		t.shadeBatch(key, &need, batch, layer, of)
		if of == blendPass && !t.lists.sorted {
			t.keepFragments(layer, batch)
		} else {
			kernel.StoreBlocks(&b.blocks, batch, colors, stride)
		}
		if of == maskPass {
			t.keepDepths(t.target.Opaque.Depth[:], layer, batch)
		} else if of == blendPass && t.needsDepths() {
			kernel.AlphaTest(&b.blocks, &b.colors, &nearlyOpaque, n)
			t.keepDepths(t.lists.depths[:], layer, batch)
		}
	}
}
