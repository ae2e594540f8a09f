package ktx2

// BasisLZ has canonical Huffman codes as DEFLATE does: a table is sent as the lengths of its codes, themselves Huffman-coded.

import (
	"math/bits"

	"example.com/termrast/format/internal/numeric"
)

// bitReader is damaged past the end of its data, or at a code that stands for nothing. It then gives zeros.
type bitReader struct {
	numeric.BitReader
	invalid bool
}

func (r *bitReader) damaged() bool { return r.invalid || r.At > 8*uint(len(r.Data)) }

func (r *bitReader) read(n uint) int {
	value := r.Peek() & (1<<n - 1)
	r.At += n
	return int(value)
}

// varint reads a number in groups of n bits, lowest first. A further bit after each says whether more follow.
func (r *bitReader) varint(n uint) (value int) {
	for shift, more := uint(0), 1; more != 0 && shift < 32; shift += n {
		value |= r.read(n) << shift
		more = r.read(1)
	}
	return value
}

// huffman holds a symbol and the length of its code for every string of bits as long as the longest code.
type huffman []struct {
	symbol uint16
	length uint8
}

const maxCodeLength = 16

func newHuffman(lengths []uint8) huffman {
	var longest uint8
	var next [maxCodeLength + 2]uint
	for _, length := range lengths {
		longest = max(longest, length)
		next[length+1]++
	}
	next[1] = 0
	for length := 2; length <= maxCodeLength; length++ {
		next[length] = (next[length-1] + next[length]) << 1
	}
	table := make(huffman, 1<<longest)
	for symbol, length := range lengths {
		if length == 0 || next[length] >= 1<<length {
			continue
		}
		for i := int(bits.Reverse16(uint16(next[length])) >> (16 - length)); i < len(table); i += 1 << length {
			table[i].symbol, table[i].length = uint16(symbol), length
		}
		next[length]++
	}
	return table
}

func (r *bitReader) symbol(table huffman) int {
	entry := table[int(r.Peek())&(len(table)-1)]
	r.At += uint(entry.length)
	r.invalid = r.invalid || entry.length == 0
	return int(entry.symbol)
}

func (r *bitReader) table() huffman {
	count := r.read(14)
	if count == 0 {
		return newHuffman(nil)
	}
	order := [...]int{17, 18, 19, 20, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15, 16}
	var ownLengths [len(order)]uint8
	for _, symbol := range order[:min(r.read(5), len(order))] {
		ownLengths[symbol] = uint8(r.read(3))
	}
	// The symbols after the lengths are runs: two of zeros, and two of the last length.
	runs := [...]struct{ bits, least uint }{{3, 3}, {7, 11}, {2, 3}, {7, 7}}
	own, lengths := newHuffman(ownLengths[:]), make([]uint8, 0, count)
	for len(lengths) < count {
		symbol := r.symbol(own)
		length, repeat := uint8(symbol), 1
		if run := symbol - maxCodeLength - 1; run >= 0 {
			length, repeat = 0, int(runs[run].least)+r.read(runs[run].bits)
			if run >= 2 && len(lengths) > 0 {
				length = lengths[len(lengths)-1]
			}
		}
		for range repeat {
			lengths = append(lengths, length)
		}
	}
	r.invalid = r.invalid || len(lengths) > count
	return newHuffman(lengths)
}
