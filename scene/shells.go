package scene

import (
	"math"
	"slices"
)

// shell is a set of faces that twin sides join.
type shell struct {
	first, faces uint32
	// against counts the faces that are wound against the first, and reversed is 1 if they are the right ones.
	against, reversed uint32
	// volume is positive if the shell faces outwards.
	volume float64
}

// shellSet sorts a solid's faces into shells.
type shellSet struct {
	shells []shell
	// labels holds for each face twice its shell, plus 1 if it is wound against the shell's first face, or else collapsed.
	labels []uint32
	// bodies joins the shells that are closed only together.
	bodies forest
}

// findShells turns the forest of faces into labels, and counts shells and faulty faces.
func (s *solid) findShells(edges *adjacency, faces forest) *shellSet {
	set := &shellSet{labels: faces}
	for face, link := range faces { // a parent comes before its children, so it has its label by then
		switch parent := link >> 1; {
		case edges.twins[3*face] == collapsed:
			set.labels[face] = collapsed
			s.degenerate++
			continue
		case parent == uint32(face):
			set.labels[face] = uint32(len(set.shells)) << 1
			set.shells = append(set.shells, shell{first: parent})
		default:
			set.labels[face] = set.labels[parent] ^ link&1
		}
		shell, against := &set.shells[set.labels[face]>>1], set.labels[face]&1
		shell.faces++
		shell.against += against
		if len(s.faults[OpenEdge]) == 0 {
			a, b, c := triangle(s.positions, s.indices, 3*face)
			shell.volume += signOf(against) / 6 * a.Sub(s.positions[s.indices[0]].Wide()).Dot(b.Sub(a).Cross(c.Sub(a)))
		}
	}
	for i := range set.shells {
		shell := &set.shells[i]
		if 2*shell.against > shell.faces || 2*shell.against == shell.faces && shell.volume < 0 {
			shell.reversed, shell.volume = 1, -shell.volume
		}
		s.flipped += int(min(shell.against, shell.faces-shell.against))
	}
	s.shells, set.bodies = len(set.shells), set.bodies.reset(len(set.shells))
	return set
}

// winding returns 1 for a face that is wound as most of its shell is, and −1 for the others.
func (set *shellSet) winding(face uint32) int {
	label := set.labels[face]
	return 1 - 2*int(label&1^set.shells[label>>1].reversed)
}

// body returns the first shell of the body that a face belongs to.
func (set *shellSet) body(face uint32) uint32 {
	root, _ := set.bodies.find(set.labels[face] >> 1)
	return root
}

// mergeOpen joins into bodies the shells that close each other at crowded edges. It
// reports whether all are then closed: as many sides run one way along each edge as the other.
func (set *shellSet) mergeOpen(edges *adjacency) bool {
	balances := make([]int, len(set.shells))
	for _, sides := range edges.crowds {
		total := 0
		for _, side := range sides {
			way := set.winding(side / 3)
			if !edges.against(side, sides[0]) {
				way = -way
			}
			total += way
			balances[set.labels[side/3]>>1] += way
		}
		if total != 0 {
			return false
		}
		last := -1
		for _, side := range sides {
			if shell := set.labels[side/3] >> 1; balances[shell] != 0 {
				if last >= 0 {
					set.bodies.join(uint32(last), shell, false)
				}
				last, balances[shell] = int(shell), 0
			}
		}
	}
	return true
}

// measureVolume adds up the bodies. One that faces the opposite way from those around it is a cavity.
func (s *solid) measureVolume(set *shellSet) {
	volumes := make([]float64, len(set.shells))
	for _, shell := range set.shells {
		volumes[set.body(shell.first)] += shell.volume
	}
	depths := make([]int, len(volumes))
	if len(volumes) > 0 && slices.Min(volumes) < 0 && slices.Max(volumes) > 0 {
		depths = s.depths(set)
	}
	for body, volume := range volumes {
		switch {
		case volume*float64(depths[body]) < 0:
			s.volume -= math.Abs(volume)
		case volume < 0:
			s.insideOut++
			fallthrough
		default:
			s.volume += math.Abs(volume)
		}
	}
	s.volume = math.Abs(s.volume)
}
