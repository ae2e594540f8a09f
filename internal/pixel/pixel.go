// Package pixel works on grids of pixels, and on colours as framebuffer.Buffer.Words holds them: one word each, with red in the low byte.
package pixel

import (
	"image"
	"image/color"
)

// Word returns the word of c.
func Word(c color.RGBA) uint32 {
	return uint32(c.R) | uint32(c.G)<<8 | uint32(c.B)<<16 | uint32(c.A)<<24
}

// Solid returns the word of c with its alpha left out.
func Solid(c color.NRGBA) uint32 { return Word(color.RGBA{c.R, c.G, c.B, 255}) }

// Spread gives each byte of a word 16 bits, so that all four can be summed or scaled at once.
func Spread(word uint32) uint64 { return (uint64(word) | uint64(word)<<24) & 0x00ff_00ff_00ff_00ff }

// Luma returns the brightness of a word, from 0 to 255, by the weights of Rec. 709.
func Luma(word uint32) int { return int(54*(word&0xff)+183*(word>>8&0xff)+19*(word>>16&0xff)) >> 8 }

// IsLight reports whether dark marks read better on c than light ones.
func IsLight(c color.RGBA) bool { return Luma(Word(c)) > 127 }

// Rescale takes a rectangle from a grid of one size to a grid of another over the same area. It rounds down.
func Rescale(r image.Rectangle, from, to image.Point) image.Rectangle {
	return image.Rect(r.Min.X*to.X/from.X, r.Min.Y*to.Y/from.Y, r.Max.X*to.X/from.X, r.Max.Y*to.Y/from.Y)
}

// Cover is [Rescale] that rounds outwards.
func Cover(r image.Rectangle, from, to image.Point) image.Rectangle {
	return image.Rect(r.Min.X*to.X/from.X, r.Min.Y*to.Y/from.Y, (r.Max.X*to.X+from.X-1)/from.X, (r.Max.Y*to.Y+from.Y-1)/from.Y)
}
