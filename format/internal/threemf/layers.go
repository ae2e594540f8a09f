package threemf

import (
	"image"
	"image/color"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/internal/srgb"
	"example.com/termrast/scene"
)

// light is a colour in linear light, in which layers are blended.
type light [3]float32

func (l light) color() color.NRGBA {
	return color.NRGBA{srgb.Encode(l[0]), srgb.Encode(l[1]), srgb.Encode(l[2]), 255}
}

// coat is one layer at one place: a colour, or else a picture.
type coat struct {
	color      color.NRGBA
	picture    *picture
	multiplies bool
}

// recipe lists coats from the bottom up. A material has one texture, so a recipe with pictures is baked into one.
type recipe struct {
	coats [maxLayers]coat
	count int
}

func (r *recipe) add(c coat) { r.coats[r.count], r.count = c, r.count+1 }

// blend returns the colour of coats that all have theirs.
func (r *recipe) blend() color.NRGBA {
	var sum light
	for i, coat := range r.coats[:r.count] {
		alpha := float32(coat.color.A) / 255
		for c, encoded := range [3]uint8{coat.color.R, coat.color.G, coat.color.B} {
			switch value := srgb.Decode(encoded); {
			case i == 0:
				sum[c] = value
			case coat.multiplies:
				sum[c] *= value
			default:
				sum[c] += (value - sum[c]) * alpha
			}
		}
	}
	return sum.color()
}

// layered returns the look of multi-properties.
func (p *palette) layered(g *group, properties [3]int32) (l look, ok bool) {
	var (
		picks [maxLayers][3]int32
		top   *picture
	)
	for i, layer := range g.layers {
		for corner, property := range properties {
			if picks[i][corner] = g.picks[int(property)*len(g.layers)+i]; !layer.has(picks[i][corner]) {
				return l, false
			}
		}
		if layer.picture != nil && p.load(layer.picture) {
			top = layer.picture
			for corner, pick := range picks[i] {
				l.corners[corner].uv = layer.uvs[pick]
			}
		}
	}
	// Colours that may differ between the corners go to the vertices. The rest is baked, as it is at the first corner.
	var (
		baked recipe
		tints [3]recipe
	)
	for i, layer := range g.layers {
		onlyTints := layer.multiplies && i == len(g.layers)-1 || i == 0 && len(g.layers) == 2 && g.layers[1].multiplies
		switch {
		case layer.picture == nil && (top == nil || onlyTints):
			for corner, pick := range picks[i] {
				tints[corner].add(coat{color: layer.colors[pick], multiplies: layer.multiplies})
			}
		case layer.picture == nil:
			baked.add(coat{color: layer.colors[picks[i][0]], multiplies: layer.multiplies})
		case layer.picture.mapping.Texture == nil:
		case layer.uvs[picks[i][0]] == l.corners[0].uv && layer.uvs[picks[i][1]] == l.corners[1].uv && layer.uvs[picks[i][2]] == l.corners[2].uv:
			baked.add(coat{picture: layer.picture, multiplies: layer.multiplies})
		case !p.warned:
			p.warned = true
			p.archive.src.Warnf("texture layers that do not line up with the top one are left out")
		}
	}
	l.colored = top != nil || tints[0].count > 0
	for corner := range tints {
		if l.corners[corner].color = white; tints[corner].count > 0 {
			l.corners[corner].color = tints[corner].blend()
		}
	}
	if top != nil {
		l.mapping = p.bake(baked, top)
	}
	return l, true
}

// bake returns a map that shows the recipe, and wraps as its top picture does. Failing that, it shows the top picture alone.
func (p *palette) bake(r recipe, top *picture) *scene.Map {
	if mapping, ok := p.baked[r]; ok {
		return mapping
	}
	src := p.archive.src
	if r.count <= 1 || p.full || src.AwaitTextures() != nil || r.size() == (image.Point{}) {
		return &top.mapping
	}
	mapping := new(top.mapping)
	if mapping.Texture = src.PaintTexture(top.name, r.size(), r.paint); mapping.Texture == nil {
		p.full = true
		return &top.mapping
	}
	p.baked[r] = mapping
	return mapping
}

// size returns a size that keeps the detail of all pictures, or zero if one is damaged.
func (r *recipe) size() (size image.Point) {
	for _, coat := range r.coats[:r.count] {
		if coat.picture != nil {
			pixels := coat.picture.mapping.Texture.Image
			if pixels == nil {
				return image.Point{}
			}
			size = image.Pt(max(size.X, pixels.Rect.Dx()), max(size.Y, pixels.Rect.Dy()))
		}
	}
	return size
}

func (r *recipe) paint(canvas *image.NRGBA, y int) {
	here, size := *r, canvas.Rect.Size()
	for x := range size.X {
		for i := range here.count {
			if coat := &here.coats[i]; coat.picture != nil {
				coat.color = coat.picture.texel(x, y, size)
			}
		}
		canvas.SetNRGBA(x, y, here.blend())
	}
}

// texel returns the picture's colour when it is stretched to size. An edge beyond which it is clear is clear itself, as clamping repeats the edge.
func (p *picture) texel(x, y int, size image.Point) color.NRGBA {
	c := source.Stretched(p.mapping.Texture.Image, x, y, size)
	if p.clearU && size.X > 2 && (x == 0 || x == size.X-1) || p.clearV && size.Y > 2 && (y == 0 || y == size.Y-1) {
		c.A = 0
	}
	return c
}
