package palette

import (
	"image"

	"example.com/termrast/framebuffer"
)

// A palette is fitted to a histogram, whose bins hold the colours that agree in their top bits. Only some rows are counted in
// full, and the others are searched for colours not yet seen. If there are too many bins, more low bits are dropped.

// A bin sums the pixels that share a key.
type bin struct {
	pixel uint32 // any one of them
	count uint64
	sum   [3]uint64
	mean  vector
}

const keyBits = 20

// key keeps 7 bits of green, 6 each of red and blue, and one of alpha.
func key(pixel uint32) uint32 {
	first, _ := keys(uint64(pixel))
	return first
}

// keys is key for the two pixels in a word.
func keys(pair uint64) (first, second uint32) {
	const both = 1<<32 + 1
	k := pair>>2&(0x3f*both) | pair>>3&(0x1fc0*both) | pair>>5&(0xfe000*both)
	return uint32(k) % (1 << keyBits), uint32(k>>32) % (1 << keyBits)
}

// kept is the bits of two pixels that their keys are made from.
func (p *Palette) kept() uint64 { return ^(uint64(p.dropped) * (1<<32 + 1)) }

// Add counts the pixels in an area of the picture. After Choose it starts a new palette.
func (p *Palette) Add(picture *framebuffer.Buffer, area image.Rectangle) {
	if p.slots == nil {
		p.slots = new([1 << keyBits]uint32)
		p.slots[key(0)] = uint32(NewMix(Transparent, Transparent, 0))
	}
	if len(p.colors) > 0 {
		p.Reset()
	}
	area = area.Intersect(picture.Rect)
	// Some rows are enough to weigh the colours, but a rare one may be in any.
	const manyBins, enoughRows = 8000, 64
	sampled := area.Dy()/enoughRows | 1
	for y := area.Min.Y; y < area.Max.Y; y++ {
		if pixels := picture.Row(y)[area.Min.X:area.Max.X]; (y-area.Min.Y)%sampled == 0 {
			p.countRow(pixels, uint64(sampled))
		} else {
			p.skimRow(pixels)
		}
		if len(p.bins) > manyBins && p.dropped != coarsest {
			p.coarsen()
		}
	}
}

// countRow counts every pixel, as so many.
func (p *Palette) countRow(pixels []uint32, times uint64) {
	for len(pixels) > 0 {
		n := flatRun(pixels)
		if n > 0 {
			p.count(pixels[0], uint64(n)*times)
		} else {
			n = min(len(pixels), block)
			for _, pixel := range pixels[:n] {
				p.count(pixel, times)
			}
		}
		pixels = pixels[n:]
	}
}

// skimRow counts only the pixels that are unlike any before.
func (p *Palette) skimRow(pixels []uint32) {
	for len(pixels) > 0 {
		n := max(flatRun(pixels), min(len(pixels), block))
		if n < block || !p.seen(pairs(pixels)) {
			for _, pixel := range pixels[:min(n, block)] {
				if p.slots[key(pixel&^p.dropped)] == 0 {
					p.count(pixel, 1)
				}
			}
		}
		pixels = pixels[n:]
	}
}

func (p *Palette) seen(pairs *[block / 2]uint64) bool {
	slots, kept := p.slots, p.kept()
	for _, pair := range pairs {
		if first, second := keys(pair & kept); slots[first] == 0 || slots[second] == 0 {
			return false
		}
	}
	return true
}

func (p *Palette) count(pixel uint32, times uint64) {
	if pixel < opaque {
		return
	}
	b := p.binOf(pixel &^ p.dropped)
	b.count += times
	b.sum[0] += times * uint64(pixel&0xff)
	b.sum[1] += times * uint64(pixel>>8&0xff)
	b.sum[2] += times * uint64(pixel>>16&0xff)
}

func (p *Palette) binOf(pixel uint32) *bin {
	slot := &p.slots[key(pixel)]
	if *slot == 0 {
		p.bins = append(p.bins, bin{pixel: pixel})
		*slot = uint32(len(p.bins))
	}
	return &p.bins[*slot-1]
}

const coarse, coarsest = 0x070707, 0x0f070f

// coarsen merges neighbouring bins. With so many colours no palette could tell them apart.
func (p *Palette) coarsen() {
	fine, dropped := p.bins, uint32(coarse)
	if p.dropped == coarse {
		dropped = coarsest
	}
	p.Reset()
	p.dropped = dropped
	for _, old := range fine { // the new bins reuse the memory of those already read
		b := p.binOf(old.pixel &^ p.dropped)
		b.count += old.count
		for c := range b.sum {
			b.sum[c] += old.sum[c]
		}
	}
}
