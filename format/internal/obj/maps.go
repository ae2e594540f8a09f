package obj

import (
	"image"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/scene"
)

// normalKeywords may name a normal map. A bump map counts if it is one, as Blender's are.
var normalKeywords = [...]string{"norm", "map_kn", "map_bump", "bump"}

// addMaps starts to decode a material's pictures, and settles later what depends on their pixels.
func (l *library) addMaps(m *scene.Material, d *definition, hasUVs bool) {
	m.BaseColorMap, m.EmissiveMap, m.OpacityMap = l.newMap(d, "map_kd", nil), l.newMap(d, "map_ke", nil), l.newMap(d, "map_d", nil)
	m.RoughnessMap, m.MetallicMap = l.newMap(d, "map_pr", nil), l.newMap(d, "map_pm", nil)
	for i := 0; i < len(normalKeywords) && m.NormalMap == nil; i++ {
		m.NormalMap = l.newMap(d, normalKeywords[i], isNormalMap)
	}
	if m.EmissiveMap != nil && m.Emissive == [3]float32{} {
		m.Emissive = [3]float32{1, 1, 1}
	}
	if !hasUVs {
		return
	}
	untextured := m.BaseColor
	if m.BaseColorMap != nil && m.BaseColorMap.Texture != nil && !d.tintsTexture() {
		m.BaseColor = [4]float32{1, 1, 1, m.BaseColor[3]}
	}
	l.src.WhenDecoded(func() {
		if l.src.Decoded(m.BaseColorMap) == nil {
			m.BaseColor = untextured
		}
		// These two replace their factors.
		if l.src.Decoded(m.RoughnessMap) != nil {
			m.Roughness = 1
		}
		if l.src.Decoded(m.MetallicMap) != nil {
			m.Metallic = 1
		}
		l.settleNormalMap(m, d)
		l.settleOpacityMap(m)
	})
}

// newMap returns the map of a statement, or nil if there is no such statement. Its texture is nil if the picture is missing.
// wanted is as in [source.Source.TextureIf].
func (l *library) newMap(d *definition, keyword string, wanted func(*image.NRGBA) bool) *scene.Map {
	statement, ok := d.maps[keyword]
	if !ok {
		return nil
	}
	m := &scene.Map{Texture: l.src.TextureIf(d.dir, statement.file, wanted)}
	if statement.clamp {
		m.WrapU, m.WrapV = scene.Clamp, scene.Clamp
	}
	if s, o := statement.scale, statement.offset; s != [2]float64{1, 1} || o != [2]float64{} {
		// The file's v runs upwards and the scene's downwards.
		m.Transform = &[2][3]float32{{float32(s[0]), 0, float32(o[0])}, {0, float32(s[1]), float32(1 - s[1] - o[1])}}
	}
	return m
}

// settleNormalMap leaves out height maps.
func (l *library) settleNormalMap(m *scene.Material, d *definition) {
	m.NormalMap = nil
	for _, keyword := range normalKeywords {
		if found := l.src.Decoded(l.newMap(d, keyword, isNormalMap)); found != nil && isNormalMap(found.Texture.Image) {
			m.NormalMap, m.NormalScale = found, float32(d.maps[keyword].strength)
			return
		}
	}
}

// isNormalMap reports whether a picture is on average the lilac of a normal that points straight out.
func isNormalMap(picture *image.NRGBA) bool {
	const side = 16
	var r, g, b int
	for i := range side * side {
		c := source.Stretched(picture, i%side, i/side, image.Pt(side, side))
		r, g, b = r+int(c.R), g+int(c.G), b+int(c.B)
	}
	return 4*b > 5*max(r, g) && 2*min(r, g) > max(r, g)
}

// settleOpacityMap takes a map_d that names the colour map to mean its alpha alone, and never its brightness.
func (l *library) settleOpacityMap(m *scene.Material) {
	mask, base := l.src.Decoded(m.OpacityMap), m.BaseColorMap
	if mask == nil {
		return
	}
	isBase := base != nil && base.Texture == mask.Texture
	if isBase && !l.hasAlpha(mask.Texture) {
		m.OpacityMap = nil
		return
	}
	m.AlphaMode = scene.Blend
	if isBase && base.SameLayout(mask) {
		m.OpacityMap = nil
	}
}

func (l *library) hasAlpha(texture *scene.Texture) bool {
	has, known := l.translucent[texture]
	if !known {
		has = !texture.Image.Opaque()
		l.translucent[texture] = has
	}
	return has
}
