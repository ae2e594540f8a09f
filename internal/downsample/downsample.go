// Package downsample halves pictures with a 2×2 box filter, for mipmaps and for textures that are too large.
// Unlike x/image/draw, it keeps the colour of transparent pixels.
package downsample

import (
	"image"
	"sync"

	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/internal/pixel"
	"example.com/termrast/internal/srgb"
)

// Encoding says what a picture's bytes stand for.
type Encoding uint8

// The encodings.
const (
	Linear Encoding = iota // four values, each averaged as it is
	SRGB                   // colours, averaged in linear light
	Cutout                 // the same, but weighted by alpha, so that hidden colours do not bleed in
)

// Image returns a picture of half the size, rounded up.
func Image(from *image.NRGBA, encoding Encoding) *image.NRGBA {
	size := from.Rect.Size()
	to := image.NewNRGBA(image.Rect(0, 0, (size.X+1)/2, (size.Y+1)/2))
	row := func(of *image.NRGBA, y int) []uint32 {
		return grow.As[uint32](of.Pix[y*of.Stride:][:4*of.Rect.Dx()])
	}
	parallel.Each(to.Rect.Dy(), func(y int) {
		Row(row(to, y), row(from, 2*y), row(from, min(2*y+1, size.Y-1)), encoding)
	})
	return to
}

// Row sets each word of out to the mean of two from each of two rows. A last word that has no partner counts twice.
func Row(out, upper, lower []uint32, encoding Encoding) {
	curve := transfer()
	for x := range out {
		right := min(2*x+1, len(upper)-1)
		a, b, c, d := upper[2*x], upper[right], lower[2*x], lower[right]
		sum := (pixel.Spread(a) + pixel.Spread(b) + pixel.Spread(c) + pixel.Spread(d) + 0x0002_0002_0002_0002) >> 2 & 0x00ff_00ff_00ff_00ff
		mean := uint32(sum | sum>>24)
		// Colours within 16 levels of each other have the same mean however it is taken.
		if encoding != Linear && ((a^b)|(a^c)|(a^d))&0xf0f0f0 != 0 {
			mean = mean&0xff000000 | curve.mean([4]uint32{a, b, c, d}, encoding == Cutout)
		}
		out[x] = mean
	}
}

// tables holds the sRGB transfer function and its inverse.
type tables struct {
	light [256]float32
	level [4096]uint8
}

var transfer = sync.OnceValue(func() *tables {
	t := new(tables)
	for i := range t.light {
		t.light[i] = srgb.Decode(uint8(i)) * 4095
	}
	for i := range t.level {
		t.level[i] = srgb.Encode(float32(i) / 4095)
	}
	return t
})

// mean returns the mean colour of sRGB words, with no alpha.
func (t *tables) mean(words [4]uint32, byAlpha bool) uint32 {
	var red, green, blue, total float32
	for _, word := range words {
		weight := float32(1)
		if byAlpha {
			weight = float32(word>>24) + 0.25
		}
		red += weight * t.light[uint8(word)]
		green += weight * t.light[uint8(word>>8)]
		blue += weight * t.light[uint8(word>>16)]
		total += weight
	}
	scale := 1 / total
	level := func(sum float32) uint32 { return uint32(t.level[int32(sum*scale+0.5)&4095]) }
	return level(red) | level(green)<<8 | level(blue)<<16
}
