package rasterizer

// A bounding volume hierarchy (BVH) is kept at two levels: one over the instances of a model, and one over
// the groups of clusters of each mesh. Nodes have up to kernel.MaxBoxes children, which one kernel culls at
// once. It is built from the bottom up, by cutting each level's centres along a Morton curve, and is refitted
// when things move. A node's volume holds all that lies below it, with room for rounding.

import (
	"math"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/kernel"
	"example.com/termrast/scene"
)

// bvh is a hierarchy over numbered leaves. A child is the index of a node, or the complement of a leaf's.
type bvh struct {
	// nodes has children before their parents.
	nodes []bvhNode
	// root is a child. It is meaningless without leaves.
	root int32
}

type bvhNode struct {
	boxes    kernel.Boxes
	children [kernel.MaxBoxes]int32
	// passes holds those that each child may need. It is kept only over instances.
	passes [kernel.MaxBoxes]pass
	// resolutions holds that of each child's volume.
	resolutions [kernel.MaxBoxes]float32
	count       int
	_           [24]byte // aligns the next node for vectors
}

// newBVH returns a hierarchy over leaves that have these centres. It is yet to be refitted.
func newBVH(centers []geom.Vec3f) bvh {
	var b bvh
	level := make([]int32, len(centers))
	for i := range level {
		level[i] = ^int32(i)
	}
	for len(level) > 1 {
		var (
			parents       []int32
			parentCenters []geom.Vec3f
			sorter        mortonSorter
			order         = newMortonOrder(&scene.Mesh{Kind: scene.Points, Positions: centers})
		)
		sorter.bisect(0, sorter.take(&order, primitiveRun{0, uint32(len(level))}), kernel.MaxBoxes, func(from, to int) {
			keys := sorter.keys.Items[from:to]
			node, center := bvhNode{count: len(keys)}, geom.Vec3f{}
			for i, key := range keys {
				node.children[i] = level[key]
				center = center.Add(centers[key].Scale(1 / float32(len(keys))))
			}
			parent := node.children[0]
			if len(keys) > 1 {
				parent = int32(len(b.nodes))
				b.nodes = append(grow.By(b.nodes, 1), node)
			}
			parents, parentCenters = append(parents, parent), append(parentCenters, center)
		})
		level, centers = parents, parentCenters
	}
	if len(level) > 0 {
		b.root = level[0]
	}
	return b
}

// refit sets the volumes below a child from those of the leaves, and returns its own.
func (b *bvh) refit(child int32, leaf func(index int) volume) volume {
	if child < 0 {
		return leaf(int(^child))
	}
	node := &b.nodes[child]
	return node.fit(func(i int) volume { return b.refit(node.children[i], leaf) })
}

// fit stores the volume of each child, and returns the node's own.
func (node *bvhNode) fit(child func(i int) volume) volume {
	var parts [kernel.MaxBoxes]volume
	passes, resolution := pass(0), float32(math.MaxFloat32)
	for i := range node.count {
		v := &parts[i]
		*v = child(i)
		node.passes[i], node.resolutions[i] = v.passes, v.resolution
		passes, resolution = passes|v.passes, min(resolution, v.resolution)
	}
	whole := storeVolumes(&node.boxes, parts[:node.count])
	whole.passes, whole.resolution = passes, resolution
	return whole
}

// volume is the part of a box that lies in a slab.
type volume struct {
	box geom.Box
	// normal has whole components from −127 to 127, and is zero where there is no slab.
	normal geom.Vec3
	// low and high bound the product of the normal with a position.
	low, high float64
	passes    pass
	// resolution is 0 but in a point cloud, where coarser levels stand for all of the volume at this many voxels to the unit.
	resolution float32
}

// slabNormal returns a volume's normal for a direction.
func slabNormal(direction geom.Vec3) geom.Vec3 {
	n := direction.Scale(127 / max(math.Abs(direction.X), math.Abs(direction.Y), math.Abs(direction.Z)))
	if !n.Finite() {
		return geom.Vec3{}
	}
	return geom.V(math.RoundToEven(n.X), math.RoundToEven(n.Y), math.RoundToEven(n.Z))
}

// alongside returns a vector or its opposite, whichever points more nearly as another does.
func alongside(v, other geom.Vec3) geom.Vec3 { return v.Scale(math.Copysign(1, v.Dot(other))) }

// enclose returns a volume that holds several.
func enclose(parts []volume) volume {
	whole := volume{box: geom.EmptyBox()}
	var direction geom.Vec3
	for i := range parts {
		whole.box = unionIfFinite(whole.box, parts[i].box)
		direction = direction.Add(alongside(parts[i].normal, direction))
	}
	if direction == (geom.Vec3{}) {
		return whole
	}
	whole.normal, whole.low, whole.high = slabNormal(direction), math.Inf(1), math.Inf(-1)
	for i := range parts {
		// The new normal is a multiple of the part's, which its slab bounds, and a rest, which its box does.
		part := &parts[i]
		multiple := whole.normal.Dot(part.normal) / max(part.normal.Dot(part.normal), 1)
		rest := whole.normal.Sub(part.normal.Scale(multiple))
		mid := multiple*(part.low+part.high)/2 + rest.Dot(part.box.Center())
		reach := (math.Abs(multiple)*(part.high-part.low) + rest.Abs().Dot(part.box.Size())) / 2
		whole.low, whole.high = min(whole.low, mid-reach), max(whole.high, mid+reach)
	}
	return whole
}

// roundingIn returns more than rounding can move a point of a box, on its way to the picture.
func roundingIn(box geom.Box) float64 {
	reach := box.Center().Abs().Add(box.Size().Scale(0.5))
	return 1e-6 * (reach.X + reach.Y + reach.Z)
}

// storeVolumes sets boxes to some volumes, and returns one that holds them.
func storeVolumes(boxes *kernel.Boxes, parts []volume) volume {
	for i := range parts {
		boxes.Set(i, parts[i].narrow())
	}
	whole := enclose(parts)
	boxes.Whole = whole.narrow()
	return whole
}

// narrow returns the volume as kernels take it. An empty or overflowed one has NaN, which culling drops.
func (v *volume) narrow() kernel.Volume {
	center, half, slack := v.box.Center(), v.box.Size().Scale(0.5), roundingIn(v.box)
	if v.box.Empty() {
		center = geom.V(math.NaN(), math.NaN(), math.NaN())
	}
	return kernel.Volume{
		Center: vec(center), Half: vec(half.Add(geom.V(slack, slack, slack))),
		Normal: uint32(uint8(int8(v.normal.X))) | uint32(uint8(int8(v.normal.Y)))<<8 | uint32(uint8(int8(v.normal.Z)))<<16,
		Mid:    float32((v.low+v.high)/2 - v.normal.Dot(center)), Thickness: float32((v.high-v.low)/2 + 160*slack),
	}
}

// unionIfFinite leaves out a box that has overflowed, as a morph's or a skin's can.
func unionIfFinite(bounds, box geom.Box) geom.Box {
	if !box.Size().Finite() {
		return bounds
	}
	return bounds.Union(box)
}
