package gltf

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

const matrixBytes = 96

// nodes gives a node without a name that of its mesh, or else its number in the file.
func (r *reader) nodes(t *tree, meshes [][]*scene.Mesh) ([]scene.Node, error) {
	nodes := make([]scene.Node, len(t.order))
	for i, at := range t.order {
		n := &r.doc.Nodes[at.index()]
		nodes[i] = scene.Node{Name: cmp.Or(string(n.Name), at.String()), Parent: scene.Root, Transform: n.transform()}
		if parent := t.parents[at.index()]; parent != none {
			nodes[i].Parent = t.position[parent.index()]
		}
		if t.drawn[at.index()] && n.Mesh != none {
			nodes[i].Name = cmp.Or(string(n.Name), string(r.doc.Meshes[n.Mesh.index()].Name), nodes[i].Name)
			if err := r.attachMeshes(&nodes[i], n, t, meshes[n.Mesh.index()]); err != nil {
				return nil, within("node", at, err)
			}
		}
	}
	return nodes, nil
}

// attachMeshes gives a node its meshes, and what places and deforms them.
func (r *reader) attachMeshes(to *scene.Node, n *node, t *tree, meshes []*scene.Mesh) (err error) {
	if attributes := n.Extensions.Instancing.Attributes; attributes != (instanceAttributes{}) {
		to.Copies, err = r.readCopies(attributes)
		if err != nil {
			return fmt.Errorf("instancing: %w", err)
		}
		if len(to.Copies) == 0 {
			return nil
		}
	}
	to.Meshes = meshes
	instances := max(len(to.Copies), 1) * len(meshes)
	if err := r.spend(instances, source.InstanceBytes); err != nil {
		return err
	}
	var targets, deformedBytes int
	for _, m := range meshes {
		targets = max(targets, len(m.Targets))
		if len(m.Targets) > 0 || len(m.Influences) > 0 && n.Skin != none {
			deformedBytes += 24 * len(m.Positions) // each node poses its own positions and normals
		}
		if len(m.Influences) > 0 && n.Skin != none && to.Skin == nil {
			to.Skin, err = r.readSkin(n.Skin, t)
			if err != nil {
				return err
			}
		}
	}
	if targets > 0 {
		to.Weights = make([]float32, targets)
		copy(to.Weights, r.doc.Meshes[n.Mesh.index()].Weights)
		copy(to.Weights, n.Weights)
	}
	return r.spend(deformedBytes+4*targets, 1)
}

func (r *reader) readSkin(at ref, t *tree) (*scene.Skin, error) {
	s, err := lookUp(r.doc.Skins, "skin", at)
	if err != nil {
		return nil, err
	}
	return r.skins.get(at, func() (*scene.Skin, error) {
		if err := r.spend(len(s.Joints), 2*matrixBytes); err != nil { // a pose has a matrix for each too, which its nodes share
			return nil, err
		}
		skin := &scene.Skin{InverseBind: slices.Repeat([]geom.Matrix{geom.Identity()}, len(s.Joints))}
		for _, joint := range s.Joints {
			position, err := lookUp(t.position, "node", joint)
			if err != nil {
				return nil, within("skin", at, err)
			}
			skin.Joints = append(skin.Joints, *position)
		}
		if s.InverseBindMatrices == none {
			return skin, nil
		}
		numbers, err := r.readNumbers(s.InverseBindMatrices, mat4)
		if err == nil && len(numbers) < mat4*len(s.Joints) {
			err = fmt.Errorf("it has %d inverse bind matrices for %d joints", len(numbers)/mat4, len(s.Joints))
		}
		if err != nil {
			return nil, within("skin", at, err)
		}
		for i := range skin.InverseBind {
			skin.InverseBind[i] = matrix(numbers[mat4*i:])
		}
		return skin, nil
	})
}

// readCopies returns the transforms of EXT_mesh_gpu_instancing.
func (r *reader) readCopies(from instanceAttributes) ([]geom.Matrix, error) {
	return r.copies.get(from, func() ([]geom.Matrix, error) {
		parts := [...]struct {
			from    ref
			numbers []float32
			// step is 0 where numbers holds the one default.
			step int
		}{{from.Translation, []float32{0, 0, 0}, 0}, {from.Rotation, []float32{0, 0, 0, 1}, 0}, {from.Scale, []float32{1, 1, 1}, 0}}
		count := -1
		for i, part := range parts {
			if part.from == none {
				continue
			}
			width := len(part.numbers)
			numbers, err := r.readNumbers(part.from, width)
			if err != nil {
				return nil, err
			}
			if count >= 0 && len(numbers) != count*width {
				return nil, fmt.Errorf("accessor %v has %d elements for %d instances", part.from, len(numbers)/width, count)
			}
			count, parts[i].numbers, parts[i].step = len(numbers)/width, numbers, width
		}
		copies, err := allocate[geom.Matrix](r, count)
		for i := range copies {
			part := func(k int) []float32 { return parts[k].numbers[i*parts[k].step:] }
			copies[i] = geom.Compose(vector(part(0)), rotation(part(1)), vector(part(2)))
		}
		return copies, err
	})
}
