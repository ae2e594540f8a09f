package cloud

import (
	"image/color"
	"math"
	"sync"

	"example.com/termrast/format/internal/numeric"
	"example.com/termrast/format/internal/source"
)

// colors collects sRGB colours whose scale the file leaves open: 1, 255 or 65535 is full brightness.
// Each batch takes the least scale that holds it, and those that prove too bright are dimmed at the end.
type colors struct {
	channels triple
	// packed is the attribute that holds red, green and blue in 32 bits, and alpha one that is ignored. Either may be −1.
	packed, alpha int
	list          []color.NRGBA

	lock    sync.Mutex
	batches []colorBatch
}

type colorBatch struct {
	first, count int
	full         float64
}

func findColors(k keys) colors {
	channels, packed, alpha := k.findTriple(colorNames), -1, -1
	if channels.found() {
		alpha = k.find("alpha", "a")
	} else {
		packed = k.find("rgb", "rgba")
	}
	return colors{channels: channels, packed: packed, alpha: alpha}
}

func (c *colors) found() bool { return c.channels.found() || c.packed >= 0 }

func (c *colors) put(first int, red, green, blue []float64, t numeric.Type) {
	var brightest float64
	for i, r := range red {
		if g, b := green[i], blue[i]; r > brightest || g > brightest || b > brightest {
			brightest = max(r, g, b)
		}
	}
	// A rounded or overexposed value may lie a little above the scale.
	full := 65535.0
	switch {
	case brightest < 2 && t.IsFloat():
		full = 1
	case brightest <= 256:
		full = 255
	}
	list, scale := c.list[first:][:len(red)], 1/full
	green, blue = green[:len(red)], blue[:len(red)]
	for i := range list {
		list[i] = color.NRGBA{source.Byte(red[i] * scale), source.Byte(green[i] * scale), source.Byte(blue[i] * scale), 255}
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	c.batches = append(c.batches, colorBatch{first, len(list), full})
}

// putPacked reads PCL's colours: 0xRRGGBB, in the bits of a number that may be declared a float.
func (c *colors) putPacked(first int, scratch []float64, rows Rows, a Attribute) {
	if rows.Bytes != nil && a.Type == numeric.Float32 {
		a.Type = numeric.Uint32 // some colours are NaN as floats
	}
	rows.read(scratch, &a, 0)
	for i, value := range scratch {
		word := uint32(int64(value))
		if a.Type == numeric.Float32 {
			word = math.Float32bits(float32(value))
		}
		c.list[first+i] = color.NRGBA{uint8(word >> 16), uint8(word >> 8), uint8(word), 255}
	}
}

// finish brings all batches to one scale.
func (c *colors) finish() []color.NRGBA {
	var full float64
	for _, batch := range c.batches {
		full = max(full, batch.full)
	}
	for _, batch := range c.batches {
		dim := func(v uint8) uint8 { return source.Byte(float64(v) / 255 * batch.full / full) }
		for i := batch.first; batch.full < full && i < batch.first+batch.count; i++ {
			c.list[i] = color.NRGBA{dim(c.list[i].R), dim(c.list[i].G), dim(c.list[i].B), 255}
		}
	}
	return c.list
}
