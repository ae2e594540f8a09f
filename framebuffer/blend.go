package framebuffer

import (
	"image"
	"image/color"

	"example.com/termrast/internal/pixel"
)

// Clear sets every pixel to c, with no blending.
func (b *Buffer) Clear(c color.Color) {
	pixel.Fill(b.Words(), pixel.Word(color.RGBAModel.Convert(c).(color.RGBA)))
}

// Blend lays c over the pixel at (x, y), if there is one.
func (b *Buffer) Blend(x, y int, c color.NRGBA) {
	if image.Pt(x, y).In(b.Rect) {
		word := &b.Words()[y*b.Width()+x]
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

func over(top, bottom uint32) uint32 { return top + faded(bottom, ^top>>24) }

// paint lays ink over every pixel of row.
func paint(row []uint32, ink uint32) {
	if ink>>24 == 0xff {
		pixel.Fill(row, ink)
		return
	}
	for i, word := range row {
		row[i] = over(ink, word)
	}
}
