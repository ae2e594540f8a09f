package rasterizer

// Surfaces that have an alpha go through the same raster loop, which sorts them into layers at each sample (a
// k-buffer), so that crossing surfaces come out right. Every few layers are shaded, nearest first, and emptied.
// A mask's samples that pass the alpha test join the opaque layer. Blended ones join their sample's list of
// fragments, which hides what lies behind once it is opaque. Either way, occlusion culling then drops most of the rest.

import (
	"math"
	"slices"

	"example.com/termrast/rasterizer/internal/kernel"
)

const (
	// enoughLayers is how many are filled before they are shaded.
	enoughLayers = 4
	// layerStep is the most triangles that are staged at once. With those that are
	// pending, and the layers in use, they cannot exceed kernel.MaxLayers.
	layerStep = (kernel.MaxLayers - enoughLayers) / 2
	spans     = kernel.TileSamples / kernel.SpanSamples
)

// fragmentLists is a tile's memory for blending. Between tiles, all of it but depths is zero.
type fragmentLists struct {
	// shaded holds the colours of the layer that is being shaded.
	shaded    kernel.ColorBuffer
	insertion kernel.Insertion
	sum       kernel.Colors
	// depths holds those of the nearest surfaces that are nearly opaque. The opaque layer's say where the lists end.
	depths [kernel.TileSamples]float32
	// layers holds the lists, and lengths the longest in each span.
	layers  []*[spans]kernel.Fragments
	lengths [spans]int
}

// at returns fragment k of a span. The shift keeps a span's from competing for one cache set.
func (l *fragmentLists) at(span, k int) *kernel.Fragments { return &l.layers[k][(span+k)%spans] }

func (l *fragmentLists) reserve(layers int) {
	for len(l.layers) < layers {
		l.layers = append(l.layers, new([spans]kernel.Fragments))
	}
}

// drawTransparent draws the surfaces that have an alpha.
func (t *tile) drawTransparent() {
	if t.passes&maskPass != 0 {
		t.drawLayers(maskPass)
	}
	if t.passes&blendPass == 0 {
		return
	}
	lists, depths := lazily(&t.lists), t.target.Opaque.Depth[:t.size()]
	copy(lists.depths[:], depths)
	t.drawLayers(blendPass)
	t.composite()
	copy(depths, lists.depths[:])
}

func (t *tile) drawLayers(of pass) {
	lazily(&t.target.Layers)
	t.beginFill(kernel.FillLayers)
	t.traverse(of, sampled, (*tile).fillLayers)
	t.shadeLayers(of)
}

// fillLayers rasterizes a cluster a few triangles at a time, and shades the layers whenever there are enough.
func (t *tile) fillLayers(v *clusterRef) {
	t.beginCluster(v, v.instance.facing)
	for indices := range slices.Chunk(v.indices(), layerStep) {
		t.stageTriangles(v, indices)
		if t.pending.count >= layerStep || v.bounds.area() > manySamples {
			t.flush()
		}
		if t.target.Used >= enoughLayers {
			t.shadeLayers(v.instance.pass)
		}
	}
}

// shadeLayers shades the layers, nearest first, and empties them.
func (t *tile) shadeLayers(of pass) {
	t.flush()
	t.setupAttributes()
	for i := range t.target.Used {
		layer := &t.target.Layers[i]
		if i > 0 {
			kernel.DepthTest(layer, &t.target.Opaque, t.size())
		}
		t.shadeLayer(layer, of)
		if of == blendPass {
			t.insertLayer(layer)
		}
		t.clearLayer(layer)
	}
	t.target.Used = 0
	t.beginFill(kernel.FillLayers)
}

// insertLayer sorts a layer that has been shaded into the lists.
func (t *tile) insertLayer(layer *kernel.Layer) {
	const n = kernel.SpanSamples
	l, none := t.lists, &noFragments.Color
	for span, first := 0, 0; first < t.size(); span, first = span+1, first+n {
		if *(*[n]uint32)(l.shaded[first:]) == *none {
			continue
		}
		kernel.BeginInsertion(&l.insertion, layer.Depth[first:], l.shaded[first:], n)
		length := l.lengths[span] + 1
		l.reserve(length)
		for k := range length {
			kernel.InsertFragments(l.at(span, k), &l.insertion, t.target.Opaque.Depth[first:], n)
		}
		t.spend(4 * length)
		for length > 0 && l.at(span, length-1).Color == *none {
			length--
		}
		l.lengths[span] = length
	}
}

var noFragments kernel.Fragments

// composite puts the lists over the tile's colours, and empties them.
func (t *tile) composite() {
	l := t.lists
	for span, length := range &l.lengths {
		if length == 0 {
			continue
		}
		for k := range length {
			kernel.CompositeUnder(&l.sum, l.at(span, k), kernel.SpanSamples)
		}
		kernel.CompositeOver(t.color[span*kernel.SpanSamples:], &l.sum, kernel.SpanSamples)
		l.lengths[span] = 0
	}
}

// nearlyOpaque is the alpha from which a blended surface hides lines, casts shade and is in the Target.
var nearlyOpaque float32 = 0.9

// needsDepths reports whether anything reads the depths once all surfaces are drawn.
func (t *tile) needsDepths() bool {
	return t.frame.opt.Target != nil || t.post.active() || t.frame.opt.Edges || len(t.frame.strokes) > 0 || t.passes&linePass != 0
}

// keepDepths copies the depths of the batch's samples, where they are nearer.
func (t *tile) keepDepths(depths []float32, layer *kernel.Layer, blocks []kernel.BlockRef) {
	identifies := t.frame.identifies()
	for i, at := range blocks {
		from, to := (*[kernel.Lanes]float32)(layer.Depth[at.Index:]), (*[kernel.Lanes]float32)(depths[at.Index:])
		for lane, id := range (*[kernel.Lanes]uint32)(t.batch.blocks.ID[i*kernel.Lanes:]) {
			// Depths are positive, so their bits compare as they do, and need no branch.
			depth, held := math.Float32bits(from[lane])&uint32(-int64(id)>>32), math.Float32bits(to[lane])
			to[lane] = math.Float32frombits(max(depth, held))
			if identifies && depth > held {
				t.identities.ids[int(at.Index)+lane] = t.identify(id)
			}
		}
	}
}
