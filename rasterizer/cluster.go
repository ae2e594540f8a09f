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
		bisect(regions[i], groupClusters*limit, func(stops []stop) {
			bisect(stops, limit, p.addCluster)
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
	// seen maps a hash of a vertex's index to its place in the open cluster.
	// A collision or a stale entry at worst stores the vertex twice.
	seen [1 << 12]uint8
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
		vertices [kernel.MaxVertices]uint32
		count    uint32
		indices  = p.shape.mesh.Indices
	)
	for ; taken < len(stops) && count <= kernel.MaxShared-3; taken++ {
		primitive, tag := stops[taken].primitive(), uint32(taken)<<24
		for k, index := range indices[int(primitive)*p.arity:][:p.arity] {
			slot := &p.seen[index*0x9e3779b1>>20]
			// Writing first makes a slot that points at the end a hit, and keeps the loop free of branches.
			vertices[uint8(count)] = index
			at := min(uint32(*slot), count)
			if vertices[uint8(at)] != index {
				at = count
			}
			count = max(count, at+1)
			*slot = uint8(at)
			tag |= at << (8 * k & 31)
		}
		p.open.tags, p.open.primitives = append(p.open.tags, tag), append(p.open.primitives, primitive)
	}
	p.open.vertices = append(p.open.vertices, vertices[:count]...)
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
