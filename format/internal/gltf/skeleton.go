package gltf

import (
	"fmt"
	"math"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// addSkeleton gives a scene without meshes, such as a motion capture, a line along each bone.
// The lines are skinned, with one vertex at the origin of each joint, so that they follow every clip.
func (r *reader) addSkeleton(t *tree, s *scene.Scene) error {
	isJoint := make([]bool, len(s.Nodes))
	for _, skin := range r.doc.Skins {
		for _, joint := range skin.Joints {
			if position, err := lookUp(t.position, "node", joint); err == nil {
				isJoint[*position] = true
			}
		}
	}
	lines, skin := &scene.Mesh{Kind: scene.Lines}, &scene.Skin{}
	var influences []scene.Influence
	vertices := map[int]uint32{}
	vertex := func(node int) uint32 {
		if _, made := vertices[node]; !made {
			vertices[node] = uint32(len(influences))
			influences = append(influences, scene.Influence{Joints: [4]uint16{uint16(len(influences))}, Weights: [4]float32{1}})
			skin.Joints, skin.InverseBind = append(skin.Joints, node), append(skin.InverseBind, geom.Identity())
		}
		return vertices[node]
	}
	for i, node := range s.Nodes {
		hasBone := node.Parent != scene.Root && isJoint[node.Parent]
		isAnimated := node.Rest != nil && len(r.doc.Skins) == 0
		isJoint[i] = isJoint[i] || hasBone || isAnimated
		if hasBone && t.drawn[t.order[i].index()] {
			lines.Indices = append(lines.Indices, vertex(node.Parent), vertex(i))
		}
	}
	switch {
	case len(influences) > math.MaxUint16+1:
		return fmt.Errorf("its skeleton is %w of %d joints", scene.ErrLimit, math.MaxUint16+1)
	case len(influences) > 0:
		lines.Positions, lines.Influences = make([]geom.Vec3f, len(influences)), [][]scene.Influence{influences}
		holder := scene.Node{Name: "Skeleton", Parent: scene.Root, Transform: geom.Identity(), Meshes: []*scene.Mesh{lines}, Skin: skin}
		s.Nodes = append(s.Nodes, holder)
	}
	return nil
}
