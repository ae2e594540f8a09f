package wireframe

import "example.com/termrast/geom"

func next(side uint32) uint32 { return side - side%3 + (side+1)%3 }

type unionFind []uint32

func newUnionFind(n int) unionFind {
	u := make(unionFind, n)
	for i := range u {
		u[i] = uint32(i)
	}
	return u
}
func (u unionFind) find(i uint32) uint32 {
	for u[i] != i {
		u[i] = u[u[i]]
		i = u[i]
	}
	return i
}
func (u unionFind) join(a, b uint32) { a, b = u.find(a), u.find(b); u[max(a, b)] = min(a, b) }

func (s *surface) link() {
	s.creases = s.Creases(CreaseDegrees)
	ids := map[geom.Vec3f]uint32{}
	s.vertices = make([]uint32, len(s.Indices))
	for i, v := range s.Indices {
		id, ok := ids[s.Positions[v]]
		if !ok {
			id = v
			ids[s.Positions[v]] = v
		}
		s.vertices[i] = id
	}
	m := map[[2]uint32][]uint32{}
	s.twins = make([]uint32, len(s.Indices))
	for i := range uint32(len(s.Indices)) {
		a, b := s.vertices[i], s.vertices[next(i)]
		k := [2]uint32{min(a, b), max(a, b)}
		m[k] = append(m[k], i)
		s.twins[i] = none
	}
	for _, l := range m {
		if len(l) == 2 {
			s.twins[l[0]], s.twins[l[1]] = l[1], l[0]
		}
	}
}
