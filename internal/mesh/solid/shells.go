package solid

import "example.com/termrast/internal/mesh"

// shell is a connected component of faces, joined by twin half-edges.
type shell struct {
	faces uint32
	// against counts the faces that are wound against the first, and reversed is 1 if they are the right ones.
	against, reversed uint32
	// volume is positive if the shell faces outwards.
	volume float64
}

// shellSet sorts a surface's faces into shells.
type shellSet struct {
	shells []shell
	// labels holds for each face twice its shell, plus 1 if it is wound against the shell's first face, or else mesh.Degenerate.
	labels []uint32
	// bodies joins the shells that are closed only together.
	bodies mesh.UnionFind
}

// findShells turns the sets of faces into labels, and lists shells and faulty faces.
func (s *surface) findShells(edges *mesh.HalfEdges, faces mesh.UnionFind) *shellSet {
	set := &shellSet{labels: faces}
	for face, link := range faces { // a parent comes before its children, so it has its label by then
		switch parent := link >> 1; {
		case edges.Twins[3*face] == mesh.Degenerate:
			set.labels[face] = mesh.Degenerate
			s.note(DegenerateFace, face)
			continue
		case parent == uint32(face):
			set.labels[face] = uint32(len(set.shells)) << 1
			set.shells = append(set.shells, shell{})
			s.note(Shell, face)
		default:
			set.labels[face] = set.labels[parent] ^ link&1
		}
		shell, against := &set.shells[set.labels[face]>>1], set.labels[face]&1
		shell.faces++
		shell.against += against
		if len(s.found[OpenEdge]) == 0 {
			// By the divergence theorem, the volume is that of the tetrahedra from any one point to the faces.
			a, b, c := s.Corners(face)
			shell.volume += (1 - 2*float64(against)) * a.Sub(s.Positions[s.Indices[0]].Wide()).Dot(b.Sub(a).Cross(c.Sub(a)))
		}
	}
	for i := range set.shells {
		shell := &set.shells[i]
		shell.volume /= 6
		if 2*shell.against > shell.faces || 2*shell.against == shell.faces && shell.volume < 0 {
			shell.reversed, shell.volume = 1, -shell.volume
		}
	}
	for face := 0; len(s.found[FlippedEdge]) > 0 && face < len(faces); face++ {
		if set.labels[face] != mesh.Degenerate && set.winding(uint32(face)) < 0 {
			s.note(FlippedFace, face)
		}
	}
	set.bodies = set.bodies.Reset(len(set.shells))
	return set
}

func (s *surface) note(kind Kind, face int) { s.found[kind] = append(s.found[kind], uint32(3*face)) }

// winding returns 1 for a face that is wound as most of its shell is, and −1 for the others.
func (set *shellSet) winding(face uint32) int {
	label := set.labels[face]
	return 1 - 2*int(label&1^set.shells[label>>1].reversed)
}

// mergeOpen joins into bodies the shells that close each other at non-manifold edges. It
// reports whether all are then closed: as many half-edges run one way along each edge as the other.
func (set *shellSet) mergeOpen(edges *mesh.HalfEdges) bool {
	balances := make([]int, len(set.shells))
	for _, halves := range edges.NonManifold {
		total := 0
		for _, half := range halves {
			way := set.winding(half / 3)
			if !edges.Flipped(half, halves[0]) {
				way = -way
			}
			total += way
			balances[set.labels[half/3]>>1] += way
		}
		if total != 0 {
			return false
		}
		last := -1
		for _, half := range halves {
			if shell := set.labels[half/3] >> 1; balances[shell] != 0 {
				if last >= 0 {
					set.bodies.Union(uint32(last), shell, false)
				}
				last, balances[shell] = int(shell), 0
			}
		}
	}
	return true
}
