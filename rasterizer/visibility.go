package rasterizer

import "example.com/termrast/rasterizer/internal/kernel"

// drawOpaque draws all that hides what is behind it.
func (t *tile) drawOpaque() {
	t.beginFill(kernel.Fill)
	t.traverse(opaquePass|pointPass, unoccluded, func(t *tile, v clusterRef) {
		if v.instance.pass == pointPass {
			t.drawPoints(&v)
		} else {
			t.fillCluster(v)
		}
	})
	if t.frame.opt.Mode == Wire {
		t.traverse(opaquePass, occludedToo, (*tile).drawHiddenWires)
	}
	if t.setupAttributes() {
		t.shadeLayer(&t.target.Opaque, opaquePass)
	}
}

// beginFill starts a new list of winners. The first stands for no triangle.
func (t *tile) beginFill(fill func(*kernel.Target, *kernel.TriangleSetup, int)) {
	t.fill, t.visibleTriangles, t.clusters = fill, append(t.visibleTriangles[:0], 0), t.clusters[:0]
}

// fillCluster rasterizes a cluster's triangles and notes those that gain a sample.
func (t *tile) fillCluster(v clusterRef) {
	before := len(t.visibleTriangles)
	t.rasterize(&v, v.instance.facing)
	if v.end = len(t.visibleTriangles); v.end > before {
		t.clusters = append(t.clusters, v)
	}
}

func (t *tile) rasterize(v *clusterRef, facing kernel.Facing) {
	t.project(v)
	if !v.clip {
		t.fillUnclipped(v.indices(), facing)
		return
	}
	var whole, crossing [kernel.MaxTriangles]uint32
	wholes, crossings, outside := whole[:0], crossing[:0], &t.vertices.Outside
	for _, packed := range v.indices() {
		switch a, b, c := outside[corner(packed, 0)], outside[corner(packed, 1)], outside[corner(packed, 2)]; {
		case a&b&c&kernel.Hiding != 0:
		case (a|b|c)&kernel.Clipping != 0:
			crossings = append(crossings, packed)
		default:
			wholes = append(wholes, packed)
		}
	}
	t.fillUnclipped(wholes, facing)
	t.fillClipped(v, crossings, facing)
}

// cullSmall returns the triangles whose bounds hold a sample of the tile. It is valid until others are staged.
func (t *tile) cullSmall(indices []uint32) []uint32 {
	return t.staged.Indices[:kernel.CullSmall(&t.staged.Indices, indices, &t.vertices)]
}

// fillUnclipped fills triangles that need no clipping.
func (t *tile) fillUnclipped(indices []uint32, facing kernel.Facing) {
	from, to := &t.vertices, &t.staged
	indices = t.cullSmall(indices)
	for i, packed := range indices {
		a, b, c, i := corner(packed, 0), corner(packed, 1), corner(packed, 2), uint(i)%kernel.MaxTriangles
		to.X[0][i], to.X[1][i], to.X[2][i] = from.X[a], from.X[b], from.X[c]
		to.Y[0][i], to.Y[1][i], to.Y[2][i] = from.Y[a], from.Y[b], from.Y[c]
		to.Depth[0][i], to.Depth[1][i], to.Depth[2][i] = from.Depth[a], from.Depth[b], from.Depth[c]
	}
	t.fillStaged(len(indices), facing)
}

// fillStaged fills the first n staged triangles.
func (t *tile) fillStaged(n int, facing kernel.Facing) {
	if n == 0 {
		return
	}
	kernel.Setup(&t.setup, &t.staged, &t.window, &facing, n)
	t.target.ID = uint32(len(t.visibleTriangles) * kernel.PlanesSize)
	t.fill(&t.target, &t.setup, n)
	for _, i := range t.target.Passed[:t.target.Count] {
		t.visibleTriangles = append(t.visibleTriangles, t.staged.Indices[i])
	}
}
