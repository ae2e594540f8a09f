package rasterizer

import (
	"slices"

	"example.com/termrast/internal/srgb"
	"example.com/termrast/rasterizer/internal/kernel"
	"example.com/termrast/scene"
)

// A triangle's attributes lie in up to three sets of eight.
const (
	// mainSet holds the normal and 1/w, and then the first texture coordinates or, for wires, the edges.
	mainSet = iota
	// extraSet holds the vertex colour and the second texture coordinates.
	extraSet
	// axisSet holds a normal map's axes.
	axisSet
	sets

	// The places in a set.
	inverseW = 3
	uvLanes  = 4
)

// trianglePlanes holds the planes of each of a tile's winners.
type trianglePlanes struct {
	sets [sets][]kernel.Planes
	// only is the look of all of them, or nil if looks holds each one's.
	only      *material
	materials []*material
}

// attributeStaging holds triangles of one actor on their way to records.
type attributeStaging struct {
	corners kernel.Corners
	sets    [sets][kernel.Lanes]kernel.Attribute
	// vertices holds the index in the mesh of each corner.
	vertices [3][kernel.MaxPrepared]uint32
}

// attributeSet says which attributes shading a look takes in this frame.
type attributeSet struct {
	maps                *textureMaps
	lit, normals, wires bool
	colors              bool
}

var noMaps textureMaps

func (f *frame) attributesOf(l *material) attributeSet {
	switch {
	case f.opt.Mode == Wire:
		return attributeSet{maps: &noMaps, lit: true, normals: true, wires: true}
	case f.opt.Shading == Normals:
		return attributeSet{maps: &noMaps, normals: true}
	}
	lit := f.opt.Shading != Unlit && !l.unlit
	if f.opt.NoTextures {
		return attributeSet{maps: &noMaps, lit: lit, normals: lit, colors: l.colored}
	}
	return attributeSet{maps: &l.maps, lit: lit, normals: lit, colors: l.colored}
}

func (n *attributeSet) uses(set int) bool {
	return set == mainSet || set == extraSet && (n.colors || n.maps.reads[1]) || set == axisSet && n.lit && n.maps.normal != nil
}

// planes returns how many of a set's are in use.
func (n *attributeSet) planes(set int) int {
	switch {
	case n.wires:
		return kernel.Lanes
	case set == axisSet || n.maps.reads[set]:
		return uvLanes + 3
	}
	return uvLanes
}

// setupAttributes makes the winners' records, and reports whether there are any.
func (t *tile) setupAttributes() bool {
	if len(t.clusters) == 0 {
		return false
	}
	r := &t.planes
	r.only, r.materials = t.clusters[0].instance.mesh.material, append(r.materials[:0], nil)
	if slices.ContainsFunc(t.clusters, func(v clusterRef) bool { return v.instance.mesh.material != r.only }) {
		r.only = nil
		for _, v := range t.clusters {
			for len(r.materials) < v.end {
				r.materials = append(r.materials, v.instance.mesh.material)
			}
		}
	}
	first := 1
	for clusters := t.clusters; len(clusters) > 0; {
		same := 1
		for same < len(clusters) && clusters[same].instance == clusters[0].instance {
			same++
		}
		t.setupInstance(clusters[:same], first)
		first, clusters = clusters[same-1].end, clusters[same:]
	}
	return true
}

// setupInstance makes the records of one actor's visits, from the given one on.
func (t *tile) setupInstance(clusters []clusterRef, record int) {
	a, f := clusters[0].instance, t.frame
	need := f.attributesOf(a.mesh.material)
	normals := f.view.Mul(a.source.World).Normals()
	normals = scaling(1 / stretch(normals)).Mul(normals)
	orientation := kernel.NormalTransform{Normals: basis(normals), UnitX: float32(1 / f.focalX), UnitY: float32(-1 / f.focalY), Outward: float32(a.facing.Back)}
	if need.lit {
		orientation.Lit = 1
	}
	staged, next := 0, record
	for i := range clusters {
		for v := &clusters[i]; next < v.end; {
			indices := t.visibleTriangles[next:min(v.end, next+kernel.MaxPrepared-staged)]
			t.staging.addCorners(v, indices, staged)
			staged, next = staged+len(indices), next+len(indices)
			if staged == kernel.MaxPrepared || next == clusters[len(clusters)-1].end {
				t.staging.fetch(a.source, &need, f.opt.Shading == Flat, staged)
				t.setupPlanes(next-staged, staged, a, &orientation, &need)
				staged = 0
			}
		}
	}
}

