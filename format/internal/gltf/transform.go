package gltf

import (
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

func vector[T float32 | float64](n []T) geom.Vec3 {
	return geom.V(float64(n[0]), float64(n[1]), float64(n[2]))
}

// rotation returns a quaternion at length 1, which rounding in the file may have cost it.
func rotation[T float32 | float64](n []T) geom.Quat { return geom.QuatOf(n).Unit() }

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
	if n.hasMatrix() { // glTF forbids a matrix on a node that is animated, and exporters write one
		translation, rotation, scale := matrix(n.Matrix[:]).Decompose()
		return scene.Parts{Translation: translation, Rotation: rotation, Scale: scale}
	}
	scale := or(n.Scale, [3]float64{1, 1, 1})
	return scene.Parts{Translation: vector(n.Translation[:]), Rotation: rotation(n.Rotation[:]), Scale: vector(scale[:])}
}
