package rasterizer

import "example.com/termrast/rasterizer/internal/kernel"

// drawSeeThrough draws the surfaces that have an alpha. Both kinds are sorted into layers at each sample.
func (t *tile) drawSeeThrough() {
	if t.passes&(maskPass|blendPass) == 0 {
		return
	}
	if t.target.Layers == nil {
		t.target.Layers = new([kernel.MaxLayers]kernel.Layer)
	}
	t.beginFill(kernel.Stack)
	t.sweep(maskPass, unhidden, func(t *tile, v visit) {
		// Settling a few layers at a time lets them hide the rest.
		if t.fillCluster(v); t.target.Used >= 4 {
			t.settleMasks()
		}
	})
	t.settleMasks()

	t.sweep(blendPass, unhidden, (*tile).fillCluster)
	t.prepare()
	for ; t.target.Used > 0; t.target.Used-- {
		layer := &t.target.Layers[t.target.Used-1]
		t.shadeLayer(layer, blendPass)
		t.clearLayer(layer)
	}
}

// settleMasks moves what passes its alpha test from the layers to the opaque one, nearest first, and empties them.
func (t *tile) settleMasks() {
	t.prepare()
	for i := range t.target.Used {
		layer := &t.target.Layers[i]
		kernel.DropHidden(layer, &t.target.Opaque, t.size())
		t.shadeLayer(layer, maskPass)
		t.clearLayer(layer)
	}
	t.target.Used = 0
	t.beginFill(kernel.Stack)
}

// nearlySolid is the alpha from which a blended surface hides lines and casts shade.
var nearlySolid float32 = 0.9

// needsDepths reports whether anything reads the depths once all surfaces are drawn.
func (t *tile) needsDepths() bool {
	return t.cues.active() || t.frame.opt.Edges || len(t.frame.strokes) > 0 || t.passes&linePass != 0
}

// keepDepths copies the depths of the batch's samples to the opaque layer.
func (t *tile) keepDepths(layer *kernel.Layer, blocks []kernel.BlockAt) {
	b := &t.batch
	for i, at := range blocks {
		from, to := layer.Depth[at.Index:][:kernel.Lanes], t.target.Opaque.Depth[at.Index:][:kernel.Lanes]
		for lane, id := range b.blocks.ID[i*kernel.Lanes:][:kernel.Lanes] {
			if id != 0 {
				to[lane] = from[lane]
			}
		}
	}
}
