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
	broken := func(v uint32) bool { return !m.Positions[v].Finite() }
	if m.Kind == Points {
		m.selectVertices(0, slices.DeleteFunc(sequence(len(m.Positions)), broken))
		return before - m.Count()
	}
	indices := make([]uint32, 0, len(m.Indices))
	for primitive := range slices.Chunk(m.Indices, m.Kind.corners()) {
		if !slices.ContainsFunc(primitive, broken) {
			indices = append(indices, primitive...)
		}
	}
	m.Indices = indices
	m.dropUnused()
	return before - m.Count()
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
	m.selectVertices(0, used)
}

// shrink drops unused vertices if they would dominate the cost of working on m,
// as they do where many meshes share one slice of positions.
func (m *Mesh) shrink() {
	if len(m.Indices) < len(m.Positions) {
		m.dropUnused()
	}
}

// selectVertices keeps the first vertices, and follows them with copies of the listed ones.
func (m *Mesh) selectVertices(first int, listed []uint32) {
	m.Positions, m.Normals, m.Colors = selection(m.Positions, first, listed), selection(m.Normals, first, listed), selection(m.Colors, first, listed)
	for i, uvs := range m.UVs {
		m.UVs[i] = selection(uvs, first, listed)
	}
	m.Influences, m.Targets = slices.Clone(m.Influences), slices.Clone(m.Targets)
	for i, set := range m.Influences {
		m.Influences[i] = selection(set, first, listed)
	}
	for i, target := range m.Targets {
		m.Targets[i] = MorphTarget{selection(target.Positions, first, listed), selection(target.Normals, first, listed)}
	}
}

// triangle returns the corners of the triangle whose first index is at first.
func triangle(positions []geom.Vec3f, indices []uint32, first int) (a, b, c geom.Vec3) {
	corners := indices[first : first+3]
	return positions[corners[0]].Wide(), positions[corners[1]].Wide(), positions[corners[2]].Wide()
}
