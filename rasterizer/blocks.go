package rasterizer

import "example.com/termrast/rasterizer/internal/kernel"

// queues lists a layer's blocks by the looks that they show.
type queues struct {
	all    [kernel.TileSamples / kernel.Lanes]kernel.BlockAt
	byLook [][]kernel.BlockAt
	looks  []*look // that have blocks
}

func (q *queues) add(l *look, at kernel.BlockAt) {
	queue := &q.byLook[l.index]
	if len(*queue) == 0 {
		q.looks = append(q.looks, l)
	} else if (*queue)[len(*queue)-1] == at {
		return
	}
	*queue = append(*queue, at)
}

func (t *tile) lookAt(id uint32) *look { return t.records.looks[id/kernel.RecordSize] }

// queueBlocks sorts the blocks of a layer that show anything into the queues.
func (t *tile) queueBlocks(layer *kernel.Layer) {
	q, only := &t.queues, t.records.only
	for len(q.byLook) < t.frame.model.looks {
		q.byLook = append(q.byLook, nil)
	}
	all := q.all[:kernel.Occupied(&q.all, layer, int(t.window.Width), int(t.window.Height))]
	if only != nil {
		q.looks, q.byLook[only.index] = append(q.looks, only), append(q.byLook[only.index], all...)
		return
	}
	for _, at := range all {
		var last *look
		for _, id := range layer.ID[at.Index:][:kernel.Lanes] {
			if l := t.lookAt(id); l != last && l != nil {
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
	for _, l := range q.looks {
		for queue := q.byLook[l.index]; len(queue) > 0; {
			n := min(len(queue), kernel.MaxBlocks)
			kernel.Pick(&t.batch.blocks, queue[:n], layer, &t.color)
			if t.records.only == nil {
				t.keepOnly(l, n*kernel.Lanes)
			}
			t.shadeBatch(l, n, of)
			kernel.PutBack(&t.batch.blocks, queue[:n], &t.color)
			if of == maskPass {
				t.keepDepths(layer, queue[:n])
			} else if of == blendPass && t.needsDepths() {
				kernel.DropFaint(&t.batch.blocks, &t.batch.colors, &nearlySolid, n*kernel.Lanes)
				t.keepDepths(layer, queue[:n])
			}
			queue = queue[n:]
		}
		q.byLook[l.index] = q.byLook[l.index][:0]
	}
	q.looks = q.looks[:0]
}

// keepOnly leaves in the batch's first n samples only those that show a look.
func (t *tile) keepOnly(l *look, n int) {
	ids := t.batch.blocks.ID[:n]
	for i, id := range ids {
		if t.lookAt(id) != l {
			id = 0
		}
		ids[i] = id
	}
}
