package kernel

// Boxes are sorted by ranking: each key's place is the number of keys that are greater. For so few that
// is quicker than any sort that branches.

import "math"

// Keys holds one for each box that is in view, and room for a vector more.
type Keys = [MaxBoxes + Widest]int32

// sortKeys lists a key for each of the first n bounds that is not empty, and returns how many there are. Keys
// are positive, distinct and greater for nearer boxes. Their low bits are the complement of the index.
//
//kernel:lanes exact
func sortKeys(keys *Keys, b *ScreenBounds, n int) int {
	count := 0
	for i := range n {
		if b.Left[i] < b.Right[i] && b.Top[i] < b.Bottom[i] {
			keys[count] = int32(math.Float32bits(b.Depth[i])>>1)&^(MaxBoxes-1) | (MaxBoxes - 1 - int32(i))
			count++
		}
	}
	return count
}

// countGreater adds to each of the first n ranks how many of eight keys are greater than its own.
//
//kernel:lanes exact
func countGreater(ranks *[MaxBoxes]int32, keys *Keys, others *[8]int32, n int) {
	for i := range n {
		rank := ranks[i]
		for k := range 8 {
			rank -= (keys[i] - others[k]) >> 31
		}
		ranks[i] = rank
	}
}
