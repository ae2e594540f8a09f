package rasterizer

// Meshes of lines are antialiased by area, and drawn front to back into a layer of their own. There each sample's
// coverage adds up until it is full, as with OpenGL's SRC_ALPHA_SATURATE. So a curve is as strong in a thousand
// pieces as in one, and occlusion culling drops the lines behind samples that are full.

import (
	"image"
	"math"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/pixel"
)

// fullCover is the coverage of a sample that lines hide. Times a colour's level, it fits 21 bits.
const fullCover = 1 << 13

// lineLayer is a tile's memory for meshes of lines.
type lineLayer struct {
	// cover holds each sample's coverage, and sums its red, green and blue times that. They are zero between tiles.
	cover [kernel.TileSamples]int32
	sums  [kernel.TileSamples]uint64
	// depths holds those of the surfaces, while the opaque layer holds what hides a line.
	depths [kernel.TileSamples]float32
	// nearest holds the depth of the lines at each sample where they show well, if the frame has overlays for them to hide.
	nearest       [kernel.TileSamples]float32
	hidesOverlays bool
}

// noteDepth is for a sample that a line has reached.
func (l *lineLayer) noteDepth(at uint, depth float32) {
	if at %= kernel.TileSamples; l.hidesOverlays && l.cover[at] >= fullCover/4 {
		l.nearest[at] = max(l.nearest[at], depth)
	}
}

// spreadWide gives each colour of a word 21 bits.
func spreadWide(word uint32) uint64 {
	return uint64(word&0xff) | uint64(word&0xff00)<<13 | uint64(word&0xff0000)<<26
}

// addInk covers more of a sample, as far as there is room. color is spread wide.
func (t *tile) addInk(at uint, cover int32, color uint64) {
	l := t.lines
	at %= kernel.TileSamples
	cover = min(cover, fullCover-l.cover[at])
	l.sums[at] += uint64(cover) * color
	l.cover[at] += cover
	if l.cover[at] == fullCover {
		t.target.Opaque.Depth[at] = math.MaxFloat32
	}
}

// drawLines draws the meshes of lines.
func (t *tile) drawLines() {
	if t.passes&linePass == 0 {
		return
	}
	l, depths, bias := lazily(&t.lines), t.target.Opaque.Depth[:t.size()], t.frame.lineBias
	for i, depth := range depths {
		l.depths[i] = depth
		if depth > 0 {
			depths[i] = max(depth-bias.Unit(depth), 0)
		}
	}
	if l.hidesOverlays = len(t.frame.strokes) > 0; l.hidesOverlays {
		clear(l.nearest[:len(depths)])
	}
	t.traverse(linePass, unoccluded, (*tile).drawLineCluster)
	copy(depths, l.depths[:])
	for i, cover := range l.cover[:len(depths)] {
		if cover == 0 {
			continue
		}
		const bits, half = 1<<21 - 1, fullCover / 2
		under, open := t.color[i], uint64(fullCover-cover)
		sum := l.sums[i] + open*spreadWide(under) + half*(1|1<<21|1<<42)
		alpha := (uint64(cover)*255 + open*uint64(under>>24) + half) / fullCover
		t.color[i] = uint32(sum&bits/fullCover | sum>>21&bits/fullCover<<8 | sum>>42/fullCover<<16 | alpha<<24)
		l.cover[i], l.sums[i] = 0, 0
	}
}

func (t *tile) drawLineCluster(v *clusterRef) {
	var colors [kernel.MaxTriangles]uint32
	indices := v.indices()
	t.colorLines(colors[:len(indices)], v, indices)
	s := stroke{width: t.frame.lineWidth, shown: float64(v.instance.opacity()) * 256 / 255, layered: true}
	t.project(v)
	for i := 0; i < len(indices); i++ {
		// A dot is a sample wide.
		if !v.clip && s.width < 1.25 {
			i += t.drawDots(indices[i:], colors[i:], int32(s.width*s.shown))
		}
		if i < len(indices) {
			s.color = colors[i]
			t.strokeBetween(&s, v, corner(indices[i], 0), corner(indices[i], 1))
		}
	}
	if t.frame.opt.Target != nil && float32(s.shown) >= 256*nearlyOpaque {
		for _, packed := range indices {
			t.identifyLine(v, packed)
		}
	}
}

// drawDots draws lines for as long as they are shorter than half a sample, and returns how many those were. Those that
// follow each other within a quarter of a sample are one dot. ink is their width times their opacity, in 256ths.
func (t *tile) drawDots(indices, colors []uint32, ink int32) int {
	p := &t.vertices
	for i := 0; i < len(indices); {
		a, b := corner(indices[i], 0), corner(indices[i], 1)
		x, y := p.X[a]+p.X[b], p.Y[a]+p.Y[b]
		n, length := sumLengths(p, indices[i:], colors[i:], x, y)
		if n == 0 {
			return i
		}
		t.drawDot(x>>1, y>>1, p.Depth[a], min(length, 1<<13)*ink>>6, colors[i])
		i += n
	}
	return len(indices)
}

