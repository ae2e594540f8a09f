package mesh

import (
	"math"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/parallel"
)

// Welded returns the indices with each vertex replaced by the first that has its position, and
// that vertex for each. Where no two vertices have one position it returns m.Indices and nil.
func (m Triangles) Welded() (indices, firsts []uint32) {
	if m.distinct {
		return m.Indices, nil
	}
	positions := withTrueZeros(m.Positions)
	hashes := make([]uint32, len(positions))
	parallel.Spans(len(hashes), parallel.Grain, func(from, to int) { HashPositions(hashes[from:to], positions[from:to]) })
	return replaced(m.Indices, FirstEqual(hashes, func(a, b uint32) bool { return positions[a] == positions[b] }))
}

// WeldedByID is [Triangles.Welded] for vertices that are one if they have one ID.
func (m Triangles) WeldedByID(ids []uint32) (indices, firsts []uint32) {
	hashes := make([]uint32, len(ids))
	for v, id := range ids {
		hashes[v] = hashWords(uint64(id), 0)
	}
	return replaced(m.Indices, FirstEqual(hashes, func(a, b uint32) bool { return ids[a] == ids[b] }))
}

func replaced(indices, firsts []uint32) (_, _ []uint32) {
	if firsts == nil {
		return indices, nil
	}
	return Gather(firsts, indices), firsts
}

// withTrueZeros rounds to 0 the coordinates that are a billionth of the model or less. CAD programs write
// 0 for one face and sin(π) for the next, and it is only near 0 that float32 keeps such a difference.
func withTrueZeros(positions []geom.Vec3f) []geom.Vec3f {
	sizes := []float64{0}
	for v := 0; v < len(positions); v += len(positions)/64 + 1 {
		if positions[v].Finite() {
			sizes = append(sizes, positions[v].Len())
		}
	}
	slices.Sort(sizes)
	size := sizes[len(sizes)*3/4] // not the greatest, which may be a stray
	// Without its sign bit a number orders as its bits do, and taking 1 away puts 0 last.
	limit := math.Float32bits(float32(size*1e-9)) << 1
	tiny := func(x float32) bool { return math.Float32bits(x)<<1-1 < limit }
	if parallel.All(positions, func(span []geom.Vec3f) bool {
		for _, p := range span {
			if tiny(p.X) || tiny(p.Y) || tiny(p.Z) {
				return false
			}
		}
		return true
	}) {
		return positions
	}
	rounded := slices.Clone(positions)
	for v := range rounded {
		for _, x := range [...]*float32{&rounded[v].X, &rounded[v].Y, &rounded[v].Z} {
			if tiny(*x) {
				*x = 0
			}
		}
	}
	return rounded
}
