package rasterizer

// A point cloud is clustered in levels of detail, as in Potree (Schütz, 2016), so that a frame's cost follows the picture.
//
// The cloud is cut into regions, and each region is sorted along a Morton curve through its own cube. A point's level is
// the first depth of that octree at which it is the first of its voxel. So the levels up to any depth hold one point of each
// voxel there that has any. Each level has groups of its own, and culling drops them where the voxels of the level above are
// no larger than a sample: every point that is left out then has one beside it that is drawn, however lonely it is.
//
// Only the coarse levels of a large cloud have a copy of their positions. The others take four bytes a point.

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"sync"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/mesh"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

const (
	// regionPoints is the most in a region, which is sorted in one CPU's cache.
	regionPoints = 1 << 17
	// octreeDepth is that of the finest voxels. One more level holds the points that share one.
	octreeDepth = 8
	// A level fills a volume if it has solidGrowth times the voxels of the one above, where a surface has four times.
	// It then leaves no holes though its voxels are as wide as a point, since each row of them has others behind it.
	solidGrowth = 7
	// fewestInLevel is how many points the first level of a region must have. It takes in the next until it does.
	fewestInLevel = 48
	// The first levels of a region have a copy of their positions: its share of copiedPoints, or copiedInRegion if that is more.
	copiedPoints, copiedInRegion = 1 << 22, 8000
)

// isCloud reports whether the mesh gets levels of detail. Those of points that move would not hold.
func (m *clusteredMesh) isCloud() bool {
	return m.source.Kind == scene.Points && !m.hasSplats() && len(m.source.Influences)+len(m.source.Targets) == 0
}

// cutCloud returns the cloud's groups, and sets its spacing.
func (m *clusteredMesh) cutCloud() []group {
	positions := m.source.Positions
	regions := pointSet{positions: positions}.regions(make([]uint32, len(positions)), 0)
	groups, spacings := make([][]group, len(regions)), make([]float64, len(regions))
	builders := sync.Pool{New: func() any { return new(regionBuilder) }}
	parallel.Each(len(regions), func(i int) {
		b := builders.Get().(*regionBuilder)
		groups[i], spacings[i] = b.build(m, regions[i])
		builders.Put(b)
	})
	// The spacing is that of the region of the median point.
	order := mesh.Sequence(len(regions))
	slices.SortFunc(order, func(a, b uint32) int { return cmp.Compare(spacings[a], spacings[b]) })
	for i, left := 0, len(positions)/2; left >= 0; i++ {
		m.spacing, left = spacings[order[i]], left-len(regions[order[i]])
	}
	return slices.Concat(groups...)
}

// pointSet is some of a cloud's points.
type pointSet struct {
	positions []geom.Vec3f
	// indices is nil for all of them.
	indices []uint32
}

func (s pointSet) index(i int) uint32 {
	if s.indices == nil {
		return uint32(i)
	}
	return s.indices[i]
}

// spareIndices holds the copies that pointSet.regions makes, which would otherwise add up to a cloud's size.
var spareIndices = sync.Pool{New: func() any { return new([]uint32) }}

// regions sorts the set's indices into out, which is as long as the set, and cuts that into regions.
// It counts them into the cells of a grid, and does so again for each cell that holds too many, and for the strays.
func (s pointSet) regions(out []uint32, depth int) [][]uint32 {
	const mostDepth = 6
	starts := s.sortIntoCells(out)
	strays := len(starts) - 2
	// A cell that holds nearly all points is cut again too, since the strays have made the grid too coarse.
	most := min(regionPoints, max(len(out)*3/4, kernel.MaxVertices))
	parts := joinBuckets(joinBuckets(nil, out, starts[:strays+1], starts, most), out, starts[strays:], starts[strays:], most)
	cut := make([][][]uint32, len(parts))
	parallel.Each(len(parts), func(i int) {
		part := parts[i]
		if len(part) <= most || len(part) == len(out) || depth == mostDepth {
			cut[i] = slices.Collect(slices.Chunk(part, regionPoints))
			return
		}
		indices := spareIndices.Get().(*[]uint32)
		*indices = append((*indices)[:0], part...)
		cut[i] = pointSet{s.positions, *indices}.regions(part, depth+1)
		spareIndices.Put(indices)
	})
	return slices.Concat(cut...)
}

