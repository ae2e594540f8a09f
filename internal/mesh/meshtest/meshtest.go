// Package meshtest makes solids whose measures arithmetic gives, for tests.
package meshtest

import (
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh"
	"example.com/termrast/scene"
)

// Box returns the box between two corners.
func Box(x0, y0, z0, x1, y1, z1 float64) *scene.Mesh {
	low, high := geom.V(x0, y0, z0), geom.V(x1, y1, z1)
	return Moved(scene.Cube(1), geom.Compose(low.Lerp(high, 0.5), geom.Quat{}, high.Sub(low)))
}

// Moved returns the triangles of m after a transform.
func Moved(m *scene.Mesh, by geom.Matrix) *scene.Mesh {
	return &scene.Mesh{Positions: mesh.Transformed(m.Positions, by), Indices: m.Indices}
}

// Inverted returns the triangles of m, facing the other way.
func Inverted(m *scene.Mesh) *scene.Mesh {
	indices := slices.Clone(m.Indices)
	slices.Reverse(indices)
	return &scene.Mesh{Positions: m.Positions, Indices: indices}
}

// Pose returns the pose of one node that holds the meshes.
func Pose(meshes ...*scene.Mesh) *scene.Pose { return scene.NewPose(scene.New(meshes...)) }
