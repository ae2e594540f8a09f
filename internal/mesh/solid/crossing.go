package solid

// A shell may pass through itself, as a swept tube or a posed limb does, and its gross volume then counts the
// overlap twice. A grid of parallel lines shows whether it does. The faces are scan-converted onto the grid in one
// pass, which costs far less than the hierarchy that an estimate needs.

import (
	"cmp"
	"context"
	"math"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh"
	"example.com/termrast/internal/mesh/bvh"
	"example.com/termrast/internal/parallel"
)

// gridLines is how many lines look for the overlaps of a compact shape. A model's shapes share them, and large ones get more.
const gridLines = 128 * 128

// gridCrossing is where a line of the grid passes through a face. Its sign tells one side of the face from the other.
type gridCrossing struct {
	line, sign int32
	depth      float32
}

// crossesItself reports whether the gross volume is off by enough to matter.
func (s *surface) crossesItself(ctx context.Context, lines int) bool {
	regions := []Region{{s.box, 1}}
	plane := newProjection(regions)
	footprint := plane.footprints(regions)[0]
	layers := s.area / footprint.area() // about how many faces a line meets
	if !(layers > 0) || math.IsInf(layers, 0) {
		return false
	}
	// A slender shape takes more lines, since most miss it, and one of very many layers fewer.
	const most = 64
	count := float64(min(max(lines, s.Count()/4, 32), gridLines)) * min(max(2/layers, 1), most, most/layers)
	side := math.Ceil(math.Sqrt(count))

	// In the grid's space, the lines run along Z through the whole numbers from 0 up to side.
	var toGrid geom.Matrix
	u, v, depth := bvh.Shear(plane.direction)
	for k, row := range [...]geom.Vec3{u, v, depth} {
		offset := -row.Dot(plane.origin)
		if k < 2 {
			scale := side / (footprint.high[k] - footprint.low[k])
			row, offset = row.Scale(scale), (offset-footprint.low[k])*scale-0.5
		}
		toGrid[k] = [4]float64{row.X, row.Y, row.Z, offset}
	}
	points := mesh.Transformed(s.Positions, toGrid)
	lists := parallel.Map(s.Count(), func(from, to int) (list []gridCrossing) {
		if ctx.Err() != nil {
			return nil
		}
		list = make([]gridCrossing, 0, int(side*side*layers)*(to-from)/s.Count())
		for face := from; face < to; face++ {
			corners, sign := s.Indices[3*face:3*face+3], int32(1)
			if s.signs != nil {
				sign = int32(s.signs[face])
			}
			list = appendCrossings(list, points[corners[0]], points[corners[1]], points[corners[2]], sign, side)
		}
		return list
	})

	var gross, inside float64
	eachLine(lists, int(side*side), func(crossings []gridCrossing) {
		slices.SortFunc(crossings, func(a, b gridCrossing) int { return cmp.Compare(a.depth, b.depth) })
		winding := int32(0)
		for i, x := range crossings {
			if winding != 0 {
				length := float64(x.depth - crossings[i-1].depth)
				gross, inside = gross+float64(winding)*length, inside+length
			}
			winding += x.sign
		}
	})
	return math.Abs(math.Abs(gross)-inside) > 2e-4*inside
}

// eachLine calls do with the crossings of each of so many lines, which a counting sort brings together.
func eachLine(lists [][]gridCrossing, lines int, do func([]gridCrossing)) {
	starts := make([]int32, lines+1)
	for _, list := range lists {
		for _, x := range list {
			starts[x.line]++
		}
	}
	for line := range lines {
		starts[line+1] += starts[line]
	}
	sorted := make([]gridCrossing, starts[lines])
	for _, list := range lists {
		for _, x := range list {
			starts[x.line]--
			sorted[starts[x.line]] = x
		}
	}
	for line := range lines {
		do(sorted[starts[line]:starts[line+1]])
	}
}

// simple reports that a body is one shell of material, which faces outwards and does not pass through itself.
func (s *surface) simple(ctx context.Context, b *body, faces []uint32) bool {
	if b.shells > 1 || b.volume <= 0 || s.signs != nil && slices.ContainsFunc(faces, func(face uint32) bool { return s.signs[face] < 0 }) {
		return false
	}
	indices := make([]uint32, 0, 3*len(faces))
	for _, face := range faces {
		indices = append(indices, s.Indices[3*face:3*face+3]...)
	}
	indices, used := mesh.Compact(indices)
	alone := &surface{Triangles: mesh.Triangles{Positions: mesh.Gather(s.Positions, used), Indices: indices}, box: b.box}
	alone.area = alone.measureArea(geom.Identity())
	return !alone.crossesItself(ctx, 0)
}

// appendCrossings scan-converts a triangle. A line through an edge goes to one of the two faces there.
func appendCrossings(list []gridCrossing, a, b, c geom.Vec3f, sign int32, side float64) []gridCrossing {
	if b.Y < a.Y {
		a, b, sign = b, a, -sign
	}
	if c.Y < b.Y {
		b, c, sign = c, b, -sign
	}
	if b.Y < a.Y {
		a, b, sign = b, a, -sign
	}
	for y := max(math.Ceil(float64(a.Y)), 0); y < float64(c.Y) && y < side; y++ {
		along := func(low, high geom.Vec3f) geom.Vec3 {
			return low.Wide().Lerp(high.Wide(), (y-float64(low.Y))/(float64(high.Y)-float64(low.Y)))
		}
		left, right, way := along(a, c), along(b, c), sign
		if y < float64(b.Y) {
			right = along(a, b)
		}
		if right.X < left.X {
			left, right, way = right, left, -way
		}
		for x := max(math.Ceil(left.X), 0); x < right.X && x < side; x++ {
			depth := left.Z + (right.Z-left.Z)*(x-left.X)/(right.X-left.X)
			list = append(list, gridCrossing{int32(y*side + x), way, float32(depth)})
		}
	}
	return list
}
