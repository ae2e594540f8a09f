package scene

import (
	"math"
	"slices"
)

// A corner is a place in a triangle mesh's indices. It also names a side: the
// edge of its triangle from that corner to the next.

func nextCorner(corner uint32) uint32 { return corner - corner%3 + (corner+1)%3 }

func previousCorner(corner uint32) uint32 { return corner - corner%3 + (corner+2)%3 }

// spoke is a side that touches a vertex. Spokes sort by their far end, so those of one edge come together.
type spoke uint64

func (s spoke) farEnd() uint32 { return uint32(s >> 32) }

// corner returns the place of the spoke's face in the vertex's list of corners.
func (s spoke) corner() uint32 { return uint32(s) >> 1 }

// inward reports whether the side runs towards the vertex.
func (s spoke) inward() bool { return s&1 != 0 }

// spokesOf returns, sorted and in the memory of spokes, the sides from a vertex's corners
// to vertices from least up. Faces that have a vertex twice are left out.
func spokesOf(spokes []spoke, indices, corners []uint32, least uint32) []spoke {
	spokes = spokes[:0]
	for i, corner := range corners {
		here, next, previous := indices[corner], indices[nextCorner(corner)], indices[previousCorner(corner)]
		if here == next || next == previous || previous == here {
			continue
		}
		if next >= least {
			spokes = append(spokes, spoke(next)<<32|spoke(i)<<1)
		}
		if previous >= least {
			spokes = append(spokes, spoke(previous)<<32|spoke(i)<<1|1)
		}
	}
	slices.Sort(spokes)
	return spokes
}

// What a side has in place of a twin.
const (
	collapsed = math.MaxUint32 - iota // its face has a vertex twice
	crowded                           // its edge has more than two sides
	lone                              // its edge has no other side
)

// adjacency says which triangles meet at each edge.
type adjacency struct {
	// indices are the mesh's, welded by position.
	indices []uint32
	// twins holds for each side the other side of its edge, which is below lone, or the reason that it has none.
	twins []uint32
	// crowds lists the sides, in order, of each edge that has more than two.
	crowds [][]uint32
}

// adjacency works on a mesh of triangles that has few unused vertices, if any.
func (m *Mesh) adjacency() adjacency {
	indices, _ := positionIndices(m.Positions, m.Indices)
	return newAdjacency(indices, len(m.Positions))
}

func newAdjacency(indices []uint32, vertices int) adjacency {
	twins := slices.Repeat([]uint32{collapsed}, len(indices))
	stars := groupBy(indices, vertices, nil)
	crowds := mapSpans(vertices, func(from, to int) (crowds [][]uint32) {
		var spokes []spoke
		var sides []uint32
		for v := from; v < to; v++ { // each edge belongs to the lower of its vertices
			corners := stars.of(v)
			spokes = spokesOf(spokes, indices, corners, uint32(v))
			for i, s := range spokes {
				side := corners[s.corner()]
				if s.inward() {
					side = previousCorner(side)
				}
				if sides = append(sides, side); i+1 < len(spokes) && spokes[i+1].farEnd() == s.farEnd() {
					continue
				}
				switch len(sides) {
				case 1:
					twins[side] = lone
				case 2:
					twins[sides[0]], twins[side] = side, sides[0]
				default:
					crowds = append(crowds, slices.Clone(sides))
					for _, side := range sides {
						twins[side] = crowded
					}
				}
				sides = sides[:0]
			}
		}
		return crowds
	})
	return adjacency{indices, twins, slices.Concat(crowds...)}
}

// against reports whether the faces of two sides of one edge are wound against each other.
func (a *adjacency) against(side, twin uint32) bool { return a.indices[side] == a.indices[twin] }
