package scene

import (
	"math"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/parallel"
)

// Weld merges vertices that are equal in every attribute. Triangles or lines
// without Indices take their vertices in order. Points are left as they are.
func (m *Mesh) Weld() {
	if m.Kind == Points {
		return
	}
	m.indexSoup()
	m.dropUnused()
	attributes, hashes := m.attributes(OnVertices), make([]uint32, len(m.Positions))
	parallel.Spans(len(hashes), spanSize, func(from, to int) {
		for _, a := range attributes {
			a.hash(hashes[from:to], from)
		}
	})
	equal := func(v, w uint32) bool {
		return !slices.ContainsFunc(attributes, func(a attribute) bool { return !a.equal(v, w) })
	}
	if firsts := firstEqual(hashes, equal); firsts != nil {
		m.Indices = gather(firsts, m.Indices)
		m.dropUnused()
	}
}

// positionIndices returns the indices with each vertex replaced by the first that
// has its position, and that vertex for each. Where no two vertices have one
// position it returns the indices themselves and nil.
func positionIndices(positions []geom.Vec3f, indices []uint32) (welded, firsts []uint32) {
	positions = withTrueZeros(positions)
	hashes := make([]uint32, len(positions))
	parallel.Spans(len(hashes), spanSize, func(from, to int) { hashPositions(hashes[from:to], positions[from:to]) })
	if firsts = firstEqual(hashes, func(a, b uint32) bool { return positions[a] == positions[b] }); firsts == nil {
		return indices, nil
	}
	return gather(firsts, indices), firsts
}

// withTrueZeros rounds to 0 the coordinates that are a billionth of the model or less. CAD programs write
// 0 for one face and sin(π) for the next, and it is only near 0 that float32 keeps such a difference.
func withTrueZeros(positions []geom.Vec3f) []geom.Vec3f {
	var size float64
	for v := 0; v < len(positions); v += len(positions)/64 + 1 {
		size = max(size, positions[v].Len())
	}
	// Without its sign bit a number orders as its bits do, and taking 1 away puts 0 last.
	limit := math.Float32bits(float32(size*1e-9)) << 1
	tiny := func(x float32) bool { return math.Float32bits(x)<<1-1 < limit }
	if allSpans(positions, func(span []geom.Vec3f) bool {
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
