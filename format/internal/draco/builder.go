package draco

import (
	"errors"
	"fmt"
	"slices"
)

// growingVertex is a vertex while its fan is being built.
type growingVertex struct {
	// leftmost is the corner at which its fan begins.
	leftmost int32
	valence  int32
	// heir is the vertex that it was merged into, or none.
	heir int32
}

// builder follows a script, as in Isenburg and Snoeyink's Spirale Reversi
// (2001). An open edge is known by the corner that faces it. Whatever the
// script says, no corner gets two opposites, so every walk round a fan ends.
type builder struct {
	*script
	table cornerTable
	grown []growingVertex
	// merged lists the vertices that have an heir, oldest first.
	merged []int32
	// open is the stack of open edges, and waiting holds those that splits keep for later steps.
	open    []int32
	waiting map[int]int32
}

func newBuilder(s *script) *builder {
	return &builder{
		script:  s,
		table:   cornerTable{vertex: make([]int32, 3*s.triangles), opposite: nones(3 * s.triangles)},
		grown:   make([]growingVertex, 0, s.vertices),
		waiting: map[int]int32{},
	}
}

func (b *builder) build() error {
	var valence int32
	for i := range b.steps {
		corner, step, fits := int32(3*i), b.nextStep(valence), false
		switch {
		case step == stepStart:
			b.setTriangle(corner, b.newVertex(corner, 2), b.newVertex(corner+1, 1), b.newVertex(corner+2, 1))
			b.open, fits = append(b.open, corner), true
		case len(b.open) == 0:
		case step == stepClose:
			fits = b.close(corner)
		case step == stepLeft, step == stepRight:
			fits = b.extend(corner, step == stepRight)
		case step == stepJoin:
			fits = b.join(corner)
		}
		if !fits {
			return fmt.Errorf("triangle %d does not fit those before it", i)
		}
		b.open[len(b.open)-1] = corner
		b.grown[b.table.vertex[corner+2]].valence++
		ahead := &b.grown[b.table.vertex[corner+1]]
		ahead.valence++
		valence = ahead.valence
		for len(b.splits) > 0 && b.splits[len(b.splits)-1].source == i {
			b.keepSplit(corner)
		}
	}
	return b.addLids()
}

// newVertex starts a fan. Its valence leaves out the edge that build adds to a triangle's last two corners.
func (b *builder) newVertex(corner, valence int32) int32 {
	b.grown = append(b.grown, growingVertex{leftmost: corner, valence: valence, heir: none})
	return int32(len(b.grown) - 1)
}

// vertexAt returns a corner's vertex as it is called after all merges so far.
func (b *builder) vertexAt(corner int32) int32 {
	v := b.table.vertex[corner]
	if b.grown[v].heir != none {
		return b.lastHeir(v)
	}
	return v
}

func (b *builder) lastHeir(v int32) int32 {
	last := v
	for b.grown[last].heir != none {
		last = b.grown[last].heir
	}
	for v != last {
		v, b.grown[v].heir = b.grown[v].heir, last
	}
	return last
}

func (b *builder) setTriangle(corner, v0, v1, v2 int32) {
	vertices := b.table.vertex[corner : corner+3]
	vertices[0], vertices[1], vertices[2] = v0, v1, v2
}

// glue makes a new corner face an open edge, and reports whether the edge was open.
func (b *builder) glue(corner, edge int32) bool {
	opposite := b.table.opposite
	if opposite[edge] != none {
		return false
	}
	opposite[edge], opposite[corner] = corner, edge
	return true
}

// edgeAfter returns the open edge that follows another along the border, and the vertex between them.
func (b *builder) edgeAfter(edge int32) (following, between int32) {
	between = b.vertexAt(next(edge))
	return next(b.grown[between].leftmost), between
}

func (b *builder) close(corner int32) bool {
	edge := b.open[len(b.open)-1]
	following, closed := b.edgeAfter(edge)
	behind := b.vertexAt(previous(edge))
	b.setTriangle(corner, closed, b.vertexAt(next(following)), behind)
	b.grown[behind].leftmost = corner + 2
	return b.glue(corner+1, edge) && b.glue(corner+2, following)
}

func (b *builder) extend(corner int32, right bool) bool {
	edge := b.open[len(b.open)-1]
	after, before := around(edge)
	ahead, behind := b.vertexAt(after), b.vertexAt(before)
	if right {
		b.setTriangle(corner, behind, ahead, b.newVertex(corner+2, 1))
		b.grown[behind].leftmost = corner
		b.grown[behind].valence++
		return b.glue(corner+2, edge)
	}
	b.setTriangle(corner, ahead, b.newVertex(corner+1, 1), behind)
	b.grown[behind].leftmost = corner + 2
	b.grown[ahead].valence++
	return b.glue(corner+1, edge)
}

func (b *builder) join(corner int32) bool {
	top := len(b.open) - 1
	second := b.open[top]
	first, kept := b.waiting[int(triangleOf(corner))]
	if !kept {
		if top == 0 {
			return false
		}
		first, b.open = b.open[top-1], b.open[:top]
	}
	heir, gone, behind := b.vertexAt(previous(first)), b.vertexAt(next(second)), b.vertexAt(previous(second))
	if heir == gone {
		return false
	}
	b.setTriangle(corner, heir, b.vertexAt(next(first)), behind)
	b.grown[behind].leftmost = corner + 2
	b.grown[heir].leftmost = b.grown[gone].leftmost
	b.grown[heir].valence += b.grown[gone].valence
	b.grown[gone].heir = heir
	b.merged = append(b.merged, gone)
	return b.glue(corner+2, first) && b.glue(corner+1, second)
}

func (b *builder) keepSplit(corner int32) {
	s := b.splits[len(b.splits)-1]
	b.splits = b.splits[:len(b.splits)-1]
	b.waiting[s.join] = corner + 2
	if s.right {
		b.waiting[s.join] = corner + 1
	}
}

// addLids fills the last hole of each part that has no border.
func (b *builder) addLids() error {
	corner := int32(3 * b.steps)
	for i := len(b.open) - 1; i >= 0; i-- {
		if !b.lids.next() {
			continue
		}
		first := b.open[i]
		second, v2 := b.edgeAfter(first)
		third, v0 := b.edgeAfter(second)
		if int(corner) == len(b.table.vertex) || !b.glue(corner, first) || !b.glue(corner+1, second) || !b.glue(corner+2, third) {
			return errors.New("a closing triangle has no hole to fill")
		}
		b.setTriangle(corner, v0, b.vertexAt(next(third)), v2)
		corner += 3
	}
	if int(corner) != len(b.table.vertex) {
		return fmt.Errorf("it makes %d of %d triangles", corner/3, b.triangles)
	}
	return nil
}

// survivors lists the vertices without an heir, in the order in which they become points.
func (b *builder) survivors() []int32 {
	order := make([]int32, len(b.grown))
	for v := range order {
		order[v] = int32(v)
	}
	isGone := func(v int32) bool { return b.grown[v].heir != none }
	if len(b.seams) == 0 { // the last vertex moves into each gap
		for _, gap := range b.merged {
			for isGone(order[len(order)-1]) {
				order = order[:len(order)-1]
			}
			if last := len(order) - 1; int(gap) < last {
				order[gap], order = order[last], order[:last]
			}
		}
	}
	return slices.DeleteFunc(order, isGone)
}
