package rasterizer

import (
	"math"
	"slices"
	"unsafe"

	"example.com/termrast/geom"
	"example.com/termrast/internal/kernel"
	"example.com/termrast/scene"
)

// A mesh is drawn from three levels: clusters of primitives (cluster.go), groups of clusters, and a BVH over the groups (bvh.go).
// Which primitive lies where is settled once. A skin or a morph only copies positions in again, and refits the volumes.

// clusteredMesh is a mesh cut into clusters of primitives that lie close together,
// and those into groups. Both are culled by their boxes.
type clusteredMesh struct {
	source   *scene.Mesh
	material *material
	// origin is subtracted from positions, so that float32 still resolves a mesh far from its origin.
	origin geom.Vec3f
	groups []group
	bvh    bvh // over the groups
	bounds geom.Box
	// spacing is the usual distance between neighbouring vertices.
	spacing float64
	edges   *meshEdges
}

// group is up to kernel.MaxBoxes clusters. What culling it reads comes first.
type group struct {
	boxes kernel.Boxes // of the clusters
	// clusters lies in storage, or in that of the group that this is a deformed copy of.
	storage  [kernel.MaxBoxes]cluster
	clusters []cluster
	// positions holds each cluster's own copy of its vertices, as all X, all Y and all Z, and then a spare vector.
	// The fine levels of a large cloud have none.
	positions []float32
	// vertices and primitives hold indices into the mesh.
	vertices, primitives []uint32
	// indices holds each primitive's corners, as indices into its cluster, in its low three bytes,
	// and its own number in the cluster in the high one. Points have none.
	indices []uint32
	// splats holds the rows of each cluster's splats, if its points are such, and then a spare
	// vector. centers then bounds their centres, and boxes all that they reach.
	splats  []uint32
	centers *kernel.Boxes
	// welded is whether a cluster holds a position once, though the mesh has several vertices there.
	welded bool
	// bundles has a bit for each cluster that is one (bundles.go).
	bundles uint32
	volume  volume
}

