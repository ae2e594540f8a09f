package rasterizer

import (
	"image"
	"math"
	"slices"

	"example.com/termrast/rasterizer/internal/kernel"
)

// postProcess darkens the finished picture by its depths: ambient occlusion for
// surfaces, and eye-dome lighting for points.
type postProcess struct {
	frame *frame
	// Rows take turns with the sets of probes. Where there are three, a 3×3 blur joins what they found.
	taps []tapPair
	sets int
	// depths holds one for each pixel, inside a margin of background as wide as any probe reaches.
	// It is negated where one of Options.Lines covers the pixel, which then takes no shade.
	depths         []float32
	margin, stride int
	// covered bounds the pixels that can have a depth.
	covered image.Rectangle
}

type tapPair struct {
	kernel.TapPair
	offset image.Point
	shade  func(shade, depth, before, after []float32, p *kernel.TapPair, n int)
}

const bandRows = 24

func (c *postProcess) active() bool { return len(c.taps) > 0 }

func (c *postProcess) begin(f *frame) {
	c.frame, c.taps, c.sets, c.margin = f, c.taps[:0], 1, 0
	if f.opt.Shading == Smooth || f.opt.Shading == Flat {
		if f.model.mostlyPoints || f.opt.Mode == Points {
			c.addEyeDome()
		} else if f.opt.Occlusion && f.opt.Mode == Fill && f.model.hasLit {
			c.addSSAO()
		}
	}
	if !c.active() {
		return
	}
	size := f.grid.size
	c.covered = image.Rectangle{f.covered.Min.Div(f.grid.samples), f.covered.Max.Div(f.grid.samples).Add(image.Pt(1, 1))}.Intersect(image.Rectangle{Max: size})
	c.stride = size.X + 2*c.margin
	total := c.stride*(size.Y+2*c.margin) + kernel.Widest
	c.depths = slices.Grow(c.depths[:0], total)[:total]
	clear(c.depths[:c.margin*c.stride+c.margin])
	for y := range size.Y {
		clear(c.row(size.X, y)[:2*c.margin])
	}
	clear(c.row(0, size.Y))
}

// addTapPair adds p for the pixels nearest to a radius and an angle, whose distance it returns.
func (c *postProcess) addTapPair(p tapPair, radius, angle float64) float64 {
	f := c.frame
	sin, cos := math.Sincos(angle)
	narrowness := 1.0
	if f.dst.PixelAspect > 0 {
		narrowness = min(1/f.dst.PixelAspect, 4)
	}
	p.offset = image.Pt(int(math.Round(radius*cos*narrowness)), int(math.Round(radius*sin)))
	if p.offset == (image.Point{}) {
		p.offset.X = 1
	}
	distance := math.Hypot(float64(p.offset.X)/narrowness, float64(p.offset.Y))
	p.DepthScale = f.depthScale(distance * float64(f.grid.samples))
	c.margin = max(c.margin, p.offset.X, -p.offset.X, p.offset.Y, -p.offset.Y)
	c.taps = append(c.taps, p)
	return distance
}

// addSSAO spreads probes on a spiral, over a radius that follows the model's size in the picture.
func (c *postProcess) addSSAO() {
	const sets, count, strength, goldenAngle = 3, 3 * 24, 0.9, 2.399963229728653
	f := c.frame
	c.sets = sets
	radius := f.samplesAcross(0.07*f.model.bounds.Size().Len()*f.scale, 1) / float64(f.grid.samples)
	if radius = min(radius, float64(f.grid.size.Y)/8, 256); !(radius > 2) {
		radius = 2
	}
	for i := range count {
		along := (float64(i) + 0.5) / count
		distance := c.addTapPair(tapPair{TapPair: kernel.TapPair{Weight: strength * sets / count}, shade: kernel.AmbientOcclusion}, 1+(radius-1)*along*math.Sqrt(along), float64(i)*goldenAngle/2)
		c.taps[i].Range = float32(2.5 * radius / distance)
	}
}

func (c *postProcess) addEyeDome() {
	const count, strength = 4, 0.7
	radius := max(float64(c.frame.grid.size.Y)/500, 1)
	for i := range count {
		c.addTapPair(tapPair{TapPair: kernel.TapPair{Range: 5, Weight: strength / count}, shade: kernel.EyeDome}, radius, float64(i)*math.Pi/count)
	}
}

// row returns the depths from a pixel on.
func (c *postProcess) row(x, y int) []float32 { return c.depths[(y+c.margin)*c.stride+x+c.margin:] }

func (c *postProcess) bands() int {
	if !c.active() {
		return 0
	}
	return (c.covered.Dy() + bandRows - 1) / bandRows
}

// apply darkens one band of rows. scratch is the worker's own.
func (c *postProcess) apply(band int, scratch *[]float32) {
	const margin = 1 // for the blur
	width := c.frame.grid.size.X
	stride := width + 2*margin + kernel.Widest
	*scratch = slices.Grow((*scratch)[:0], 5*stride)[:5*stride]
	clear(*scratch)
	line := func(i int) []float32 { return (*scratch)[i*stride:][:stride] }
	shadeOf := func(y int) []float32 { return line((y + 3) % 3) }

	top, blurs := c.covered.Min.Y+band*bandRows, c.sets > 1
	if blurs {
		c.occlusionRow(shadeOf(top - 1)[margin:], top-1)
		c.occlusionRow(shadeOf(top)[margin:], top)
	}
	for y := top; y < min(top+bandRows, c.covered.Max.Y); y++ {
		left, right := c.span(y)
		shade, n := line(3), right-left
		if blurs {
			c.occlusionRow(shadeOf(y + 1)[margin:], y+1)
			column := line(4)
			kernel.BoxBlur(column[left:], line(0)[left:], line(1)[left:], line(2)[left:], n+2*margin)
			kernel.BoxBlur(shade[left:], column[left:], column[left+1:], column[left+2:], n)
		} else {
			c.occlusionRow(shade, y)
		}
		// The row ends where another worker's may begin, so the last vector must not pass it.
		colors, depths, whole := c.frame.dst.Row(y)[left:right], c.row(left, y), n&^(kernel.Lanes-1)
		kernel.Darken(colors, shade[left:], depths, whole)
		kernel.Darken(colors[whole:], shade[left+whole:], depths[whole:], n-whole)
	}
}

// span returns the columns of a row that lie between its first and its last depth.
func (c *postProcess) span(y int) (left, right int) {
	if y < c.covered.Min.Y || y >= c.covered.Max.Y {
		return 0, 0
	}
	left, right, depths := c.covered.Min.X, c.covered.Max.X, c.row(0, y)
	for left < right && depths[left] == 0 {
		left++
	}
	for left < right && depths[right-1] == 0 {
		right--
	}
	return left, right
}

// occlusionRow sets the shade of each pixel of a row.
func (c *postProcess) occlusionRow(shade []float32, y int) {
	clear(shade)
	left, right := c.span(y)
	for i := y % c.sets; left < right && i < len(c.taps); i += c.sets {
		p := &c.taps[i]
		p.shade(shade[left:], c.row(left, y), c.row(left-p.offset.X, y-p.offset.Y), c.row(left+p.offset.X, y+p.offset.Y), &p.TapPair, right-left)
	}
	clear(shade[right:])
}
