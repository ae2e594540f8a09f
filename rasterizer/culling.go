package rasterizer

// Culling walks the BVH, and drops what lies outside the view frustum, between samples, or behind what
// is drawn so far (occlusion culling). A frame opens the top of the hierarchy once, and bins those subtrees
// nearest first. Each tile walks on from there, depth first and nearest child first. No step needs an
// earlier frame, and none depends on the number of workers. The tests are conservative: they change no sample.

import (
	"image"
	"math"
	"slices"

	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/kernel"
)

// subtree is a part of a model that may be in view.
type subtree struct {
	// instance is nil in the model's BVH over instances, and child is otherwise one in the BVH of its mesh.
	instance     *instance
	model, child int32
	bounds       screenBounds
	// passes holds all that it may need.
	passes pass
	// clip is whether any of its vertices may need clipping.
	clip bool
}

// isGroup reports whether the subtree is a group of clusters.
func (s *subtree) isGroup() bool { return s.instance != nil && s.child < 0 }

// screenBounds is the samples that a box can cover, and the nearest depth in it.
type screenBounds struct {
	rect
	depth float32
}

// rect is an image.Rectangle that is small enough to be kept in registers.
type rect kernel.Rect

func rectOf(r image.Rectangle) rect {
	return rect{int32(r.Min.X), int32(r.Min.Y), int32(r.Max.X), int32(r.Max.Y)}
}

func (r rect) rectangle() image.Rectangle {
	return image.Rectangle{image.Pt(int(r.Left), int(r.Top)), image.Pt(int(r.Right), int(r.Bottom))}
}

func (r rect) width() int  { return int(r.Right - r.Left) }
func (r rect) height() int { return int(r.Bottom - r.Top) }
func (r rect) area() int   { return r.width() * r.height() }

// traversal is how much of the model a pass takes in.
type traversal uint8

const (
	sampled    traversal = iota // what can gain a sample: triangles are culled to the sample
	unoccluded                  // what the opaque layer does not hide by then
	occludedToo
	sectionedToo // and what the section removes
)

// culler opens subtrees for one window.
type culler struct {
	bounds kernel.ScreenBounds
	// rays is for a subtree of so few samples that casting them beats bounding its boxes.
	rays  kernel.Rays
	aimed kernel.AimedRays
	keys  kernel.Keys
	ranks [kernel.MaxBoxes]int32
	order [kernel.MaxBoxes]uint8

	// band is where rays are listed, and slopes is for fitting it to a bundle.
	band   kernel.Band
	slopes kernel.Slopes

	frame  *frame
	window kernel.Window
	wanted traversal
	// view is the one that the boxes of instance are culled with.
	view     kernel.View
	instance *instance
	// inverse is that of the view. It is zero until it is needed.
	inverse kernel.InverseView
	common  kernel.Cast
	// opaque is what stops the rays.
	opaque *kernel.Layer
	// cast is whether the last subtree was culled by rays, which leaves nothing that is occluded.
	cast bool
	// instances holds those that were reached. A pointer into it stays valid when it grows.
	instances []instance
}

func (c *culler) begin(f *frame, window kernel.Window) {
	c.frame, c.window, c.instance, c.instances = f, window, nil, c.instances[:0]
}

func (c *culler) boundsAt(i uint8) screenBounds {
	b, k := &c.bounds, i%kernel.MaxBoxes
	return screenBounds{rect{b.Left[k], b.Top[k], b.Right[k], b.Bottom[k]}, b.Depth[k]}
}

// cull returns the indices of the boxes in a subtree that may be in the window, nearest first where that helps. They are valid until the next call.
func (c *culler) cull(s *subtree, boxes *kernel.Boxes, n int) []uint8 {
	exact := c.wanted == sampled && s.passes&^trianglePasses == 0
	if s.instance == nil || s.instance != c.instance {
		c.instance, c.view = s.instance, *c.frame.viewOfSubtree(s)
		c.inverse.Snap = 0
		if exact {
			c.view.Margin = c.frame.snap
		}
		if c.wanted == sectionedToo {
			c.view.Section = kernel.Linear{}
		}
	}
	c.cast = false
	rays, area := 0, s.bounds.area()
	if exact && s.instance != nil && !s.clip && area <= 4*kernel.MaxRays {
		c.setBand(s.bounds)
		if rays = kernel.ListRays(&c.rays, c.opaque, &c.band); rays == 0 {
			return nil
		}
		// Rays repay their cost in a small subtree, and in a larger one that is mostly hidden.
		c.cast = area <= kernel.MaxRays || rays <= kernel.MaxRays/2
	}
	if c.cast {
		c.frame.invertOnce(&c.inverse, &c.view)
		c.common.Set(boxes, &c.view, &c.inverse, s.bounds.depth)
		if rays = kernel.AimRays(&c.aimed, &c.rays, boxes, &c.view, &c.inverse, &c.window, &c.common, rays); rays == 0 {
			return nil
		}
		kernel.CastRays(&c.bounds, boxes, &c.aimed, &c.view.Projection, &c.inverse, &c.common, rays, n)
	} else {
		kernel.FrustumCull(&c.bounds, boxes, &c.view, &c.window, n)
	}
	n = kernel.SortKeys(&c.keys, &c.bounds, n)
	// The opaque clusters of so small a group are filled together, so none can have another culled.
	if n == 1 || c.cast && s.passes == opaquePass && s.isGroup() && area <= kernel.MaxRays/4 {
		return c.unsorted(n)
	}
	return c.sort(n)
}

