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
	// DefaultAnimation is the index of the one to play unless another is asked for.
	DefaultAnimation int
	Cameras          []Camera
	// Plates is empty unless the file is a slicer's project.
	Plates []Plate
	// Up is the direction that the format takes to be up. It may be negative.
	Up geom.Axis
	// Backward reports that the model's front faces the opposite way from the usual, as in VRM 0.x.
	Backward bool
	// Unit is the symbol of the unit of length, such as "mm", or empty if the file does not say.
	Unit string
	// MapProjection is nil unless x and y are degrees of longitude and latitude, and z metres. It then takes
	// them to metres, in which the model has its true shape. A Pose does not apply it.
	MapProjection *geom.Matrix
}

// Metres returns the length of a [Scene.Unit], or 0 if there is no such unit.
func Metres(unit string) float64 { return metres[unit] }

var metres = map[string]float64{
	"µm": 1e-6, "mm": 1e-3, "cm": 1e-2, "dm": 0.1, "m": 1, "km": 1e3, "in": 0.0254, "ft": 0.3048, "yd": 0.9144, "mi": 1609.344,
}

// Camera is a viewpoint that the file stores. In its node's space it is at the origin and looks along −Z, with Y up.
type Camera struct {
	Name string
	// Node is an index into Scene.Nodes.
	Node int
	// FieldOfView is the vertical angle of a perspective camera, in radians, or 0 for an orthographic one.
	FieldOfView float64
	// Height is how much an orthographic camera sees from bottom to top.
	Height float64
}

// Plate is one print job of a slicer's project.
type Plate struct {
	Name string
	// Nodes are the top-level nodes that stand on it, as indices into Scene.Nodes.
	Nodes []int
	// Bed holds the corners of the print bed's outline, in order and in the world, or is empty.
	Bed []geom.Vec3
}

// Role is what a node's own meshes mean to a 3D printer.
type Role uint8

// The roles.
const (
	Solid    Role = iota // material
	Negative             // not drawn; subtracted from the solids of the node's parent and of all below that
	Support              // drawn; may be open, and has no volume
)

// Root is the Parent of a node that has none.
const Root = -1

// Node places meshes, and its children, relative to its parent.
type Node struct {
	Name string
	// Parent is an index into Scene.Nodes, or Root.
	Parent int
	// Transform takes the node's space to its parent's. It may be all zeros only if Rest is set,
	// so that a Node that was never given one fails [Scene.Validate].
	Transform geom.Matrix
	// Rest is Transform in parts, for a node that an animation moves; otherwise it may be nil.
	Rest *Parts
	// Meshes may be shared with other nodes.
	Meshes []*Mesh
	Role   Role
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
