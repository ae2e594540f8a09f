package rasterizer

import (
	"math"
	"slices"
	"unsafe"

	"example.com/termrast/geom"
	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/mesh"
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

// group is up to kernel.MaxBoxes clusters. What drawing it reads comes first.
type group struct {
	boxes kernel.Boxes // of the clusters
	// clusters lies in storage, or in that of the group that this is a deformed copy of.
	clusters []cluster
	// words holds what drawing each cluster reads, in one run: its own copy of its vertices, as all X, all Y and all Z, and an
	// index word for each line or triangle. That has the corners, as indices into the cluster, in its low three bytes, and its own
	// number, from firstNumber on, in the high one. Spare words follow the last cluster. The fine levels of a large cloud have no words.
	words []uint32
	// vertices and primitives hold indices into the mesh.
	vertices, primitives []uint32
	// welded is whether a cluster holds a position once, though the mesh has several vertices there.
	welded bool
	// bundles has a bit for each cluster that is one (bundles.go).
	bundles uint32
	// unitArea is how many samples its box holds when that of a cluster holds one, on average over the clusters and all views.
	unitArea float32
	storage  [kernel.MaxBoxes]cluster
	// splats holds the rows of each cluster's splats, if its points are such, and then a spare
	// vector. centers then bounds their centres, and boxes all that they reach.
	splats  []uint32
	centers *kernel.Boxes
	volume  volume
	_       [16]byte // aligns the next group for vectors
}

// prefetch starts loading the group, as far as the storage that most groups use. On a dense mesh each cache line counts.
func (g *group) prefetch() { prefetch((*[24*cacheLine - 4]byte)(unsafe.Pointer(g))) }

// cluster is a range of a group's vertices and of its primitives.
type cluster struct {
	firstVertex, vertexCount, firstPrimitive, primitiveCount uint16
}

// clusterRef is a cluster of an instance, as a tile sees it.
type clusterRef struct {
	instance *instance
	group    *group
	// cluster is a copy, since the group may have left the cache when it is next needed.
	cluster
	// bounds is in the tile's samples.
	bounds screenBounds
	index  uint8
	// clip is whether any of its vertices may need clipping.
	clip bool
}

// set stores field by field. A literal would be built in words and copied in vectors, which stalls.
func (v *clusterRef) set(in *instance, g *group, index uint8, bounds screenBounds, clip bool) {
	v.instance, v.group, v.cluster, v.bounds, v.index, v.clip = in, g, g.clusters[index], bounds, index, clip
}

// words returns the cluster's share of its group's.
func (v *clusterRef) words() []uint32 { return v.group.words[v.firstWord():][:v.wordCount()] }

// indices returns the cluster's index words. Points have none.
func (v *clusterRef) indices() []uint32 {
	if v.primitiveCount == 0 {
		return nil
	}
	return v.group.indices(&v.cluster)[:v.primitiveCount]
}

// position returns the place of one of the cluster's vertices, less its mesh's origin.
func (v *clusterRef) position(vertex uint8) (x, y, z float32) {
	xs, ys, zs := v.group.coordinates(&v.cluster)
	return xs[vertex], ys[vertex], zs[vertex]
}

// vertex returns the index in its mesh of one of the cluster's vertices, or of one at the same position if that is welded.
func (v *clusterRef) vertex(vertex uint8) uint32 {
	return v.group.vertices[v.firstVertex+uint16(vertex)]
}

// primitive returns the index in its mesh of the triangle or line that has these packed indices.
func (v *clusterRef) primitive(packed uint32) uint32 {
	return v.group.primitives[uint32(v.firstPrimitive)+numberOf(packed)]
}

// corner returns the index in its cluster of corner k of a primitive with these packed indices.
func corner(packed uint32, k int) uint8 { return uint8(packed >> (8 * k)) }

// column points to a value for each of a cluster's vertices.
type column[T float32 | uint32] struct{ first *T }

// columnsOf returns the X, Y and Z of a cluster, given its first word.
func columnsOf(word *uint32, vertices int) (xs, ys, zs column[float32]) {
	at := func(i int) column[float32] { return column[float32]{(*float32)(unsafe.Add(unsafe.Pointer(word), 4*i))} }
	return at(0), at(vertices), at(2 * vertices)
}

// at returns the values at a triangle's corners. Those are always in the cluster, so it checks no bounds.
func (c column[T]) at(packed uint32) (a, b, d T) {
	all := unsafe.Pointer(c.first)
	return *(*T)(unsafe.Add(all, packed<<2&0x3fc)), *(*T)(unsafe.Add(all, packed>>6&0x3fc)), *(*T)(unsafe.Add(all, packed>>14&0x3fc))
}

// firstNumber is the high byte of a cluster's first index word. Kernels read on past its positions into those words,
// which with a lower one would be subnormal as floats, and slow to compute with.
const firstNumber = 64

// numberOf returns the index in its cluster of a primitive with these packed indices.
func numberOf(packed uint32) uint32 { return packed>>24 - firstNumber }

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
		moving.groups[i].words = slices.Clone(m.groups[i].words)
		moving.groups[i].centers = nil
	}
	return &moving
}

