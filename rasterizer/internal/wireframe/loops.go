package wireframe

import (
	"container/heap"
	"math"
	"slices"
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
	// queued is its clearance when it was last put in order. Clearances only fall.
	queued float32
}

// clearance is the mean distance of the loop's edges, but a loop that is too short to read as a line has less.
func (l *loop) clearance() float32 { return float32(min(l.room/max(l.length, 1e-30), l.length/2)) }

// loopRanking knows each edge by the lower of its half-edges.
type loopRanking struct {
	*quads
	loops []loop
	// members holds the loops' half-edges, in order along each.
	members []uint32
	// For each edge: its loop, its length, its clearance, and its distance along its ring from the nearest edge that is ranked.
	loopOf                        []uint32
	edgeLengths, ranks, distances []float32
	// widths holds, for each half-edge, the distance to the opposite one.
	widths []float32
}

func (q *quads) edge(half uint32) uint32 { return min(half, q.across[half]) }

// rankLoops returns the clearance of each side's loop, and the greatest at which the loops make a network.
// The features take their turns among them, greatest clearance first.
func (q *quads) rankLoops(features []curve) (clearances []float32, reach float32) {
	r := newLoopRanking(q)
	queue := make(loopQueue, len(r.loops))
	for i := range queue {
		queue[i] = &r.loops[i]
		queue[i].queued = queue[i].clearance()
	}
	heap.Init(&queue)
	for len(queue) > 0 {
		l := queue[0]
		// A feature goes ahead of loops of a like clearance, which would otherwise run right beside it.
		if len(features) > 0 && 2*features[0].clearance >= l.queued {
			r.claimCurve(features[0])
			features = features[1:]
			continue
		}
		if clearance := l.clearance(); clearance < l.queued {
			l.queued = clearance
			heap.Fix(&queue, 0)
			continue
		}
		heap.Pop(&queue)
		for _, half := range r.members[l.first:l.end] {
			// Where loops converge, as at a pole, the later ones stop short.
			edge := q.edge(half)
			r.ranks[edge] = max(r.ranks[edge], min(l.queued, 2*r.distances[edge]))
			r.claim(edge)
		}
	}
	for i := range r.loops {
		r.trim(r.members[r.loops[i].first:r.loops[i].end])
	}
	clearances = make([]float32, len(q.twins))
	for half, side := range q.sides {
		clearances[side] = r.ranks[q.edge(uint32(half))]
	}
	return clearances, r.reach()
}

// trim cuts a loop's loose ends back to where another wire meets it, at every scale at once.
func (r *loopRanking) trim(members []uint32) {
	for _, half := range members {
		before := turn(half, 3)
		r.ranks[r.edge(half)] = min(r.ranks[r.edge(half)], r.strongestAt(before, r.edge(half)))
	}
	for _, half := range slices.Backward(members) {
		r.ranks[r.edge(half)] = min(r.ranks[r.edge(half)], r.strongestAt(half, r.edge(half)))
	}
}

