package rasterizer

import (
	"image"
	"math"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/pixel"
)

// Wires are drawn in pixels, not samples, much as Wu's lines are: wherever one crosses the middle of a column or a
// row, it covers the pixels there by their distance from it. A pixel keeps the greatest coverage that it is given.
// So a curve is as even and unbroken whether it comes as one segment or as thousands, in whatever order.

// wirePad is the pixels around a wireLayer. They spare the inner loop any clipping, and bound the width of a wire.
const wirePad = 4

// wireLayer holds a word for each pixel: a colour, with its coverage as the high byte.
type wireLayer [(kernel.TileWidth+2*wirePad)*(kernel.TileHeight+2*wirePad) + kernel.Widest]uint32

// wireCanvas is a tile's memory for wires.
type wireCanvas struct {
	// Features are strong, and all other wires plain.
	plain, strong wireLayer
	// relief holds what kernel.WireRelief finds for each sample, and mean its means for a row of pixels.
	relief    kernel.ColorBuffer
	mean, row [kernel.TileWidth + kernel.Widest]uint32
	field     kernel.SlabField
	vertices  kernel.WireVertices
	// candidates holds the triangles of a cluster that may show a contour, and cut those of them that a family of planes cuts.
	candidates, cut [kernel.MaxTriangles + kernel.Widest]uint32

	frame  *frame
	depths *kernel.Layer
	// size is in pixels. stride is that of the depths, and layerStride that of the layers.
	size                image.Point
	stride, layerStride int
	grid                kernel.PixelGrid
	// tinted is whether a surface in the tile has a hue, which its silhouette then takes.
	tinted bool
	// scale is that of the cluster being drawn, and ahead that of the one which the traversal has reached.
	scale, ahead wireScale
}

// wirePoint is in pixels from the centre of the tile's first, with its depth.
type wirePoint struct{ x, y, z float32 }

// wireInk says how to draw a wire.
type wireInk struct {
	layer *wireLayer
	color uint32
	// hidden is its opacity behind the surface, out of 256.
	hidden uint32
	// culled is set if back faces are not drawn. A wire on one then counts as hidden.
	culled bool
}

// wireProfile is the cross-section of a wire.
type wireProfile struct {
	// reach is how far it covers pixels from its middle, and rows how many that can be.
	reach float32
	rows  int
	// cover holds the coverage of those pixels, for each of the places that the wire can have between two.
	cover [1 << profileBits][wirePad]uint32
}

const profileBits = 5

// set makes the profile of a wire whose edges fall off over 1/sharpness of a pixel.
func (p *wireProfile) set(width, sharpness float64) {
	reach := width/2 + 0.5/sharpness
	p.reach, p.rows = float32(reach), int(math.Ceil(2*reach))
	for place := range p.cover {
		for row := range p.rows {
			distance := math.Abs(float64(row+1) - reach - (float64(place)+0.5)/float64(len(p.cover)))
			p.cover[place][row] = uint32(255 * min(max((reach-distance)*sharpness, 0), 1))
		}
	}
}

// wireShift moves wires by a little of a pixel. One through the middle of the picture would otherwise cover half of each of two.
const wireShift = 0.11

func (c *wireCanvas) begin(t *tile) {
	f, g := t.frame, &t.frame.grid
	c.frame, c.depths, c.tinted = f, &t.target.Opaque, false
	c.scale, c.ahead = wireScale{}, wireScale{}
	c.size, c.stride, c.layerStride = t.pixels.Size(), int(t.window.Width), t.pixels.Dx()+2*wirePad
	reach, samples := f.wires.profile.reach, float32(g.samples)
	c.grid = kernel.PixelGrid{
		Scale: 1 / (samples * kernel.Subpixels), Offset: wireShift - (float32(g.apron)+(samples-1)/2)/samples,
		First: -reach, LastX: float32(c.size.X-1) + reach, LastY: float32(c.size.Y-1) + reach,
	}
	clear(c.plain[:c.layerStride*(c.size.Y+2*wirePad)])
	clear(c.strong[:c.layerStride*(c.size.Y+2*wirePad)])
}

