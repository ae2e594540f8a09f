package wireframe

import (
	"math"
	"slices"

	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/parallel"
)

// On a grid of quads, an edge loop runs straight through the vertices, and an edge ring steps across the quads from each edge to the
// opposite one. Every edge lies on one of each. Ranking walks along both, so the edges are listed twice, once in each order.

// network is the loops and rings of some quads.
type network struct {
	*quads
	loops     []loop
	loopEdges []loopEdge
	// placeOf holds each half-edge's index in loopEdges.
	placeOf []uint32
	// rings holds where each starts in ringEdges, and then where the last ends.
	rings     []uint32
	ringEdges []ringEdge
}

// loop is a range of network.loopEdges.
type loop struct {
	first, end uint32
	// length is the sum of its edges' lengths, and room that of their lengths times their distances.
	length, room float64
	// rank is its clearance when its turn came.
	rank float32
}

type loopEdge struct {
	// half runs the way of the loop. onRing is the edge's index in ringEdges.
	half, ring, onRing uint32
	// rank is its clearance.
	length, rank float32
}

type ringEdge struct {
	loop uint32
	// gap is how far off the next edge on the ring is. That after the last is the first, and is infinitely far if the ring is open.
	gap, length float32
	// distance is that along the ring from the nearest edge that is ranked.
	distance float32
}

func (n *network) edge(half uint32) *loopEdge { return &n.loopEdges[n.placeOf[half]] }

func (n *network) edgesOf(l *loop) []loopEdge { return n.loopEdges[l.first:l.end] }

func newNetwork(q *quads) *network {
	n, edges := &network{quads: q}, 0
	for half, other := range q.across {
		if uint32(half) < other {
			edges++
		}
	}
	var halves []uint32
	steps := []func(){func() { n.traceLoops(edges) }, func() { halves = n.traceRings(edges) }}
	parallel.Each(len(steps), func(i int) { steps[i]() })
	n.ringEdges = make([]ringEdge, edges)
	eachOf(len(n.rings)-1, edges, func(ring uint32) { n.measureRing(ring, halves) })
	eachOf(len(n.loops), edges, n.measureLoop)
	return n
}

// traceAll calls trace for each half-edge that starts an open chain, and then for the others, which finds the closed ones.
func (q *quads) traceAll(starts func(half uint32) bool, trace func(half uint32)) {
	for _, open := range []bool{true, false} {
		for half := range uint32(len(q.sides)) {
			if starts(half) == open {
				trace(half)
			}
		}
	}
}

// traceLoops lists the half-edges of each loop.
func (n *network) traceLoops(edges int) {
	n.loopEdges, n.placeOf = make([]loopEdge, 0, edges), slices.Repeat([]uint32{none}, len(n.sides))
	n.traceAll(func(half uint32) bool { return n.valence[turn(half, 3)] != 4 }, func(half uint32) {
		first := uint32(len(n.loopEdges))
		for ; half != none && n.placeOf[half] == none; half = n.onward(half) {
			n.placeOf[half] = uint32(len(n.loopEdges))
			if other := n.across[half]; other != none {
				n.placeOf[other] = uint32(len(n.loopEdges))
			}
			n.loopEdges = append(n.loopEdges, loopEdge{half: half})
		}
		if end := uint32(len(n.loopEdges)); end > first {
			n.loops = append(grow.By(n.loops, 1), loop{first: first, end: end})
		}
	})
}

// traceRings sets where each ring starts, and returns for each of their edges the half-edge by which the ring enters a quad.
// For the last of an open ring, it is that by which the ring leaves.
func (n *network) traceRings(edges int) []uint32 {
	halves, crossed := make([]uint32, 0, edges), make([]bool, len(n.sides))
	n.rings = []uint32{0}
	n.traceAll(func(half uint32) bool { return n.across[half] == none }, func(half uint32) {
		if crossed[half] {
			return
		}
		for half != none && !crossed[half] {
			opposite := turn(half, 2)
			halves, crossed[half], crossed[opposite] = append(halves, half), true, true
			if half = n.across[opposite]; half == none {
				halves = append(halves, opposite)
			}
		}
		n.rings = append(grow.By(n.rings, 1), uint32(len(halves)))
	})
	return halves
}

// measureRing sets a ring's edges. Their distances start at half its length, which a thin tube's first loop then gets.
func (n *network) measureRing(ring uint32, halves []uint32) {
	first, end, length := n.rings[ring], n.rings[ring+1], float32(0)
	for i := first; i < end; i++ {
		half := halves[i]
		side, opposite := n.sides[half], n.sides[turn(half, 2)]
		gap := 2 * (n.areas[side/3] + n.areas[opposite/3]) / max(n.lengths[side]+n.lengths[opposite], 1e-30)
		if i == end-1 && n.across[half] == none {
			gap = float32(math.Inf(1))
		} else {
			length += gap
		}
		n.ringEdges[i], n.edge(half).ring, n.edge(half).onRing = ringEdge{gap: gap, length: n.lengths[side]}, ring, i
	}
	for i := first; i < end; i++ {
		n.ringEdges[i].distance = max(length/2, math.SmallestNonzeroFloat32)
	}
}

func (n *network) measureLoop(index uint32) {
	l := &n.loops[index]
	for i := l.first; i < l.end; i++ {
		e := &n.ringEdges[n.loopEdges[i].onRing]
		e.loop, n.loopEdges[i].length = index, e.length
		l.length, l.room = l.length+float64(e.length), l.room+float64(e.length)*float64(e.distance)
	}
}
