package wireframe

import (
	"math"

	"example.com/termrast/internal/grow"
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

// regions joins the triangles at the sides whose bit in masks is as wanted. It returns the number of each one's region, and how many there are.
func (s *surface) regions(masks []uint8, wanted bool) (regionOf []uint32, count int) {
	sets := mesh.UnionFind{}.Reset(len(s.areas))
	for side, twin := range s.twins {
		if has(masks, uint32(side)) == wanted && twin < uint32(side) {
			sets.Union(uint32(side)/3, twin/3, false)
		}
	}
	return sets.Number()
}

// polygonWidths returns that of each triangle's polygon.
func (s *surface) polygonWidths() []float32 {
	polygonOf, count := s.regions(s.Diagonals, true)
	polygons := make([]polygon, count)
	for face := range uint32(len(polygonOf)) {
		p := &polygons[polygonOf[face]]
		p.area += s.areas[face]
		for side := 3 * face; side < 3*face+3; side++ {
			if !has(s.Diagonals, side) {
				p.perimeter += s.lengths[side]
			}
		}
	}
	widths := grow.As[float32](polygonOf)
	each(len(widths), func(face uint32) { widths[face] = polygons[polygonOf[face]].width() })
	return widths
}

// cellSizes returns each triangle's cell size, whether its patch is flat, and the mean size.
func (s *surface) cellSizes() (cells []float32, flat []bool, typical float32) {
	patchOf, count := s.regions(s.creases, false)
	curved := make([]bool, count)
	for side, twin := range s.twins {
		if patch := patchOf[side/3]; !curved[patch] && twin < uint32(side) && !has(s.creases, twin) {
			curved[patch] = !has(s.flats, twin)
		}
	}

	var whole geometricMean
	means := make([]geometricMean, count)
	cells, flat = s.polygonWidths(), make([]bool, len(patchOf))
	for face, patch := range patchOf {
		flat[face] = !curved[patch]
		if flat[face] && len(s.Diagonals) == 0 {
			cells[face] *= 0.6 // how a flat face was cut into triangles is worth less room
		}
		area := s.areas[face]
		means[patch].add(cells[face], area)
		whole.add(cells[face], area)
	}
	typical = whole.value()
	pull := func(size, towards, factor float32) float32 { return min(max(towards, size/factor), size*factor) }
	each(len(cells), func(face uint32) {
		cells[face] = pull(cells[face], pull(means[patchOf[face]].value(), typical, patchPull), polygonPull)
	})
	return cells, flat, typical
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
