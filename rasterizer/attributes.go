package rasterizer

// Attribute set-up runs after the fill, and only for triangles that gained a sample. It fetches their corners
// from the mesh, a run of one instance at a time, and turns each attribute that the material needs into a plane.

import (
	"image/color"

	"example.com/termrast/geom"
	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/srgb"
	"example.com/termrast/scene"
)

// A triangle's attributes lie in up to four sets of eight.
const (
	// mainSet holds the normal and 1/w, and then the first texture coordinates.
	mainSet = iota
	// extraSet holds the vertex colour and the second texture coordinates.
	extraSet
	// axisSet holds a normal map's axes.
	axisSet
	// shaderSet holds, for a Shader, the barycentric weights of the second and third corner, and the normal in view space.
	shaderSet
	sets

	// The places in a set.
	inverseW     = 3
	uvLanes      = 4
	shaderNormal = 2
)

// attributeStaging holds triangles of one instance on their way to attribute planes.
type attributeStaging struct {
	corners kernel.Corners
	sets    [sets][kernel.Lanes]kernel.Attribute
	// vertices holds the index in the mesh of each corner.
	vertices [3][kernel.MaxPrepared]uint32
	// hasAll is whether sets still holds the planes of all visible triangles.
	hasAll bool
}

// columns returns the planes of a set for all visible triangles, or nil if they are not all at hand.
func (s *attributeStaging) columns(set int) *[kernel.Lanes]kernel.Attribute {
	if s.hasAll {
		return &s.sets[set]
	}
	return nil
}

// attributeSet says which attributes shading a material takes in this frame.
type attributeSet struct {
	maps            *textureMaps
	lit, normals    bool
	colors, weights bool
}

var noMaps textureMaps

func (f *frame) attributesOf(m *material) attributeSet {
	if f.opt.Shading == Normals {
		return attributeSet{maps: &noMaps, normals: true}
	}
	lit := f.opt.Shading != Unlit && !m.unlit
	need := attributeSet{maps: &m.maps, lit: lit, normals: lit, colors: m.colored, weights: f.opt.Shader != nil}
	if f.opt.NoTextures {
		need.maps = &noMaps
	}
	return need
}

func (s *attributeSet) uses(set int) bool {
	switch set {
	case extraSet:
		return s.colors || s.maps.reads[1]
	case axisSet:
		return s.lit && s.maps.tangentSpace() != nil
	case shaderSet:
		return s.weights
	}
	return true
}

// planes returns how many of a set's are in use.
func (s *attributeSet) planes(set int) int {
	if set >= axisSet || s.maps.reads[set] {
		return uvLanes + 3
	}
	return uvLanes
}

// cachedClusters is about how many clusters pass through the cache before the first is evicted.
const cachedClusters = 128

// setupEarly makes the planes that are missing if the cluster of the first is about to leave the cache, and the frame will need them.
func (t *tile) setupEarly() {
	if t.prepared == len(t.visible) || len(t.clusters)-int(t.visible[t.prepared].cluster) <= cachedClusters {
		return
	}
	if f := t.frame; !f.depthOnly && f.opt.Mode != Wire {
		t.setupAttributes()
	}
}

// setupAttributes makes the planes of the visible triangles that have none yet, and reports whether any are visible.
func (t *tile) setupAttributes() bool {
	for t.prepared < len(t.visible) {
		if t.spend(kernel.MaxPrepared) {
			return false
		}
		first, end := t.prepared, t.prepared+1
		in := t.clusters[t.visible[first].cluster].instance
		for end < len(t.visible) && t.clusters[t.visible[end].cluster].instance == in {
			end++
		}
		t.queues.assign(in, first, end)
		t.setupInstance(in, first, end)
		t.prepared = end
	}
	return len(t.visible) > 1
}

