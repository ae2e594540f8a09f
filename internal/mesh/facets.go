package mesh

import (
	"math"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/parallel"
)

// surfaceKind is what kind of surface a mesh seems to be.
type surfaceKind uint8

const (
	ordinary surfaceKind = iota
	machined             // it has flat polygons, cut into triangles
	scanned              // it has only small triangles, each in a plane of its own
)

// coplanarCos is the least cosine between faces that lie in one plane, about 0.1°.
const coplanarCos = 1 - 1.5e-6

// surfaceKind judges by a sample of faces. Exporters write the triangles of a polygon one after another.
func (m Triangles) surfaceKind() surfaceKind {
	const most = 512
	samples, flat, longest, box := min(m.Count()-1, most), 0, 0.0, geom.EmptyBox()
	for i := range samples {
		face := i
		if samples == most { // golden steps fall in with no pattern of the mesh
			face = int(math.Mod(float64(i)*math.Phi, 1) * float64(m.Count()-1))
		}
		a, b, c := m.Corners(face)
		if trustedNormal(a, b, c).Wide().Dot(trustedNormal(m.Corners(face+1)).Wide()) > coplanarCos {
			flat++
		}
		longest, box = max(longest, b.Sub(a).Len(), c.Sub(a).Len()), box.With(a)
	}
	switch {
	case 10*flat > samples && samples > 0:
		return machined
	case samples == most && 16*longest < box.Size().Len():
		return scanned
	}
	return ordinary
}

// maxFaceted is the most faces in which Smooth looks for facets. More are too small on screen to repay the time.
const maxFaceted = 1 << 17

// facet describes the flat polygon that a face is part of.
type facet struct {
	area  float64
	faces int
}

// facets returns the facet of each face.
func (m Triangles) facets(welded []uint32) []facet {
	twins := NewHalfEdges(welded, len(m.Positions)).Twins
	facets, normals, sets := make([]facet, m.Count()), make([]geom.Vec3, m.Count()), UnionFind{}.Reset(m.Count())
	const span = parallel.Grain / 8
	// join joins a face to its coplanar neighbours from one face up to another.
	join := func(face, from, to int) {
		for _, twin := range twins[3*face : 3*face+3] {
			if twin-uint32(3*from) < uint32(3*(to-from)) && math.Abs(normals[face].Dot(normals[twin/3])) > coplanarCos {
				sets.Union(uint32(face), twin/3, false)
			}
		}
	}
	// Spans join their own faces at the same time, and leave the edges between spans for later.
	parallel.Spans(len(facets), span, func(from, to int) {
		grow.Commit(facets[from:to])
		grow.Commit(normals[from:to])
		for face := from; face < to; face++ {
			a, b, c := m.Corners(face)
			normal := b.Sub(a).Cross(c.Sub(a))
			facets[face], normals[face] = facet{normal.Len() / 2, 1}, normal.Unit()
			join(face, from, face)
		}
	})
	for face := span; face < len(facets); face++ {
		join(face, 0, face-face%span)
	}
	for face, part := range facets {
		if root, _ := sets.Find(uint32(face)); root != uint32(face) {
			facets[root] = facet{facets[root].area + part.area, facets[root].faces + 1}
		}
	}
	for face, link := range sets { // a parent comes before its children
		facets[face] = facets[link>>1]
	}
	return facets
}

// weight returns the weight of a facet beside the largest of its fan. Those of about one
// size weigh the same, as on a cylinder; a fillet weighs next to nothing beside a broad flat.
func (f facet) weight(largest float64) float64 {
	share := min(3*f.area/largest, 1)
	return share * share
}
