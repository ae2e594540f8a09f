package mesh

import (
	"math"
	"runtime"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/parallel"
)

// Welder turns a stream of triangle corners into a mesh in which equal
// positions are one vertex. The zero value is ready. It is for one goroutine
// at a time, and a reader does well to parse on the others meanwhile.
type Welder struct {
	indices   []uint32
	positions []geom.Vec3f
	// table has room for capacity of the positions.
	table    table
	capacity int
	batch    WeldBatch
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
	HashPositions(hashes, corners)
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
	// Touching the slots in a loop with no branch lets their cache misses overlap.
	var touched uint32
	for _, hash := range hashes {
		touched |= w.table.slots[w.table.home(hash)]
	}
	runtime.KeepAlive(touched)
	count := uint32(len(w.positions))
	positions := grow.By(w.positions, len(corners))[:len(w.positions)+len(corners)]
	equal := func(a, b uint32) bool { return positions[a] == positions[b] }
	for i, p := range corners {
		positions[count] = p
		hashes[i] = w.table.intern(count, hashes[i], equal)
		count += uint32(bit(hashes[i] == count))
	}
	w.positions = positions[:count]
}

// reserve makes the table large enough for this many more vertices.
func (w *Welder) reserve(vertices int) {
	needed := len(w.positions) + vertices
	if needed <= w.capacity {
		return
	}
	w.capacity = max(needed+needed/3, 2*w.capacity, min(4*w.capacity, 1<<21))
	w.table = newTable(w.capacity, w.capacity)
	hashes := make([]uint32, len(w.positions))
	HashPositions(hashes, w.positions)
	equal := func(a, b uint32) bool { return w.positions[a] == w.positions[b] }
	for v, hash := range hashes {
		w.table.intern(uint32(v), hash, equal)
	}
}

// Triangles returns the triangles in the order in which they were added, and empties the welder.
func (w *Welder) Triangles() Triangles {
	m := Triangles{w.positions, w.indices[:len(w.indices)-len(w.indices)%3], true}
	*w = Welder{}
	m.joinNearZero()
	return m
}

// joinNearZero welds in place the few vertices that only withTrueZeros makes equal.
func (m Triangles) joinNearZero() {
	rounded := withTrueZeros(m.Positions)
	if len(rounded) == 0 || &rounded[0] == &m.Positions[0] {
		return
	}
	var candidates []uint32
	for v, p := range rounded {
		if p.X == 0 || p.Y == 0 || p.Z == 0 {
			candidates = append(candidates, uint32(v))
		}
	}
	_, firsts := Triangles{Positions: Gather(rounded, candidates)}.Welded()
	if firsts == nil {
		return
	}
	places := Sequence(len(rounded))
	for i, first := range firsts {
		places[candidates[i]] = candidates[first]
	}
	parallel.Spans(len(m.Indices), 4*parallel.Grain, func(from, to int) {
		for i, v := range m.Indices[from:to] {
			m.Indices[from+i] = places[v]
		}
	})
}
