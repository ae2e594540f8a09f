package gltf

import (
	"math"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/scene"
)

// lobeExtensions are those that add to the metallic-roughness model.
type lobeExtensions struct {
	IOR struct {
		IOR *float32 `json:"ior"`
	} `json:"KHR_materials_ior"`
	Specular struct {
		Factor       *float32     `json:"specularFactor"`
		Texture      *textureInfo `json:"specularTexture"`
		Color        []float32    `json:"specularColorFactor"`
		ColorTexture *textureInfo `json:"specularColorTexture"`
	} `json:"KHR_materials_specular"`
	Sheen struct {
		Color            []float32    `json:"sheenColorFactor"`
		ColorTexture     *textureInfo `json:"sheenColorTexture"`
		Roughness        float32      `json:"sheenRoughnessFactor"`
		RoughnessTexture *textureInfo `json:"sheenRoughnessTexture"`
	} `json:"KHR_materials_sheen"`
	Clearcoat struct {
		Factor           float32      `json:"clearcoatFactor"`
		Texture          *textureInfo `json:"clearcoatTexture"`
		Roughness        float32      `json:"clearcoatRoughnessFactor"`
		RoughnessTexture *textureInfo `json:"clearcoatRoughnessTexture"`
		NormalTexture    *textureInfo `json:"clearcoatNormalTexture"`
	} `json:"KHR_materials_clearcoat"`
	Transmission struct {
		Factor  float32      `json:"transmissionFactor"`
		Texture *textureInfo `json:"transmissionTexture"`
	} `json:"KHR_materials_transmission"`
	Volume volume `json:"KHR_materials_volume"`
}

type volume struct {
	Thickness        float64      `json:"thicknessFactor"`
	ThicknessTexture *textureInfo `json:"thicknessTexture"`
	Distance         float64      `json:"attenuationDistance"`
	Color            []float32    `json:"attenuationColor"`
}

// colorOr returns a factor's channels, none below 0, with fallback for those that it lacks.
func colorOr(factor []float32, fallback float32) [3]float32 {
	c := [3]float32{fallback, fallback, fallback}
	copy(c[:], factor)
	return [3]float32{max(c[0], 0), max(c[1], 0), max(c[2], 0)}
}

// setLobes leaves out those that would change nothing, so that they cost nothing.
func (b *materialBuilder) setLobes(from *lobeExtensions) {
	const usualIOR = 1.5
	m, ior, white := b.material, max(or(from.IOR.IOR, usualIOR), 0), [3]float32{1, 1, 1}
	s := from.Specular
	if ior != usualIOR || or(s.Factor, 1) != 1 || colorOr(s.Color, 1) != white || s.Texture != nil || s.ColorTexture != nil {
		m.Specular = &scene.Specular{
			Strength: source.Unit(or(s.Factor, 1)), StrengthMap: b.textureMap(s.Texture), ReflectanceMap: b.textureMap(s.ColorTexture),
		}
		amplitude := (ior - 1) / (ior + 1)
		for i, tint := range colorOr(s.Color, 1) {
			m.Specular.Reflectance[i] = tint * amplitude * amplitude
		}
	}
	if s := from.Sheen; colorOr(s.Color, 0) != [3]float32{} {
		m.Sheen = &scene.Sheen{
			Color: colorOr(s.Color, 0), ColorMap: b.textureMap(s.ColorTexture),
			Roughness: source.Unit(s.Roughness), RoughnessMap: b.textureMap(s.RoughnessTexture),
		}
	}
	if c := from.Clearcoat; c.Factor > 0 {
		m.Clearcoat = &scene.Clearcoat{
			Strength: source.Unit(c.Factor), StrengthMap: b.textureMap(c.Texture),
			Roughness: source.Unit(c.Roughness), RoughnessMap: b.textureMap(c.RoughnessTexture), NormalMap: b.textureMap(c.NormalTexture),
		}
		if m.Clearcoat.NormalMap != nil {
			m.Clearcoat.NormalScale = or(c.NormalTexture.Scale, 1)
		}
	}
	if t := from.Transmission; t.Factor > 0 && (m.Metallic < 1 || m.MetallicRoughnessMap != nil) {
		m.Transmission = &scene.Transmission{Strength: source.Unit(t.Factor), StrengthMap: b.textureMap(t.Texture),
			Tint: from.Volume.tint()}
	}
}

// tint is Beer's law over the stated thickness, or over half of it for the average of a map.
func (v volume) tint() [3]float32 {
	tint, lengths := colorOr(v.Color, 1), 0.0
	if v.Distance > 0 && v.Thickness > 0 {
		lengths = v.Thickness / v.Distance
	}
	if v.ThicknessTexture != nil {
		lengths /= 2
	}
	for i, left := range tint {
		tint[i] = float32(math.Pow(float64(min(left, 1)), lengths))
	}
	return tint
}
