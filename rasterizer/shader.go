package rasterizer

import (
	"image/color"

	"example.com/termrast/internal/pixel"
	"example.com/termrast/internal/srgb"
	"example.com/termrast/rasterizer/internal/kernel"
)

// Shader colours what a frame shows. Shade is called only for what is visible, from
// several goroutines at once, and must keep neither the Fragments nor any of its slices.
type Shader interface {
	Shade(f *Fragments)
}

// ShaderFunc is a function that serves as a [Shader].
type ShaderFunc func(f *Fragments)

// Shade calls the function.
func (s ShaderFunc) Shade(f *Fragments) { s(f) }

// Color is a colour in linear light, from 0 to 1. Its alpha is not premultiplied.
type Color struct{ R, G, B, A float32 }

// Linear returns the light that an sRGB colour stands for.
func Linear(c color.NRGBA) Color {
	return Color{srgb.Decode(c.R), srgb.Decode(c.G), srgb.Decode(c.B), float32(c.A) / 255}
}

// beginFragments returns an empty batch.
func (t *tile) beginFragments(key batchKey, maps *textureMaps) *Fragments {
	f := lazily(&t.fragments)
	f.Model, f.Material, f.Unlit = int(key.model), key.material.source, false
	f.tile, f.maps, f.items, f.fieldsUsed = t, maps, f.memory.items[:0], 0
	return f
}

// runShaderOnTriangles passes the colours of the batch's first n samples through the Shader,
// and reports whether they are final.
func (t *tile) runShaderOnTriangles(key *batchKey, maps *textureMaps, n int) (final bool) {
	b, f := &t.batch, t.beginFragments(*key, maps)
	weights, colors := &b.sets[weightSet], f.memory.colors[:0]
	var (
		item fragment
		last uint32
	)
	for i, id := range b.blocks.ID[:n] {
		if id == 0 {
			continue
		}
		if id != last {
			triangle := t.visible[id/kernel.PlanesSize]
			v := &t.clusters[triangle.cluster]
			item.instance, item.primitive, last = v.instance, v.primitive(triangle.indices), id
			item.vertices = [3]uint32(v.instance.mesh.source.Indices[3*item.primitive:])
		}
		w := 1 / b.inverseW()[i]
		second, third := weights[0][i]*w, weights[1][i]*w
		item.weights, item.sample = [3]float32{1 - second - third, second, third}, uint16(i)
		f.items = append(f.items, item)
		colors = append(colors, Color{b.colors[0][i], b.colors[1][i], b.colors[2][i], b.colors[3][i]})
	}
	t.runShader(colors)
	for k, c := range colors {
		i := f.items[k].sample
		b.colors[0][i], b.colors[1][i], b.colors[2][i], b.colors[3][i] = max(c.R, 0), max(c.G, 0), max(c.B, 0), c.A
	}
	return f.Unlit
}

// runShaderOnWords passes the colours of the fragments that were listed through the Shader.
func (t *tile) runShaderOnWords(words []uint32) {
	colors := t.fragments.memory.colors[:len(words)]
	for i, word := range words {
		if i > 0 && word == words[i-1] {
			colors[i] = colors[i-1]
		} else {
			colors[i] = Linear(color.NRGBA{uint8(word), uint8(word >> 8), uint8(word >> 16), 255})
		}
	}
	t.runShader(colors)
	for i, c := range colors {
		words[i] = pixel.Solid(color.NRGBA{R: srgb.Encode(c.R), G: srgb.Encode(c.G), B: srgb.Encode(c.B)})
	}
}

func (t *tile) runShader(colors []Color) {
	// A Shader may be slow, so each call counts as much work.
	if len(colors) == 0 || t.spend(pollEvery/4) {
		return
	}
	t.fragments.Colors = colors
	t.frame.opt.Shader.Shade(t.fragments)
	copy(colors, t.fragments.Colors)
}
