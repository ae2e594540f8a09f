package rasterizer

import (
	"example.com/termrast/internal/pixel"
	"example.com/termrast/rasterizer/internal/kernel"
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
		pixel.Fill(t.color[:t.pixels.Dx()], pixel.Word(t.frame.opt.Background))
		t.show(t.color[:], 0)
	}
	if t.post.active() && t.pixels.Overlaps(t.post.reached) {
		for y := t.pixels.Min.Y; y < t.pixels.Max.Y; y++ {
			clear(t.post.row(t.pixels.Min.X, y)[:t.pixels.Dx()])
		}
	}
}

// show copies rows of colours to the tile's part of the picture.
func (t *tile) show(colors []uint32, stride int) {
	dst, width, height := t.frame.dst, t.pixels.Dx(), t.pixels.Dy()
	if width >= kernel.Widest {
		first, last := t.pixels.Min.Y*dst.Stride/4, (t.pixels.Max.Y-1)*dst.Stride/4
		kernel.CopyRows(dst.Words()[first+t.pixels.Min.X:last+t.pixels.Max.X], colors, dst.Stride/4, stride, width, height)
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
	if g.samples == 1 {
		t.show(samples, stride)
	} else {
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
	scale := reciprocal(uint32(side * side))
	for x := range out {
		var sum uint64
		for at := x * side; at < (x+1)*side; at++ {
			sum += uint64(redBlue[at]) | uint64(greenAlpha[at])<<32
		}
		out[x] = scaleSum(sum, scale)
	}
}

// prefetchPixels starts loading the rows of the picture that a batch's blocks lie in. Shading then hides
// the wait for them, which would otherwise be most of the time that resolve takes.
func (t *tile) prefetchPixels(blocks []kernel.BlockRef) {
	if g := &t.frame.grid; g.samples == 1 && g.apron == 0 {
		for y := int(blocks[0].Y); y <= int(blocks[len(blocks)-1].Y); y++ {
			kernel.Prefetch(nil, t.row(t.pixels.Min.Y+y))
		}
	}
}
