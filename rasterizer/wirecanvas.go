package rasterizer

import (
	"image"
	"image/color"
	"math"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/rasterizer/internal/kernel"
)

// Wires are drawn in pixels, not samples, much as Wu's lines are: wherever one crosses the middle of a column or a
// row, it covers the pixels there by their distance from it. A pixel keeps the greatest coverage that it is given.
// So a curve is as even and unbroken whether it comes as one segment or as thousands, in whatever order.

var (
	wireOnDark  = color.NRGBA{0x48, 0xb0, 0xff, 255}
	wireOnLight = color.NRGBA{0x1c, 0x64, 0xb8, 255}
)

// wireCanvas is a tile's memory for wires.
type wireCanvas struct {
	// Each word is a colour, with its coverage as the high byte. Features are strong, and all other wires plain.
	plain, strong kernel.ColorBuffer
	// relief holds what kernel.WireRelief finds for each sample, and mean its means for a row of pixels.
	relief kernel.ColorBuffer
	mean   [kernel.TileWidth + kernel.Widest]uint32
	field  kernel.SlabField

	frame  *frame
	depths *kernel.Layer
	// size is in pixels, and stride is that of the depths.
	size   image.Point
	stride int
	// A pixel's coordinate times samples, plus firstSample, is that of the sample at its centre.
	samples, perSample, firstSample, reach float32
	// tinted is whether a surface in the tile has a hue, which its silhouette then takes.
	tinted bool
	// unit is the pixelLength of instance.
	instance *instance
	unit     float64
}

// wirePoint is in pixels from the centre of the tile's first, with its depth.
type wirePoint struct{ x, y, z float32 }

// wireInk says how to draw a wire.
type wireInk struct {
	layer *kernel.ColorBuffer
	color uint32
	// hidden is its opacity behind the surface.
	hidden float32
	// culled is set if back faces are not drawn. A wire on one then counts as hidden.
	culled bool
}

func (c *wireCanvas) begin(t *tile) {
	g := &t.frame.grid
	c.frame, c.depths, c.instance = t.frame, &t.target.Opaque, nil
	c.size, c.stride = t.pixels.Size(), int(t.window.Width)
	c.samples, c.perSample, c.firstSample = float32(g.samples), 1/float32(g.samples), float32(g.apron)+float32(g.samples-1)/2
	c.reach = float32(t.frame.wires.halfWidth) + 0.5/t.frame.wires.sharpness
	c.tinted = slices.ContainsFunc(t.walk.instances, func(in instance) bool { return t.frame.tints(&in) }) ||
		slices.ContainsFunc(t.subtrees, func(s *subtree) bool { return s.instance != nil && t.frame.tints(s.instance) })
	clear(c.plain[:c.size.X*c.size.Y])
	clear(c.strong[:c.size.X*c.size.Y])
}

// point converts from the tile's samples. It shifts them a little, since a wire through the
// middle of the picture would otherwise lie between two pixels, and cover half of each.
func (c *wireCanvas) point(x, y, z float32) wirePoint {
	const shift = 0.11
	return wirePoint{(x-c.firstSample)*c.perSample + shift, (y-c.firstSample)*c.perSample + shift, z}
}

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
	return c.point(float32(a.X), float32(a.Y), float32(a.Z)), c.point(float32(b.X), float32(b.Y), float32(b.Z))
}

// floor rounds down a coordinate that is above −2²⁰.
func floor(x float32) int { return int(float64(x)+1<<20) - 1<<20 }

// touches reports whether a segment may cover any pixel. Most of a dense mesh's cross no column or row.
func (c *wireCanvas) touches(a, b wirePoint) bool {
	before, right, below := -c.reach, float32(c.size.X-1)+c.reach, float32(c.size.Y-1)+c.reach
	return (floor(a.x) != floor(b.x) || floor(a.y) != floor(b.y)) &&
		(a.x > before || b.x > before) && (a.y > before || b.y > before) && (a.x < right || b.x < right) && (a.y < below || b.y < below)
}

func (c *wireCanvas) stroke(a, b wirePoint, ink *wireInk) {
	// The crossings of a segment's shorter axis only matter where it joins others.
	const short = 2
	width, height := math.Abs(float64(b.x-a.x)), math.Abs(float64(b.y-a.y))
	if width >= height || height < short {
		c.cross(a, b, ink, c.size, image.Pt(1, c.size.X), image.Pt(1, c.stride))
	}
	if height > width || width < short {
		a.x, a.y, b.x, b.y = a.y, a.x, b.y, b.x
		c.cross(a, b, ink, image.Pt(c.size.Y, c.size.X), image.Pt(c.size.X, 1), image.Pt(c.stride, 1))
	}
}