// setBand makes the band all of a rectangle.
func (c *culler) setBand(b screenBounds) {
	band := &c.band // a literal would be built in words and copied in vectors, which stalls
	band.Left, band.Top, band.Right, band.Bottom, band.Stride = b.Left, b.Top, b.Right, b.Bottom, c.window.Width
	band.From, band.To, band.Slant = b.Left<<kernel.BandBits, b.Right<<kernel.BandBits, 0
	band.Depth, band.DepthX, band.DepthY = b.depth, 0, 0
}

// unsorted returns the indices in the first n keys.
func (c *culler) unsorted(n int) []uint8 {
	for i, key := range c.keys[:n] {
		c.order[i%kernel.MaxBoxes] = uint8(^key) % kernel.MaxBoxes
	}
	return c.order[:n]
}

// sort returns the same indices, from the greatest key to the least.
func (c *culler) sort(n int) []uint8 {
	clear(c.ranks[:])
	*(*[8]int32)(c.keys[n:]) = [8]int32{}
	for first := 0; first < n; first += 8 {
		kernel.CountGreater(&c.ranks, &c.keys, (*[8]int32)(c.keys[first:]), n)
	}
	for i, key := range c.keys[:n] {
		c.order[c.ranks[i]%kernel.MaxBoxes] = uint8(^key) % kernel.MaxBoxes
	}
	return c.order[:n]
}

// open appends the parts of a subtree that may be in the window, farthest first. It must not be a group.
func (c *culler) open(list []subtree, s subtree) []subtree {
	f := c.frame
	if s.instance == nil && s.child < 0 {
		c.instances = append(c.instances, instance{})
		s.instance = &c.instances[len(c.instances)-1]
		s.instance.set(f, int(s.model), int(^s.child))
		s.child, s.passes = s.instance.mesh.bvh.root, s.instance.pass
		return append(list, s)
	}
	tree := &f.models[s.model].bvh
	if s.instance != nil {
		tree = &s.instance.mesh.bvh
	}
	node := &tree.nodes[s.child]
	order := c.cull(&s, &node.boxes, node.count)
	if s.instance != nil && s.passes == pointPass {
		order = c.dropFinest(order, node, s.instance)
	}
	list = slices.Grow(list, len(order))[:len(list)+len(order)]
	for k, i := range order {
		part := &list[len(list)-1-k]
		part.instance, part.model, part.child, part.bounds, part.passes = s.instance, s.model, node.children[i], c.boundsAt(i), s.passes
		part.clip = c.bounds.Clip[i] != 0 || c.wanted == sectionedToo
		if s.instance == nil {
			part.passes = f.passesFor(node.passes[i])
			if part.child < 0 {
				prefetch(&f.models[s.model].Pose.Instances[^part.child])
			}
		}
	}
	return list
}

// viewOfSubtree returns the view of the coordinates that a subtree's boxes are in.
func (f *frame) viewOfSubtree(s *subtree) *kernel.View {
	if s.instance != nil {
		return &s.instance.view
	}
	return &f.modelViews[s.model]
}

// binSubtrees opens the top of each model's BVH, breadth first, and bins what is in view, nearest first.
// The more subtrees there are, the better the order, but this runs on one CPU.
func (f *frame) binSubtrees() {
	c, apron, most := &f.culler, f.grid.apron, 256+2*f.grid.count()
	whole := image.Rect(0, 0, int(f.picture.Width)+2*apron, int(f.picture.Height)+2*apron)
	c.begin(f, f.windowOf(whole.Sub(image.Pt(apron, apron))))
	c.wanted = occludedToo
	if f.cap.shows {
		c.wanted = sectionedToo
	}
	f.subtrees, f.modelViews, f.order = f.subtrees[:0], f.modelViews[:0], f.order[:0]
	all := screenBounds{rectOf(whole), math.MaxFloat32}
	for i, m := range f.models {
		view := f.viewOf(m.toWorld)
		view.Margin += f.marginOf(f.passesFor(m.passes))
		f.modelViews = append(f.modelViews, view)
		if m.passes != 0 {
			f.subtrees = append(f.subtrees, subtree{nil, int32(i), m.bvh.root, all, f.passesFor(m.passes), true})
		}
	}
	for i := 0; i < len(f.subtrees); i++ {
		s := f.subtrees[i]
		if !s.isGroup() && (len(f.order)+len(f.subtrees)-i < most || s.instance == nil && s.child < 0) {
			f.subtrees = c.open(f.subtrees, s)
		} else {
			f.order = append(f.order, uint64(^math.Float32bits(s.bounds.depth))<<32|uint64(i))
		}
	}
	f.spare = grow.Reuse(f.spare, len(f.order))
	order := sortKeys(f.order, f.spare)
	f.covered = image.Rectangle{}
	f.subtreeBins.reset(&f.grid)
	for _, key := range order {
		b := &f.subtrees[uint32(key)].bounds
		covered := b.rectangle().Sub(image.Pt(apron, apron))
		b.rect = rectOf(covered)
		f.subtreeBins.add(&f.grid, int32(key), covered.Min.Y, covered.Max.Y)
		f.covered = f.covered.Union(covered)
	}
}
