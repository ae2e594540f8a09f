package scene

import (
	"math"
	"math/bits"
	"runtime"
	"slices"

	"example.com/termrast/geom"
)

// Welder turns a stream of triangle corners into a mesh in which equal
// positions are one vertex. The zero value is ready. It is for one goroutine
// at a time, and a reader does well to parse on the others meanwhile.
type Welder struct {
	indices   []uint32
	positions []geom.Vec3f
	// table is an open hash table of a power of two slots, at most two thirds full. A slot is 0, or holds
	// a vertex plus 1 in the bits that pick a slot and the rest of the vertex's hash above them.
	table []uint32
	batch *weldBatch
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
	if w.batch == nil {
		w.batch = &weldBatch{}
	}
	for corners := range slices.Chunk(corners, weldBatchSize) {
		first := len(w.indices)
		w.indices = doubled(w.indices, len(corners))[:first+len(corners)]
		indices := w.indices[first:]

		hashPositions(indices, corners)
		w.lookUp(corners, indices, w.batch.findRepeats(corners, indices))
		for i, earlier := range w.batch.earlier[:len(indices)] {
			indices[i] = indices[earlier]
		}
	}
}

const weldBatchSize = 4096

// weldBatch finds most corners that repeat one shortly before them, within the
// nearest cache and with no branch to mispredict. That is four in five of a usual mesh.
type weldBatch struct {
	latest  [2 * weldBatchSize]uint16 // by hash
	earlier [weldBatchSize]uint16     // an equal corner, or the corner itself
	fresh   [weldBatchSize]uint16
}

// findRepeats fills b.earlier, and returns the corners for which it found none.
func (b *weldBatch) findRepeats(corners []geom.Vec3f, hashes []uint32) (fresh []uint16) {
	count, table := 0, b.latest[:2<<bits.Len(uint(len(hashes)-1))]
	clear(table)
	for i, hash := range hashes {
		latest := &table[int(hash)&(len(table)-1)]
		earlier := int(*latest)
		p, q := &corners[i], &corners[earlier]
		if bitsApart(p.X, q.X)|bitsApart(p.Y, q.Y)|bitsApart(p.Z, q.Z) != 0 {
			earlier = i
		}
		*latest, b.earlier[i], b.fresh[count] = uint16(i), uint16(earlier), uint16(i)
		count += int(bit(earlier == i))
	}
	return b.fresh[:count]
}

func bitsApart(a, b float32) uint32 { return math.Float32bits(a) ^ math.Float32bits(b) }

// lookUp replaces the hash of each fresh corner with its vertex.
func (w *Welder) lookUp(corners []geom.Vec3f, hashes []uint32, fresh []uint16) {
	w.reserve(len(fresh))
	table, positions := w.table, doubled(w.positions, len(fresh))
	mask := uint32(len(table) - 1)
	// Touching the slots in a loop with no branch lets their cache misses overlap.
	var touched uint32
	for _, i := range fresh {
		touched |= table[hashes[i]&mask]
	}
	runtime.KeepAlive(touched)
	for _, i := range fresh {
		p, hash := corners[i], hashes[i]
		for slot := hash & mask; ; slot = (slot + 1) & mask {
			entry := table[slot]
			if entry == 0 {
				hashes[i] = uint32(len(positions))
				if positions = append(positions, p); p.Finite() { // NaNs would pile up in one place
					table[slot] = hash&^mask | uint32(len(positions))
				}
				break
			}
			if entry^hash <= mask && positions[entry&mask-1] == p {
				hashes[i] = entry&mask - 1
				break
			}
		}
	}
	w.positions = positions
}

// reserve makes the table large enough for this many more vertices.
func (w *Welder) reserve(vertices int) {
	slots := (len(w.positions) + vertices) * 3 / 2
	if slots <= len(w.table) {
		return
	}
	w.table = make([]uint32, max(1<<bits.Len(uint(slots)), min(4*len(w.table), 1<<21)))
	mask := uint32(len(w.table) - 1)
	hashes := make([]uint32, len(w.positions))
	hashPositions(hashes, w.positions)
	for v, hash := range hashes {
		if w.positions[v].Finite() {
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
