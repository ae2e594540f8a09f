package ply

import (
	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/internal/mesh"
	"example.com/termrast/scene"
)

type edgeReader struct {
	model *model
	ends  [2]int
	color triple
}

func (m *model) planEdges(e *element) (func() consumer, error) {
	r := edgeReader{m, [2]int{e.want(false, "vertex1"), e.want(false, "vertex2")}, e.wantColor(&m.edgeColors)}
	m.edgeFields = e.wantFields(false)
	return func() consumer { return r }, assemble.CheckLimits(e.count, 0)
}

func (edgeReader) prepare(*table) error { return nil }

func (r edgeReader) merge(t *table) error {
	for _, rgb := range vectors[float64](nil, t, r.color) {
		r.model.edgeColors.Add(rgb, 1)
	}
	r.model.edgeFields.add(t, nil)
	for row := range t.rows {
		for _, end := range r.ends {
			index := t.columns[end].values[row]
			if !(index >= 0 && index < float64(r.model.vertexCount)) {
				return t.errorAt(row, r.model.outOfRange(index))
			}
			r.model.edges = append(r.model.edges, uint32(index))
		}
	}
	return nil
}

// lines returns the edges. Some writers list every side of the faces too, and those are left out unless they have colours.
func (m *model) lines(vertices scene.Mesh) *scene.Mesh {
	if len(m.edges) == 0 {
		return &scene.Mesh{}
	}
	triangles := m.faces.Indices()
	if len(m.corners.Keys) > 0 {
		triangles = mesh.Gather(m.corners.Sources, triangles)
	}
	lines := &vertices
	lines.Kind, lines.Indices = scene.Lines, m.edges
	lines.Fields = append(m.edgeFields.on(scene.OnFaces), lines.Fields...)
	if len(triangles) > 0 && len(m.edgeColors.List) == 0 {
		lines = lines.SelectFaces(m.looseEdges(triangles))
	}
	assemble.Paint(lines, m.edgeColors.List)
	return lines
}

// looseEdges lists those that are not a side of any triangle.
func (m *model) looseEdges(triangles []uint32) (loose []uint32) {
	key := func(a, b uint32) uint64 { return uint64(min(a, b))<<32 | uint64(max(a, b)) }
	isLoose := map[uint64]bool{}
	for i := 0; i < len(m.edges); i += 2 {
		isLoose[key(m.edges[i], m.edges[i+1])] = true
	}
	for corner, v := range triangles {
		delete(isLoose, key(v, triangles[mesh.Next(uint32(corner))]))
	}
	for i := 0; i < len(m.edges); i += 2 {
		if isLoose[key(m.edges[i], m.edges[i+1])] {
			loose = append(loose, uint32(i/2))
		}
	}
	return loose
}
