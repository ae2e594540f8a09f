package assemble

import (
	"cmp"
	"slices"

	"example.com/termrast/internal/grow"
	"example.com/termrast/scene"
)

// maxVariants bounds the search among one vertex's variants. Past it a variant
// may be made twice, which costs memory but changes no picture.
const maxVariants = 16

// Splitter makes a vertex for each pair of a source vertex and a key, for
// formats that give attributes to corners or faces. The zero value is ready.
type Splitter[Key comparable] struct {
	// Sources and Keys hold the pair of each vertex made.
	Sources []uint32
	Keys    []Key
	// newest starts a list of each source's variants, and older goes on with it. Both count from 1.
	newest, older []uint32
}

// Vertex returns the vertex for the pair.
func (s *Splitter[Key]) Vertex(source uint32, key Key) uint32 {
	if int(source) >= len(s.newest) {
		s.newest = grow.By(s.newest, int(source)+1-len(s.newest))
		s.newest = s.newest[:cap(s.newest)]
	}
	for v, tries := s.newest[source], 0; v != 0 && tries < maxVariants; v, tries = s.older[v-1], tries+1 {
		if s.Keys[v-1] == key {
			return v - 1
		}
	}
	s.Sources = append(grow.By(s.Sources, 1), source)
	s.Keys = append(grow.By(s.Keys, 1), key)
	s.older = append(grow.By(s.older, 1), s.newest[source])
	s.newest[source] = uint32(len(s.Keys))
	return s.newest[source] - 1
}

// Reserve is the function of that name for the vertices that a block has added.
func (s *Splitter[Key]) Reserve(added int, f Forecast) {
	s.Sources, s.Keys, s.older = Reserve(s.Sources, added, f), Reserve(s.Keys, added, f), Reserve(s.older, added, f)
}

// Runs says which group, such as a material, each index of a mesh belongs to.
type Runs []run

type run struct{ group, from, to int }

// Extend gives the group all indices from the last call's end up to this end.
func (r *Runs) Extend(group, end int) {
	last := run{group: -1}
	if len(*r) > 0 {
		last = (*r)[len(*r)-1]
	}
	switch {
	case end == last.to:
	case group == last.group:
		(*r)[len(*r)-1].to = end
	default:
		*r = append(grow.By(*r, 1), run{group, last.to, end})
	}
}

// Split returns a mesh for each group, with the group's material and only the
// vertices that it uses. It uses up m and the runs.
func (r Runs) Split(m *scene.Mesh, material func(group int) *scene.Material) (parts []*scene.Mesh) {
	if len(r) == 1 {
		m.Material = material(r[0].group)
		return []*scene.Mesh{m}
	}
	slices.SortStableFunc(r, func(a, b run) int { return cmp.Compare(a.group, b.group) })
	places := make([]uint32, len(m.Positions)) // in the part at hand, counting from 1
	var used []uint32
	for len(r) > 0 {
		group, count, size := r[0].group, 0, 0
		for ; count < len(r) && r[count].group == group; count++ {
			size += r[count].to - r[count].from
		}
		indices := make([]uint32, 0, size)
		for _, run := range r[:count] {
			for _, v := range m.Indices[run.from:run.to] {
				if places[v] == 0 {
					used = append(grow.By(used, 1), v)
					places[v] = uint32(len(used))
				}
				indices = append(indices, places[v]-1)
			}
		}
		part := m.Select(used)
		part.Indices, part.Material = indices, material(group)
		for _, v := range used {
			places[v] = 0
		}
		parts, used, r = append(parts, part), used[:0], r[count:]
	}
	return parts
}