// sortIntoCells sets out to the indices in the Morton order of a coarse grid, with those outside it as one
// more cell. It returns where each cell begins, and where the last ends.
func (s pointSet) sortIntoCells(out []uint32) (starts []int32) {
	sample := &scene.Mesh{Kind: scene.Points, Positions: make([]geom.Vec3f, min(len(out), 1<<13))}
	for i := range sample.Positions {
		sample.Positions[i] = s.positions[s.index(int(int64(i)*int64(len(out))/int64(len(sample.Positions))))]
	}
	bounds, gridBits := newMortonOrder(sample).bounds, min(max(bits.Len(uint(len(out)))/2-6, 2), 5)
	side, across, strays := longestSide(bounds), math.Ldexp(1, gridBits), uint32(1)<<(3*gridBits)
	corner := bounds.Min.Sub(geom.V(side, side, side).Scale(1.0 / 16))
	grid := kernel.Grid{Origin: vec(corner), Scale: float32(across / max(side*9/8, 1e-30))}

	// Each pass finds the cells anew, since keeping them would take a tenth as much memory as the cloud.
	span := max(len(out)/16+1, 1<<16)
	cursors := make([][]int32, (len(out)+span-1)/span)
	eachBlock := func(do func(cursors []int32, first int, codes []uint32)) {
		parallel.Spans(len(out), span, func(from, to int) {
			var b pointBlock
			for own := cursors[from/span]; from < to; from += len(b.codes) {
				n := min(len(b.codes), to-from)
				if s.indices == nil {
					b.xyz.Load(s.positions[from:], n)
				} else {
					b.xyz.Gather(s.positions, s.indices[from:][:n])
				}
				kernel.MortonCodes(&b.codes, &b.xyz, &grid, float32(across), strays, n)
				do(own, from, b.codes[:n])
			}
		})
	}
	for i := range cursors {
		cursors[i] = make([]int32, strays+1)
	}
	eachBlock(func(counts []int32, _ int, codes []uint32) {
		for _, code := range codes {
			counts[min(code, strays)]++
		}
	})
	starts = make([]int32, strays+2)
	for cell := range strays + 1 {
		at := starts[cell]
		for _, counts := range cursors {
			counts[cell], at = at, at+counts[cell]
		}
		starts[cell+1] = at
	}
	eachBlock(func(next []int32, first int, codes []uint32) {
		for i, code := range codes {
			cursor := &next[min(code, strays)]
			out[*cursor] = s.index(first + i)
			*cursor++
		}
	})
	return starts
}

func longestSide(box geom.Box) float64 { return max(box.Size().X, box.Size().Y, box.Size().Z) }

// pointBlock holds points by axis, for a kernel.
type pointBlock struct {
	xyz   kernel.Columns
	codes [kernel.MaxVertices]uint32
}

// regionBuilder holds the memory for sorting a region.
type regionBuilder struct {
	points      []geom.Vec3f
	keys, spare []uint64
	levels      []uint8
	order       []uint32
	wordRoom    []uint32
	groups      []group
}

// build sorts a region's indices by level, and returns groups that refer to them, and the distance between its points.
func (b *regionBuilder) build(s *clusteredMesh, indices []uint32) (_ []group, spacing float64) {
	side := b.sortAlongCurve(s.source.Positions, indices)
	starts := b.sortByLevel()
	voxel := func(level int) float64 { return math.Ldexp(side, -level) }
	copied := max(copiedInRegion, int(int64(len(indices))*copiedPoints/int64(len(s.source.Positions))))
	from, resolution, groups := 0, 0.0, b.groups[:0]
	for level, to := range starts[1:] {
		// Voxels that hold several points each cover about the area that the points lie on.
		if level == 0 || level <= octreeDepth && 4*to <= len(indices) {
			spacing = voxel(level) * math.Sqrt(float64(to)/float64(len(indices)))
		}
		if to < min(fewestInLevel, len(indices)) {
			continue
		}
		for ; from < to; from += len(groups[len(groups)-1].vertices) {
			groups = append(groups, group{vertices: b.order[from:min(to, from+kernel.MaxBoxes*kernel.MaxVertices)]})
			g := &groups[len(groups)-1]
			b.fit(g, s.origin, to <= copied)
			g.vertices, g.volume.resolution = indices[from:][:len(g.vertices)], float32(resolution)
		}
		resolution = 1 / voxel(level)
		if level <= octreeDepth && to >= solidGrowth*starts[level] {
			resolution *= 2
		}
	}
	order := b.order
	for i, local := range order {
		order[i] = indices[local]
	}
	copy(indices, order)
	b.groups = groups
	return slices.Clone(groups), spacing
}

