package rasterizer

import (
	"cmp"
	"math"
	"slices"

	"example.com/termrast/internal/kernel"
	"example.com/termrast/scene"
)

// material is a material as the kernels take it, for meshes with or without vertex colours.
type material struct {
	index             int
	source            *scene.Material
	base              kernel.LinearColor
	metallicRoughness kernel.MetallicRoughness
	emissive          kernel.Vec
	// plain is set where the file gave no material.
	plain, colored, unlit bool
	maps                  textureMaps
	// vertexAlpha is whether any mesh with this material has a vertex whose alpha is below 1.
	vertexAlpha bool
}

// textureMaps holds a material's samplers. Those that it lacks are nil.
type textureMaps struct {
	base, metallicRoughness, normal, occlusion, emissive *sampler
	lobes                                                lobeMaps
	// reads says which sets of texture coordinates they need.
	reads [2]bool
}

// tangentSpace returns the first normal map, or nil.
func (m *textureMaps) tangentSpace() *sampler { return cmp.Or(m.normal, m.lobes.coatNormal) }

// sampler reads a texture as a scene.Map says.
type sampler struct {
	texture *texture
	uvSet   int
	// transform is nil where the texture simply repeats.
	transform *kernel.UVTransform
	// stretch is the area of texture that the transform maps to a unit of the mesh's.
	stretch float32
	// channels replace those of the texture, which may then be nil for white.
	channels []channel
}

// channel is one byte of a sampler's texels.
type channel struct {
	*sampler
	shift uint32
}

// with gives s one channel of another sampler. Either may be nil.
func (s *sampler) with(other *sampler, shift uint32) *sampler {
	if other != nil {
		s = cmp.Or(s, new(sampler))
		s.channels = append(s.channels, channel{other, shift})
	}
	return s
}

// translucent reports whether the alpha of a base colour's sampler is below 1 anywhere.
func (s *sampler) translucent() bool {
	if len(s.channels) > 0 {
		return s.channels[0].translucent()
	}
	return s.texture.translucent.Load()
}

// materialCache makes each material and each texture once.
type materialCache struct {
	materials map[materialKey]*material
	byKey     map[textureKey]*texture
	// copies lists the textures made of each source and mask, as sRGB or not. masks lists those of each base colour's source.
	copies   map[textureKey][]*texture
	masks    map[*scene.Texture][]*scene.Texture
	textures []*texture
}

type materialKey struct {
	material *scene.Material
	colored  bool
}

// defaultMaterial is a cool clay, dark enough for a light background and light enough for a dark one.
func defaultMaterial(colored bool) *scene.Material {
	m := scene.NewMaterial()
	m.Roughness = 0.6
	if !colored {
		m.BaseColor, m.Roughness = [4]float32{0.54, 0.58, 0.64, 1}, 0.42
	}
	return m
}

func (c *materialCache) materialOf(mesh *scene.Mesh) *material {
	if c.materials == nil {
		c.materials, c.byKey, c.copies = map[materialKey]*material{}, map[textureKey]*texture{}, map[textureKey][]*texture{}
		c.masks = map[*scene.Texture][]*scene.Texture{}
	}
	key := materialKey{mesh.Material, len(mesh.Colors) > 0}
	if c.materials[key] == nil {
		c.materials[key] = c.newMaterial(key)
	}
	mat := c.materials[key]
	for i := 0; mat.source.AlphaMode != scene.Opaque && !mat.vertexAlpha && i < len(mesh.Colors); i++ {
		mat.vertexAlpha = mesh.Colors[i].A < 255
	}
	return mat
}

func (c *materialCache) newMaterial(key materialKey) *material {
	m := key.material
	if m == nil {
		m = defaultMaterial(key.colored)
	}
	base := m.BaseColor
	mat := &material{
		index: len(c.materials), source: m, plain: key.material == nil, colored: key.colored, unlit: m.Unlit,
		base:              kernel.LinearColor{Color: kernel.Vec{X: base[0], Y: base[1], Z: base[2]}, Alpha: base[3]},
		metallicRoughness: kernel.MetallicRoughness{Metallic: m.Metallic, Roughness: m.Roughness},
		emissive:          kernel.Vec{X: m.Emissive[0], Y: m.Emissive[1], Z: m.Emissive[2]},
		maps: textureMaps{
			base: c.baseSamplerOf(m), emissive: c.samplerOf(m.EmissiveMap, textureKey{srgb: true}),
			metallicRoughness: c.surfaceSamplerOf(m), normal: c.samplerOf(m.NormalMap, textureKey{}),
			occlusion: c.samplerOf(m.OcclusionMap, textureKey{}), lobes: c.lobeMapsOf(m),
		},
	}
	for _, source := range m.Maps() {
		if source != nil {
			mat.maps.reads[source.UVSet] = true
		}
	}
	return mat
}

