package wireframe

import (
	"math"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/mesh"
)

// Features are joined into smooth curves and thinned as evenly spaced streamlines are (Jobard and Lefer, 1997).
// At each of a falling series of distances, the curves are tried longest first. One is kept, with that
// distance as its clearance, unless most of it runs beside a curve that was kept before. So of a stack of cooling
// fins every nth remains, a chamfer's two creases draw as one, and the short creases of noise wait for a close view.

// finestThinning is the last of those distances, as a share of the mesh's diagonal.
const finestThinning = 1.0 / 512

// shortestCurve is the least length of a curve, in clearances. A shorter one would be a speck.
const shortestCurve = 2.5

// curve is a chain of features, as sides in order.
type curve struct {
	sides     []uint32
	length    float32
	clearance float32
}

// curves returns the chains of features, longest first. A chain ends at a junction or a corner.
func (s *surface) curves() []curve {
	// Where two features meet, the exclusive or of both gives either from the other.
	meeting := make([]struct{ count, sides uint32 }, len(s.Positions))
	var features []uint32
	for side := range uint32(len(s.twins)) {
		if has(s.creases, side) && s.twins[side] > side {
			features = append(features, side)
			for _, vertex := range s.ends(side) {
				meeting[vertex].count++
				meeting[vertex].sides ^= side
			}
		}
	}
	var curves []curve
	taken, room := make([]bool, len(s.twins)), make([]uint32, 0, len(features))
	for _, first := range features {
		if taken[first] {
			continue
		}
		c := curve{sides: append(room, first), length: s.lengths[first]}
		taken[first] = true
		for _, vertex := range s.ends(first) {
			slices.Reverse(c.sides)
			for side := first; meeting[vertex].count == 2; {
				onward := meeting[vertex].sides ^ side
				if taken[onward] || !aligned(s.vector(side).Unit(), s.vector(onward).Unit()) {
					break
				}
				c.sides, c.length, taken[onward] = append(c.sides, onward), c.length+s.lengths[onward], true
				side, vertex = onward, s.vertices[onward]^s.vertices[mesh.Next(onward)]^vertex
			}
		}
		curves, room = append(grow.By(curves, 1), c), c.sides[len(c.sides):]
	}
	keys, sorted := make([]uint64, len(curves)), make([]curve, len(curves))
	for i, c := range curves {
		keys[i] = uint64(^math.Float32bits(c.length))<<32 | uint64(i)
	}
	slices.Sort(keys)
	for i, key := range keys {
		sorted[i] = curves[uint32(key)]
	}
	return sorted
}

func (s *surface) ends(side uint32) [2]uint32 {
	return [2]uint32{s.vertices[side], s.vertices[mesh.Next(side)]}
}

// aligned reports whether two unit vectors lie within 50° of one line.
func aligned(a, b geom.Vec3f) bool { return math.Abs(float64(a.Dot(b))) > 0.64 }

// sheetWidth returns about how far apart the mesh's open edges lie. A narrow strip is
// often one of many meshes side by side, whose edges cannot be thinned against each other.
func (s *surface) sheetWidth() float32 {
	var border float64
	for side, twin := range s.twins {
		if twin == none {
			border += float64(s.lengths[side])
		}
	}
	return float32(3 * s.area / border)
}

// rankFeatures returns the curves with their clearances, greatest first.
func (s *surface) rankFeatures() []curve {
	// budget bounds the points of one round on a mesh that is all creases. The curves that are left have no room anyway.
	const budget = 1 << 16
	curves, width := s.curves(), s.sheetWidth()
	var kept []curve
	var points []curvePoint
	distance := float32(0.5)
	for ; distance >= finestThinning && len(kept) < len(curves) && len(points) < budget; distance *= math.Sqrt2 / 2 {
		points = points[:0]
		grid := pointGrid{distance: distance, last: map[uint64]int32{}}
		for _, c := range kept {
			points = s.sample(points, c, distance)
		}
		grid.add(points)
		for i := 0; i < len(curves) && !(curves[i].length < shortestCurve*distance); i++ {
			if c := &curves[i]; c.clearance == 0 && (distance <= width || s.twins[c.sides[0]] != none) {
				if more := s.sample(points, *c, distance); !grid.crowds(more[len(points):]) {
					c.clearance, points = distance, more
					kept = append(kept, *c)
					grid.add(points)
				}
			}
		}
	}
	rest := slices.DeleteFunc(curves, func(c curve) bool { return c.clearance > 0 })
	for i, c := range rest {
		rest[i].clearance = min(distance/2, c.length/shortestCurve)
	}
	return slices.Insert(rest, 0, kept...)
}

// curvePoint is a point of a curve and its direction there.
type curvePoint struct {
	at, along geom.Vec3f
	open      bool
}

// sample appends points of a curve, a step apart.
func (s *surface) sample(points []curvePoint, c curve, step float32) []curvePoint {
	ahead := step / 2
	for _, side := range c.sides {
		vector, length := s.vector(side), s.lengths[side]
		start := s.Positions[s.Indices[side]].Sub(s.Positions[s.Indices[0]]).Scale(s.scale)
		for ; ahead < min(length, 2); ahead += step { // no side is longer than the diagonal, unless it has overflowed
			along := vector.Scale(1 / length)
			points = append(points, curvePoint{start.Add(along.Scale(ahead)), along, s.twins[side] == none})
		}
		ahead = max(ahead-length, 0)
	}
	return points
}

// pointGrid finds points within a distance. Its cells are twice that wide, so a search looks in eight.
type pointGrid struct {
	distance float32
	points   []curvePoint
	// last holds the last point in each cell, and earlier the one before each point. Both count from 1.
	last    map[uint64]int32
	earlier []int32
}

// cellBits is how far apart the three indices of a cell lie in its key.
const cellBits = 20

func (g *pointGrid) cell(at geom.Vec3f, shift float32) uint64 {
	index := func(x float32) uint64 { return uint64(int64(math.Floor(float64((x + shift) / (2 * g.distance))))) }
	return index(at.X) + index(at.Y)<<cellBits + index(at.Z)<<(2*cellBits)
}

// add takes a list that begins with the points that the grid has.
func (g *pointGrid) add(points []curvePoint) {
	for _, p := range points[len(g.points):] {
		cell := g.cell(p.at, 0)
		g.earlier = append(g.earlier, g.last[cell])
		g.last[cell] = int32(len(g.earlier))
	}
	g.points = points
}

// crowds reports whether most of the points have one of the grid's beside them.
func (g *pointGrid) crowds(points []curvePoint) bool {
	crowded := 0
	for i, p := range points {
		if g.beside(p) {
			crowded++
		}
		if 2*crowded > len(points) || 2*(i+1-crowded) >= len(points) {
			break
		}
	}
	return 2*crowded > len(points)
}

// beside reports whether a curve runs alongside p. One that crosses it, or that it carries on, does not count.
// Nor does an open edge count against a crease, as it is often tucked out of sight behind one.
func (g *pointGrid) beside(p curvePoint) bool {
	low, square := g.cell(p.at, -g.distance), g.distance*g.distance
	for k := range uint64(8) {
		for i := g.last[low+k&1+k>>1&1<<cellBits+k>>2<<(2*cellBits)]; i > 0; i = g.earlier[i-1] {
			other := &g.points[i-1]
			offset := other.at.Sub(p.at)
			ahead := offset.Dot(p.along)
			near := ahead*ahead < 0.4*square && offset.Dot(offset)-ahead*ahead < square
			if near && aligned(p.along, other.along) && (p.open || !other.open) {
				return true
			}
		}
	}
	return false
}
