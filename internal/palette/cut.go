package palette

import "image/color"

// vector is red, green and blue, each scaled by how much the eye minds an error in it.
type vector [3]float32

var channelWeights = vector{0.875, 1, 0.625}

func vectorOf(c color.RGBA) vector {
	return vector{float32(c.R) * channelWeights[0], float32(c.G) * channelWeights[1], float32(c.B) * channelWeights[2]}
}

func (v vector) plus(w vector, times float32) vector {
	return vector{v[0] + w[0]*times, v[1] + w[1]*times, v[2] + w[2]*times}
}

func (v vector) dot(w vector) float32 { return v[0]*w[0] + v[1]*w[1] + v[2]*w[2] }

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
		for c, sum := range b.sum {
			b.mean[c] = float32(float64(sum)/float64(b.count)) * channelWeights[c]
		}
	}
	p.tree = append(p.tree[:0], node{})
	p.boxes = append(p.boxes[:0], newBox(p.bins, 0))
	for len(p.boxes) < n {
		widest := &p.boxes[0]
		for i := range p.boxes {
			if p.boxes[i].spread > widest.spread {
				widest = &p.boxes[i]
			}
		}
		if widest.spread <= 0 {
			break
		}
		p.split(widest)
	}
	p.colors = append(p.colors[:0], color.RGBA{})
	for _, b := range p.boxes {
		p.tree[b.node].index = uint8(len(p.colors))
		level := func(c int) uint8 { return uint8(b.mean[c]/channelWeights[c] + 0.5) }
		p.colors = append(p.colors, color.RGBA{level(0), level(1), level(2), 255})
	}
}

func (p *Palette) split(b *box) {
	bins, limit, low := b.bins, b.mean[b.axis], 0
	for i := range bins {
		if bins[i].mean[b.axis] <= limit {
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
	*b = newBox(bins[:low], next)
	p.boxes = append(p.boxes, newBox(bins[low:], next+1))
}

func newBox(bins []bin, node int) box {
	var count, red, green, blue, red2, green2, blue2 float64
	for i := range bins {
		n, mean := float64(int64(bins[i].count)), &bins[i].mean
		r, g, b := float64(mean[0]), float64(mean[1]), float64(mean[2])
		count += n
		red, green, blue = red+n*r, green+n*g, blue+n*b
		red2, green2, blue2 = red2+n*r*r, green2+n*g*g, blue2+n*b*b
	}
	count = max(count, 1)
	b := box{bins: bins, node: node, mean: vector{float32(red / count), float32(green / count), float32(blue / count)}}
	for axis, spread := range [3]float64{red2 - red*red/count, green2 - green*green/count, blue2 - blue*blue/count} {
		if spread > b.spread {
			b.axis, b.spread = uint8(axis), spread
		}
	}
	return b
}

// find returns the index of the box that holds the colour.
func (p *Palette) find(v vector) uint8 {
	at := &p.tree[0]
	for at.next != 0 {
		var above uint16
		if v[at.axis] > at.limit {
			above = 1
		}
		at = &p.tree[at.next+above]
	}
	return at.index
}
