package obj

import (
	"slices"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/internal/mesh"
	"example.com/termrast/scene"
)

// A batch holds the elements that get their normals in one way. It is shaded
// whole and only then split by part and material, so that no seam shows between them.
type batch struct {
	vertices assemble.Splitter[attributes]
	faces    assemble.Faces
	// indices holds lines or points.
	indices []uint32
	// states holds indices into the model's states.
	states assemble.Runs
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

func (b *batch) add(s *statement, vertices []uint32, state int) {
	switch {
	case s.keyword == face && s.corners == 3:
		b.faces.AddTriangles(vertices)
	case s.keyword == face:
		for i := range s.count {
			b.faces.Add(vertices[i*s.corners:][:s.corners])
		}
	case s.keyword == polyline:
		for i := 1; i < len(vertices); i++ {
			b.indices = append(b.indices, vertices[i-1], vertices[i])
		}
	default:
		b.indices = append(b.indices, vertices...)
	}
	count := b.faces.Len() + len(b.indices)
	if s.keyword == polyline {
		count /= 2
	}
	b.states.Extend(state, count)
}

func (b *batch) reserve(f assemble.Forecast) {
	b.vertices.Reserve(len(b.vertices.Keys)-b.reserved.vertices, f)
	b.faces.Reserve(b.faces.Len()-b.reserved.triangles, f)
	b.reserved.vertices, b.reserved.triangles = len(b.vertices.Keys), b.faces.Len()
}

// mesh returns a batch's elements, with vertices from all, or nil if it has none. It frees the batch.
func (m *model) mesh(id batchID, all *scene.Mesh) (*scene.Mesh, error) {
	b := m.batches[id]
	m.batches[id] = batch{}
	keys := b.vertices.Keys
	out := all.Select(b.vertices.Sources)
	out.UVs[0] = lookUp(m.uvs, keys, func(a attributes) int32 { return a.uv })
	if id != grouped {
		out.Normals = lookUp(m.normals, keys, func(a attributes) int32 { return a.normal })
	}
	if slices.ContainsFunc(keys, func(a attributes) bool {
		return int(a.uv) > len(m.uvs) || id != grouped && int(a.normal) > len(m.normals)
	}) {
		m.src.Warnf("faces refer to texture coordinates or normals that the file lacks")
	}

	var err error
	switch id {
	case lineBatch:
		out.Kind, out.Indices = scene.Lines, b.indices
	case pointBatch:
		out = out.Select(b.indices)
	default:
		out.Kind = scene.Triangles
		err = b.faces.Triangulate(m.src, out)
	}
	if err != nil || out.Count() == 0 {
		return nil, err
	}

	switch id {
	case grouped:
		smoothGroups(out, &b.vertices)
	case flat:
		out.Normals = nil
	case pointBatch:
		assemble.Shade(out)
	default:
		shade(out, keys)
	}
	return out, nil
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
func smoothGroups(m *scene.Mesh, vertices *assemble.Splitter[attributes]) {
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
	m.Normals = mesh.Triangles{Positions: m.Positions, Indices: m.Indices}.MeanNormals(leaders)
}
