package scene

// Creases is [mesh.Triangles.Creases].
func (m *Mesh) Creases(degrees float64) []uint8 {
	if m.Kind != Triangles {
		return nil
	}
	return m.triangles().Creases(degrees)
}
