package gltf

import (
	"slices"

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
	m.Name, m.Unlit = string(from.Name), from.Extensions.Unlit != nil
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
		m.Metallic, m.Roughness = unit(or(from.PBR.MetallicFactor, 1)), unit(or(from.PBR.RoughnessFactor, 1))
	}
	if !m.Unlit {
		b.setLighting(from)
		b.setTransmission(from.Extensions.Transmission)
	}
}

func unit(v float32) float32 { return min(max(v, 0), 1) }

// setColor takes a factor of any length, as some exporters leave out alpha.
func (b *materialBuilder) setColor(factor []float32, texture *textureInfo) {
	m := b.material
	for i := range min(len(factor), len(m.BaseColor)) {
		m.BaseColor[i] = unit(factor[i])
	}
	m.BaseColorMap = b.textureMap(texture)
}

func (b *materialBuilder) setLighting(from *material) {
	m := b.material
	if info := from.PBR.MetallicRoughnessTexture; info != nil && from.Extensions.Glossy == nil {
		if m.MetallicRoughnessMap = b.textureMap(info); m.MetallicRoughnessMap == nil {
			loseMetalMap(m)
		}
	}
	if m.NormalMap = b.textureMap(from.NormalTexture); m.NormalMap != nil {
		m.NormalScale = or(from.NormalTexture.Scale, 1)
	}
	copy(m.Emissive[:], from.EmissiveFactor)
	for i, v := range m.Emissive {
		m.Emissive[i] = unit(v) * max(or(from.Extensions.Emission.Strength, 1), 0)
	}
	if m.Emissive != [3]float32{} && from.EmissiveTexture != nil {
		if m.EmissiveMap = b.textureMap(from.EmissiveTexture); m.EmissiveMap == nil {
			loseEmissiveMap(m)
		}
	}
	if m.OcclusionMap = b.textureMap(from.OcclusionTexture); m.OcclusionMap != nil {
		m.OcclusionStrength = unit(or(from.OcclusionTexture.Strength, 1))
	}
}

// A lost map takes its factors with it, or all of the surface would be metal, or glow.
func loseMetalMap(m *scene.Material) {
	m.MetallicRoughnessMap, m.Metallic, m.Roughness = nil, 0, 0.6*m.Roughness
}
func loseEmissiveMap(m *scene.Material) { m.EmissiveMap, m.Emissive = nil, [3]float32{} }

// A reduction is a material for meshes that lack one set of UVs.
type reduction struct {
	material *scene.Material
	uvSet    int
}

func (r *reader) withoutUVSet(material *scene.Material, uvSet int) *scene.Material {
	reduced, _ := r.reduced.get(reduction{material, uvSet}, func() (*scene.Material, error) {
		m := new(*material)
		lost := func(slot *scene.Map) bool { return slot != nil && slot.UVSet == uvSet }
		if lost(m.MetallicRoughnessMap) {
			loseMetalMap(m)
		}
		if lost(m.EmissiveMap) {
			loseEmissiveMap(m)
		}
		for _, slot := range [...]**scene.Map{&m.BaseColorMap, &m.NormalMap, &m.OcclusionMap} {
			if lost(*slot) {
				*slot = nil
			}
		}
		return m, nil
	})
	return reduced
}

// setSpecularGlossiness keeps the diffuse colour, unless it is black beneath a bright reflection, which is how that model says metal.
func (b *materialBuilder) setSpecularGlossiness(from *specularGlossiness) {
	m := b.material
	b.setColor(from.DiffuseFactor, from.DiffuseTexture)
	glossiness, specular := unit(or(from.GlossinessFactor, 1)), []float32{1, 1, 1}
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
	passed := unit(from.Factor)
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