// transparent reports whether anything can show through the material.
func (mat *material) transparent() bool {
	solid := float32(1)
	switch {
	case mat.source.Transmission != nil:
		return true
	case mat.source.AlphaMode == scene.Opaque:
		return false
	case mat.source.AlphaMode == scene.Mask:
		solid = mat.source.AlphaCutoff
	}
	return mat.base.Alpha < solid || mat.vertexAlpha || mat.maps.base != nil && mat.maps.base.translucent()
}

// emits reports whether the material gives light when it is drawn with these of its maps.
// Without its emissive map it does not, since all of the surface would.
func (mat *material) emits(maps *textureMaps) bool {
	return mat.emissive != kernel.Vec{} && maps.emissive == mat.maps.emissive
}

// baseSamplerOf reads a material's base colour and its alpha.
func (c *materialCache) baseSamplerOf(m *scene.Material) *sampler {
	var cutoff uint8
	if m.AlphaMode == scene.Mask && m.AlphaCutoff > 0 && m.AlphaCutoff <= m.BaseColor[3] {
		cutoff = uint8(math.Ceil(float64(m.AlphaCutoff/m.BaseColor[3]) * 255))
	}
	base, opacity := m.BaseColorMap, m.OpacityMap
	key := textureKey{srgb: true, cutout: m.AlphaMode != scene.Opaque, cutoff: cutoff}
	if opacity == nil {
		return c.samplerOf(base, key)
	}
	// Without the mask, the colours that it hides would bleed into the mipmaps.
	if key.cutout && base != nil && base.SameLayout(opacity) && c.admitsMask(base.Texture, opacity.Texture) {
		key.mask = opacity.Texture
	}
	if key.mask != nil && base.Nearest == opacity.Nearest && base.Texture.Image.Rect.Size() == key.mask.Image.Rect.Size() {
		return c.samplerOf(base, key)
	}
	key.cutout, key.cutoff = key.mask != nil, 0
	return c.samplerOf(base, key).with(c.samplerOf(opacity, textureKey{mask: opacity.Texture, cutoff: cutoff}), alphaShift)
}

// admitsMask reports whether a picture may be copied with a mask. Only a few may, so that materials cannot multiply its memory.
func (c *materialCache) admitsMask(source, mask *scene.Texture) bool {
	const most = 4
	if len(c.masks[source]) < most && !slices.Contains(c.masks[source], mask) {
		c.masks[source] = append(c.masks[source], mask)
	}
	return slices.Contains(c.masks[source], mask)
}

// surfaceSamplerOf reads a material's roughness and metalness.
func (c *materialCache) surfaceSamplerOf(m *scene.Material) *sampler {
	linear := func(source *scene.Map) *sampler { return c.samplerOf(source, textureKey{}) }
	return linear(m.MetallicRoughnessMap).with(linear(m.RoughnessMap), greenShift).with(linear(m.MetallicMap), blueShift)
}

// samplerOf completes the key from the map.
func (c *materialCache) samplerOf(m *scene.Map, key textureKey) *sampler {
	if m == nil {
		return nil
	}
	key.source, key.repeatU, key.repeatV = m.Texture, m.WrapU == scene.Repeat, m.WrapV == scene.Repeat
	if c.byKey[key] == nil {
		c.byKey[key] = c.newTexture(key)
	}
	s := &sampler{texture: c.byKey[key], uvSet: m.UVSet, stretch: 1}
	if key.repeatU && key.repeatV && !m.Nearest && m.Transform == nil {
		return s
	}
	rows, size := [2][3]float32{{1, 0, 0}, {0, 1, 0}}, m.Texture.Image.Rect.Size()
	if m.Transform != nil {
		rows = *m.Transform
	}
	s.transform = &kernel.UVTransform{U: uvAxis(rows[0], m.WrapU, size.X), V: uvAxis(rows[1], m.WrapV, size.Y)}
	s.stretch = float32(math.Abs(float64(rows[0][0]*rows[1][1] - rows[0][1]*rows[1][0])))
	if m.Nearest {
		s.transform.Nearest = 1
	}
	return s
}

// newTexture makes at most two copies of a picture in one colour space, so that materials cannot multiply
// its memory. Further ways to read it take the first, which differs only in its borders and its mipmaps' alpha.
func (c *materialCache) newTexture(key textureKey) *texture {
	kind := textureKey{source: key.source, mask: key.mask, srgb: key.srgb}
	if len(c.copies[kind]) == 2 {
		return c.copies[kind][0]
	}
	t := &texture{textureKey: key}
	c.copies[kind], c.textures = append(c.copies[kind], t), append(c.textures, t)
	return t
}

func uvAxis(row [3]float32, wrap scene.Wrap, texels int) kernel.UVAxis {
	axis := kernel.UVAxis{From: kernel.Vec{X: row[0], Y: row[1], Z: row[2]}, Texels: float32(texels)}
	axis.Low, axis.High = -math.MaxFloat32, math.MaxFloat32
	if wrap != scene.Repeat {
		// Stopping at the centres of the outer texels keeps rounding from wrapping around.
		axis.Low = 0.5 / axis.Texels
		axis.High = 1 - axis.Low
	}
	if wrap == scene.Mirror {
		axis.Mirror = 1
	}
	return axis
}
