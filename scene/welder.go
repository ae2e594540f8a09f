package scene

import (
	"math"
	"math/bits"
	"runtime"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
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
	batch WeldBatch
}

// Grow makes room for this many more triangles. It is only a hint.
func (w *Welder) Grow(triangles int) {
	vertices := triangles/2 + triangles/32 // a closed mesh has half as many vertices as triangles
	w.indices, w.positions = grow.By(w.indices, 3*triangles), grow.By(w.positions, vertices)
	w.reserve(vertices)
	touch(w.indices[len(w.indices):cap(w.indices)])
	touch(w.positions[len(w.positions):cap(w.positions)])
}

// Add appends corners, three for each triangle. It keeps no reference to them,
// and is quickest with thousands at a time.
func (w *Welder) Add(corners ...geom.Vec3f) {
	for corners := range slices.Chunk(corners, 1<<14) {
		w.batch.Set(corners)
		w.AddBatch(&w.batch)
	}
}

// AddBatch is Add for corners that a batch holds, which it uses up.
func (w *Welder) AddBatch(b *WeldBatch) {
	w.lookUp(b.positions, b.hashes)
	first := len(w.indices)
	w.indices = grow.By(w.indices, len(b.indices))[:first+len(b.indices)]
	indices, vertices := w.indices[first:], b.hashes
	for i, local := range b.indices {
		indices[i] = vertices[local]
	}
}

// WeldBatch is the part of welding that needs no [Welder], and so can run on
// several goroutines, each with a batch of its own. The zero value is ready.
type WeldBatch struct {
	positions       []geom.Vec3f
	hashes, indices []uint32
}

// Set merges most corners that repeat one shortly before them, within the nearest
// cache and with no branch to mispredict. That is four in five of a usual mesh.
func (b *WeldBatch) Set(corners []geom.Vec3f) {
	n := len(corners)
	positions, hashes, indices := slices.Grow(b.positions[:0], n)[:n], slices.Grow(b.hashes[:0], n)[:n], slices.Grow(b.indices[:0], n)[:n]
	hashPositions(hashes, corners)
	var latest [1 << 12]uint32 // corners, by hash
	count := uint32(0)
	for i, hash := range hashes {
		slot := &latest[hash%uint32(len(latest))]
		p, q := &corners[i], &corners[*slot]
		fresh := uint32(bit(bitsApart(p.X, q.X)|bitsApart(p.Y, q.Y)|bitsApart(p.Z, q.Z) != 0) | bit(i == 0))
		indices[i] = indices[*slot]&(fresh-1) | count&-fresh
		*slot, positions[count], hashes[count] = uint32(i), *p, hash
		count += fresh
	}
	b.positions, b.hashes, b.indices = positions[:count], hashes[:count], indices
}

func bitsApart(a, b float32) uint32 { return math.Float32bits(a) ^ math.Float32bits(b) }

// lookUp replaces the hash of each corner with its vertex.
func (w *Welder) lookUp(corners []geom.Vec3f, hashes []uint32) {
	w.reserve(len(corners))
	table, positions := w.table, grow.By(w.positions, len(corners))
	mask := uint32(len(table) - 1)
	// Touching the slots in a loop with no branch lets their cache misses overlap.
	var touched uint32
	for _, hash := range hashes {
		touched |= table[hash&mask]
	}
	runtime.KeepAlive(touched)
	for i, p := range corners {
		hash := hashes[i]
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
	touch(w.table)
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
