package gltf

// A specular-glossiness material is converted to a metallic-roughness one, texel by texel, as that extension's
// example of the two workflows does: the metalness is that for which both models reflect as much diffusely and specularly.
// Two maps that lie differently on the mesh have no texels in common. They become a non-metal's colour and reflectance.

import (
	"cmp"
	"image"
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
	// diffuseTexture is nil for white.
	diffuseTexture, specularTexture *scene.Texture
	// apart says that the diffuse colour is kept as it is, and so only roughness is wanted.
	apart bool
}

func (b *materialBuilder) setSpecularGlossiness(from *specularGlossiness) {
	m := b.material
	b.setColor(from.DiffuseFactor, from.DiffuseTexture)
	key := glossinessKey{diffuse: [3]float32(m.BaseColor[:]), specular: colorOr(from.SpecularFactor, 1)}
	key.glossiness = source.Unit(or(from.GlossinessFactor, 1))
	m.Roughness = 1 - key.glossiness
	specularMap := b.textureMap(from.Texture)
	if specularMap == nil {
		key.convertFactors(m)
		return
	}
	m.MetallicRoughnessMap = specularMap // until it is converted
	b.src.WhenDecoded(func() {
		m.MetallicRoughnessMap = nil
		if b.src.Decoded(specularMap) == nil {
			key.convertFactors(m)
		} else {
			b.convertMaps(key, specularMap)
		}
	})
}

func (k *glossinessKey) convertFactors(m *scene.Material) {
	// Exporters leave the specular factor at its default of white beside a diffuse colour that they mean to be seen.
	if m.BaseColorMap == nil && brightness(k.diffuse)+brightness(k.specular) <= 1.05 {
		var base [3]float32
		base, m.Metallic = toMetallic(k.diffuse, k.specular)
		copy(m.BaseColor[:], base[:])
	}
}

func (b *materialBuilder) convertMaps(key glossinessKey, specularMap *scene.Map) {
	m, layout := b.material, specularMap
	key.specularTexture = specularMap.Texture
	if diffuseMap := b.src.Decoded(m.BaseColorMap); diffuseMap != nil && diffuseMap.SameLayout(specularMap) {
		key.diffuseTexture, layout = diffuseMap.Texture, diffuseMap
	} else {
		key.apart = diffuseMap != nil
	}
	made, _ := b.converted.get(key, func() (convertedTextures, error) { return key.convert(b.src), nil })
	base, surface := *layout, *specularMap
	base.Texture, surface.Texture = made.base, made.surface
	switch {
	case made.surface == nil:
	case key.apart:
		m.MetallicRoughnessMap, m.Roughness = &surface, 1
		m.Specular = &scene.Specular{Reflectance: key.specular, ReflectanceMap: specularMap, Strength: 1}
	case made.base != nil:
		m.BaseColorMap, m.MetallicRoughnessMap = &base, &surface
		m.BaseColor, m.Metallic, m.Roughness = [4]float32{1, 1, 1, m.BaseColor[3]}, 1, 1
	}
}

// convertedTextures holds the base colour, and roughness with metalness. Either is nil past the limit on textures.
type convertedTextures struct{ base, surface *scene.Texture }

func (k *glossinessKey) convert(src *source.Source) (made convertedTextures) {
	metallic := func(diffuse, specular color.NRGBA) ([3]float32, float32) {
		scaled := func(c color.NRGBA, by *[3]float32) [3]float32 {
			return [3]float32{srgb.Decode(c.R) * by[0], srgb.Decode(c.G) * by[1], srgb.Decode(c.B) * by[2]}
		}
		return toMetallic(scaled(diffuse, &k.diffuse), scaled(specular, &k.specular))
	}
	if !k.apart {
		made.base = k.mix(src, cmp.Or(k.diffuseTexture, k.specularTexture).Name, func(diffuse, specular color.NRGBA) color.NRGBA {
			base, _ := metallic(diffuse, specular)
			return color.NRGBA{srgb.Encode(base[0]), srgb.Encode(base[1]), srgb.Encode(base[2]), diffuse.A}
		})
	}
	made.surface = k.mix(src, k.specularTexture.Name, func(diffuse, specular color.NRGBA) color.NRGBA {
		_, metal := metallic(diffuse, specular)
		return color.NRGBA{255, source.Byte(1 - float64(k.glossiness)*float64(specular.A)/255), source.Byte(float64(metal)), 255}
	})
	return made
}

// mix paints a texture from the texels of the key's two, at the size of the larger.
func (k *glossinessKey) mix(src *source.Source, name string, texel func(diffuse, specular color.NRGBA) color.NRGBA) *scene.Texture {
	size := k.specularTexture.Image.Rect.Size()
	if own := cmp.Or(k.diffuseTexture, k.specularTexture).Image.Rect.Size(); own.X*own.Y >= size.X*size.Y {
		size = own
	}
	return src.PaintTexture(name, size, func(canvas *image.NRGBA, y int) {
		diffuse := color.NRGBA{255, 255, 255, 255}
		for x := range size.X {
			if k.diffuseTexture != nil {
				diffuse = source.Stretched(k.diffuseTexture.Image, x, y, size)
			}
			canvas.SetNRGBA(x, y, texel(diffuse, source.Stretched(k.specularTexture.Image, x, y, size)))
		}
	})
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
