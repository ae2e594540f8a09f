package rasterizer

import (
	"math"

	"example.com/termrast/geom"
	"example.com/termrast/internal/pixel"
	"example.com/termrast/rasterizer/internal/kernel"
)

// drawLines draws a cluster of a mesh of lines.
func (t *tile) drawLines(v *clusterRef) {
	var colors [kernel.MaxTriangles]uint32
	indices := v.indices()
	t.colorLines(colors[:len(indices)], v, indices)
	s := stroke{width: t.frame.lineWidth, shown: float64(v.instance.opacity()) * 256 / 255}
	t.project(v)
	for i, packed := range indices {
		s.color = colors[i]
		t.strokeBetween(&s, v, corner(packed, 0), corner(packed, 1))
		if t.frame.opt.Target != nil && float32(s.shown) >= 256*nearlyOpaque {
			t.identifyLine(v, packed)
		}
	}
}

// colorLines finds the colours of lines of a cluster.
func (t *tile) colorLines(colors []uint32, v *clusterRef, indices []uint32) {
	f, in, m := t.frame, v.instance, v.instance.mesh.material
	switch {
	case in.recolored():
		pixel.Fill(colors, pixel.Solid(in.source.Color))
		return
	case m.colored:
		for i, packed := range indices {
			from, to := vertexColor(v, corner(packed, 0)), vertexColor(v, corner(packed, 1))
			colors[i] = kernel.Blend(pixel.Solid(from), pixel.Solid(to), 128)
		}
	case m.plain || f.ink != inkOnDark && m.base.Color == kernel.Vec{X: 1, Y: 1, Z: 1}:
		// Lines that are plain white would vanish on a light backdrop.
		pixel.Fill(colors, pixel.Solid(f.ink))
	default:
		pixel.Fill(colors, pixel.Solid(vertexColor(v, 0)))
	}
	if f.opt.Shader == nil {
		return
	}
	fragments := t.beginFragments(in.batchKey(), &noMaps)
	for _, packed := range indices {
		from, to := v.vertex(corner(packed, 0)), v.vertex(corner(packed, 1))
		item := fragment{instance: in, primitive: v.primitive(packed), vertices: [3]uint32{from, to, to}, weights: [3]float32{0.5, 0.5}}
		fragments.items = append(fragments.items, item)
	}
	t.runShaderOnWords(colors)
}

// identifyLine gives a line's depth and ID to each pixel where it is in front.
func (t *tile) identifyLine(v *clusterRef, packed uint32) {
	var s stroke
	end := func(k int) clipVertex {
		x, y, z := v.position(corner(packed, k))
		return toClipSpace(&t.view, x, y, z)
	}
	if !s.place(&t.frame.projection, end(0), end(1)) {
		return
	}
	// The ends are put in pixels, and the steps go along the longer axis.
	scale := 1 / float64(t.frame.grid.samples)
	a := geom.V((s.from.X+0.5)*scale, (s.from.Y+0.5)*scale, s.from.Z)
	span := geom.V((s.to.X-s.from.X)*scale, (s.to.Y-s.from.Y)*scale, s.to.Z-s.from.Z)
	start, length, first, last := a.X, span.X, t.pixels.Min.X, t.pixels.Max.X-1
	if math.Abs(span.Y) > math.Abs(span.X) {
		start, length, first, last = a.Y, span.Y, t.pixels.Min.Y, t.pixels.Max.Y-1
	}
	from, to := max(math.Floor(min(start, start+length)), float64(first)), min(max(start, start+length), float64(last))
	for step := from; step <= to; step++ {
		p := a.Add(span.Scale(min(max((step+0.5-start)/length, 0), 1)))
		if !(p.X >= float64(t.pixels.Min.X) && p.X < float64(t.pixels.Max.X) && p.Y >= float64(t.pixels.Min.Y) && p.Y < float64(t.pixels.Max.Y)) {
			continue
		}
		at, z := t.middle(int(p.X), int(p.Y)), float32(p.Z)
		if z > t.identities.lineDepth[at] && z+t.frame.lineBias.Unit(z) >= t.target.Opaque.Depth[at] {
			t.identities.lineDepth[at], t.identities.ids[at] = z, v.instance.id(int32(v.primitive(packed)))
		}
	}
}