// cluster is a range of a group's vertices and of its primitives.
type cluster struct {
	firstVertex, vertexCount, firstPrimitive, primitiveCount uint16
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

// vertex returns the index in its mesh of one of the cluster's vertices, or of one at the same position if that is welded.
func (v *clusterRef) vertex(vertex uint8) uint32 {
	return v.group.vertices[v.cluster().firstVertex+uint16(vertex)]
}

// primitive returns the index in its mesh of the triangle or line that has these packed indices.
func (v *clusterRef) primitive(packed uint32) uint32 {
	return v.group.primitives[uint32(v.cluster().firstPrimitive)+packed>>24]
}

// corner returns the index in its cluster of corner k of a primitive with these packed indices.
func corner(packed uint32, k int) uint8 { return uint8(packed >> (8 * k)) }

// toWorld returns the transform from the clustered mesh's coordinates, given the one from its mesh's.
func (m *clusteredMesh) toWorld(world geom.Matrix) geom.Matrix {
	origin := world.Point(m.origin.Wide())
	world[0][3], world[1][3], world[2][3] = origin.X, origin.Y, origin.Z
	return world
}

// boundsIn returns a box in the world that holds the mesh, with room for its own rounding.
func (m *clusteredMesh) boundsIn(world geom.Matrix) geom.Box {
	if m.bounds.Empty() {
		return m.bounds
	}
	slack := roundingIn(m.bounds)
	center, half := world.Point(m.bounds.Center().Add(m.origin.Wide())), m.bounds.Size().Scale(0.5).Add(geom.V(slack, slack, slack))
	half = geom.V(world.Row(0).Abs().Dot(half), world.Row(1).Abs().Dot(half), world.Row(2).Abs().Dot(half))
	return geom.Box{Min: center.Sub(half), Max: center.Add(half)}
}

// deformableCopy returns a clustered mesh with positions and boxes of its own, which are yet to be fitted.
func (m *clusteredMesh) deformableCopy() *clusteredMesh {
	moving := *m
	moving.origin, moving.groups, moving.bvh.nodes = geom.Vec3f{}, slices.Clone(m.groups), slices.Clone(m.bvh.nodes)
	for i := range moving.groups {
		moving.groups[i].positions = make([]float32, moving.groups[i].positionWords())
		moving.groups[i].centers = nil
	}
	return &moving
}

func (g *group) positionWords() int { return 3*len(g.vertices) + kernel.Widest }

// coordinates returns a cluster's positions. The slices run on past its last vertex.
func (g *group) coordinates(c *cluster) (xs, ys, zs []float32) {
	xs = g.positions[3*c.firstVertex:]
	return xs, xs[c.vertexCount:], xs[2*c.vertexCount:]
}

// prefetch starts loading a value into the cache.
func prefetch[T any](value *T) {
	words := unsafe.Slice((*uint32)(unsafe.Pointer(value)), unsafe.Sizeof(*value)/4)
	kernel.Prefetch(unsafe.Slice((*float32)(unsafe.Pointer(value)), len(words)), words[len(words)-1:])
}

// prefetchCluster starts loading what drawing a cluster reads.
func (g *group) prefetchCluster(i int) {
	c := &g.clusters[i]
	if g.positions == nil {
		kernel.Prefetch(nil, g.vertices[c.firstVertex:][:c.vertexCount])
		return
	}
	kernel.Prefetch(g.positions[3*c.firstVertex:][:3*c.vertexCount], g.indices[c.firstPrimitive:][:c.primitiveCount])
}

// refit copies the group's vertices from its mesh's, and bounds them. Only triangles get slabs.
func (g *group) refit(positions []geom.Vec3f, origin geom.Vec3f, slabs bool) {
	var volumes [kernel.MaxBoxes]volume
	g.bundles = 0
	for i := range g.clusters {
		c, v := &g.clusters[i], &volumes[i]
		vertices := g.vertices[c.firstVertex:][:c.vertexCount]
		xs, ys, zs := g.coordinates(c)
		kernel.Gather(xs, ys, zs, positions, vertices, origin)
		if slabs {
			v.normal = slabNormal(g.facing(c))
		}
		normal := linear(v.normal, 0, 1)
		least, most, low, high, invalid := kernel.Bound(xs, ys, zs, &normal, len(vertices))
		v.box, v.low, v.high = geom.Box{Min: geom.Vec3f(least).Wide(), Max: geom.Vec3f(most).Wide()}, float64(low), float64(high)
		if invalid != 0 {
			v.box = geom.EmptyBox()
		}
		if slabs && g.isBundle(c, v.box.Size()) {
			g.bundles |= 1 << i
		}
	}
	g.volume = storeVolumes(&g.boxes, volumes[:len(g.clusters)])
}

// A cluster's shape is judged from a few of its triangles.
const sampledTriangles = 4

func sampledTriangle(i, count int) int { return (2*i + 1) * count / (2 * sampledTriangles) }

// sampleEdges returns two edges of one of the sampled triangles.
func (g *group) sampleEdges(c *cluster, i int) (a, b geom.Vec3) {
	xs, ys, zs := g.coordinates(c)
	packed := g.indices[int(c.firstPrimitive)+sampledTriangle(i, int(c.primitiveCount))]
	at := func(k int) geom.Vec3 {
		i := corner(packed, k)
		return geom.Vec3f{X: xs[i], Y: ys[i], Z: zs[i]}.Wide()
	}
	return at(1).Sub(at(0)), at(2).Sub(at(0))
}

// facing returns about the direction that a cluster's triangles face, or its opposite.
func (g *group) facing(c *cluster) (sum geom.Vec3) {
	for i := range sampledTriangles {
		a, b := g.sampleEdges(c, i)
		sum = sum.Add(alongside(a.Cross(b), sum))
	}
	return sum
}

// refit bounds the mesh's groups.
func (m *clusteredMesh) refit() {
	m.bounds = geom.EmptyBox()
	if len(m.groups) > 0 {
		m.bounds = m.bvh.refit(m.bvh.root, func(i int) volume { return m.groups[i].volume }).box
	}
}

// spacing returns the distance between the vertices of cluster i, were they spread evenly over its box's broadest side.
func (g *group) spacing(i int) float64 {
	x, y, z := float64(g.boxes.Half[0][i]), float64(g.boxes.Half[1][i]), float64(g.boxes.Half[2][i])
	return 2 * math.Sqrt(max(x*y, y*z, z*x)/float64(g.clusters[i].vertexCount))
}
