package gltf

import (
	"fmt"
	"math"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// addSkeleton gives a scene without meshes, such as a motion capture, an outlined octahedron for each bone.
// They are lines, so that they add no area or volume, and skinned, so that they follow every clip.
func (r *reader) addSkeleton(t *tree, s *scene.Scene) error {
	isJoint := make([]bool, len(s.Nodes))
	for _, skin := range r.doc.Skins {
		for _, joint := range skin.Joints {
			if position, err := lookUp(t.position, "node", joint); err == nil {
				isJoint[*position] = true
			}
		}
	}
	sk := skeleton{lines: scene.Mesh{Kind: scene.Lines, Influences: make([][]scene.Influence, 1)}, joints: map[int]uint16{}}
	for i, node := range s.Nodes {
		hasBone := node.Parent != scene.Root && isJoint[node.Parent]
		isAnimated := node.Rest != nil && len(r.doc.Skins) == 0
		isJoint[i] = isJoint[i] || hasBone || isAnimated
		if hasBone && t.drawn[t.order[i].index()] {
			sk.addBone(node.Parent, i, node.Transform.Column(3))
		}
	}
	switch {
	case len(sk.joints) > math.MaxUint16+1:
		return fmt.Errorf("its skeleton is %w of %d joints", scene.ErrLimit, math.MaxUint16+1)
	case len(sk.joints) > 0:
		meshes := []*scene.Mesh{&sk.lines}
		s.Nodes = append(s.Nodes,
			scene.Node{Name: "Skeleton", Parent: scene.Root, Transform: geom.Identity(), Meshes: meshes, Skin: &sk.skin})
	}
	return nil
}

// skeleton stores each vertex in the space of the one joint that moves it.
type skeleton struct {
	lines scene.Mesh
	skin  scene.Skin
	// joints holds each node's place in the skin.
	joints map[int]uint16
}

// addBone draws from a node to its child, which lies at offset in the node's space.
func (sk *skeleton) addBone(node, child int, offset geom.Vec3) {
	const waist, girth = 0.15, 0.08 // as shares of its length
	side := offset.Cross(geom.Z.Vec())
	if side.Len() < offset.Len()/2 {
		side = offset.Cross(geom.X.Vec())
	}
	side = side.Unit().Scale(girth * offset.Len())
	head, tail := sk.addVertex(node, geom.Vec3{}), sk.addVertex(child, geom.Vec3{})
	for i := range uint32(4) {
		corner := sk.addVertex(node, offset.Scale(waist).Add(side))
		sk.lines.Indices = append(sk.lines.Indices, head, corner, corner, tail, corner, tail+1+(i+1)%4)
		side = offset.Unit().Cross(side)
	}
}

func (sk *skeleton) addVertex(node int, position geom.Vec3) uint32 {
	if _, known := sk.joints[node]; !known {
		sk.joints[node] = uint16(len(sk.skin.Joints))
		sk.skin.Joints, sk.skin.InverseBind = append(sk.skin.Joints, node), append(sk.skin.InverseBind, geom.Identity())
	}
	m := &sk.lines
	m.Positions = append(m.Positions, position.Narrow())
	m.Influences[0] = append(m.Influences[0], scene.Influence{Joints: [4]uint16{sk.joints[node]}, Weights: [4]float32{1}})
	return uint32(len(m.Positions) - 1)
}
