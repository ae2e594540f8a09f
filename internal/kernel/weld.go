package kernel

import "math"

// Hashed holds vectors and a hash of each.
type Hashed struct {
	Columns
	Hashes [MaxGathered]uint32
}

// hashVectors sets the hashes of the first n vectors. Adding 0 makes −0 hash as 0 does.
//
//kernel:lanes exact
func hashVectors(h *Hashed, seed uint32, n int) {
	for i := range n {
		hash := seed
		for axis := range 3 {
			hash ^= math.Float32bits(h.Columns[axis][i] + 0)
			hash = (hash ^ hash>>16) * 0x7feb352d
			hash = (hash ^ hash>>15) * 0x846ca68b
		}
		h.Hashes[i] = hash ^ hash>>16
	}
}

// Repeats holds, for each of a run of vectors, an earlier one in a list that it may repeat.
type Repeats struct {
	Earlier Columns
	// Places says where in the list each of those lies.
	Places [MaxGathered]uint32
	// Firsts lists the places of the vectors that are no repeats.
	Firsts [MaxGathered + Widest]uint32
}

// findRepeats takes n vectors that have places in the list from first on. It lists and counts those that differ
// from their earlier one, and makes each its own earlier one.
//
//kernel:lanes exact
func findRepeats(r *Repeats, vectors *Columns, first uint32, n int) int {
	count := 0
	for i := range n {
		own, earlier, place := vectors.at(i), r.Earlier.at(i), first+uint32(i)
		if own.X != earlier.X || own.Y != earlier.Y || own.Z != earlier.Z || r.Places[i] >= place {
			r.Places[i], r.Firsts[count] = place, place
			count++
		}
	}
	return count
}
