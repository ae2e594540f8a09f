package scene

import (
	"math/bits"
	"slices"

	"example.com/termrast/geom"
)

// Welder turns a stream of triangle corners into a mesh in which equal
// positions are one vertex. The zero value is ready. It is for one goroutine
// at a time, and a reader does well to parse on the others meanwhile.
type Welder struct {
	indices   []uint32
	positions []geom.Vec3f
	// table is an open hash table of a power of two slots, at most half full. A slot is 0, or holds
	// a vertex plus 1 in the bits that pick a slot and the rest of the vertex's hash above them.
	table []uint32
}

// Grow makes room for this many more triangles. It is only a hint.
func (w *Welder) Grow(triangles int) {
	vertices := triangles/2 + triangles/32 // a closed mesh has half as many vertices as triangles
	w.indices, w.positions = slices.Grow(w.indices, 3*triangles), slices.Grow(w.positions, vertices)
	w.reserve(vertices)
}

// Add appends corners, three for each triangle. It keeps no reference to them,
// and is quickest with thousands at a time.
func (w *Welder) Add(corners ...geom.Vec3f) {
	for batch := range slices.Chunk(corners, 1024) {
		w.reserve(len(batch))
		w.indices, w.positions = doubled(w.indices, len(batch)), doubled(w.positions, len(batch))
		first := len(w.indices)
		w.indices = w.indices[:first+len(batch)]
		w.add(batch, w.indices[first:])
	}
}

// doubled makes room for n more items with less copying, and less garbage, than append.
func doubled[T any](items []T, n int) []T {
	if len(items)+n <= cap(items) {
		return items
	}
	return append(make([]T, 0, 2*len(items)+n), items...)
}

// add sets each of indices to the vertex of its corner.
func (w *Welder) add(corners []geom.Vec3f, indices []uint32) {
	table, positions := w.table, w.positions
	mask := uint32(len(table) - 1)
	hashPositions(indices, corners)
	for i, hash := range indices {
		p := corners[i]
		for slot := hash & mask; ; slot = (slot + 1) & mask {
			entry := table[slot]
			if entry != 0 && (entry^hash) <= mask && positions[entry&mask-1] == p {
				indices[i] = entry&mask - 1
				break
			}
			if entry == 0 {
				indices[i] = uint32(len(positions))
				if positions = append(positions, p); p.Finite() { // NaNs would pile up in one place
					table[slot] = hash&^mask | uint32(len(positions))
				}
				break
			}
		}
	}
	w.positions = positions
}

// reserve makes the table large enough for this many more vertices.
func (w *Welder) reserve(vertices int) {
	slots := 2 * (len(w.positions) + vertices)
	if slots <= len(w.table) {
		return
	}
	w.table = make([]uint32, max(1<<bits.Len(uint(slots)), min(4*len(w.table), 1<<21)))
	mask := uint32(len(w.table) - 1)
	for v, p := range w.positions {
		if p.Finite() {
			hash := hashPosition(p)
			slot := hash & mask
			for w.table[slot] != 0 {
				slot = (slot + 1) & mask
			}
			w.table[slot] = hash&^mask | uint32(v+1)
		}
	}
}

// Mesh returns the triangles in the order in which they were added, and empties the welder.
func (w *Welder) Mesh() *Mesh {
	m := &Mesh{Positions: w.positions, Indices: w.indices[:len(w.indices)-len(w.indices)%3]}
	*w = Welder{}
	return m
}
