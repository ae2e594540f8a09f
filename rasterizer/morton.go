package rasterizer

// Sorting by Morton code, which interleaves the bits of a centre's coordinates, puts near primitives together, and
// each bit halves a cell of space (Lauterbach and others, "Fast BVH Construction on GPUs", 2009). One counting
// pass cuts the mesh into regions. Each is then split bit by bit, only until its parts are small enough.

import (
	"math/bits"
	"slices"
	"unsafe"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

// mortonOrder orders a mesh's primitives along Morton's space-filling curve. It
// sorts only as far as it takes to tell which cluster each belongs to.
type mortonOrder struct {
	mesh         *scene.Mesh
	arity, count int
	// bounds holds most of the primitives. Strays count as on its faces, and so cannot coarsen the curve.
	bounds geom.Box
}

// mortonKey is a primitive's Morton code, in the high half, and its index.
type mortonKey uint64

func (k mortonKey) primitive() uint32 { return uint32(k) }

const (
	axisBits   = 10
	bucketBits = 12
)

func newMortonOrder(mesh *scene.Mesh) mortonOrder {
	c := mortonOrder{mesh: mesh, arity: mesh.Kind.Corners(), count: mesh.Count(), bounds: geom.EmptyBox()}
	if c.count == 0 {
		return c
	}
	var samples [3][256]float32
	n := min(c.count, c.count/32+8, len(samples[0]))
	for i := range n {
		// The golden ratio spreads the samples, and keeps them from falling in step with the rows of a grid.
		p := c.centroid(int(uint64(uint32(i)*0x9e3779b9) * uint64(c.count) >> 32))
		samples[0][i], samples[1][i], samples[2][i] = p.X, p.Y, p.Z
	}
	for axis := range samples {
		slices.Sort(samples[axis][:n])
	}
	at := func(i int) geom.Vec3 { return geom.Vec3f{X: samples[0][i], Y: samples[1][i], Z: samples[2][i]}.Wide() }
	low, high := at(n/64), at(n-1-n/64)
	// The fewer the samples, the more lies beyond them.
	margin := max(0.125, 4/float64(n))
	c.bounds = geom.Box{Min: low.Lerp(high, -margin), Max: low.Lerp(high, 1+margin)}
	return c
}

func (o *mortonOrder) centroid(i int) geom.Vec3f {
	positions := o.mesh.Positions
	if o.arity == 1 {
		return positions[i]
	}
	corners := o.mesh.Indices[i*o.arity:]
	return positions[corners[0]].Add(positions[corners[1]]).Add(positions[corners[o.arity-1]]).Scale(1.0 / 3)
}

// cornerChunk holds the corners of a run of primitives.
type cornerChunk [3][256]geom.Vec3f

// centers returns those of the boxes around n primitives, from the first on. Unlike their
// centroids, those of a long quad's two triangles lie together, and so share a cluster and its vertices.
func (o *mortonOrder) centers(corners *cornerChunk, first, n int) []geom.Vec3f {
	positions, indices, arity := o.mesh.Positions, o.mesh.Indices, o.arity
	if arity == 1 {
		return positions[first:][:n]
	}
	// Reading positions in a loop of its own lets their cache misses overlap.
	for i := range corners[0][:n] {
		at := (first + i) * arity
		corners[0][i], corners[1][i], corners[2][i] = positions[indices[at]], positions[indices[at+1]], positions[indices[at+arity-1]]
	}
	floats := func(k int) []float32 { return unsafe.Slice(&corners[k][0].X, 3*len(corners[k])) }
	kernel.Midranges(floats(0), floats(0), floats(1), floats(2), 3*n)
	return corners[0][:n]
}

// spreadBits puts two zeros after each of the low axisBits bits of an index.
var spreadBits = func() (table [1 << axisBits]uint32) {
	for i := 1; i < len(table); i++ {
		table[i] = table[i>>1]<<3 | uint32(i&1)
	}
	return table
}()

// mortonGrid places points on a curve through a box.
type mortonGrid struct {
	origin geom.Vec3f
	scale  float32
}

func newMortonGrid(box geom.Box) mortonGrid {
	size := box.Size()
	return mortonGrid{box.Min.Narrow(), float32((1<<axisBits - 1) / max(size.X, size.Y, size.Z, 1e-30))}
}

func (g *mortonGrid) code(p geom.Vec3f) uint32 {
	cell := func(x float32) uint32 { return spreadBits[min(max(int(x*g.scale), 0), len(spreadBits)-1)] }
	return cell(p.X-g.origin.X)<<2 | cell(p.Y-g.origin.Y)<<1 | cell(p.Z-g.origin.Z)
}

// codes sets the Morton code of each primitive from the first on.
func (o *mortonOrder) codes(out []uint32, first int) {
	l := newMortonGrid(o.bounds)
	var corners cornerChunk
	for chunk := range slices.Chunk(out, len(corners[0])) {
		for i, center := range o.centers(&corners, first, len(chunk)) {
			chunk[i] = l.code(center)
		}
		first += len(chunk)
	}
}

// refine puts keys on a curve through their own bounds.
func (o *mortonOrder) refine(keys []mortonKey) {
	box := geom.EmptyBox()
	for _, s := range keys {
		box = box.With(o.centroid(int(s.primitive())).Wide())
	}
	l := newMortonGrid(box)
	for i, s := range keys {
		keys[i] = mortonKey(l.code(o.centroid(int(s.primitive()))))<<32 | mortonKey(s.primitive())
	}
}

// keys returns all keys, in the mesh's order. It uses the memory of spare.
func (o *mortonOrder) keys(spare []mortonKey) []mortonKey {
	var codes [256]uint32
	keys := grow.Reuse(spare, o.count)
	for first := 0; first < o.count; first += len(codes) {
		part := codes[:min(len(codes), o.count-first)]
		o.codes(part, first)
		for i, code := range part {
			keys[first+i] = mortonKey(code)<<32 | mortonKey(first+i)
		}
	}
	return keys
}

// regions returns all keys, cut into cells of space that hold about size each, or more where one bucket does.
func (o *mortonOrder) regions(size int) [][]mortonKey {
	codes, keys := make([]uint32, o.count), make([]mortonKey, o.count)
	const shift, span = 3*axisBits - bucketBits, 1 << 17
	cursors := make([][1 << bucketBits]int32, (o.count+span-1)/span)
	parallel.Spans(o.count, span, func(from, to int) {
		grow.Commit(codes[from:to])
		grow.Commit(keys[from:to])
		o.codes(codes[from:to], from)
		counts := &cursors[from/span]
		for _, place := range codes[from:to] {
			counts[place>>shift%(1<<bucketBits)]++
		}
	})
	starts := make([]int32, 1<<bucketBits+1)
	for bucket := range 1 << bucketBits {
		at := starts[bucket]
		for i := range cursors {
			cursors[i][bucket], at = at, at+cursors[i][bucket]
		}
		starts[bucket+1] = at
	}
	parallel.Spans(o.count, span, func(from, to int) {
		next := &cursors[from/span]
		for i, place := range codes[from:to] {
			cursor := &next[place>>shift%(1<<bucketBits)]
			keys[*cursor] = mortonKey(place)<<32 | mortonKey(from+i)
			*cursor++
		}
	})
	return joinBuckets(nil, keys, starts, size)
}

// joinBuckets halves a power of two of buckets until each part holds at most size keys.
func joinBuckets[T mortonKey | uint32](regions [][]T, keys []T, starts []int32, size int) [][]T {
	buckets := len(starts) - 1
	switch held := keys[starts[0]:starts[buckets]]; {
	case len(held) == 0:
		return regions
	case len(held) <= size || buckets == 1:
		return append(regions, held)
	}
	regions = joinBuckets(regions, keys, starts[:buckets/2+1], size)
	return joinBuckets(regions, keys, starts[buckets/2:], size)
}

// bisect halves the cell that holds keys until each part holds at most size, and yields the parts.
func (o *mortonOrder) bisect(keys []mortonKey, size int, yield func([]mortonKey)) {
	if len(keys) <= size {
		yield(keys)
		return
	}
	apart := differingBits(keys)
	if apart>>32 == 0 {
		o.refine(keys)
		apart = differingBits(keys)
	}
	// Keys that are still at one place differ in their indices, and so stay in the file's order.
	low := partition(keys, bits.Len64(uint64(apart))-1)
	o.bisect(keys[:low], size, yield)
	o.bisect(keys[low:], size, yield)
}

// partition puts first the keys that lack a bit, and returns how many they are.
func partition(keys []mortonKey, bit int) (low int) {
	for i, s := range keys {
		keys[i], keys[low] = keys[low], s
		low += int(^s >> (bit & 63) & 1)
	}
	return low
}

// differingBits returns the bits that are not the same in all keys.
func differingBits(keys []mortonKey) (apart mortonKey) {
	for _, s := range keys {
		apart |= s ^ keys[0]
	}
	return apart
}
