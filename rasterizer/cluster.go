package rasterizer

import (
	"slices"
	"sync"

	"example.com/termrast/internal/parallel"
	"example.com/termrast/rasterizer/internal/kernel"
	"example.com/termrast/scene"
)

// groupClusters is how many full clusters a group is cut to hold. Clusters are
// two thirds full on average, and a group that needs too many becomes two.
const groupClusters = 20

// build cuts the mesh into groups and clusters.
func (s *shape) build() {
	c := newCurve(s.mesh)
	if c.count == 0 {
		s.fit()
		return
	}
	if center := c.bounds.Center(); center.Len() > 64*c.bounds.Size().Len() {
		s.anchor = center.Narrow()
	}
	limit := kernel.MaxTriangles
	if s.mesh.Kind == scene.Points {
		limit = kernel.MaxVertices
	}
	regions := c.regions(groupClusters * limit)
	groups := make([][]group, len(regions))
	parallel.Each(len(regions), func(i int) {
		p := packers.Get().(*packer)
		p.shape, p.arity = s, c.arity
		c.bisect(regions[i], groupClusters*limit, func(stops []stop) {
			c.bisect(stops, limit, p.addCluster)
			p.closeGroup()
		})
		groups[i], p.groups, p.shape = p.groups, nil, nil
		packers.Put(p)
	})
	s.groups = slices.Concat(groups...)
	s.boxes = make([]kernel.Boxes, (len(s.groups)+kernel.MaxBoxes-1)/kernel.MaxBoxes)
	s.fit()

	var spacings []float64
	for i := range s.groups {
		for k := 0; k < len(s.groups[i].clusters); k += 4 {
			spacings = append(spacings, s.groups[i].spacing(k))
		}
	}
	slices.Sort(spacings)
	s.spacing = spacings[len(spacings)/2]
}

// packer fills groups with clusters.
type packer struct {
	shape  *shape
	arity  int
	groups []group
	open   group
	// seen maps a hash of a vertex's index to that index, the cluster's serial number and
	// the vertex's place in it, in 32, 24 and 8 bits. A collision stores the vertex twice.
	seen   [1 << 11]uint64
	serial uint64
}

var packers = sync.Pool{New: func() any { return new(packer) }}

// addCluster adds primitives as one cluster, or as more if they have too many vertices.
func (p *packer) addCluster(stops []stop) {
	for g := &p.open; len(stops) > 0; {
		if len(g.clusters) == kernel.MaxBoxes {
			p.closeGroup()
		}
		firstVertex, firstPrimitive, taken := len(g.vertices), len(g.tags), len(stops)
		if p.arity == 1 {
			for _, s := range stops {
				g.vertices = append(g.vertices, s.primitive())
			}
		} else {
			taken = p.share(stops)
		}
		g.clusters = append(g.clusters, cluster{
			int32(firstVertex), int32(len(g.vertices) - firstVertex), int32(firstPrimitive), int32(len(g.tags) - firstPrimitive),
		})
		stops = stops[taken:]
	}
}

// share adds as many primitives as a cluster has vertices for, and returns how many that is.
func (p *packer) share(stops []stop) (taken int) {
	var (
		corners  [kernel.MaxTriangles][3]uint32
		tags     [kernel.MaxTriangles]uint32
		vertices [kernel.MaxVertices]uint32
		count    uint64
	)
	// Reading the indices first lets their cache misses overlap. A line repeats its end.
	indices, arity := p.shape.mesh.Indices, p.arity
	for i, s := range stops {
		own := indices[int(s.primitive())*arity:][:arity]
		corners[i] = [3]uint32{own[0], own[1], own[arity-1]}
	}
	if p.serial = (p.serial + 1) % (1 << 24); p.serial == 0 {
		p.seen, p.serial = [len(p.seen)]uint64{}, 1
	}
	seen, serial := &p.seen, p.serial
	place := func(index uint32) uint32 {
		slot, key := &seen[index*0x9e3779b1>>21], uint64(index)<<32|serial<<8
		at := *slot ^ key
		known := (at>>8 - 1) >> 63
		at = count ^ (at^count)&-known
		vertices[uint8(count)], *slot = index, key|at
		count += 1 - known
		return uint32(at)
	}
	for ; taken < len(stops) && count <= kernel.MaxShared-3; taken++ {
		c := &corners[taken]
		tags[taken] = place(c[0]) | place(c[1])<<8 | place(c[2])<<16
	}
	g := &p.open
	g.tags, g.vertices = append(g.tags, tags[:taken]...), append(g.vertices, vertices[:count]...)
	for _, s := range stops[:taken] {
		g.primitives = append(g.primitives, s.primitive())
	}
	return taken
}

func (p *packer) closeGroup() {
	open := &p.open
	g := group{
		clusters: slices.Clone(open.clusters), vertices: slices.Clone(open.vertices),
		primitives: slices.Clone(open.primitives), tags: slices.Clone(open.tags),
	}
	g.allocatePositions()
	g.fit(p.shape.mesh.Positions, p.shape.anchor)
	p.groups = append(p.groups, g)
	open.clusters, open.vertices, open.primitives, open.tags = open.clusters[:0], open.vertices[:0], open.primitives[:0], open.tags[:0]
}
