package scene

import (
	"image/color"
	"slices"
	"sync/atomic"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/parallel"
)

// Stored is the animation index that stands for the pose that the file stores.
const Stored = -1

// Instance is one mesh at one place in the world.
type Instance struct {
	Mesh *Mesh
	// Node is the index in Scene.Nodes of the node that holds the mesh.
	Node int
	// World takes Positions to the world.
	World geom.Matrix
	// Positions, Normals and Tangents are the mesh's own unless Deformed.
	Positions, Normals []geom.Vec3f
	Tangents           []Tangent
	// Deformed reports whether a skin or morph targets move the vertices.
	Deformed bool
	// Hidden reports that the instance is not drawn: its node is hidden or [Negative].
	Hidden bool
	// Color, unless it is zero, is an sRGB colour that replaces the mesh's base colour, with its
	// texture and vertex colours. Its alpha is the instance's opacity.
	Color color.NRGBA
}

// Pose is a scene at one moment, flattened to what is drawn. Set, Move, Release, SetHidden
// and SetColor change it. Its other methods only read, and may run at the same time.
type Pose struct {
	Scene *Scene
	// Instances keeps its length, order, meshes, nodes and Deformed flags through every change.
	// The order is by node, then copy, then mesh.
	Instances []Instance
	// Version changes whenever an instance does.
	Version uint64

	animation int
	seconds   float64
	nodes     []posedNode
	skins     []*posedSkin
	pool      parallel.Pool
	pickable  atomic.Pointer[pickable]
	*shared
}

// shared is what a pose has in common with its clones.
type shared struct {
	meshes map[*Mesh]*meshCache
	// building is a lock, which a context can give up on, for meshCache.tree and Pose.pickable.
	building chan struct{}
}

// posedNode is the state of one of Scene.Nodes.
type posedNode struct {
	// firstChild and nextSibling link the tree. They are 0 for none, since node 0 is nobody's child.
	firstChild, nextSibling int
	world                   geom.Matrix
	hidden                  bool
	// held reports whether Move has set transform.
	held      bool
	transform geom.Matrix
	// moved reports whether the last update changed world.
	moved bool
	// movesJoint reports whether the node or one below it is a joint of a skin.
	movesJoint bool
	// driven reports whether the clip sets any of parts.
	driven bool
	parts  Parts
	// weights is nil unless the node ever morphs.
	weights []float64
	// instances is the node's part of Pose.Instances.
	instances []Instance
	// deformers is nil, or has an entry for each mesh, which is nil if the mesh is rigid.
	deformers []*deformer
}

// NewPose returns the stored pose of a valid scene.
func NewPose(s *Scene) *Pose {
	meshes := make(map[*Mesh]*meshCache, len(s.Nodes))
	for i := range s.Nodes {
		for _, m := range s.Nodes[i].Meshes {
			if meshes[m] == nil {
				meshes[m] = &meshCache{number: len(meshes)}
			}
		}
	}
	p := newPose(s, &shared{meshes, make(chan struct{}, 1)})
	p.update(true)
	return p
}

// newPose returns a pose whose instances are yet to be placed.
func newPose(s *Scene, common *shared) *Pose {
	p := &Pose{Scene: s, animation: Stored, nodes: make([]posedNode, len(s.Nodes)), shared: common}
	grow.Commit(p.nodes)
	count := 0
	for i := len(s.Nodes) - 1; i >= 0; i-- {
		count += max(len(s.Nodes[i].Copies), 1) * len(s.Nodes[i].Meshes)
		if parent := s.Nodes[i].Parent; parent != Root {
			p.nodes[i].nextSibling, p.nodes[parent].firstChild = p.nodes[parent].firstChild, i
		}
	}
	p.Instances = make([]Instance, 0, count)
	grow.Commit(p.Instances[:count])
	skins := map[*Skin]*posedSkin{}
	for i, weighted := range s.weightedNodes() {
		node, posed := &s.Nodes[i], &p.nodes[i]
		if weighted {
			posed.weights = make([]float64, len(node.Weights))
		}
		if node.Skin != nil && skins[node.Skin] == nil {
			skins[node.Skin] = &posedSkin{Skin: node.Skin, joints: make([]geom.Matrix, len(node.Skin.Joints))}
			p.skins = append(p.skins, skins[node.Skin])
			for _, joint := range node.Skin.Joints {
				for n := joint; n != Root && !p.nodes[n].movesJoint; n = s.Nodes[n].Parent {
					p.nodes[n].movesJoint = true
				}
			}
		}
		p.addInstances(i, skins[node.Skin])
	}
	return p
}

