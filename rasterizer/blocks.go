package rasterizer

import (
	"unsafe"

	"example.com/termrast/rasterizer/internal/kernel"
)

// block is a vector of samples in a row of a tile.
type block = [kernel.Lanes]uint32

// blockAt places a block in its tile.
type blockAt struct{ x, y uint16 }

// queues lists a layer's blocks by the looks that they show.
type queues struct {
	byLook [][]blockAt
	looks  []*look // that have blocks
}

func (q *queues) add(l *look, at blockAt) {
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
	var all [kernel.TileSamples / kernel.Lanes]blockAt
	count, width := uint(0), uint16(t.window.Width)
	pairs := unsafe.Slice((*[kernel.Lanes / 2]uint64)(unsafe.Pointer(&layer.ID)), t.size()/kernel.Lanes)
	var at blockAt
	for i := range pairs {
		p := &pairs[i]
		ids := p[0] | p[1] | p[2] | p[3]
		all[count%uint(len(all))] = at
		count += uint((ids | -ids) >> 63)
		if at.x += kernel.Lanes; at.x == width {
			at = blockAt{0, at.y + 1}
		}
	}
	if only != nil {
		q.looks, q.byLook[only.index] = append(q.looks, only), append(q.byLook[only.index], all[:count]...)
		return
	}
	for _, at := range all[:count] {
		var last *look
		for _, id := range (*block)(layer.ID[t.indexOf(at):]) {
			if l := t.lookAt(id); l != last && l != nil {
				q.add(l, at)
				last = l
			}
		}
	}
}

func (t *tile) indexOf(at blockAt) int { return int(at.y)*int(t.window.Width) + int(at.x) }

// shadeLayer colours each sample of a layer once, a batch of blocks at a time.
func (t *tile) shadeLayer(layer *kernel.Layer, seeThrough bool) {
	t.queueBlocks(layer)
	q := &t.queues
	for _, l := range q.looks {
		for queue := q.byLook[l.index]; len(queue) > 0; {
			n := min(len(queue), kernel.MaxBlocks)
			t.gather(layer, queue[:n], l)
			t.shadeBatch(l, n, seeThrough)
			t.scatter(queue[:n])
			if seeThrough {
				t.keepSolidDepths(layer, queue[:n])
			}
			queue = queue[n:]
		}
		q.byLook[l.index] = q.byLook[l.index][:0]
	}
	q.looks = q.looks[:0]
}

// gather fills the batch with the samples of blocks that show a look.
func (t *tile) gather(layer *kernel.Layer, blocks []blockAt, l *look) {
	b := &t.batch.blocks
	for i, at := range blocks {
		from, i := t.indexOf(at), uint(i)%kernel.MaxBlocks
		ids, colors := *(*block)(layer.ID[from:]), *(*block)(t.color[from:])
		*(*block)(b.ID[i*kernel.Lanes:]), *(*block)(b.Color[i*kernel.Lanes:]) = ids, colors
		b.X[i], b.Y[i] = float32(at.x), float32(at.y)
	}
	if t.records.only == nil {
		for i, id := range b.ID[:len(blocks)*kernel.Lanes] {
			if t.lookAt(id) != l {
				id = 0
			}
			b.ID[i] = id
		}
	}
}

func (t *tile) scatter(blocks []blockAt) {
	for i, at := range blocks {
		colors := *(*block)(t.batch.blocks.Color[uint(i)%kernel.MaxBlocks*kernel.Lanes:])
		*(*block)(t.color[t.indexOf(at):]) = colors
	}
}

// keepSolidDepths lets the batch's more solid samples hide lines and cast shade.
func (t *tile) keepSolidDepths(layer *kernel.Layer, blocks []blockAt) {
	for i, at := range blocks {
		for lane := range kernel.Lanes {
			if sample, to := i*kernel.Lanes+lane, t.indexOf(at)+lane; t.batch.colors[3][sample] > 0.9 && t.batch.blocks.ID[sample] != 0 {
				t.target.Opaque.Depth[to] = layer.Depth[to]
			}
		}
	}
}
