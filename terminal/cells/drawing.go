package cells

import (
	"image"
	"image/color"

	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/palette"
	"example.com/termrast/internal/pixel"
)

// drawing is a picture seen as ink on paper, for cells that have one colour or none.
type drawing struct {
	picture *framebuffer.Buffer
	colors  Colors
	// paper is the picture's own background if that is opaque, or 0.
	paper uint32
	// backdrop is what the ink goes on, or Default if that is not known.
	backdrop Color
	// spots has one for each pixel, and a margin that repeats the outermost ones.
	spots  []spot
	stride int
}

// A spot says how much of a pixel is covered, and how much ink it needs on this paper. Ink is at most cover.
type spot struct{ cover, ink uint8 }

func (d *drawing) trace(picture *framebuffer.Buffer, colors Colors, backdrop color.RGBA) {
	width, height := picture.Width(), picture.Height()
	d.picture, d.colors, d.paper, d.stride = picture, colors, paperOf(picture), width+2
	d.spots = resized(d.spots, d.stride*(height+2))
	switch {
	case d.paper != 0 && colors != NoColor:
		d.backdrop = colorOf(d.paper)
	case backdrop.A != 0:
		d.backdrop = RGB(backdrop.R, backdrop.G, backdrop.B)
	default:
		d.backdrop = Default
	}
	inks := d.inks()
	for y := range height {
		spots := d.spots[d.index(0, y):][:width+1]
		for x, word := range picture.Words()[y*width:][:width] {
			if word == d.paper {
				spots[x] = spot{}
				continue
			}
			cover, brightness := d.cover(word), pixel.Luma(word)
			if word>>24 != 255 {
				brightness = pixel.Luma(palette.Straight(word))
			}
			spots[x] = spot{uint8(cover), uint8(int(inks[uint8(brightness)]) * (cover + 1) >> 8)}
		}
		d.spots[d.index(-1, y)], spots[width] = spots[0], spots[width-1]
	}
	copy(d.spots[d.index(-1, -1):][:d.stride], d.spots[d.index(-1, 0):])
	copy(d.spots[d.index(-1, height):], d.spots[d.index(-1, height-1):])
}

// onLight says whether ink is dark. It is light unless it is known to go on something light.
func (d *drawing) onLight() bool { return pixel.Luma(uint32(d.backdrop)) > 127 }

// paperOf returns the opaque colour that three corners of the picture have, or 0.
func paperOf(picture *framebuffer.Buffer) uint32 {
	pixels, width := picture.Words(), picture.Width()
	a, b, c, d := pixels[0], pixels[width-1], pixels[len(pixels)-width], pixels[len(pixels)-1]
	if a != b {
		a, b, c, d = c, d, a, b
	}
	if a>>24 == 255 && a == b && (a == c || a == d) && min(width, picture.Height()) > 4 {
		return a
	}
	return 0
}

// cover is a pixel's alpha or, on opaque paper, how much it stands out.
func (d *drawing) cover(word uint32) int {
	if d.paper == 0 {
		return int(word >> 24)
	}
	gap := func(shift uint) int {
		a, b := int(word>>shift&0xff), int(d.paper>>shift&0xff)
		return max(a-b, b-a)
	}
	return min(3*max(gap(0), gap(8), gap(16)), int(word>>24))
}

func (d *drawing) index(x, y int) int { return (y+1)*d.stride + x + 1 }

// pixels returns the part of the picture that a cell shows.
func (d *drawing) pixels(cell image.Point, glyphs Glyphs) image.Rectangle {
	width, height := glyphs.CellSize()
	x, y := cell.X*width, cell.Y*height
	return image.Rectangle{image.Pt(x, y), image.Pt(min(x+width, d.picture.Width()), min(y+height, d.picture.Height()))}
}

// outlined says whether a spot is the outermost of a shape, or the middle of a thin line.
func (d *drawing) outlined(i int) bool {
	const faintest = 72
	cover := int(d.spots[i].cover)
	if cover < faintest {
		return false
	}
	rim := func(step int) bool {
		a, b := int(d.spots[i-step].cover), int(d.spots[i+step].cover)
		return 2*min(a, b) < min(cover+1, 256) && (cover >= 128 || cover >= max(a, b))
	}
	return rim(1) || rim(d.stride)
}

// relief returns how much more ink a spot has than its neighbours.
func (d *drawing) relief(i int) int {
	s := d.spots
	return int(s[i].ink) - (int(s[i-1].ink)+int(s[i+1].ink)+int(s[i-d.stride].ink)+int(s[i+d.stride].ink))/4
}
