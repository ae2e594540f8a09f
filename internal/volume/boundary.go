package volume

// The boundary is the faces that only one cell has. A face is known by its least node and a 64-bit hash of all its nodes.
// A first pass XORs each face's hash into a word for its least node, where the two copies of an inner face cancel.
// A second collects only the faces at nodes whose word is not zero, and counts those few. So no table of all faces is made.

import (
	"slices"

	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/mesh"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

// Polygons is a list of faces, each of which comes from a cell.
type Polygons struct {
	// Corners holds those of every face, and Ends where each face's end.
	Corners, Ends, Cells []uint32
}

// Add appends a face.
func (p *Polygons) Add(cell int, corners ...uint32) {
	p.Corners = append(p.Corners, corners...)
	p.end(cell)
}

func (p *Polygons) end(cell int) {
	p.Ends, p.Cells = append(p.Ends, uint32(len(p.Corners))), append(p.Cells, uint32(cell))
}

// Face returns the corners of one face.
func (p *Polygons) Face(i int) []uint32 {
	if i == 0 {
		return p.Corners[:p.Ends[0]]
	}
	return p.Corners[p.Ends[i-1]:p.Ends[i]]
}

// faceRef is a face of a cell, or of the sheets if cell is −1.
type faceRef struct {
	hash        uint64
	least       uint32
	cell, index int32
}

func identify(face []uint32) (least uint32, hash uint64) {
	least = face[0]
	for _, node := range face {
		least, hash = min(least, node), hash+mix(uint64(node))
	}
	return least, mix(hash)
}

// mix is the finalizer of SplitMix64, less its last step.
func mix(x uint64) uint64 {
	x = (x + 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9
	return (x ^ x>>27) * 0x94d049bb133111eb
}

// Boundary returns the outer faces of a valid volume, wound outwards, after those of sheets that lie on no cell's face.
// Sheets are the file's own polygons, which often mark parts of the boundary again.
func Boundary(v *scene.Volume, sheets Polygons) Polygons {
	var outer []faceRef
	switch {
	case v.Grid[0] > 0:
		outer = gridBoundary(v.Grid)
	case slices.ContainsFunc(v.Shapes, func(s scene.CellShape) bool { return s != scene.NoCell }):
		outer = unshared(candidates(v, sheets))
	default:
		return sheets
	}
	var all Polygons
	for _, part := range parallel.Map(len(outer), func(from, to int) (part Polygons) {
		r := faceReader{Volume: v}
		for _, f := range outer[from:to] {
			if f.cell < 0 {
				part.Add(int(sheets.Cells[f.index]), sheets.Face(int(f.index))...)
			} else {
				part.Corners = r.appendOutward(part.Corners, int(f.cell), int(f.index))
				part.end(int(f.cell))
			}
		}
		return part
	}) {
		for i, cell := range part.Cells {
			all.Add(int(cell), part.Face(i)...)
		}
	}
	return all
}

func gridBoundary(grid [3]int) (outer []faceRef) {
	size := [3]int{grid[0] - 1, grid[1] - 1, grid[2] - 1}
	strides := [3]int{1, size[0], size[0] * size[1]}
	for face := range 6 {
		axis, u, w := face/2, (face/2+1)%3, (face/2+2)%3
		for i := range size[u] * size[w] {
			cell := face%2*(size[axis]-1)*strides[axis] + i%size[u]*strides[u] + i/size[u]*strides[w]
			outer = append(outer, faceRef{cell: int32(cell), index: int32(face)})
		}
	}
	return outer
}

// candidates returns the sheets, and all faces whose least node is that of a sheet or of a face that is not shared.
func candidates(v *scene.Volume, sheets Polygons) (refs []faceRef) {
	const maxWorkers = 8 // each has a word for every node
	sums := make([][]uint64, min(parallel.CPUs(), maxWorkers, len(v.Shapes)/parallel.Grain+1))
	parallel.Each(len(sums), func(worker int) {
		r, sum := faceReader{Volume: v}, make([]uint64, v.NodeCount())
		grow.Commit(sum) // a new page that is read before it is written faults twice
		for cell := len(v.Shapes) * worker / len(sums); cell < len(v.Shapes)*(worker+1)/len(sums); cell++ {
			if v.Shapes[cell] == scene.Tetrahedron && addTetrahedron(sum, [4]uint32(v.Nodes[v.Offsets[cell]:])) {
				continue
			}
			for _, face := range r.faces(cell) {
				if len(face) >= 3 {
					least, hash := identify(face)
					sum[least] ^= hash
				}
			}
		}
		sums[worker] = sum
	})
	marked := make([]bool, v.NodeCount())
	for node := range marked {
		var total uint64
		for _, sum := range sums {
			total ^= sum[node]
		}
		marked[node] = total != 0
	}
	for i := range sheets.Cells {
		least, hash := identify(sheets.Face(i))
		refs, marked[least] = append(refs, faceRef{hash, least, -1, int32(i)}), true
	}
	return append(refs, slices.Concat(parallel.Map(len(v.Shapes), func(from, to int) (found []faceRef) {
		r := faceReader{Volume: v}
		isMarked := func(node uint32) bool { return marked[node] }
		for cell := from; cell < to; cell++ {
			if v.Shapes[cell] != scene.Polyhedron && !slices.ContainsFunc(v.Nodes[v.Offsets[cell]:v.Offsets[cell+1]], isMarked) {
				continue
			}
			for i, face := range r.faces(cell) {
				if len(face) >= 3 && marked[slices.Min(face)] {
					least, hash := identify(face)
					found = append(found, faceRef{hash, least, int32(cell), int32(i)})
				}
			}
		}
		return found
	})...)...)
}

// addTetrahedron is the first pass for the commonest cell, whose faces each lack one corner. It declines one with a repeated corner.
func addTetrahedron(sums []uint64, n [4]uint32) bool {
	if n[0] == n[1] || n[0] == n[2] || n[0] == n[3] || n[1] == n[2] || n[1] == n[3] || n[2] == n[3] {
		return false
	}
	a, b, c, d := mix(uint64(n[0])), mix(uint64(n[1])), mix(uint64(n[2])), mix(uint64(n[3]))
	sums[min(n[0], n[1], n[2])] ^= mix(a + b + c)
	sums[min(n[0], n[1], n[3])] ^= mix(a + b + d)
	sums[min(n[0], n[2], n[3])] ^= mix(a + c + d)
	sums[min(n[1], n[2], n[3])] ^= mix(b + c + d)
	return true
}

// unshared keeps, in their order, the faces that one cell has and the sheets that none has.
func unshared(refs []faceRef) []faceRef {
	hashes := make([]uint32, len(refs))
	for i, f := range refs {
		hashes[i] = uint32(f.hash >> 32)
	}
	firsts := mesh.FirstEqual(hashes, func(a, b uint32) bool { return refs[a].hash == refs[b].hash && refs[a].least == refs[b].least })
	if firsts == nil {
		return refs
	}
	owners := make([]int32, len(refs))
	for i, f := range refs {
		owners[firsts[i]] += min(f.cell+1, 1)
	}
	kept := refs[:0]
	for i, f := range refs {
		if owners[firsts[i]] == min(f.cell+1, 1) {
			kept = append(kept, f)
		}
	}
	return kept
}