// sumLengths returns how many short lines have the first's colour and a middle near
// half of (x, y), and their length in eighths of a subpixel.
func sumLengths(p *kernel.Vertices, indices, colors []uint32, x, y int32) (n int, length int32) {
	const near = kernel.Subpixels / 2
	colors, x, y = colors[:len(indices)], x-near, y-near
	for i, packed := range indices {
		a, b := corner(packed, 0), corner(packed, 1)
		dx, dy := p.X[a]-p.X[b], p.Y[a]-p.Y[b]
		dx, dy = max(dx, -dx), max(dy, -dy)
		if uint32(dx|dy|((p.X[a]+p.X[b]-x)|(p.Y[a]+p.Y[b]-y))>>1) >= near || colors[i] != colors[0] {
			return i, length
		}
		length += 5*max(dx, dy) + 3*(dx+dy) // within 7%, and exact along an axis
	}
	return len(indices), length
}

// drawDot shares some coverage between the four samples around a subpixel.
func (t *tile) drawDot(x, y int32, depth float32, cover int32, color uint32) {
	const fraction = kernel.Subpixels - 1
	depths, width, height := &t.target.Opaque.Depth, t.window.Width, t.window.Height
	column, row := x>>kernel.SubpixelBits, y>>kernel.SubpixelBits
	if uint32(column+1) > uint32(width) || uint32(row+1) > uint32(height) {
		return
	}
	// A sample beyond the tile's border gives way to the one within, and gets no share.
	left, right := uint(max(column, 0)), uint(min(column+1, width-1))
	upper, lower := uint(max(row, 0)*width), uint(min(row+1, height-1)*width)
	limit := func(at uint) uint32 { return math.Float32bits(depths[at%kernel.TileSamples]) }
	if min(limit(upper+left), limit(upper+right), limit(lower+left), limit(lower+right)) > math.Float32bits(depth) {
		return
	}
	toRight, toLower := x&fraction, cover*(y&fraction)>>kernel.SubpixelBits
	toLeft, toUpper := (kernel.Subpixels-toRight)&^(column>>31), (cover-toLower)&^(row>>31)
	toRight, toLower = toRight&((column+1-width)>>31), toLower&((row+1-height)>>31)
	wide := spreadWide(color)
	t.addInk(upper+left, toUpper*toLeft>>kernel.SubpixelBits, wide)
	t.addInk(upper+right, toUpper*toRight>>kernel.SubpixelBits, wide)
	t.addInk(lower+left, toLower*toLeft>>kernel.SubpixelBits, wide)
	t.addInk(lower+right, toLower*toRight>>kernel.SubpixelBits, wide)
	if t.lines.hidesOverlays {
		for _, at := range [...]uint{upper + left, upper + right, lower + left, lower + right} {
			t.lines.noteDepth(at, depth)
		}
	}
}

// colorLines finds the colours of lines of a cluster.
func (t *tile) colorLines(colors []uint32, v *clusterRef, indices []uint32) {
	f, in, m := t.frame, v.instance, v.instance.mesh.material
	switch {
	case in.recolored():
		grow.Fill(colors, pixel.Solid(in.source.Color))
		return
	case m.colored:
		for i, packed := range indices {
			from, to := vertexColor(v, corner(packed, 0)), vertexColor(v, corner(packed, 1))
			colors[i] = kernel.Blend(pixel.Solid(from), pixel.Solid(to), 128)
		}
	case m.plain || f.ink != inkOnDark && m.base.Color == kernel.Vec{X: 1, Y: 1, Z: 1}:
		// Lines that are plain white would vanish on a light backdrop.
		grow.Fill(colors, pixel.Solid(f.ink))
	default:
		grow.Fill(colors, pixel.Solid(vertexColor(v, 0)))
	}
	if f.opt.Shader == nil {
		return
	}
	fragments := t.beginFragments(in.batchKey(), &noMaps)
	for _, packed := range indices {
		fragments.add(in, v.primitive(packed), v.vertex(corner(packed, 0)), v.vertex(corner(packed, 1)), 0.5)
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
		if !(p.X >= 0 && p.Y >= 0 && p.X+p.Y < math.MaxInt32 && image.Pt(int(p.X), int(p.Y)).In(t.pixels)) {
			continue
		}
		at, z := t.middle(int(p.X), int(p.Y)), float32(p.Z)
		if z > t.identities.lineDepth[at] && z+t.frame.lineBias.Unit(z) >= t.lines.depths[at] {
			t.identities.lineDepth[at], t.identities.ids[at] = z, v.instance.id(int32(v.primitive(packed)))
		}
	}
}
