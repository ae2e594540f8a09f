package obj

import (
	"slices"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// faceNormal stands for a normal that is its face's own. A flat-shaded export gives each
// face one, and keeping them would make six times the vertices for the same picture.
const faceNormal = -1

// hasFaceNormal reports whether all corners name one normal, and the face is perpendicular to it.
func (m *model) hasFaceNormal(corners []corner) bool {
	index := corners[0][normal]
	unfit := func(c corner) bool { return c[normal] != index || int(c[position]) > len(m.positions) }
	if int(index) > len(m.normals) || slices.ContainsFunc(corners, unfit) {
		return false
	}
	at := func(i int) geom.Vec3f { return m.positions[corners[i][position]-1] }
	for i := 2; i < len(corners); i++ {
		if !assemble.IsFaceNormal(m.normals[index-1], at(0), at(i-1), at(i)) {
			return false
		}
	}
	return true
}

// shade is assemble.Shade, but leaves no normal at the vertices whose keys say faceNormal.
func shade(mesh *scene.Mesh, keys []attributes) {
	if !slices.ContainsFunc(keys, func(a attributes) bool { return a.normal != faceNormal }) {
		return
	}
	assemble.Shade(mesh)
	for v := 0; v < len(keys) && mesh.Normals != nil; v++ {
		if keys[v].normal == faceNormal {
			mesh.Normals[v] = geom.Vec3f{}
		}
	}
}
