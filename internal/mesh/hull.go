package mesh

// A convex hull is approximated as in Bentley, Faust and Preparata, "Approximation Algorithms for
// Convex Hulls": space is cut into columns, and only the two end points of each column are kept.
// No point lies further outside their hull than the width of a column.

import (
	"math"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/parallel"
)

// Hull returns at most 2·side² of the points, which box bounds: the slice itself if
// they are that few, or else the outermost, to within 1/side of the box's size.
func Hull[T float32 | float64](points []geom.Vector[T], box geom.Box, side int) []geom.Vector[T] {
	if len(points) <= 2*side*side {
		return points
	}
	size := max(4*parallel.Grain, len(points)/parallel.CPUs()+1)
	grids := make([]*columnGrid[T], (len(points)+size-1)/size)
	parallel.Spans(len(points), size, func(from, to int) {
		grids[from/size] = newColumnGrid[T](box, side)
		grids[from/size].add(points[from:to])
	})
	for _, other := range grids[1:] {
		grids[0].add(other.kept())
	}
	return grids[0].kept()
}

// columnGrid cuts a box into columns along its longest side, and keeps the two end points of each.
type columnGrid[T float32 | float64] struct {
	// long is the axis of the columns. origin and scale have it last, and give a point's column by the other two.
	long          geom.Axis
	origin, scale geom.Vec3
	side          int
	ends          [][2]T
	points        [][2]geom.Vector[T]
}

// withLast returns p with its coordinates rotated so that the one on an axis is Z.
func withLast[T float32 | float64](axis geom.Axis, p geom.Vector[T]) geom.Vector[T] {
	switch axis {
	case geom.X:
		return geom.Vector[T]{X: p.Y, Y: p.Z, Z: p.X}
	case geom.Y:
		return geom.Vector[T]{X: p.Z, Y: p.X, Z: p.Y}
	}
	return p
}

func newColumnGrid[T float32 | float64](box geom.Box, side int) *columnGrid[T] {
	long := geom.GreatestAxis(box.Size())
	size := withLast(long, box.Size())
	columns := float64(side) - 0.001
	return &columnGrid[T]{
		long: long, origin: withLast(long, box.Min), scale: geom.V(columns/max(size.X, 1e-100), columns/max(size.Y, 1e-100), 0), side: side,
		ends: slices.Repeat([][2]T{{T(math.Inf(1)), T(math.Inf(-1))}}, side*side), points: make([][2]geom.Vector[T], side*side),
	}
}

func (s *columnGrid[T]) add(points []geom.Vector[T]) {
	long, origin, scale, side, allEnds := s.long, s.origin, s.scale, s.side, s.ends
	for i := range points {
		p := withLast(long, points[i])
		x, y := int((float64(p.X)-origin.X)*scale.X), int((float64(p.Y)-origin.Y)*scale.Y)
		column := min(uint(y*side+x), uint(len(allEnds)-1))
		ends := &allEnds[column]
		if p.Z < ends[0] {
			ends[0], s.points[column][0] = p.Z, points[i]
		}
		if p.Z > ends[1] {
			ends[1], s.points[column][1] = p.Z, points[i]
		}
	}
}

func (s *columnGrid[T]) kept() []geom.Vector[T] {
	kept := make([]geom.Vector[T], 0, 2*len(s.ends))
	for i, ends := range s.ends {
		if ends[0] <= ends[1] {
			kept = append(kept, s.points[i][:]...)
		}
	}
	return kept
}
