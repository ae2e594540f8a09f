// Package scene is the one model that every reader produces and the rasterizer
// draws: meshes, materials, a tree of nodes and its animations.
package scene

import (
	"slices"

	"example.com/termrast/geom"
)

// Scene is a model in its file's own axes and units. Names in it are the
// file's bytes and may hold control characters: escape them before showing them.
type Scene struct {
	// Nodes lists parents before their children.
	Nodes      []Node
	Animations []Animation
	// Up is the axis that the format takes to be up.
	Up geom.Axis
	// Unit is the symbol of the unit of length, such as "mm", or empty if the file does not say.
	Unit string
}

// Root is the Parent of a node that has none.
const Root = -1

// Node places meshes, and its children, relative to its parent.
type Node struct {
	Name string
	// Parent is an index into Scene.Nodes, or Root.
	Parent int
	// Transform takes the node's space to its parent's.
	Transform geom.Matrix
	// Rest is Transform in parts, for a node that an animation moves; otherwise it may be nil.
	Rest *Parts
	// Meshes may be shared with other nodes.
	Meshes []*Mesh
	// Copies, if not empty, draws the meshes once for each of these transforms into the node's space.
	Copies []geom.Matrix
	// Skin, if set, places the vertices of meshes that have Influences, and the node's own transform does not.
	Skin *Skin
	// Weights are the stored weights of the meshes' morph targets.
	Weights []float32
}

// skins reports whether the node's skin places m.
func (n *Node) skins(m *Mesh) bool { return n.Skin != nil && len(m.Influences) > 0 }

// weightedNodes reports, for each node, whether it ever has a morph weight other than 0.
func (s *Scene) weightedNodes() []bool {
	weighted := make([]bool, len(s.Nodes))
	for i := range s.Nodes {
		weighted[i] = slices.ContainsFunc(s.Nodes[i].Weights, func(weight float32) bool { return weight != 0 })
	}
	for _, animation := range s.Animations {
		for _, c := range animation.Channels {
			weighted[c.Node] = weighted[c.Node] || c.Property == Weights
		}
	}
	return weighted
}

// Parts is a transform that scales, then rotates, then translates.
type Parts struct {
	Translation geom.Vec3
	Rotation    geom.Quat
	Scale       geom.Vec3
}

func (p *Parts) matrix() geom.Matrix { return geom.Compose(p.Translation, p.Rotation, p.Scale) }

// Skin binds vertices to nodes.
type Skin struct {
	// Joints are indices into Scene.Nodes.
	Joints []int
	// InverseBind holds, for each joint, the transform from the mesh's space to the joint's.
	InverseBind []geom.Matrix
}

// New returns a scene of one node that holds the meshes.
func New(meshes ...*Mesh) *Scene {
	return &Scene{Nodes: []Node{{Parent: Root, Transform: geom.Identity(), Meshes: meshes}}}
}
