package scene

import (
	"slices"

	"example.com/termrast/geom"
)

// DropBroken removes the triangles, lines or points that have a vertex whose position
// is not finite, with such vertices, and returns how many it removed. Like
// [Mesh.Weld] and [Mesh.Smooth], it needs indices that are in range and attributes of
// the right length, and never writes to a slice that another mesh may share.
func (m *Mesh) DropBroken() int {
	if finiteVectors(m.Positions) {
		return 0
	}
	m.indexSoup()
	before := m.Count()
	var whole []uint32
	for face := range before {
		if !m.broken(face) {
			whole = append(whole, uint32(face))
		}
	}
	*m = *m.SelectFaces(whole)
	return before - m.Count()
}

func (m *Mesh) broken(face int) bool {
	if m.Kind == Points {
		return !m.Positions[face].Finite()
	}
	corners := m.Indices[face*m.Kind.corners():][:m.Kind.corners()]
	return slices.ContainsFunc(corners, func(v uint32) bool { return !m.Positions[v].Finite() })
}

// SelectFaces returns a mesh of the listed triangles, lines or points of m, in
// that order, with the vertices that they use and every attribute of both.
func (m *Mesh) SelectFaces(faces []uint32) *Mesh {
	part := *m
	part.keep(OnFaces, 0, faces)
	if m.Kind == Points {
		part.keep(OnVertices, 0, faces)
		return &part
	}
	indices := column[uint32]{values: m.Indices, width: m.Kind.corners(), replace: func(kept []uint32) { part.Indices = kept }}
	indices.keep(0, faces)
	part.dropUnused()
	return &part
}

// indexSoup gives indices to triangles or lines that have none and so take their vertices in order.
func (m *Mesh) indexSoup() {
	if m.Kind != Points && len(m.Indices) == 0 {
		m.Indices = sequence(len(m.Positions) - len(m.Positions)%m.Kind.corners())
	}
}

// dropUnused removes the vertices that no primitive uses.
func (m *Mesh) dropUnused() {
	used, all := m.usedVertices()
	if all {
		return
	}
	indices := make([]uint32, len(m.Indices))
	if len(m.Indices) < len(m.Positions)/16 {
		for i, v := range m.Indices {
			place, _ := slices.BinarySearch(used, v)
			indices[i] = uint32(place)
		}
	} else {
		places := make([]uint32, len(m.Positions))
		for place, v := range used {
			places[v] = uint32(place)
		}
		gatherInto(indices, places, m.Indices)
	}
	m.Indices = indices
	m.keep(OnVertices, 0, used)
}

// shrink drops unused vertices if they would dominate the cost of working on m,
// as they do where many meshes share one slice of positions.
func (m *Mesh) shrink() {
	if len(m.Indices) < len(m.Positions) {
		m.dropUnused()
	}
}

// triangle returns the corners of the triangle whose first index is at first.
func triangle(positions []geom.Vec3f, indices []uint32, first int) (a, b, c geom.Vec3) {
	corners := indices[first : first+3]
	return positions[corners[0]].Wide(), positions[corners[1]].Wide(), positions[corners[2]].Wide()
}
