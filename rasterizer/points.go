package rasterizer

// Points are discs that face the eye, as wide as the cloud's spacing. They are drawn into the opaque
// layer with the triangles, as a depth and an ID, and only those that stay visible are coloured.

import (
	"image/color"
	"math"

	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/palette"
	"example.com/termrast/internal/pixel"
	"example.com/termrast/internal/srgb"
	"example.com/termrast/scene"
)

// pointSizes returns the range of widths, in samples, that a point is drawn at.
func (f *frame) pointSizes() (least, most float64) {
	pixel := float64(f.grid.samples) * f.pointScale()
	return max(pixel, 1), max(pixel*max(float64(f.grid.size.Y)/64, 2), 1)
}

// pointScale returns Options.PointSize, within its bounds.
func (f *frame) pointScale() float64 {
	if f.opt.PointSize > 0 {
		return min(f.opt.PointSize, MaxPointSize)
	}
	return 1
}

// pointLength returns how wide an instance's points are in view space: a cloud's
// close up into a surface, and a mesh's vertices stay apart.
func pointLength(in *instance) float64 {
	if in.mesh.bounds.Min == in.mesh.bounds.Max {
		return 1 // a lone point has no spacing, and is drawn at the largest size
	}
	if in.mesh.source.Kind == scene.Points {
		return 1.3 * in.mesh.spacing * in.size
	}
	return 0.35 * in.mesh.spacing * in.size
}

// widestPoint returns a width in samples that none of an instance's points exceeds.
func (f *frame) widestPoint(in *instance) float64 {
	center, bounds := in.mesh.bounds.Center().Narrow(), in.mesh.bounds
	nearest := float64(in.view.Distance.At(center.X, center.Y, center.Z)) - bounds.Size().Len()*in.size
	least, most := f.pointSizes()
	return min(max(f.samplesAcross(f.pointScale()*pointLength(in), 1/max(float32(nearest), 1e-9)), least), most)
}

// drawPoints draws a cluster's vertices as discs that face the eye.
func (t *tile) drawPoints(v *clusterRef) {
	t.projectPoints(v)
	f, in := t.frame, v.instance
	least, most := f.pointSizes()
	length := f.pointScale() * pointLength(in)
	if f.samplesPerUnit(in, v.bounds.depth) < least/2*float64(v.group.volume.resolution) {
		least = 1 // coarser levels already make these places show
	}
	sizes := kernel.PointSizes{Across: float32(f.samplesAcross(length, 1)), Least: float32(least), Most: float32(most)}
	if v.clip {
		sizes.Clipping = kernel.Clipping
	}
	var squares kernel.Squares
	n := kernel.PlacePoints(&squares, &t.vertices, &sizes, &f.terms, &t.window, int(v.vertexCount))
	id := pointID | uint32(len(t.clusters))<<8
	t.clusters = append(t.clusters, *v)
	if in.opacity() == 255 && max(f.samplesAcross(length, v.bounds.depth), least) < 1.499 {
		t.fillSamples(&squares, n, id)
		return
	}
	if in.opacity() == 255 {
		n = t.fillSquares(&squares, n, id)
	}
	for i := range n {
		t.fillDisc(squares.Left[i], squares.Top[i], squares.Side[i], id|squares.Vertex[i], in.opacity())
	}
}

// fillSamples draws n points that cover one sample each.
func (t *tile) fillSamples(s *kernel.Squares, n int, id uint32) {
	opaque, depths, width := &t.target.Opaque, &t.vertices.Depth, t.window.Width
	for i, vertex := range s.Vertex[:n] {
		keepPoint(opaque, s.Top[i]*width+s.Left[i], math.Float32bits(depths[uint8(vertex)]), id|vertex)
	}
}

// fillSquares draws those of n points that are too small to be round, and lie wholly in the
// tile. It moves the others to the front, and returns how many they are.
func (t *tile) fillSquares(s *kernel.Squares, n int, id uint32) (others int) {
	opaque, width, height := &t.target.Opaque, t.window.Width, t.window.Height
	for i := range n {
		left, top, side, vertex := s.Left[uint8(i)], s.Top[uint8(i)], s.Side[uint8(i)], s.Vertex[uint8(i)]
		if left|top|(width-left-side)|(height-top-side)|(smallestDisc-1-side) < 0 {
			s.Left[others], s.Top[others], s.Side[others], s.Vertex[others] = left, top, side, vertex
			others++
			continue
		}
		depth, own := math.Float32bits(t.vertices.Depth[uint8(vertex)]), id|vertex
		for row, at := side, top*width+left; row > 0; row, at = row-1, at+width {
			keepPoint(opaque, at, depth, own)
			if side > 1 {
				keepPoint(opaque, at+1, depth, own)
			}
			if side > 2 {
				keepPoint(opaque, at+2, depth, own)
			}
		}
	}
	return others
}

// keepPoint gives a sample a point, if that is nearer. Depths compare as their bits do, which needs no branch.
func keepPoint(layer *kernel.Layer, at int32, depth, id uint32) {
	i := uint32(at) % kernel.TileSamples
	held, shown := math.Float32bits(layer.Depth[i]), layer.ID[i]
	if int32(depth) > int32(held) {
		held, shown = depth, id
	}
	layer.Depth[i], layer.ID[i] = math.Float32frombits(held), shown
}

