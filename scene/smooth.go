package scene

import "example.com/termrast/geom"

// CreaseDegrees is the usual angle between faces above which their edge is a crease.
const CreaseDegrees = 40

// Smooth replaces the normals of a triangle mesh. Faces that meet at one
// position share a normal there, even across a texture seam.
func (m *Mesh) Smooth(creaseDegrees float64) {
	if m.Kind != Triangles {
		return
	}
	firsts, sums := firstAtPosition(m.Positions), make([]geom.Vec3f, len(m.Positions))
	for i := 0; i < len(m.Indices); i += 3 {
		a, b, c := triangle(m.Positions, m.Indices, i)
		normal := b.Sub(a).Cross(c.Sub(a)).Unit().Narrow()
		for _, v := range m.Indices[i : i+3] {
			sums[firsts[v]] = sums[firsts[v]].Add(normal)
		}
	}
	m.Normals = gather(sums, firsts)
}
