package wireframe

import (
	"container/heap"
	"math"
	"slices"

	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/kernel"
)

// Edge loops (rings.go) are ranked by farthest-point sampling (Gonzalez, 1985): the next is always
// the one whose edges lie furthest, along their rings, from the features and the loops before it. That distance is
// its clearance. Those above any clearance are thus evenly spread, as every nth loop is on an even grid.

// clearance is the mean distance of the loop's edges, but a loop that is too short to read as a line has less.
func (l *loop) clearance() float32 { return float32(min(l.room/max(l.length, 1e-30), l.length/2)) }

// rankLoops gives each edge the clearance of its loop. The features take their turns among them, greatest clearance first.
func (n *network) rankLoops(features []curve) {
	queue := make(loopQueue, len(n.loops))
	for i := range queue {
		queue[i] = queuedLoop{uint32(i), n.loops[i].clearance()}
	}
	heap.Init(&queue)
	for len(queue) > 0 {
		l, queued := &n.loops[queue[0].loop], queue[0].clearance
		// A feature goes ahead of loops of a like clearance, which would otherwise run right beside it.
		if len(features) > 0 && 2*features[0].clearance >= queued {
			n.claimCurve(features[0])
			features = features[1:]
			continue
		}
		if clearance := l.clearance(); clearance < queued {
			queue[0].clearance = clearance
			heap.Fix(&queue, 0)
			continue
		}
		heap.Pop(&queue)
		l.rank = queued
		for _, e := range n.edgesOf(l) { // each lies on another ring, far off in memory
			kernel.Prefetch(grow.As[uint32](n.ringEdges[e.onRing:][:1]))
		}
		// Where loops converge, as at a pole, the later ones stop short.
		for i := l.first; i < l.end; i++ {
			e := &n.loopEdges[i]
			n.claim(e, min(queued, 2*n.ringEdges[e.onRing].distance))
		}
	}
	for i := range n.loops {
		n.trim(n.edgesOf(&n.loops[i]))
	}
}

// trim cuts a loop's loose ends back to where another wire meets it, at every scale at once.
func (n *network) trim(edges []loopEdge) {
	var before float32
	// Most edges are no stronger than the one before, which spares the search.
	trimAt := func(e *loopEdge, end uint32) {
		if e.rank > before {
			e.rank = min(e.rank, n.strongestAt(end, e))
		}
		before = e.rank
	}
	for i, e := range edges {
		trimAt(&edges[i], turn(e.half, 3))
	}
	before = 0
	for i, e := range slices.Backward(edges) {
		trimAt(&edges[i], e.half)
	}
}

// strongestAt returns the greatest clearance of the edges, but for one, that meet at the end of a half-edge.
func (n *network) strongestAt(first uint32, except *loopEdge) (strongest float32) {
	const mostEdges = 8
	consider := func(half uint32) {
		if e := n.edge(half); e != except {
			strongest = max(strongest, e.rank)
		}
	}
	// Going round the vertex one way ends where it began, unless the quads have a border there.
	at := first
	for i := 0; i < mostEdges && at != none; i++ {
		consider(turn(at, 1))
		at = n.across[turn(at, 1)]
		if at == first {
			return strongest
		}
	}
	at = first
	for range mostEdges {
		consider(at)
		if n.across[at] == none {
			break
		}
		at = turn(n.across[at], 3)
	}
	return strongest
}

// reach returns the clearance from which the loops make no network. Loops end at irregular vertices,
// so that comes as the cells grow as wide as those lie apart, or once trimming has taken too much.
func (n *network) reach() float32 {
	const shift, bins = 5, 1 << 10 // quarters of an octave
	var whole, left [bins + 1]float64
	for _, l := range n.loops {
		for _, e := range n.edgesOf(&l) {
			whole[LengthOf(max(l.rank, e.rank))>>shift%bins] += float64(e.length)
			left[LengthOf(e.rank)>>shift%bins] += float64(e.length)
		}
	}
	reach := float32(1)
	for bin := bins - 1; bin >= 0; bin-- {
		whole[bin] += whole[bin+1]
		left[bin] += left[bin+1]
		if left[bin] < 0.87*whole[bin] {
			reach = math.Float32frombits(uint32(bin) << (16 + shift))
		}
	}
	return min(reach, 0.55*n.poleSpacing())
}

// clearanceAt returns that of the loop along a side, or 0.
func (n *network) clearanceAt(side uint32) float32 {
	if half := n.halfOf(side); half != none {
		return n.edge(half).rank
	}
	return 0
}

func (n *network) claimCurve(c curve) {
	for _, side := range c.sides {
		if half := n.halfOf(side); half != none {
			n.claim(n.edge(half), c.clearance)
		}
	}
}

// claim gives an edge at least a rank, and lowers the distances on its ring. A closed one ends at the edge, whose own is then 0.
func (n *network) claim(e *loopEdge, rank float32) {
	e.rank = max(e.rank, rank)
	first := n.rings[e.ring]
	ring, own := n.ringEdges[first:n.rings[e.ring+1]], int(e.onRing-first)
	for i, distance := own, float32(0); n.lower(&ring[i], distance); {
		distance += ring[i].gap
		if i++; i == len(ring) {
			i = 0
		}
	}
	for i, distance := own, float32(0); ; {
		if i--; i < 0 {
			i = len(ring) - 1
		}
		if distance += ring[i].gap; !n.lower(&ring[i], distance) {
			return
		}
	}
}

// lower reduces an edge's distance, and reports whether it was greater.
func (n *network) lower(e *ringEdge, distance float32) bool {
	excess := e.distance - distance
	if !(excess > 0) {
		return false
	}
	n.loops[e.loop].room -= float64(excess) * float64(e.length)
	e.distance = distance
	return true
}

// queuedLoop is a loop and its clearance when it was last put in order. Clearances only fall.
type queuedLoop struct {
	loop      uint32
	clearance float32
}

// loopQueue is a heap with the greatest clearance on top.
type loopQueue []queuedLoop

func (q loopQueue) Len() int           { return len(q) }
func (q loopQueue) Less(i, j int) bool { return q[i].clearance > q[j].clearance }
func (q loopQueue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *loopQueue) Push(l any)        { *q = append(*q, l.(queuedLoop)) }

func (q *loopQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
