package scene

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/termrast/geom"
)

// Validate returns nil if s is within the limits and keeps every rule that this
// package's types state. Whatever takes a scene relies on that. Positions must be
// finite, which [Mesh.DropBroken] sees to; normals and texture coordinates need
// not be. The error holds no text from the scene.
func (s *Scene) Validate() error {
	if s.Up > geom.NegX {
		return fmt.Errorf("unknown up axis %d", uint8(s.Up))
	}
	v := validator{
		scene:      s,
		meshes:     map[*Mesh]int{},
		influences: map[sliceID[Influence]]int{},
		skins:      map[*Skin]bool{},
		positions:  map[sliceID[geom.Vec3f]]bool{},
		numbers:    map[sliceID[float32]]bool{},
		times:      map[sliceID[float32]]bool{},
	}
	for a, animation := range s.Animations {
		for c := range animation.Channels {
			if err := v.channel(&animation.Channels[c]); err != nil {
				return fmt.Errorf("animation %d, channel %d: %w", a, c, err)
			}
		}
	}
	if err := cmp.Or(s.checkCameras(), s.checkPlates(), s.checkLimits()); err != nil {
		return err
	}
	depths, world := make([]int, len(s.Nodes)), make([]geom.Matrix, len(s.Nodes))
	for i := range s.Nodes {
		node := &s.Nodes[i]
		if node.Parent < Root || node.Parent >= i {
			return fmt.Errorf("node %d: its parent, %d, does not come before it", i, node.Parent)
		}
		depths[i], world[i] = 1, node.Transform
		if node.Parent != Root {
			depths[i], world[i] = depths[node.Parent]+1, world[node.Parent].Mul(node.Transform)
		}
		if depths[i] > MaxNodeDepth {
			return fmt.Errorf("the depth of nested nodes is %w of %d", ErrLimit, MaxNodeDepth)
		}
		if err := v.node(node, world[i]); err != nil {
			return &NodeError{i, err}
		}
	}
	return nil
}

func (s *Scene) lacksNode(node int) bool { return node < 0 || node >= len(s.Nodes) }

func (s *Scene) checkCameras() error {
	for i, c := range s.Cameras {
		switch {
		case s.lacksNode(c.Node):
			return fmt.Errorf("camera %d: node %d does not exist", i, c.Node)
		case !(c.FieldOfView >= 0 && c.FieldOfView < math.Pi && c.Height >= 0 && c.Height <= MaxTransform):
			return fmt.Errorf("camera %d: its field of view or height is out of range", i)
		}
	}
	return nil
}

func (s *Scene) checkPlates() error {
	for i, plate := range s.Plates {
		switch {
		case slices.ContainsFunc(plate.Nodes, s.lacksNode):
			return fmt.Errorf("plate %d: one of its nodes does not exist", i)
		case slices.ContainsFunc(plate.Bed, func(corner geom.Vec3) bool { return !corner.Finite() }):
			return fmt.Errorf("plate %d: a corner of its bed is not finite", i)
		}
	}
	return nil
}

// validator remembers what it has checked, since a small file can share one part a million times.
type validator struct {
	scene          *Scene
	meshes         map[*Mesh]int              // the number of joints that each needs
	influences     map[sliceID[Influence]]int // likewise
	skins          map[*Skin]bool
	positions      map[sliceID[geom.Vec3f]]bool
	numbers, times map[sliceID[float32]]bool
}

// sliceID tells slices apart by their memory.
type sliceID[T any] struct {
	first  *T
	length int
}

func idOf[T any](slice []T) sliceID[T] {
	if len(slice) == 0 {
		return sliceID[T]{}
	}
	return sliceID[T]{&slice[0], len(slice)}
}

// firstVisit marks key as seen and reports whether it was new.
func firstVisit[K comparable](seen map[K]bool, key K) bool {
	if seen[key] {
		return false
	}
	seen[key] = true
	return true
}

