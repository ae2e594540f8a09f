package mesh

import (
	"encoding/binary"
	"slices"
	"sync"
	"unsafe"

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
		batch.Set(corners)
		w.AddBatch(batch)
	}
}

var weldBatches = sync.Pool{New: func() any { return new(WeldBatch) }}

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
	var latest recentCorners
	latest[0].z = 1 // or it would pass for (0, 0, 0), whose place this is
	count := latest.number(indices, corners)
	for i, index := range indices {
		positions[index] = corners[i]
	}
	b.positions, b.hashes, b.indices = positions[:count], slices.Grow(b.hashes[:0], int(count))[:count], indices
	HashPositions(b.hashes, b.positions)
}

// recentCorners is a cache of the numbers of positions, by a quick hash.
type recentCorners [1 << 11]struct {
	xy       uint64
	z, index uint32
}

// number gives each corner the number that the cache has for its position, or else the next, and returns how many it gave out.
//
//go:noinline
func (r *recentCorners) number(numbers []uint32, corners []geom.Vec3f) (count uint32) {
	numbers = numbers[:len(corners)]
	for i := range corners {
		xy, z := bitsOf(&corners[i])
		e := &r[(xy+uint64(z)*0x2545f491)*0x9e3779b97f4a7c15>>53]
		index, apart := e.index, e.xy^xy|uint64(e.z^z)
		e.xy, e.z = xy, z
		index ^= (index ^ count) & -uint32(bit(apart != 0))
		e.index, numbers[i] = index, index
		count += uint32(bit(apart != 0))
	}
	return count
}

func bitsOf(p *geom.Vec3f) (xy uint64, z uint32) {
	words := (*[12]byte)(unsafe.Pointer(p)) // math.Float32bits would load each through a vector register
	return binary.NativeEndian.Uint64(words[:]), binary.NativeEndian.Uint32(words[8:])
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
