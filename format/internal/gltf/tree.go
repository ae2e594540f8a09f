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

// markDrawn takes the first scene if none is the default, and every node if there is no scene.
func (t *tree) markDrawn(d *document) error {
	if len(d.Scenes) > 0 {
		at := cmp.Or(d.Scene, refTo(0))
		chosen, err := lookUp(d.Scenes, "scene", at)
		if err != nil {
			return err
		}
		for _, root := range chosen.Nodes {
			if _, err := lookUp(d.Nodes, "node", root); err != nil {
				return within("scene", at, err)
			}
			t.drawn[root.index()] = true
		}
	}
	for _, at := range t.order {
		i, parent := at.index(), t.parents[at.index()]
		inScene := t.drawn[i] || parent == none && len(d.Scenes) == 0 || parent != none && t.drawn[parent.index()]
		t.drawn[i] = inScene && or(d.Nodes[i].Extensions.Visibility.Visible, true)
	}
	return nil
}
