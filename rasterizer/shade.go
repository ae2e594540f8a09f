package rasterizer

import (
	"math"

	"example.com/termrast/internal/pixel"
	"example.com/termrast/rasterizer/internal/kernel"
)

// batch holds samples of one look while they pass from kernel to kernel.
type batch struct {
	blocks   kernel.Blocks
	sets     [sets][kernel.Lanes]kernel.Row
	lighting kernel.Lighting
	colors   kernel.Colors
	warped   [3]kernel.Row
	taps     kernel.Taps
	texels   kernel.Words
	dither   kernel.Words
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
func (t *tile) shadeBatch(l *look, blocks int, of pass) {
	b, f, n := &t.batch, t.frame, blocks*kernel.Lanes
	need := f.needsOf(l)
	for set := range sets {
		if need.uses(set) {
			kernel.Interpolate(&b.sets[set], t.records.sets[set], &b.blocks, need.planes(set), blocks)
		}
	}
	switch {
	case need.wires:
		b.drawWires(f, n)
	case f.opt.Shading == Normals:
		toWorld := basis(scaling(f.scale).Mul(f.view.Inverse()))
		kernel.PaintNormals(&b.blocks, b.normals(), &toWorld, n)
	default:
		b.paint(l, &need, of, n)
	}
}

func (b *batch) paint(l *look, need *needs, of pass, n int) {
	base, glows := need.maps.base, l.emissive != kernel.Vec{}
	if need.maps.emissive == nil && l.maps.emissive != nil {
		glows = false // without its map, all of the surface would
	}
	if need.lit {
		b.light(l, need.maps, n)
	}
	if need.lit && !need.colors && !glows && of == solidPass {
		if base == nil {
			kernel.PaintPlain(&b.blocks, &b.lighting, &l.base, n)
		} else {
			kernel.PaintTextured(&b.blocks, &b.lighting, b.sample(base, n), &l.base, n)
		}
		return
	}

	kernel.Dye(&b.colors, &l.base, n)
	if base != nil {
		kernel.Tint(&b.colors, b.sample(base, n), n)
	}
	if need.colors {
		kernel.TintByVertex(&b.colors, (*kernel.Colors)(b.sets[extraSet][:]), b.inverseW(), n)
	}
	if need.lit {
		kernel.Reflect(&b.colors, &b.lighting, n)
		if glows {
			kernel.Glow(&b.colors, b.sample(need.maps.emissive, n), &l.emissive, n)
		}
	}
	if of == maskPass {
		kernel.DropFaint(&b.blocks, &b.colors, &l.material.AlphaCutoff, n)
	}
	if of == blendPass {
		kernel.Over(&b.blocks, &b.colors, n)
	} else {
		kernel.Paint(&b.blocks, &b.colors, n)
	}
}

func (b *batch) light(l *look, m *maps, n int) {
	if m.normal != nil {
		kernel.Bump(b.normals(), (*[6]kernel.Row)(b.sets[axisSet][:]), b.sample(m.normal, n), &l.material.NormalScale, n)
	}
	kernel.Normalize(b.normals(), n)
	switch {
	case m.finish != nil:
		kernel.LightMapped(&b.lighting, b.normals(), b.sample(m.finish, n), &studio, &l.finish, n)
	case l.finish.ShowsRoom():
		kernel.LightGlossy(&b.lighting, b.normals(), &studio, &l.finish, n)
	default:
		kernel.LightMatte(&b.lighting, b.normals(), &studio, &l.finish, n)
	}
	if m.occlusion != nil {
		kernel.Occlude(&b.lighting, b.sample(m.occlusion, n), &l.material.OcclusionStrength, n)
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
	if s.warp != nil {
		kernel.Rewrap(&b.warped, uv, b.inverseW(), s.warp, &levels, n)
		uv = &b.warped
	}
	kernel.Locate(&b.taps, uv, b.inverseW(), &b.dither, &levels, n)
	kernel.Filter(&b.texels, s.texture.texels, &b.taps, n)
	return &b.texels
}

func (b *batch) drawWires(f *frame, n int) {
	pen := kernel.Pen{Ink: pixel.Solid(f.ink), Key: studio.Key.Toward, HalfWidth: float32(f.lineWidth / 2), Shade: 1}
	if f.opt.LightBackdrop {
		pen.Shade = -1
	}
	kernel.Wire(&b.blocks, b.normals(), (*[4]kernel.Row)(b.sets[mainSet][uvLanes:]), &pen, n)
}
