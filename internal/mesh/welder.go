package mesh

import (
	"slices"
	"sync"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/kernel"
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
	// vertices and run are the memory of AddBatch.
	vertices []uint32
	run      kernel.Repeats
}

// Grow makes room for this many more triangles. It is only a hint.
func (w *Welder) Grow(triangles int) {
	parallel.Spans(triangles, shareOf(triangles), w.Reserve(triangles))
}

// Reserve is Grow that gets no pages for the triangles yet. It returns a function, for any goroutine, that gets those for a range of them.
func (w *Welder) Reserve(triangles int) (commit func(from, to int)) {
	vertices := triangles/2 + triangles/32 // a closed mesh has half as many vertices as triangles
	w.indices, w.positions = grow.By(w.indices, 3*triangles), grow.By(w.positions, vertices)
	w.growTable(vertices)
	indices, positions := w.indices[len(w.indices):][:3*triangles], w.positions[len(w.positions):][:vertices]
	return func(from, to int) {
		grow.Commit(indices[3*from : 3*to])
		grow.Commit(positions[min(from/3*2, vertices):min(to/3*2, vertices)]) // early triangles bring more new vertices
	}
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

// AddBatch is Add for the corners that a batch holds.
func (w *Welder) AddBatch(b *WeldBatch) {
	w.growTable(b.count)
	w.vertices = w.vertices[:0]
	for i := range b.runs {
		w.vertices = append(w.vertices, w.lookUp(&b.runs[i], min(b.count-len(w.vertices), kernel.MaxGathered))...)
	}
	first := len(w.indices)
	w.indices = grow.By(w.indices, len(b.indices))[:first+len(b.indices)]
	indices, vertices := w.indices[first:], w.vertices
	for i, local := range b.indices {
		indices[i] = vertices[local]
	}
}

// WeldBatch is the part of welding that needs no [Welder], and so can run on
// several goroutines, each with a batch of its own. The zero value is ready.
type WeldBatch struct {
	// runs holds count positions, which indices refer to.
	runs    []kernel.Hashed
	count   int
	indices []uint16
}

var recents = sync.Pool{New: func() any { return new(Recent) }}

// Set makes the batch hold up to MaxRecent corners. It merges most that repeat
// one shortly before them. That is three in four of a usual mesh.
func (b *WeldBatch) Set(corners []geom.Vec3f) {
	r := recents.Get().(*Recent)
	defer recents.Put(r)
	r.Number(corners)
	b.count = len(r.Firsts)
	b.runs = grow.Reuse(b.runs, (b.count+kernel.MaxGathered-1)/kernel.MaxGathered)
	for i := range b.runs {
		firsts := r.Firsts[i*kernel.MaxGathered : min((i+1)*kernel.MaxGathered, b.count)]
		b.runs[i].Gather(corners, firsts)
		kernel.HashVectors(&b.runs[i], uint32(hashSeed), len(firsts))
	}
	// Another CPU may have read the batch last. This one takes that memory back soonest in one large copy.
	b.indices = append(b.indices[:0], r.Numbers...)
}

// lookUp returns the vertex of each of the first n corners. Most that are known lie in
// their home slot, and are found in loops with no branch, where cache misses overlap.
func (w *Welder) lookUp(corners *kernel.Hashed, n int) []uint32 {
	run, known := &w.run, uint32(len(w.positions))
	positions, count := grow.By(w.positions, n)[:len(w.positions)+n], known
	positions[count] = corners.At(0) // with no vertex known, each guess is the first corner's
	w.table.guess(run.Places[:n], corners.Hashes[:n])
	run.Earlier.Gather(positions, run.Places[:n])
	equal := func(a, b uint32) bool { return positions[a] == positions[b] }
	for _, place := range run.Firsts[:kernel.FindRepeats(run, &corners.Columns, known, n)] {
		i, vertex := uint8(place-known), count
		positions[count] = corners.At(i)
		if !w.table.addAtHome(count, corners.Hashes[i]) {
			vertex = w.table.intern(count, corners.Hashes[i], equal)
		}
		run.Places[i], count = vertex, count+uint32(bit(vertex == count))
	}
	w.positions = positions[:count]
	return run.Places[:n]
}

// growTable makes the table large enough for this many more vertices.
func (w *Welder) growTable(vertices int) {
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
