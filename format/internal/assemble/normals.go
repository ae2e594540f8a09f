package assemble

import (
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh"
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
		m.Normals = mesh.Triangles{Positions: m.Positions, Indices: m.Indices}.MeanNormals(nil)
		for v, n := range own {
			if usable(n) {
				m.Normals[v] = n
			}
		}
	}
}

// IsFaceNormal reports whether a normal is within 2° of a triangle's own, so that flat shading may stand in for it.
func IsFaceNormal(normal, a, b, c geom.Vec3f) bool {
	const leastCos = 0.9995
	given, own := normal.Wide(), b.Wide().Sub(a.Wide()).Cross(c.Wide().Sub(a.Wide()))
	dot := own.Dot(given)
	return dot > 0 && dot*dot > leastCos*leastCos*own.Dot(own)*given.Dot(given)
}
