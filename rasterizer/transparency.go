package rasterizer

// Surfaces that have an alpha go through the same raster loop, which sorts them into layers at each sample (a
// k-buffer), so that crossing surfaces come out right. Every few layers are shaded, nearest first, and emptied.
// A mask's samples that pass the alpha test join the opaque layer. Blended ones join their sample's list of
// fragments (blending.go), which hides what lies behind once it is opaque.
// Either way, occlusion culling then drops most of the rest.

import (
	"math"
	"slices"

	"example.com/termrast/internal/kernel"
)

const (
	// mostMasked and mostBlended are how many layers are filled before they are shaded. Blending waits longer, since
	// it hides less, and since a tile that has no more needs no lists.
	mostMasked, mostBlended = 6, 16
	// layerStep is the most triangles that are staged at once. With those that are
	// pending, and the layers in use, they cannot exceed kernel.MaxLayers.
	layerStep = (kernel.MaxLayers - mostBlended) / 2
)

// drawTransparent draws the surfaces that have an alpha.
func (t *tile) drawTransparent() {
	if t.passes&maskPass != 0 {
		t.fillPass(maskPass)
		t.shadeLayers(maskPass)
	}
	if t.passes&blendPass == 0 {
		return
	}
	lists, depths := lazily(&t.lists), t.target.Opaque.Depth[:t.size()]
	copy(lists.depths[:], depths)
	lists.sorted = true
	t.fillPass(blendPass)
	if lists.sorted {
		t.blendLayers()
	} else {
		t.shadeLayers(blendPass)
		t.composite()
	}
	copy(depths, lists.depths[:])
}

func (t *tile) fillPass(of pass) {
	lazily(&t.target.Layers)
	t.beginFill(kernel.FillLayers)
	t.traverse(of, sampled, (*tile).fillLayers)
	t.flush()
}

// fillLayers rasterizes a cluster a few triangles at a time, and shades the layers whenever there are enough.
func (t *tile) fillLayers(v *clusterRef) {
	enough := int32(mostBlended)
	if v.instance.pass == maskPass {
		enough = mostMasked
	}
	t.beginCluster(v, v.instance.facing)
	for indices := range slices.Chunk(t.unhidden(v), layerStep) {
		t.stageTriangles(v, indices)
		if t.pending.count >= layerStep {
			t.flush()
		}
		if t.target.Used >= enough {
			t.shadeLayers(v.instance.pass)
		}
	}
}

// shadeLayers shades the layers, nearest first, and empties them.
func (t *tile) shadeLayers(of pass) {
	if of == blendPass {
		t.lists.sorted = false
	}
	t.flush()
	t.setupAttributes()
	for i := range t.target.Used {
		layer := &t.target.Layers[i]
		if i > 0 {
			kernel.DepthTest(layer, &t.target.Opaque, t.size())
		}
		t.shadeLayer(layer, of)
		t.clearLayer(layer)
	}
	t.target.Used = 0
	t.beginFill(kernel.FillLayers)
}

// blendLayers shades the layers, farthest first, straight over the tile's colours, and empties them.
func (t *tile) blendLayers() {
	t.setupAttributes()
	for ; t.target.Used > 0; t.target.Used-- {
		layer := &t.target.Layers[t.target.Used-1]
		t.shadeLayer(layer, blendPass)
		t.clearLayer(layer)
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
