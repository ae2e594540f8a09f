package kernel

import "math"

// hashVectors sets a hash for each of the first n vectors. Adding 0 makes −0 hash as 0 does.
//
//kernel:lanes exact
func hashVectors(hashes *[MaxGathered]uint32, vectors *Columns, seed uint32, n int) {
	for i := range n {
		hash := seed
		for axis := range 3 {
			hash ^= math.Float32bits(vectors[axis][i] + 0)
			hash = (hash ^ hash>>16) * 0x7feb352d
			hash = (hash ^ hash>>15) * 0x846ca68b
		}
		hashes[i] = hash ^ hash>>16
	}
}

// Repeats holds a run of vectors from a list, and for each an earlier one that it may repeat.
type Repeats struct {
	Own, Earlier Columns
	// Hashes is of Own, and Places says where in the list each of Earlier lies.
	Hashes, Places [MaxGathered]uint32
	// Firsts lists the places of the vectors that are no repeats.
	Firsts [MaxGathered + Widest]uint32
}

// findRepeats takes n vectors that lie in the list from first on. It lists and counts those that differ
// from their earlier one, and makes each its own earlier one.
//
//kernel:lanes exact
func findRepeats(r *Repeats, first uint32, n int) int {
	count := 0
	for i := range n {
		own, earlier, place := r.Own.at(i), r.Earlier.at(i), first+uint32(i)
		if own.X != earlier.X || own.Y != earlier.Y || own.Z != earlier.Z || r.Places[i] >= place {
			r.Places[i], r.Firsts[count] = place, place
			count++
		}
	}
	return count
}
