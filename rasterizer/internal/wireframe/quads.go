package wireframe

import (
	"bytes"
	"math"
	"slices"

	"example.com/termrast/internal/mesh"
	"example.com/termrast/internal/parallel"
)

// Edge loops need quads, which most files have cut into triangles. Two triangles that name the same edge as their diagonal
// are paired again. The result is used only if it is a grid: it covers most of the surface, and most vertices have four quads.

// quads is the part of a surface that is made of quadrilaterals, as half-edges. Quad q has the half-edges 4q to 4q+3.
type quads struct {
	*surface
	// sides holds each half-edge's side of a triangle, and across its twin in the next quad, or none.
	sides, across []uint32
	// firstHalf holds the first of each triangle's two half-edges, if it has any.
	firstHalf []uint32
	// valence holds how many quads meet at the end of each half-edge, or 0 at a border and for more than five.
	valence []uint8
}

// turn returns the half-edge that many steps further round a quad.
func turn(half, steps uint32) uint32 { return half&^3 | (half+steps)&3 }

// findQuads returns the surface's quads, or nil unless they form a grid over most of it. Many formats hold
// triangles only. Exporters write the halves of a quad one after the other, or else its diagonal is their longest side.
func (s *surface) findQuads() *quads {
	guesses := []func(face uint32) uint32{s.fileDiagonal, s.sideBeforeNext, s.longestSide}
	for _, diagonalOf := range guesses {
		if diagonals := s.pair(diagonalOf); s.covers(diagonals) {
			if q := newQuads(s, diagonals); q.isRegular() {
				return q
			}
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

// pair returns one side of each edge that both its triangles name as their diagonal.
func (s *surface) pair(diagonalOf func(face uint32) uint32) []uint32 {
	return slices.Concat(parallel.Map(len(s.areas), func(from, to int) []uint32 {
		diagonals := make([]uint32, 0, (to-from)/2)
		for face := uint32(from); face < uint32(to); face++ {
			if side := diagonalOf(face); side != none {
				if twin := s.opposed(side); twin < side && diagonalOf(twin/3) == twin {
					diagonals = append(diagonals, side)
				}
			}
		}
		return diagonals
	})...)
}

// covers reports whether the quads about some diagonals have half the triangles, and nearly all the area.
func (s *surface) covers(diagonals []uint32) bool {
	area := 0.0
	for _, side := range diagonals {
		area += float64(s.areas[side/3]) + float64(s.areas[s.twins[side]/3])
	}
	return 4*len(diagonals) >= len(s.areas) && area > 0.95*s.area
}

func newQuads(s *surface, diagonals []uint32) *quads {
	n := 4 * len(diagonals)
	q := &quads{s, make([]uint32, n), make([]uint32, n), make([]uint32, len(s.areas)), make([]uint8, n)}
	each(n/2, func(i uint32) {
		side := diagonals[i/2]
		if i%2 == 1 {
			side = s.twins[side]
		}
		q.firstHalf[side/3], q.sides[2*i], q.sides[2*i+1] = 2*i, mesh.Next(side), mesh.Previous(side)
	})
	each(n, func(half uint32) { q.across[half] = q.halfOf(s.opposed(q.sides[half])) })
	each(n, func(half uint32) {
		at := half
		for steps := uint8(1); steps <= 5 && at != none; steps++ {
			if at = q.across[turn(at, 1)]; at == half {
				q.valence[half] = steps
				break
			}
		}
	})
	return q
}

// halfOf returns the half-edge along a side. Either may be none.
func (q *quads) halfOf(side uint32) uint32 {
	if side == none {
		return none
	}
	half := q.firstHalf[side/3]
	if q.sides[half] != side {
		half++
	}
	if q.sides[half] != side {
		return none
	}
	return half
}

// onward returns the half-edge that goes straight on from the end of another, or none unless four quads meet there.
func (q *quads) onward(half uint32) uint32 {
	if q.valence[half] != 4 {
		return none
	}
	return turn(q.across[turn(half, 1)], 1)
}

// withValence returns how many half-edges have one.
func (q *quads) withValence(valence uint8) float64 {
	return float64(bytes.Count(q.valence, []byte{valence}))
}

// poleSpacing returns the usual distance between the vertices at which three or five quads meet.
func (q *quads) poleSpacing() float32 {
	return float32(math.Sqrt(q.area / (q.withValence(1) + q.withValence(2)/2 + q.withValence(3)/3 + q.withValence(5)/5)))
}

// isRegular reports whether the quads mostly meet in fours.
func (q *quads) isRegular() bool {
	least := 0.9 // a scan's triangles pair up well by chance
	if len(q.Diagonals) > 0 {
		least = 0.6
	}
	return q.withValence(4) > least*float64(len(q.sides))
}
