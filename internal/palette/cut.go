package palette

import (
	"image/color"
	"slices"
)

// Colours are chosen by a variant of Heckbert's median cut (1982) that splits the box with the greatest variance
// at its mean, as Wan, Wong and Prusinkiewicz do (1988). The cuts form a k-d tree, which then finds a colour's box.

// vector is red, green and blue, each scaled by how much the eye minds an error in it.
type vector struct{ r, g, b float32 }

const redWeight, blueWeight = 0.875, 0.625

func vectorOf(c color.RGBA) vector {
	return vector{float32(c.R) * redWeight, float32(c.G), float32(c.B) * blueWeight}
}

func (v vector) color() color.RGBA {
	return color.RGBA{uint8(v.r/redWeight + 0.5), uint8(v.g + 0.5), uint8(v.b/blueWeight + 0.5), 255}
}

func (v vector) plus(w vector, times float32) vector {
	return vector{v.r + w.r*times, v.g + w.g*times, v.b + w.b*times}
}

func (v vector) dot(w vector) float32 { return v.r*w.r + v.g*w.g + v.b*w.b }

func (v vector) channel(axis uint8) float32 { return [4]float32{v.r, v.g, v.b}[axis&3] }

// A box is a run of bins that will share one colour.
type box struct {
	bins   []bin
	node   int
	mean   vector
	axis   uint8   // the channel that varies most
	spread float64 // the sum of squared errors in that channel
}

// A node of the tree of cuts sends colours above its limit to next+1 and the others
// to next. In a leaf, next is 0.
type node struct {
	limit       float32
	next        uint16
	axis, index uint8
}

// cut chooses up to n colours by cutting the box with the greatest variance at its mean, again and again.
func (p *Palette) cut(n int) {
	for i := range p.bins {
		b := &p.bins[i]
		share := 1 / float32(int64(b.count))
		mean := func(c int) float32 { return float32(int64(b.sum[c])) * share }
		b.mean = vector{mean(0) * redWeight, mean(1), mean(2) * blueWeight}
	}
	p.tree = append(p.tree[:0], node{})
	p.boxes = append(p.boxes[:0], p.newBox(p.bins, 0))
	for len(p.boxes) < n {
		widest, most := 0, 0.0
		for i := range p.boxes {
			if spread := p.boxes[i].spread; spread > most {
				widest, most = i, spread
			}
		}
		if most == 0 {
			break
		}
		p.split(&p.boxes[widest])
	}
	p.colors = append(p.colors[:0], color.RGBA{})
	for _, b := range p.boxes {
		p.tree[b.node].index = uint8(len(p.colors))
		p.colors = append(p.colors, b.mean.color())
	}
}

func (p *Palette) split(b *box) {
	bins, limit, low := b.bins, b.mean.channel(b.axis), 0
	for i := range bins {
		if bins[i].mean.channel(b.axis) <= limit {
			bins[i], bins[low] = bins[low], bins[i]
			low++
		}
	}
	if low == 0 || low == len(bins) { // the spread was rounding error
		b.spread = 0
		return
	}
	next := len(p.tree)
	p.tree[b.node] = node{limit: limit, next: uint16(next), axis: b.axis}
	p.tree = append(p.tree, node{}, node{})
	*b = p.newBox(bins[:low], next)
	p.boxes = append(p.boxes, p.newBox(bins[low:], next+1))
}

func (p *Palette) newBox(bins []bin, node int) box {
	var count, red, green, blue, red2, green2, blue2 float64
	for i := range bins {
		n, mean := float64(int64(bins[i].count)), &bins[i].mean
		r, g, b := float64(mean.r), float64(mean.g), float64(mean.b)
		count += n
		red, green, blue = red+n*r, green+n*g, blue+n*b
		red2, green2, blue2 = red2+n*r*r, green2+n*g*g, blue2+n*b*b
	}
	count = max(count, 1)
	b := box{bins: bins, node: node, mean: vector{float32(red / count), float32(green / count), float32(blue / count)}}
	for axis, spread := range [3]float64{red2 - red*red/count, green2 - green*green/count, blue2 - blue*blue/count} {
		if spread > b.spread && (spread > p.Slack*p.Slack*count || b.strays(uint8(axis), float32(3*p.Slack))) {
			b.axis, b.spread = uint8(axis), spread
		}
	}
	return b
}

// strays says whether any colour in the box, however rare, lies further than reach from its mean.
func (b *box) strays(axis uint8, reach float32) bool {
	return slices.ContainsFunc(b.bins, func(one bin) bool {
		miss := one.mean.channel(axis) - b.mean.channel(axis)
		return miss*miss > reach*reach
	})
}

// find returns the index of the box that holds the colour.
func (p *Palette) find(v vector) uint8 {
	at, channels := &p.tree[0], [4]float32{v.r, v.g, v.b}
	for at.next != 0 {
		var above uint16
		if channels[at.axis&3] > at.limit {
			above = 1
		}
		at = &p.tree[at.next+above]
	}
	return at.index
}
