// Package palette reduces pictures to what indexed formats can hold: a few
// colours chosen for them, and pixels that are either opaque or transparent.
package palette

import (
	"image"
	"image/color"

	"example.com/termrast/framebuffer"
)

// Transparent is the index of transparent pixels.
const Transparent = 0

// Palette is a set of colours fitted to pictures: [Palette.Add] them, [Palette.Choose]
// the colours, then [Palette.Map] them. Every pixel must be opaque or transparent, as
// [Flatten] leaves it. The zero value is ready for use.
type Palette struct {
	// Slack is how many levels of 255 colours may be off on average, or thrice that at worst, before they are worth another entry.
	Slack float64

	// slots holds, for each key, 0 if no pixel had it; otherwise the number of its bin
	// counted from 1 or, once the colours are chosen, its [Mix].
	slots   *[1 << keyBits]uint32
	bins    []bin
	dropped uint32 // the low bits of a pixel that keys leave out besides
	boxes   []box
	tree    []node
	colors  []color.RGBA
}

// Reset forgets the pictures and colours, and keeps the memory.
func (p *Palette) Reset() {
	for i := range p.bins {
		p.slots[key(p.bins[i].pixel)] = 0
	}
	p.bins, p.colors, p.dropped = p.bins[:0], p.colors[:0], 0
}

// Choose fixes the palette and returns it: the transparent entry, then opaque ones,
// at most n in all (2 to 256). It may be called again with another n.
// The slice is valid until the next Add, Choose or Reset.
func (p *Palette) Choose(n int) []color.RGBA {
	p.cut(min(max(n, 2), 256) - 1)
	for i, box := range p.boxes {
		for k := range box.bins {
			p.slots[key(box.bins[k].pixel)] = uint32(p.mix(box.bins[k].mean, uint8(i+1)))
		}
	}
	return p.colors
}

// Map sets each pixel of dst to the index for the picture's pixel at the same place,
// so dst must lie within the picture. The dither is fixed to the picture's corner, and
// colours that the palette has are not dithered. Map may be called from many goroutines.
func (p *Palette) Map(dst *image.Paletted, picture *framebuffer.Buffer) {
	area := dst.Rect
	for y := area.Min.Y; y < area.Max.Y; y++ {
		var thresholds [block]uint8
		for i := range thresholds {
			thresholds[i] = Threshold(area.Min.X+i, y)
		}
		p.mapRow(dst.Pix[(y-area.Min.Y)*dst.Stride:][:area.Dx()], picture.Row(y)[area.Min.X:area.Max.X], &thresholds)
	}
}

func (p *Palette) mapRow(indices []uint8, pixels []uint32, thresholds *[block]uint8) {
	for len(pixels) > 0 {
		n := min(len(pixels), block)
		if n < block || !p.mapBlock((*[block]uint8)(indices), pairs(pixels), thresholds) {
			for i, pixel := range pixels[:n] {
				indices[i] = p.mixOf(pixel).Pick(thresholds[i])
			}
		}
		for run := flatRun(pixels); n < run; {
			n += copy(indices[n:run], indices[:n])
		}
		indices, pixels = indices[n:], pixels[n:]
	}
}

// mapBlock reports false if it met a colour that was not added.
func (p *Palette) mapBlock(indices *[block]uint8, pairs *[block / 2]uint64, thresholds *[block]uint8) bool {
	slots, kept, all := p.slots, p.kept(), ^Mix(0)
	for i := 0; i < block-3; i += 4 {
		first, second := keys(pairs[i/2] & kept)
		third, fourth := keys(pairs[i/2+1] & kept)
		a, b, c, d := Mix(slots[first]), Mix(slots[second]), Mix(slots[third]), Mix(slots[fourth])
		all &= a & b & c & d
		if (a | b | c | d).plain() {
			indices[i], indices[i+1], indices[i+2], indices[i+3] = uint8(a), uint8(b), uint8(c), uint8(d)
			continue
		}
		indices[i], indices[i+1] = a.Pick(thresholds[i]), b.Pick(thresholds[i+1])
		indices[i+2], indices[i+3] = c.Pick(thresholds[i+2]), d.Pick(thresholds[i+3])
	}
	return all != 0
}

func (p *Palette) mixOf(pixel uint32) Mix {
	if mix := p.slots[key(pixel&^p.dropped)]; mix != 0 {
		return Mix(mix)
	}
	want := vectorOf(color.RGBA{R: uint8(pixel), G: uint8(pixel >> 8), B: uint8(pixel >> 16)})
	return p.mix(want, p.nearest(want))
}

// nearest returns a close entry for a colour that was not added. Its box will do unless it lies far out in it.
func (p *Palette) nearest(want vector) uint8 {
	const far = 24 * 24
	distance := func(index int) float32 {
		miss := want.plus(p.boxes[index-1].mean, -1)
		return miss.dot(miss)
	}
	best := int(p.find(want))
	if least := distance(best); least > far {
		for index := 1; index <= len(p.boxes); index++ {
			if d := distance(index); d < least {
				best, least = index, d
			}
		}
	}
	return uint8(best)
}

// mix returns the first entry for a colour and, if that is visibly off, one on the other side to dither with.
func (p *Palette) mix(want vector, first uint8) Mix {
	const visibleError, leastShare = 9, 0.2
	origin := vectorOf(p.colors[first])
	miss := want.plus(origin, -1)
	if miss.dot(miss) > visibleError {
		second := p.find(want.plus(miss, 2))
		step := vectorOf(p.colors[second]).plus(origin, -1)
		if along, length := miss.dot(step), step.dot(step); along > leastShare*length {
			return NewMix(first, second, uint8(255*min(along/length, 1)))
		}
	}
	return NewMix(first, first, 0)
}
