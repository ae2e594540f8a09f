package gltf

import (
	"math"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

func vector[T float32 | float64](n []T) geom.Vec3 {
	return geom.V(float64(n[0]), float64(n[1]), float64(n[2]))
}

// rotation returns a quaternion at length 1, which rounding in the file may have cost it.
func rotation[T float32 | float64](n []T) geom.Quat {
	return geom.Quat{X: float64(n[0]), Y: float64(n[1]), Z: float64(n[2]), W: float64(n[3])}.Unit()
}

// matrix reads four columns of four numbers.
func matrix[T float32 | float64](n []T) geom.Matrix {
	return geom.FromColumns(vector(n), vector(n[4:]), vector(n[8:]), vector(n[12:]))
}

// hasMatrix overlooks the identity, which some exporters write beside the parts.
func (n *node) hasMatrix() bool { return n.Matrix != nil && matrix(n.Matrix[:]) != geom.Identity() }

func (n *node) transform() geom.Matrix {
	if n.hasMatrix() {
		return matrix(n.Matrix[:])
	}
	p := n.parts()
	return geom.Compose(p.Translation, p.Rotation, p.Scale)
}

func (n *node) parts() scene.Parts {
	if n.hasMatrix() {
		return decompose(matrix(n.Matrix[:]))
	}
	scale := or(n.Scale, [3]float64{1, 1, 1})
	return scene.Parts{Translation: vector(n.Translation[:]), Rotation: rotation(n.Rotation[:]), Scale: vector(scale[:])}
}

// decompose serves nodes that have a matrix and are animated: glTF forbids that, and exporters do it.
func decompose(m geom.Matrix) scene.Parts {
	mirror := math.Copysign(1, m.Det())
	x, y, z := m.Column(0).Unit().Scale(mirror), m.Column(1).Unit(), m.Column(2).Unit()
	// Each row is the quaternion times one of its own components. The largest is the most exact.
	rows := [4][4]float64{
		{1 + x.X - y.Y - z.Z, x.Y + y.X, z.X + x.Z, y.Z - z.Y},
		{x.Y + y.X, 1 - x.X + y.Y - z.Z, y.Z + z.Y, z.X - x.Z},
		{z.X + x.Z, y.Z + z.Y, 1 - x.X - y.Y + z.Z, x.Y - y.X},
		{y.Z - z.Y, z.X - x.Z, x.Y - y.X, 1 + x.X + y.Y + z.Z},
	}
	best := 0
	for i := range rows {
		if rows[i][i] > rows[best][best] {
			best = i
		}
	}
	scale := geom.V(mirror*m.Column(0).Len(), m.Column(1).Len(), m.Column(2).Len())
	return scene.Parts{Translation: m.Column(3), Rotation: rotation(rows[best][:]), Scale: scale}
}
