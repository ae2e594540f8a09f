// Package bvh is the bounding volume hierarchy behind every ray and nearest-point query.
//
// A [Tree] is a binary tree of axis-aligned boxes, built from the top by splitting at the middle
// of the longest axis (Pharr, Jakob and Humphreys, "Physically Based Rendering", 7.3). That gives
// slower queries than the surface area heuristic, but is built several times sooner, and few queries
// follow a build. A large set is first binned into a grid, and each cell gets a subtree
// of its own, so the build runs on all CPUs, in the cache, and with little scratch memory.
//
// A [Mesh] is a tree over triangles, lines or points, and a [Group] one over meshes in the world. They
// find what is nearest. [Solid] and [Solids] are the same for closed bodies, and find where lines pass through them.
package bvh

import (
	"context"
	"math"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh"
	"example.com/termrast/internal/parallel"
)

// Box is an axis-aligned box, in float32 so that a node takes 32 bytes.
type Box struct{ Min, Max geom.Vec3f }

var (
	inf      = float32(math.Inf(1))
	emptyBox = Box{geom.Vec3f{X: inf, Y: inf, Z: inf}, geom.Vec3f{X: -inf, Y: -inf, Z: -inf}}
)

// Wide returns b in float64.
func (b *Box) Wide() geom.Box { return geom.Box{Min: b.Min.Wide(), Max: b.Max.Wide()} }

// Apart reports whether b neither overlaps nor touches a box.
func (b *Box) Apart(box *geom.Box) bool {
	return float64(b.Min.X) > box.Max.X || float64(b.Max.X) < box.Min.X || float64(b.Min.Y) > box.Max.Y ||
		float64(b.Max.Y) < box.Min.Y || float64(b.Min.Z) > box.Max.Z || float64(b.Max.Z) < box.Min.Z
}

// boxAround rounds a box outwards.
func boxAround(box geom.Box) Box {
	outwards := func(v geom.Vec3, to float32) geom.Vec3f {
		p := v.Narrow()
		return geom.Vec3f{X: math.Nextafter32(p.X, to), Y: math.Nextafter32(p.Y, to), Z: math.Nextafter32(p.Z, to)}
	}
	return Box{outwards(box.Min, -inf), outwards(box.Max, inf)}
}

// add grows b to hold p. Comparisons are quicker than min and max, which must mind NaN and −0.
func (b *Box) add(p geom.Vec3f) {
	widen(&b.Min.X, &b.Max.X, p.X)
	widen(&b.Min.Y, &b.Max.Y, p.Y)
	widen(&b.Min.Z, &b.Max.Z, p.Z)
}

func widen(low, high *float32, x float32) {
	if x < *low {
		*low = x
	}
	if x > *high {
		*high = x
	}
}

// Tree is a hierarchy over numbered items. The zero value holds none.
type Tree struct {
	// nodes starts with the root. Each box holds all that is below it.
	nodes []node
	items []uint32
	// subtrees, if not nil, is what the items number.
	subtrees []Tree
}

// node is a leaf with count items from first on or, if count is 0, the parent of nodes first and first+1.
type node struct {
	box          Box
	first, count uint32
}

// Bounds returns the box that holds every item.
func (t *Tree) Bounds() geom.Box {
	if len(t.nodes) == 0 {
		return geom.EmptyBox()
	}
	return t.nodes[0].box.Wide()
}

// Search visits the leaves whose boxes, with all above them, rank below *limit. Of two
// siblings it takes the lower rank first, and visit may lower *limit to cut the search short.
func (t *Tree) Search(limit *float64, rank func(*Box) float64, visit func(items []uint32)) {
	if len(t.nodes) > 0 && rank(&t.nodes[0].box) < *limit {
		t.descend(&t.nodes[0], limit, rank, visit)
	}
}

// Meeting visits the leaves whose boxes meet a box, until visit returns false.
func (t *Tree) Meeting(box geom.Box, visit func(items []uint32) bool) {
	limit := 1.0
	rank := func(b *Box) float64 {
		if b.Apart(&box) {
			return 1
		}
		return 0
	}
	t.Search(&limit, rank, func(items []uint32) {
		if !visit(items) {
			limit = 0
		}
	})
}

func (t *Tree) descend(n *node, limit *float64, rank func(*Box) float64, visit func(items []uint32)) {
	for n.count == 0 {
		near, far := &t.nodes[n.first], &t.nodes[n.first+1]
		nearRank, farRank := rank(&near.box), rank(&far.box)
		if farRank < nearRank {
			near, far, nearRank, farRank = far, near, farRank, nearRank
		}
		if !(nearRank < *limit) {
			return
		}
		n = near
		if farRank < *limit {
			t.descend(near, limit, rank, visit)
			if !(farRank < *limit) {
				return
			}
			n = far
		}
	}
	items := t.items[n.first : n.first+n.count]
	if t.subtrees == nil {
		visit(items)
		return
	}
	sub := &t.subtrees[items[0]]
	sub.descend(&sub.nodes[0], limit, rank, visit)
}

// source is what a tree is built over.
type source interface {
	// center returns a point in or on an item.
	center(item uint32) geom.Vec3f
	bounds(items []uint32) Box
}

type boxList []Box

func (l boxList) center(item uint32) geom.Vec3f { return l[item].Min.Lerp(l[item].Max, 0.5) }

func (l boxList) bounds(items []uint32) Box {
	box := emptyBox
	for _, item := range items {
		box.add(l[item].Min)
		box.add(l[item].Max)
	}
	return box
}

