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
	background := t.color[:t.pixels.Dx()]
	pixel.Fill(background, pixel.Word(t.frame.opt.Background))
	for y := t.pixels.Min.Y; y < t.pixels.Max.Y; y++ {
		if !t.frame.depthOnly && !t.frame.opt.Over {
			copy(t.row(y), background)
		}
		if t.post.active() && t.pixels.Overlaps(t.post.reached) {
			clear(t.post.row(t.pixels.Min.X, y)[:len(background)])
		}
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
	for y := t.pixels.Min.Y; y < t.pixels.Max.Y; y++ {
		out, first := t.row(y), ((y-t.pixels.Min.Y)*g.samples+g.apron)*stride+g.apron
		if g.samples == 1 {
			copy(out, t.color[first:])
		} else {
			average(out, t.color[first:], stride, g.samples)
		}
		if t.post.active() {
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
