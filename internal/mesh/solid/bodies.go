package solid

// A body is a closed set of shells. It is a cavity if it faces the opposite way from what surrounds
// it, which the winding number of the other bodies tells, at several points just inside it.
// At some of them, though not at all, that may be 0 because another cavity overlaps it.
// Any other body is material, and inside out if it faces inwards.

import (
	"context"
	"math"
	"slices"
	"sync"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh"
	"example.com/termrast/internal/mesh/bvh"
	"example.com/termrast/internal/parallel"
)

type body struct {
	box geom.Box
	// volume is negative for a cavity. Until findBodies ends, it is negative for a body that faces inwards.
	volume float64
	// first is a half-edge of the body, and faces and shells count what it has.
	first, faces, shells uint32
}

// findBodies sets the bodies, hierarchy, signs and tangled of a surface that is enclosed.
func (s *surface) findBodies(ctx context.Context, set *shellSet) {
	bodyOf, _ := set.bodies.Number()
	for i, shell := range set.shells {
		if int(bodyOf[i]) == len(s.bodies) {
			s.bodies = append(s.bodies, body{box: s.box, first: s.found[Shell][i]})
		}
		s.bodies[bodyOf[i]].volume += shell.volume
		s.bodies[bodyOf[i]].faces += shell.faces
		s.bodies[bodyOf[i]].shells++
	}
	var labels []uint32 // kept only where they are needed
	if len(s.bodies) > 1 {
		labels = set.labels
	}
	s.hierarchy = sync.OnceValues(func() (*bvh.Solid, error) {
		return bvh.NewSolid(ctx, bvh.Faces{Positions: s.Positions, Indices: s.Indices, Sides: 3}, s.facesOfBodies(labels, bodyOf))
	})
	s.tangled = len(s.bodies) < len(set.shells)
	cavities := make([]bool, len(s.bodies))
	if len(s.bodies) > 1 {
		crowded := overlapping(ctx, s.boundBodies(set, bodyOf))
		overlap := slices.Contains(crowded, true)
		s.tangled = s.tangled || overlap
		if overlap && slices.ContainsFunc(s.bodies, func(b body) bool { return b.volume*s.bodies[0].volume <= 0 }) {
			cavities = s.cavities(ctx, set, bodyOf, crowded)
		}
	}
	s.hollow = slices.Contains(cavities, true)
	turns := slices.Repeat([]int8{1}, len(s.bodies))
	for i := range s.bodies {
		b := &s.bodies[i]
		if math.Abs(b.volume) <= 1e-14*math.Pow(b.box.Size().Len(), 3) { // rounding error, as in a sheet with two sides
			b.volume = 0
		}
		if b.volume < 0 && !cavities[i] {
			s.found[InsideOutShell] = append(s.found[InsideOutShell], b.first)
		}
		if b.volume < 0 != cavities[i] {
			b.volume, turns[i] = -b.volume, -1
		}
	}
	if len(s.found[FlippedFace]) > 0 || slices.Contains(turns, -1) {
		s.signs = make([]int8, len(set.labels))
		for face, label := range set.labels {
			if label != mesh.Degenerate {
				s.signs[face] = int8(set.winding(uint32(face))) * turns[bodyOf[label>>1]]
			}
		}
	}
}

// facesOfBodies lists the faces of each body, or returns nil if there are no labels.
func (s *surface) facesOfBodies(labels, bodyOf []uint32) (lists [][]uint32) {
	if labels == nil {
		return nil
	}
	room := make([]uint32, len(labels))
	for _, b := range s.bodies {
		lists, room = append(lists, room[:0:b.faces]), room[b.faces:]
	}
	for face, label := range labels {
		if label != mesh.Degenerate {
			lists[bodyOf[label>>1]] = append(lists[bodyOf[label>>1]], uint32(face))
		}
	}
	return lists
}

