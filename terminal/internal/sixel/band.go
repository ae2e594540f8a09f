package sixel

import (
	"math/bits"
	"slices"
	"strconv"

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
	text     []byte
	from, to int32 // the columns of the last run
	pixels   uint8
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
		b.passes[i] = pass{text: b.memory[(bandHeight+i)*stride:][:0:stride]}
	}
}

// append appends the band, with its transparent pixels only if it is opaque.
func (b *band) append(dst []byte, opaque bool) []byte {
	r0 := b.rows[0]
	r1, r2, r3, r4, r5 := b.rows[1][:len(r0)], b.rows[2][:len(r0)], b.rows[3][:len(r0)], b.rows[4][:len(r0)], b.rows[5][:len(r0)]
	last, from := ^uint64(0), 0
	for x := range r0 {
		column := uint64(r0[x]) | uint64(r1[x])<<8 | uint64(r2[x])<<16 | uint64(r3[x])<<24 | uint64(r4[x])<<32 | uint64(r5[x])<<40
		if column != last {
			if x > 0 {
				b.add(last, int32(from), int32(x))
			}
			last, from = column, x
		}
	}
	b.add(last, int32(from), int32(len(r0)))

	start := len(dst)
	for _, index := range b.used {
		p := &b.passes[index]
		if index != unpainted && (opaque || index != palette.Transparent) {
			if len(dst) > start {
				dst = append(dst, '$')
			}
			dst = strconv.AppendInt(append(dst, '#'), int64(index), 10)
			dst = append(dst, appendRun(p.text, p.pixels, p.to-p.from)...)
		}
		*p = pass{text: p.text[:0]}
	}
	b.used = b.used[:0]
	return dst
}

// add hands a run of equal columns, one index a byte, to the passes of their colours.
func (b *band) add(column uint64, from, to int32) {
	const ones, low7, all = 0x010101010101, 0x7f7f7f7f7f7f, 1<<bandHeight - 1
	for left := uint8(all); left != 0; {
		index := uint8(column >> (8 * bits.TrailingZeros8(left) & 63))
		// Find the bytes that equal index, and gather one bit from each.
		differing := column ^ uint64(index)*ones
		equal := ^(differing&low7 + low7 | differing) >> 7 & ones
		pixels := uint8(equal * 0x0102040810204080 >> 56)
		left &^= pixels

		p := &b.passes[index]
		if p.to == from && p.pixels == pixels {
			p.to = to
			continue
		}
		if p.to == 0 {
			b.used = append(b.used, index)
		}
		p.text = appendRun(appendRun(p.text, p.pixels, p.to-p.from), 0, from-p.to)
		p.from, p.to, p.pixels = from, to, pixels
	}
}

// longestRun is the most bytes that appendRun writes.
const longestRun = len("!2147483647?")

// appendRun appends n columns of the same pixels to text, which has room for them.
func appendRun(text []byte, pixels uint8, n int32) []byte {
	if n > 3 {
		return appendRepeat(text, '?'+pixels, n)
	}
	end := len(text)
	*(*[3]byte)(text[end : end+3]) = [3]byte{'?' + pixels, '?' + pixels, '?' + pixels}
	return text[:end+int(n)]
}

func appendRepeat(text []byte, character byte, n int32) []byte {
	switch {
	case n < 10:
		return append(text, '!', '0'+byte(n), character)
	case n < 100:
		return append(text, '!', '0'+byte(n/10), '0'+byte(n%10), character)
	}
	return append(strconv.AppendInt(append(text, '!'), int64(n), 10), character)
}
