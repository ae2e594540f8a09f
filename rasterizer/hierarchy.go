package rasterizer

import (
	"math"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/rasterizer/internal/kernel"
	"example.com/termrast/scene"
)

// clusteredMesh is a mesh cut into clusters of primitives that lie close together,
// and those into groups. Both are culled by their boxes.
type clusteredMesh struct {
	source   *scene.Mesh
	material *material
	// origin is subtracted from positions, so that float32 still resolves a mesh far from its origin.
	origin geom.Vec3f
	groups []group
	boxes  []kernel.Boxes // of the groups
	bounds geom.Box
	// spacing is the usual distance between neighbouring vertices.
	spacing float64
	edges   *meshEdges
}

type group struct {
	boxes    kernel.Boxes // of the clusters
	bounds   geom.Box
	clusters []cluster
	// positions holds each cluster's own copy of its vertices, as all X, all Y and all Z, and then a spare vector.
	positions []float32
	// vertices and primitives hold indices into the mesh.
	vertices, primitives []uint32
	// indices holds each primitive's corners, as indices into its cluster, in its low three bytes,
	// and its own number in the cluster in the high one. Points have none.
	indices []uint32
}

// cluster is a range of a group's vertices and of its primitives.
type cluster struct {
	firstVertex, vertexCount, firstPrimitive, primitiveCount int32
}

// clusterRef is a cluster of an instance, as a tile sees it.
type clusterRef struct {
	instance *instance
	group    *group
	index    int
	// bounds is in the tile's samples.
	bounds screenBounds
	// clip is whether any of its vertices may need clipping.
	clip bool
}

func (v *clusterRef) cluster() *cluster { return &v.group.clusters[v.index] }

func (v *clusterRef) indices() []uint32 {
	c := v.cluster()
	return v.group.indices[c.firstPrimitive:][:c.primitiveCount]
}

// position returns the place of one of the cluster's vertices, less its mesh's origin.
func (v *clusterRef) position(vertex uint8) (x, y, z float32) {
	xs, ys, zs := v.group.coordinates(v.cluster())
	return xs[vertex], ys[vertex], zs[vertex]
}

// vertex returns the index of one of the cluster's vertices in its mesh.
func (v *clusterRef) vertex(vertex uint8) uint32 {
	return v.group.vertices[v.cluster().firstVertex+int32(vertex)]
}

// primitive returns the index in its mesh of the triangle or line that has these packed indices.
func (v *clusterRef) primitive(packed uint32) uint32 {
	return v.group.primitives[uint32(v.cluster().firstPrimitive)+packed>>24]
}

// corner returns the index in its cluster of corner k of a tagged primitive.
func corner(packed uint32, k int) uint8 { return uint8(packed >> (8 * k)) }

// toWorld returns the transform from the shape's coordinates, given the one from its mesh's.
func (s *clusteredMesh) toWorld(world geom.Matrix) geom.Matrix {
	origin := world.Point(s.origin.Wide())
	world[0][3], world[1][3], world[2][3] = origin.X, origin.Y, origin.Z
	return world
}

// deformableCopy returns a shape with positions and boxes of its own, which are yet to be fitted.
func (s *clusteredMesh) deformableCopy() *clusteredMesh {
	moving := *s
	moving.origin, moving.groups, moving.boxes = geom.Vec3f{}, slices.Clone(s.groups), slices.Clone(s.boxes)
	for i := range moving.groups {
		moving.groups[i].allocatePositions()
	}
	return &moving
}

func (g *group) allocatePositions() { g.positions = make([]float32, 3*len(g.vertices)+kernel.Widest) }

// coordinates returns a cluster's positions. The slices run on past its last vertex.
func (g *group) coordinates(c *cluster) (xs, ys, zs []float32) {
	xs = g.positions[3*c.firstVertex:]
	return xs, xs[c.vertexCount:], xs[2*c.vertexCount:]
}

// prefetch starts loading what drawing a cluster reads.
func (g *group) prefetch(i int) {
	c := &g.clusters[i]
	kernel.Prefetch(g.positions[3*c.firstVertex:][:3*c.vertexCount], g.indices[c.firstPrimitive:][:c.primitiveCount])
}

// refit copies the group's vertices from its mesh's, and bounds them.
func (g *group) refit(positions []geom.Vec3f, origin geom.Vec3f) {
	g.bounds = geom.EmptyBox()
	for i := range g.clusters {
		c := &g.clusters[i]
		vertices := g.vertices[c.firstVertex:][:c.vertexCount]
		xs, ys, zs := g.coordinates(c)
		xs, ys, zs = xs[:len(vertices)], ys[:len(vertices)], zs[:len(vertices)]
		for k, index := range vertices {
			p := positions[index].Sub(origin)
			xs[k], ys[k], zs[k] = p.X, p.Y, p.Z
		}
		var box geom.Box
		box.Min.X, box.Max.X = extremes(xs)
		box.Min.Y, box.Max.Y = extremes(ys)
		box.Min.Z, box.Max.Z = extremes(zs)
		setBox(&g.boxes, i, box)
		g.bounds = unionIfFinite(g.bounds, box)
	}
}

// unionIfFinite leaves out a box that has overflowed, as a morph's or a skin's can. Culling drops it.
func unionIfFinite(bounds, box geom.Box) geom.Box {
	if !box.Size().Finite() {
		return bounds
	}
	return bounds.Union(box)
}

// extremes compares floats as integers, which needs no branches.
func extremes(values []float32) (least, most float64) {
	ordered := func(bits int32) int32 { return bits ^ bits>>31&math.MaxInt32 }
	low, high := int32(math.MaxInt32), int32(math.MinInt32)
	for _, v := range values {
		key := ordered(int32(math.Float32bits(v)))
		low, high = min(low, key), max(high, key)
	}
	return float64(math.Float32frombits(uint32(ordered(low)))), float64(math.Float32frombits(uint32(ordered(high))))
}

// refit bounds the shape's groups.
func (s *clusteredMesh) refit() {
	s.bounds = geom.EmptyBox()
	for i := range s.groups {
		setBox(&s.boxes[i/kernel.MaxBoxes], i%kernel.MaxBoxes, s.groups[i].bounds)
		s.bounds = s.bounds.Union(s.groups[i].bounds)
	}
}

// setBox stores a box, grown by more than rounding can move a vertex in it.
func setBox(boxes *kernel.Boxes, i int, box geom.Box) {
	center, half := box.Center(), box.Size().Scale(0.5)
	slack := 1e-6 * (center.Len() + half.Len())
	boxes.Center[0][i], boxes.Center[1][i], boxes.Center[2][i] = float32(center.X), float32(center.Y), float32(center.Z)
	boxes.Half[0][i], boxes.Half[1][i], boxes.Half[2][i] = float32(half.X+slack), float32(half.Y+slack), float32(half.Z+slack)
}

// spacing returns the distance between the vertices of cluster i, were they spread evenly over its box's broadest side.
func (g *group) spacing(i int) float64 {
	x, y, z := float64(g.boxes.Half[0][i]), float64(g.boxes.Half[1][i]), float64(g.boxes.Half[2][i])
	return 2 * math.Sqrt(max(x*y, y*z, z*x)/float64(g.clusters[i].vertexCount))
}
