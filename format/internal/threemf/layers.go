package threemf

import (
	"image"
	"image/color"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/internal/srgb"
	"example.com/termrast/scene"
)

// linearRGB is a colour in linear light, in which layers are blended.
type linearRGB [3]float32

func (l linearRGB) color() color.NRGBA {
	return color.NRGBA{srgb.Encode(l[0]), srgb.Encode(l[1]), srgb.Encode(l[2]), 255}
}

// layerValue is one layer at one place: a colour, or else a picture.
type layerValue struct {
	color      color.NRGBA
	picture    *picture
	multiplies bool
}

// layerStack lists layers from the bottom up. A material has one texture, so a stack with pictures is baked into one.
type layerStack struct {
	values [maxLayers]layerValue
	count  int
}

func (s *layerStack) add(c layerValue) { s.values[s.count], s.count = c, s.count+1 }

// blend returns the colour of layers that all have theirs.
func (s *layerStack) blend() color.NRGBA {
	var sum linearRGB
	for i, value := range s.values[:s.count] {
		alpha := float32(value.color.A) / 255
		for c, encoded := range [3]uint8{value.color.R, value.color.G, value.color.B} {
			switch channel := srgb.Decode(encoded); {
			case i == 0:
				sum[c] = channel
			case value.multiplies:
				sum[c] *= channel
			default:
				sum[c] += (channel - sum[c]) * alpha
			}
		}
	}
	return sum.color()
}

// layered returns the appearance of multi-properties.
func (p *palette) layered(g *group, properties [3]int32) (l appearance, ok bool) {
	var (
		picks [maxLayers][3]int32
		top   *picture
	)
	for i, layer := range g.layers {
		for corner, property := range properties {
			picks[i][corner] = g.picks[int(property)*len(g.layers)+i]
			if !layer.has(picks[i][corner]) {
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
		baked layerStack
		tints [3]layerStack
	)
	for i, layer := range g.layers {
		onlyTints := layer.multiplies && i == len(g.layers)-1 || i == 0 && len(g.layers) == 2 && g.layers[1].multiplies
		switch {
		case layer.picture == nil && (top == nil || onlyTints):
			for corner, pick := range picks[i] {
				tints[corner].add(layerValue{color: layer.colors[pick], multiplies: layer.multiplies})
			}
		case layer.picture == nil:
			baked.add(layerValue{color: layer.colors[picks[i][0]], multiplies: layer.multiplies})
		case layer.picture.mapping.Texture == nil:
		case layer.uvs[picks[i][0]] == l.corners[0].uv && layer.uvs[picks[i][1]] == l.corners[1].uv &&
			layer.uvs[picks[i][2]] == l.corners[2].uv:
			baked.add(layerValue{picture: layer.picture, multiplies: layer.multiplies})
		case !p.warned:
			p.warned = true
			p.archive.src.Warnf("texture layers that do not line up with the top one are left out")
		}
	}
	l.colored = top != nil || tints[0].count > 0
	for corner := range tints {
		l.corners[corner].color = white
		if tints[corner].count > 0 {
			l.corners[corner].color = tints[corner].blend()
		}
	}
	if top != nil {
		l.mapping = p.bake(baked, top)
	}
	return l, true
}

// bake returns a map that shows the stack, and wraps as its top picture does. Failing that, it shows the top picture alone.
func (p *palette) bake(r layerStack, top *picture) *scene.Map {
	if mapping, ok := p.baked[r]; ok {
		return mapping
	}
	src := p.archive.src
	if r.count <= 1 || p.full || src.AwaitTextures() != nil || r.size() == (image.Point{}) {
		return &top.mapping
	}
	mapping := new(top.mapping)
	mapping.Texture = src.PaintTexture(top.name, r.size(), r.paint)
	if mapping.Texture == nil {
		p.full = true
		return &top.mapping
	}
	p.baked[r] = mapping
	return mapping
}

// size returns a size that keeps the detail of all pictures, or zero if one is damaged.
func (s *layerStack) size() (size image.Point) {
	for _, value := range s.values[:s.count] {
		if value.picture != nil {
			pixels := value.picture.mapping.Texture.Image
			if pixels == nil {
				return image.Point{}
			}
			size = image.Pt(max(size.X, pixels.Rect.Dx()), max(size.Y, pixels.Rect.Dy()))
		}
	}
	return size
}

func (s *layerStack) paint(canvas *image.NRGBA, y int) {
	here, size := *s, canvas.Rect.Size()
	for x := range size.X {
		for i := range here.count {
			if value := &here.values[i]; value.picture != nil {
				value.color = value.picture.texel(x, y, size)
			}
		}
		canvas.SetNRGBA(x, y, here.blend())
	}
}

// texel returns the picture's colour when it is stretched to size.
// An edge beyond which it is clear is clear itself, as clamping repeats the edge.
func (p *picture) texel(x, y int, size image.Point) color.NRGBA {
	c := source.Stretched(p.mapping.Texture.Image, x, y, size)
	if p.clearU && size.X > 2 && (x == 0 || x == size.X-1) || p.clearV && size.Y > 2 && (y == 0 || y == size.Y-1) {
		c.A = 0
	}
	return c
}
