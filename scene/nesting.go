package scene

import (
	"math"

	"example.com/termrast/geom"
)

// depths returns, for each body, how many others that face outwards surround it,
// less those that face inwards. From a point on each it casts a ray along +Z and
// counts the faces that it passes. A grid over X and Y finds the rays near a face.
func (s *solid) depths(set *shellSet) []int {
	depths, points := make([]int, len(set.shells)), make([]geom.Vec3, len(set.shells))
	box := geom.EmptyBox()
	for i, shell := range set.shells {
		a, b, c := triangle(s.positions, s.indices, 3*int(shell.first))
		points[i] = a.Lerp(b, 1/math.E).Lerp(c, 1/math.Pi) // in line with nothing that a designer would draw
		box = box.With(points[i])
	}
	side := int(math.Sqrt(float64(len(points))))
	cellOf := func(p geom.Vec3) (column, row int) {
		place := func(at, from, to float64) int {
			return max(int(float64(side)*min((at-from)/(to-from+1e-300), 0.999999)), 0)
		}
		return place(max(p.X, box.Min.X), box.Min.X, box.Max.X), place(max(p.Y, box.Min.Y), box.Min.Y, box.Max.Y)
	}
	cells := make([]uint32, len(points))
	for i, p := range points {
		column, row := cellOf(p)
		cells[i] = uint32(row*side + column)
	}
	grid := groupBy(cells, side*side, nil)

	budget := 1<<24 + 256*len(set.labels)
	for face, label := range set.labels {
		if label == collapsed {
			continue
		}
		a, b, c := triangle(s.positions, s.indices, 3*face)
		bounds := geom.Box{Min: a, Max: a}.With(b).With(c)
		left, top := cellOf(bounds.Min)
		right, bottom := cellOf(bounds.Max)
		body, winding := set.body(uint32(face)), set.winding(uint32(face))
		for row := top; row <= bottom; row++ {
			near := grid.places[grid.starts[row*side+left]:grid.starts[row*side+right+1]]
			if budget -= 1 + len(near); budget < 0 {
				// Too tangled to test in linear time: trust the winding, as other tools do.
				for i := range depths {
					depths[i] = 1
				}
				return depths
			}
			for _, i := range near {
				if p := points[i]; i != body && p.Z < bounds.Max.Z {
					depths[i] += winding * crossing(a.Sub(p), b.Sub(p), c.Sub(p))
				}
			}
		}
	}
	return depths
}

// crossing returns 1 if the ray from the origin along +Z leaves through the front
// of a triangle, −1 if it enters there, and 0 if it misses.
func crossing(a, b, c geom.Vec3) int {
	u, v, w := edgeFunctions(a, b, c)
	switch height := u*a.Z + v*b.Z + w*c.Z; {
	case u > 0 && v > 0 && w > 0 && height > 0:
		return 1
	case u < 0 && v < 0 && w < 0 && height < 0:
		return -1
	}
	return 0
}

// edgeFunctions returns the weights of a triangle's corners at the point where the Z axis
// meets its plane, all times one factor, which is positive if the triangle faces +Z.
// The conversions forbid fused operations, so that two faces agree exactly about their edge.
func edgeFunctions(a, b, c geom.Vec3) (u, v, w float64) {
	return float64(b.X*c.Y) - float64(b.Y*c.X), float64(c.X*a.Y) - float64(c.Y*a.X), float64(a.X*b.Y) - float64(a.Y*b.X)
}
