package scene

// The methods here keep every attribute of vertices and faces. They need indices that are in range
// and attributes of the right length, and never write to a slice that another mesh may share.

import (
	"slices"

	"example.com/termrast/internal/mesh"
	"example.com/termrast/internal/parallel"
)

// CreaseDegrees is the usual angle between faces above which their edge is a crease.
// It lies below the bend of a 45° chamfer.
const CreaseDegrees = 40

// Smooth replaces the normals of a triangle mesh. Faces that meet at one position
// share a normal there, even across a texture seam, unless a crease parts them.
// Vertices are split where they need two normals. Each normal points to the front
// of its face, however the neighbours are wound.
//
// An edge is a crease if it bends by more than about creaseDegrees: less
// beside the flats of a machined part, and more in a fine, noisy scan.
func (m *Mesh) Smooth(creaseDegrees float64) {
	if m.Kind != Triangles {
		return
	}
	m.Normals = nil
	if m.triangles().Sparse() {
		m.dropUnused()
	}
	smoothed := m.triangles().Smooth(creaseDegrees)
	if len(smoothed.Copied) > 0 {
		m.keep(OnVertices, len(m.Positions), smoothed.Copied)
	}
	m.Indices, m.Normals = smoothed.Indices, smoothed.Normals
}

// Weld merges vertices that are equal in every attribute. Triangles or lines
// without Indices take their vertices in order. Points are left as they are.
func (m *Mesh) Weld() {
	if m.Kind == Points {
		return
	}
	m.indexSoup()
	m.dropUnused()
	attributes, hashes := m.attributes(OnVertices), make([]uint32, len(m.Positions))
	parallel.Spans(len(hashes), parallel.Grain, func(from, to int) {
		mesh.HashPositions(hashes[from:to], m.Positions[from:to])
		for _, a := range attributes[1:] {
			a.hash(hashes[from:to], from)
		}
	})
	equal := func(v, w uint32) bool {
		return m.Positions[v] == m.Positions[w] && !slices.ContainsFunc(attributes[1:], func(a attribute) bool { return !a.equal(v, w) })
	}
	if firsts := mesh.FirstEqual(hashes, equal); firsts != nil {
		m.Indices = mesh.Gather(firsts, m.Indices)
		m.dropUnused()
	}
}

// DropBroken removes the triangles, lines or points that have a vertex whose
// position is not finite, with such vertices, and returns how many it removed.
func (m *Mesh) DropBroken() int {
	if finiteVectors(m.Positions) {
		return 0
	}
	m.indexSoup()
	before, faces := m.Count(), (&Instance{Mesh: m, Positions: m.Positions}).faces()
	*m = *m.SelectFaces(slices.DeleteFunc(mesh.Sequence(before), func(face uint32) bool {
		a, b, c := faces.Corners(face)
		return !a.Add(b).Add(c).Finite()
	}))
	return before - m.Count()
}

// Select returns a copy of m that has only the listed vertices, in that order.
// It leaves the indices, and the attributes of faces, as they are.
func (m *Mesh) Select(vertices []uint32) *Mesh {
	part := *m
	part.keep(OnVertices, 0, vertices)
	return &part
}

// SelectFaces returns a mesh of the listed triangles, lines or points of m,
// in that order, with the vertices that they use.
func (m *Mesh) SelectFaces(faces []uint32) *Mesh {
	part := *m
	part.keep(OnFaces, 0, faces)
	if m.Kind == Points {
		return part.Select(faces)
	}
	indices := column[uint32]{values: m.Indices, width: m.Kind.Corners(), replace: func(kept []uint32) { part.Indices = kept }}
	indices.keep(0, faces)
	part.dropUnused()
	return &part
}

func (m *Mesh) triangles() mesh.Triangles {
	return mesh.Triangles{Positions: m.Positions, Indices: m.Indices}
}

// indexSoup gives indices to triangles or lines that have none and so take their vertices in order.
func (m *Mesh) indexSoup() {
	if m.Kind != Points && len(m.Indices) == 0 {
		m.Indices = mesh.Sequence(len(m.Positions) - len(m.Positions)%m.Kind.Corners())
	}
}

// dropUnused removes the vertices that no primitive uses.
func (m *Mesh) dropUnused() {
	if indices, used := mesh.Compact(m.Indices); len(used) < len(m.Positions) {
		m.Indices = indices
		m.keep(OnVertices, 0, used)
	}
}
