package parts

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/termrast/scene"
)

// identity tells a part in every version of a model, whatever its number.
type identity struct {
	name string
	// Parts that share a name, or have none, are told apart by their nearest named group and their place in it, from 1.
	group string
	place int
}

// identities returns the identity of each part, and the parts that each identity stands for.
func (t *Tree) identities() (of []identity, parts map[identity][]int) {
	of, parts = make([]identity, len(t.Scene.Nodes)), map[identity][]int{}
	counts := map[identity]int{}
	for _, part := range t.Order {
		id := identity{name: fold(t.Scene.Nodes[part].Name)}
		// A group of everything tells nothing apart, and is often named after the file.
		if parent := t.Scene.Nodes[part].Parent; parent != scene.Root && t.size[parent] < len(t.Order) {
			id.group = cmp.Or(of[parent].name, of[parent].group)
		}
		counts[id]++
		id.place = counts[id]
		of[part], parts[id] = id, []int{part}
		if named := (identity{name: id.name}); id.name != "" {
			parts[named] = append(parts[named], part)
		}
	}
	for _, part := range t.Order {
		if named := (identity{name: of[part].name}); len(parts[named]) == 1 {
			of[part] = named
		}
	}
	return of, parts
}

// Counterpart returns the part that stands for one of another version of the model.
func (t *Tree) Counterpart(old *Tree, part int) (counterpart int, found bool) {
	was, _ := old.identities()
	_, now := t.identities()
	if same := now[was[part]]; len(same) > 0 {
		return same[0], true
	}
	return 0, false
}

// Carry returns the filter that chooses the same parts as f does in another version of the model.
// It reports false if this version lacks the plate, or a part to keep.
func (t *Tree) Carry(old *Tree, f Filter) (carried Filter, ok bool) {
	// Most filters have no numbers, and need neither.
	was := sync.OnceValue(func() []identity { of, _ := old.identities(); return of })
	now := sync.OnceValue(func() map[identity][]int { _, parts := t.identities(); return parts })
	renumber := func(patterns []string, ids []identity) (renumbered []string, absent []identity) {
		for _, pattern := range patterns {
			if part, found := old.numbered(pattern); found {
				ids = append(ids, was()[part])
			} else {
				renumbered = append(renumbered, pattern)
			}
		}
		for _, id := range ids {
			for _, part := range now()[id] {
				renumbered = append(renumbered, Number(part))
			}
		}
		return renumbered, slices.DeleteFunc(ids, func(id identity) bool { return len(now()[id]) > 0 })
	}
	only, lost := renumber(f.Only, nil)
	hide, absent := renumber(f.Hide, slices.Clone(f.absent))
	carried = Filter{Only: only, Hide: hide, Plate: f.Plate, absent: absent}
	_, err := t.Check(carried)
	return carried, err == nil && len(lost) == 0
}

// numbered returns the part whose number a pattern is.
func (t *Tree) numbered(pattern string) (part int, found bool) {
	part, err := strconv.Atoi(strings.TrimPrefix(pattern, "#"))
	return part, err == nil && pattern == Number(part) && part >= 0 && part < len(t.size) && t.size[part] > 0
}