// firstWord returns where a cluster begins in its group's words.
func (c *cluster) firstWord() int { return 3*int(c.firstVertex) + int(c.firstPrimitive) }

// wordCount returns how many of them it has.
func (c *cluster) wordCount() int { return 3*int(c.vertexCount) + int(c.primitiveCount) }

// positions returns a cluster's, as kernel.Project takes them. The slice runs on past them.
func (g *group) positions(c *cluster) []float32 {
	words := g.words[c.firstWord():]
	return unsafe.Slice((*float32)(unsafe.Pointer(&words[0])), len(words)) // grow.As would cost a small frame 1%
}

// indices returns a cluster's index words. The slice runs on past them.
func (g *group) indices(c *cluster) []uint32 { return g.words[c.firstWord()+3*int(c.vertexCount):] }

// coordinates returns a cluster's positions. The slices run on past its last vertex.
func (g *group) coordinates(c *cluster) (xs, ys, zs []float32) {
	xs = g.positions(c)
	return xs, xs[c.vertexCount:], xs[2*c.vertexCount:]
}

// prefetch starts loading a value into the cache.
func prefetch[T any](value *T) {
	kernel.Prefetch(unsafe.Slice((*uint32)(unsafe.Pointer(value)), unsafe.Sizeof(*value)/4))
}

// prefetch starts loading what drawing the cluster reads.
func (v *clusterRef) prefetch() {
	if v.group.words == nil {
		kernel.Prefetch(v.group.vertices[v.firstVertex:][:v.vertexCount])
	} else {
		kernel.Prefetch(v.words())
	}
}

// refit copies the group's vertices from its mesh's, and bounds them. Only triangles get slabs.
func (g *group) refit(positions []geom.Vec3f, origin geom.Vec3f, slabs bool) {
	var volumes [kernel.MaxBoxes]volume
	g.bundles = 0
	surfaces := 0.0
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
		surfaces += mesh.BoxArea(v.box)
		if slabs && g.isBundle(c, v.box.Size()) {
			g.bundles |= 1 << i
		}
	}
	g.volume = storeVolumes(&g.boxes, volumes[:len(g.clusters)])
	g.unitArea = float32(float64(len(g.clusters)) * mesh.BoxArea(g.volume.box) / surfaces)
}

// A cluster's shape is judged from a few of its triangles.
const sampledTriangles = 4

func sampledTriangle(i, count int) int { return (2*i + 1) * count / (2 * sampledTriangles) }

// sampleEdges returns two edges of one of the sampled triangles.
func (g *group) sampleEdges(c *cluster, i int) (a, b geom.Vec3) {
	xs, ys, zs := g.coordinates(c)
	packed := g.indices(c)[sampledTriangle(i, int(c.primitiveCount))]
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
