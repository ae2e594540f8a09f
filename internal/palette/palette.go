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
	// slots holds, for each key, 0 if no pixel had it; otherwise the number of its bin
	// counted from 1 or, once the colours are chosen, its [Mix].
	slots  *[1 << keyBits]uint32
	bins   []bin
	boxes  []box
	tree   []node
	colors []color.RGBA
}

// A bin sums the pixels that share a key.
type bin struct {
	key   uint32
	count uint64
	sum   [3]uint64
	mean  vector
}

const keyBits = 19

// key keeps 7 bits of green and 6 each of red and blue.
func key(pixel uint32) uint32 { return pixel>>2&0x3f | pixel>>3&0x1fc0 | pixel>>5&0x7e000 }

// Reset forgets the pictures and colours, and keeps the memory.
func (p *Palette) Reset() {
	for i := range p.bins {
		p.slots[p.bins[i].key] = 0
	}
	p.bins, p.colors = p.bins[:0], p.colors[:0]
}

// Add counts the pixels in an area of the picture. After Choose it starts a new palette.
func (p *Palette) Add(picture *framebuffer.Buffer, area image.Rectangle) {
	if p.slots == nil {
		p.slots = new([1 << keyBits]uint32)
	}
	if len(p.colors) > 0 {
		p.Reset()
	}
	area = area.Intersect(picture.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		p.addRow(row(picture, y)[area.Min.X:area.Max.X])
	}
}

func (p *Palette) addRow(pixels []uint32) {
	slots := p.slots
	for _, pixel := range pixels {
		if pixel == 0 {
			continue
		}
		k := key(pixel)
		if slots[k] == 0 {
			p.bins = append(p.bins, bin{key: k})
			slots[k] = uint32(len(p.bins))
		}
		b := &p.bins[slots[k]-1]
		b.count++
		b.sum[0] += uint64(pixel & 0xff)
		b.sum[1] += uint64(pixel >> 8 & 0xff)
		b.sum[2] += uint64(pixel >> 16 & 0xff)
	}
}

// Choose fixes the palette and returns it: the transparent entry, then opaque ones,
// at most n in all (2 to 256). The slice is valid until the next Add or Reset.
func (p *Palette) Choose(n int) []color.RGBA {
	p.cut(min(max(n, 2), 256) - 1)
	for i := range p.bins {
		p.slots[p.bins[i].key] = uint32(p.mix(p.bins[i].mean))
	}
	return p.colors
}

// Map sets each pixel of dst to the index for the picture's pixel at the same place,
// so dst must lie within the picture. The dither is fixed to the picture's corner, and
// colours that the palette has are not dithered. Map may be called from many goroutines.
func (p *Palette) Map(dst *image.Paletted, picture *framebuffer.Buffer) {
	area, slots := dst.Rect, p.slots
	for y := area.Min.Y; y < area.Max.Y; y++ {
		pixels := row(picture, y)[area.Min.X:area.Max.X]
		indices := dst.Pix[(y-area.Min.Y)*dst.Stride:][:len(pixels)]
		thresholds := &bayer[y&7]
		for i, pixel := range pixels {
			if pixel == 0 {
				indices[i] = Transparent
				continue
			}
			mix := Mix(slots[key(pixel)])
			if mix == 0 {
				mix = p.mix(vectorOf(color.RGBA{R: uint8(pixel), G: uint8(pixel >> 8), B: uint8(pixel >> 16)}))
			}
			indices[i] = mix.Pick(thresholds[(area.Min.X+i)&7])
		}
	}
}

// mix finds the entry for a colour and, if that is visibly off, one on the other side to dither with.
func (p *Palette) mix(want vector) Mix {
	const visibleError, leastShare = 9, 0.125
	first := p.find(want)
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

func row(picture *framebuffer.Buffer, y int) []uint32 {
	return picture.Words()[y*picture.Width():][:picture.Width()]
}
