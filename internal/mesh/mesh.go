// Package mesh holds algorithms on indexed triangles: welding, compaction,
// half-edge adjacency, normals and creases. It knows nothing of scenes.
//
// No function writes to a slice that it is given, and no result depends on the number of CPUs.
package mesh

import (
	"slices"

	"example.com/termrast/geom"
)

// Triangles is a surface with three indices for each face.
type Triangles struct {
	Positions []geom.Vec3f
	Indices   []uint32
	// distinct says that a [Welder] has left no two vertices at one position.
	distinct bool
}

// Count returns the number of faces.
func (m Triangles) Count() int { return len(m.Indices) / 3 }

// Corners returns the positions of a face's corners.
func (m Triangles) Corners(face int) (a, b, c geom.Vec3) {
	corners := m.Indices[3*face : 3*face+3]
	return m.Positions[corners[0]].Wide(), m.Positions[corners[1]].Wide(), m.Positions[corners[2]].Wide()
}

// Sparse reports whether unused vertices would dominate the cost of working
// on m, as they do where many meshes share one slice of positions.
func (m Triangles) Sparse() bool { return len(m.Indices) < len(m.Positions) }

// Transformed returns the positions after a transform.
func Transformed(positions []geom.Vec3f, by geom.Matrix) []geom.Vec3f {
	out := make([]geom.Vec3f, len(positions))
	for v, p := range positions {
		out[v] = by.Point(p.Wide()).Narrow()
	}
	return out
}

// Used lists, in order, the vertices that indices name. Its cost follows the indices, however high they are.
func Used(indices []uint32) []uint32 {
	if len(indices) == 0 {
		return nil
	}
	first, last := indices[0], indices[0]
	for _, v := range indices {
		first, last = min(first, v), max(last, v)
	}
	if scattered(first, last, indices) {
		var (
			recent recentVertices
			used   = make([]uint32, 0, len(indices)/2)
		)
		for _, v := range indices {
			if slot := recent.slot(v); slot.key != v+1 {
				slot.key, used = v+1, append(used, v)
			}
		}
		slices.Sort(used)
		return slices.Compact(used)
	}
	marks := make([]bool, last-first+1)
	for _, v := range indices {
		marks[v-first] = true
	}
	used := make([]uint32, 0, min(len(marks), len(indices)))
	for i, mark := range marks {
		if mark {
			used = append(used, first+uint32(i))
		}
	}
	return used
}

// recentVertices is a direct-mapped cache. Most indices repeat one shortly before them, and so need no sorting or search.
type recentVertices [256]recentVertex

// recentVertex has for its key a vertex plus 1.
type recentVertex struct{ key, place uint32 }

func (r *recentVertices) slot(v uint32) *recentVertex { return &r[v*0x9e3779b1>>24] }

// scattered reports whether sorting indices costs less than a table over their range.
func scattered(first, last uint32, indices []uint32) bool { return int(last-first) > 64*len(indices) }

// Compact drops unused vertices. It returns the vertices that are left, in order, and
// the indices into that list, which are the ones it was given if none has to change.
func Compact(indices []uint32) (renumbered, used []uint32) {
	used = Used(indices)
	if len(used) == 0 || int(used[len(used)-1]) == len(used)-1 {
		return indices, used
	}
	renumbered = make([]uint32, len(indices))
	first, last := used[0], used[len(used)-1]
	if scattered(first, last, indices) {
		var recent recentVertices
		for i, v := range indices {
			slot := recent.slot(v)
			if slot.key != v+1 {
				place, _ := slices.BinarySearch(used, v)
				slot.key, slot.place = v+1, uint32(place)
			}
			renumbered[i] = slot.place
		}
		return renumbered, used
	}
	places := make([]uint32, last-first+1)
	for place, v := range used {
		places[v-first] = uint32(place)
	}
	for i, v := range indices {
		renumbered[i] = places[v-first]
	}
	return renumbered, used
}
