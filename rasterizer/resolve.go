package rasterizer

import (
	"example.com/termrast/internal/pixel"
	"example.com/termrast/rasterizer/internal/kernel"
)

// row returns the tile's part of a row of the picture.
func (t *tile) row(y int) []uint32 {
	return t.frame.dst.Row(y)[t.pixels.Min.X:t.pixels.Max.X]
}

func (t *tile) showBackground() {
	background := t.color[:t.pixels.Dx()]
	pixel.Fill(background, pixel.Word(t.frame.opt.Background))
	for y := t.pixels.Min.Y; y < t.pixels.Max.Y; y++ {
		copy(t.row(y), background)
		if t.post.active() {
			clear(t.post.row(t.pixels.Min.X, y)[:len(background)])
		}
	}
}

// resolve writes the mean of each pixel's samples to the picture.
func (t *tile) resolve() {
	g, stride := &t.frame.grid, int(t.window.Width)
	for y := t.pixels.Min.Y; y < t.pixels.Max.Y; y++ {
		out, first := t.row(y), ((y-t.pixels.Min.Y)*g.samples+g.apron)*stride+g.apron
		if g.samples == 1 {
			copy(out, t.color[first:])
		} else {
			average(out, t.color[first:], stride, g.samples)
		}
		if t.post.active() {
			middle, opaque := first+g.samples/2*(stride+1), &t.target.Opaque
			depths := t.post.row(t.pixels.Min.X, y)[:len(out)]
			for x := range depths {
				at := middle + x*g.samples
				if depths[x] = opaque.Depth[at]; opaque.ID[at] == overlaid {
					depths[x] = -depths[x]
				}
			}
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
