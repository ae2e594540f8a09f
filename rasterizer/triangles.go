package rasterizer

import "example.com/termrast/rasterizer/internal/kernel"

// drawSolids draws all that hides what is behind it.
func (t *tile) drawSolids() {
	t.beginFill(kernel.Fill)
	t.sweep(solidPass|pointPass, unhidden, func(t *tile, v visit) {
		if v.actor.pass == pointPass {
			t.drawPoints(&v)
		} else {
			t.fillCluster(v)
		}
	})
	if t.frame.opt.Mode == Wire {
		t.sweep(solidPass, hiddenToo, (*tile).drawHiddenWires)
	}
	if t.prepare() {
		t.shadeLayer(&t.target.Opaque, solidPass)
	}
}

// beginFill starts a new list of winners. The first stands for no triangle.
func (t *tile) beginFill(fill func(*kernel.Target, *kernel.Patches, int)) {
	t.fill, t.winners, t.visits = fill, append(t.winners[:0], 0), t.visits[:0]
}

// fillCluster rasterizes a cluster's triangles and notes those that gain a sample.
func (t *tile) fillCluster(v visit) {
	before := len(t.winners)
	t.rasterize(&v, v.actor.facing)
	if v.end = len(t.winners); v.end > before {
		t.visits = append(t.visits, v)
	}
}

func (t *tile) rasterize(v *visit, facing kernel.Facing) {
	t.project(v)
	if !v.clip {
		t.fillWhole(v.tags(), facing)
		return
	}
	var whole, crossing [kernel.MaxTriangles]uint32
	wholes, crossings, outside := whole[:0], crossing[:0], &t.vertices.Outside
	for _, tag := range v.tags() {
		switch a, b, c := outside[corner(tag, 0)], outside[corner(tag, 1)], outside[corner(tag, 2)]; {
		case a&b&c&kernel.Hiding != 0:
		case (a|b|c)&kernel.Clipping != 0:
			crossings = append(crossings, tag)
		default:
			wholes = append(wholes, tag)
		}
	}
	t.fillWhole(wholes, facing)
	t.fillClipped(v, crossings, facing)
}

// candidates returns the triangles whose bounds hold a sample of the tile. It is valid until others are staged.
func (t *tile) candidates(tags []uint32) []uint32 {
	return t.staged.Tag[:kernel.Candidates(&t.staged.Tag, tags, &t.vertices)]
}

// fillWhole fills triangles that need no clipping.
func (t *tile) fillWhole(tags []uint32, facing kernel.Facing) {
	from, to := &t.vertices, &t.staged
	tags = t.candidates(tags)
	for i, tag := range tags {
		a, b, c, i := corner(tag, 0), corner(tag, 1), corner(tag, 2), uint(i)%kernel.MaxTriangles
		to.X[0][i], to.X[1][i], to.X[2][i] = from.X[a], from.X[b], from.X[c]
		to.Y[0][i], to.Y[1][i], to.Y[2][i] = from.Y[a], from.Y[b], from.Y[c]
		to.Depth[0][i], to.Depth[1][i], to.Depth[2][i] = from.Depth[a], from.Depth[b], from.Depth[c]
	}
	t.fillStaged(len(tags), facing)
}

// fillStaged fills the first n staged triangles.
func (t *tile) fillStaged(n int, facing kernel.Facing) {
	if n == 0 {
		return
	}
	kernel.Setup(&t.patches, &t.staged, &t.window, &facing, n)
	t.target.ID = uint32(len(t.winners) * kernel.RecordSize)
	t.fill(&t.target, &t.patches, n)
	for _, i := range t.target.Won[:t.target.Count] {
		t.winners = append(t.winners, t.staged.Tag[i])
	}
}
