// Package parts lists a scene's parts as a tree, and chooses among them by name and by plate.
// A part is a node that draws something, or has such a node below it.
package parts

import (
	"slices"
	"strconv"

	"example.com/termrast/internal/printable"
	"example.com/termrast/scene"
)

// Tree is the parts of a scene. A part is known by its index in Scene.Nodes.
type Tree struct {
	Scene *scene.Scene
	// Order lists the parts depth first, so that each subtree is a run of it.
	Order []int
	// start and size give each node's run, and depth the number of its ancestors.
	start, size, depth []int
}

// NewTree returns the parts of a valid scene.
func NewTree(s *scene.Scene) *Tree {
	count := len(s.Nodes)
	t := &Tree{Scene: s, start: make([]int, count), size: make([]int, count), depth: make([]int, count)}
	for n := range slices.Backward(s.Nodes) {
		if t.size[n] > 0 || t.Draws(n) {
			t.size[n]++
		}
		if parent := s.Nodes[n].Parent; parent != scene.Root {
			t.size[parent] += t.size[n]
		}
	}
	free := make([]int, count) // where each node's next child goes
	for n := range s.Nodes {
		if t.size[n] == 0 {
			continue
		}
		if parent := s.Nodes[n].Parent; parent == scene.Root {
			t.start[n] = len(t.Order)
			t.Order = append(t.Order, make([]int, t.size[n])...)
		} else {
			t.start[n], t.depth[n] = free[parent], t.depth[parent]+1
			free[parent] += t.size[n]
		}
		t.Order[t.start[n]], free[n] = n, t.start[n]+1
	}
	return t
}

// Draws reports whether a node has meshes of its own to draw.
func (t *Tree) Draws(node int) bool {
	return len(t.Scene.Nodes[node].Meshes) > 0 && t.Scene.Nodes[node].Role != scene.Negative
}

// Subtree returns a part and then all those below it.
func (t *Tree) Subtree(part int) []int { return t.Order[t.start[part]:][:t.size[part]] }

// Contains reports whether node is the part or lies below it.
func (t *Tree) Contains(part, node int) bool {
	return t.size[node] > 0 && t.start[node] >= t.start[part] && t.start[node] < t.start[part]+t.size[part]
}

// Depth returns the number of a part's ancestors.
func (t *Tree) Depth(part int) int { return t.depth[part] }

// Several reports whether more than one part draws something.
func (t *Tree) Several() bool { return slices.IndexFunc(t.Order, t.Draws) < len(t.Order)-1 }

// Label returns a part's name, safe to print, or its number if it has none.
func (t *Tree) Label(part int) string { return Label(t.Scene.Nodes[part].Name, part) }

// Label is [Tree.Label] for a part with this name and number.
func Label(name string, number int) string {
	if name == "" {
		return Number(number)
	}
	return printable.Text(name)
}

// Number returns the pattern that matches a part by its number.
func Number(part int) string { return "#" + strconv.Itoa(part) }
