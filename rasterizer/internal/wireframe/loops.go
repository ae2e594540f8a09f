package wireframe

import (
	"container/heap"
	"math"
	"slices"

	"example.com/termrast/internal/grow"
)

// On a grid of quads, an edge loop runs straight through the vertices, and an edge ring steps across the quads
// from each edge to the opposite one. Loops are ranked by farthest-point sampling (Gonzalez, 1985): the next is always
// the one whose edges lie furthest, along their rings, from the features and the loops before it. That distance is
// its clearance. Those above any clearance are thus evenly spread, as every nth loop is on an even grid.

// loop is a range of loopRanking.members.
type loop struct {
	first, end int
	// length is the sum of its edges' lengths, and room that of their lengths times their distances.
	length, room float64
	// rank is its clearance when its turn came.
	rank float32
}

// clearance is the mean distance of the loop's edges, but a loop that is too short to read as a line has less.
func (l *loop) clearance() float32 { return float32(min(l.room/max(l.length, 1e-30), l.length/2)) }

// ringEdge is an edge of the quads.
type ringEdge struct {
	// next holds its neighbours on its ring, or none, and gap how far off they are.
	next [2]uint32
	gap  [2]float32
	loop uint32
	// rank is its clearance, and distance that along its ring from the nearest edge that is ranked.
	length, rank, distance float32
}

type loopRanking struct {
	*quads
	loops []loop
	// members holds the loops' half-edges, in order along each.
	members []uint32
	// edges has each ring in a run, since most of the time goes to walking those. edgeOf indexes it by half-edge.
	edges  []ringEdge
	edgeOf []uint32
}

func (r *loopRanking) edge(half uint32) *ringEdge { return &r.edges[r.edgeOf[half]] }

