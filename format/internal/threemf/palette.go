package threemf

import (
	"image/color"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/scene"
)

// appearance is a triangle's colours and texture. The zero value has neither.
type appearance struct {
	surface
	// name is that of its base material or filament.
	name    string
	corners [3]cornerAttributes
}

// surface is what triangles must have in common to share a mesh.
type surface struct {
	colored bool
	mapping *scene.Map
}

// cornerAttributes is what a triangle's corner adds to its vertex.
type cornerAttributes struct {
	color color.NRGBA
	uv    scene.UV
}

func solid(name string, c color.NRGBA) appearance {
	return appearance{surface{colored: true}, name, [3]cornerAttributes{{color: c}, {color: c}, {color: c}}}
}

// palette turns properties into appearances, and holds the textures that they need.
type palette struct {
	archive *archive
	// textures holds nil for those that are missing.
	textures map[string]*scene.Texture
	baked    map[layerStack]*scene.Map
	// full says that textures have reached their limit, and warned that layers have been left out.
	full, warned bool
}

func newPalette(a *archive) *palette {
	return &palette{archive: a, textures: map[string]*scene.Texture{}, baked: map[layerStack]*scene.Map{}}
}

// appearanceOf returns the appearance of a triangle with these properties of g, or false if it lacks one of them.
func (p *palette) appearanceOf(g *group, properties [3]int32) (l appearance, ok bool) {
	if g == nil || !g.has(properties[0]) || !g.has(properties[1]) || !g.has(properties[2]) {
		return l, false
	}
	switch {
	case g.layers != nil:
		return p.layered(g, properties)
	case g.names != nil: // materials do not blend across a triangle
		return solid(g.names[properties[0]], g.colors[properties[0]]), true
	case g.picture == nil:
		l.colored = true
		for i, property := range properties {
			l.corners[i].color = opaque(g.colors[property])
		}
	case p.load(g.picture):
		l.surface = surface{true, &g.picture.mapping}
		for i, property := range properties {
			l.corners[i] = cornerAttributes{white, g.uvs[property]}
		}
	}
	return l, true
}

// load starts to decode a picture, and reports whether it has a texture.
func (p *palette) load(picture *picture) bool {
	if picture.mapping.Texture != nil {
		return true
	}
	texture, tried := p.textures[picture.key]
	if !tried {
		if data, err := p.archive.bytes(picture.key); err != nil {
			p.archive.src.Warnf("texture %s: %v", source.Quote(picture.name), err)
		} else {
			texture = p.archive.src.DecodeTexture(picture.name, data)
		}
		p.textures[picture.key] = texture
	}
	picture.mapping.Texture = texture
	return texture != nil
}
