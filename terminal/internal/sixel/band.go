package sixel

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"example.com/termrast/internal/palette"
)

const bandHeight = 6

// A band is six rows of indices. It is sent as one pass from left to right for each
// colour in it, where a character holds the pixels of a column that have that colour.
type band struct {
	rows   [bandHeight][]uint8
	passes [256]pass
	used   []uint8 // the indices whose passes have begun
	memory []byte
}

// A pass is coded as the columns arrive, but for its last run, which may yet grow.
type pass struct {
	start, end int   // of its text in the band's memory
	from, to   int32 // the columns of the last run
	pixels     uint8
}

func (b *band) resize(width int) {
	// Run lengths never make a pass longer than the band is wide.
	stride := width + longestRun
	size := (bandHeight + len(b.passes)) * stride
	b.memory, b.used = slices.Grow(b.memory[:0], size)[:size], slices.Grow(b.used, len(b.passes))
	for i := range b.rows {
		b.rows[i] = b.memory[i*stride:][:width]
	}
	for i := range b.passes {
		start := (bandHeight + i) * stride
		b.passes[i] = pass{start: start, end: start}
	}
}

// append appends the band, with its transparent pixels only if it is opaque.
func (b *band) append(dst []byte, opaque bool) []byte {
	b.scan()
	start := len(dst)
	for _, index := range b.used {
		p := &b.passes[index]
		if index != unpainted && (opaque || index != palette.Transparent) {
			if len(dst) > start {
				dst = append(dst, '$')
			}
			dst = appendNumber(append(dst, '#'), int(index))
			dst = append(dst, b.memory[p.start:putRun(b.memory, p.end, p.pixels, p.to-p.from)]...)
		}
		*p = pass{start: p.start, end: p.start}
	}
	b.used = b.used[:0]
	return dst
}

// scan finds the runs of equal columns, comparing eight at a time with their neighbours.
func (b *band) scan() {
	width, from := len(b.rows[0]), 0
	for x := 0; x < width; x += 8 {
		var differing uint64
		var window [bandHeight][8]byte
		for i := range b.rows {
			nine := b.rows[i][x : x+9] // rows have room past their ends
			window[i] = [8]byte(nine)
			differing |= binary.LittleEndian.Uint64(nine) ^ binary.LittleEndian.Uint64(nine[1:])
		}
		ends := ^zeroBytes(differing)
		if last := width - 1 - x; last < 8 {
			ends = ends&(1<<last-1) | 1<<last
		}
		for ; ends != 0; ends &= ends - 1 {
			k := bits.TrailingZeros8(ends) & 7
			column := uint64(window[0][k]) | uint64(window[1][k])<<8 | uint64(window[2][k])<<16 |
				uint64(window[3][k])<<24 | uint64(window[4][k])<<32 | uint64(window[5][k])<<40
			b.add(column, int32(from), int32(x+k+1))
			from = x + k + 1
		}
	}
}

// zeroBytes returns a bit for each byte of the word that is 0.
func zeroBytes(word uint64) uint8 {
	const low7, gather = 0x7f7f7f7f7f7f7f7f, 0x0002040810204081
	return uint8(^(word&low7 + low7 | word | low7) * gather >> 56)
}

// add hands a run of equal columns, one index a byte, to the passes of their colours.
func (b *band) add(column uint64, from, to int32) {
	const ones, all = 0x010101010101, 1<<bandHeight - 1
	for left := uint8(all); left != 0; {
		index := uint8(column >> (8 * bits.TrailingZeros8(left) & 63))
		pixels := zeroBytes(column^uint64(index)*ones) & all
		left &^= pixels

		p := &b.passes[index]
		if p.to == from && p.pixels == pixels {
			p.to = to
			continue
		}
		if p.to == 0 {
			b.used = append(b.used, index)
		}
		if run, gap := p.to-p.from, from-p.to; max(run, gap) < int32(len(shortRuns)) {
			p.end = putShortRun(b.memory, putShortRun(b.memory, p.end, p.pixels, run), 0, gap)
		} else {
			p.end = putRun(b.memory, putRun(b.memory, p.end, p.pixels, run), 0, gap)
		}
		p.from, p.to, p.pixels = from, to, pixels
	}
}
