package rasterizer

import "example.com/termrast/rasterizer/internal/kernel"

// blockQueues lists a layer's blocks by the looks that they show.
type blockQueues struct {
	all        [kernel.TileSamples / kernel.Lanes]kernel.BlockRef
	byMaterial [][]kernel.BlockRef
	materials  []*material // that have blocks
}

func (q *blockQueues) add(l *material, at kernel.BlockRef) {
	queue := &q.byMaterial[l.index]
	if len(*queue) == 0 {
		q.materials = append(q.materials, l)
	} else if (*queue)[len(*queue)-1] == at {
		return
	}
	*queue = append(*queue, at)
}

func (t *tile) materialAt(id uint32) *material { return t.planes.materials[id/kernel.PlanesSize] }

// queueBlocks sorts the blocks of a layer that show anything into the queues.
func (t *tile) queueBlocks(layer *kernel.Layer) {
	q, only := &t.queues, t.planes.only
	for len(q.byMaterial) < t.frame.model.materials {
		q.byMaterial = append(q.byMaterial, nil)
	}
	all := q.all[:kernel.CoveredBlocks(&q.all, layer, int(t.window.Width), int(t.window.Height))]
	if only != nil {
		q.materials, q.byMaterial[only.index] = append(q.materials, only), append(q.byMaterial[only.index], all...)
		return
	}
	for _, at := range all {
		var last *material
		for _, id := range layer.ID[at.Index:][:kernel.Lanes] {
			if l := t.materialAt(id); l != last && l != nil {
				q.add(l, at)
				last = l
			}
		}
	}
}

// shadeLayer colours each sample of a layer once, a batch of blocks at a time.
func (t *tile) shadeLayer(layer *kernel.Layer, of pass) {
	t.queueBlocks(layer)
	q := &t.queues
	for _, l := range q.materials {
		for queue := q.byMaterial[l.index]; len(queue) > 0; {
			n := min(len(queue), kernel.MaxBlocks)
			kernel.LoadBlocks(&t.batch.blocks, queue[:n], layer, &t.color)
			if t.planes.only == nil {
				t.keepOnly(l, n*kernel.Lanes)
			}
			t.shadeBatch(l, n, of)
			kernel.StoreBlocks(&t.batch.blocks, queue[:n], &t.color)
			if of == maskPass {
				t.keepDepths(layer, queue[:n])
			} else if of == blendPass && t.needsDepths() {
				kernel.AlphaTest(&t.batch.blocks, &t.batch.colors, &nearlyOpaque, n*kernel.Lanes)
				t.keepDepths(layer, queue[:n])
			}
			queue = queue[n:]
		}
		q.byMaterial[l.index] = q.byMaterial[l.index][:0]
	}
	q.materials = q.materials[:0]
}

// keepOnly leaves in the batch's first n samples only those that show a look.
func (t *tile) keepOnly(l *material, n int) {
	ids := t.batch.blocks.ID[:n]
	for i, id := range ids {
		if t.materialAt(id) != l {
			id = 0
		}
		ids[i] = id
	}
}
