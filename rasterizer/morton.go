package rasterizer

// Sorting by Morton code, which interleaves the bits of a centre's coordinates, puts near primitives together, and
// each bit halves a cell of space (Lauterbach and others, "Fast BVH Construction on GPUs", 2009). One counting
// pass cuts the mesh into regions. Each is then split bit by bit, only until its parts are small enough.

import (
	"math"
	"math/bits"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/mesh"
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

// primitiveRun is consecutive primitives. Most files list neighbours together, so a region has few runs.
type primitiveRun struct{ first, count uint32 }

const bucketBits = kernel.BucketBits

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

// mortonGrid returns the finest grid over a box.
func mortonGrid(box geom.Box) kernel.Grid {
	return kernel.Grid{Origin: vec(box.Min), Scale: float32((1<<kernel.MortonBits - 1) / max(longestSide(box), 1e-30))}
}

// mortonCoder is the scratch memory for finding codes.
type mortonCoder struct {
	corners [3]kernel.Columns
	indices [3 * kernel.MaxGathered]uint32
	codes   [kernel.MaxGathered]uint32
}

// centers returns those of the boxes around a few primitives, which may be known to be consecutive. Unlike their
// centroids, those of a long quad's two triangles lie together, and so share a cluster and its vertices.
func (c *mortonCoder) centers(o *mortonOrder, primitives []uint32, consecutive bool) *kernel.Columns {
	n, indices := len(primitives), c.indices[:3*len(primitives)]
	switch {
	case o.arity == 1:
		c.corners[0].Gather(o.mesh.Positions, primitives)
		return &c.corners[0]
	case o.arity == 3 && consecutive:
		indices = o.mesh.Indices[3*int(primitives[0]):][:3*n]
	default:
		o.cornersOf(indices, primitives)
	}
	kernel.GatherCorners(&c.corners, o.mesh.Positions, indices)
	kernel.BoxCenters(&c.corners, n)
	return &c.corners[0]
}

// cornersOf sets three indices for each primitive. A line repeats its end.
func (o *mortonOrder) cornersOf(out, primitives []uint32) {
	indices, corners := o.mesh.Indices, mesh.Triples(out)[:len(primitives)]
	if faces := mesh.Triples(indices); o.arity == 3 {
		for i, primitive := range primitives {
			corners[i] = faces[primitive]
		}
		return
	}
	for i, line := range primitives {
		corners[i] = [3]uint32{indices[2*line], indices[2*line+1], indices[2*line+1]}
	}
}

// encode returns the codes of the first n centres.
func (c *mortonCoder) encode(centers *kernel.Columns, grid *kernel.Grid, n int) []uint32 {
	kernel.MortonCodes(&c.codes, centers, grid, 1<<kernel.MortonBits, 0, n)
	return c.codes[:n]
}

// regions returns all primitives, cut into cells of space that hold about size each, or more where one bucket does.
func (o *mortonOrder) regions(size int) [][]primitiveRun {
	const span, all = 1 << 17, 1 << bucketBits
	// Each span first counts its runs and primitives in each bucket. The runs then become where the next one goes.
	counts := make([][all]struct{ runs, primitives int32 }, (o.count+span-1)/span)
	starts := make([][]uint32, len(counts))
	eachRun := func(from int, do func(bucket uint32, run primitiveRun)) {
		list := starts[from/span]
		for i, start := range list[1:] {
			first := list[i] >> bucketBits
			do(list[i]%all, primitiveRun{uint32(from) + first, start>>bucketBits - first})
		}
	}
	parallel.Spans(o.count, span, func(from, to int) {
		starts[from/span] = o.findRuns(from, to)
		own := &counts[from/span]
		eachRun(from, func(bucket uint32, run primitiveRun) {
			own[bucket].runs++
			own[bucket].primitives += int32(run.count)
		})
	})
	var runsBefore, primitivesBefore [all + 1]int32
	for bucket := range all {
		runs, primitives := runsBefore[bucket], primitivesBefore[bucket]
		for i := range counts {
			own := &counts[i][bucket]
			own.runs, runs, primitives = runs, runs+own.runs, primitives+own.primitives
		}
		runsBefore[bucket+1], primitivesBefore[bucket+1] = runs, primitives
	}
	runs := make([]primitiveRun, runsBefore[all])
	parallel.Spans(o.count, span, func(from, _ int) {
		own := &counts[from/span]
		eachRun(from, func(bucket uint32, run primitiveRun) {
			runs[own[bucket].runs] = run
			own[bucket].runs++
		})
	})
	return joinBuckets(nil, runs, runsBefore[:], primitivesBefore[:], size)
}

// findRuns cuts a span of primitives where the leading bits of their codes change. It returns
// where in the span each run starts, above those bits, and then likewise where the last one ends.
func (o *mortonOrder) findRuns(from, to int) (starts []uint32) {
	var (
		coder      mortonCoder
		primitives [kernel.MaxGathered]uint32
		found      [kernel.MaxGathered + kernel.Widest]uint32
		codes      [1 + kernel.MaxGathered]uint32
	)
	grid := mortonGrid(o.bounds)
	codes[len(primitives)] = math.MaxUint32
	for first := from; first < to; first += len(primitives) {
		n := min(len(primitives), to-first)
		codes[0] = codes[len(primitives)]
		copy(codes[1:], coder.encode(coder.centers(o, countFrom(primitives[:n], first), true), &grid, n))
		count := kernel.FindRuns(&found, &codes, uint32(first-from), n)
		starts = append(grow.By(starts, count), found[:count]...)
	}
	return append(starts, uint32(to-from)<<bucketBits)
}

// joinBuckets halves a power of two of buckets until each part has at most a size. For each bucket,
// starts tells where its items begin, and sizes the size of all before it.
func joinBuckets[T primitiveRun | uint32](regions [][]T, items []T, starts, sizes []int32, size int) [][]T {
	buckets := len(starts) - 1
	switch held := items[starts[0]:starts[buckets]]; {
	case len(held) == 0:
		return regions
	case int(sizes[buckets]-sizes[0]) <= size || buckets == 1:
		return append(regions, held)
	}
	regions = joinBuckets(regions, items, starts[:buckets/2+1], sizes, size)
	return joinBuckets(regions, items, starts[buckets/2:], sizes[buckets/2:], size)
}

// countFrom sets numbers to those from first on, and returns them.
func countFrom(numbers []uint32, first int) []uint32 {
	for i := range numbers {
		numbers[i] = uint32(first + i)
	}
	return numbers
}

// mortonSorter splits keys. Its lists have room for a vector after the last.
type mortonSorter struct {
	order           *mortonOrder
	keys, low, high kernel.MortonKeys
	coder           mortonCoder
}

// take makes the keys those of some runs, and returns how many they are.
func (s *mortonSorter) take(o *mortonOrder, runs ...primitiveRun) (count int) {
	for _, run := range runs {
		count += int(run.count)
		if o.arity > 1 && len(runs) > 1 {
			kernel.Prefetch(o.mesh.Indices[int(run.first)*o.arity:][:int(run.count)*o.arity])
		}
	}
	s.order = o
	for _, k := range [...]*kernel.MortonKeys{&s.keys, &s.low, &s.high} {
		k.Codes, k.Items = grow.Reuse(k.Codes, count+kernel.Widest), grow.Reuse(k.Items, count+kernel.Widest)
	}
	rest := s.keys.Items
	for _, run := range runs {
		rest = rest[len(countFrom(rest[:run.count], int(run.first))):]
	}
	s.encode(s.keys.Codes, s.keys.Items[:count], o.bounds)
	return count
}

// bisect halves the cell that holds a range of the keys until each part holds at most size, and yields the parts.
// Keys with one code stay in the file's order.
func (s *mortonSorter) bisect(from, to, size int, yield func(from, to int)) {
	if to-from <= size {
		yield(from, to)
		return
	}
	keys, n := kernel.MortonKeys{Codes: s.keys.Codes[from:], Items: s.keys.Items[from:]}, to-from
	some, all := kernel.BitsOfCodes(keys.Codes, n)
	if some == all {
		s.refine(keys.Codes, keys.Items[:n])
		some, all = kernel.BitsOfCodes(keys.Codes, n)
	}
	lows := n / 2
	if some != all {
		lows, _ = kernel.SplitKeys(&s.low, &s.high, &keys, 1<<(bits.Len32(some^all)-1), n)
		copy(keys.Codes[copy(keys.Codes, s.low.Codes[:lows]):n], s.high.Codes)
		copy(keys.Items[copy(keys.Items, s.low.Items[:lows]):n], s.high.Items)
	}
	s.bisect(from, from+lows, size, yield)
	s.bisect(from+lows, to, size, yield)
}

// refine puts primitives on a curve through their own bounds.
func (s *mortonSorter) refine(codes, primitives []uint32) {
	box := geom.EmptyBox()
	for run := range slices.Chunk(primitives, kernel.MaxGathered) {
		box = box.Union(s.coder.centers(s.order, run, false).Bounds(len(run)))
	}
	s.encode(codes, primitives, box)
}

// encode sets the codes of primitives, on a curve through a box.
func (s *mortonSorter) encode(codes, primitives []uint32, box geom.Box) {
	grid := mortonGrid(box)
	for run := range slices.Chunk(primitives, kernel.MaxGathered) {
		codes = codes[copy(codes, s.coder.encode(s.coder.centers(s.order, run, false), &grid, len(run))):]
	}
}
