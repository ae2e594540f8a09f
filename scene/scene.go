// Package scene is the one model that every reader produces and the rasterizer
// draws: meshes, materials, a tree of nodes and its animations.
package scene

import "example.com/termrast/geom"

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
	// Skin, if set, places the vertices of meshes that have Joints, and the node's own transform does not.
	Skin *Skin
	// Weights are the stored weights of the meshes' morph targets.
	Weights []float32
}

// Parts is a transform that scales, then rotates, then translates.
type Parts struct {
	Translation geom.Vec3
	Rotation    geom.Quat
	Scale       geom.Vec3
}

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