// index returns the place of a pixel in a layer.
func (c *wireCanvas) index(x, y int) int { return (y+wirePad)*c.layerStride + x + wirePad }

// crop converts a segment from the picture's samples, and cuts it to a range that float32 resolves.
func (c *wireCanvas) crop(a, b geom.Vec3, samples image.Rectangle) (from, to wirePoint) {
	const limit = 1 << 12
	origin := geom.V(float64(samples.Min.X), float64(samples.Min.Y), 0)
	a, b = a.Sub(origin), b.Sub(origin)
	for _, outward := range [...]geom.Vec3{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}} {
		if a.Dot(outward) > b.Dot(outward) {
			a, b = b, a
		}
		if inner, outer := a.Dot(outward), b.Dot(outward); inner < limit && outer > limit {
			b = a.Lerp(b, (limit-inner)/(outer-inner))
		}
	}
	scale := c.grid.Scale * kernel.Subpixels
	point := func(p geom.Vec3) wirePoint {
		return wirePoint{float32(p.X)*scale + c.grid.Offset, float32(p.Y)*scale + c.grid.Offset, float32(p.Z)}
	}
	return point(a), point(b)
}

// columnAfter returns the first column beyond a coordinate, or 0 if that is less.
func columnAfter(x float32) int { return max(int(x+1), 0) }

func (c *wireCanvas) stroke(a, b wirePoint, ink *wireInk) {
	// The crossings of a segment's shorter axis only matter where it joins others.
	const short = 2
	width, height := (b.x-a.x)*(b.x-a.x), (b.y-a.y)*(b.y-a.y)
	if (width >= height || height < short*short) && columnAfter(a.x) != columnAfter(b.x) {
		c.cross(a, b, ink, c.size, image.Pt(1, c.layerStride), image.Pt(1, c.stride))
	}
	if (height > width || width < short*short) && columnAfter(a.y) != columnAfter(b.y) {
		a.x, a.y, b.x, b.y = a.y, a.x, b.y, b.x
		c.cross(a, b, ink, image.Pt(c.size.Y, c.size.X), image.Pt(c.layerStride, 1), image.Pt(c.stride, 1))
	}
}

// cross covers the pixels where a segment crosses the columns. The steps lead to the next pixel and the next depth along each axis.
func (c *wireCanvas) cross(a, b wirePoint, ink *wireInk, size, pixelStep, depthStep image.Point) {
	const one = 1 << 16 // of the fixed-point numbers
	if a.x > b.x {
		a, b = b, a
	}
	w, g := &c.frame.wires, &c.frame.grid
	first, end := columnAfter(a.x), min(columnAfter(b.x), size.X)
	perX := 1 / (b.x - a.x)
	slopeY, slopeZ, along := (b.y-a.y)*perX, (b.z-a.z)*perX, float32(first)-a.x
	// top is where the wire's upper edge is. It covers the rows beyond that, if it lies in a range.
	top, topStep, z := int((a.y+slopeY*along-w.profile.reach)*one), int(slopeY*one), a.z+slopeZ*along
	lowest, span := -w.profile.rows*one, uint((size.Y-1+w.profile.rows)*one)
	for ; first < end && uint(top-lowest) >= span; first++ {
		top, z = top+topStep, z+slopeZ
	}
	// toSample takes top, times the samples in a pixel, to the row of samples before the wire's middle.
	toSample := int((w.profile.reach-wireShift)*one)*g.samples + g.apron*one + (g.samples-1)*one/2
	lastSample, depths := g.apron+size.Y*g.samples-1, &c.depths.Depth
	word, column := c.index(0, 0)+first*pixelStep.X+pixelStep.Y, (first*g.samples+g.apron+(g.samples-1)/2)*depthStep.X
	for ; first < end && uint(top-lowest) < span; first++ {
		// A wire on a surface is in front of one of the four samples around it, give or take the bias.
		at, bias := column+min(max((top*g.samples+toSample)>>16, 0), lastSample)*depthStep.Y, w.bias.Unit(z)
		d0, d1, d2, d3 := depths[at], depths[at+depthStep.X], depths[at+depthStep.Y], depths[at+depthStep.X+depthStep.Y]
		layer, opacity := ink.layer, uint32(256)
		if front, back := z+bias, z-bias; d0 > front && d1 > front && d2 > front && d3 > front ||
			ink.culled && d0 < back && d1 < back && d2 < back && d3 < back {
			layer, opacity = &c.plain, ink.hidden
		}
		if opacity != 0 {
			at := word + top>>16*pixelStep.Y
			for _, cover := range w.profile.cover[top>>(16-profileBits)&(1<<profileBits-1)][:w.profile.rows] {
				layer[at] = max(layer[at], cover*opacity>>8<<24|ink.color)
				at += pixelStep.Y
			}
		}
		top, z, word, column = top+topStep, z+slopeZ, word+pixelStep.X, column+g.samples*depthStep.X
	}
}

