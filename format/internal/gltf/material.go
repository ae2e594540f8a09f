package gltf

import (
	"example.com/termrast/format/internal/source"
	"example.com/termrast/scene"
)

type material struct {
	Name label `json:"name"`
	PBR  struct {
		BaseColorFactor          []float32    `json:"baseColorFactor"`
		BaseColorTexture         *textureInfo `json:"baseColorTexture"`
		MetallicFactor           *float32     `json:"metallicFactor"`
		RoughnessFactor          *float32     `json:"roughnessFactor"`
		MetallicRoughnessTexture *textureInfo `json:"metallicRoughnessTexture"`
	} `json:"pbrMetallicRoughness"`
	NormalTexture    *textureInfo `json:"normalTexture"`
	OcclusionTexture *textureInfo `json:"occlusionTexture"`
	EmissiveTexture  *textureInfo `json:"emissiveTexture"`
	EmissiveFactor   []float32    `json:"emissiveFactor"`
	AlphaMode        string       `json:"alphaMode"`
	AlphaCutoff      *float32     `json:"alphaCutoff"`
	DoubleSided      bool         `json:"doubleSided"`
	Extensions       struct {
		Unlit    *struct{}           `json:"KHR_materials_unlit"`
		Glossy   *specularGlossiness `json:"KHR_materials_pbrSpecularGlossiness"`
		Emission struct {
			Strength *float32 `json:"emissiveStrength"`
		} `json:"KHR_materials_emissive_strength"`
		lobeExtensions
	} `json:"extensions"`
}

// A surface is a material, and the TEXCOORD sets that a mesh must put in its UVs for it.
type surface struct {
	material *scene.Material
	uvSets   []integer
}

// surface returns one with no material for none, which is drawn as any plain mesh is and not as glTF's dark metal.
func (r *reader) surface(at ref) surface {
	if at == none {
		return surface{}
	}
	s, err := r.materials.get(at, func() (surface, error) {
		from, err := lookUp(r.doc.Materials, "material", at)
		if err != nil {
			return surface{}, err
		}
		b := materialBuilder{reader: r, at: at}
		b.build(from)
		return b.surface, nil
	})
	if err != nil {
		r.src.Warnf("%v", err)
	}
	return s
}

type materialBuilder struct {
	*reader
	surface
	at ref
}

func (b *materialBuilder) build(from *material) {
	m := scene.NewMaterial()
	b.material = m
	m.Name, m.Unlit, m.SingleSided = string(from.Name), from.Extensions.Unlit != nil, !from.DoubleSided
	switch from.AlphaMode {
	case "MASK":
		m.AlphaMode, m.AlphaCutoff = scene.Mask, or(from.AlphaCutoff, m.AlphaCutoff)
	case "BLEND":
		m.AlphaMode = scene.Blend
	}
	if glossy := from.Extensions.Glossy; glossy != nil {
		b.setSpecularGlossiness(glossy)
	} else {
		b.setColor(from.PBR.BaseColorFactor, from.PBR.BaseColorTexture)
		m.Metallic, m.Roughness = source.Unit(or(from.PBR.MetallicFactor, 1)), source.Unit(or(from.PBR.RoughnessFactor, 1))
	}
	if !m.Unlit {
		b.setLighting(from)
		b.setLobes(&from.Extensions.lobeExtensions)
	}
}

// setColor takes a factor of any length, as some exporters leave out alpha.
func (b *materialBuilder) setColor(factor []float32, texture *textureInfo) {
	m := b.material
	for i := range min(len(factor), len(m.BaseColor)) {
		m.BaseColor[i] = source.Unit(factor[i])
	}
	m.BaseColorMap = b.textureMap(texture)
}

func (b *materialBuilder) setLighting(from *material) {
	m := b.material
	if from.Extensions.Glossy == nil {
		m.MetallicRoughnessMap = b.textureMap(from.PBR.MetallicRoughnessTexture)
	}
	m.NormalMap = b.textureMap(from.NormalTexture)
	if m.NormalMap != nil {
		m.NormalScale = or(from.NormalTexture.Scale, 1)
	}
	copy(m.Emissive[:], from.EmissiveFactor)
	for i, v := range m.Emissive {
		m.Emissive[i] = source.Unit(v) * max(or(from.Extensions.Emission.Strength, 1), 0)
	}
	if m.Emissive != [3]float32{} {
		m.EmissiveMap = b.textureMap(from.EmissiveTexture)
	}
	m.OcclusionMap = b.textureMap(from.OcclusionTexture)
	if m.OcclusionMap != nil {
		m.OcclusionStrength = source.Unit(or(from.OcclusionTexture.Strength, 1))
	}
}
