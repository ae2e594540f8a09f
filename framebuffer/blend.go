package framebuffer

import (
	"image"
	"image/color"

	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/pixel"
)

// Clear sets every pixel to c, with no blending.
func (b *Buffer) Clear(c color.Color) {
	word := pixel.Word(color.RGBAModel.Convert(c).(color.RGBA))
	if b.packed() {
		grow.Fill(b.Words(), word)
		return
	}
	for y := range b.Height() {
		grow.Fill(b.Row(y), word)
	}
}

// Blend lays c over the pixel at (x, y), if there is one.
func (b *Buffer) Blend(x, y int, c color.NRGBA) {
	if image.Pt(x, y).In(b.Rect) {
		word := b.word(x, y)
		*word = over(premultiplied(c), *word)
	}
}

func premultiplied(c color.NRGBA) uint32 {
	return faded(pixel.Solid(c), uint32(c.A))
}

// faded multiplies all four channels by alpha/255, rounding to nearest, in 16-bit lanes.
func faded(word, alpha uint32) uint32 {
	const lanes = 0x00ff_00ff_00ff_00ff
	v := pixel.Spread(word)*uint64(alpha) + 0x0080_0080_0080_0080
	v = (v + v>>8&lanes) >> 8 & lanes
	return uint32(v | v>>24)
}

// over is Porter and Duff's operator of that name, on premultiplied colours.
func over(top, bottom uint32) uint32 { return top + faded(bottom, ^top>>24) }

// blendCoverage lays ink over a pixel of which it covers a share. The share is clamped to the range 0 to 1.
func blendCoverage(word *uint32, ink uint32, share float64) {
	if share > 0 {
		*word = over(faded(ink, uint32(0xff*min(share, 1)+0.5)), *word)
	}
}

// paint lays ink over every pixel of row.
func paint(row []uint32, ink uint32) {
	if ink>>24 == 0xff {
		grow.Fill(row, ink)
		return
	}
	for i, word := range row {
		row[i] = over(ink, word)
	}
}
