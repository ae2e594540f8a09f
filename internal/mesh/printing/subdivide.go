package printing

// Large faces are cut by longest-edge bisection (Rivara). Whether an edge is halved
// depends on its length alone, so the faces on both sides agree and no crack opens.

import (
	"math"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

const (
	// resolution is how many of the longest edges span the model's diagonal.
	resolution = 256
	// maxAdded is about the most faces that subdivision adds. Past it, edges stay longer.
	maxAdded = 1 << 20
)

// edgeLength returns the longest that an edge of the listed instances should be, in the world.
func edgeLength(pose *scene.Pose, instances []int) float64 {
	longest := pose.Bounds().Size().Len() / resolution
	// A face of area a whose edges add up to p becomes about 5a/l² + p/l faces with edges up to l.
	var area, perimeter float64
	for _, i := range instances {
		in := &pose.Instances[i]
		faces := mesh.Triangles{Positions: in.Positions, Indices: in.Mesh.Indices}
		for _, sums := range parallel.Map(faces.Count(), func(from, to int) (sums [2]float64) {
			for face := from; face < to; face++ {
				a, b, c := faces.Corners(face)
				ab, ac := in.World.Direction(b.Sub(a)), in.World.Direction(c.Sub(a))
				if edges := ab.Len() + ac.Len() + ab.Sub(ac).Len(); edges > 3*longest {
					sums[0], sums[1] = sums[0]+ab.Cross(ac).Len()/2, sums[1]+edges
				}
			}
			return sums
		}) {
			area, perimeter = area+sums[0], perimeter+sums[1]
		}
	}
	return max(longest, math.Sqrt(10*area/maxAdded), 4*perimeter/maxAdded)
}

// subdivided returns a mesh with no edge past longest in the world: m itself, or one
// with only positions and normals, whose new edges are marked as diagonals. ends then tells
// where the pieces of each face end.
func subdivided(m *scene.Mesh, world geom.Matrix, longest float64) (_ *scene.Mesh, ends []int) {
	if math.IsInf(longest, 1) {
		return m, nil
	}
	out := &scene.Mesh{Positions: slices.Clip(m.Positions), Normals: slices.Clip(m.Normals)}
	var bisect func(corners [3]uint32, diagonals uint8, depth int)
	bisect = func(corners [3]uint32, diagonals uint8, depth int) {
		edge, most := -1, longest*longest
		for k, v := range corners {
			along := world.Direction(out.Positions[corners[(k+1)%3]].Sub(out.Positions[v]).Wide())
			if square := along.Dot(along); square > most {
				edge, most = k, square
			}
		}
		if edge < 0 || depth == 24 { // deeper than resolution needs: the ends are neighbours in float32
			out.Indices, out.Diagonals = append(out.Indices, corners[:]...), append(out.Diagonals, diagonals)
			return
		}
		a, b, c, middle := corners[edge], corners[(edge+1)%3], corners[(edge+2)%3], uint32(len(out.Positions))
		out.Positions = append(out.Positions, out.Positions[a].Scale(0.5).Add(out.Positions[b].Scale(0.5)))
		if len(out.Normals) > 0 {
			out.Normals = append(out.Normals, out.Normals[a].Add(out.Normals[b]).Scale(0.5))
		}
		turned := (diagonals | diagonals<<3) >> edge // bit 0 is for the edge from a to b
		bisect([3]uint32{a, middle, c}, turned&0b101|0b010, depth+1)
		bisect([3]uint32{middle, b, c}, turned&0b011|0b100, depth+1)
	}
	for face := range m.Count() {
		var diagonals uint8
		if len(m.Diagonals) > 0 {
			diagonals = m.Diagonals[face]
		}
		bisect([3]uint32(m.Indices[3*face:]), diagonals, 0)
		ends = append(ends, out.Count())
	}
	if out.Count() == m.Count() {
		return m, nil
	}
	return out, ends
}
