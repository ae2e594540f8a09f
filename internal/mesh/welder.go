package mesh

import (
	"slices"
	"sync"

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
	batch := weldBatches.Get().(*WeldBatch)
	defer weldBatches.Put(batch)
	for corners := range slices.Chunk(corners, 1<<14) {
		batch.Add(corners)
		w.AddBatch(batch)
	}
}

var weldBatches = sync.Pool{New: func() any { return new(WeldBatch) }}

// AddBatch is Add for corners that a batch holds, which it empties.
func (w *Welder) AddBatch(b *WeldBatch) {
	w.reserve(len(b.positions))
	for from := 0; from < len(b.positions); from += lookUpSize {
		to := min(from+lookUpSize, len(b.positions))
		w.lookUp(b.positions[from:to], b.hashes[from:to])
	}
	first := len(w.indices)
	w.indices = grow.By(w.indices, len(b.indices))[:first+len(b.indices)]
	indices, vertices := w.indices[first:], b.hashes
	for i, local := range b.indices {
		indices[i] = vertices[local]
	}
	b.positions, b.hashes, b.indices = b.positions[:0], b.hashes[:0], b.indices[:0]
}

// WeldBatch is the part of welding that needs no [Welder], and so can run on
// several goroutines, each with a batch of its own. The zero value is ready.
type WeldBatch struct {
	positions       []geom.Vec3f
	hashes, indices []uint32
	recent          Recent
}

// Add appends corners, and merges most that repeat one shortly before them. That is four in five of a usual mesh.
func (b *WeldBatch) Add(corners []geom.Vec3f) {
	first, known := len(b.indices), len(b.positions)
	if first == 0 {
		b.recent.startRun()
	}
	b.indices = grow.By(b.indices, len(corners))[:first+len(corners)]
	count := b.recent.numberMore(b.indices[first:], corners)
	b.positions, b.hashes = grow.By(b.positions, count-known)[:count], grow.By(b.hashes, count-known)[:count]
	positions := b.positions
	for i, index := range b.indices[first:][:len(corners)] {
		positions[index] = corners[i]
	}
	HashPositions(b.hashes[known:], positions[known:])
}

// lookUp replaces the hash of each of at most lookUpSize corners with its vertex. Most that are known
// lie in their home slot, and are found in loops with no branch, where cache misses overlap.
func (w *Welder) lookUp(corners []geom.Vec3f, hashes []uint32) {
	count := uint32(len(w.positions))
	positions := grow.By(w.positions, len(corners))[:len(w.positions)+len(corners)]
	var found, missed [lookUpSize]uint32
	w.table.guess(found[:len(hashes)], hashes)
	misses, isEmpty := 0, bit(count == 0)
	var known [lookUpSize]geom.Vec3f
	for i, v := range found[:len(corners)] {
		known[i] = positions[v]
	}
	for i := range known[:len(corners)] {
		xy, z := bitsOf(&corners[i])
		knownXY, knownZ := bitsOf(&known[i])
		missed[uint(misses)%lookUpSize] = uint32(i)
		misses += int(bit(xy^knownXY|uint64(z^knownZ) != 0) | isEmpty)
	}
	equal := func(a, b uint32) bool { return positions[a] == positions[b] }
	for _, i := range missed[:misses] {
		positions[count] = corners[i]
		found[i] = w.table.intern(count, hashes[i], equal)
		count += uint32(bit(found[i] == count))
	}
	copy(hashes, found[:])
	w.positions = positions[:count]
}

const lookUpSize = 512

// reserve makes the table large enough for this many more vertices.
func (w *Welder) reserve(vertices int) {
	needed := len(w.positions) + vertices
	if needed <= w.capacity {
		return
	}
	w.capacity = max(needed+needed/3, 2*w.capacity, min(4*w.capacity, 1<<21))
	w.table.reset(w.capacity, w.capacity)
	hashes := make([]uint32, len(w.positions))
	HashPositions(hashes, w.positions)
	equal := func(a, b uint32) bool { return w.positions[a] == w.positions[b] }
	for v, hash := range hashes {
		w.table.intern(uint32(v), hash, equal)
	}
}

// Triangles returns the triangles in the order in which they were added, and empties the welder.
func (w *Welder) Triangles() Triangles {
	m := Triangles{w.positions, w.indices[:len(w.indices)-len(w.indices)%3]}
	*w = Welder{}
	m.Positions = m.joinNearZero()
	return m
}

// joinNearZero welds in place the few vertices that only a zeroLimit makes equal, and returns the positions that are left.
func (m Triangles) joinNearZero() []geom.Vec3f {
	limit := newZeroLimit(m.Positions)
	if !limit.changesAny(m.Positions) {
		return m.Positions
	}
	candidates := slices.Concat(parallel.Map(len(m.Positions), func(from, to int) (found []uint32) {
		for v := from; v < to; v++ {
			if p := limit.round(m.Positions[v]); p.X == 0 || p.Y == 0 || p.Z == 0 {
				found = append(found, uint32(v))
			}
		}
		return found
	})...)
	firsts := firstAtPosition(limit.rounded(Gather(m.Positions, candidates)))
	if firsts == nil {
		return m.Positions
	}
	places, count, next := make([]uint32, len(m.Positions)), uint32(0), 0
	grow.Commit(places)
	for v, p := range m.Positions {
		first := uint32(v)
		if next < len(candidates) && candidates[next] == first {
			first = candidates[firsts[next]]
			next++
		}
		if first != uint32(v) {
			places[v] = places[first]
			continue
		}
		places[v], m.Positions[count] = count, p
		count++
	}
	parallel.Spans(len(m.Indices), 4*parallel.Grain, func(from, to int) {
		indices := m.Indices[from:to]
		for i, v := range indices {
			indices[i] = places[v]
		}
	})
	return m.Positions[:count]
}
