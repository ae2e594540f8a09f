package mesh

// A convex hull is approximated as in Bentley, Faust and Preparata, "Approximation Algorithms for
// Convex Hulls": space is cut into columns, and only the two end points of each column are kept.
// No point lies further outside their hull than the width of a column.

import (
	"math"

	"example.com/termrast/geom"
	"example.com/termrast/internal/parallel"
)

// Hull returns at most 2·side² of the points, which box bounds: all of them if
// they are that few, or else the outermost, to within 1/side of the box's size.
func Hull[T float32 | float64](points []geom.Vector[T], box geom.Box, side int) []geom.Vec3 {
	if len(points) <= 2*side*side {
		hull := make([]geom.Vec3, len(points))
		for i, p := range points {
			hull[i] = p.Wide()
		}
		return hull
	}
	size := max(4*parallel.Grain, len(points)/parallel.CPUs()+1)
	grids := make([]*columnGrid, (len(points)+size-1)/size)
	parallel.Spans(len(points), size, func(from, to int) {
		grids[from/size] = newColumnGrid(box, side)
		addToColumns(grids[from/size], points[from:to])
	})
	for _, other := range grids[1:] {
		addToColumns(grids[0], other.kept())
	}
	return grids[0].kept()
}

// columnGrid cuts a box into columns along its longest side, and keeps the two end points of each.
type columnGrid struct {
	// toGrid gives a point's column in X and Y, and its place along the column in Z.
	toGrid geom.Matrix
	side   int
	ends   [][2]float64
	points [][2]geom.Vec3
}

func newColumnGrid(box geom.Box, side int) *columnGrid {
	size, long := box.Size(), geom.Y
	for _, axis := range [...]geom.Axis{geom.Z, geom.X} {
		if size.Dot(axis.Vec()) > size.Dot(long.Vec()) {
			long = axis
		}
	}
	s := &columnGrid{side: side, ends: make([][2]float64, side*side), points: make([][2]geom.Vec3, side*side)}
	for row, axis := range [...]geom.Axis{long.Next(), long.Next().Next(), long} {
		v := axis.Vec().Scale((float64(side) - 0.001) / max(size.Dot(axis.Vec()), 1e-100))
		s.toGrid[row] = [4]float64{v.X, v.Y, v.Z, -v.Dot(box.Min)}
	}
	for i := range s.ends {
		s.ends[i] = [2]float64{math.Inf(1), math.Inf(-1)}
	}
	return s
}

func addToColumns[T float32 | float64](s *columnGrid, points []geom.Vector[T]) {
	for _, point := range points {
		p := point.Wide()
		grid := s.toGrid.Point(p)
		column := min(uint(int(grid.Y)*s.side+int(grid.X)), uint(len(s.ends)-1))
		ends := &s.ends[column]
		if grid.Z < ends[0] {
			ends[0], s.points[column][0] = grid.Z, p
		}
		if grid.Z > ends[1] {
			ends[1], s.points[column][1] = grid.Z, p
		}
	}
}

func (s *columnGrid) kept() []geom.Vec3 {
	kept := make([]geom.Vec3, 0, 2*len(s.ends))
	for i, ends := range s.ends {
		if ends[0] <= ends[1] {
			kept = append(kept, s.points[i][:]...)
		}
	}
	return kept
}
