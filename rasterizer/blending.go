package rasterizer

// Where many blended surfaces overlap, each sample keeps a sorted list of shaded fragments, as in an A-buffer
// (Carpenter, 1984). The list has no limit on its length, but ends where it lets through less than 1/512 of the
// light, and that depth goes into the opaque layer. So the order of arrival changes the cost, and not the picture.

import (
	"math"

	"example.com/termrast/internal/kernel"
)

// opaqueAbsorbance is that of a list that lets through 2⁻⁹ of the light.
const opaqueAbsorbance = 9 << 16

// absorbances holds −log₂(1 − alpha) × 2¹⁶ for each alpha, which adds up along a list.
var absorbances = func() (table [256]int32) {
	for alpha := range table {
		table[alpha] = int32(min(-math.Log2(1-float64(alpha)/255)*(1<<16), opaqueAbsorbance))
	}
	return table
}()

// fragmentLists is a tile's memory for blending.
type fragmentLists struct {
	// fragments and samples are the results of kernel.ListFragments.
	fragments, samples kernel.Words
	// sorted is whether the layers are all that the tile has, which then need no lists.
	sorted bool
	// depths holds those of the nearest surfaces that are nearly opaque. The opaque layer's say where the lists end.
	depths [kernel.TileSamples]float32
	// lists is zero between tiles.
	lists [kernel.TileSamples]fragmentList
	// links is empty until there is a list. Its first entry then stands for none, and free starts a list of unused ones.
	links []fragmentLink
	free  int32
}

// fragmentList runs from far to near, since most fragments arrive behind those before.
type fragmentList struct{ farthest, absorbance int32 }

type fragmentLink struct {
	depth    float32
	fragment uint32
	nearer   int32
}

// add puts a fragment into a sample's list. If the list is then opaque, it moves limit up to its end.
func (l *fragmentLists) add(sample int, depth float32, fragment uint32, limit *float32) {
	if len(l.links) == 0 {
		l.links, l.free = append(l.links, fragmentLink{depth: float32(math.Inf(1))}), 0
	}
	link := l.free
	if link == 0 {
		link, l.links = int32(len(l.links)), append(l.links, fragmentLink{})
	}
	list, links := &l.lists[sample], l.links
	l.free = links[link].nearer
	place := &list.farthest
	for links[*place].depth < depth {
		place = &links[*place].nearer
	}
	links[link], *place = fragmentLink{depth, fragment, *place}, link
	list.absorbance += absorbances[fragment>>24]
	for list.absorbance >= opaqueAbsorbance {
		last := &links[list.farthest]
		without := list.absorbance - absorbances[last.fragment>>24]
		if without < opaqueAbsorbance {
			*limit = last.depth
			return
		}
		list.absorbance, list.farthest, last.nearer, l.free = without, last.nearer, l.free, list.farthest
	}
}

// keepFragments adds the colours of the batch to the lists.
func (t *tile) keepFragments(layer *kernel.Layer, blocks []kernel.BlockRef) {
	b, l := &t.batch, t.lists
	n := kernel.ListFragments(&l.fragments, &l.samples, &b.blocks, &b.colors, len(blocks)*kernel.Lanes)
	for k, i := range l.samples[:n] {
		at := int(blocks[i/kernel.Lanes].Index) + int(i%kernel.Lanes)
		l.add(at, layer.Depth[at], l.fragments[k], &t.target.Opaque.Depth[at])
	}
}

// composite puts the lists over the tile's colours, and empties them.
func (t *tile) composite() {
	l, b := t.lists, &t.batch
	b.blocks.ID = &b.ids
	for first := 0; first < t.size(); first += maxFragments {
		n := copy(b.blocks.Color[:], t.color[first:t.size()])
		for i, list := range l.lists[first:][:n] {
			b.blocks.ID[i] = uint32(list.farthest)
			if list.farthest == 0 {
				continue
			}
			var sum kernel.Composite
			for link := list.farthest; link != 0; link = l.links[link].nearer {
				sum = sum.Under(l.links[link].fragment)
			}
			sum.Set(&b.colors, i, list.absorbance >= opaqueAbsorbance)
		}
		kernel.BlendOver(&b.blocks, &b.colors, n)
		copy(t.color[first:], b.blocks.Color[:n])
	}
	clear(l.lists[:t.size()])
	l.links = l.links[:0]
}
