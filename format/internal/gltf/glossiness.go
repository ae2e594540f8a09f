package gltf

// A specular-glossiness material is converted to a metallic-roughness one, texel by texel, as that extension's
// example of the two workflows does: the metalness is that for which both models reflect as much diffusely and specularly.

import (
	"image/color"
	"math"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/internal/srgb"
	"example.com/termrast/scene"
)

type specularGlossiness struct {
	DiffuseFactor    []float32    `json:"diffuseFactor"`
	DiffuseTexture   *textureInfo `json:"diffuseTexture"`
	SpecularFactor   []float32    `json:"specularFactor"`
	GlossinessFactor *float32     `json:"glossinessFactor"`
	Texture          *textureInfo `json:"specularGlossinessTexture"`
}

// glossinessKey is all that a conversion depends on. Materials often share theirs.
type glossinessKey struct {
	diffuse, specular [3]float32
	glossiness        float32
	maps              [2]scene.Map
}

func (b *materialBuilder) setSpecularGlossiness(from *specularGlossiness) {
	m := b.material
	b.setColor(from.DiffuseFactor, from.DiffuseTexture)
	key := glossinessKey{diffuse: [3]float32(m.BaseColor[:]), specular: colorOr(from.SpecularFactor, 1)}
	key.glossiness = source.Unit(or(from.GlossinessFactor, 1))
	m.Roughness = 1 - key.glossiness
	specularMap := b.src.Decoded(b.textureMap(from.Texture))
	if specularMap == nil {
		// Exporters leave the specular factor at its default of white beside a diffuse colour that they mean to be seen.
		if m.BaseColorMap == nil && brightness(key.diffuse)+brightness(key.specular) <= 1.05 {
			var base [3]float32
			base, m.Metallic = toMetallic(key.diffuse, key.specular)
			copy(m.BaseColor[:], base[:])
		}
		return
	}
	diffuseMap := b.src.Decoded(m.BaseColorMap)
	key.maps[1] = *specularMap
	if diffuseMap != nil {
		key.maps[0] = *diffuseMap
	}
	maps, _ := b.converted.get(key, func() ([2]*scene.Map, error) { return key.convert(b.src, diffuseMap, specularMap), nil })
	if maps[0] != nil && maps[1] != nil {
		m.BaseColorMap, m.MetallicRoughnessMap = maps[0], maps[1]
		m.BaseColor, m.Metallic, m.Roughness = [4]float32{1, 1, 1, m.BaseColor[3]}, 1, 1
	}
}

// convert returns the base colour map and the metallic-roughness map.
func (k *glossinessKey) convert(src *source.Source, diffuseMap, specularMap *scene.Map) [2]*scene.Map {
	scaled := func(c color.NRGBA, by *[3]float32) [3]float32 {
		return [3]float32{srgb.Decode(c.R) * by[0], srgb.Decode(c.G) * by[1], srgb.Decode(c.B) * by[2]}
	}
	return [2]*scene.Map{
		src.JoinMaps(diffuseMap, specularMap, func(diffuse, specular color.NRGBA) color.NRGBA {
			base, _ := toMetallic(scaled(diffuse, &k.diffuse), scaled(specular, &k.specular))
			return color.NRGBA{srgb.Encode(base[0]), srgb.Encode(base[1]), srgb.Encode(base[2]), diffuse.A}
		}),
		src.JoinMaps(specularMap, diffuseMap, func(specular, diffuse color.NRGBA) color.NRGBA {
			_, metallic := toMetallic(scaled(diffuse, &k.diffuse), scaled(specular, &k.specular))
			return color.NRGBA{255, source.Byte(1 - float64(k.glossiness)*float64(specular.A)/255), source.Byte(float64(metallic)), 255}
		}),
	}
}

func brightness(c [3]float32) float32 {
	return float32(math.Sqrt(float64(0.299*c[0]*c[0] + 0.587*c[1]*c[1] + 0.114*c[2]*c[2])))
}

func toMetallic(diffuse, specular [3]float32) (base [3]float32, metallic float32) {
	const dielectric = 0.04
	mirrored := brightness(specular)
	if mirrored <= dielectric {
		return diffuse, 0
	}
	// The metalness m solves dielectric·m² + b·m + (dielectric − mirrored) = 0.
	scattered := max(1-max(specular[0], specular[1], specular[2]), 0) / (1 - dielectric)
	b := brightness(diffuse)*scattered + mirrored - 2*dielectric
	metallic = source.Unit((float32(math.Sqrt(float64(b*b+4*dielectric*(mirrored-dielectric)))) - b) / (2 * dielectric))
	if metallic > 0.9999 {
		return [3]float32{min(specular[0], 1), min(specular[1], 1), min(specular[2], 1)}, 1
	}
	for i := range base {
		fromDiffuse, fromSpecular := diffuse[i]*scattered/(1-metallic), (specular[i]-dielectric*(1-metallic))/max(metallic, 1e-6)
		base[i] = source.Unit(fromDiffuse + (fromSpecular-fromDiffuse)*metallic*metallic)
	}
	return base, metallic
}
