// Package mesh holds algorithms on indexed triangles: welding, compaction,
// half-edge adjacency, normals and creases. It knows nothing of scenes.
//
// No function writes to a slice that it is given, and no result depends on the number of CPUs.
package mesh

import (
	"math"
	"slices"
	"sync"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
)

// Triangles is a surface with three indices for each face.
type Triangles struct {
	Positions []geom.Vec3f
	Indices   []uint32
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

// Dense returns m without its unused vertices if it is sparse, and otherwise as it is.
func (m Triangles) Dense() Triangles {
	if !m.Sparse() {
		return m
	}
	indices, used := Compact(m.Indices)
	return Triangles{Positions: Gather(m.Positions, used), Indices: indices}
}

// Transformed returns the positions after a transform.
func Transformed(positions []geom.Vec3f, by geom.Matrix) []geom.Vec3f {
	out := make([]geom.Vec3f, len(positions))
	for v, p := range positions {
		out[v] = by.Point(p.Wide()).Narrow()
	}
	return out
}

// UsesAll reports whether indices name each of so many vertices. Its cost follows the indices.
func UsesAll(indices []uint32, vertices int) bool {
	return vertices <= len(indices) && !slices.Contains(marksOf(indices, 0, vertices), false)
}

// marksOf tells which of count vertices from first on the indices name. They name no others.
func marksOf(indices []uint32, first uint32, count int) []bool {
	marks := make([]bool, count)
	for _, v := range indices {
		marks[v-first] = true
	}
	return marks
}

// indexRange returns the least and greatest index, and whether a table between them would cost more than hashing.
func indexRange(indices []uint32) (first, last uint32, scattered bool) {
	first = math.MaxUint32
	for _, v := range indices {
		first, last = min(first, v), max(last, v)
	}
	return first, last, len(indices) == 0 || int(last-first) > 4*len(indices)
}

// Compact drops unused vertices. It returns the vertices that are left, and the indices into that list, which
// are the ones it was given if none has to change. The vertices keep their order, unless they lay far apart.
func Compact(indices []uint32) (renumbered, used []uint32) {
	first, last, scattered := indexRange(indices)
	if scattered {
		return compactByHash(indices)
	}
	marks := marksOf(indices, first, int(last-first)+1)
	used = make([]uint32, 0, min(len(marks), len(indices)))
	for i, mark := range marks {
		if mark {
			used = append(used, first+uint32(i))
		}
	}
	if int(last) == len(used)-1 {
		return indices, used
	}
	places := make([]uint32, last-first+1)
	for place, v := range used {
		places[v-first] = uint32(place)
	}
	renumbered = make([]uint32, len(indices))
	for i, v := range indices {
		renumbered[i] = places[v-first]
	}
	return renumbered, used
}

// compaction is the scratch memory of compactByHash, which runs once for each of a model's many parts.
type compaction struct {
	table table
	used  []uint32
}

var compactions = sync.Pool{New: func() any { return new(compaction) }}

// compactByHash numbers the vertices in order of first use.
func compactByHash(indices []uint32) (renumbered, used []uint32) {
	c := compactions.Get().(*compaction)
	defer compactions.Put(c)
	c.table.reset(min(4*len(indices), max(len(indices), 1<<12)), len(indices)) // a small table can afford to have few collisions
	renumbered, used = make([]uint32, len(indices)), grow.Reuse(c.used, len(indices))
	equal := func(a, b uint32) bool { return used[a] == used[b] }
	count := uint32(0)
	for i, v := range indices {
		used[count] = v
		renumbered[i] = c.table.intern(count, hashWords(uint64(v), 0), equal)
		count += uint32(bit(renumbered[i] == count))
	}
	c.used = used
	return renumbered, slices.Clone(used[:count])
}
