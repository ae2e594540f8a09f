package wireframe

import (
	"math"

	"example.com/termrast/internal/mesh"
)

// Edge loops need quads, which most files have cut into triangles. Two triangles that name the same edge as their diagonal
// are paired again. The result is used only if it is a grid: it covers most of the surface, and most vertices have four quads.

// quads is the part of a surface that is made of quadrilaterals, as half-edges. Quad q has the half-edges 4q to 4q+3.
type quads struct {
	*surface
	// sides holds each half-edge's side of a triangle, and across its twin in the next quad, or none.
	sides, across []uint32
	// halves holds each side's half-edge plus 1, so that 0, less 1, is none.
	halves []uint32
}

// turn returns the half-edge that many steps further round a quad.
func turn(half, steps uint32) uint32 { return half&^3 | (half+steps)&3 }

// findQuads returns the surface's quads, or nil unless they form a grid over most of it. Many formats hold
// triangles only. Exporters write the halves of a quad one after the other, or else its diagonal is their longest side.
func (s *surface) findQuads() *quads {
	guesses := []func(face uint32) uint32{s.fileDiagonal, s.sideBeforeNext, s.longestSide}
	for _, diagonalOf := range guesses {
		if q := s.pair(diagonalOf); q.isGrid() {
			return q
		}
	}
	return nil
}

func (s *surface) fileDiagonal(face uint32) uint32 {
	for k := range uint32(3) {
		if len(s.Diagonals) > 0 && s.Diagonals[face] == 1<<k {
			return 3*face + k
		}
	}
	return none
}

func (s *surface) sideBeforeNext(face uint32) uint32 {
	for side := 3 * face; side < 3*face+3; side++ {
		if s.twins[side]/3 == face^1 {
			return side
		}
	}
	return none
}

func (s *surface) longestSide(face uint32) uint32 {
	longest := 3 * face
	for side := longest + 1; side < 3*face+3; side++ {
		if s.lengths[side] > s.lengths[longest] {
			longest = side
		}
	}
	return longest
}

// opposed returns a side's twin if it runs the other way, as on a surface that is wound consistently, or else none.
func (s *surface) opposed(side uint32) uint32 {
	if twin := s.twins[side]; twin != none && s.vertices[twin] != s.vertices[side] {
		return twin
	}
	return none
}

// pair makes a quad of each two triangles that name the same edge as their diagonal.
func (s *surface) pair(diagonalOf func(face uint32) uint32) *quads {
	q := &quads{surface: s}
	for face := range uint32(len(s.normals)) {
		side := diagonalOf(face)
		if side == none {
			continue
		}
		if twin := s.opposed(side); twin < side && diagonalOf(twin/3) == twin {
			q.sides = append(q.sides, mesh.Next(side), mesh.Previous(side), mesh.Next(twin), mesh.Previous(twin))
		}
	}
	if len(q.sides) < len(s.normals) {
		return &quads{surface: s} // too few to be worth linking
	}
	q.halves = make([]uint32, len(s.twins))
	for half, side := range q.sides {
		q.halves[side] = uint32(half) + 1
	}
	q.across = make([]uint32, len(q.sides))
	for half, side := range q.sides {
		q.across[half] = none
		if twin := s.opposed(side); twin != none {
			q.across[half] = q.halves[twin] - 1
		}
	}
	return q
}

// onward returns the half-edge that goes straight on from the end of another, or none unless four quads meet there.
func (q *quads) onward(half uint32) uint32 {
	var around [4]uint32
	at := half
	for i := range around {
		at = q.across[turn(at, 1)]
		if at == none || (at == half) != (i == 3) {
			return none
		}
		around[i] = at
	}
	return turn(around[0], 1)
}

// poleSpacing returns the usual distance between the vertices at which three or five quads meet.
func (q *quads) poleSpacing() float32 {
	var area, poles float64
	for half := range uint32(len(q.sides)) {
		area += float64(q.areas[q.sides[half]/3]) / 2
		at, steps := q.across[turn(half, 1)], 1
		for ; at != none && at != half && steps < 5; steps++ {
			at = q.across[turn(at, 1)]
		}
		if at == half && steps != 4 {
			poles += 1 / float64(steps)
		}
	}
	return float32(math.Sqrt(area / poles))
}

// isGrid reports whether quads cover most of the surface, and mostly meet in fours.
func (q *quads) isGrid() bool {
	var covered, all float64
	for face := range uint32(len(q.normals)) {
		all += float64(q.areas[face])
	}
	regular := 0
	for half, side := range q.sides {
		covered += float64(q.areas[side/3]) / 2
		if q.onward(uint32(half)) != none {
			regular++
		}
	}
	leastRegular := 0.9 // a scan's triangles pair up well by chance
	if len(q.Diagonals) > 0 {
		leastRegular = 0.6
	}
	return covered > 0.95*all && float64(regular) > leastRegular*float64(len(q.sides))
}
