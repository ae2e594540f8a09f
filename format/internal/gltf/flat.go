// glTF has one index for all of a vertex's attributes, so a flat-shaded export repeats each
// position for every face that meets there. Such a primitive is welded as it is read, and
// normals that are their faces' own are dropped: the picture is the same, in a fifth of the
// memory. The repeated positions and normals are never held whole.

package gltf

import (
	"image/color"
	"slices"
	"sync"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/mesh"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

// leastWelded is the fewest triangles that repay welding.
const leastWelded = 256

// buildWelded returns nil unless the primitive is rigid, has few shared vertices and is mostly flat-shaded.
// It leaves every fault for the usual way to report.
func (j *job) buildWelded(position origin, order []uint32) *scene.Mesh {
	positions, err := j.array(position, vec3)
	if err != nil || !j.repaysWelding(positions, order) {
		return nil
	}
	var normals *array
	if from, ok := j.origin("NORMAL"); ok {
		normals, err = j.array(from, vec3)
		if err != nil || normals.count < positions.count {
			return nil
		}
	}
	if j.spend(positions.count, 2*vertexBytes(&scene.Mesh{})) != nil || j.spend(len(order), 8) != nil {
		return nil
	}
	welded := weldVertices(positions)
	if order == nil {
		order = mesh.Sequence(positions.count)
	}
	order = order[:len(order)-len(order)%3]
	curved, ok := curvedFaces(welded, order, normals)
	if !ok {
		return nil
	}

	m := &scene.Mesh{Positions: welded.Positions, Material: j.surface.material}
	var stored scene.Mesh
	j.addSurfaceAttributes(&stored, positions.count)
	if len(curved) == 0 && stored.Colors == nil && stored.UVs[0] == nil && stored.UVs[1] == nil {
		m.Indices = mesh.Gather(welded.Indices, order)
		return m
	}
	return splitCorners(m, welded.Indices, order, &stored, curved)
}

func (j *job) repaysWelding(positions *array, order []uint32) bool {
	corners := len(order)
	if order == nil {
		corners = positions.count
	}
	_, skinned := j.origin("JOINTS_0")
	material := j.surface.material
	rigid := !skinned && j.Targets == nil && (material == nil || material.NormalMap == nil)
	unshared := corners >= 3*leastWelded && positions.count <= corners && 2*positions.count >= corners
	return rigid && unshared && positions.stride != 0 && (order == nil || int(slices.Max(order)) < positions.count)
}

// vectorReader reads runs of an array into memory that it keeps.
type vectorReader struct {
	components []float32
	vectors    []geom.Vec3f
}

var vectorReaders = sync.Pool{New: func() any { return new(vectorReader) }}

func (v *vectorReader) read(a *array, from, to int) []geom.Vec3f {
	count := to - from
	v.components, v.vectors = grow.Reuse(v.components, 3*count), grow.Reuse(v.vectors, count)
	a.floats(v.components, from)
	fillVectors(v.vectors, v.components)
	return v.vectors
}

// weldVertices returns the distinct positions, with an index into them for each element.
func weldVertices(positions *array) mesh.Triangles {
	var (
		welder mesh.Welder
		last   geom.Vec3f
	)
	reader := vectorReaders.Get().(*vectorReader)
	defer vectorReaders.Put(reader)
	welder.Grow(positions.count/3 + 1)
	for from := 0; from < positions.count; from += 4 * batchElements {
		batch := reader.read(positions, from, min(from+4*batchElements, positions.count))
		welder.Add(batch...)
		last = batch[len(batch)-1]
	}
	welder.Add(last, last) // it returns only whole triangles
	welded := welder.Triangles()
	if cap(welded.Positions) > len(welded.Positions)*5/4 { // thousands of small primitives would each keep room for a batch
		welded.Positions = slices.Clone(welded.Positions)
	}
	return welded
}

// curvedFace is a triangle whose normals are not its own.
type curvedFace struct {
	face    int
	normals [3]geom.Vec3f
}

// curvedFaces lists them in order. It gives up where they are many, or where a run of faces has its vertices far apart.
func curvedFaces(welded mesh.Triangles, order []uint32, normals *array) (curved []curvedFace, ok bool) {
	if normals == nil {
		return nil, true
	}
	const spanFaces = 16 * batchElements
	spans := make([][]curvedFace, len(order)/3/spanFaces+1)
	failed := make([]bool, len(spans))
	parallel.Spans(len(order)/3, spanFaces, func(from, to int) {
		reader := vectorReaders.Get().(*vectorReader)
		defer vectorReaders.Put(reader)
		span := from / spanFaces
		for first := from; first < to && !failed[span]; first += batchElements {
			batch := order[3*first : 3*min(first+batchElements, to)]
			low, high := slices.Min(batch), slices.Max(batch)
			if int(high-low) > 16*3*batchElements {
				failed[span] = true
				break
			}
			given := reader.read(normals, int(low), int(high)+1)
			for i := 0; i < len(batch); i += 3 {
				a, b, c := batch[i], batch[i+1], batch[i+2]
				p, n := welded.Positions, [3]geom.Vec3f{given[a-low], given[b-low], given[c-low]}
				if n[0] != n[1] || n[0] != n[2] ||
					!assemble.IsFaceNormal(n[0], p[welded.Indices[a]], p[welded.Indices[b]], p[welded.Indices[c]]) {
					spans[span] = append(spans[span], curvedFace{first + i/3, n})
				}
			}
			failed[span] = len(spans[span]) > (to-from)/2
		}
	})
	if slices.Contains(failed, true) {
		return nil, false
	}
	return slices.Concat(spans...), true
}

// splitCorners gives m, which has the welded positions, a vertex for each set of attributes that a position has.
func splitCorners(m *scene.Mesh, places, order []uint32, stored *scene.Mesh, curved []curvedFace) *scene.Mesh {
	type attributes struct {
		normal geom.Vec3f
		uvs    [2]scene.UV
		color  color.NRGBA
	}
	var (
		vertices assemble.Splitter[attributes]
		indices  = make([]uint32, len(order))
		rest     = curved
	)
	for i, v := range order {
		key := attributes{uvs: [2]scene.UV{valueAt(stored.UVs[0], v), valueAt(stored.UVs[1], v)}, color: valueAt(stored.Colors, v)}
		if len(rest) > 0 && rest[0].face == i/3 {
			key.normal = rest[0].normals[i%3]
			rest = rest[i%3/2:]
		}
		indices[i] = vertices.Vertex(places[v], key)
	}
	m = m.Select(vertices.Sources)
	m.Indices = indices
	m.Normals = column(len(curved) > 0, vertices.Keys, func(a *attributes) geom.Vec3f { return a.normal })
	m.Colors = column(stored.Colors != nil, vertices.Keys, func(a *attributes) color.NRGBA { return a.color })
	for set, uvs := range stored.UVs {
		m.UVs[set] = column(uvs != nil, vertices.Keys, func(a *attributes) scene.UV { return a.uvs[set] })
	}
	return m
}

func valueAt[T any](values []T, i uint32) (value T) {
	if values != nil {
		value = values[i]
	}
	return value
}

func column[Row, T any](wanted bool, rows []Row, of func(*Row) T) []T {
	if !wanted {
		return nil
	}
	values := make([]T, len(rows))
	for i := range rows {
		values[i] = of(&rows[i])
	}
	return values
}
