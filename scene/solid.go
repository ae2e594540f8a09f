package scene

import (
	"math"
	"slices"

	"example.com/termrast/geom"
)

// solid is what inspection finds in one object, in the object's own space.
type solid struct {
	positions []geom.Vec3f
	indices   []uint32

	area, volume                           float64
	enclosed                               bool
	shells, insideOut, flipped, degenerate int
	// faults holds one side of each faulty edge, by FaultKind.
	faults [FlippedEdge + 1][]uint32
}

// newSolid inspects a mesh that is made of parts whose indices end at ends, with its vertices moved to positions.
func newSolid(m *Mesh, ends []uint32, positions []geom.Vec3f) *solid {
	edges := m.adjacency()
	edges.crowds = slices.DeleteFunc(edges.crowds, func(sides []uint32) bool { return edges.pairWithinParts(sides, ends) })
	s := &solid{positions: positions, indices: edges.indices}
	s.area = s.measureArea(new(geom.Identity()))
	for _, sides := range edges.crowds {
		s.faults[NonManifoldEdge] = append(s.faults[NonManifoldEdge], sides[0])
	}
	faces, orientable := s.joinFaces(&edges)
	shells := s.findShells(&edges, faces)
	if !orientable {
		s.flipped = max(s.flipped, 1)
	}
	if s.enclosed = orientable && len(s.faults[OpenEdge]) == 0 && shells.mergeOpen(&edges); s.enclosed {
		s.measureVolume(shells)
	}
	return s
}

// pairWithinParts makes twins of a crowded edge's sides if each part has two of
// them, as when solids of two materials touch. It reports whether it did.
func (a *adjacency) pairWithinParts(sides, ends []uint32) bool {
	part := func(side uint32) int {
		part, _ := slices.BinarySearch(ends, side+1)
		return part
	}
	for i := 0; i < len(sides); i += 2 {
		if i+1 == len(sides) || part(sides[i]) != part(sides[i+1]) || i > 0 && part(sides[i]) == part(sides[i-1]) {
			return false
		}
	}
	for i, side := range sides {
		a.twins[side] = sides[i^1]
	}
	return true
}

// joinFaces joins the faces of twin sides, lists open and flipped edges, and
// reports whether the faces could all be wound to agree.
func (s *solid) joinFaces(edges *adjacency) (faces forest, orientable bool) {
	type spanResult struct {
		open, flipped, leaving []uint32
		twisted                bool
	}
	faces, orientable = faces.reset(len(s.indices)/3), true
	// Spans join their own faces at the same time, and leave the edges between spans for later.
	for _, span := range mapSpans(len(faces), func(from, to int) (r spanResult) {
		for side := uint32(3 * from); side < uint32(3*to); side++ {
			twin := edges.twins[side]
			if twin == lone {
				r.open = append(r.open, side)
			}
			if twin > side {
				continue
			}
			against := edges.against(side, twin)
			if against {
				r.flipped = append(r.flipped, side)
			}
			if twin < uint32(3*from) {
				r.leaving = append(r.leaving, side)
			} else if !faces.join(side/3, twin/3, against) {
				r.twisted = true
			}
		}
		return r
	}) {
		s.faults[OpenEdge] = append(s.faults[OpenEdge], span.open...)
		s.faults[FlippedEdge] = append(s.faults[FlippedEdge], span.flipped...)
		orientable = orientable && !span.twisted
		for _, side := range span.leaving {
			twin := edges.twins[side]
			orientable = faces.join(side/3, twin/3, edges.against(side, twin)) && orientable
		}
	}
	return faces, orientable
}

// areaAfter returns the area in the world. Only a transform that changes angles needs the faces again.
func (s *solid) areaAfter(world *geom.Matrix) float64 {
	x, y, z := world.Column(0), world.Column(1), world.Column(2)
	square := x.Dot(x)
	skew := math.Abs(y.Dot(y)-square) + math.Abs(z.Dot(z)-square) + math.Abs(x.Dot(y)) + math.Abs(y.Dot(z)) + math.Abs(z.Dot(x))
	if skew <= 1e-6*square {
		return s.area * square
	}
	return s.measureArea(world)
}

func (s *solid) measureArea(world *geom.Matrix) (area float64) {
	normals := world.Normals()
	for _, sum := range mapSpans(len(s.indices)/3, func(from, to int) (sum float64) {
		for face := from; face < to; face++ {
			a, b, c := triangle(s.positions, s.indices, 3*face)
			sum += normals.Point(b.Sub(a).Cross(c.Sub(a))).Len()
		}
		return sum
	}) {
		area += sum / 2
	}
	return area
}
