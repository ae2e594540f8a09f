package mesh

import (
	"math"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/parallel"
)

// Welded returns the indices with each vertex replaced by the first that has its position, and
// that vertex for each. Where no two vertices have one position it returns m.Indices and nil.
func (m Triangles) Welded() (indices, firsts []uint32) {
	positions := m.Positions
	if limit := newZeroLimit(positions); limit.changesAny(positions) {
		positions = limit.rounded(positions)
	}
	return replaced(m.Indices, firstAtPosition(positions))
}

// firstAtPosition is [FirstEqual] for positions.
func firstAtPosition(positions []geom.Vec3f) []uint32 {
	hashes := make([]uint32, len(positions))
	parallel.Spans(len(hashes), parallel.Grain, func(from, to int) { HashPositions(hashes[from:to], positions[from:to]) })
	return FirstEqual(hashes, func(a, b uint32) bool { return positions[a] == positions[b] })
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

// zeroLimit rounds to 0 the coordinates that are a billionth of the model or less. CAD programs write
// 0 for one face and sin(π) for the next, and it is only near 0 that float32 keeps such a difference.
type zeroLimit float32

func newZeroLimit(positions []geom.Vec3f) zeroLimit {
	sizes := make([]float64, 1, 66)
	for v := 0; v < len(positions); v += len(positions)/64 + 1 {
		if positions[v].Finite() {
			sizes = append(sizes, positions[v].Len())
		}
	}
	slices.Sort(sizes)
	size := sizes[len(sizes)*3/4] // not the greatest, which may be a stray
	return zeroLimit(size * 1e-9)
}

func (l zeroLimit) changes(magnitude float32) bool { return magnitude <= float32(l) && magnitude > 0 }

func (l zeroLimit) changesAny(positions []geom.Vec3f) bool {
	return !parallel.All(positions, func(span []geom.Vec3f) bool {
		least, _ := kernel.Magnitudes(span)
		return !l.changes(least)
	})
}

func (l zeroLimit) round(p geom.Vec3f) geom.Vec3f {
	one := func(x float32) float32 {
		if l.changes(math.Float32frombits(math.Float32bits(x) &^ (1 << 31))) {
			return 0
		}
		return x
	}
	return geom.Vec3f{X: one(p.X), Y: one(p.Y), Z: one(p.Z)}
}

func (l zeroLimit) rounded(positions []geom.Vec3f) []geom.Vec3f {
	out := make([]geom.Vec3f, len(positions))
	for v, p := range positions {
		out[v] = l.round(p)
	}
	return out
}