// OverBoxes returns a tree with one of the boxes in each leaf.
func OverBoxes(ctx context.Context, boxes []geom.Box) (Tree, error) {
	list := make(boxList, len(boxes))
	for i, box := range boxes {
		list[i] = boxAround(box)
	}
	return build(ctx, list, mesh.Sequence(len(list)), 1)
}

// build takes over items, and reorders them.
func build(ctx context.Context, src source, items []uint32, leafSize int) (Tree, error) {
	if len(items) <= parallel.Grain {
		return buildSmall(src, items, leafSize), ctx.Err()
	}
	cells := binned(ctx, src, items)
	subtrees, boxes := make([]Tree, len(cells)), make(boxList, len(cells))
	parallel.Each(len(cells), func(i int) {
		if ctx.Err() == nil {
			subtrees[i], _ = build(ctx, src, cells[i], leafSize) // its only error is the context's
		}
	})
	if err := ctx.Err(); err != nil {
		return Tree{}, err
	}
	for i := range subtrees {
		boxes[i] = subtrees[i].nodes[0].box
	}
	top := buildSmall(boxes, mesh.Sequence(len(boxes)), 1)
	top.subtrees = subtrees
	return top, nil
}

// gridSide is the number of cubic cells along the longest side of the grid.
const gridSide = 16

// binned sorts items by their cell of a grid, and returns those of each cell that has any. There are at least two.
func binned(ctx context.Context, src source, items []uint32) (cells [][]uint32) {
	// The grid spans a sample of the items. Its outer cells take what lies beyond.
	box := emptyBox
	for i := 0; i < len(items); i += 61 {
		box.add(src.center(items[i]))
	}
	size := box.Wide().Size()
	scale := float32(gridSide / max(size.X, size.Y, size.Z))
	step := func(x float32) int { return min(max(int(x), 0), gridSide-1) }
	keys := make([]uint16, len(items))
	parallel.Spans(len(items), parallel.Grain, func(from, to int) {
		if ctx.Err() != nil {
			return
		}
		for i := from; i < to; i++ {
			p := src.center(items[i]).Sub(box.Min).Scale(scale)
			keys[i] = uint16((step(p.Z)*gridSide+step(p.Y))*gridSide + step(p.X))
		}
	})
	var starts [gridSide*gridSide*gridSide + 1]int
	for _, key := range keys {
		starts[key+1]++
	}
	for key, count := range starts[1:] {
		if count > 0 {
			cells = append(cells, items[starts[key]:][:count])
		}
		starts[key+1] += starts[key]
	}
	if len(cells) == 1 { // the sample lies at one point
		return [][]uint32{items[:len(items)/2], items[len(items)/2:]}
	}
	for i, item := range slices.Clone(items) {
		if i%parallel.Grain == 0 && ctx.Err() != nil {
			break
		}
		items[starts[keys[i]]] = item
		starts[keys[i]]++
	}
	return cells
}

// record is an item with its centre.
type record struct {
	center [3]float32
	item   uint32
}

// builder makes a tree on one CPU.
type builder struct {
	Tree
	src      source
	records  []record
	leafSize int
}

func buildSmall(src source, items []uint32, leafSize int) Tree {
	if len(items) == 0 {
		return Tree{}
	}
	b := builder{Tree{items: items}, src, make([]record, len(items)), leafSize}
	b.nodes = make([]node, 1, min(2*len(items), 13*len(items)/(4*leafSize)+8))
	for i, item := range items {
		p := src.center(item)
		b.records[i] = record{[3]float32{p.X, p.Y, p.Z}, item}
	}
	low, high := extent(b.records)
	b.split(0, 0, len(items), low, high)
	return b.Tree
}

// split fills in node n for a range of the records, whose centres lie between low and high.
func (b *builder) split(n, from, to int, low, high [3]float32) {
	records := b.records[from:to]
	if len(records) <= b.leafSize {
		for i := range records {
			b.items[from+i] = records[i].item
		}
		b.nodes[n] = node{b.src.bounds(b.items[from:to]), uint32(from), uint32(to - from)}
		return
	}
	axis, middle, below := partition(records, low, high)
	if below == 0 || below == len(records) { // the bounds were loose
		low, high = extent(records)
		axis, middle, below = partition(records, low, high)
	}
	lowerHigh, upperLow := high, low
	if below == 0 || below == len(records) { // the centres coincide
		below = len(records) / 2
	} else {
		lowerHigh[axis], upperLow[axis] = middle, middle
	}
	first := len(b.nodes)
	b.nodes = append(b.nodes, node{}, node{})
	b.split(first, from, from+below, low, lowerHigh)
	b.split(first+1, from+below, to, upperLow, high)
	box := b.nodes[first].box
	box.add(b.nodes[first+1].box.Min)
	box.add(b.nodes[first+1].box.Max)
	b.nodes[n] = node{box: box, first: uint32(first)}
}

// partition moves the records that lie below the middle of the longest axis to the front, and counts them.
func partition(records []record, low, high [3]float32) (axis int, middle float32, below int) {
	for k := 1; k < 3; k++ {
		if high[k]-low[k] > high[axis]-low[axis] {
			axis = k
		}
	}
	middle = low[axis]/2 + high[axis]/2
	for i := range records { // Lomuto's scheme, with no branch to mispredict
		step := 0
		if records[i].center[axis] < middle {
			step = 1
		}
		records[i], records[below] = records[below], records[i]
		below += step
	}
	return axis, middle, below
}

func extent(records []record) (low, high [3]float32) {
	low, high = records[0].center, records[0].center
	for i := range records {
		for k, x := range &records[i].center {
			widen(&low[k], &high[k], x)
		}
	}
	return low, high
}
