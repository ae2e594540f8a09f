// Package volume finds the outer faces of a mesh of cells, and cuts sections through it.
package volume

import (
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// shapeFaces lists each shape's faces by their corners, all wound the same way.
// A hexahedron's are the low and the high one along each direction of a grid in turn.
var shapeFaces = [...][][]uint8{
	scene.Tetrahedron: {{0, 1, 3}, {1, 2, 3}, {2, 0, 3}, {0, 2, 1}},
	scene.Pyramid:     {{0, 3, 2, 1}, {0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}},
	scene.Wedge:       {{0, 1, 2}, {3, 5, 4}, {0, 3, 4, 1}, {1, 4, 5, 2}, {2, 5, 3, 0}},
	scene.Hexahedron:  {{0, 4, 7, 3}, {1, 2, 6, 5}, {0, 1, 5, 4}, {3, 7, 6, 2}, {0, 3, 2, 1}, {4, 5, 6, 7}},
	scene.Polyhedron:  nil,
}

// faceReader lists the faces of cells. Each goroutine needs its own.
type faceReader struct {
	*scene.Volume
	cell  [8]uint32
	store [6][4]uint32
	list  [][]uint32
}

// faces returns the nodes of each of a cell's faces, which hold until the next call. Solvers write a wedge or
// a tetrahedron as a hexahedron with repeated corners, so a face loses its repeats, and may be left with fewer than three.
func (r *faceReader) faces(cell int) [][]uint32 {
	shape, nodes := r.Cell(cell, &r.cell)
	r.list = r.list[:0]
	if shape == scene.Polyhedron {
		for left, rest := nodes[0], nodes[1:]; left > 0; left, rest = left-1, rest[1+rest[0]:] {
			r.list = append(r.list, rest[1:1+rest[0]])
		}
	}
	for i, corners := range shapeFaces[shape] {
		face, last := r.store[i][:0], nodes[corners[len(corners)-1]]
		for _, corner := range corners {
			if nodes[corner] != last {
				last = nodes[corner]
				face = append(face, last)
			}
		}
		r.list = append(r.list, face)
	}
	return r.list
}

// middleOf returns the mean of the corners of faces.
func (r *faceReader) middleOf(faces [][]uint32) geom.Vec3 {
	var sum geom.Vec3
	count := 0.0
	for _, face := range faces {
		for _, node := range face {
			sum, count = sum.Add(r.Position(node).Wide()), count+1
		}
	}
	return sum.Scale(1 / count)
}

// Place returns where a node or the middle of a cell is. It is not finite for a cell without faces.
func Place(v *scene.Volume, on scene.Domain, item int) geom.Vec3 {
	if on == scene.OnVertices {
		return v.Position(uint32(item)).Wide()
	}
	r := faceReader{Volume: v}
	return r.middleOf(r.faces(item))
}

// appendOutward appends a face of a cell, wound counter-clockwise seen from outside the cell.
func (r *faceReader) appendOutward(list []uint32, cell, index int) []uint32 {
	faces := r.faces(cell)
	middle := r.middleOf(faces)
	// The faces of a known shape agree, so the sign of the whole volume decides. A polyhedron's need not agree.
	deciding := faces
	if r.Grid[0] == 0 && r.Shapes[cell] == scene.Polyhedron {
		deciding = faces[index : index+1]
	}
	var volume float64
	from := func(node uint32) geom.Vec3 { return r.Position(node).Wide().Sub(middle) }
	for _, face := range deciding {
		for i := 2; i < len(face); i++ {
			volume += from(face[0]).Dot(from(face[i-1]).Cross(from(face[i])))
		}
	}
	list = append(list, faces[index]...)
	if volume < 0 {
		slices.Reverse(list[len(list)-len(faces[index])+1:])
	}
	return list
}
