package obj

import (
	"slices"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/scene"
)

// A batch holds the elements that get their normals in one way. It is shaded
// whole and only then split by material, so that no seam shows between materials.
type batch struct {
	vertices assemble.Splitter[attributes]
	faces    assemble.Faces
	// indices holds lines or points.
	indices   []uint32
	materials assemble.Runs
	// reserved holds the counts at the last call of reserve.
	reserved struct{ vertices, triangles int }
}

type batchID int

const (
	ownNormals batchID = iota
	creased            // before any s statement
	grouped            // s 1
	flat               // s off
	lineBatch
	pointBatch
	batchCount
)

// attributes holds a vertex's indices from 1. In the grouped batch, normal is the smoothing group.
type attributes struct{ uv, normal int32 }

func (l *batch) add(k keyword, vertices []uint32, material int) {
	switch k {
	case face:
		l.faces.Add(vertices)
	case polyline:
		for i := 1; i < len(vertices); i++ {
			l.indices = append(l.indices, vertices[i-1], vertices[i])
		}
	default:
		l.indices = append(l.indices, vertices...)
	}
	l.materials.Extend(material, 3*l.faces.Len()+len(l.indices))
}

func (l *batch) reserve(f assemble.Forecast) {
	l.vertices.Reserve(len(l.vertices.Keys)-l.reserved.vertices, f)
	l.faces.Reserve(l.faces.Len()-l.reserved.triangles, f)
	l.reserved.vertices, l.reserved.triangles = len(l.vertices.Keys), l.faces.Len()
}

// meshes returns a batch's meshes, with vertices from all.
func (m *model) meshes(id batchID, all *scene.Mesh) ([]*scene.Mesh, error) {
	l := m.batches[id]
	m.batches[id] = batch{}
	keys := l.vertices.Keys
	mesh := all.Select(l.vertices.Sources)
	mesh.UVs[0] = lookUp(m.uvs, keys, func(a attributes) int32 { return a.uv })
	if id != grouped {
		mesh.Normals = lookUp(m.normals, keys, func(a attributes) int32 { return a.normal })
	}
	if slices.ContainsFunc(keys, func(a attributes) bool {
		return int(a.uv) > len(m.uvs) || id != grouped && int(a.normal) > len(m.normals)
	}) {
		m.src.Warnf("faces refer to texture coordinates or normals that the file lacks")
	}

	var err error
	switch id {
	case lineBatch:
		mesh.Kind, mesh.Indices = scene.Lines, l.indices
	case pointBatch:
		mesh.Kind, mesh.Indices = scene.Points, l.indices
	default:
		mesh.Kind = scene.Triangles
		mesh.Indices, err = l.faces.Indices(m.src, mesh.Positions)
	}
	if err != nil || len(mesh.Indices) == 0 {
		return nil, err
	}

	switch id {
	case grouped:
		smoothGroups(mesh, &l.vertices)
	case flat:
		mesh.Normals = nil
	default:
		shade(mesh, keys)
	}
	parts := l.materials.Split(mesh, m.library.material)
	for _, part := range parts {
		if id == pointBatch {
			part.Indices = nil
		}
	}
	return parts, nil
}

// lookUp returns the value that each vertex refers to, or nil if none does.
func lookUp[T any](values []T, keys []attributes, index func(attributes) int32) (found []T) {
	for v, key := range keys {
		if i := uint(index(key) - 1); i < uint(len(values)) {
			if found == nil {
				found = make([]T, len(keys))
			}
			found[v] = values[i]
		}
	}
	return found
}

// smoothGroups gives one normal to the faces of a group that meet at a vertex, at whatever angle.
func smoothGroups(mesh *scene.Mesh, vertices *assemble.Splitter[attributes]) {
	var (
		classes assemble.Splitter[int32]
		firsts  []uint32
	)
	leaders := make([]uint32, len(vertices.Keys))
	for v, key := range vertices.Keys {
		class := classes.Vertex(vertices.Sources[v], key.normal)
		firsts = assemble.Pad(firsts, len(classes.Keys), uint32(v))
		leaders[v] = firsts[class]
	}
	mesh.Normals = mesh.MeanNormals(leaders)
}
