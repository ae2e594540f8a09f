// Attribute values are stored in the order in which a walk over the triangles first
// reaches their vertices, so that each can be predicted from its neighbours. The decoder
// repeats the encoder's walk exactly: depth first, or by greatest prediction degree.

package draco

// The orders in which an attribute's values may be stored.
const depthFirst, predictionDegree = 0, 1

// traversal is the order in which a table's vertices have their values stored. A value's place is its entry.
type traversal struct {
	*cornerTable
	method int
	// entries holds each vertex's entry.
	entries []int32
	// corners holds, for each entry, the corner at which its vertex was reached.
	corners []int32
	// done tells which triangles have been crossed.
	done []bool
}

func (t *traversal) entryAt(corner int32) int32 { return t.entries[t.vertex[corner]] }

func (t *traversal) run() {
	t.entries = nones(len(t.onBorder))
	t.corners = make([]int32, 0, t.vertices)
	t.done = make([]bool, len(t.vertex)/3)
	var (
		stack []int32
		queue priorityStacks
		met   []bool
	)
	if t.method == predictionDegree {
		met = make([]bool, len(t.entries))
	}
	for triangle := range t.done {
		if t.done[triangle] {
			continue
		}
		corner := int32(3 * triangle)
		t.reach(corner + 1)
		t.reach(corner + 2)
		if t.method == predictionDegree {
			t.bestFirst(corner, &queue, met)
		} else {
			stack = t.depthFirst(append(stack, corner))
		}
	}
}

// reach gives the corner's vertex an entry, and reports whether it had none.
func (t *traversal) reach(corner int32) bool {
	entry := &t.entries[t.vertex[corner]]
	if *entry != none {
		return false
	}
	*entry = int32(len(t.corners))
	t.corners = append(t.corners, corner)
	return true
}

// fresh reports whether the corner belongs to a triangle that is still to be crossed.
func (t *traversal) fresh(corner int32) bool { return corner != none && !t.done[triangleOf(corner)] }

// depthFirst empties a stack of corners, keeping to the right as Edgebreaker does.
func (t *traversal) depthFirst(stack []int32) []int32 {
	for len(stack) > 0 {
		corner := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for t.fresh(corner) {
			t.done[triangleOf(corner)] = true
			after, before := around(corner)
			right := t.opposite[after]
			if t.reach(corner) && !t.onBorder[t.vertex[corner]] {
				corner = right
				continue
			}
			corner = t.opposite[before]
			if t.fresh(right) {
				if t.fresh(corner) {
					stack = append(stack, corner)
				}
				corner = right
			}
		}
	}
	return stack
}

// priorityStacks holds corners by urgency. No stack before best holds any.
type priorityStacks struct {
	stacks [3][]int32
	best   int
}

func (p *priorityStacks) push(corner int32, priority int) {
	p.stacks[priority] = append(p.stacks[priority], corner)
	p.best = min(p.best, priority)
}

func (p *priorityStacks) pop() int32 {
	for ; p.best < len(p.stacks); p.best++ {
		if stack := p.stacks[p.best]; len(stack) > 0 {
			p.stacks[p.best] = stack[:len(stack)-1]
			return stack[len(stack)-1]
		}
	}
	return none
}

// bestFirst prefers triangles that bring no new vertex, and then those whose
// new vertex has been met before, which more than one parallelogram predicts.
func (t *traversal) bestFirst(corner int32, queue *priorityStacks, met []bool) {
	priority := func(corner int32) int {
		switch v := t.vertex[corner]; {
		case t.entries[v] != none:
			return 0
		case met[v]:
			return 1
		default:
			met[v] = true
			return 2
		}
	}
	for queue.best = 0; corner != none; corner = queue.pop() {
		for t.fresh(corner) {
			t.done[triangleOf(corner)] = true
			t.reach(corner)
			after, before := around(corner)
			right, left := t.opposite[after], t.opposite[before]
			if t.fresh(left) {
				p := priority(left)
				if !t.fresh(right) && p <= queue.best {
					corner = left
					continue
				}
				queue.push(left, p)
			}
			if t.fresh(right) {
				if p := priority(right); p <= queue.best {
					corner = right
				} else {
					queue.push(right, p)
				}
			}
		}
	}
}
