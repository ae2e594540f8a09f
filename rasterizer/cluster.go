package rasterizer

// A mesh is cut in Morton order into clusters, or meshlets, of up to kernel.MaxTriangles primitives. Each has its
// own copy of its vertices, so that it is projected with no gather and indexed by bytes.

import (
	"slices"
	"sync"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/mesh"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

// groupClusters is how many full clusters a group is cut to hold. Clusters are
// two thirds full on average, and a group that needs too many becomes two.
const groupClusters = 20

// build cuts the mesh into groups and clusters, with builders from a pool.
func (m *clusteredMesh) build(builders *sync.Pool) {
	c := newMortonOrder(m.source)
	if c.count == 0 {
		m.refit()
		return
	}
	if center := c.bounds.Center(); center.Len() > 64*c.bounds.Size().Len() {
		m.origin = center.Narrow()
	}
	if m.isCloud() {
		m.groups = m.cutCloud()
	} else {
		m.groups = m.cut(&c, builders)
	}
	centers := make([]geom.Vec3f, len(m.groups))
	for i := range m.groups {
		g := &m.groups[i]
		g.clusters, centers[i] = g.storage[:len(g.clusters)], g.volume.box.Center().Narrow()
	}
	m.bvh = newBVH(centers)
	m.refit()
	if m.hasSplats() {
		m.addSplats()
	}
}

// cut returns the mesh's groups, and sets its spacing.
func (m *clusteredMesh) cut(c *mortonOrder, builders *sync.Pool) []group {
	limit := kernel.MaxTriangles
	if m.source.Kind == scene.Points {
		limit = kernel.MaxVertices
	}
	regions := [][]primitiveRun{{{0, uint32(c.count)}}}
	if c.count > 4*groupClusters*limit {
		regions = c.regions(groupClusters * limit)
	}
	groups := make([][]group, len(regions))
	parallel.Each(len(groups), func(i int) {
		p := builders.Get().(*clusterBuilder)
		defer builders.Put(p)
		count := p.sorter.take(c, regions[i]...)
		p.room = grow.As[uint32](regions[i])
		groups[i] = p.cut(m, count, limit)
	})
	all := groups[0]
	if len(groups) > 1 {
		all = slices.Concat(groups...)
	}

	var spacings []float64
	for i := range all {
		all[i].clusters = all[i].storage[:len(all[i].clusters)] // they lay in a builder's memory
		for k := 0; k < len(all[i].clusters); k += 4 {
			spacings = append(spacings, all[i].spacing(k))
		}
	}
	slices.Sort(spacings)
	m.spacing = spacings[len(spacings)/2]
	return all
}

// clusterBuilder fills groups with clusters.
type clusterBuilder struct {
	mesh   *clusteredMesh
	arity  int
	groups []group
	open   group
	// openIndices holds the index words of the open group.
	openIndices []uint32
	// sorter holds the keys of the region in hand.
	sorter mortonSorter
	// room is the memory of the region's runs. It takes lists that fit, since new pages are slow to get.
	room []uint32
	// slab is the rest of a block of memory that other lists are cut from, and slabSize that block's length.
	slab     []uint32
	slabSize int
	// welding is whether many of the last cluster's vertices were welded.
	welding bool
	// seen maps a hash of a vertex's index to that index above the cluster's serial number, and places
	// to the vertex's place in the cluster. A collision stores the vertex twice.
	seen   [1 << 11]uint64
	places [1 << 11]uint8
	serial uint32
	// These hold the cluster in hand.
	corners  [kernel.MaxTriangles][3]uint32
	indices  [kernel.MaxTriangles]uint32
	vertices [kernel.MaxVertices]uint32
	// These are the memory of numberWelded.
	positions [3 * kernel.MaxTriangles]geom.Vec3f
	recent    mesh.Recent
}

// cut returns the groups of the sorter's keys, whose clusters have at most limit primitives.
func (cb *clusterBuilder) cut(m *clusteredMesh, count, limit int) (groups []group) {
	s := &cb.sorter
	cb.mesh, cb.arity, cb.welding = m, s.order.arity, false
	s.bisect(0, count, groupClusters*limit, func(from, to int) {
		s.bisect(from, to, limit, func(from, to int) { cb.addCluster(s.keys.Items[from:to]) })
		cb.closeGroup()
	})
	groups, cb.groups, cb.mesh, cb.room, s.order = cb.groups, nil, nil, nil, nil
	return groups
}

// addCluster adds primitives as one cluster, or as more if they have too many vertices.
func (cb *clusterBuilder) addCluster(keys []uint32) {
	for g := &cb.open; len(keys) > 0; {
		if len(g.clusters) == kernel.MaxBoxes {
			cb.closeGroup()
		}
		firstVertex, firstPrimitive, taken := len(g.vertices), len(g.primitives), len(keys)
		if cb.arity == 1 {
			g.vertices = append(g.vertices, keys...)
		} else {
			taken = cb.addIndexed(keys)
		}
		g.clusters = append(g.clusters, cluster{
			uint16(firstVertex), uint16(len(g.vertices) - firstVertex), uint16(firstPrimitive), uint16(len(g.primitives) - firstPrimitive),
		})
		keys = keys[taken:]
	}
}

// addIndexed adds as many primitives as a cluster has vertices for, and returns how many that is.
func (cb *clusterBuilder) addIndexed(keys []uint32) (taken int) {
	mesh, arity, corners := cb.mesh.source, cb.arity, cb.corners[:len(keys)]
	cb.sorter.order.cornersOf(grow.As[uint32](corners), keys)
	count := 0
	if !cb.welding {
		taken, count = cb.number(corners)
	}
	// A smooth patch has fewer vertices than triangles, unless it is small. Joints and morphs may part vertices that share a position.
	if cb.welding || arity == 3 && 4*count > 5*taken+64 && len(mesh.Influences)+len(mesh.Targets) == 0 {
		var merged int
		taken, count, merged = cb.numberWelded(corners)
		cb.welding, cb.open.welded = merged > taken/2, cb.open.welded || merged > 0
	}
	g := &cb.open
	cb.openIndices, g.vertices = append(cb.openIndices, cb.indices[:taken]...), append(g.vertices, cb.vertices[:count]...)
	g.primitives = append(g.primitives, keys[:taken]...)
	return taken
}

// number sets p.vertices to the distinct corners of as many primitives as fit a cluster, and p.indices to those primitives.
func (cb *clusterBuilder) number(corners [][3]uint32) (primitives, vertices int) {
	if cb.serial++; cb.serial == 0 {
		cb.seen, cb.serial = [len(cb.seen)]uint64{}, 1
	}
	serial, count := uint64(cb.serial), uint64(0)
	for ; primitives < len(corners) && count <= kernel.MaxShared-3; primitives++ {
		var a, b, c uint64
		a, count = cb.place(corners[primitives][0], serial, count)
		b, count = cb.place(corners[primitives][1], serial, count)
		c, count = cb.place(corners[primitives][2], serial, count)
		cb.indices[uint(primitives)%kernel.MaxTriangles] = uint32(a | b<<8 | c<<16 | uint64(firstNumber+primitives)<<24)
	}
	return primitives, int(count)
}

// place returns a vertex's number in the cluster, and how many that then has. It takes no branch, and the count
// does not wait for a place that was just stored.
func (cb *clusterBuilder) place(index uint32, serial, count uint64) (at, after uint64) {
	slot, key := index*0x9e3779b1>>21, uint64(index)<<32|serial
	at, after = uint64(cb.places[slot]), count
	if cb.seen[slot] != key {
		at, after = count, count+1
	}
	cb.vertices[uint8(count)], cb.seen[slot], cb.places[slot] = index, key, uint8(at)
	return at, after
}

// numberWelded is number for vertices that are one if they have one position. It also counts the corners that this changed.
func (cb *clusterBuilder) numberWelded(corners [][3]uint32) (primitives, vertices, merged int) {
	source, positions := cb.mesh.source.Positions, cb.positions[:3*len(corners)]
	for i := range corners {
		own, at := &corners[i], (*[3]geom.Vec3f)(positions[3*i:])
		at[0], at[1], at[2] = source[own[0]], source[own[1]], source[own[2]]
	}
	cb.recent.Number(positions)
	numbers := cb.recent.Numbers
	for ; primitives < len(corners) && vertices <= kernel.MaxShared-3; primitives++ {
		a, b, c := uint32(numbers[3*primitives]), uint32(numbers[3*primitives+1]), uint32(numbers[3*primitives+2])
		cb.indices[primitives], vertices = a|b<<8|c<<16|uint32(firstNumber+primitives)<<24, max(vertices, int(max(a, b, c))+1)
	}
	for i := primitives - 1; i >= 0; i-- { // backwards, so that the first at each position stays
		packed, own := cb.indices[i], &corners[i]
		cb.vertices[corner(packed, 2)], cb.vertices[corner(packed, 1)], cb.vertices[corner(packed, 0)] = own[2], own[1], own[0]
	}
	for i, packed := range cb.indices[:primitives] {
		differs := func(k int) int { return int(min(cb.vertices[corner(packed, k)]^corners[i][k], 1)) }
		merged += differs(0) + differs(1) + differs(2)
	}
	return primitives, vertices, merged
}

// allocate returns lasting memory, which holds anything. Few large blocks cost less than many small ones.
func (cb *clusterBuilder) allocate(n int) (words []uint32) {
	const largestSlab = 1 << 17
	from := &cb.room
	if n > len(cb.room) {
		from = &cb.slab
	}
	if n > len(*from) {
		cb.slabSize = max(min(2*cb.slabSize, largestSlab), n)
		cb.slab = make([]uint32, cb.slabSize)
		grow.Commit(cb.slab)
	}
	words, *from = (*from)[:n:n], (*from)[n:]
	return words
}

// keep returns a lasting copy of a list.
func (cb *clusterBuilder) keep(list []uint32) []uint32 {
	return append(cb.allocate(len(list))[:0], list...)
}

func (cb *clusterBuilder) closeGroup() {
	open := &cb.open
	g := group{
		clusters: open.clusters, welded: open.welded,
		primitives: cb.keep(open.primitives), vertices: cb.keep(open.vertices),
	}
	copy(g.storage[:], open.clusters)
	g.words = cb.allocate(3*len(g.vertices) + len(g.primitives) + kernel.SpareWords)
	clear(g.words[len(g.words)-kernel.SpareWords:])
	for i := range g.clusters {
		c := &g.clusters[i]
		copy(g.indices(c), cb.openIndices[c.firstPrimitive:][:c.primitiveCount])
	}
	g.refit(cb.mesh.source.Positions, cb.mesh.origin, cb.arity == 3)
	cb.groups = append(cb.groups, g)
	open.clusters, open.vertices, open.welded = open.clusters[:0], open.vertices[:0], false
	open.primitives, cb.openIndices = open.primitives[:0], cb.openIndices[:0]
}
