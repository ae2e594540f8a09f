package cells

import (
	"image"
	"image/color"
	"math/bits"

	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/palette"
)

// drawing is a picture seen as ink on paper, for cells that have one colour or none.
type drawing struct {
	picture *framebuffer.Buffer
	colors  Colors
	// paper is the picture's own background if that is opaque, or 0.
	paper uint32
	// dimmest and brightest bound the ink's greatest channel, to keep thin marks legible on the background.
	dimmest, brightest int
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
	// Ink is light unless it is known to go on something light.
	if d.paper != 0 && colors != NoColor {
		backdrop = color.RGBA{uint8(d.paper), uint8(d.paper >> 8), uint8(d.paper >> 16), 255}
	}
	onLight := backdrop.A != 0 && luma(uint32(RGB(backdrop.R, backdrop.G, backdrop.B))) > 127
	switch {
	case backdrop.A == 0:
		d.dimmest, d.brightest = 90, 210
	case onLight:
		d.dimmest, d.brightest = 0, 160
	default:
		d.dimmest, d.brightest = 100, 255
	}
	for y := range height {
		spots := d.spots[d.index(0, y):][:width+1]
		for x, pixel := range picture.Words()[y*width:][:width] {
			if pixel == d.paper {
				spots[x] = spot{}
				continue
			}
			cover := d.cover(pixel)
			// Dots mix as light does, so the brightness is squared to undo its gamma.
			ink := min(luma(pixel), cover)
			ink = int(uint32(ink*ink) / uint32(max(cover, 1)))
			if onLight {
				ink = cover - ink
			}
			spots[x] = spot{uint8(cover), uint8(ink)}
		}
		d.spots[d.index(-1, y)], spots[width] = spots[0], spots[width-1]
	}
	copy(d.spots[d.index(-1, -1):][:d.stride], d.spots[d.index(-1, 0):])
	copy(d.spots[d.index(-1, height):], d.spots[d.index(-1, height-1):])
}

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
func (d *drawing) cover(pixel uint32) int {
	if d.paper == 0 {
		return int(pixel >> 24)
	}
	gap := func(shift uint) int {
		a, b := int(pixel>>shift&0xff), int(d.paper>>shift&0xff)
		return max(a-b, b-a)
	}
	return min(3*max(gap(0), gap(8), gap(16)), int(pixel>>24))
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

// dots draws a row of cells whose pixels are each set or not.
func (d *drawing) dots(cells []Cell, from image.Point, glyphs Glyphs) {
	for i := range cells {
		at := from.Add(image.Pt(i, 0))
		area := d.pixels(at, glyphs)
		var mask uint
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				if k := d.index(x, y); d.spots[k].cover != 0 && d.dotted(k, palette.Threshold(x, y)) {
					mask |= 1 << (2*(y-area.Min.Y) + x - area.Min.X)
				}
			}
		}
		r := ' '
		switch {
		case mask == 0:
		case glyphs == Braille:
			r = braille(mask)
		case glyphs == HalfBlock:
			r = quadrants[3*mask]
		default:
			r = glyphs.block(mask)
		}
		cells[i] = Cell{Rune: r, Style: d.style(area, mask)}
	}
}

func (d *drawing) dotted(i int, threshold uint8) bool {
	density := d.density(d.spots[i])
	if cover := int(d.spots[i].cover); d.colors != NoColor {
		density = cover * cover / 200 // colour does the shading, which a pattern would blur
	}
	return density+2*d.relief(i) > int(threshold) || d.outlined(i)
}

// density returns the share of 255 that ink should take up at a spot. It is never 0 inside
// a shape, and is higher where colour does part of the shading.
func (d *drawing) density(s spot) int {
	cover, ink := int(s.cover), int(s.ink)
	if d.colors == NoColor {
		return (cover + 7*ink) / 8
	}
	return (3*cover + 5*ink) / 8
}

// style returns the colours for a cell that shows the pixels of a mask.
func (d *drawing) style(area image.Rectangle, mask uint) Style {
	if d.colors == NoColor || mask == 0 && d.paper == 0 {
		return Style{}
	}
	style := Style{Background: d.colors.Fit(colorOf(d.paper))}
	if mask == 0 {
		return style
	}
	var (
		sum    channels
		alpha  int
		pixels = d.picture.Words()
	)
	for ; mask != 0; mask &= mask - 1 {
		k := bits.TrailingZeros(mask)
		pixel := pixels[(area.Min.Y+k/2)*d.picture.Width()+area.Min.X+k%2]
		sum, alpha = sum+spread(pixel), alpha+int(pixel>>24)
	}
	r, g, b := sum.split()
	most := max(r, g, b)
	level := d.dimmest + (d.brightest-d.dimmest)*min(most, alpha)/max(alpha, 1)
	// A little white keeps black ink from turning into a strong hue as it is brightened.
	white := alpha/32 + 1
	scaled := func(sum int) uint8 { return uint8(level * (sum + white) / (most + white)) }
	style.Foreground = d.colors.Fit(RGB(scaled(r), scaled(g), scaled(b)))
	return style
}
