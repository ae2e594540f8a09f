package cells

import (
	"image"
	"image/color"

	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/palette"
	"example.com/termrast/internal/pixel"
)

// Braille, ASCII and colourless blocks can only set a mark or leave it out. So the picture is first reduced to two values
// a pixel: its coverage, and its ink, which is how far its brightness lies from the background's. Silhouettes are
// found in the coverage, and creases by a Laplacian of the ink.

// drawing is a picture as coverage and ink, for cells that have one colour or none.
type drawing struct {
	picture *framebuffer.Buffer
	colors  Colors
	// background is the picture's own background if that is opaque, or 0.
	background uint32
	// backdrop is what the ink goes on, or Default if that is not known.
	backdrop Color
	// samples has one for each pixel, and a margin that repeats the outermost ones.
	samples []sample
	stride  int
}

// A sample says how much of a pixel is covered, and how much ink it needs on this background. Ink is at most cover.
type sample struct{ cover, ink uint8 }

func (d *drawing) analyze(picture *framebuffer.Buffer, colors Colors, backdrop color.RGBA) {
	width, height := picture.Width(), picture.Height()
	d.picture, d.colors, d.background, d.stride = picture, colors, backgroundOf(picture), width+2
	d.samples = grow.Reuse(d.samples, d.stride*(height+2))
	switch {
	case d.background != 0 && colors != NoColor:
		d.backdrop = colorOf(d.background)
	case backdrop.A != 0:
		d.backdrop = RGB(backdrop.R, backdrop.G, backdrop.B)
	default:
		d.backdrop = Default
	}
	inks := d.inks()
	for y := range height {
		samples := d.samples[d.index(0, y):][:width+1]
		for x, word := range picture.Words()[y*width:][:width] {
			if word == d.background {
				samples[x] = sample{}
				continue
			}
			cover, brightness := d.cover(word), pixel.Luma(word)
			if word>>24 != 255 {
				brightness = pixel.Luma(palette.Straight(word))
			}
			samples[x] = sample{uint8(cover), uint8(int(inks[uint8(brightness)]) * (cover + 1) >> 8)}
		}
		d.samples[d.index(-1, y)], samples[width] = samples[0], samples[width-1]
	}
	copy(d.samples[d.index(-1, -1):][:d.stride], d.samples[d.index(-1, 0):])
	copy(d.samples[d.index(-1, height):], d.samples[d.index(-1, height-1):])
}

// onLight says whether ink is dark. It is light unless it is known to go on something light.
func (d *drawing) onLight() bool { return pixel.Luma(uint32(d.backdrop)) > 127 }

// backgroundOf returns the opaque colour that three corners of the picture have, or 0.
func backgroundOf(picture *framebuffer.Buffer) uint32 {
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

// cover is a pixel's alpha or, on an opaque background, how much it stands out.
func (d *drawing) cover(word uint32) int {
	if d.background == 0 {
		return int(word >> 24)
	}
	gap := func(shift uint) int {
		a, b := int(word>>shift&0xff), int(d.background>>shift&0xff)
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

// outlined says whether a sample is the outermost of a shape, or the middle of a thin line.
func (d *drawing) outlined(i int) bool {
	const faintest = 72
	cover := int(d.samples[i].cover)
	if cover < faintest {
		return false
	}
	rim := func(step int) bool {
		a, b := int(d.samples[i-step].cover), int(d.samples[i+step].cover)
		return 2*min(a, b) < min(cover+1, 256) && (cover >= 128 || cover >= max(a, b))
	}
	return rim(1) || rim(d.stride)
}

// laplacian returns how much more ink a sample has than its neighbours.
func (d *drawing) laplacian(i int) int {
	s := d.samples
	return int(s[i].ink) - (int(s[i-1].ink)+int(s[i+1].ink)+int(s[i-d.stride].ink)+int(s[i+d.stride].ink))/4
}