// addCorners stages the corners of a cluster's triangles, from the given lane on.
func (s *attributeStaging) addCorners(v *clusterRef, indices []uint32, lane int) {
	c := v.cluster()
	vertices := v.group.vertices[c.firstVertex:][:c.vertexCount]
	xs, ys, zs := v.group.coordinates(c)
	xs, ys, zs = xs[:len(vertices)], ys[:len(vertices)], zs[:len(vertices)]
	p := &s.corners.Position
	for j, packed := range indices {
		a, b, c, i := int(corner(packed, 0)), int(corner(packed, 1)), int(corner(packed, 2)), uint(lane+j)%kernel.MaxPrepared
		s.vertices[0][i], s.vertices[1][i], s.vertices[2][i] = vertices[a], vertices[b], vertices[c]
		p[0][0][i], p[0][1][i], p[0][2][i] = xs[a], xs[b], xs[c]
		p[1][0][i], p[1][1][i], p[1][2][i] = ys[a], ys[b], ys[c]
		p[2][0][i], p[2][1][i], p[2][2][i] = zs[a], zs[b], zs[c]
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
		if xs, ys, zs := &main[0][k], &main[1][k], &main[2][k]; need.normals && normals != nil {
			for i, index := range vertices {
				normal := &normals[index]
				xs[i], ys[i], zs[i] = normal.X, normal.Y, normal.Z
			}
		}
		for set, uvs := range &source.Mesh.UVs {
			if us, vs := &s.sets[set][uvLanes][k], &s.sets[set][uvLanes+1][k]; need.maps.reads[set] {
				for i, index := range vertices {
					us[i], vs[i] = uvs[index].U, uvs[index].V
				}
			}
		}
		for i := 0; need.colors && i < n; i++ {
			c := source.Mesh.Colors[vertices[i]]
			extra[0][k][i], extra[1][k][i], extra[2][k][i] = srgb.Decode(c.R), srgb.Decode(c.G), srgb.Decode(c.B)
			extra[3][k][i] = float32(c.A) / 255
		}
	}
}

// setupPlanes turns n staged triangles into records, from the given one on.
func (t *tile) setupPlanes(first, n int, a *instance, orientation *kernel.NormalTransform, need *attributeSet) {
	corners, columns := &t.staging.corners, &t.staging.sets
	spread := func(columns []kernel.Attribute) {
		for i := range columns {
			kernel.AttributePlanes(&columns[i], corners, n)
		}
	}
	kernel.BarycentricPlanes(corners, &a.view, &t.window, orientation, n)
	columns[mainSet][inverseW] = corners.Sum
	if need.normals {
		kernel.TransformNormals((*[3]kernel.Attribute)(columns[mainSet][:]), corners, &a.view, orientation, n)
		spread(columns[mainSet][:3])
	}
	if need.wires {
		kernel.EdgeDistances((*[4]kernel.Attribute)(columns[mainSet][uvLanes:]), corners, &a.view, n)
	}
	if need.colors {
		spread(columns[extraSet][:4])
	}
	if need.uses(axisSet) {
		kernel.Tangents((*[6]kernel.Attribute)(columns[axisSet][:]), (*[3]kernel.Attribute)(columns[need.maps.normal.uvSet][uvLanes:]), corners, n)
	}
	for set, read := range need.maps.reads {
		if uv := columns[set][uvLanes:]; read {
			kernel.TextureFootprint((*[3]kernel.Attribute)(uv), corners, n)
			spread(uv[:2])
		}
	}
	for set := range sets {
		if records := &t.planes.sets[set]; need.uses(set) {
			if short := len(t.visibleTriangles) + kernel.Lanes - len(*records); short > 0 {
				*records = append(*records, make([]kernel.Planes, short)...)
			}
			kernel.PackPlanes((*records)[first:], &columns[set], n)
		}
	}
}
