package scene

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/parallel"
)

// mesh checks m and returns how many joints its skin must have.
func (v *validator) mesh(m *Mesh) (joints int, err error) {
	switch {
	case m == nil:
		return 0, errors.New("it is nil")
	case m.Kind > Points:
		return 0, fmt.Errorf("unknown kind %d", m.Kind)
	case m.Kind == Points && len(m.Indices) > 0:
		return 0, errors.New("points have indices")
	case len(m.Indices)%m.Kind.Corners() != 0:
		return 0, fmt.Errorf("%d indices are not a multiple of %d", len(m.Indices), m.Kind.Corners())
	case !allBelow(m.Indices, len(m.Positions)):
		return 0, fmt.Errorf("index %d is past its %d vertices", slices.Max(m.Indices), len(m.Positions))
	case !v.finitePositions(m.Positions):
		return 0, errors.New("a position is not finite")
	}
	if err := cmp.Or(checkSplats(m), checkAttributes(m)); err != nil {
		return 0, err
	}
	if m.Volume != nil {
		if err := m.Volume.Validate(); err != nil {
			return 0, fmt.Errorf("volume: %w", err)
		}
	}
	for i, target := range m.Targets {
		if !v.finitePositions(target.Positions) {
			return 0, fmt.Errorf("morph target %d: an offset is not finite", i)
		}
	}
	if m.Material != nil {
		if err := checkMaterial(m.Material, m); err != nil {
			return 0, fmt.Errorf("material: %w", err)
		}
	}
	for _, set := range m.Influences {
		if v.influences[idOf(set)] == 0 {
			v.influences[idOf(set)], err = jointsNeeded(set)
			if err != nil {
				return 0, err
			}
		}
		joints = max(joints, v.influences[idOf(set)])
	}
	return joints, nil
}

func checkAttributes(m *Mesh) error {
	for i, f := range m.Fields {
		if f.Values == nil || f.On > OnFaces || f.Components < 0 {
			return fmt.Errorf("field %d has no values, an unknown domain or a negative number of components", i)
		}
	}
	for on, count := range [...]int{OnVertices: len(m.Positions), OnFaces: m.Count()} {
		for _, a := range m.attributes(Domain(on)) {
			if name, length, width := a.size(); length/width != count || length%width != 0 {
				return fmt.Errorf("%d %s for %d %s", length, name, count, [...]string{"vertices", "faces"}[on])
			}
		}
	}
	return nil
}

func jointsNeeded(set []Influence) (int, error) {
	joints := 1
	for i := range set {
		for k, weight := range set[i].Weights {
			if !allFinite(weight) {
				return 0, errors.New("a joint weight is not finite")
			}
			if weight > 0 {
				joints = max(joints, int(set[i].Joints[k])+1)
			}
		}
	}
	return joints, nil
}

func checkMaterial(material *Material, m *Mesh) error {
	switch {
	case material.AlphaMode > Blend:
		return fmt.Errorf("unknown alpha mode %d", material.AlphaMode)
	case !allFinite(material.BaseColor[:]...) || !allFinite(material.Emissive[:]...) ||
		!allFinite(material.Metallic, material.Roughness, material.AlphaCutoff, material.NormalScale, material.OcclusionStrength):
		return errors.New("a factor is not finite")
	}
	for _, tex := range material.Maps() {
		switch {
		case tex == nil:
		case tex.Texture == nil || tex.Texture.Image == nil || tex.Texture.Image.Rect.Empty():
			return errors.New("a map has no picture")
		case !tex.Texture.whole():
			return errors.New("a picture has fewer pixels than its size needs")
		case tex.UVSet < 0 || tex.UVSet >= len(m.UVs) || len(m.UVs[tex.UVSet]) != len(m.Positions):
			return fmt.Errorf("a map needs texture coordinate set %d, which the mesh lacks", tex.UVSet)
		case tex.WrapU > Mirror || tex.WrapV > Mirror:
			return errors.New("a map has an unknown way to wrap")
		case tex.Transform != nil && (!allFinite(tex.Transform[0][:]...) || !allFinite(tex.Transform[1][:]...)):
			return errors.New("a map's transform is not finite")
		}
	}
	return nil
}

func (t *Texture) whole() bool {
	size, stride := t.Image.Rect.Size(), t.Image.Stride
	return stride >= 4*size.X && len(t.Image.Pix) >= (size.Y-1)*stride+4*size.X
}

func (v *validator) finitePositions(positions []geom.Vec3f) bool {
	return !firstVisit(v.positions, idOf(positions)) || finiteVectors(positions)
}

func finiteVectors(vectors []geom.Vec3f) bool {
	return parallel.All(vectors, func(span []geom.Vec3f) bool {
		_, most := kernel.Magnitudes(span)
		return most <= math.MaxFloat32
	})
}

func allBelow(indices []uint32, limit int) bool {
	return parallel.All(indices, func(span []uint32) bool { return int(kernel.GreatestIndex(span)) < limit })
}
