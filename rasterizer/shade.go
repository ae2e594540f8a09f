package rasterizer

// Shading is deferred: each visible sample is shaded once, in batches of one material. A batch passes through
// a kernel for each feature that the material has: base colour, the Shader, alpha, lighting and emission.

import (
	"image/color"
	"math"
	"slices"

	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/kernel"
	"example.com/termrast/scene"
)

// batch holds samples of one material while they pass from kernel to kernel.
type batch struct {
	blocks      kernel.Blocks
	ids         kernel.Words // what blocks.ID points to, unless that is the layer
	sets        [sets][kernel.Lanes]kernel.Row
	lighting    kernel.Lighting
	colors      kernel.Colors
	transformed [3]kernel.Row
	taps        kernel.Taps
	texels      kernel.Words
	channel     kernel.Words // the texels that one channel is taken from
	dither      kernel.Words
	// keyShare is the share of the key light that reaches each sample. open and keyOverOpen are for an occlusion map.
	keyShare          *kernel.Row
	open, keyOverOpen kernel.Row
	// footprints holds, for each set of texture coordinates, the greatest of any triangle that has been set up.
	footprints [2]float32
	// magnified is the footprint, in texels, below which no sample reads a mipmap.
	magnified float32
	// lobes is made for the first material that has more than the usual two.
	lobes *lobeRows
}

// ditherFor spreads the samples across a pixel over neighbouring mipmaps, so that their mean blends the two.
func (b *batch) ditherFor(samples int) {
	for i := range b.dither {
		b.dither[i] = uint32((2*(i%kernel.Lanes%samples) + 1 - samples) << 23 / samples)
	}
	b.magnified = kernel.Magnified(b.dither[samples-1])
}

func (b *batch) normals() *[3]kernel.Row { return (*[3]kernel.Row)(b.sets[mainSet][:]) }
func (b *batch) inverseW() *kernel.Row   { return &b.sets[mainSet][inverseW] }

// shadeBatch colours the batch's blocks. Each feature is a kernel that only materials that have it run.
func (t *tile) shadeBatch(key *batchKey, need *attributeSet, refs []kernel.BlockRef, layer *kernel.Layer, of pass) {
	blocks := len(refs)
	b, f, n := &t.batch, t.frame, blocks*kernel.Lanes
	for set := range sets {
		if need.uses(set) {
			kernel.Interpolate(&b.sets[set], t.planes[set][:len(t.visible)], t.staging.columns(set), &b.blocks, need.planes(set), blocks)
		}
	}
	if need.lit {
		b.keyShare = t.keyShare(refs, layer)
	}
	switch {
	case f.opt.Shading == Normals:
		kernel.TurnNormals(b.normals(), b.normals(), &f.toWorld, n)
		kernel.ShadeNormals(&b.blocks, b.normals(), n)
	case of == opaquePass && f.isSimple(key, need):
		t.shadeSimple(key.material, need.maps, n)
	default:
		t.shadeSurface(key, need, of, n)
	}
}

// unshadowed is a row of ones.
var unshadowed = kernel.Row(slices.Repeat([]float32{1}, len(kernel.Row{})))

// baseColorOf returns the colour that a material's maps multiply.
func (f *frame) baseColorOf(m *material) *kernel.LinearColor {
	if m.plain && !m.colored && f.opt.PlainColor != (color.NRGBA{}) {
		return &f.plainColor
	}
	return &m.base
}

// isSimple reports whether a surface is only a lit colour, with or without a texture.
func (f *frame) isSimple(key *batchKey, need *attributeSet) bool {
	return need.lit && !need.colors && !need.weights && !f.lights.colored && !key.recolored() && !key.material.emits(need.maps) &&
		f.gain == 1 && !key.material.hasLobes()
}

// shadeSimple is shadeSurface for the commonest surfaces, with the last kernels fused.
func (t *tile) shadeSimple(m *material, maps *textureMaps, n int) {
	b, base := &t.batch, t.frame.baseColorOf(m)
	b.beginLighting(m, maps, n)
	b.light(m, maps, &t.frame.lights.channels[0], n)
	if maps.base == nil {
		kernel.ShadePlain(&b.blocks, &b.lighting, base, n)
	} else {
		kernel.ShadeTextured(&b.blocks, &b.lighting, b.sample(maps.base, n), base, n)
	}
}