// fillDisc draws any point, given its square.
func (t *tile) fillDisc(left, top, side int32, id uint32, opacity uint8) {
	opaque, width, depth := &t.target.Opaque, t.window.Width, math.Float32bits(t.vertices.Depth[uint8(id)])
	for y := max(top, 0); y < min(top+side, t.window.Height); y++ {
		inset := discInset(side, y-top)
		for x, end := max(left+inset, 0), min(left+side-inset, width); x < end; x++ {
			if opacity == 255 || opacity > t.ditherAt(x, y) {
				keepPoint(opaque, y*width+x, depth, id)
			}
		}
	}
}

// ditherAt returns Bayer's threshold for a sample. Points that are not opaque cover only a share of their samples.
func (t *tile) ditherAt(x, y int32) uint8 {
	return palette.Threshold(int(x)+t.samples.Min.X, int(y)+t.samples.Min.Y)&0xf0 + 8 // the 4×4 matrix is the high bits of the 8×8
}

// pointID marks the ID of a sample that shows a point. Its low byte is the vertex, and the bits between index tile.clusters.
const pointID uint32 = 1 << 31

// pointAt returns the point that a sample's ID stands for.
func (t *tile) pointAt(id uint32) (v *clusterRef, vertex uint8) {
	return &t.clusters[id&^pointID>>8], uint8(id)
}

// shadePoints colours the samples that show points, a batch of one instance at a time, and clears their IDs.
func (t *tile) shadePoints() {
	var (
		points [maxFragments]uint32
		colors [maxFragments]uint32
		ids    = t.target.Opaque.ID[:t.size()]
	)
	for first := 0; first < len(ids); {
		n, end := t.nextPoints(&points, ids[first:])
		if n == 0 {
			return
		}
		t.colorPoints(colors[:n], points[:n])
		k := 0
		for at := first; at < first+end; at++ {
			if ids[at]&pointID == 0 {
				continue
			}
			if ids[at] != points[k] {
				k++
			}
			t.color[at], ids[at] = colors[k], 0
		}
		first += end
	}
}

// nextPoints lists a point for each run of its samples, until the list is full or the instance changes.
// It returns how many points it listed, and how many IDs it read.
func (t *tile) nextPoints(points *[maxFragments]uint32, ids []uint32) (n, read int) {
	var (
		in   *instance
		last uint32
	)
	for at, id := range ids {
		if id&pointID == 0 || id == last {
			continue
		}
		v, _ := t.pointAt(id)
		if n == len(points) || n > 0 && v.instance != in {
			return n, at
		}
		points[n], last, in = id, id, v.instance
		n++
	}
	return n, len(ids)
}

// colorPoints finds the colours of points of one instance.
func (t *tile) colorPoints(colors, points []uint32) {
	first, _ := t.pointAt(points[0])
	in := first.instance
	if in.recolored() {
		grow.Fill(colors, pixel.Solid(in.source.Color))
		return
	}
	if m := in.mesh.material; m.colored {
		// Reading in short loops lets the cache misses overlap.
		for i, id := range points {
			v, vertex := t.pointAt(id)
			colors[i] = v.vertex(vertex)
		}
		own := in.mesh.source.Colors
		for i, index := range colors {
			colors[i] = pixel.Solid(own[index])
		}
		for i := 0; m.tints() && i < len(colors); i++ {
			colors[i] = pixel.Solid(vertexColor(t.pointAt(points[i])))
		}
	} else {
		grow.Fill(colors, pixel.Solid(srgbOf(m.base.Color)))
	}
	if t.frame.opt.Shader == nil {
		return
	}
	fragments := t.beginFragments(in.batchKey(), &noMaps)
	for _, id := range points {
		fragments.addPoint(t.pointAt(id))
	}
	t.runShaderOnWords(colors)
}

func (f *Fragments) addPoint(v *clusterRef, vertex uint8) {
	f.add(v.instance, v.primitiveAt(vertex), v.vertex(vertex), v.vertex(vertex), 0)
}

// primitiveAt returns the point that a vertex of the cluster is, or one of the triangles or lines that share it.
func (v *clusterRef) primitiveAt(vertex uint8) uint32 {
	for _, packed := range v.indices() {
		if corner(packed, 0) == vertex || corner(packed, 1) == vertex || corner(packed, 2) == vertex {
			return v.primitive(packed)
		}
	}
	return v.vertex(vertex)
}

// smallestDisc is the width from which a point is round.
const smallestDisc = 4

// discInset returns how many samples a disc leaves out at each end of a row of its square.
func discInset(size, row int32) int32 {
	if size < smallestDisc {
		return 0
	}
	dy := 2*row + 1 - size
	return int32((float64(size) - math.Sqrt(float64(size*size-dy*dy)) + 1) / 2)
}

// tints reports whether the material changes the colours of vertices.
func (m *material) tints() bool { return !m.plain && m.base.Color != kernel.Vec{X: 1, Y: 1, Z: 1} }

// vertexColor returns the base colour at a vertex, without textures.
func vertexColor(v *clusterRef, vertex uint8) color.NRGBA {
	m, c := v.instance.mesh.material, color.NRGBA{255, 255, 255, 255}
	if m.colored {
		c = v.instance.mesh.source.Colors[v.vertex(vertex)]
	}
	if m.tints() {
		own, base := linearOf(c), m.base.Color
		c.R, c.G, c.B = srgb.Encode(own.X*base.X), srgb.Encode(own.Y*base.Y), srgb.Encode(own.Z*base.Z)
	}
	return c
}
