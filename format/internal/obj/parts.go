package obj

import (
	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/scene"
)

// state is what the o, g and usemtl statements so far say of an element, each by its number.
type state struct{ object, group, material int }

// partName tells parts apart. Objects of one name are the same only if no vertex comes between them.
type partName struct {
	name     string
	vertices int
}

// numbering numbers keys from 1, in order of first use. Number 0 is the zero key.
type numbering[Key comparable] struct {
	keys    []Key
	numbers map[Key]int
}

func newNumbering[Key comparable]() numbering[Key] {
	var zero Key
	return numbering[Key]{[]Key{zero}, map[Key]int{zero: 0}}
}

func (n *numbering[Key]) number(key Key) int {
	number, known := n.numbers[key]
	if !known {
		number = len(n.keys)
		n.numbers[key] = number
		n.keys = append(n.keys, key)
	}
	return number
}

// parts returns the file's objects, or else its groups, and which of them a state is in.
func (m *model) parts() (names []partName, of func(state) int) {
	names, of = m.objects.keys, func(s state) int { return s.object }
	if len(names) == 1 {
		names, of = m.groups.keys, func(s state) int { return s.group }
	}
	if !assemble.KeepsParts(m.src, len(names)-1) {
		return names[:1], func(state) int { return 0 }
	}
	return names, of
}

// nodes returns one for each part that has elements, with a mesh for each of its batches and materials.
func (m *model) nodes(all *scene.Mesh) ([]scene.Node, error) {
	names, partOf := m.parts()
	meshes, materials := make([][]*scene.Mesh, len(names)), len(m.library.uses.keys)
	for id := range batchCount {
		runs := m.batches[id].states
		mesh, err := m.mesh(id, all)
		if err != nil {
			return nil, err
		}
		if mesh == nil {
			continue
		}
		runs.Regroup(func(i int) int { return partOf(m.states[i])*materials + m.states[i].material })
		for _, submesh := range runs.Split(mesh) {
			part := submesh.Group / materials
			meshes[part] = append(meshes[part], m.library.apply(submesh.Group%materials, submesh.Mesh)...)
		}
	}
	nodes := make([]scene.Node, 0, len(names))
	for part, name := range names {
		if len(meshes[part]) > 0 {
			nodes = append(nodes, m.origin.Node(name.name, meshes[part]...))
		}
	}
	return nodes, nil
}
