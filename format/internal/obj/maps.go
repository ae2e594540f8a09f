package obj

import (
	"cmp"
	"image"
	"image/color"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/scene"
)

// picture is newMap for a map whose pixels are needed now.
func (l *library) picture(d *definition, keyword string) *scene.Map {
	return l.src.Decoded(l.newMap(d, keyword))
}

// addNormalMap takes a bump map too if it is a normal map, as Blender's are. Height maps are left out.
func (l *library) addNormalMap(m *scene.Material, d *definition) {
	for _, keyword := range [...]string{"norm", "map_kn", "map_bump", "bump"} {
		if found := l.picture(d, keyword); found != nil && isNormalMap(found.Texture.Image) {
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

// addOpacityMap puts map_d into the alpha of the base colour: its own alpha if it has any, or else its brightness.
func (l *library) addOpacityMap(m *scene.Material, d *definition) {
	mask := l.picture(d, "map_d")
	if mask == nil {
		return
	}
	base, hasAlpha := l.src.Decoded(m.BaseColorMap), l.hasAlpha(mask.Texture)
	if base != nil && base.Texture == mask.Texture {
		if hasAlpha {
			m.AlphaMode = scene.Blend
		}
		return
	}
	joined := l.join(opacityPair, base, mask, func(c, mask color.NRGBA) color.NRGBA {
		c.A = mask.G
		if hasAlpha {
			c.A = mask.A
		}
		return c
	})
	if joined != nil {
		m.BaseColorMap, m.AlphaMode = joined, scene.Blend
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

// addSurfaceMaps packs map_Pr and map_Pm into one picture. Each replaces its factor.
func (l *library) addSurfaceMaps(m *scene.Material, d *definition) {
	rough, metal := l.picture(d, "map_pr"), l.picture(d, "map_pm")
	if rough == nil && metal == nil {
		return
	}
	m.MetallicRoughnessMap = l.join(surfacePair, rough, metal, func(rough, metal color.NRGBA) color.NRGBA {
		return color.NRGBA{255, rough.G, metal.B, 255}
	})
	if m.MetallicRoughnessMap != nil && rough != nil {
		m.Roughness = 1
	}
	if m.MetallicRoughnessMap != nil && metal != nil {
		m.Metallic = 1
	}
}

// pair names a texture made of two others.
type pair struct {
	purpose  purpose
	textures [2]*scene.Texture
}

type purpose uint8

const (
	opacityPair purpose = iota
	surfacePair
)

// join is [source.Source.JoinMaps], which it calls once for each pair of textures.
func (l *library) join(why purpose, first, second *scene.Map, mix func(first, second color.NRGBA) color.NRGBA) *scene.Map {
	key := pair{purpose: why}
	for i, m := range [...]*scene.Map{first, second} {
		if m != nil {
			key.textures[i] = m.Texture
		}
	}
	if _, made := l.joined[key]; !made {
		l.joined[key] = cmp.Or(l.src.JoinMaps(first, second, mix), new(scene.Map)).Texture
	}
	if l.joined[key] == nil {
		return nil
	}
	joined := *cmp.Or(first, second)
	joined.Texture = l.joined[key]
	return &joined
}
