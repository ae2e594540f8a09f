package rasterizer

// A material may have lobes besides its diffuse and specular ones, as glTF's extensions define them. They are layered
// from the bottom: transmission, the base with its own reflectance, sheen, and a clear coat. Each lights the batch again
// with the usual kernels, and so follows the same lights, shadows and occlusion. Other materials never come here.

import (
	"example.com/termrast/internal/kernel"
	"example.com/termrast/scene"
)

// lobeMaps holds the samplers of the lobes. Those that a material lacks are nil.
type lobeMaps struct {
	reflectance, specular, sheenColor, sheenRoughness, coat, coatRoughness, coatNormal, transmission *sampler
}

func (c *materialCache) lobeMapsOf(m *scene.Material) (maps lobeMaps) {
	linear, srgb := textureKey{}, textureKey{srgb: true}
	if s := m.Specular; s != nil {
		maps.reflectance, maps.specular = c.samplerOf(s.ReflectanceMap, srgb), c.samplerOf(s.StrengthMap, linear)
	}
	if s := m.Sheen; s != nil {
		maps.sheenColor, maps.sheenRoughness = c.samplerOf(s.ColorMap, srgb), c.samplerOf(s.RoughnessMap, linear)
	}
	if coat := m.Clearcoat; coat != nil {
		maps.coat, maps.coatRoughness = c.samplerOf(coat.StrengthMap, linear), c.samplerOf(coat.RoughnessMap, linear)
		maps.coatNormal = c.samplerOf(coat.NormalMap, linear)
	}
	if t := m.Transmission; t != nil {
		maps.transmission = c.samplerOf(t.StrengthMap, linear)
	}
	return maps
}

// hasLobes reports whether the material reflects in more ways than the usual two.
func (mat *material) hasLobes() bool {
	return mat.source.Specular != nil || mat.source.Sheen != nil || mat.source.Clearcoat != nil
}

// lobeRows holds the lobes' parameters at each sample of a batch.
type lobeRows struct {
	strength, metallic, roughness kernel.Row
	color, through                kernel.Colors
	coatNormals                   [3]kernel.Row
	// factor and surface are arguments of kernels, which would escape to the heap from a local variable.
	factor  kernel.LinearColor
	surface kernel.MetallicRoughness
}

// The places of the channels in a texel.
const redShift, greenShift, blueShift, alphaShift = 0, 8, 16, 24

// parameter sets the first n values of a row to a factor times one channel of a map, if there is one.
func (b *batch) parameter(out *kernel.Row, factor float32, s *sampler, shift uint32, n int) {
	kernel.ReadChannel(out, b.sample(s, n), factor, shift, n)
}

// lobeColor sets the first n of the lobes' colours to a factor times an sRGB map, if there is one.
func (b *batch) lobeColor(factor [3]float32, s *sampler, n int) {
	rows := b.lobes
	rows.factor.Color = kernel.Vec{X: factor[0], Y: factor[1], Z: factor[2]}
	kernel.BaseColor(&rows.color, &rows.factor, n)
	if s != nil {
		kernel.MultiplyTexels(&rows.color, b.sample(s, n), n)
	}
}

// splitTransmission sets aside the light that passes through the first n samples, before they are lit.
func (b *batch) splitTransmission(m *material, maps *textureMaps, n int) {
	rows, t := lazily(&b.lobes), m.source.Transmission
	b.parameter(&rows.strength, t.Strength, maps.lobes.transmission, redShift, n)
	b.parameter(&rows.metallic, m.source.Metallic, maps.metallicRoughness, blueShift, n)
	kernel.ReadChannel(&rows.roughness, &b.texels, m.source.Roughness, greenShift, n)
	rows.factor.Color = kernel.Vec{X: t.Tint[0], Y: t.Tint[1], Z: t.Tint[2]}
	kernel.SplitTransmission(&b.colors, &rows.through, &rows.strength, &rows.metallic, &rows.roughness, &rows.factor.Color, n)
}

// applyLobes is applyLights for a material that has lobes.
func (b *batch) applyLobes(m *material, maps *textureMaps, lights *frameLights, n int) {
	rows, own := lazily(&b.lobes), &maps.lobes
	if coat := m.source.Clearcoat; coat != nil {
		rows.coatNormals = *b.normals()
		b.applyNormalMap(&rows.coatNormals, own.coatNormal, coat.NormalScale, n)
	}
	// inChannels lights the batch, once or for each channel if the lights are coloured, and applies that to each.
	inChannels := func(light func(*kernel.Lights), apply func(channel int)) {
		for channel := range lights.channels {
			if channel == 0 || lights.colored {
				light(&lights.channels[channel])
			}
			apply(channel)
		}
	}
	if s := m.source.Specular; s == nil {
		b.applyLights(m, maps, lights, n)
	} else {
		b.beginLighting(m, maps, n)
		b.lobeColor(s.Reflectance, own.reflectance, n)
		b.parameter(&rows.strength, s.Strength, own.specular, alphaShift, n)
		b.parameter(&rows.metallic, m.source.Metallic, maps.metallicRoughness, blueShift, n)
		inChannels(func(l *kernel.Lights) { b.light(m, maps, l, n) }, func(c int) {
			kernel.ApplySpecular(&b.colors[c], &rows.color[c], &rows.strength, &rows.metallic, &b.lighting, n)
		})
		inChannels(func(l *kernel.Lights) {
			b.lightMetal(b.normals(), m.source.Roughness, maps.metallicRoughness, maps, l, n)
		}, func(c int) {
			kernel.AddReflection(&b.colors[c], &rows.color[c], &b.lighting, n)
		})
	}
	if s := m.source.Sheen; s != nil {
		kernel.Normalize(b.normals(), n)
		b.lobeColor(s.Color, own.sheenColor, n)
		b.parameter(&rows.roughness, s.Roughness, own.sheenRoughness, alphaShift, n)
		inChannels(func(l *kernel.Lights) { b.lightMatte(maps, l, n) }, func(c int) {
			kernel.AddSheen(&b.colors[c], &rows.color[c], &rows.roughness, &b.normals()[2], &b.lighting, n)
		})
	}
	if coat := m.source.Clearcoat; coat != nil {
		b.parameter(&rows.strength, coat.Strength, own.coat, redShift, n)
		inChannels(func(l *kernel.Lights) { b.lightMetal(&rows.coatNormals, coat.Roughness, own.coatRoughness, maps, l, n) }, func(c int) {
			kernel.AddClearcoat(&b.colors[c], &rows.strength, &rows.coatNormals[2], &b.lighting, n)
		})
	}
}

// lightMetal sets the lighting of a metal whose roughness the green of a map multiplies, if there is one.
func (b *batch) lightMetal(normals *[3]kernel.Row, roughness float32, s *sampler, maps *textureMaps, lights *kernel.Lights, n int) {
	texels := b.sample(s, n)
	for i := range texels[:n] {
		texels[i] |= 0xff << blueShift
	}
	b.lobes.surface = kernel.MetallicRoughness{Metallic: 1, Roughness: roughness}
	kernel.Normalize(normals, n)
	kernel.LightMapped(&b.lighting, normals, b.keyShare, texels, lights, &b.lobes.surface, n)
	b.occlude(maps, n)
}

func (b *batch) lightMatte(maps *textureMaps, lights *kernel.Lights, n int) {
	b.lobes.surface = kernel.MetallicRoughness{Roughness: 1}
	kernel.LightMatte(&b.lighting, b.normals(), b.keyShare, lights, &b.lobes.surface, n)
	b.occlude(maps, n)
}