// compose finds the silhouettes, and puts them and the wires over the picture's pixels if the tile has resolved them,
// or else over the background.
func (c *wireCanvas) compose(t *tile, resolved bool) {
	// A silhouette is where the surface falls away by this many times the width of a wire.
	f, g := t.frame, &t.frame.grid
	cliff := 2.6 + float32(g.size.Y)/45
	across, down := g.apron, g.apron*c.stride
	style := kernel.ReliefStyle{DepthScale: f.depthScale(float64(g.apron)), Cliff: cliff * float32(g.samples) / float32(g.apron)}
	if f.model.mostlyPoints {
		style.Cliff = math.MaxFloat32 // or each point would be outlined
	}
	if g.samples > 1 {
		style.FarSide = 0.6 // less than the near side, so that a line between two pixels goes mostly to one
	}
	depth, n := c.depths.Depth[:], t.size()-2*down
	kernel.WireRelief(c.relief[down:], depth[down:], depth[down-across:], depth[down+across:], depth, depth[2*down:], &style, n)
	under := t.color[:]
	grow.Fill(under[:c.size.X], pixel.Word(f.opt.Background))
	for y := range c.size.Y {
		relief := c.relief[(y*g.samples+g.apron)*c.stride+g.apron:]
		if g.samples > 1 {
			average(c.mean[:c.size.X], relief, c.stride, g.samples)
			relief = c.mean[:]
		}
		if c.tinted {
			c.tintSilhouettes(t, y, relief)
		}
		out := t.row(t.pixels.Min.Y + y)
		if resolved {
			copy(under, out)
		}
		kernel.ComposeWires(c.row[:], under, c.plain[c.index(0, y):], c.strong[c.index(0, y):], relief, &f.wires.palette, c.size.X)
		copy(out, c.row[:])
	}
}

// tintSilhouettes gives each pixel of a row that has a silhouette, and no feature, the colour of the nearest surface around it.
func (c *wireCanvas) tintSilhouettes(t *tile, y int, relief []uint32) {
	g, strong := &t.frame.grid, c.strong[c.index(0, y):]
	for x, marks := range relief[:c.size.X] {
		if marks&0xff == 0 || strong[x] >= 1<<24 {
			continue
		}
		nearest, side := (y*c.stride+x)*g.samples, g.samples+2*g.apron-1
		middle := t.middle(t.pixels.Min.X+x, t.pixels.Min.Y+y)
		for _, at := range [...]int{nearest + side, nearest + side*c.stride, nearest + side*(c.stride+1), middle} {
			if c.depths.Depth[at] > c.depths.Depth[nearest] {
				nearest = at
			}
		}
		if id := c.depths.ID[nearest] / kernel.PlanesSize; id != 0 {
			triangle := t.visible[id]
			strong[x] = t.frame.wireColors(&t.clusters[triangle.cluster], corner(triangle.indices, 0)).strong & 0xffffff
		}
	}
}
