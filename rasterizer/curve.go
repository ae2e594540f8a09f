package rasterizer

import (
	"math/bits"

	"example.com/termrast/geom"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

// curve orders a mesh's primitives along Morton's space-filling curve. It
// sorts only as far as it takes to tell which cluster each belongs to.
type curve struct {
	mesh         *scene.Mesh
	arity, count int
	// bounds holds a sample of the primitives. The few outside it count as on its faces.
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
	for i := 0; i < c.count; i += c.count>>12 | 1 {
		c.bounds = c.bounds.With(c.middle(i).Wide())
	}
	return c
}

func (c *curve) middle(i int) geom.Vec3f {
	positions, indices := c.mesh.Positions, c.mesh.Indices
	switch c.arity {
	case 3:
		corners := indices[3*i:][:3]
		return positions[corners[0]].Add(positions[corners[1]]).Add(positions[corners[2]]).Scale(1.0 / 3)
	case 2:
		return positions[indices[2*i]]
	}
	return positions[i]
}

// spaced puts two zeros after each of the low axisBits bits of an index.
var spaced = func() (table [1 << axisBits]uint32) {
	for i := 1; i < len(table); i++ {
		table[i] = table[i>>1]<<3 | uint32(i&1)
	}
	return table
}()

// places sets the place on the curve of each primitive from the first on.
func (c *curve) places(out []uint32, first int) {
	size, origin := c.bounds.Size(), c.bounds.Min.Narrow()
	scale := float32((1<<axisBits - 1) / max(size.X, size.Y, size.Z, 1e-30))
	cell := func(x float32) uint32 { return spaced[min(max(int(x*scale), 0), len(spaced)-1)] }
	for i := range out {
		p := c.middle(first + i).Sub(origin)
		out[i] = cell(p.X)<<2 | cell(p.Y)<<1 | cell(p.Z)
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
func bisect(stops []stop, size int, yield func([]stop)) {
	if len(stops) <= size {
		yield(stops)
		return
	}
	var differing stop
	for _, s := range stops {
		differing |= s ^ stops[0]
	}
	// Stops at one place differ in their indices, and so stay in the file's order.
	bit, low := bits.Len64(uint64(differing))-1, 0
	for i, s := range stops {
		stops[i], stops[low] = stops[low], s
		low += int(^s >> (bit & 63) & 1)
	}
	bisect(stops[:low], size, yield)
	bisect(stops[low:], size, yield)
}