// setupInstance makes the planes of a range of the visible triangles, which are of one instance.
func (t *tile) setupInstance(in *instance, first, end int) {
	f := t.frame
	need := f.attributesOf(in.mesh.material)
	normals := f.view.Mul(in.source.World).Normals()
	transform := kernel.NormalTransform{
		Normals: basis(scaling(1 / stretch(normals)).Mul(normals)),
		UnitX:   float32(1 / f.focalX), UnitY: float32(-1 / f.focalY), Outward: float32(in.facing.Back),
	}
	if need.lit {
		transform.Flip, transform.Lean = 1, f.lights.lean
	}
	for ; first < end; first += kernel.MaxPrepared {
		n := min(end-first, kernel.MaxPrepared)
		welded := t.staging.setCorners(t.visible[first:][:n], t.clusters)
		if welded {
			t.staging.unweld(t.visible[first:][:n], t.clusters, in.mesh.source.Indices)
		}
		t.staging.fetch(in.source, &need, f.opt.Shading == Flat, n)
		t.setupPlanes(first, n, in, &transform, &need)
		t.staging.hasAll = first == 1
	}
}

// setCorners stages the positions of triangles, and the indices of their corners in the mesh. It leaves the
// indices to unweld, and says so, if any cluster is welded, since its own may be those of other vertices.
func (s *attributeStaging) setCorners(triangles []triangleRef, clusters []clusterRef) (welded bool) {
	for j, triangle := range triangles {
		v, p, i := &clusters[triangle.cluster], &s.corners.Position, uint(j)%kernel.MaxPrepared
		xs, ys, zs := columnsOf(&v.group.words[v.firstWord()], int(v.vertexCount))
		p[0][0][i], p[0][1][i], p[0][2][i] = xs.at(triangle.indices)
		p[1][0][i], p[1][1][i], p[1][2][i] = ys.at(triangle.indices)
		p[2][0][i], p[2][1][i], p[2][2][i] = zs.at(triangle.indices)
		welded = welded || v.group.welded
	}
	if welded {
		return true
	}
	// The indices are not in the cache. A loop of their own lets more of the misses overlap.
	for j, triangle := range triangles {
		v, i := &clusters[triangle.cluster], uint(j)%kernel.MaxPrepared
		s.vertices[0][i], s.vertices[1][i], s.vertices[2][i] = column[uint32]{&v.group.vertices[v.firstVertex]}.at(triangle.indices)
	}
	return false
}

// unweld stages the mesh's own indices for the corners, whose attributes may differ from those of a cluster's vertices.
func (s *attributeStaging) unweld(triangles []triangleRef, clusters []clusterRef, indices []uint32) {
	for i, triangle := range triangles {
		s.vertices[0][i] = clusters[triangle.cluster].primitive(triangle.indices)
	}
	for i, primitive := range s.vertices[0][:len(triangles)] {
		corners := indices[3*int(primitive):][:3]
		s.vertices[0][i], s.vertices[1][i], s.vertices[2][i] = corners[0], corners[1], corners[2]
	}
}

// fetch copies the attributes at the corners of the first n triangles. Its tight loops let cache misses overlap.
func (s *attributeStaging) fetch(source *scene.Instance, need *attributeSet, flat bool, n int) {
	main, extra, normals := &s.sets[mainSet], &s.sets[extraSet], source.Normals
	if flat || len(normals) == 0 {
		clear(main[:3])
		normals = nil
	}
	for k := range 3 {
		vertices := s.vertices[k][:n]
		if (need.normals || need.weights) && normals != nil {
			kernel.Gather(main[0][k][:], main[1][k][:], main[2][k][:], normals, vertices, geom.Vec3f{})
		}
		for set, uvs := range &source.Mesh.UVs {
			if us, vs := &s.sets[set][uvLanes][k], &s.sets[set][uvLanes+1][k]; need.maps.reads[set] {
				for i, index := range vertices {
					us[i], vs[i] = uvs[index].U, uvs[index].V
				}
			}
		}
		if !need.colors {
			continue
		}
		var colors [kernel.MaxPrepared]color.NRGBA
		for i, index := range vertices {
			colors[i] = source.Mesh.Colors[index]
		}
		red, green, blue, alpha := &extra[0][k], &extra[1][k], &extra[2][k], &extra[3][k]
		for i, c := range colors[:n] {
			red[i], green[i], blue[i], alpha[i] = srgb.Decode(c.R), srgb.Decode(c.G), srgb.Decode(c.B), float32(c.A)/255
		}
	}
}