// shadeSurface finds the base colours of the first n samples, lights them and shows them.
func (t *tile) shadeSurface(key *batchKey, need *attributeSet, of pass, n int) {
	b, m, lit := &t.batch, key.material, need.lit
	kernel.BaseColor(&b.colors, t.frame.baseColorOf(m), n)
	if need.maps.base != nil {
		kernel.MultiplyTexels(&b.colors, b.sample(need.maps.base, n), n)
	}
	if need.colors {
		kernel.MultiplyVertexColors(&b.colors, (*kernel.Colors)(b.sets[extraSet][:]), b.inverseW(), n)
	}
	if need.weights {
		final := t.runShaderOnTriangles(key, need.maps, n)
		lit = lit && !final
	}
	if of != opaquePass && m.source.AlphaMode == scene.Mask {
		kernel.AlphaTest(&b.blocks, &b.colors, &m.source.AlphaCutoff, n)
	}
	transmits := m.source.Transmission != nil && of == blendPass
	if transmits && m.source.AlphaMode != scene.Blend {
		b.parameter(&b.colors[3], 1, nil, 0, n)
	}
	if key.recolored() {
		b.recolor(key, n)
	}
	if transmits {
		b.splitTransmission(m, need.maps, n)
	}
	if lit && m.hasLobes() {
		b.applyLobes(m, need.maps, &t.frame.lights, n)
	} else if lit {
		b.applyLights(m, need.maps, &t.frame.lights, n)
	}
	if lit && !key.recolored() && m.emits(need.maps) {
		kernel.AddEmission(&b.colors, b.sample(need.maps.emissive, n), &m.emissive, n)
	}
	if lit || t.frame.gain != 1 {
		kernel.ToneMap(&b.colors, t.frame.gain, n)
	}
	if transmits {
		kernel.AddTransmission(&b.colors, &b.lobes.through, &b.blocks, n)
	}
	if of != blendPass {
		kernel.WriteOpaque(&b.blocks, &b.colors, n)
	} else if t.lists.sorted {
		kernel.BlendOver(&b.blocks, &b.colors, n) // otherwise keepFragments takes the colours
	}
}

// recolor gives the first n samples the colour that the pose gives their instance. Holes and glass stay as they are.
func (b *batch) recolor(key *batchKey, n int) {
	with := kernel.LinearColor{Color: linearOf(key.color), Alpha: float32(key.color.A) / 255}
	if key.material.source.AlphaMode == scene.Blend {
		kernel.Recolor(&b.colors, &with, n)
	} else {
		kernel.BaseColor(&b.colors, &with, n)
	}
}

// applyLights turns the base colours of the first n samples into the light that they reflect.
func (b *batch) applyLights(m *material, maps *textureMaps, lights *frameLights, n int) {
	b.beginLighting(m, maps, n)
	if !lights.colored {
		b.light(m, maps, &lights.channels[0], n)
		kernel.ApplyLighting(&b.colors, &b.lighting, n)
		return
	}
	for channel := range lights.channels {
		b.light(m, maps, &lights.channels[channel], n)
		kernel.ApplyLightingToChannel(&b.colors[channel], &b.lighting, n)
	}
}

// beginLighting applies the normal map and the occlusion map to the first n samples.
func (b *batch) beginLighting(m *material, maps *textureMaps, n int) {
	b.applyNormalMap(b.normals(), maps.normal, m.source.NormalScale, n)
	if maps.occlusion != nil {
		kernel.ReadOcclusion(&b.open, &b.keyOverOpen, b.keyShare, b.sample(maps.occlusion, n), m.source.OcclusionStrength, n)
		b.keyShare = &b.keyOverOpen
	}
}

func (b *batch) applyNormalMap(normals *[3]kernel.Row, normalMap *sampler, scale float32, n int) {
	if normalMap != nil {
		kernel.ApplyNormalMap(normals, (*[6]kernel.Row)(b.sets[axisSet][:]), b.sample(normalMap, n), scale, n)
	}
}

// light sets the lighting of the first n samples.
func (b *batch) light(m *material, maps *textureMaps, lights *kernel.Lights, n int) {
	switch {
	case maps.metallicRoughness != nil:
		kernel.Normalize(b.normals(), n)
		kernel.LightMapped(&b.lighting, b.normals(), b.keyShare, b.sample(maps.metallicRoughness, n), lights, &m.metallicRoughness, n)
	case m.metallicRoughness.ReflectsEnvironment():
		kernel.Normalize(b.normals(), n)
		kernel.LightGlossy(&b.lighting, b.normals(), b.keyShare, lights, &m.metallicRoughness, n)
	default:
		kernel.LightMatte(&b.lighting, b.normals(), b.keyShare, lights, &m.metallicRoughness, n)
	}
	b.occlude(maps, n)
}

func (b *batch) occlude(maps *textureMaps, n int) {
	if maps.occlusion != nil {
		kernel.DimLighting(&b.lighting, &b.open, n)
	}
}

// sample returns the filtered texels of the first n samples, or white ones if s is nil.
func (b *batch) sample(s *sampler, n int) *kernel.Words {
	b.filter(&b.texels, s, n)
	if s == nil {
		return &b.texels
	}
	for _, c := range s.channels {
		b.filter(&b.channel, c.sampler, n)
		texels, mask := b.texels[:n], uint32(0xff)<<c.shift
		for i, texel := range b.channel[:n] {
			texels[i] = texels[i]&^mask | texel&mask
		}
	}
	return &b.texels
}

// filter is sample for a sampler's own texture.
func (b *batch) filter(out *kernel.Words, s *sampler, n int) {
	if s == nil || s.texture == nil {
		grow.Fill(out[:n], math.MaxUint32)
		return
	}
	uv, levels := (*[3]kernel.Row)(b.sets[s.uvSet][uvLanes:]), &s.texture.levels
	area := float32(levels.Width) * float32(levels.Height) * s.stretch
	if s.transform != nil {
		kernel.TransformUVs(&b.transformed, uv, b.inverseW(), s.transform, area, n)
		uv = &b.transformed
	}
	if b.footprints[s.uvSet]*area < b.magnified {
		kernel.MagnifiedTaps(&b.taps, uv, b.inverseW(), levels, n)
	} else {
		kernel.TextureTaps(&b.taps, uv, b.inverseW(), &b.dither, levels, area, n)
	}
	kernel.Filter(out, s.texture.texels, &b.taps, n)
}