// cross covers the pixels where a segment crosses the columns. The steps lead to the next pixel and the next depth along each axis.
func (c *wireCanvas) cross(a, b wirePoint, ink *wireInk, size, pixelStep, depthStep image.Point) {
	if a.x > b.x {
		a, b = b, a
	}
	first, last := max(floor(a.x)+1, 0), min(floor(b.x), size.X-1)
	if first > last {
		return
	}
	slopeY, slopeZ := (b.y-a.y)/(b.x-a.x), (b.z-a.z)/(b.x-a.x)
	sharpness, bias, depths := c.frame.wires.sharpness, c.frame.wires.bias, &c.depths.Depth
	lastRow := int(c.firstSample + c.samples*float32(size.Y-1) + 0.5*c.samples)
	for x := first; x <= last; x++ {
		along := float32(x) - a.x
		y, z := a.y+slopeY*along, a.z+slopeZ*along
		top, bottom := max(floor(y-c.reach)+1, 0), min(floor(y+c.reach), size.Y-1)
		if top > bottom {
			continue
		}
		// A wire on a surface is in front of one of the four samples around it, give or take the bias.
		at := int(float32(x)*c.samples+c.firstSample)*depthStep.X + min(max(int(y*c.samples+c.firstSample), 0), lastRow)*depthStep.Y
		d0, d1, d2, d3 := depths[at], depths[at+depthStep.X], depths[at+depthStep.Y], depths[at+depthStep.X+depthStep.Y]
		front, back := z+bias.Unit(z), z-bias.Unit(z)
		layer, opacity := ink.layer, float32(255)
		if d0 > front && d1 > front && d2 > front && d3 > front || ink.culled && d0 < back && d1 < back && d2 < back && d3 < back {
			if ink.hidden == 0 {
				continue
			}
			layer, opacity = &c.plain, 255*ink.hidden
		}
		for row := top; row <= bottom; row++ {
			cover := (c.reach - float32(math.Abs(float64(float32(row)-y)))) * sharpness
			if cover > 1 {
				cover = 1
			}
			word := &layer[x*pixelStep.X+row*pixelStep.Y]
			*word = max(*word, uint32(int32(cover*opacity))<<24|ink.color&0xffffff)
		}
	}
}

// compose finds the silhouettes, and puts them and the wires over the picture's pixels.
func (c *wireCanvas) compose(t *tile) {
	// A silhouette is where the surface falls away by this many times the width of a wire.
	f, g := t.frame, &t.frame.grid
	cliff := 4 + float32(g.size.Y)/50
	across, down := g.apron, g.apron*c.stride
	style := kernel.ReliefStyle{DepthScale: f.depthScale(float64(g.apron)), Cliff: cliff * float32(g.samples) / float32(g.apron)}
	if f.model.mostlyPoints {
		style.Cliff = math.MaxFloat32 // or each point would be outlined
	}
	if g.samples > 1 {
		style.FarSide = 0.6 // less than the near side, so that a line between two pixels goes mostly to one
	}
	depth := c.depths.Depth[:]
	kernel.WireRelief(c.relief[down:], depth[down:], depth[down-across:], depth[down+across:], depth, depth[2*down:], &style, t.size()-2*down)
	for y := range c.size.Y {
		relief := c.relief[(y*g.samples+g.apron)*c.stride+g.apron:]
		if g.samples > 1 {
			average(c.mean[:c.size.X], relief, c.stride, g.samples)
			relief = c.mean[:]
		}
		if c.tinted {
			c.tintSilhouettes(t, y, relief)
		}
		wires := c.plain[y*c.size.X:]
		out := t.row(t.pixels.Min.Y + y)
		copy(t.color[:], out)
		kernel.ComposeWires(t.color[:], wires, c.strong[y*c.size.X:], relief, &f.wires.palette, c.size.X)
		copy(out, t.color[:])
	}
}

// tintSilhouettes gives each pixel of a row that has a silhouette, and no feature, the colour of the nearest surface around it.
func (c *wireCanvas) tintSilhouettes(t *tile, y int, relief []uint32) {
	g, strong := &t.frame.grid, c.strong[y*c.size.X:]
	for x, marks := range relief[:c.size.X] {
		if marks&0xff == 0 || strong[x] != 0 {
			continue
		}
		nearest, side := (y*c.stride+x)*g.samples, g.samples+2*g.apron-1
		for _, at := range [...]int{nearest + side, nearest + side*c.stride, nearest + side*(c.stride+1), t.middle(t.pixels.Min.X+x, t.pixels.Min.Y+y)} {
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