func (p *Pose) addInstances(n int, skin *posedSkin) {
	node, posed := &p.Scene.Nodes[n], &p.nodes[n]
	first := len(p.Instances)
	for i, m := range node.Meshes {
		in := Instance{Mesh: m, Node: n, Positions: m.Positions, Normals: m.Normals, Tangents: m.Tangents, Hidden: node.Role == Negative}
		if d := newDeformer(node, m, skin, posed.weights); d != nil {
			if posed.deformers == nil {
				posed.deformers = make([]*deformer, len(node.Meshes))
			}
			posed.deformers[i] = d
			in.Positions, in.Normals, in.Tangents, in.Deformed = d.positions, d.normals, d.tangents, true
		}
		p.Instances = append(p.Instances, in)
	}
	for range len(node.Copies) - 1 {
		p.Instances = append(p.Instances, p.Instances[first:first+len(node.Meshes)]...)
	}
	posed.instances = slices.Clip(p.Instances[first:])
}

// Set moves the pose to a time in one of Scene.Animations. Any other index gives
// the [Stored] pose. Before its first key and after its last, a channel holds still.
// Set allocates nothing.
func (p *Pose) Set(animation int, seconds float64) {
	if animation < 0 || animation >= len(p.Scene.Animations) {
		animation, seconds = Stored, 0
	}
	if animation == p.animation && seconds == p.seconds {
		return
	}
	p.animation, p.seconds = animation, seconds
	if p.update(false) {
		p.Version++
	}
}

// update brings every instance to p.seconds of p.animation, and reports
// whether any moved. Unless all is set it leaves alone what has not changed.
func (p *Pose) update(all bool) (moved bool) {
	p.animate()
	for i := range p.nodes {
		p.locate(i, all)
	}
	for _, skin := range p.skins {
		skin.update(p.nodes)
	}
	for i := range p.nodes {
		moved = p.place(&p.Scene.Nodes[i], &p.nodes[i], all) || moved
	}
	for _, skin := range p.skins {
		skin.moved = false
	}
	return moved
}

// locate works out a node's place in the world from its parent's.
func (p *Pose) locate(n int, all bool) {
	node, posed := &p.Scene.Nodes[n], &p.nodes[n]
	world := node.Transform
	switch {
	case posed.held:
		world = posed.transform
	case posed.driven:
		world = posed.parts.matrix()
	}
	if node.Parent != Root {
		world = p.nodes[node.Parent].world.Mul(world)
	}
	posed.moved, posed.world = all || world != posed.world, world
}

// animate gives each node its stored parts and weights, and then what the channels say.
func (p *Pose) animate() {
	var channels []Channel
	if p.animation != Stored {
		channels = p.Scene.Animations[p.animation].Channels
	}
	for i := range p.nodes {
		posed := &p.nodes[i]
		posed.driven = false
		for k := range posed.weights {
			posed.weights[k] = float64(p.Scene.Nodes[i].Weights[k])
		}
	}
	for i := range channels {
		c := &channels[i]
		node, posed := &p.Scene.Nodes[c.Node], &p.nodes[c.Node]
		if c.Property == Weights {
			c.sample(p.seconds, posed.weights)
			continue
		}
		if !posed.driven {
			posed.driven, posed.parts = true, *node.Rest
		}
		var v [4]float64
		c.sample(p.seconds, v[:c.width(node)])
		switch c.Property {
		case Translation:
			posed.parts.Translation = geom.V(v[0], v[1], v[2])
		case Rotation:
			posed.parts.Rotation = geom.QuatOf(v[:]).Unit()
		default:
			posed.parts.Scale = geom.V(v[0], v[1], v[2])
		}
	}
}

// place updates a node's instances and reports whether any moved.
func (p *Pose) place(node *Node, posed *posedNode, all bool) (moved bool) {
	for i := range node.Meshes {
		outer, inner, stale := posed.world, (*geom.Matrix)(nil), posed.moved
		if posed.deformers != nil && posed.deformers[i] != nil {
			d := posed.deformers[i]
			changed := d.update(&p.pool, all)
			moved = moved || changed
			if d.skin != nil {
				outer, inner, stale = geom.Identity(), &d.frame, changed
			}
		}
		for c := 0; stale && c < max(len(node.Copies), 1); c++ {
			world := outer
			if len(node.Copies) > 0 {
				world = world.Mul(node.Copies[c])
			}
			if inner != nil {
				world = world.Mul(*inner)
			}
			posed.instances[c*len(node.Meshes)+i].World, moved = world, true
		}
	}
	return moved
}
