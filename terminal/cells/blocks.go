package cells

import "math/bits"

// A cell shows two colours. For half blocks that is exact. For quadrants and sextants it is two-means
// clustering, as in block truncation coding, solved by trying every partition of the cell's pixels.

func (b *band) halfBlocks(cells []Cell) {
	upper, lower := b.rows[0][:len(cells)], b.rows[1][:len(cells)]
	for i := range cells {
		top, bottom := colorOf(upper[i]), colorOf(lower[i])
		if b.colors != FullColor && top|bottom != Default {
			b.shade(&cells[i], i, top, bottom)
		} else {
			cells[i].setBlock('▀', top, bottom)
		}
	}
}

// setBlock gives the cell a block, in the one form that it has for each look.
func (c *Cell) setBlock(block rune, foreground, background Color) {
	switch foreground {
	case background:
		block, foreground = ' ', Default
	case Default:
		block, foreground, background = complement(block), background, Default
	}
	*c = Cell{Rune: block, Style: Style{Foreground: foreground, Background: background}}
}

// blocks draws quadrants or sextants.
func (b *band) blocks(cells []Cell) {
	_, height := b.glyphs.CellSize()
	var memory [6]uint32
	pixels := memory[:2*height]
	for i := range cells {
		some, all := uint32(0), ^uint32(0)
		for y, row := range b.rows[:height] {
			left, right := row[2*i], row[2*i+1]
			pixels[2*y], pixels[2*y+1] = left, right
			some, all = some|left|right, all&left&right
		}
		switch {
		case some == 0:
			cells[i] = Blank
		case all == 0:
			mask, color := b.rim(pixels, i)
			cells[i].setBlock(b.glyphs.block(mask), b.colors.fit(color), Default)
		case all == some:
			b.shade(&cells[i], i, colorOf(all), colorOf(all))
		default:
			b.split(&cells[i], i, pixels)
		}
	}
}

// rim returns the pixels to fill, and their colour, in a cell that the background shows through.
// It leaves out those that are much fainter than the rest.
func (b *band) rim(pixels []uint32, cell int) (mask uint, color Color) {
	var (
		alphas [6]uint8
		most   uint8
		sum    channels
	)
	for k, pixel := range pixels {
		if pixel != 0 {
			alphas[k] = b.picture.RGBAAt(2*(b.from.X+cell)+k%2, len(pixels)/2*b.from.Y+k/2).A
			most = max(most, alphas[k])
		}
	}
	for k, pixel := range pixels {
		if alphas[k] > most/2 {
			mask |= 1 << k
			sum += spread(pixel)
		}
	}
	return mask, sum.mean(bits.OnesCount(mask))
}

// split draws opaque pixels in the two colours that fit them best.
func (b *band) split(cell *Cell, i int, pixels []uint32) {
	mask, inside, total := bestSplit(pixels)
	count := bits.OnesCount(mask)
	foreground, background := inside.mean(count), (total - inside).mean(len(pixels)-count)
	switch {
	case b.colors == FullColor && foreground.near(background, 1):
		cell.setBlock(' ', background, background)
	case b.colors == Colors256 && foreground.near(background, 12), b.colors >= Colors16 && foreground.near(background, 32):
		// The palette cannot show so small a step, and would turn its shape into noise.
		last := len(pixels) - 1
		b.shade(cell, i, (spread(pixels[0]) + spread(pixels[1])).mean(2), (spread(pixels[last-1]) + spread(pixels[last])).mean(2))
	default:
		cell.setBlock(b.glyphs.block(mask), b.colors.fit(foreground), b.colors.fit(background))
	}
}

// shade draws a cell with no edge in it as half blocks, which keep a dither regular.
func (b *band) shade(cell *Cell, i int, top, bottom Color) {
	switch x, y := b.from.X+i, 2*b.from.Y; {
	case b.colors == FullColor:
	case b.smooth(i, top, bottom):
		top, bottom = b.colors.dither(top, x, y), b.colors.dither(bottom, x, y+1)
	default:
		top, bottom = b.colors.fit(top), b.colors.fit(bottom)
	}
	cell.setBlock('▀', top, bottom)
}

// smooth says whether colour changes so slowly around a cell that bands would show. Elsewhere
// a dither has no room to form a pattern: it looks like dirt, and takes many bytes.
func (b *band) smooth(i int, top, bottom Color) bool {
	across, _ := b.glyphs.CellSize()
	row := b.rows[0][:len(b.rows[0])-1] // without its padding
	left, right := colorOf(row[max(i-1, 0)*across]), colorOf(row[min((i+1)*across, len(row)-1)])
	return top.near(bottom, b.steepest) && left.near(right, b.steepest)
}

// bestSplit tries every way to part the pixels in two, and returns the mask that leaves
// the least squared error, with the sum of its pixels and the sum of all.
func bestSplit(pixels []uint32) (best uint, inside, total channels) {
	// The error is least where the part's sum lies furthest from the mean: |sum|² / (k × (n−k))
	// for k of n pixels. The weights are that divisor's inverse, times 360.
	weights := [...]int32{0, 72, 45, 40, 45, 72, 0, 0}
	if len(pixels) == 4 {
		weights = [...]int32{0, 120, 90, 120, 0, 0, 0, 0}
	}
	for _, pixel := range pixels {
		total += spread(pixel)
	}
	var (
		sums             [32][4]int32 // red, green, blue and count, for each mask without the last pixel
		most             int64
		n                = int32(len(pixels))
		red, green, blue = total.split()
	)
	for k, pixel := range pixels[:n-1] {
		r, g, b := n*int32(pixel&0xff)-int32(red), n*int32(pixel>>8&0xff)-int32(green), n*int32(pixel>>16&0xff)-int32(blue)
		for rest := range 1 << k {
			from, mask := &sums[rest&31], (rest|1<<k)&31
			r, g, b, count := from[0]+r, from[1]+g, from[2]+b, from[3]+1
			sums[mask] = [4]int32{r, g, b, count}
			most = max(most, int64(r*r+g*g+b*b)*int64(weights[count&7])<<5|int64(mask))
		}
	}
	best = uint(most & 31)
	for k, pixel := range pixels {
		inside += spread(pixel) * channels(best>>k&1)
	}
	return best, inside, total
}