// strongestAt returns the greatest clearance of the edges, but for one, that meet at the end of a half-edge.
func (r *loopRanking) strongestAt(first, except uint32) (strongest float32) {
	const mostEdges = 8
	consider := func(half uint32) {
		if edge := r.edge(half); edge != except {
			strongest = max(strongest, r.ranks[edge])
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
	for i := range r.loops {
		l := &r.loops[i]
		for _, half := range r.members[l.first:l.end] {
			edge := r.edge(half)
			whole[LengthOf(max(l.queued, r.ranks[edge]))>>shift%bins] += float64(r.edgeLengths[edge])
			left[LengthOf(r.ranks[edge])>>shift%bins] += float64(r.edgeLengths[edge])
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
	return min(reach, 0.55*r.poleSpacing())
}

func (r *loopRanking) claimCurve(c curve) {
	for _, side := range c.sides {
		if half := r.halves[side] - 1; half != none {
			r.ranks[r.edge(half)] = max(r.ranks[r.edge(half)], c.clearance)
			r.claim(r.edge(half))
		}
	}
}

func newLoopRanking(q *quads) *loopRanking {
	n := len(q.sides)
	r := &loopRanking{
		quads: q, members: make([]uint32, 0, n/2), loopOf: make([]uint32, n),
		edgeLengths: make([]float32, n), ranks: make([]float32, n), distances: make([]float32, n), widths: make([]float32, n),
	}
	for half, side := range q.sides {
		r.edgeLengths[half], r.loopOf[half] = q.lengths[side], none
	}
	for half := range uint32(n) {
		area := q.areas[q.sides[half]/3] + q.areas[q.sides[turn(half, 2)]/3]
		r.widths[half] = 2 * area / max(r.edgeLengths[half]+r.edgeLengths[turn(half, 2)], 1e-30)
	}
	for half := range uint32(n) {
		if q.edge(half) == half && r.distances[half] == 0 {
			r.startRing(half)
		}
	}
	for half := range uint32(n) {
		if q.edge(half) == half && r.loopOf[half] == none {
			r.addLoop(half)
		}
	}
	return r
}

// walkRing calls visit with each edge of a ring and its distance, in both directions from a first edge,
// for as long as it returns true. A closed ring is walked once in each direction.
func (r *loopRanking) walkRing(first uint32, visit func(edge uint32, distance float32) bool) {
	for _, half := range [2]uint32{first, r.across[first]} {
		for distance := float32(0); half != none; half = r.across[half] {
			distance += r.widths[half]
			half = turn(half, 2)
			if edge := r.edge(half); edge == first || !visit(edge, distance) {
				break
			}
		}
	}
}

// startRing sets the distances on a ring that has no ranked edge to half its length, which a thin tube's first loop then gets.
func (r *loopRanking) startRing(first uint32) {
	length := r.widths[first]
	r.walkRing(first, func(_ uint32, distance float32) bool {
		length = max(length, distance)
		return true
	})
	start := max(length/2, math.SmallestNonzeroFloat32)
	r.distances[first] = start
	r.walkRing(first, func(edge uint32, _ float32) bool {
		r.distances[edge] = start
		return true
	})
}

func (r *loopRanking) addLoop(first uint32) {
	l := loop{first: len(r.members)}
	add := func(half uint32) {
		edge := r.edge(half)
		r.loopOf[edge] = uint32(len(r.loops))
		r.members = append(r.members, half)
		l.length += float64(r.edgeLengths[edge])
		l.room += float64(r.edgeLengths[edge]) * float64(r.distances[edge])
	}
	add(first)
	if back := r.across[first]; back != none {
		for half := r.onward(back); half != none && r.loopOf[r.edge(half)] == none; half = r.onward(half) {
			add(r.across[half])
		}
	}
	slices.Reverse(r.members[l.first:])
	for half := r.onward(first); half != none && r.loopOf[r.edge(half)] == none; half = r.onward(half) {
		add(half)
	}
	l.end = len(r.members)
	r.loops = append(r.loops, l)
}

// claim marks an edge as ranked.
func (r *loopRanking) claim(edge uint32) {
	r.lower(edge, 0)
	r.walkRing(edge, r.lower)
}

// lower reduces an edge's distance, and reports whether it was greater.
func (r *loopRanking) lower(edge uint32, distance float32) bool {
	excess := r.distances[edge] - distance
	if !(excess > 0) {
		return false
	}
	r.loops[r.loopOf[edge]].room -= float64(excess) * float64(r.edgeLengths[edge])
	r.distances[edge] = distance
	return true
}

// loopQueue is a heap with the greatest clearance on top.
type loopQueue []*loop

func (q loopQueue) Len() int           { return len(q) }
func (q loopQueue) Less(i, j int) bool { return q[i].queued > q[j].queued }
func (q loopQueue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *loopQueue) Push(l any)        { *q = append(*q, l.(*loop)) }

func (q *loopQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
