package rasterizer

import (
	"math"

	"example.com/termrast/rasterizer/internal/kernel"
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
	// vertexAlpha is whether any mesh with this look has a vertex whose alpha is below 1.
	vertexAlpha bool
}

// textureMaps holds a look's samplers. Those that it lacks are nil.
type textureMaps struct {
	base, metallicRoughness, normal, occlusion, emissive *sampler
	// reads says which sets of texture coordinates they need.
	reads [2]bool
}

// sampler reads a texture as a scene.Map says.
type sampler struct {
	texture *texture
	uvSet   int
	// transform is nil where the texture simply repeats.
	transform *kernel.UVTransform
	// stretch is the area of texture that the warp maps to a unit of the mesh's.
	stretch float32
}

// materialCache makes each look and each texture once.
type materialCache struct {
	materials map[materialKey]*material
	byKey     map[textureKey]*texture
	// copies lists the textures made of each source, as sRGB or not.
	copies   map[textureKey][]*texture
	textures []*texture
}

type materialKey struct {
	material *scene.Material
	colored  bool
}

// defaultMaterial is a cool clay, dark enough for a light background and light enough for a dark one.
func defaultMaterial(colored bool) *scene.Material {
	m := scene.NewMaterial()
	if m.Roughness = 0.6; !colored {
		m.BaseColor, m.Roughness = [4]float32{0.54, 0.58, 0.64, 1}, 0.42
	}
	return m
}

func (w *materialCache) materialOf(mesh *scene.Mesh) *material {
	if w.materials == nil {
		w.materials, w.byKey, w.copies = map[materialKey]*material{}, map[textureKey]*texture{}, map[textureKey][]*texture{}
	}
	key := materialKey{mesh.Material, len(mesh.Colors) > 0}
	if w.materials[key] == nil {
		w.materials[key] = w.newMaterial(key)
	}
	l := w.materials[key]
	for i := 0; l.source.AlphaMode != scene.Opaque && !l.vertexAlpha && i < len(mesh.Colors); i++ {
		l.vertexAlpha = mesh.Colors[i].A < 255
	}
	return l
}

func (w *materialCache) newMaterial(key materialKey) *material {
	m := key.material
	if m == nil {
		m = defaultMaterial(key.colored)
	}
	l := &material{
		index: len(w.materials), source: m, plain: key.material == nil, colored: key.colored, unlit: m.Unlit,
		base:              kernel.LinearColor{Color: kernel.Vec{X: m.BaseColor[0], Y: m.BaseColor[1], Z: m.BaseColor[2]}, Alpha: m.BaseColor[3]},
		metallicRoughness: kernel.MetallicRoughness{Metallic: m.Metallic, Roughness: m.Roughness},
		emissive:          kernel.Vec{X: m.Emissive[0], Y: m.Emissive[1], Z: m.Emissive[2]},
		maps: textureMaps{
			base: w.samplerOf(m.BaseColorMap, baseKey(m)), emissive: w.samplerOf(m.EmissiveMap, textureKey{srgb: true}),
			metallicRoughness: w.samplerOf(m.MetallicRoughnessMap, textureKey{}), normal: w.samplerOf(m.NormalMap, textureKey{}),
			occlusion: w.samplerOf(m.OcclusionMap, textureKey{}),
		},
	}
	for _, source := range m.Maps() {
		if source != nil {
			l.maps.reads[source.UVSet] = true
		}
	}
	return l
}

// transparent reports whether anything can show through the look.
func (l *material) transparent() bool {
	solid := float32(1)
	switch l.source.AlphaMode {
	case scene.Opaque:
		return false
	case scene.Mask:
		solid = l.source.AlphaCutoff
	case scene.Blend:
	}
	return l.base.Alpha < solid || l.vertexAlpha || l.maps.base != nil && l.maps.base.texture.translucent.Load()
}

// emits reports whether the material gives light when it is drawn with these of its maps.
// Without its emissive map it does not, since all of the surface would.
func (l *material) emits(maps *textureMaps) bool {
	return l.emissive != kernel.Vec{} && maps.emissive == l.maps.emissive
}

// baseKey says how a material reads its base colour map.
func baseKey(m *scene.Material) textureKey {
	key := textureKey{srgb: true, cutout: m.AlphaMode != scene.Opaque}
	if m.AlphaMode == scene.Mask && m.AlphaCutoff > 0 && m.AlphaCutoff <= m.BaseColor[3] {
		key.cutoff = uint8(math.Ceil(float64(m.AlphaCutoff/m.BaseColor[3]) * 255))
	}
	return key
}

// samplerOf completes the key from the map.
func (w *materialCache) samplerOf(m *scene.Map, key textureKey) *sampler {
	if m == nil {
		return nil
	}
	key.source, key.repeatU, key.repeatV = m.Texture, m.WrapU == scene.Repeat, m.WrapV == scene.Repeat
	if w.byKey[key] == nil {
		w.byKey[key] = w.newTexture(key)
	}
	s := &sampler{texture: w.byKey[key], uvSet: m.UVSet, stretch: 1}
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
func (w *materialCache) newTexture(key textureKey) *texture {
	kind := textureKey{source: key.source, srgb: key.srgb}
	if len(w.copies[kind]) == 2 {
		return w.copies[kind][0]
	}
	t := &texture{textureKey: key}
	w.copies[kind], w.textures = append(w.copies[kind], t), append(w.textures, t)
	return t
}

func uvAxis(row [3]float32, wrap scene.Wrap, texels int) kernel.UVAxis {
	axis := kernel.UVAxis{From: kernel.Vec{X: row[0], Y: row[1], Z: row[2]}, Low: -math.MaxFloat32, High: math.MaxFloat32, Texels: float32(texels)}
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
