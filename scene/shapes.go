package scene

import (
	"math"

	"example.com/termrast/geom"
)

// Cube returns a cube about the origin with edges of this length. Each face shows the whole of a texture.
func Cube(edge float64) *Mesh {
	m := &Mesh{}
	x, y, z := geom.X.Vec(), geom.Y.Vec(), geom.Z.Vec()
	for _, sign := range [...]float64{1, -1} {
		for _, face := range [...][2]geom.Vec3{{z, y}, {x, y}, {y, z.Scale(-sign)}} {
			normal, up := face[0].Scale(sign), face[1]
			m.addSurface(1, 1, func(u, v float64) (geom.Vec3, geom.Vec3) {
				return normal.Scale(0.5).Add(up.Cross(normal).Scale(u - 0.5)).Add(up.Scale(0.5 - v)).Scale(edge), normal
			})
		}
	}
	return m
}

// Sphere returns a sphere about the origin with its poles on Y, and segments faces round its equator.
func Sphere(radius float64, segments int) *Mesh {
	return Surface(max(segments, 3), max(segments/2, 2), func(u, v float64) (geom.Vec3, geom.Vec3) {
		across, height := sincosTurns(v / 2)
		x, z := sincosTurns(u + 0.5)
		normal := geom.V(x*across, height, z*across)
		return normal.Scale(radius), normal
	})
}

// Torus returns a tube of radius tube, bent into a ring of radius ring about Y, with segments faces along it.
func Torus(ring, tube float64, segments int) *Mesh {
	return Surface(max(segments, 3), max(segments/2, 3), func(u, v float64) (geom.Vec3, geom.Vec3) {
		across, height := sincosTurns(v)
		x, z := sincosTurns(u + 0.5)
		normal := geom.V(x*across, height, z*across)
		return geom.V(x, 0, z).Scale(ring).Add(normal.Scale(tube)), normal
	})
}

// sincosTurns is exact at half turns, so that seams and poles close.
func sincosTurns(turns float64) (sin, cos float64) {
	sin, cos = math.Sincos(2 * math.Pi * math.Mod(turns, 1))
	if math.Mod(turns, 0.5) == 0 {
		sin = 0
	}
	return sin, cos
}

// Surface returns a grid of faces on which at gives the position and normal for
// each texture coordinate from 0 to 1. Seen from outside, u runs right and v down.
// If at gives no normals, follow with [Mesh.Smooth].
func Surface(columns, rows int, at func(u, v float64) (position, normal geom.Vec3)) *Mesh {
	m := &Mesh{}
	m.addSurface(max(columns, 1), max(rows, 1), at)
	return m
}

func (m *Mesh) addSurface(columns, rows int, at func(u, v float64) (position, normal geom.Vec3)) {
	addTriangle := func(a, b, c int) bool {
		if p := m.Positions; p[a] == p[b] || p[b] == p[c] || p[c] == p[a] {
			return false
		}
		m.Indices = append(m.Indices, uint32(a), uint32(b), uint32(c))
		m.Diagonals = append(m.Diagonals, 0)
		return true
	}
	for row := range rows + 1 {
		for column := range columns + 1 {
			u, v := float64(column)/float64(columns), float64(row)/float64(rows)
			position, normal := at(u, v)
			m.Positions = append(m.Positions, position.Narrow())
			m.Normals = append(m.Normals, normal.Narrow())
			m.UVs[0] = append(m.UVs[0], UV{float32(u), float32(v)})
			if row > 0 && column > 0 {
				here := len(m.Positions) - 1
				above := here - columns - 1
				lower := addTriangle(above-1, here-1, here)
				upper := addTriangle(above-1, here, above)
				if lower && upper {
					copy(m.Diagonals[len(m.Diagonals)-2:], []uint8{1 << 2, 1 << 0})
				}
			}
		}
	}
}
