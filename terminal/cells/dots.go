package cells

import (
	"image"

	"example.com/termrast/internal/palette"
)

// Dots are an ordered dither of the ink (Bayer, 1973), sharpened by its Laplacian. Silhouettes and thin lines are always set.

// dots draws a row of cells whose pixels are each set or not.
func (d *drawing) dots(cells []Cell, from image.Point, glyphs Glyphs) {
	for i := range cells {
		at := from.Add(image.Pt(i, 0))
		area := d.pixels(at, glyphs)
		var mask uint
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				if k := d.index(x, y); d.samples[k].cover != 0 && d.dotted(k, palette.Threshold(x, y)) {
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
	s := d.samples[i]
	density := d.density(s)
	if d.colors <= Colors256 { // colour does the shading, which a pattern would blur, but for the faintest parts
		density = min(int(s.cover)*5/4-32, int(s.cover)/4+2*int(s.ink))
	}
	return density+2*d.laplacian(i) > int(threshold) || d.outlined(i)
}

// density returns the share of 255 that ink should take up at a sample. It is never 0 inside
// a shape, and is higher where colour does part of the shading.
func (d *drawing) density(s sample) int {
	cover, ink := int(s.cover), int(s.ink)
	if d.colors == NoColor {
		return (cover + 7*ink) / 8
	}
	return (3*cover + 5*ink) / 8
}
