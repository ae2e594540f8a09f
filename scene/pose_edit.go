package scene

import (
	"image/color"
	"slices"

	"example.com/termrast/geom"
)

// Find returns the index in Scene.Nodes of the first node with this name.
func (p *Pose) Find(name string) (node int, ok bool) {
	node = slices.IndexFunc(p.Scene.Nodes, func(n Node) bool { return n.Name == name })
	return node, node >= 0
}

// World returns the transform from a node's space to the world.
func (p *Pose) World(node int) geom.Matrix { return p.nodes[node].world }

// Move gives a node another transform into its parent's space, and so moves all below it.
// It holds over Node.Transform and over any animation until [Pose.Release].
// Like the other methods that change a pose, it allocates nothing. Each call that moves a joint deforms its meshes again.
func (p *Pose) Move(node int, transform geom.Matrix) {
	p.nodes[node].held, p.nodes[node].transform = true, transform
	p.updateBelow(node)
}

// Release undoes [Pose.Move].
func (p *Pose) Release(node int) {
	p.nodes[node].held = false
	p.updateBelow(node)
}

// SetHidden hides or shows a node and all below it, or everything if node is [Root].
// A later call for one of those overrides it, so hiding Root and showing one node isolates that node.
func (p *Pose) SetHidden(node int, hidden bool) {
	p.eachBelow(node, func(n int) {
		p.nodes[n].hidden = hidden
		for i := range p.nodes[n].instances {
			p.nodes[n].instances[i].Hidden = hidden || p.Scene.Nodes[n].Role == Negative
		}
	})
	p.Version++
}

// Hidden reports whether [Pose.SetHidden] has hidden a node.
func (p *Pose) Hidden(node int) bool { return p.nodes[node].hidden }

// SetColor sets Instance.Color for a node and all below it, or for everything if node
// is [Root]. The zero colour brings back their own. A later call overrides an earlier one.
func (p *Pose) SetColor(node int, c color.NRGBA) {
	p.eachBelow(node, func(n int) {
		for i := range p.nodes[n].instances {
			p.nodes[n].instances[i].Color = c
		}
	})
	p.Version++
}

// Clone returns a pose that stands as p does and changes apart from it, as another goroutine
// needs. It shares the scene and what is known about its meshes, and copies only deformed vertices.
func (p *Pose) Clone() *Pose {
	c := newPose(p.Scene, p.shared)
	c.Version, c.animation, c.seconds = p.Version, p.animation, p.seconds
	for i := range c.nodes {
		to, from := &c.nodes[i], &p.nodes[i]
		to.hidden, to.held, to.transform = from.hidden, from.held, from.transform
	}
	for i := range c.Instances {
		c.Instances[i].Hidden, c.Instances[i].Color = p.Instances[i].Hidden, p.Instances[i].Color
	}
	c.update(true)
	return c
}

// eachBelow calls do for a node and its descendants, parents first, or for all nodes if node is Root.
func (p *Pose) eachBelow(node int, do func(node int)) {
	if node == Root {
		for n := range p.nodes {
			do(n)
		}
		return
	}
	do(node)
	for child := p.nodes[node].firstChild; child != 0; child = p.nodes[child].nextSibling {
		p.eachBelow(child, do)
	}
}

// updateBelow is update after a change to one node. Unless that moves a joint, it visits only the node's subtree.
func (p *Pose) updateBelow(node int) {
	moved := false
	if p.nodes[node].movesJoint {
		moved = p.update(false)
	} else {
		p.eachBelow(node, func(n int) {
			p.locate(n, false)
			moved = p.place(&p.Scene.Nodes[n], &p.nodes[n], false) || moved
		})
	}
	if moved {
		p.Version++
	}
}
