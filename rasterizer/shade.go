package rasterizer

import (
	"math"

	"example.com/termrast/internal/pixel"
	"example.com/termrast/rasterizer/internal/kernel"
)

// batch holds samples of one look while they pass from kernel to kernel.
type batch struct {
	blocks      kernel.Blocks
	sets        [sets][kernel.Lanes]kernel.Row
	lighting    kernel.Lighting
	colors      kernel.Colors
	transformed [3]kernel.Row
	taps        kernel.Taps
	texels      kernel.Words
	dither      kernel.Words
}

// ditherFor spreads the samples across a pixel over neighbouring mipmaps, so that their mean blends the two.
func (b *batch) ditherFor(samples int) {
	for i := range b.dither {
		b.dither[i] = uint32((2*(i%kernel.Lanes%samples) + 1 - samples) << 23 / samples)
	}
}

func (b *batch) normals() *[3]kernel.Row { return (*[3]kernel.Row)(b.sets[mainSet][:]) }
func (b *batch) inverseW() *kernel.Row   { return &b.sets[mainSet][inverseW] }

// shadeBatch colours the batch's blocks. Each feature is a kernel that only looks that have it run.
func (t *tile) shadeBatch(l *material, blocks int, of pass) {
	b, f, n := &t.batch, t.frame, blocks*kernel.Lanes
	need := f.attributesOf(l)
	for set := range sets {
		if need.uses(set) {
			kernel.Interpolate(&b.sets[set], t.planes.sets[set], &b.blocks, need.planes(set), blocks)
		}
	}
	switch {
	case need.wires:
		b.drawWires(f, n)
	case f.opt.Shading == Normals:
		toWorld := basis(scaling(f.scale).Mul(f.view.Inverse()))
		kernel.ShadeNormals(&b.blocks, b.normals(), &toWorld, n)
	default:
		b.shadeMaterial(l, &need, of, n)
	}
}

func (b *batch) shadeMaterial(l *material, need *attributeSet, of pass, n int) {
	base, glows := need.maps.base, l.emissive != kernel.Vec{}
	if need.maps.emissive == nil && l.maps.emissive != nil {
		glows = false // without its map, all of the surface would
	}
	if need.lit {
		b.light(l, need.maps, n)
	}
	if need.lit && !need.colors && !glows && of == opaquePass {
		if base == nil {
			kernel.ShadePlain(&b.blocks, &b.lighting, &l.base, n)
		} else {
			kernel.ShadeTextured(&b.blocks, &b.lighting, b.sample(base, n), &l.base, n)
		}
		return
	}

	kernel.BaseColor(&b.colors, &l.base, n)
	if base != nil {
		kernel.MultiplyTexels(&b.colors, b.sample(base, n), n)
	}
	if need.colors {
		kernel.MultiplyVertexColors(&b.colors, (*kernel.Colors)(b.sets[extraSet][:]), b.inverseW(), n)
	}
	if need.lit {
		kernel.ApplyLighting(&b.colors, &b.lighting, n)
		if glows {
			kernel.AddEmission(&b.colors, b.sample(need.maps.emissive, n), &l.emissive, n)
		}
	}
	if of == maskPass {
		kernel.AlphaTest(&b.blocks, &b.colors, &l.source.AlphaCutoff, n)
	}
	if of == blendPass {
		kernel.BlendOver(&b.blocks, &b.colors, n)
	} else {
		kernel.WriteOpaque(&b.blocks, &b.colors, n)
	}
}

func (b *batch) light(l *material, m *textureMaps, n int) {
	if m.normal != nil {
		kernel.ApplyNormalMap(b.normals(), (*[6]kernel.Row)(b.sets[axisSet][:]), b.sample(m.normal, n), &l.source.NormalScale, n)
	}
	kernel.Normalize(b.normals(), n)
	switch {
	case m.metallicRoughness != nil:
		kernel.LightMapped(&b.lighting, b.normals(), b.sample(m.metallicRoughness, n), &defaultLights, &l.metallicRoughness, n)
	case l.metallicRoughness.ReflectsEnvironment():
		kernel.LightGlossy(&b.lighting, b.normals(), &defaultLights, &l.metallicRoughness, n)
	default:
		kernel.LightMatte(&b.lighting, b.normals(), &defaultLights, &l.metallicRoughness, n)
	}
	if m.occlusion != nil {
		kernel.ApplyOcclusionMap(&b.lighting, b.sample(m.occlusion, n), &l.source.OcclusionStrength, n)
	}
}

// sample returns the filtered texels of the first n samples, or white ones if s is nil.
func (b *batch) sample(s *sampler, n int) *kernel.Words {
	if s == nil {
		pixel.Fill(b.texels[:n], math.MaxUint32)
		return &b.texels
	}
	uv, levels := (*[3]kernel.Row)(b.sets[s.uvSet][uvLanes:]), s.texture.levels
	levels.Area = float32(levels.Width[0]) * float32(levels.Height[0]) * s.stretch
	if s.transform != nil {
		kernel.TransformUVs(&b.transformed, uv, b.inverseW(), s.transform, &levels, n)
		uv = &b.transformed
	}
	kernel.TextureTaps(&b.taps, uv, b.inverseW(), &b.dither, &levels, n)
	kernel.Filter(&b.texels, s.texture.texels, &b.taps, n)
	return &b.texels
}

func (b *batch) drawWires(f *frame, n int) {
	pen := kernel.WireStyle{Ink: pixel.Solid(f.ink), Key: defaultLights.Key.Direction, HalfWidth: float32(f.lineWidth / 2), Shade: 1}
	if f.opt.LightBackdrop {
		pen.Shade = -1
	}
	kernel.Wireframe(&b.blocks, b.normals(), (*[4]kernel.Row)(b.sets[mainSet][uvLanes:]), &pen, n)
}
