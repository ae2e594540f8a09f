package polygon

import (
	"math"
	"math/bits"

	"example.com/termrast/internal/grow"
)

const leafSize = 16

// kdTree is a k-d tree over a polygon's corners, of which some are marked. Node
// i has children 2i and 2i+1, which each take half of its entries.
type kdTree struct {
	entries []entry
	nodes   []node
	// places holds the entry and the leaf of each corner.
	places []struct{ entry, leaf int32 }
	// steps counts the work of all searches.
	steps int
}

type entry struct {
	point
	corner int32
	marked bool
}

type node struct {
	box
	marked int32
}

type box struct{ low, high point }

func (t *kdTree) build(corners []corner, marked func(int32) bool) {
	t.entries, t.steps = t.entries[:0], 0
	for i, k := range corners {
		t.entries = append(t.entries, entry{point: k.point, corner: int32(i)})
	}
	nodes := 2 << bits.Len(uint((len(corners)-1)/leafSize))
	t.nodes = grow.Reuse(t.nodes, nodes)
	t.places = grow.Reuse(t.places, len(corners))
	t.split(1, 0, len(corners))
	for i := range int32(len(corners)) {
		t.set(i, marked(i))
	}
}

func (t *kdTree) split(id, from, to int) {
	entries := t.entries[from:to]
	b := box{entries[0].point, entries[0].point}
	for _, e := range entries {
		b = box{point{min(b.low.x, e.x), min(b.low.y, e.y)}, point{max(b.high.x, e.x), max(b.high.y, e.y)}}
	}
	t.nodes[id] = node{box: b}
	if len(entries) <= leafSize {
		for i, e := range entries {
			t.places[e.corner].entry, t.places[e.corner].leaf = int32(from+i), int32(id)
		}
		return
	}
	halve(entries, b.high.y-b.low.y > b.high.x-b.low.x)
	middle := from + len(entries)/2
	t.split(2*id, from, middle)
	t.split(2*id+1, middle, to)
}

// halve moves the lower half of the entries to the front, by Hoare's selection.
// It gives up on an order that defeats its pivots, which only slows the searches.
func halve(entries []entry, byY bool) {
	key := func(i int) float64 {
		if byY {
			return entries[i].y
		}
		return entries[i].x
	}
	low, middle, high := 0, len(entries)/2, len(entries)-1
	for round := 1; low < high && round < 64; round++ {
		_, scatter := math.Modf(float64(round) * math.Phi)
		pivot, i, j := key(low+int(scatter*float64(high-low))), low, high
		for i <= j {
			for key(i) < pivot {
				i++
			}
			for key(j) > pivot {
				j--
			}
			if i <= j {
				entries[i], entries[j] = entries[j], entries[i]
				i, j = i+1, j-1
			}
		}
		if j < middle {
			low = i
		}
		if middle < i {
			high = j
		}
	}
}

func (t *kdTree) set(corner int32, marked bool) {
	place := t.places[corner]
	if t.entries[place.entry].marked == marked {
		return
	}
	t.entries[place.entry].marked = marked
	change := int32(-1)
	if marked {
		change = 1
	}
	for id := place.leaf; id > 0; id /= 2 {
		t.nodes[id].marked += change
	}
}

// touches reports whether a marked corner lies in the triangle or on its edges, other than at its corners.
func (t *kdTree) touches(tri triangle) bool {
	bounds := box{
		point{min(tri.a.x, tri.b.x, tri.c.x), min(tri.a.y, tri.b.y, tri.c.y)},
		point{max(tri.a.x, tri.b.x, tri.c.x), max(tri.a.y, tri.b.y, tri.c.y)},
	}
	return t.search(&tri, &bounds, 1, 0, len(t.entries))
}

func (t *kdTree) search(tri *triangle, bounds *box, id, from, to int) bool {
	t.steps++
	n := &t.nodes[id]
	if n.marked == 0 || !n.overlaps(bounds) || n.rightOf(tri.c, tri.a) || n.rightOf(tri.a, tri.b) || n.rightOf(tri.b, tri.c) {
		return false
	}
	if n.low == n.high { // however often a polygon repeats a corner
		return tri.holds(n.low)
	}
	if to-from > leafSize {
		middle := from + (to-from)/2
		return t.search(tri, bounds, 2*id, from, middle) || t.search(tri, bounds, 2*id+1, middle, to)
	}
	for _, e := range t.entries[from:to] {
		if e.marked && tri.holds(e.point) {
			return true
		}
	}
	return false
}

func (b *box) overlaps(c *box) bool {
	return b.low.x <= c.high.x && c.low.x <= b.high.x && b.low.y <= c.high.y && c.low.y <= b.high.y
}

// rightOf reports whether the whole box lies to the right of the line from p to q.
func (b *box) rightOf(p, q point) bool {
	leftmost := b.low
	if q.y < p.y {
		leftmost.x = b.high.x
	}
	if q.x > p.x {
		leftmost.y = b.high.y
	}
	return turn(p, q, leftmost) < 0
}

type triangle struct{ a, b, c point }

func (t *triangle) holds(p point) bool {
	return turn(t.c, t.a, p) >= 0 && turn(t.a, t.b, p) >= 0 && turn(t.b, t.c, p) >= 0 && p != t.a && p != t.b && p != t.c
}
