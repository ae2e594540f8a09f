package rasterizer

import (
	"image"
	"math"
	"unsafe"

	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/parallel"
)

// The post-process darkens the finished picture from one depth for each pixel, a row at a time. It has three effects:
//
//   - Screen-space ambient occlusion (SSAO) darkens folds. It compares pairs of taps on opposite sides of a pixel,
//     as in Loos and Sloan's volumetric obscurance, so a plane at any slant takes none and no normals are needed.
//   - Eye-dome lighting (Boucheny, 2009) gives points, which have no normals, their relief.
//   - Depth steps outline a step between parallel faces, which are lit alike.
//
// All pixels of a row share their taps, so each tap is one pass over contiguous memory. Three rows take turns with
// three sets of taps, and a 3×3 blur joins them. A distant tap copies every edge at its offset, which would show as
// streaks, so those taps go first into a buffer of their own, and that is blurred widely, but not across steps in depth.
type postProcess struct {
	frame *frame
	// Rows take turns with the sets of each list.
	nearTaps, farTaps []tapPair
	sets              int
	// blurStep is the distance between the five taps of the wide blur, in pixels.
	blurStep int
	steps    bool
	// depths holds one for each pixel, inside a margin of background as wide as any tap reaches.
	// It is negated where one of Options.Lines covers the pixel, which is then left as it is.
	depths []float32
	// far holds the occlusion from farTaps, blurred along the rows. It is laid out as depths is.
	far            []float32
	margin, stride int
	// covered bounds the pixels that can have a depth, and reached those that their taps read.
	covered, reached image.Rectangle
	// colors holds two rows of the picture for each band, as they were before any darkening. The first starts as the row
	// above the band, which another worker darkens. Each is laid out as a row of depths is.
	colors []uint32
	// scratch holds a few rows for each worker.
	scratch []float32
}

type tapPair struct {
	kernel.TapPair
	offset image.Point
	shade  func(shade, depth, before, after []float32, p *kernel.TapPair, n int)
}

const bandRows, scratchRows = 24, 5

func (pp *postProcess) active() bool { return len(pp.nearTaps) > 0 || pp.steps }

func (pp *postProcess) begin(f *frame) {
	pp.frame, pp.nearTaps, pp.farTaps, pp.sets, pp.steps = f, pp.nearTaps[:0], pp.farTaps[:0], 1, false
	pp.margin = 3 // for depth steps
	switch {
	case f.opt.Shading != Smooth && f.opt.Shading != Flat:
	case f.model.mostlyPoints || f.opt.Mode == Points:
		pp.addEyeDome()
	case f.opt.Mode == Fill && f.model.hasLit:
		pp.steps = f.opt.DepthSteps
		if f.opt.Occlusion {
			pp.addSSAO()
		}
	}
	if !pp.active() {
		return
	}
	size, samples := f.grid.size, f.grid.samples
	pp.covered = image.Rectangle{f.covered.Min.Div(samples), f.covered.Max.Div(samples).Add(image.Pt(1, 1))}
	pp.covered = pp.covered.Intersect(image.Rectangle{Max: size})
	pp.reached = pp.covered.Inset(-pp.margin - kernel.Widest)
	pp.stride = size.X + 2*pp.margin
	total := pp.stride*(size.Y+2*pp.margin) + kernel.Widest
	pp.depths = grow.Reuse(pp.depths, total)
	clear(pp.depths[:pp.index(0, 0)])
	for y := range size.Y {
		clear(pp.row(size.X, y)[:2*pp.margin])
	}
	clear(pp.row(0, size.Y))
	if pp.steps {
		words := 2 * pp.bands() * (pp.stride + kernel.Widest)
		pp.colors = grow.Reuse(pp.colors, words)
	}
	if len(pp.farTaps) > 0 {
		pp.far = grow.Reuse(pp.far, total)
	}
}

// newTapPair returns the pair of pixels nearest to a radius and an angle, and their distance.
func (pp *postProcess) newTapPair(radius, angle float64) (p tapPair, distance float64) {
	f := pp.frame
	sin, cos := math.Sincos(angle)
	narrowness := 1.0
	if f.dst.PixelAspect > 0 {
		narrowness = min(1/f.dst.PixelAspect, 4)
	}
	p.offset = image.Pt(int(math.Round(radius*cos*narrowness)), int(math.Round(radius*sin)))
	if p.offset == (image.Point{}) {
		p.offset.X = 1
	}
	distance = math.Hypot(float64(p.offset.X)/narrowness, float64(p.offset.Y))
	p.DepthScale = f.depthScale(distance * float64(f.grid.samples))
	pp.margin = max(pp.margin, p.offset.X, -p.offset.X, p.offset.Y, -p.offset.Y)
	return p, distance
}