// boundBodies gives each body its own box, and returns them all.
func (s *surface) boundBodies(set *shellSet, bodyOf []uint32) []geom.Box {
	boxes := slices.Repeat([]geom.Box{geom.EmptyBox()}, len(s.bodies))
	for face, label := range set.labels {
		if label == mesh.Degenerate {
			continue
		}
		box := &boxes[bodyOf[label>>1]]
		if a, b, c := s.Corners(face); !box.Contains(a) || !box.Contains(b) || !box.Contains(c) {
			*box = box.With(a).With(b).With(c)
		}
	}
	for i := range boxes {
		s.bodies[i].box = boxes[i]
	}
	return boxes
}

// probes is the number of points at which a body must be surrounded to be a cavity.
const probes = 8

// cavities reports which of the crowded bodies are cavities.
func (s *surface) cavities(ctx context.Context, set *shellSet, bodyOf []uint32, crowded []bool) []bool {
	cavities := make([]bool, len(s.bodies))
	tree, err := s.hierarchy()
	if err != nil {
		return cavities
	}
	faces, seen := make([][probes]uint32, len(s.bodies)), make([]uint64, len(s.bodies))
	for face, label := range set.labels {
		if label != mesh.Degenerate {
			i := bodyOf[label>>1]
			for k := seen[i] * probes / uint64(s.bodies[i].faces); k < (seen[i]+1)*probes/uint64(s.bodies[i].faces); k++ {
				faces[i][k] = uint32(face)
			}
			seen[i]++
		}
	}
	parallel.Spans(len(s.bodies), 64, func(from, to int) {
		var crossings []bvh.Crossing
		// surrounded reports whether the other bodies wind against this one just inside one of its faces:
		// all together, and without those that face as it does.
		surrounded := func(i int, face uint32) (byAll, byOpposite bool) {
			a, b, c := s.Corners(int(face))
			outwards := math.Copysign(1, s.bodies[i].volume)
			depth := 1e-4 * math.Abs(s.bodies[i].volume) / s.bodies[i].box.Size().Dot(s.bodies[i].box.Size())
			point := a.Lerp(b, 0.5).Lerp(c, 1.0/3).Sub(b.Sub(a).Cross(c.Sub(a)).Unit().Scale(depth * outwards * float64(set.winding(face))))
			window := bvh.NewWindow(Span{})
			crossings = tree.Crossings(crossings[:0], point, Oblique, &window)
			var all, opposite float64
			for _, x := range crossings {
				if label := set.labels[x.Face]; x.At > 0 && label != mesh.Degenerate && bodyOf[label>>1] != uint32(i) {
					turn := float64(int(x.Sign)*set.winding(x.Face)) * outwards
					all += turn
					if s.bodies[bodyOf[label>>1]].volume*outwards < 0 {
						opposite += turn
					}
				}
			}
			return all < 0, opposite < 0
		}
		for i := from; i < to && ctx.Err() == nil; i++ {
			for k := 0; crowded[i] && k < probes; k++ {
				byAll, byOpposite := surrounded(i, faces[i][k])
				if !byAll && !byOpposite {
					cavities[i] = false
					break
				}
				cavities[i] = cavities[i] || byAll
			}
		}
	})
	return cavities
}

// overlapping reports which boxes overlap another.
func overlapping(ctx context.Context, boxes []geom.Box) []bool {
	crowded := make([]bool, len(boxes))
	if len(boxes) < 2 {
		return crowded
	}
	tree, _ := bvh.OverBoxes(ctx, boxes) // it is empty once ctx ends
	parallel.Spans(len(boxes), 1024, func(from, to int) {
		for i := from; i < to && ctx.Err() == nil; i++ {
			box := inset(boxes[i])
			tree.Meeting(box, func(items []uint32) bool {
				crowded[i] = items[0] != uint32(i) && overlap(box, inset(boxes[items[0]]))
				return !crowded[i]
			})
		}
	})
	return crowded
}

// inset returns a box less a millionth of its size, so that boxes that only touch do not overlap.
func inset(b geom.Box) geom.Box { return b.Grown(b.Size().Scale(-1e-6)) }

func overlap(a, b geom.Box) bool {
	return a.Min.X < b.Max.X && b.Min.X < a.Max.X && a.Min.Y < b.Max.Y && b.Min.Y < a.Max.Y && a.Min.Z < b.Max.Z && b.Min.Z < a.Max.Z
}
