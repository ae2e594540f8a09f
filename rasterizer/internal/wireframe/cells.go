package wireframe

import (
	"math"

	"example.com/termrast/internal/mesh"
)

// A polygon's cell size is its width, pulled towards the mean of its patch, which is the triangles that it reaches
// without crossing a feature. That mean is pulled in turn towards the mesh's. So a drawing keeps or drops
// the edges of like polygons together, and changes its style along features or where the density really changes.

// The most that a polygon's width and a patch's mean are pulled by, as factors.
const polygonPull, patchPull = 3, 1.8

type polygon struct{ area, perimeter float32 }

// width is the diameter of the circle inside a triangle or a square. A sliver counts as up to half
// as wide, since a row of them is all parallel lines, which beat against the pixels sooner than a net does.
func (p polygon) width() float32 {
	perimeter := max(p.perimeter, 1e-30)
	diameter := 4 * p.area / perimeter
	return diameter * float32(math.Sqrt(min(max(float64(6*diameter/perimeter), 0.25), 1)))
}

// regions joins the triangles at the sides that inner accepts, and returns the first triangle of each one's region.
func (s *surface) regions(inner func(side uint32) bool) []uint32 {
	sets := mesh.UnionFind{}.Reset(len(s.normals))
	for side, twin := range s.twins {
		if twin < uint32(side) && inner(uint32(side)) {
			sets.Union(uint32(side)/3, twin/3, false)
		}
	}
	firsts := make([]uint32, len(s.normals))
	for face := range firsts {
		firsts[face], _ = sets.Find(uint32(face))
	}
	return firsts
}

// cellSizes returns each triangle's cell size, whether its patch is flat, and the mean size.
func (s *surface) cellSizes() (cells []float32, flat []bool, typical float32) {
	polygonOf := s.regions(func(side uint32) bool { return has(s.Diagonals, side) })
	patchOf := s.regions(func(side uint32) bool { return !has(s.creases, side) })

	polygons := make([]polygon, len(polygonOf))
	for face := range uint32(len(polygonOf)) {
		p := &polygons[polygonOf[face]]
		p.area += s.areas[face]
		for side := 3 * face; side < 3*face+3; side++ {
			if !has(s.Diagonals, side) {
				p.perimeter += s.lengths[side]
			}
		}
	}

	curved, flat := make([]bool, len(patchOf)), make([]bool, len(patchOf))
	for side, twin := range s.twins {
		if patch := patchOf[side/3]; twin < uint32(side) && !curved[patch] && !has(s.creases, twin) {
			curved[patch] = !s.isFlat(twin)
		}
	}

	var whole geometricMean
	means, cells := make([]geometricMean, len(patchOf)), make([]float32, len(patchOf))
	for face, patch := range patchOf {
		cells[face] = polygons[polygonOf[face]].width()
		flat[face] = !curved[patch]
		if flat[face] && len(s.Diagonals) == 0 {
			cells[face] *= 0.6 // how a flat face was cut into triangles is worth less room
		}
		area := s.areas[face]
		means[patch].add(cells[face], area)
		whole.add(cells[face], area)
	}
	pull := func(size, towards, factor float32) float32 { return min(max(towards, size/factor), size*factor) }
	for face, patch := range patchOf {
		cells[face] = pull(cells[face], pull(means[patch].value(), whole.value(), patchPull), polygonPull)
	}
	return cells, flat, whole.value()
}

// geometricMean is a weighted one, to within 6%. A float's bits stand in for its logarithm.
type geometricMean struct{ logs, weights float64 }

func (m *geometricMean) add(x, weight float32) {
	m.logs += float64(weight) * float64(math.Float32bits(x))
	m.weights += float64(weight)
}

func (m *geometricMean) value() float32 {
	return math.Float32frombits(uint32(m.logs / max(m.weights, 1e-300)))
}
