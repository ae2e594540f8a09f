package scene

import (
	"math"
	"math/bits"

	"example.com/termrast/geom"
)

// Weld merges vertices that are equal in every attribute. Triangles or lines
// without Indices take their vertices in order. Points are left as they are.
func (m *Mesh) Weld() {
	if m.Kind == Points {
		return
	}
	m.indexSoup()
	firsts := firstEqual(len(m.Positions), m.hashVertex, m.sameVertex)
	m.Indices = gather(firsts, m.Indices)
	m.dropUnused()
}

func (m *Mesh) hashVertex(v uint32) uint32 {
	hash := uint64(hashPosition(m.Positions[v]))
	vector := func(values []geom.Vec3f) {
		if len(values) > 0 {
			hash = mix(hash, uint64(hashPosition(values[v])))
		}
	}
	vector(m.Normals)
	for _, uvs := range m.UVs {
		if len(uvs) > 0 {
			hash = mix(hash, pack(uvs[v].U, uvs[v].V))
		}
	}
	if len(m.Colors) > 0 {
		c := m.Colors[v]
		hash = mix(hash, uint64(c.R)|uint64(c.G)<<8|uint64(c.B)<<16|uint64(c.A)<<24)
	}
	for _, set := range m.Influences {
		for k := 0; k < 4 && len(set) > 0; k++ {
			hash = mix(hash, pack(float32(set[v].Joints[k]), set[v].Weights[k]))
		}
	}
	for _, target := range m.Targets {
		vector(target.Positions)
		vector(target.Normals)
	}
	return uint32(hash)
}

func (m *Mesh) sameVertex(a, b uint32) bool {
	same := sameAt(m.Positions, a, b) && sameAt(m.Normals, a, b) && sameAt(m.UVs[0], a, b) && sameAt(m.UVs[1], a, b) && sameAt(m.Colors, a, b)
	for _, set := range m.Influences {
		same = same && sameAt(set, a, b)
	}
	for _, target := range m.Targets {
		same = same && sameAt(target.Positions, a, b) && sameAt(target.Normals, a, b)
	}
	return same
}

func sameAt[T comparable](values []T, a, b uint32) bool {
	return len(values) == 0 || values[a] == values[b]
}

func hashPosition(p geom.Vec3f) uint32 { return uint32(mix(pack(p.X, p.Y), pack(p.Z, 1))) }

// pack joins the bits of two numbers. Adding 0 makes −0 equal to 0.
func pack(a, b float32) uint64 {
	return uint64(math.Float32bits(a+0))<<32 | uint64(math.Float32bits(b+0))
}

func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0x9e3779b97f4a7c15, b^0xd6e8feb86659fd93)
	return high ^ low
}

// firstAtPosition returns, for each vertex, the first that has its position.
func firstAtPosition(positions []geom.Vec3f) []uint32 {
	return firstEqual(len(positions), func(v uint32) uint32 { return hashPosition(positions[v]) }, func(a, b uint32) bool { return positions[a] == positions[b] })
}

func firstEqual(n int, hash func(uint32) uint32, same func(a, b uint32) bool) []uint32 {
	firsts := make([]uint32, n)
	table := make([]uint32, 2<<bits.Len(uint(n)))
	mask := uint32(len(table) - 1)
	for v := range uint32(n) {
		firsts[v] = v
		if !same(v, v) {
			continue
		}
		slot := hash(v) & mask
		for table[slot] != 0 && !same(table[slot]-1, v) {
			slot = (slot + 1) & mask
		}
		if table[slot] == 0 {
			table[slot] = v + 1
		}
		firsts[v] = table[slot] - 1
	}
	return firsts
}
