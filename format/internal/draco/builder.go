// Edgebreaker's symbols are decoded from the last to the first, as in Isenburg and
// Snoeyink, "Spirale Reversi", 2001. Each adds a triangle to the active edge on top
// of a stack, and an edge is known by the corner that faces it. Whatever the stream
// says, no corner gets two opposites, so every walk round a fan ends.

package draco

import (
	"errors"
	"fmt"
	"slices"
)

// openVertex is a vertex while its fan is being built.
type openVertex struct {
	// leftmost is the corner at which its fan begins.
	leftmost int32
	valence  int32
	// mergedInto is the vertex that replaced it in an S step, or none.
	mergedInto int32
}

// builder makes a corner table from Edgebreaker's symbols.
type builder struct {
	*connectivity
	table cornerTable
	grown []openVertex
	// merged lists the vertices that were merged away, oldest first.
	merged []int32
	// active is the stack of active edges, and waiting holds those that splits keep for later steps.
	active  []int32
	waiting map[int]int32
}

func newBuilder(s *connectivity) *builder {
	return &builder{
		connectivity: s,
		table:        cornerTable{vertex: make([]int32, 3*s.triangles), opposite: nones(3 * s.triangles)},
		grown:        make([]openVertex, 0, s.vertices),
		waiting:      map[int]int32{},
	}
}

func (b *builder) build() error {
	var valence int32
	for i := range b.steps {
		corner, step, fits := int32(3*i), b.nextStep(valence), false
		switch {
		case step == stepE:
			b.setTriangle(corner, b.newVertex(corner, 2), b.newVertex(corner+1, 1), b.newVertex(corner+2, 1))
			b.active, fits = append(b.active, corner), true
		case len(b.active) == 0:
		case step == stepC:
			fits = b.close(corner)
		case step == stepL, step == stepR:
			fits = b.extend(corner, step == stepR)
		case step == stepS:
			fits = b.join(corner)
		}
		if !fits {
			return fmt.Errorf("triangle %d does not fit those before it", i)
		}
		b.active[len(b.active)-1] = corner
		b.grown[b.table.vertex[corner+2]].valence++
		ahead := &b.grown[b.table.vertex[corner+1]]
		ahead.valence++
		valence = ahead.valence
		for len(b.splits) > 0 && b.splits[len(b.splits)-1].source == i {
			b.keepSplit(corner)
		}
	}
	return b.addInteriorStarts()
}

// newVertex starts a fan. Its valence leaves out the edge that build adds to a triangle's last two corners.
func (b *builder) newVertex(corner, valence int32) int32 {
	b.grown = append(b.grown, openVertex{leftmost: corner, valence: valence, mergedInto: none})
	return int32(len(b.grown) - 1)
}

// vertexAt returns a corner's vertex as it is called after all merges so far.
func (b *builder) vertexAt(corner int32) int32 {
	v := b.table.vertex[corner]
	if b.grown[v].mergedInto != none {
		return b.findMerged(v)
	}
	return v
}

func (b *builder) findMerged(v int32) int32 {
	last := v
	for b.grown[last].mergedInto != none {
		last = b.grown[last].mergedInto
	}
	for v != last {
		v, b.grown[v].mergedInto = b.grown[v].mergedInto, last
	}
	return last
}

func (b *builder) setTriangle(corner, v0, v1, v2 int32) {
	vertices := b.table.vertex[corner : corner+3]
	vertices[0], vertices[1], vertices[2] = v0, v1, v2
}

// glue makes a new corner face an active edge, and reports whether the edge was free.
func (b *builder) glue(corner, edge int32) bool {
	opposite := b.table.opposite
	if opposite[edge] != none {
		return false
	}
	opposite[edge], opposite[corner] = corner, edge
	return true
}

// edgeAfter returns the active edge that follows another along the border, and the vertex between them.
func (b *builder) edgeAfter(edge int32) (following, between int32) {
	between = b.vertexAt(next(edge))
	return next(b.grown[between].leftmost), between
}

func (b *builder) close(corner int32) bool {
	edge := b.active[len(b.active)-1]
	following, closed := b.edgeAfter(edge)
	behind := b.vertexAt(previous(edge))
	b.setTriangle(corner, closed, b.vertexAt(next(following)), behind)
	b.grown[behind].leftmost = corner + 2
	return b.glue(corner+1, edge) && b.glue(corner+2, following)
}

func (b *builder) extend(corner int32, right bool) bool {
	edge := b.active[len(b.active)-1]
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
	top := len(b.active) - 1
	second := b.active[top]
	first, waited := b.waiting[int(triangleOf(corner))]
	if !waited {
		if top == 0 {
			return false
		}
		first, b.active = b.active[top-1], b.active[:top]
	}
	kept, gone, behind := b.vertexAt(previous(first)), b.vertexAt(next(second)), b.vertexAt(previous(second))
	if kept == gone {
		return false
	}
	b.setTriangle(corner, kept, b.vertexAt(next(first)), behind)
	b.grown[behind].leftmost = corner + 2
	b.grown[kept].leftmost = b.grown[gone].leftmost
	b.grown[kept].valence += b.grown[gone].valence
	b.grown[gone].mergedInto = kept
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

// addInteriorStarts adds the triangle at which the encoder began each component without a border.
func (b *builder) addInteriorStarts() error {
	corner := int32(3 * b.steps)
	for i := len(b.active) - 1; i >= 0; i-- {
		if !b.interiorStarts.next() {
			continue
		}
		first := b.active[i]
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

// survivors lists the vertices that were not merged away, in the order in which they become points.
func (b *builder) survivors() []int32 {
	order := make([]int32, len(b.grown))
	for v := range order {
		order[v] = int32(v)
	}
	isGone := func(v int32) bool { return b.grown[v].mergedInto != none }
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
