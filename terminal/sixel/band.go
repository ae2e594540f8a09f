package sixel

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/palette"
)

const bandHeight = 6

// A band is six rows of indices. It is sent as one pass from left to right for each
// colour in it, where a character holds the pixels of a column that have that colour.
type band struct {
	rows   [bandHeight][]uint8
	passes [256]pass
	used   []uint8 // the indices whose passes have begun, from left to right
	memory []byte
}

// A pass is coded as the columns arrive, but for its last run, which may yet grow.
type pass struct {
	start, end int   // of its text in the band's memory
	left       int32 // the column where that text starts
	from, to   int32 // the columns of the last run
	pixels     uint8
}

func (b *band) resize(width int) {
	// Run lengths never make a pass longer than the band is wide.
	stride := width + longestRun
	size := (bandHeight + len(b.passes)) * stride
	b.memory, b.used = grow.Reuse(b.memory, size), slices.Grow(b.used, len(b.passes))
	for i := range b.rows {
		b.rows[i] = b.memory[i*stride:][:width]
	}
	for i := range b.passes {
		b.passes[i] = pass{start: (bandHeight + i) * stride}
	}
}

// append appends the band, with its transparent pixels only if it is opaque.
func (b *band) append(dst []byte, opaque bool) []byte {
	b.scan()
	waiting := slices.DeleteFunc(b.used, func(index uint8) bool { return index == unpainted || index == palette.Transparent && !opaque })
	// A pass follows the last on its line if it can, which saves going back and skipping forward again.
	for at, i := int32(0), 0; len(waiting) > 0; {
		for i < len(waiting) && b.passes[waiting[i]].left < at {
			i++
		}
		if i == len(waiting) {
			dst, at, i = append(dst, '$'), 0, 0
		}
		p := &b.passes[waiting[i]]
		dst = appendNumber(append(slices.Grow(dst, 4+longestRun), '#'), int(waiting[i]))
		dst = dst[:putRun(dst[:cap(dst)], len(dst), 0, p.left-at)]
		dst = append(dst, b.memory[p.start:putRun(b.memory, p.end, p.pixels, p.to-p.from)]...)
		at, p.to, waiting = p.to, 0, append(waiting[:i], waiting[i+1:]...)
	}
	b.used, b.passes[unpainted].to, b.passes[palette.Transparent].to = b.used[:0], 0, 0
	return dst
}

const ones = 0x0101010101010101

// same returns 1 in each byte that two words agree in, and 0 in the others.
func same(a, b uint64) uint64 {
	const low7 = 0x7f * ones
	return ^((a^b)&low7 + low7 | (a ^ b)) >> 7 & ones
}

// scan hands the runs of equal columns to the passes of their colours. A word holds eight columns of a row.
func (b *band) scan() {
	width, done := len(b.rows[0]), int32(0)
	for x := 0; x < width; x += 8 {
		var (
			words     [bandHeight]uint64
			differing uint64
		)
		for i := range b.rows {
			nine := b.rows[i][x : x+9] // rows have room past their ends
			words[i] = binary.LittleEndian.Uint64(nine)
			differing |= words[i] ^ binary.LittleEndian.Uint64(nine[1:])
		}
		ends := same(differing, 0) ^ ones
		if last := 8 * (width - 1 - x); last < 64 {
			ends = ends&(1<<last-1) | 1<<last
		}
		if ends != 0 {
			done = b.add(&words, ends, int32(x), done)
		}
	}
}

// add takes eight columns from x on, with a 1 in ends for each that ends a run. The first
// of those runs starts at column done. It returns where the last one ends.
func (b *band) add(rows *[bandHeight]uint64, ends uint64, x, done int32) int32 {
	// For each pixel, find those from it downwards that have its colour.
	r0, r1, r2, r3, r4, r5 := rows[0], rows[1], rows[2], rows[3], rows[4], rows[5]
	below := [8]uint64{
		same(r0, r1)<<1 | same(r0, r2)<<2 | same(r0, r3)<<3 | same(r0, r4)<<4 | same(r0, r5)<<5,
		same(r1, r2)<<2 | same(r1, r3)<<3 | same(r1, r4)<<4 | same(r1, r5)<<5,
		same(r2, r3)<<3 | same(r2, r4)<<4 | same(r2, r5)<<5,
		same(r3, r4)<<4 | same(r3, r5)<<5,
		same(r4, r5) << 5,
	}
	topmost := ends * (1<<bandHeight - 1) &^ (below[0] | below[1] | below[2] | below[3] | below[4])
	for from := done; topmost != 0; topmost &= topmost - 1 {
		bit := bits.TrailingZeros64(topmost)
		row, shift, to := bit&7, bit&56, x+int32(bit>>3)+1
		index, pixels := uint8(rows[row]>>shift), uint8(below[row]>>shift)|1<<row
		from, done = from+(done-from)&((done-to)>>31), to // from moves on with each new column

		p := &b.passes[index]
		if p.to == 0 {
			b.used = append(b.used, index)
			*p = pass{start: p.start, end: p.start, left: from, from: from, to: to, pixels: pixels}
			continue
		}
		// Whether the last run goes on is too hard to predict for a branch: if so, none of it is written.
		gap := from - p.to
		ended := -(gap | int32(p.pixels^pixels)) >> 31
		if run := (p.to - p.from) & ended; max(run, gap) < int32(len(shortRuns)) {
			p.end = putShortRun(b.memory, putShortRun(b.memory, p.end, p.pixels, run), 0, gap)
		} else {
			p.end = putRun(b.memory, putRun(b.memory, p.end, p.pixels, run), 0, gap)
		}
		p.from, p.to, p.pixels = p.from+(from-p.from)&ended, to, pixels
	}
	return done
}
