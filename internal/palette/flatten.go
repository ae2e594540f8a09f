package palette

import (
	"image/color"

	"example.com/termrast/framebuffer"
)

const opaque = 0xff << 24

// Flatten makes dst a copy of src in which every pixel is opaque or transparent (0).
// Partly covered pixels are blended with the backdrop. If that is transparent, which means
// unknown, they keep their own colour or go, so that no background shows a fringe.
// The two buffers must differ.
func Flatten(dst, src *framebuffer.Buffer, backdrop color.RGBA) {
	dst.Resize(src.Width(), src.Height())
	for y := range src.Height() {
		FlattenRow(dst.Row(y), src, y, backdrop)
	}
}

// FlattenRow is [Flatten] for row y alone.
func FlattenRow(dst []uint32, src *framebuffer.Buffer, y int, backdrop color.RGBA) {
	dst = dst[:copy(dst, src.Row(y))]
	for x := solidRun(dst); x < len(dst); x += solidRun(dst[x:]) {
		for end := min(x+block, len(dst)); x < end; x++ {
			switch pixel := dst[x]; {
			case pixel-1 >= opaque-1: // 0 or opaque
			case pixel>>24 == 0:
				dst[x] = 0
			case backdrop.A != 0:
				dst[x] = over(pixel, backdrop)
			case pixel>>24 >= 128 || stippled(src, x, y):
				dst[x] = Straight(pixel) | opaque
			default:
				dst[x] = 0
			}
		}
	}
}

// stippled says whether a faint pixel is kept. At the rim of something solid it is not;
// elsewhere it is part of a thin line or of glass, which a stipple keeps in sight.
func stippled(src *framebuffer.Buffer, x, y int) bool {
	alpha := func(x, y int) int { return int(src.RGBAAt(x, y).A) }
	const solid = 224
	left, right, up, down := alpha(x-1, y), alpha(x+1, y), alpha(x, y-1), alpha(x, y+1)
	// Standing out from the neighbours counts too, which keeps lines unbroken and thin.
	return 6*alpha(x, y)-(left+right+up+down) > int(Threshold(x, y)) && max(left, right, up, down) < solid
}

func over(pixel uint32, backdrop color.RGBA) uint32 {
	rest := 255 - pixel>>24
	blend := func(shift uint, under uint8) uint32 {
		return min(pixel>>shift&0xff+(uint32(under)*rest+127)/255, 255) << shift
	}
	return opaque | blend(0, backdrop.R) | blend(8, backdrop.G) | blend(16, backdrop.B)
}

// Straight undoes the premultiplication of a pixel.
func Straight(pixel uint32) uint32 {
	alpha := pixel >> 24
	if alpha == 0 {
		return 0
	}
	scale := 255 << 16 / alpha
	divide := func(shift uint) uint32 { return min((pixel>>shift&0xff*scale+1<<15)>>16, 255) << shift }
	return pixel&opaque | divide(0) | divide(8) | divide(16)
}
