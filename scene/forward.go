package scene

import (
	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh"
)

// Welder is [mesh.Welder] for a Mesh.
type Welder struct{ mesh.Welder }

// WeldBatch is [mesh.WeldBatch].
type WeldBatch = mesh.WeldBatch

// Mesh returns the triangles, and empties the welder.
func (w *Welder) Mesh() *Mesh {
	t := w.Triangles()
	return &Mesh{Positions: t.Positions, Indices: t.Indices}
}

// MeanNormals is [mesh.Triangles.MeanNormals].
func (m *Mesh) MeanNormals(leaders []uint32) []geom.Vec3f { return m.triangles().MeanNormals(leaders) }

// Creases is [mesh.Triangles.Creases].
func (m *Mesh) Creases(degrees float64) []uint8 {
	if m.Kind != Triangles {
		return nil
	}
	return m.triangles().Creases(degrees)
}
