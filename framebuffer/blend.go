package framebuffer

import (
	"image"
	"image/color"
)

// Clear sets every pixel to c, with no blending.
func (b *Buffer) Clear(c color.Color) {
	p := color.RGBAModel.Convert(c).(color.RGBA)
	fill(b.Words(), word(p.R, p.G, p.B, p.A))
}

// Blend lays c over the pixel at (x, y), if there is one.
func (b *Buffer) Blend(x, y int, c color.NRGBA) {
	if image.Pt(x, y).In(b.Rect) {
		pixel := &b.Words()[y*b.Width()+x]
		*pixel = over(premultiplied(c), *pixel)
	}
}

func word(r, g, b, a uint8) uint32 {
	return uint32(r) | uint32(g)<<8 | uint32(b)<<16 | uint32(a)<<24
}

func premultiplied(c color.NRGBA) uint32 {
	return faded(word(c.R, c.G, c.B, 0xff), uint32(c.A))
}

// faded multiplies all four channels by alpha/255, rounding to nearest, in 16-bit lanes.
func faded(pixel, alpha uint32) uint32 {
	const lanes = 0x00ff_00ff_00ff_00ff
	v := (uint64(pixel)|uint64(pixel)<<24)&lanes*uint64(alpha) + 0x0080_0080_0080_0080
	v = (v + v>>8&lanes) >> 8 & lanes
	return uint32(v | v>>24)
}

func over(top, bottom uint32) uint32 { return top + faded(bottom, ^top>>24) }

// paint lays ink over every pixel of row.
func paint(row []uint32, ink uint32) {
	if ink>>24 == 0xff {
		fill(row, ink)
		return
	}
	for i, pixel := range row {
		row[i] = over(ink, pixel)
	}
}

// fill sets a few pixels one by one, and doubles them with the runtime's vector copy.
func fill(row []uint32, pixel uint32) {
	const few = 16
	for i := range row[:min(len(row), few)] {
		row[i] = pixel
	}
	for done := few; done < len(row); done *= 2 {
		copy(row[done:], row[:done])
	}
}
