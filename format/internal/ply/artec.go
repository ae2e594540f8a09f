package ply

// Artec's scanners keep texture coordinates in two elements of their own, after the faces. multi_texture_vertex has u, and v from the
// picture's top. multi_texture_face gives face number tn three of those, and texture number tx, whose file is named after the model's.

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/internal/printable"
	"example.com/termrast/scene"
)

const artecVertices, artecFaces = "multi_texture_vertex", "multi_texture_face"

// artecTextures returns the names of those that the file has, such as scan_0.jpg. There is always a first, so that its lack is reported.
func artecTextures(src *source.Source) (names []string) {
	stem := strings.TrimSuffix(src.Name(), path.Ext(src.Name()))
	for {
		name, extensions := fmt.Sprint(stem, "_", len(names)), []string{".jpg", ".png", ".bmp"}
		i := slices.IndexFunc(extensions, func(extension string) bool { return src.HasTexture(".", name+extension) })
		if i < 0 && len(names) > 0 {
			return names
		}
		names = append(names, name+extensions[max(i, 0)])
	}
}

// artecMapping is what those elements have said so far.
type artecMapping struct {
	uvs []scene.UV
	// corners holds the coordinates at each triangle's, and textures one more than the number of its texture, or 0.
	corners  []scene.UV
	textures []uint8
	// unfit counts the rows that name no triangle and coordinates of the file.
	unfit int
}

func (m *model) planArtecVertices(e *element) (func() consumer, error) {
	u, v := e.want(false, "u"), e.want(false, "v")
	return func() consumer {
		return merger(func(t *table) {
			for row := 0; row < t.rows && min(u, v) >= 0; row++ {
				m.artec.uvs = append(m.artec.uvs, scene.UV{U: float32(t.columns[u].values[row]), V: float32(t.columns[v].values[row])})
			}
		})
	}, nil
}

func (m *model) planArtecFaces(e *element) (func() consumer, error) {
	texture, face, indices := e.want(false, "tx"), e.want(false, "tn"), e.want(true, "texture_vertex_indices")
	return func() consumer {
		return merger(func(t *table) {
			a := &m.artec
			if a.textures == nil && m.faces.Len() == m.faceRows { // or else tn is no number of a triangle
				a.corners, a.textures = make([]scene.UV, 3*m.faces.Len()), make([]uint8, m.faces.Len())
			}
			if min(texture, face, indices) < 0 {
				a.unfit += t.rows
				return
			}
			rest := t.columns[indices].values
			for row, length := range t.columns[indices].lengths {
				a.add(t.columns[face].values[row], t.columns[texture].values[row], rest[:length])
				rest = rest[length:]
			}
		})
	}, nil
}

func (a *artecMapping) add(face, texture float64, indices []float64) {
	within := func(i float64, n int) bool { return i >= 0 && i < float64(n) }
	fits := func(corner int) bool { return within(indices[corner], len(a.uvs)) }
	if len(indices) != 3 || !fits(0) || !fits(1) || !fits(2) || !within(face, len(a.textures)) || !within(texture, 255) {
		a.unfit++
		return
	}
	a.textures[int(face)] = uint8(texture) + 1
	for k, index := range indices {
		a.corners[3*int(face)+k] = a.uvs[int(index)]
	}
}

// applyArtec gives the faces their coordinates and textures, as if those had been in their own rows.
func (m *model) applyArtec() {
	a := &m.artec
	if a.unfit > 0 {
		m.src.Warnf("left out %s of %s that fit no triangle", printable.Count(a.unfit, "row"), artecFaces)
	}
	if len(a.textures) == 0 || len(m.corners.Keys)+len(m.textures) > 0 {
		return
	}
	m.corners.Replace(m.faces.Indices(), a.corners)
	for face, texture := range a.textures {
		m.textures.Extend(int(texture-1), face+1)
	}
	if last := int(slices.Max(a.textures)) - 1; last >= len(m.materials) {
		m.src.Warnf("texture number %d is not found, so faces with that or a later one have none", len(m.materials))
	}
}
