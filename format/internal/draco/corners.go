package draco

import "slices"

// none stands for a missing corner, vertex or entry.
const none = -1

// cornerTable is a manifold mesh in Rossignac's form: triangle t has the
// corners 3t, 3t+1 and 3t+2. The corners of one vertex form one fan.
type cornerTable struct {
	// vertex holds each corner's vertex.
	vertex []int32
	// opposite holds the corner that faces each corner across an edge, or none at a border.
	opposite []int32
	// onBorder tells for each vertex whether its fan is open. Some of its numbers may be unused.
	onBorder []bool
	// vertices counts those in use.
	vertices int
}

func triangleOf(corner int32) uint32 { return uint32(corner) / 3 }

// around returns the next and the previous corner of the same triangle.
func around(corner int32) (after, before int32) {
	return next(corner), previous(corner)
}

// next and previous have no branch, as a corner's place in its triangle is hard to foresee.
func next(corner int32) int32 {
	return corner + 1 - 3*int32(uint32(corner)%3>>1)
}

func previous(corner int32) int32 {
	return corner - 1 + 3*int32((uint32(corner)%3-1)>>31)
}

// swingLeft returns the corner beside this one in its fan, or none at a border.
func (t *cornerTable) swingLeft(corner int32) int32 {
	if facing := t.opposite[next(corner)]; facing != none {
		return next(facing)
	}
	return none
}

// swingRight undoes swingLeft.
func (t *cornerTable) swingRight(corner int32) int32 {
	if facing := t.opposite[previous(corner)]; facing != none {
		return previous(facing)
	}
	return none
}

// nones returns n times none.
func nones(n int) []int32 { return slices.Repeat([]int32{none}, n) }