// sortAlongCurve gathers a region's points, sets their keys in Morton order, and returns the side of their cube.
func (b *regionBuilder) sortAlongCurve(positions []geom.Vec3f, indices []uint32) (side float64) {
	n := len(indices)
	b.points, b.keys, b.spare = grow.Reuse(b.points, n), grow.Reuse(b.keys, n), grow.Reuse(b.spare, n)
	points := b.points[:len(indices)]
	for i, index := range indices {
		points[i] = positions[index]
	}
	var block pointBlock
	box := mesh.Bounds(b.points)
	side = longestSide(box) * (1 + 1e-5)
	grid := kernel.Grid{Origin: vec(box.Min), Scale: float32(1 << octreeDepth / max(side, 1e-30))}
	for first := 0; first < n; first += len(block.codes) {
		keys := b.keys[first:min(first+len(block.codes), n)]
		block.xyz.Load(b.points[first:], len(keys))
		kernel.MortonCodes(&block.codes, &block.xyz, &grid, 1<<octreeDepth, 0, len(keys))
		for i := range keys {
			keys[i] = uint64(block.codes[uint8(i)])<<32 | uint64(first+i)
		}
	}
	if sorted := sortKeys(b.keys, b.spare); &sorted[0] != &b.keys[0] {
		b.keys, b.spare = b.spare, b.keys
	}
	return side
}

// sortByLevel sets the order of the points, and returns where each level begins in it, and where the last ends.
func (b *regionBuilder) sortByLevel() (starts [octreeDepth + 3]int) {
	keys := b.keys
	b.levels, b.order = grow.Reuse(b.levels, len(keys)), grow.Reuse(b.order, len(keys))
	var next [16]int
	levels, last := b.levels[:len(keys)], keys[0]^1<<(32+3*octreeDepth)
	for i, key := range keys {
		level := uint8(octreeDepth+1-(bits.Len64((key^last)>>32)+2)/3) % 16
		levels[i], last = level, key
		next[level]++
	}
	for level := range starts[1:] {
		starts[level+1] = starts[level] + next[level]
	}
	copy(next[:], starts[:])
	order := b.order
	for i, key := range keys {
		order[next[levels[i]%16]] = uint32(key)
		next[levels[i]%16]++
	}
	return starts
}

// fit cuts a group of the region's points into clusters, and bounds them.
func (b *regionBuilder) fit(g *group, origin geom.Vec3f, keepPositions bool) {
	g.clusters = g.storage[:(len(g.vertices)+kernel.MaxVertices-1)/kernel.MaxVertices]
	for i := range g.clusters {
		first := i * kernel.MaxVertices
		g.clusters[i] = cluster{firstVertex: uint16(first), vertexCount: uint16(min(kernel.MaxVertices, len(g.vertices)-first))}
	}
	b.wordRoom = grow.Reuse(b.wordRoom, 3*len(g.vertices)+kernel.Widest)
	g.words = b.wordRoom
	g.refit(b.points, origin, false)
	g.words = nil
	if keepPositions {
		g.words = slices.Clone(b.wordRoom)
	}
}

// projectPoints is tile.project for a cluster that may have no copy of its positions.
func (t *tile) projectPoints(v *clusterRef) {
	if v.group.words != nil {
		t.project(v)
		return
	}
	const stride = kernel.MaxVertices
	var positions [3 * stride]float32
	mesh, c := v.instance.mesh, &v.cluster
	vertices := v.group.vertices[c.firstVertex:][:c.vertexCount]
	kernel.Gather(positions[:], positions[stride:], positions[2*stride:], mesh.source.Positions, vertices, mesh.origin)
	t.projectFrom(v, positions[:], stride, len(vertices))
}

// samplesPerUnit returns the most samples that a unit of an instance's mesh spans, at a depth.
func (f *frame) samplesPerUnit(in *instance, depth float32) float64 {
	return f.samplesAcross(in.size, depth) * max(f.focalX/f.focalY, 1)
}

// dropFinest removes those of a node's children, just culled, that add nothing to coarser levels of their cloud.
func (c *culler) dropFinest(children []uint8, node *bvhNode, in *instance) []uint8 {
	// A point must also be twice as wide as a voxel, to cover for the others in it.
	least, _ := c.frame.pointSizes()
	return slices.DeleteFunc(children, func(i uint8) bool {
		return c.frame.samplesPerUnit(in, c.bounds.Depth[i]) < min(least/2, 1)*float64(node.resolutions[i])
	})
}
