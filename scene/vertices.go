package scene

import "example.com/termrast/geom"

// Select returns a copy of m that has only the listed vertices, in that order. It leaves
// the indices, and the attributes of faces, as they are.
func (m *Mesh) Select(vertices []uint32) *Mesh {
	part := *m
	part.keep(OnVertices, 0, vertices)
	return &part
}

// MeanNormals returns for each vertex the mean normal of its triangles, at whatever angle they
// meet. If leaders is not nil, it names for each vertex one at its position, and vertices
// with one leader share their triangles.
func (m *Mesh) MeanNormals(leaders []uint32) []geom.Vec3f {
	if leaders == nil {
		return meanNormals(m.Positions, m.Indices)
	}
	return gather(meanNormals(m.Positions, gather(leaders, m.Indices)), leaders)
}
