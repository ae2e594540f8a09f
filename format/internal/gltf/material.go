package gltf

import (
	"slices"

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
		Transmission transmission `json:"KHR_materials_transmission"`
	} `json:"extensions"`
}

type specularGlossiness struct {
	DiffuseFactor    []float32    `json:"diffuseFactor"`
	DiffuseTexture   *textureInfo `json:"diffuseTexture"`
	SpecularFactor   []float32    `json:"specularFactor"`
	GlossinessFactor *float32     `json:"glossinessFactor"`
	Texture          *textureInfo `json:"specularGlossinessTexture"`
}

type transmission struct {
	Factor  float32      `json:"transmissionFactor"`
	Texture *textureInfo `json:"transmissionTexture"`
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
		b.setTransmission(from.Extensions.Transmission)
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

// setSpecularGlossiness keeps the diffuse colour, unless it is black beneath a bright reflection, which is how that model says metal.
func (b *materialBuilder) setSpecularGlossiness(from *specularGlossiness) {
	m := b.material
	b.setColor(from.DiffuseFactor, from.DiffuseTexture)
	glossiness, specular := source.Unit(or(from.GlossinessFactor, 1)), []float32{1, 1, 1}
	copy(specular, from.SpecularFactor)
	if from.Texture != nil {
		glossiness /= 2 // for the map's average
	} else if slices.Max(m.BaseColor[:3]) < 0.02 && slices.Max(specular) > 0.3 {
		m.Metallic = 1
		b.setColor(specular, nil)
	}
	m.Roughness = 1 - glossiness
}

// setTransmission stands in for refraction with blending. Even clear glass
// covers an eighth on each side, to carry its reflections; frost and tint cover more.
func (b *materialBuilder) setTransmission(from transmission) {
	m := b.material
	passed := source.Unit(from.Factor)
	if from.Texture != nil {
		passed /= 2 // for the map's average
	}
	if m.MetallicRoughnessMap == nil {
		passed *= (1 - m.Metallic) * (1 - m.Roughness/2)
	}
	if passed == 0 {
		return
	}
	if m.AlphaMode == scene.Opaque {
		m.BaseColor[3] = 1
	}
	brightness := (m.BaseColor[0] + m.BaseColor[1] + m.BaseColor[2]) / 3
	m.AlphaMode = scene.Blend
	m.BaseColor[3] *= 1 - passed*(0.5+0.375*brightness)
}
