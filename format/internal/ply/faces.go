package ply

import (
	"errors"
	"slices"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/geom"
)

// restart ends a strip. The file has −1, which an unsigned type makes this.
const restart = 1<<32 - 1

type faceReader struct {
	model                 *model
	strips                bool
	indices, uvs, texture int
	color                 triple

	corners []uint32
	colors  []geom.Vec3
	// triangles holds how many each row has made.
	triangles []int
}

func (m *model) planFaces(e *element) (func() consumer, error) {
	r := faceReader{
		model: m, strips: e.name == "tristrips", uvs: -1, texture: -1,
		indices: e.want(true, "vertex_indices", "vertex_index", "vertex_ids", "indices"),
		color:   e.wantColor(&m.faceColors),
	}
	if r.indices < 0 {
		return nil, errors.New("the header gives its faces no list of vertex_indices")
	}
	if err := assemble.CheckLimits(e.count, 0); err != nil {
		return nil, err
	}
	if m.hasTexture() && !r.strips {
		r.uvs, r.texture = e.want(true, "texcoord"), e.want(false, "texnumber")
	}
	m.faceFields, m.faceRows = e.wantFields(false), e.count
	m.faces.Grow(min(e.count, int(m.src.Size()/4))) // a triangle takes at least 4 bytes
	return func() consumer { return new(r) }, nil
}

func (r *faceReader) prepare(t *table) error {
	list := &t.columns[r.indices]
	if slices.ContainsFunc(list.lengths, func(n int32) bool { return n < 3 }) {
		if r.model.reading != asWritten {
			return errWrongGuess
		}
		r.model.cornerless.Store(true)
	}
	r.corners, _ = extend(r.corners[:0], len(list.values))
	r.colors = vectors(r.colors, t, r.color)
	limit := float64(r.model.vertexCount)
	for i, index := range list.values {
		switch {
		case index >= 0 && index < limit:
			r.corners[i] = uint32(int64(index))
		case r.strips && (index == -1 || index == restart):
			r.corners[i] = restart
		default:
			row := 0
			for ; i >= int(list.lengths[row]); row++ {
				i -= int(list.lengths[row])
			}
			return t.errorAt(row, r.model.outOfRange(index))
		}
	}
	return nil
}

func (m *model) outOfRange(index float64) error {
	return assemble.OutOfRange(int(index), m.vertexCount)
}

func (r *faceReader) merge(t *table) error {
	m, lengths := r.model, t.columns[r.indices].lengths
	plain := !r.strips && r.uvs < 0 && r.texture < 0 && !r.color.found()
	if plain && !slices.ContainsFunc(lengths, func(n int32) bool { return n != 3 }) {
		m.faces.AddTriangles(r.corners)
		return m.addFaceFields(t, nil, t.rows)
	}
	corners, firstUV, earlier := r.corners, 0, m.faces.Len()
	r.triangles = r.triangles[:0]
	for row, length := range lengths {
		face, before := corners[:length], m.faces.Len()
		corners = corners[length:]
		if r.uvs >= 0 {
			list := &t.columns[r.uvs]
			r.mapCorners(face, list.values[firstUV:][:list.lengths[row]])
			firstUV += int(list.lengths[row])
		}
		if r.strips {
			r.addStrips(face)
		} else {
			m.faces.Add(face)
		}
		r.triangles = append(r.triangles, m.faces.Len()-before)
		if r.color.found() {
			m.faceColors.Add(r.colors[row], m.faces.Len()-before)
		}
		if r.texture >= 0 {
			number := len(m.materials) // none
			if value := t.columns[r.texture].values[row]; value >= 0 && value < float64(number) {
				number = int(value)
			}
			m.textures.Extend(number, m.faces.Len())
		}
	}
	return m.addFaceFields(t, r.triangles, m.faces.Len()-earlier)
}

// addFaceFields ends a block that has added this many triangles, and checks the limits.
func (m *model) addFaceFields(t *table, repeats []int, triangles int) error {
	// Every triangle or corner may get a copy of the fields, which only a very wide row makes dear.
	if width := m.vertexFields.bytes() + m.faceFields.bytes(); width > 256 {
		if err := m.src.Unpack(3 * int64(triangles) * int64(width)); err != nil {
			return err
		}
	}
	m.faceFields.add(t, repeats)
	return assemble.CheckLimits(m.faces.Len(), 0)
}

// mapCorners replaces a face's vertices with ones that have its texture coordinates.
func (r *faceReader) mapCorners(face []uint32, uvs []float64) {
	for i, vertex := range face {
		uv := uvOf(0, 0)
		if len(uvs) >= 2*len(face) {
			uv = uvOf(uvs[2*i], uvs[2*i+1])
		}
		face[i] = r.model.corners.Vertex(vertex, uv)
	}
}

// addStrips leaves out the triangles with a repeated vertex, which only stitch strips together.
func (r *faceReader) addStrips(strips []uint32) {
	start := 0
	for i, c := range strips {
		if c == restart {
			start = i + 1
		}
		if i-start < 2 {
			continue
		}
		a, b := strips[i-2], strips[i-1]
		if (i-start)%2 == 1 {
			a, b = b, a
		}
		if a != b && b != c && c != a {
			r.model.faces.Add([]uint32{a, b, c})
		}
	}
}
