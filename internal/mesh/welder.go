package mesh

import (
	"math"
	"math/bits"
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
	positions, indices := slices.Grow(b.positions[:0], n)[:n], slices.Grow(b.indices[:0], n)[:n]
	type entry struct {
		xy       uint64
		z, index uint32
	}
	var latest [1 << 11]entry
	latest[0].z = 1 // or it would pass for (0, 0, 0), whose place this is
	count := uint32(0)
	for from := 0; from < n; from += 64 {
		// A store whose address waits for a comparison would hold up the loads after it, so the copying comes last.
		part, numbers := corners[from:min(from+64, n)], indices[from:]
		var isFresh uint64
		next := count
		for i := range part {
			xy, z := bitsOf(&part[i])
			e := &latest[(xy*0x9e3779b97f4a7c15+uint64(z)*0xc2b2ae3d27d4eb4f)>>53]
			index, fresh := e.index, uint32(bit(e.xy^xy|uint64(e.z^z) != 0))
			index ^= (index ^ next) & -fresh
			e.xy, e.z, e.index, numbers[i] = xy, z, index, index
			next += fresh
			isFresh |= uint64(fresh) << (i & 63)
		}
		for ; isFresh != 0; isFresh &= isFresh - 1 {
			positions[count] = part[bits.TrailingZeros64(isFresh)]
			count++
		}
	}
	b.positions, b.hashes, b.indices = positions[:count], slices.Grow(b.hashes[:0], int(count))[:count], indices
	HashPositions(b.hashes, b.positions)
}

func bitsOf(p *geom.Vec3f) (xy uint64, z uint32) {
	return uint64(math.Float32bits(p.X)) | uint64(math.Float32bits(p.Y))<<32, math.Float32bits(p.Z)
}

// lookUp replaces the hash of each of at most lookUpSize corners with its vertex. Most that are known
// lie in their home slot, and are found in loops with no branch, where cache misses overlap.
func (w *Welder) lookUp(corners []geom.Vec3f, hashes []uint32) {
	count := uint32(len(w.positions))
	positions := grow.By(w.positions, len(corners))[:len(w.positions)+len(corners)]
	var found, missed [lookUpSize]uint32
	for i, hash := range hashes {
		found[i%lookUpSize] = w.table.guess(hash)
	}
	misses, isEmpty := 0, bit(count == 0)
	for i := range corners {
		xy, z := bitsOf(&corners[i])
		knownXY, knownZ := bitsOf(&positions[found[i%lookUpSize]])
		missed[misses%lookUpSize] = uint32(i)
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