// rankLoops returns the clearance of each side's loop, and the greatest at which the loops make a network.
// The features take their turns among them, greatest clearance first.
func (q *quads) rankLoops(features []curve) (clearances []float32, reach float32) {
	r := newLoopRanking(q)
	queue := make(loopQueue, len(r.loops))
	for i := range queue {
		queue[i] = queuedLoop{uint32(i), r.loops[i].clearance()}
	}
	heap.Init(&queue)
	for len(queue) > 0 {
		l, queued := &r.loops[queue[0].loop], queue[0].clearance
		// A feature goes ahead of loops of a like clearance, which would otherwise run right beside it.
		if len(features) > 0 && 2*features[0].clearance >= queued {
			r.claimCurve(features[0])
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
		// Where loops converge, as at a pole, the later ones stop short.
		for _, half := range r.members[l.first:l.end] {
			r.claim(half, min(queued, 2*r.edge(half).distance))
		}
	}
	for i := range r.loops {
		r.trim(r.members[r.loops[i].first:r.loops[i].end])
	}
	clearances = make([]float32, len(q.twins))
	for half, side := range q.sides {
		clearances[side] = r.edge(uint32(half)).rank
	}
	return clearances, r.reach()
}

// trim cuts a loop's loose ends back to where another wire meets it, at every scale at once.
func (r *loopRanking) trim(members []uint32) {
	for _, half := range members {
		e := r.edge(half)
		e.rank = min(e.rank, r.strongestAt(turn(half, 3), e))
	}
	for _, half := range slices.Backward(members) {
		e := r.edge(half)
		e.rank = min(e.rank, r.strongestAt(half, e))
	}
}

// strongestAt returns the greatest clearance of the edges, but for one, that meet at the end of a half-edge.
func (r *loopRanking) strongestAt(first uint32, except *ringEdge) (strongest float32) {
	const mostEdges = 8
	consider := func(half uint32) {
		if e := r.edge(half); e != except {
			strongest = max(strongest, e.rank)
		}
	}
	// Going round the vertex one way ends where it began, unless the quads have a border there.
	at := first
	for i := 0; i < mostEdges && at != none; i++ {
		consider(turn(at, 1))
		at = r.across[turn(at, 1)]
		if at == first {
			return strongest
		}
	}
	at = first
	for range mostEdges {
		consider(at)
		if r.across[at] == none {
			break
		}
		at = turn(r.across[at], 3)
	}
	return strongest
}

// reach returns the clearance from which the loops make no network. Loops end at irregular vertices,
// so that comes as the cells grow as wide as those lie apart, or once trimming has taken too much.
func (r *loopRanking) reach() float32 {
	const shift, bins = 5, 1 << 10 // quarters of an octave
	var whole, left [bins + 1]float64
	for i := range r.edges {
		e := &r.edges[i]
		whole[LengthOf(max(r.loops[e.loop].rank, e.rank))>>shift%bins] += float64(e.length)
		left[LengthOf(e.rank)>>shift%bins] += float64(e.length)
	}
	reach := float32(1)
	for bin := bins - 1; bin >= 0; bin-- {
		whole[bin] += whole[bin+1]
		left[bin] += left[bin+1]
		if left[bin] < 0.87*whole[bin] {
			reach = math.Float32frombits(uint32(bin) << (16 + shift))
		}
	}
	return min(reach, 0.55*r.poleSpacing())
}

func (r *loopRanking) claimCurve(c curve) {
	for _, side := range c.sides {
		if half := r.halves[side] - 1; half != none {
			r.claim(half, c.clearance)
		}
	}
}

func newLoopRanking(q *quads) *loopRanking {
	n, edges := len(q.sides), 0
	for half, other := range q.across {
		if uint32(half) < other {
			edges++
		}
	}
	r := &loopRanking{quads: q, members: make([]uint32, 0, edges), edges: make([]ringEdge, 0, edges), edgeOf: slices.Repeat([]uint32{none}, n)}
	for half := range uint32(n) {
		if r.edgeOf[half] == none {
			r.addRing(half)
		}
	}
	for half := range uint32(n) {
		if half < q.across[half] && r.edge(half).loop == none {
			r.addLoop(half)
		}
	}
	return r
}

func (r *loopRanking) addEdge(half uint32) {
	r.edgeOf[half] = uint32(len(r.edges))
	if other := r.across[half]; other != none {
		r.edgeOf[other] = uint32(len(r.edges))
	}
	r.edges = append(r.edges, ringEdge{next: [2]uint32{none, none}, loop: none, length: r.lengths[r.sides[half]]})
}

// addRing links the edges of a ring, both ways from a first. Their distances start at half
// as far as it reaches from there, which a thin tube's first loop then gets.
func (r *loopRanking) addRing(first uint32) {
	start, length := len(r.edges), r.width(first)
	r.addEdge(first)
	for way, half := range [2]uint32{first, r.across[first]} {
		for distance := float32(0); half != none; half = r.across[half] {
			from, gap := r.edgeOf[half], r.width(half)
			half = turn(half, 2)
			closes := r.edgeOf[half] != none
			if !closes {
				r.addEdge(half)
			}
			a, b := &r.edges[from], r.edge(half)
			a.next[way], a.gap[way], b.next[1-way], b.gap[1-way] = r.edgeOf[half], gap, from, gap
			if closes {
				break
			}
			distance += gap
			length = max(length, distance)
		}
	}
	for i := start; i < len(r.edges); i++ {
		r.edges[i].distance = max(length/2, math.SmallestNonzeroFloat32)
	}
}

// width returns the distance from a half-edge to the opposite one.
func (q *quads) width(half uint32) float32 {
	side, opposite := q.sides[half], q.sides[turn(half, 2)]
	return 2 * (q.areas[side/3] + q.areas[opposite/3]) / max(q.lengths[side]+q.lengths[opposite], 1e-30)
}

func (r *loopRanking) addLoop(first uint32) {
	l := loop{first: len(r.members)}
	add := func(half uint32) {
		e := r.edge(half)
		e.loop = uint32(len(r.loops))
		r.members = append(r.members, half)
		l.length += float64(e.length)
		l.room += float64(e.length) * float64(e.distance)
	}
	add(first)
	if back := r.across[first]; back != none {
		for half := r.onward(back); half != none && r.edge(half).loop == none; half = r.onward(half) {
			add(r.across[half])
		}
	}
	slices.Reverse(r.members[l.first:])
	for half := r.onward(first); half != none && r.edge(half).loop == none; half = r.onward(half) {
		add(half)
	}
	l.end = len(r.members)
	r.loops = append(grow.By(r.loops, 1), l)
}

// claim gives an edge at least a rank, and lowers the distances on its ring. A closed one ends at the edge, whose own is then 0.
func (r *loopRanking) claim(half uint32, rank float32) {
	first := r.edge(half)
	first.rank = max(first.rank, rank)
	r.lower(first, 0)
	for way := range first.next {
		for e, distance := first, float32(0); e.next[way] != none; {
			if e, distance = &r.edges[e.next[way]], distance+e.gap[way]; !r.lower(e, distance) {
				break
			}
		}
	}
}

// lower reduces an edge's distance, and reports whether it was greater.
func (r *loopRanking) lower(e *ringEdge, distance float32) bool {
	excess := e.distance - distance
	if !(excess > 0) {
		return false
	}
	r.loops[e.loop].room -= float64(excess) * float64(e.length)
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
