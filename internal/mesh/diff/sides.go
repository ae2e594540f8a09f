package diff

// A face of a simple solid has its material behind it and none ahead. Where shells overlap, touch or are cut, a face may
// be buried, or only in part. It is then cut wherever either surface meets it, and both solids are probed on each side of each piece.
// Neighbours on one simple shell, with no other near, are buried all or none, so one probe serves them.

import (
	"context"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh/solid"
)

// sides holds the classes behind and ahead of a piece of a face. A piece with the same on both is not drawn.
type sides [2]uint8

const (
	behind = iota
	ahead
)

var hidden = sides{void, void}

// piece is a part of a face, with its sides.
type piece struct {
	polygon
	sides
}

// sorter finds the sides of one surface's faces.
type sorter struct {
	*surface
	// same is the class behind an unchanged face, outside that of this solid alone, and inside that of the other alone.
	same, outside, inside uint8
	// solids reports that both sides are solids, which differ, and tangled that either is not simple.
	solids, tangled bool

	// The rest is for one goroutine.
	ownProbe, otherProbe *solid.Probe
	own, others, twice   overlay
	corners              [3]geom.Vec3
	pieces               []piece
	// ownBare and otherBare report that, about the present faces, a solid's surface is that of a simple solid.
	ownBare, otherBare bool
}

// groupSize is how many neighbours share a probe.
const groupSize = 32

// survey sets ownBare and otherBare for a group of faces, which may be empty.
func (s *sorter) survey(ctx context.Context, faces []uint32) {
	s.ownBare, s.otherBare = !s.tangled, !s.tangled
	changed := func(face uint32) bool { return s.states[face].changed }
	if !s.tangled || len(faces) == 0 || s.same == void && !slices.ContainsFunc(faces, changed) {
		return
	}
	reach, box := 3*s.tolerance, geom.EmptyBox()
	for _, face := range faces {
		a, b, c := s.Corners(face)
		box = box.With(a).With(b).With(c)
	}
	box = box.Grown(geom.V(reach, reach, reach))
	a, b, c := s.Corners(faces[0])
	center, normal := a.Add(b).Add(c).Scale(1.0/3), polygon{a, b, c}.normal()
	bare := func(side *surface, probe *solid.Probe) bool {
		if !side.interior.Alone(ctx, box.Transformed(side.toPose)) {
			return false
		}
		holds, layers := probe.Around(side.toPose.Point(center), side.toPose.Direction(normal), reach)
		return holds == [2]bool{behind: true} && layers == 1
	}
	s.ownBare = normal != (geom.Vec3{}) && bare(s.surface, s.ownProbe)
	s.otherBare = s.ownBare && bare(s.other, s.otherProbe)
}

// forRun returns a sorter for one goroutine.
func (s sorter) forRun() *sorter {
	s.ownProbe, s.otherProbe = s.interior.Probe(), s.other.interior.Probe()
	s.own.other, s.twice.other, s.others.other = s.surface, s.surface, s.other
	return &s
}

// sidesOf returns the sides of a face or a patch. If it must be cut, it adds the parts to pieces and returns hidden.
func (s *sorter) sidesOf(face uint32, whole polygon, st state) sides {
	switch {
	case !st.changed && s.same == void: // the other surface draws it
		return hidden
	case !s.solids:
		return s.plainSides(face, whole, st)
	}
	a, b, c := s.Corners(face)
	corners := polygon{a, b, c}
	normal := corners.normal()
	if normal == (geom.Vec3{}) || s.ownBare && (st.changed || s.otherBare && !s.backToBack(whole, normal, st.match)) {
		return s.plainSides(face, whole, st)
	}
	var all sides
	first, parts := len(s.pieces), 0
	add := func(part polygon) {
		found, doubled := s.probe(face, part, normal, st)
		keep := func(part polygon, covered bool) {
			all, parts = found, parts+1
			if covered || found[behind] == found[ahead] {
				all = hidden
			} else {
				s.pieces = append(s.pieces, piece{slices.Clone(part), found})
			}
		}
		if doubled && found[behind] != found[ahead] && s.twice.startPart(corners, part, s.tolerance) {
			// Of faces that coincide, the first is drawn.
			s.twice.cover(part, slices.DeleteFunc(s.twice.near, func(p *prism) bool { return p.face >= face }), keep)
		} else {
			keep(part, false)
		}
	}
	switch {
	case whole.area() <= s.large || !s.own.startPart(corners, whole, s.tolerance):
		add(whole)
	case st.changed: // the other surface has cut it already
		s.own.separate(whole, s.own.near, add)
	default:
		s.others.startPart(corners, whole, s.tolerance)
		s.own.separate(whole, append(s.own.near, s.others.near...), add)
	}
	if parts > 1 {
		return hidden
	}
	s.pieces = s.pieces[:first]
	return all
}

// plainSides takes a piece to have its own material behind it.
func (s *sorter) plainSides(face uint32, part polygon, st state) sides {
	switch {
	case st.changed && s.solids && s.inOther(part, st.match):
		return sides{Unchanged, s.inside}
	case face >= s.negatives:
		return hidden
	case st.changed:
		return sides{s.outside, void}
	}
	return sides{s.same, void}
}

// inOther reports whether a piece that is off the other surface is inside it.
func (s *sorter) inOther(part polygon, match uint32) bool {
	center, _ := part.boundingSphere()
	// Straight above or below a face of a simple solid, that face tells.
	a, b, c := s.other.Corners(match)
	height := center.Sub(a).Dot(polygon{a, b, c}.normal())
	if !s.tangled && height*height > 0.9*s.other.SquareDistance(center, match) {
		return height < 0
	}
	return s.otherProbe.Holds(s.other.toPose.Point(center))
}

// backToBack reports whether a piece that is on the other surface faces against it.
func (s *sorter) backToBack(part polygon, normal geom.Vec3, guess uint32) bool {
	center, _ := part.boundingSphere()
	match, _ := s.other.Nearest(center, guess, s.tolerance)
	a, b, c := s.other.Corners(match)
	return polygon{a, b, c}.normal().Dot(normal) < -0.9
}

// probe returns the sides of a piece that no surface passes through, and whether another face of its own lies on it.
func (s *sorter) probe(face uint32, part polygon, normal geom.Vec3, st state) (found sides, doubled bool) {
	center, _ := part.boundingSphere()
	ownReach, otherReach := s.tolerance, 0.0
	if !st.changed { // both must reach well past the other surface
		ownReach, otherReach = 3*s.tolerance, 3*s.tolerance
	}
	own, layers := s.ownProbe.Around(s.toPose.Point(center), s.toPose.Direction(normal), ownReach)
	if own == [2]bool{} && !s.interior.Carved() { // it has no thickness, as a sheet with two sides
		return s.plainSides(face, part, st), false
	}
	other, _ := s.otherProbe.Around(s.other.toPose.Point(center), s.other.toPose.Direction(normal), otherReach)
	for side, way := range [...]float64{behind: -1, ahead: 1} {
		if !st.changed && own[side] != other[side] {
			// Beside a wall of the other surface, rounding alone can make the difference.
			if _, gap := s.other.Nearest(center.Add(normal.Scale(way*otherReach)), st.match, s.tolerance); gap <= s.tolerance {
				other[side] = own[side]
			}
		}
		switch {
		case own[side] && other[side]:
			found[side] = Unchanged
		case own[side]:
			found[side] = s.outside
		case other[side]:
			found[side] = s.inside
		default:
			found[side] = void
		}
	}
	return found, layers > 1
}