func (v *validator) node(node *Node, world geom.Matrix) error {
	if err := checkTransform(world); err != nil {
		return err
	}
	if node.Role > Support {
		return fmt.Errorf("unknown role %d", node.Role)
	}
	if node.Transform == (geom.Matrix{}) && node.Rest == nil {
		return errors.New("its transform is all zeros: start from geom.Identity, or give it a Rest with a scale of 0")
	}
	if node.Rest != nil {
		if err := checkTransform(node.Rest.matrix()); err != nil {
			return err
		}
	}
	for i := 0; i < len(node.Copies) && len(node.Meshes) > 0; i++ {
		if err := checkTransform(world.Mul(node.Copies[i])); err != nil {
			return fmt.Errorf("copy %d: %w", i, err)
		}
	}
	if !v.finite(node.Weights) {
		return errors.New("a morph weight is not finite")
	}
	if node.Skin != nil && firstVisit(v.skins, node.Skin) {
		if err := v.skin(node.Skin); err != nil {
			return fmt.Errorf("skin: %w", err)
		}
	}
	for i, m := range node.Meshes {
		joints, checked := v.meshes[m]
		if !checked {
			var err error
			joints, err = v.mesh(m)
			if err != nil {
				return fmt.Errorf("mesh %d: %w", i, err)
			}
			v.meshes[m] = joints
		}
		if node.Skin != nil && joints > len(node.Skin.Joints) {
			return fmt.Errorf("mesh %d: it needs %d joints, but the skin has %d", i, joints, len(node.Skin.Joints))
		}
	}
	return nil
}

func checkTransform(m geom.Matrix) error {
	for _, row := range m {
		for _, x := range row {
			switch {
			case x*0 != 0:
				return errors.New("a transform is not finite")
			case math.Abs(x) > MaxTransform:
				return fmt.Errorf("a transform is %w of %g", ErrLimit, MaxTransform)
			}
		}
	}
	return nil
}

func (v *validator) skin(skin *Skin) error {
	if len(skin.InverseBind) != len(skin.Joints) {
		return fmt.Errorf("%d inverse bind matrices for %d joints", len(skin.InverseBind), len(skin.Joints))
	}
	for i, joint := range skin.Joints {
		if v.scene.lacksNode(joint) {
			return fmt.Errorf("joint %d is node %d, which does not exist", i, joint)
		}
		if err := checkTransform(skin.InverseBind[i]); err != nil {
			return fmt.Errorf("joint %d: %w", i, err)
		}
	}
	return nil
}

func (v *validator) channel(c *Channel) error {
	if v.scene.lacksNode(c.Node) {
		return fmt.Errorf("node %d does not exist", c.Node)
	}
	node := &v.scene.Nodes[c.Node]
	switch {
	case c.Property > Weights || c.Interpolation > Cubic:
		return errors.New("unknown property or interpolation")
	case c.Property != Weights && node.Rest == nil:
		return fmt.Errorf("node %d has no translation, rotation and scale to animate", c.Node)
	case len(c.Times) == 0:
		return errors.New("it has no keys")
	case len(c.Values) != len(c.Times)*c.valuesPerKey()*c.width(node):
		return fmt.Errorf("%d numbers for %d keys of %d each", len(c.Values), len(c.Times), c.valuesPerKey()*c.width(node))
	case !v.finite(c.Times) || !v.finite(c.Values):
		return errors.New("a key is not finite")
	}
	if firstVisit(v.times, idOf(c.Times)) {
		for i := 1; i < len(c.Times); i++ {
			if c.Times[i] < c.Times[i-1] {
				return fmt.Errorf("key %d is earlier than the key before it", i)
			}
		}
	}
	return nil
}

func (v *validator) finite(numbers []float32) bool {
	return !firstVisit(v.numbers, idOf(numbers)) || allFinite(numbers...)
}

func allFinite(numbers ...float32) bool {
	for _, x := range numbers {
		if x*0 != 0 {
			return false
		}
	}
	return true
}
