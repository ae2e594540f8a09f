package rasterizer

import "example.com/termrast/rasterizer/internal/kernel"

// drawTransparent draws the surfaces that have an alpha. Both kinds are sorted into layers at each sample.
func (t *tile) drawTransparent() {
	if t.passes&(maskPass|blendPass) == 0 {
		return
	}
	lazily(&t.target.Layers)
	t.beginFill(kernel.FillLayers)
	t.traverse(maskPass, sampled, func(t *tile, v *clusterRef) {
		// Settling a few layers at a time lets them hide the rest.
		t.fillCluster(v)
		if t.target.Used >= 4 {
			t.resolveMasks()
		}
	})
	t.resolveMasks()

	t.traverse(blendPass, sampled, (*tile).fillCluster)
	t.flush()
	t.setupAttributes()
	for ; t.target.Used > 0; t.target.Used-- {
		layer := &t.target.Layers[t.target.Used-1]
		t.shadeLayer(layer, blendPass)
		t.clearLayer(layer)
	}
}

// resolveMasks moves what passes its alpha test from the layers to the opaque one, nearest first, and empties them.
func (t *tile) resolveMasks() {
	t.flush()
	t.setupAttributes()
	for i := range t.target.Used {
		layer := &t.target.Layers[i]
		kernel.DepthTest(layer, &t.target.Opaque, t.size())
		t.shadeLayer(layer, maskPass)
		t.clearLayer(layer)
	}
	t.target.Used = 0
	t.beginFill(kernel.FillLayers)
}

// nearlyOpaque is the alpha from which a blended surface hides lines and casts shade.
var nearlyOpaque float32 = 0.9

// needsDepths reports whether anything reads the depths once all surfaces are drawn.
func (t *tile) needsDepths() bool {
	return t.frame.opt.Target != nil || t.post.active() || t.frame.opt.Edges || len(t.frame.strokes) > 0 || t.passes&linePass != 0
}

// keepDepths copies the depths of the batch's samples to the opaque layer.
func (t *tile) keepDepths(layer *kernel.Layer, blocks []kernel.BlockRef) {
	b := &t.batch
	for i, at := range blocks {
		from, to := layer.Depth[at.Index:][:kernel.Lanes], t.target.Opaque.Depth[at.Index:][:kernel.Lanes]
		for lane, id := range b.blocks.ID[i*kernel.Lanes:][:kernel.Lanes] {
			if id == 0 {
				continue
			}
			to[lane] = from[lane]
			if t.frame.identifies() {
				t.identities.ids[int(at.Index)+lane] = t.identify(id)
			}
		}
	}
}
