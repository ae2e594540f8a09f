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
	grid, size := newColumnGrid(box, side), max(4*parallel.Grain, len(points)/parallel.CPUs()+1)
	parts := make([][][2]uint64, (len(points)+size-1)/size)
	parallel.Spans(len(points), size, func(from, to int) { parts[from/size] = columnEnds(&grid, points[:to], from) })
	hull := make([]geom.Vector[T], 0, 2*side*side)
	for column, ends := range parts[0] {
		for _, part := range parts[1:] {
			ends = [2]uint64{min(ends[0], part[column][0]), min(ends[1], part[column][1])}
		}
		if ends[0] != noPoint {
			hull = append(hull, points[uint32(ends[0])], points[uint32(ends[1])])
		}
	}
	return hull
}

// columnGrid cuts a box into columns along its longest side.
type columnGrid struct {
	// long is the axis of the columns. origin and scale have it last. They give a point's column in X and Y, and its place along that in Z.
	long          geom.Axis
	origin, scale geom.Vec3
	side          int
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

func newColumnGrid(box geom.Box, side int) columnGrid {
	long := geom.GreatestAxis(box.Size())
	size := withLast(long, box.Size())
	columns := float64(side) - 0.001
	scale := geom.V(columns/max(size.X, 1e-100), columns/max(size.Y, 1e-100), math.MaxInt32/max(size.Z, 1e-100))
	return columnGrid{long, withLast(long, box.Min), scale, side}
}

const noPoint = math.MaxUint64

// columnEnds returns the two end points of each column, among those from first on. Each is its distance
// from that end of the box, above its index, so that the least is found with no branch to mispredict.
func columnEnds[T float32 | float64](grid *columnGrid, points []geom.Vector[T], first int) [][2]uint64 {
	long, origin, scale, side := grid.long, grid.origin, grid.scale, grid.side
	columns := slices.Repeat([][2]uint64{{noPoint, noPoint}}, side*side)
	for i := first; i < len(points); i++ {
		p := withLast(long, points[i]).Wide().Sub(origin)
		ends := &columns[min(uint(int(p.Y*scale.Y)*side+int(p.X*scale.X)), uint(len(columns)-1))]
		end := uint64(int64(p.Z*scale.Z))<<32 | uint64(i)
		ends[0], ends[1] = min(ends[0], end), min(ends[1], end^math.MaxInt32<<32)
	}
	return columns
}
