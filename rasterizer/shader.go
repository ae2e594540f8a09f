package rasterizer

import (
	"image/color"

	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/pixel"
	"example.com/termrast/internal/srgb"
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
	f.Model, f.Material, f.Unlit, f.onTriangles = int(key.model), key.material.source, false, false
	f.tile, f.maps, f.runs, f.count, f.fieldsUsed = t, maps, f.memory.runs[:0], 0, 0
	return f
}

// runShaderOnTriangles passes the colours of the batch's first n samples through the Shader,
// and reports whether they are final.
func (t *tile) runShaderOnTriangles(key *batchKey, maps *textureMaps, n int) (final bool) {
	b, f := &t.batch, t.beginFragments(*key, maps)
	listed, rows := &f.memory.weights, &b.colors
	f.onTriangles = true
	f.count = kernel.ListWeights(listed, &b.blocks, (*[2]kernel.Row)(b.sets[shaderSet][:]), b.inverseW(), n)
	t.findRuns(listed.ID[:f.count])
	colors := f.memory.colors[:f.count]
	for k, i := range listed.Sample[:len(colors)] {
		c, i := &colors[k], i%maxFragments
		c.R, c.G, c.B, c.A = rows[0][i], rows[1][i], rows[2][i], rows[3][i]
	}
	t.runShader(colors)
	for k, i := range listed.Sample[:len(colors)] {
		c, i := &colors[k], i%maxFragments
		rows[0][i], rows[1][i], rows[2][i], rows[3][i] = c.R, c.G, c.B, c.A
	}
	kernel.DropNegative(rows, n)
	return f.Unlit
}

// findRuns sets the runs of the fragments, which have these IDs.
func (t *tile) findRuns(ids []uint32) {
	f, last, n := t.fragments, uint32(0), uint32(0)
	for i, id := range ids { // with no branch, since runs have any length
		f.memory.runs[n%maxFragments].first = int32(i)
		n, last = n+min(id^last, 1), id
	}
	f.runs = f.memory.runs[:n]
	for k, end := len(f.runs)-1, int32(len(ids)); k >= 0; k-- {
		r := &f.runs[k]
		triangle := t.visible[ids[r.first]/kernel.PlanesSize]
		v := &t.clusters[triangle.cluster]
		r.instance, r.primitive, r.end, end = v.instance, v.primitive(triangle.indices), end, r.first
	}
	// A loop of their own lets the cache misses overlap.
	for k := range f.runs {
		r := &f.runs[k]
		corners := r.instance.mesh.source.Indices[3*r.primitive:][:3]
		r.vertices[0], r.vertices[1], r.vertices[2] = corners[0], corners[1], corners[2]
	}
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