// addSSAO spreads taps on a spiral, over a radius that follows the model's size in the picture.
func (pp *postProcess) addSSAO() {
	const sets, count, strength = 3, 3 * 20, 0.9
	f := pp.frame
	radius := f.samplesAcross(0.07*f.model.bounds.Size().Len()*f.scale, 1) / float64(f.grid.samples)
	radius = min(radius, float64(f.grid.size.Y)/8, 256)
	if !(radius > 2) {
		radius = 2
	}
	pp.sets, pp.blurStep = sets, max(int(radius/20+0.5), 2)
	pp.margin = max(pp.margin, 2*pp.blurStep)
	for i := range count {
		along := (float64(i) + 0.5) / count
		p, distance := pp.newTapPair(1+(radius-1)*along*math.Sqrt(along), float64(i)*goldenAngle/2)
		p.shade, p.Weight, p.Range = kernel.AmbientOcclusion, strength*sets/count, float32(2.5*radius/distance)
		if distance < 3*float64(pp.blurStep) {
			pp.nearTaps = append(pp.nearTaps, p)
		} else {
			pp.farTaps = append(pp.farTaps, p)
		}
	}
}

func (pp *postProcess) addEyeDome() {
	const count, strength = 4, 0.7
	radius := max(float64(pp.frame.grid.size.Y)/500, 1)
	for i := range count {
		p, _ := pp.newTapPair(radius, float64(i)*math.Pi/count)
		p.shade, p.Weight, p.Range = kernel.EyeDome, strength/count, 5
		pp.nearTaps = append(pp.nearTaps, p)
	}
}

func (pp *postProcess) index(x, y int) int { return (y+pp.margin)*pp.stride + x + pp.margin }

// row returns the depths from a pixel on.
func (pp *postProcess) row(x, y int) []float32 { return pp.depths[pp.index(x, y):] }

func (pp *postProcess) bands() int { return (pp.covered.Dy() + bandRows - 1) / bandRows }

func (pp *postProcess) colorRow(i int) []uint32 {
	return pp.colors[i*(pp.stride+kernel.Widest):][:pp.stride+kernel.Widest]
}

// storeDepths keeps the depths of one of the tile's rows of pixels for the post-process, and its colours if a band begins below it.
func (t *tile) storeDepths(y int) {
	f, opaque := t.frame, &t.target.Opaque
	middle, samples, depths := t.middle(t.pixels.Min.X, y), f.grid.samples, t.post.row(t.pixels.Min.X, y)[:t.pixels.Dx()]
	if samples == 1 {
		copy(depths, opaque.Depth[middle:])
	} else {
		for x := range depths {
			depths[x] = opaque.Depth[middle+x*samples]
		}
	}
	if c, below := t.post, y+1-t.post.covered.Min.Y; c.steps && below > 0 && below < c.covered.Dy() && below%bandRows == 0 {
		copy(c.colorRow(2 * below / bandRows)[c.margin+t.pixels.Min.X:], t.row(y))
	}
	if len(f.strokes) == 0 {
		return
	}
	for x := range depths {
		if opaque.ID[middle+x*samples] == overlaid {
			depths[x] = -depths[x]
		}
	}
}

// run applies the effects, once all tiles have stored their depths.
func (pp *postProcess) run(pool *parallel.Pool, workers int) {
	if !pp.active() {
		return
	}
	size := workers * scratchRows * (pp.stride + kernel.Widest)
	pp.scratch = grow.Reuse(pp.scratch, size)
	bands := pp.bands()
	if len(pp.farTaps) > 0 {
		pool.Run(bands, (*farOcclusionJob)(pp))
	}
	pool.Run(bands, (*darkenJob)(pp))
}

// band returns the rows of a band, or none once the frame is interrupted.
func (pp *postProcess) band(index int) (top, bottom int) {
	if pp.frame.interrupted() {
		return 0, 0
	}
	top = pp.covered.Min.Y + index*bandRows
	return top, min(top+bandRows, pp.covered.Max.Y)
}

// scratchOf returns a worker's own rows, cleared.
func (pp *postProcess) scratchOf(worker int) (rows [scratchRows][]float32) {
	length := pp.stride + kernel.Widest
	for i := range rows {
		rows[i] = pp.scratch[(worker*scratchRows+i)*length:][:length]
		clear(rows[i])
	}
	return rows
}

type (
	farOcclusionJob postProcess
	darkenJob       postProcess
)

func (j *farOcclusionJob) Do(worker, band int) {
	c := (*postProcess)(j)
	top, bottom := c.band(band)
	rows := c.scratchOf(worker)
	for y := top; y < bottom; y++ {
		left, right := c.span(y)
		raw, blurred := rows[0], rows[1]
		clear(raw)
		c.addTaps(raw[c.margin+left:], c.farTaps, left, right, y)
		c.blur(blurred, raw, c.margin+left, c.index(left, y), 1, right-left)
		copy(c.far[c.index(left, y):], blurred[:right-left])
	}
}

