package assemble

import (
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
		m.Normals = m.MeanNormals(nil)
		for v, n := range own {
			if usable(n) {
				m.Normals[v] = n
			}
		}
	}
}