// fetchTangents copies the stored tangents at the corners of the first n triangles, and makes their bitangents.
func (s *attributeStaging) fetchTangents(source *scene.Instance, n int) {
	axes := &s.sets[axisSet]
	for k := range 3 {
		for i, index := range s.vertices[k][:n] {
			right := source.Tangents[index].Direction
			top := source.Normals[index].Cross(right).Scale(source.Tangents[index].Sign)
			axes[0][k][i], axes[1][k][i], axes[2][k][i] = right.X, right.Y, right.Z
			axes[3][k][i], axes[4][k][i], axes[5][k][i] = top.X, top.Y, top.Z
		}
	}
}

// setupPlanes turns n staged triangles into attribute planes, from the given one on.
func (t *tile) setupPlanes(first, n int, in *instance, transform *kernel.NormalTransform, need *attributeSet) {
	corners, attributes := &t.staging.corners, &t.staging.sets
	spread := func(attributes []kernel.Attribute) {
		for i := range attributes {
			kernel.AttributePlanes(&attributes[i], corners, n)
		}
	}
	kernel.BarycentricPlanes(corners, &in.view, &t.window, transform, n)
	attributes[mainSet][inverseW] = corners.Sum
	if own := &attributes[shaderSet]; need.weights {
		own[0], own[1] = corners.Second, corners.Third
		normals, straight := (*[3]kernel.Attribute)(own[shaderNormal:]), *transform
		*normals, straight.Flip, straight.Lean = [3]kernel.Attribute(attributes[mainSet][:]), 1, 0
		kernel.TransformNormals(normals, corners, &in.view, &straight, n)
		spread(normals[:])
	}
	if need.normals {
		kernel.TransformNormals((*[3]kernel.Attribute)(attributes[mainSet][:]), corners, &in.view, transform, n)
		spread(attributes[mainSet][:3])
	}
	if need.colors {
		spread(attributes[extraSet][:4])
	}
	if axes := attributes[axisSet][:6]; need.uses(axisSet) && len(in.source.Tangents) > 0 && len(in.source.Normals) > 0 {
		t.staging.fetchTangents(in.source, n)
		world := t.frame.view.Mul(in.source.World)
		toView := basis(scaling(1 / stretch(world)).Mul(world))
		kernel.TransformAxis((*[3]kernel.Attribute)(axes), corners, &toView, n)
		kernel.TransformAxis((*[3]kernel.Attribute)(axes[3:]), corners, &toView, n)
		spread(axes)
	} else if need.uses(axisSet) {
		uv := (*[3]kernel.Attribute)(attributes[need.maps.tangentSpace().uvSet][uvLanes:])
		kernel.Tangents((*[6]kernel.Attribute)(axes), uv, corners, n)
	}
	for set, read := range need.maps.reads {
		if uv := attributes[set][uvLanes:]; read {
			footprint := kernel.TextureFootprint((*[3]kernel.Attribute)(uv), corners, &in.view.Projection, n)
			t.batch.footprints[set] = max(t.batch.footprints[set], footprint)
			spread(uv[:2])
		}
	}
	for set := range sets {
		if !need.uses(set) {
			continue
		}
		planes := &t.planes[set]
		if short := len(t.visible) + kernel.Widest - len(*planes); short > 0 {
			*planes = append(*planes, make([]kernel.Planes, short)...)
		}
		kernel.PackPlanes((*planes)[first:], &attributes[set], n)
	}
}
