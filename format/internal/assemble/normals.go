package assemble

import (
	"math"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// Shade sees to it that a triangle mesh has normals. It keeps the file's own,
// replaces those that have no direction, and makes smooth ones with creases
// kept if there are none.
func Shade(m *scene.Mesh) {
	usable := func(n geom.Vec3f) bool { return n != geom.Vec3f{} && n.Finite() }
	switch {
	case m.Kind != scene.Triangles:
		if !slices.ContainsFunc(m.Normals, usable) {
			m.Normals = nil
		}
	case !slices.ContainsFunc(m.Normals, usable):
		m.Normals = nil
		m.Smooth(scene.CreaseDegrees)
	case slices.ContainsFunc(m.Normals, func(n geom.Vec3f) bool { return !usable(n) }):
		own := m.Normals
		m.Normals = MeanNormals(m, len(own), func(v uint32) uint32 { return v })
		for v, n := range own {
			if usable(n) {
				m.Normals[v] = n
			}
		}
	}
}

// MeanNormals returns for each vertex the mean normal of the triangles that
// touch any vertex of its class. Classes run from 0 up to classes.
func MeanNormals(m *scene.Mesh, classes int, class func(vertex uint32) uint32) []geom.Vec3f {
	sums := make([]geom.Vec3f, classes)
	for corners := range slices.Chunk(m.Indices, 3) {
		a, b, c := m.Positions[corners[0]].Wide(), m.Positions[corners[1]].Wide(), m.Positions[corners[2]].Wide()
		edges := [3]geom.Vec3{b.Sub(a).Unit(), c.Sub(b).Unit(), a.Sub(c).Unit()}
		normal := edges[0].Cross(edges[1]).Unit()
		if !normal.Finite() {
			continue
		}
		for i, v := range corners {
			// The weight is the angle, so that it does not matter how a polygon was cut.
			weight := math.Acos(max(-1, min(1, -edges[i].Dot(edges[(i+2)%3]))))
			sum := &sums[class(v)]
			*sum = sum.Add(normal.Scale(weight).Narrow())
		}
	}
	normals := make([]geom.Vec3f, len(m.Positions))
	for v := range normals {
		normals[v] = sums[class(uint32(v))].Unit()
	}
	return normals
}