func (j *darkenJob) Do(worker, band int) {
	c := (*postProcess)(j)
	top, bottom := c.band(band)
	rows := c.scratchOf(worker)
	occlusionOf := func(y int) []float32 { return rows[(y+3)%3][c.margin:] }
	if c.sets > 1 && top < bottom {
		c.occlusionRow(occlusionOf(top-1), top-1)
		c.occlusionRow(occlusionOf(top), top)
	}
	for y := top; y < bottom; y++ {
		left, right := c.span(y)
		shade, n := rows[3], right-left
		if c.sets > 1 {
			c.occlusionRow(occlusionOf(y+1), y+1)
			column, before := rows[4], c.margin+left-1
			kernel.BoxBlur(column, rows[0][before:], rows[1][before:], rows[2][before:], n+2)
			kernel.BoxBlur(shade, column, column[1:], column[2:], n)
		} else {
			clear(shade[:n])
			c.addTaps(shade, c.nearTaps, left, right, y)
		}
		if c.steps && !c.softSteps() {
			above, own := c.colorRow(2*band+(y-top)%2), c.colorRow(2*band+(y-top+1)%2)
			copy(own[c.margin+left:], c.frame.dst.Row(y)[left:right])
			steps, x := rows[4], c.margin+left
			clear(steps[:n])
			c.addSteps(steps, left, right, y)
			kernel.AddUnseenSteps(shade, steps, own[x-1:], above[x:], c.row(left-1, y), c.row(left, y-1), n)
		}
		// The row ends where another worker's may begin, so its last vector works on a copy.
		colors, depths, whole := c.frame.dst.Row(y)[left:right], c.row(left, y), n&^(kernel.Widest-1)
		kernel.Darken(colors, shade, depths, whole)
		var last [kernel.Widest]uint32
		copy(last[:], colors[whole:])
		kernel.Darken(last[:], shade[whole:], depths[whole:], n-whole)
		copy(colors[whole:], last[:])
	}
}

// span returns the columns of a row that lie between its first and its last depth.
func (pp *postProcess) span(y int) (left, right int) {
	if y < pp.covered.Min.Y || y >= pp.covered.Max.Y {
		return 0, 0
	}
	left, right, depths := pp.covered.Min.X, pp.covered.Max.X, pp.row(0, y)
	// Comparing bytes passes over the background a block at a time.
	const block = 32
	var background [4 * block]byte
	blank := func(d []float32) bool { return *(*[4 * block]byte)(unsafe.Pointer((*[block]float32)(d))) == background }
	for left+block <= right && blank(depths[left:]) {
		left += block
	}
	for left+block <= right && blank(depths[right-block:]) {
		right -= block
	}
	for left < right && depths[left] == 0 {
		left++
	}
	for left < right && depths[right-1] == 0 {
		right--
	}
	return left, right
}

// occlusionRow sets the occlusion of each pixel of a row.
func (pp *postProcess) occlusionRow(occlusion []float32, y int) {
	clear(occlusion)
	left, right := pp.span(y)
	if len(pp.farTaps) > 0 && left < right {
		pp.blur(occlusion[left:], pp.far, pp.index(left, y), pp.index(left, y), pp.stride, right-left)
	}
	pp.addTaps(occlusion[left:], pp.nearTaps, left, right, y)
	if pp.steps && pp.softSteps() && left < right {
		pp.addSteps(occlusion[left:], left, right, y)
	}
	clear(occlusion[right:])
}

// addTaps adds what a row's set of taps finds for its pixels from left to right.
func (pp *postProcess) addTaps(shade []float32, taps []tapPair, left, right, y int) {
	at := pp.index(left, y)
	for i := y % pp.sets; left < right && i < len(taps); i += pp.sets {
		p := &taps[i]
		offset := p.offset.Y*pp.stride + p.offset.X
		p.shade(shade, pp.depths[at:], pp.depths[at-offset:], pp.depths[at+offset:], &p.TapPair, right-left)
	}
}

// blur sets out to the wide blur of n values from one on, whose depths begin at another index. next leads to a neighbour in both.
func (pp *postProcess) blur(out, values []float32, value, depth, next, n int) {
	copy(out[:n], values[value:])
	for distance := pp.blurStep; distance <= 2*pp.blurStep; distance += pp.blurStep {
		scale, offset := pp.frame.depthScale(float64(distance*pp.frame.grid.samples)), distance*next
		kernel.BilateralBlur(out, values[value:], values[value-offset:], values[value+offset:],
			pp.depths[depth:], pp.depths[depth-offset:], pp.depths[depth+offset:], &scale, n)
	}
}
