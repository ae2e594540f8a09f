package rasterizer

import (
	"math"

	"example.com/termrast/rasterizer/internal/kernel"
	"example.com/termrast/scene"
)

// look is a material as the kernels take it, for meshes with or without vertex colours.
type look struct {
	index    int
	material *scene.Material
	base     kernel.Pigment
	finish   kernel.Finish
	emissive kernel.Vec
	// plain is set where the file gave no material.
	plain, colored, unlit bool
	maps                  maps
	// fadingColors is whether any mesh with this look has a vertex whose alpha is below 1.
	fadingColors bool
}

// maps holds a look's samplers. Those that it lacks are nil.
type maps struct {
	base, finish, normal, occlusion, emissive *sampler
	// reads says which sets of texture coordinates they need.
	reads [2]bool
}

// sampler reads a texture as a scene.Map says.
type sampler struct {
	texture *texture
	uvSet   int
	// warp is nil where the texture simply repeats.
	warp *kernel.Warp
	// stretch is the area of texture that the warp maps to a unit of the mesh's.
	stretch float32
}

// wardrobe makes each look and each texture once.
type wardrobe struct {
	looks map[lookKey]*look
	byKey map[textureKey]*texture
	// copies lists the textures made of each source, as sRGB or not.
	copies   map[textureKey][]*texture
	textures []*texture
}

type lookKey struct {
	material *scene.Material
	colored  bool
}

// neutral is a cool clay, dark enough for a light background and light enough for a dark one.
func neutral(colored bool) *scene.Material {
	m := scene.NewMaterial()
	if m.Roughness = 0.6; !colored {
		m.BaseColor, m.Roughness = [4]float32{0.54, 0.58, 0.64, 1}, 0.42
	}
	return m
}

func (w *wardrobe) lookOf(mesh *scene.Mesh) *look {
	if w.looks == nil {
		w.looks, w.byKey, w.copies = map[lookKey]*look{}, map[textureKey]*texture{}, map[textureKey][]*texture{}
	}
	key := lookKey{mesh.Material, len(mesh.Colors) > 0}
	if w.looks[key] == nil {
		w.looks[key] = w.newLook(key)
	}
	l := w.looks[key]
	for i := 0; l.material.AlphaMode != scene.Opaque && !l.fadingColors && i < len(mesh.Colors); i++ {
		l.fadingColors = mesh.Colors[i].A < 255
	}
	return l
}

func (w *wardrobe) newLook(key lookKey) *look {
	m := key.material
	if m == nil {
		m = neutral(key.colored)
	}
	l := &look{
		index: len(w.looks), material: m, plain: key.material == nil, colored: key.colored, unlit: m.Unlit,
		base:     kernel.Pigment{Color: kernel.Vec{X: m.BaseColor[0], Y: m.BaseColor[1], Z: m.BaseColor[2]}, Alpha: m.BaseColor[3]},
		finish:   kernel.Finish{Metallic: m.Metallic, Roughness: m.Roughness},
		emissive: kernel.Vec{X: m.Emissive[0], Y: m.Emissive[1], Z: m.Emissive[2]},
		maps: maps{
			base: w.samplerOf(m.BaseColorMap, baseKey(m)), emissive: w.samplerOf(m.EmissiveMap, textureKey{srgb: true}),
			finish: w.samplerOf(m.MetallicRoughnessMap, textureKey{}), normal: w.samplerOf(m.NormalMap, textureKey{}),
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

// seeThrough reports whether anything can show through the look.
func (l *look) seeThrough() bool {
	solid := float32(1)
	switch l.material.AlphaMode {
	case scene.Opaque:
		return false
	case scene.Mask:
		solid = l.material.AlphaCutoff
	case scene.Blend:
	}
	return l.base.Alpha < solid || l.fadingColors || l.maps.base != nil && l.maps.base.texture.translucent.Load()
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
func (w *wardrobe) samplerOf(m *scene.Map, key textureKey) *sampler {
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
	s.warp = &kernel.Warp{U: warpAxis(rows[0], m.WrapU, size.X), V: warpAxis(rows[1], m.WrapV, size.Y)}
	s.stretch = float32(math.Abs(float64(rows[0][0]*rows[1][1] - rows[0][1]*rows[1][0])))
	if m.Nearest {
		s.warp.Nearest = 1
	}
	return s
}

// newTexture makes at most two copies of a picture in one colour space, so that materials cannot multiply
// its memory. Further ways to read it take the first, which differs only in its borders and its mipmaps' alpha.
func (w *wardrobe) newTexture(key textureKey) *texture {
	kind := textureKey{source: key.source, srgb: key.srgb}
	if len(w.copies[kind]) == 2 {
		return w.copies[kind][0]
	}
	t := &texture{textureKey: key}
	w.copies[kind], w.textures = append(w.copies[kind], t), append(w.textures, t)
	return t
}

func warpAxis(row [3]float32, wrap scene.Wrap, texels int) kernel.WarpAxis {
	axis := kernel.WarpAxis{From: kernel.Vec{X: row[0], Y: row[1], Z: row[2]}, Low: -math.MaxFloat32, High: math.MaxFloat32, Texels: float32(texels)}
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
