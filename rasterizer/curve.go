package rasterizer

import (
	"math/bits"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

// curve orders a mesh's primitives along Morton's space-filling curve. It
// sorts only as far as it takes to tell which cluster each belongs to.
type curve struct {
	mesh         *scene.Mesh
	arity, count int
	// bounds holds most of the primitives. Strays count as on its faces, and so cannot coarsen the curve.
	bounds geom.Box
}

// stop is a primitive's place on the curve, in the high half, and its index.
type stop uint64

func (s stop) primitive() uint32 { return uint32(s) }

const (
	axisBits   = 10
	bucketBits = 12
)

func newCurve(mesh *scene.Mesh) curve {
	c := curve{mesh: mesh, arity: 1, count: len(mesh.Positions), bounds: geom.EmptyBox()}
	if mesh.Kind != scene.Points {
		c.arity = 3
		if mesh.Kind == scene.Lines {
			c.arity = 2
		}
		c.count = len(mesh.Indices) / c.arity
	}
	var samples [3][]float64
	for i := 0; i < c.count; i += c.count>>8 | 1 {
		p := c.middle(i).Wide()
		samples = [3][]float64{append(samples[0], p.X), append(samples[1], p.Y), append(samples[2], p.Z)}
	}
	for _, axis := range samples {
		slices.Sort(axis)
	}
	if n := len(samples[0]); n > 0 {
		at := func(i int) geom.Vec3 { return geom.V(samples[0][i], samples[1][i], samples[2][i]) }
		low, high := at(n/64), at(n-1-n/64)
		c.bounds = geom.Box{Min: low.Lerp(high, -0.125), Max: low.Lerp(high, 1.125)}
	}
	return c
}

// middles sets out to the middles of the primitives from the first on.
func (c *curve) middles(out []geom.Vec3f, first int) {
	positions, arity := c.mesh.Positions, c.arity
	if arity == 1 {
		copy(out, positions[first:])
		return
	}
	indices := c.mesh.Indices[first*arity:]
	for i := range out {
		corners := indices[i*arity:][:arity]
		out[i] = positions[corners[0]].Add(positions[corners[1]]).Add(positions[corners[arity-1]]).Scale(1.0 / 3)
	}
}

func (c *curve) middle(i int) geom.Vec3f {
	var one [1]geom.Vec3f
	c.middles(one[:], i)
	return one[0]
}

// spaced puts two zeros after each of the low axisBits bits of an index.
var spaced = func() (table [1 << axisBits]uint32) {
	for i := 1; i < len(table); i++ {
		table[i] = table[i>>1]<<3 | uint32(i&1)
	}
	return table
}()

// lattice places points on a curve through a box.
type lattice struct {
	origin geom.Vec3f
	scale  float32
}

func newLattice(box geom.Box) lattice {
	size := box.Size()
	return lattice{box.Min.Narrow(), float32((1<<axisBits - 1) / max(size.X, size.Y, size.Z, 1e-30))}
}

func (l *lattice) place(p geom.Vec3f) uint32 {
	cell := func(x float32) uint32 { return spaced[min(max(int(x*l.scale), 0), len(spaced)-1)] }
	return cell(p.X-l.origin.X)<<2 | cell(p.Y-l.origin.Y)<<1 | cell(p.Z-l.origin.Z)
}

// places sets the place on the curve of each primitive from the first on.
func (c *curve) places(out []uint32, first int) {
	l := newLattice(c.bounds)
	// Reading positions in a loop of its own lets their cache misses overlap.
	var middles [256]geom.Vec3f
	for chunk := range slices.Chunk(out, len(middles)) {
		c.middles(middles[:len(chunk)], first)
		for i := range chunk {
			chunk[i] = l.place(middles[i])
		}
		first += len(chunk)
	}
}

// refine puts stops on a curve through their own bounds.
func (c *curve) refine(stops []stop) {
	box := geom.EmptyBox()
	for _, s := range stops {
		box = box.With(c.middle(int(s.primitive())).Wide())
	}
	l := newLattice(box)
	for i, s := range stops {
		stops[i] = stop(l.place(c.middle(int(s.primitive()))))<<32 | stop(s.primitive())
	}
}

// regions returns all stops, cut into cells of space that hold about size each, or more where one bucket does.
func (c *curve) regions(size int) [][]stop {
	places, stops := make([]uint32, c.count), make([]stop, c.count)
	if c.count <= 4*size {
		c.places(places, 0)
		for i, place := range places {
			stops[i] = stop(place)<<32 | stop(i)
		}
		return [][]stop{stops}
	}

	const shift, span = 3*axisBits - bucketBits, 1 << 17
	cursors := make([][1 << bucketBits]int32, (c.count+span-1)/span)
	parallel.Spans(c.count, span, func(from, to int) {
		c.places(places[from:to], from)
		counts := &cursors[from/span]
		for _, place := range places[from:to] {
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
	parallel.Spans(c.count, span, func(from, to int) {
		next := &cursors[from/span]
		for i, place := range places[from:to] {
			cursor := &next[place>>shift%(1<<bucketBits)]
			stops[*cursor] = stop(place)<<32 | stop(from+i)
			*cursor++
		}
	})
	return joinBuckets(nil, stops, starts, size)
}

// joinBuckets halves a power of two of buckets until each part holds at most size stops.
func joinBuckets(regions [][]stop, stops []stop, starts []int32, size int) [][]stop {
	buckets := len(starts) - 1
	switch held := stops[starts[0]:starts[buckets]]; {
	case len(held) == 0:
		return regions
	case len(held) <= size || buckets == 1:
		return append(regions, held)
	}
	regions = joinBuckets(regions, stops, starts[:buckets/2+1], size)
	return joinBuckets(regions, stops, starts[buckets/2:], size)
}

// bisect halves the cell that holds stops until each part holds at most size, and yields the parts.
func (c *curve) bisect(stops []stop, size int, yield func([]stop)) {
	if len(stops) <= size {
		yield(stops)
		return
	}
	apart := differingBits(stops)
	if apart>>32 == 0 {
		c.refine(stops)
		apart = differingBits(stops)
	}
	// Stops that are still at one place differ in their indices, and so stay in the file's order.
	bit, low := bits.Len64(uint64(apart))-1, 0
	for i, s := range stops {
		stops[i], stops[low] = stops[low], s
		low += int(^s >> (bit & 63) & 1)
	}
	c.bisect(stops[:low], size, yield)
	c.bisect(stops[low:], size, yield)
}

// differingBits returns the bits that are not the same in all stops.
func differingBits(stops []stop) (apart stop) {
	for _, s := range stops {
		apart |= s ^ stops[0]
	}
	return apart
}
