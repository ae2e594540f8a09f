package rasterizer

import (
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/pixel"
)

// row returns the tile's part of a row of the picture.
func (t *tile) row(y int) []uint32 {
	return t.frame.dst.Row(y)[t.pixels.Min.X:t.pixels.Max.X]
}

// middle returns the index of the sample that gives a pixel of the tile its depth and identity.
func (t *tile) middle(x, y int) int {
	samples := t.frame.grid.samples
	return (y*samples+samples/2-t.samples.Min.Y)*int(t.window.Width) + x*samples + samples/2 - t.samples.Min.X
}

// showBackground is all that a tile with nothing in it does.
func (t *tile) showBackground() {
	if target := t.frame.opt.Target; target != nil && !t.frame.opt.Over {
		target.clear(t.pixels)
	}
	if !t.frame.depthOnly && !t.frame.opt.Over {
		t.fillPixels()
	}
	if t.post.active() && t.pixels.Overlaps(t.post.reached) {
		for y := t.pixels.Min.Y; y < t.pixels.Max.Y; y++ {
			clear(t.post.row(t.pixels.Min.X, y)[:t.pixels.Dx()])
		}
	}
}

// fillPixels gives the tile's part of the picture the background's colour.
func (t *tile) fillPixels() {
	grow.Fill(t.color[:t.pixels.Dx()], pixel.Word(t.frame.opt.Background))
	t.show(t.color[:], 0)
}

// pixelRows returns the picture from the tile's first pixel to its last, and the distance between rows.
func (t *tile) pixelRows() (words []uint32, stride int) {
	dst := t.frame.dst
	stride = dst.Stride / 4
	return dst.Words()[t.pixels.Min.Y*stride+t.pixels.Min.X : (t.pixels.Max.Y-1)*stride+t.pixels.Max.X], stride
}

// canDrawDirectly reports whether the tile's samples are its pixels, and nothing but the shading of opaque
// triangles will colour them. That then writes straight to the picture, and tile.color is left out.
func (t *tile) canDrawDirectly(strokes int) bool {
	f := t.frame
	return t.showsOnlyOpaque() && strokes == 0 && f.grid.samples == 1 && t.samples == t.pixels && !f.opt.Edges && !f.depthOnly
}

// showsOnlyOpaque reports whether each sample that has a depth is of an opaque triangle that is shaded.
func (t *tile) showsOnlyOpaque() bool {
	f := t.frame
	return t.passes == opaquePass && f.opt.Mode == Fill && !f.opt.Over && !f.cap.shows
}

// shadingTarget returns the colours that shading writes, and the distance between their rows.
func (t *tile) shadingTarget() (colors []uint32, stride int) {
	if t.direct {
		return t.pixelRows()
	}
	return t.color[:], int(t.window.Width)
}

// isCovered reports whether each sample has a depth.
func (t *tile) isCovered() bool {
	depth, width, last := &t.target.Opaque.Depth, int(t.window.Width), t.size()-1
	return t.walk.farthest > 0 ||
		min(depth[0], depth[width-1], depth[last+1-width], depth[last]) > 0 && kernel.Farthest(&t.target.Opaque, t.size()/4) > 0
}

// show copies rows of colours to the tile's part of the picture.
func (t *tile) show(colors []uint32, stride int) {
	width, height := t.pixels.Dx(), t.pixels.Dy()
	if width >= kernel.Widest {
		pixels, pixelStride := t.pixelRows()
		kernel.CopyRows(pixels, colors, pixelStride, stride, width, height)
		return
	}
	for y := range height {
		copy(t.row(t.pixels.Min.Y+y), colors[y*stride:])
	}
}

// resolve writes the mean of each pixel's samples to the picture.
func (t *tile) resolve() {
	if t.frame.opt.Target != nil {
		t.resolveTarget()
	}
	if t.frame.depthOnly {
		return
	}
	g, stride := &t.frame.grid, int(t.window.Width)
	samples := t.color[g.apron*(stride+1):]
	switch {
	case t.direct:
	case g.samples == 1:
		t.show(samples, stride)
	default:
		for y := range t.pixels.Dy() {
			average(t.row(t.pixels.Min.Y+y), samples[y*g.samples*stride:], stride, g.samples)
		}
	}
	if t.post.active() {
		for y := t.pixels.Min.Y; y < t.pixels.Max.Y; y++ {
			t.storeDepths(y)
		}
	}
}

// average sets each pixel of out to the mean of a square of samples. It overwrites their first two rows.
func average(out, samples []uint32, stride, side int) {
	width := len(out) * side
	redBlue, greenAlpha := samples[:stride], samples[stride:2*stride]
	kernel.StartSums(redBlue, greenAlpha, width)
	for row := 2; row < side; row++ {
		kernel.AddToSums(redBlue, greenAlpha, samples[row*stride:], width)
	}
	// A mean at every column is quicker than a gather. Those that run past the row's end are not used.
	var means [kernel.TileWidth]uint32
	count := uint32(side * side)
	kernel.Means(means[:], samples, samples[stride:], int32(side), (1<<23+count/2)/count, width-side+1)
	for x := range out {
		out[x] = means[uint(x*side)%kernel.TileWidth]
	}
}
