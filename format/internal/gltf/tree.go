package gltf

import (
	"cmp"
	"fmt"
	"slices"
)

// A tree is the document's nodes as a checked hierarchy. Nodes outside the default scene stay in it, as a skin may use them.
type tree struct {
	// order lists the nodes, parents first, and position is its inverse.
	order    []ref
	position []int
	parents  []ref
	// drawn tells the nodes that are in the default scene and visible.
	drawn []bool
}

func (d *document) tree() (*tree, error) {
	if len(d.Nodes) == 0 && len(d.Scenes) == 0 { // a library of meshes
		for i := range d.Meshes {
			d.Nodes = append(d.Nodes, node{Mesh: refTo(i)})
		}
	}
	count := len(d.Nodes)
	t := &tree{position: slices.Repeat([]int{-1}, count), parents: make([]ref, count), drawn: make([]bool, count)}
	if err := t.link(d.Nodes); err != nil {
		return nil, err
	}
	if err := t.sort(d.Nodes); err != nil {
		return nil, err
	}
	return t, t.markDrawn(d)
}

func (t *tree) link(nodes []node) error {
	for i := range nodes {
		for _, child := range nodes[i].Children {
			if _, err := lookUp(nodes, "node", child); err != nil {
				return within("the children of node", refTo(i), err)
			}
			if other := t.parents[child.index()]; other != none && other != refTo(i) {
				return fmt.Errorf("node %v has more than one parent, nodes %v and %d: the nodes form a cycle or are not a tree",
					child, other, i)
			}
			t.parents[child.index()] = refTo(i)
		}
	}
	return nil
}

func (t *tree) sort(nodes []node) error {
	add := func(at ref) {
		if t.position[at.index()] < 0 {
			t.position[at.index()], t.order = len(t.order), append(t.order, at)
		}
	}
	for i, parent := range t.parents {
		if parent == none {
			add(refTo(i))
		}
	}
	for visited := 0; visited < len(t.order); {
		for _, child := range nodes[t.order[visited].index()].Children {
			add(child)
		}
		visited++
	}
	// A node that no root leads to lies on or below a cycle.
	at := refTo(slices.Index(t.position, -1))
	if at == none {
		return nil
	}
	for range nodes {
		at = t.parents[at.index()]
	}
	return fmt.Errorf("node %v is its own ancestor: the nodes form a cycle", at)
}

// markDrawn marks the visible nodes at and below the roots that chooseRoots gives.
func (t *tree) markDrawn(d *document) error {
	roots, err := t.chooseRoots(d)
	if err != nil {
		return err
	}
	for _, root := range roots {
		t.drawn[root.index()] = true
	}
	for _, at := range t.order {
		i, parent := at.index(), t.parents[at.index()]
		t.drawn[i] = (t.drawn[i] || parent != none && t.drawn[parent.index()]) && d.Nodes[i].visible()
	}
	return nil
}

func (n *node) visible() bool { return or(n.Extensions.Visibility.Visible, true) }

// chooseRoots returns the top nodes of the first of these that shows a mesh: the default
// scene, each other scene, and the whole file. Failing that, it takes the first that has nodes.
func (t *tree) chooseRoots(d *document) ([]ref, error) {
	var candidates [][]ref
	if len(d.Scenes) > 0 {
		at := cmp.Or(d.Scene, refTo(0))
		chosen, err := lookUp(d.Scenes, "scene", at)
		if err != nil {
			return nil, err
		}
		for _, root := range chosen.Nodes {
			if _, err := lookUp(d.Nodes, "node", root); err != nil {
				return nil, within("scene", at, err)
			}
		}
		candidates = append(candidates, chosen.Nodes)
	}
	isMissing := func(root ref) bool { return root == none || root.index() >= len(d.Nodes) }
	for _, other := range d.Scenes {
		if !slices.ContainsFunc(other.Nodes, isMissing) {
			candidates = append(candidates, other.Nodes)
		}
	}
	candidates = append(candidates, slices.DeleteFunc(slices.Clone(t.order), func(at ref) bool { return t.parents[at.index()] != none }))

	showsMesh := make([]bool, len(d.Nodes))
	shows := func(at ref) bool { return showsMesh[at.index()] }
	for _, at := range slices.Backward(t.order) {
		n := &d.Nodes[at.index()]
		showsMesh[at.index()] = n.visible() && (n.Mesh != none || slices.ContainsFunc(n.Children, shows))
	}
	best := slices.IndexFunc(candidates, func(roots []ref) bool { return slices.ContainsFunc(roots, shows) })
	if best < 0 {
		best = max(slices.IndexFunc(candidates, func(roots []ref) bool { return len(roots) > 0 }), 0)
	}
	return candidates[best], nil
}
