// glTF has one index for all of a vertex's attributes, so a flat-shaded export repeats each
// position for every face that meets there. Such a primitive is welded as it is read, and
// normals that are their faces' own are dropped: the picture is the same, in a fifth of the
// memory. The repeated positions are never held whole, and the normals only in a word each, since
// an exporter that merges or sorts vertices leaves those of a face far apart.

package gltf

import (
	"image/color"
	"math"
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
		normals.count = positions.count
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
	if stored.Colors == nil && stored.UVs[0] == nil && stored.UVs[1] == nil {
		m.Indices = mesh.Gather(welded.Indices, order)
	} else {
		m = splitCorners(m, welded.Indices, order, &stored)
	}
	return addCurved(m, curved)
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
type vectorReader struct{ vectors []geom.Vec3f }

var vectorReaders = sync.Pool{New: func() any { return new(vectorReader) }}

func (v *vectorReader) read(a *array, from, to int) []geom.Vec3f {
	v.vectors = grow.Reuse(v.vectors, to-from)
	a.floats(grow.As[float32](v.vectors), from)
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

// curvedFaces lists them in order. It gives up where they are most.
func curvedFaces(welded mesh.Triangles, order []uint32, normals *array) (curved []curvedFace, ok bool) {
	if normals == nil {
		return nil, true
	}
	words := make([]uint32, normals.count)
	eachBatch(normals, func(from int, given []geom.Vec3f) {
		for i, normal := range given {
			words[from+i] = packNormal(normal)
		}
	})
	faces := slices.Concat(parallel.Map(len(order)/3, func(from, to int) (faces []uint32) {
		for face := from; face < to; face++ {
			a, b, c, p := order[3*face], order[3*face+1], order[3*face+2], welded.Positions
			if words[a] != words[b] || words[a] != words[c] ||
				!assemble.IsFaceNormal(unpackNormal(words[a]), p[welded.Indices[a]], p[welded.Indices[b]], p[welded.Indices[c]]) {
				faces = append(faces, uint32(face))
			}
		}
		return faces
	})...)
	if len(faces) == 0 || 2*len(faces) > len(order)/3 {
		return nil, len(faces) == 0
	}
	return withNormals(faces, mesh.Triples(order), normals, words), true
}

// withNormals reads the exact normals of some faces. It overwrites places, which has a word for each normal.
func withNormals(faces []uint32, corners [][3]uint32, normals *array, places []uint32) []curvedFace {
	clear(places)
	for i, face := range faces {
		for k, v := range corners[face] {
			places[v] = uint32(3*i + k + 1)
		}
	}
	curved := make([]curvedFace, len(faces))
	at := func(place uint32) *geom.Vec3f { return &curved[(place-1)/3].normals[(place-1)%3] }
	eachBatch(normals, func(from int, given []geom.Vec3f) {
		for i, place := range places[from:][:len(given)] {
			if place != 0 {
				*at(place) = given[i]
			}
		}
	})
	// A vertex that several of the faces share went to the last.
	for i, face := range faces {
		curved[i].face = int(face)
		for k, v := range corners[face] {
			curved[i].normals[k] = *at(places[v])
		}
	}
	return curved
}

// eachBatch gives do all vectors of an array, on all CPUs.
func eachBatch(a *array, do func(from int, vectors []geom.Vec3f)) {
	parallel.Spans(a.count, 4*batchElements, func(from, to int) {
		reader := vectorReaders.Get().(*vectorReader)
		defer vectorReaders.Put(reader)
		do(from, reader.read(a, from, to))
	})
}

// packNormal returns a direction to a tenth of a degree, as three signed fields of ten bits, or 0 if there is none.
func packNormal(n geom.Vec3f) uint32 {
	magnitude := func(x float32) uint32 { return math.Float32bits(x) &^ (1 << 31) }
	longest := math.Float32frombits(max(magnitude(n.X), magnitude(n.Y), magnitude(n.Z)))
	if !(longest > 1e-30 && longest <= math.MaxFloat32) {
		return 0
	}
	scale := 511 / longest
	field := func(x float32) uint32 { return uint32(int32(float32(x*scale)+512.5)) ^ 512 }
	return field(n.X) | field(n.Y)<<10 | field(n.Z)<<20
}

func unpackNormal(word uint32) geom.Vec3f {
	return geom.Vec3f{X: float32(int32(word<<22) >> 22), Y: float32(int32(word<<12) >> 22), Z: float32(int32(word<<2) >> 22)}
}

// splitCorners gives m, which has the welded positions, a vertex for each set of attributes that a position has.
func splitCorners(m *scene.Mesh, places, order []uint32, stored *scene.Mesh) *scene.Mesh {
	type attributes struct {
		uvs   [2]scene.UV
		color color.NRGBA
	}
	var vertices assemble.Splitter[attributes]
	indices := make([]uint32, len(order))
	for i, v := range order {
		key := attributes{[2]scene.UV{valueAt(stored.UVs[0], v), valueAt(stored.UVs[1], v)}, valueAt(stored.Colors, v)}
		indices[i] = vertices.Vertex(places[v], key)
	}
	m = m.Select(vertices.Sources)
	m.Indices = indices
	m.Colors = column(stored.Colors != nil, vertices.Keys, func(a *attributes) color.NRGBA { return a.color })
	for set, uvs := range stored.UVs {
		m.UVs[set] = column(uvs != nil, vertices.Keys, func(a *attributes) scene.UV { return a.uvs[set] })
	}
	return m
}

// addCurved gives the curved faces vertices of their own. The others get zero normals, which shade them flat.
func addCurved(m *scene.Mesh, curved []curvedFace) *scene.Mesh {
	if len(curved) == 0 {
		return m
	}
	var added assemble.Splitter[geom.Vec3f]
	indices, flat := m.Indices, len(m.Positions)
	for _, c := range curved {
		for k, normal := range c.normals {
			corner := &indices[3*c.face+k]
			*corner = uint32(flat) + added.Vertex(*corner, normal)
		}
	}
	m = m.Select(slices.Concat(mesh.Sequence(flat), added.Sources))
	m.Indices, m.Normals = indices, make([]geom.Vec3f, len(m.Positions))
	copy(m.Normals[flat:], added.Keys)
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
