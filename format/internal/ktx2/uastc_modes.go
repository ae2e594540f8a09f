package ktx2

import "sync"

// mode is one of UASTC's layouts of a block, from the Khronos Data Format Specification.
type mode struct {
	// code is the block's lowest bits, of which there are codeBits. hintBits follow, which only transcoders need.
	code, codeBits, hintBits uint
	// channels is 3 for RGB, 4 for RGBA and 2 for luminance and alpha. It is 0 for a block of one colour.
	channels int
	// An endpoint has endpointBits below one digit in a radix of 3 or 5, or of 1 if it has no such digit.
	endpointBits, radix uint
	weightBits          uint
	dualPlane           bool
	// partitions holds the patterns that the block chooses from: the subset of each texel. It is nil if there is one subset.
	partitions []string
	subsets    int
}

var modes = [...]mode{
	0:  {0x01, 4, 15, 3, 6, 3, 4, false, nil, 1},
	1:  {0x35, 6, 15, 3, 8, 1, 2, false, nil, 1},
	2:  {0x1d, 5, 15, 3, 4, 1, 3, false, twoSubsets, 2},
	3:  {0x03, 5, 15, 3, 2, 3, 2, false, threeSubsets, 3},
	4:  {0x13, 5, 15, 3, 3, 5, 2, false, twoSubsets, 2},
	5:  {0x0b, 5, 15, 3, 8, 1, 3, false, nil, 1},
	6:  {0x1b, 5, 15, 3, 5, 5, 2, true, nil, 1},
	7:  {0x07, 5, 15, 3, 3, 5, 2, false, mergedSubsets, 2},
	8:  {code: 0x17, codeBits: 5},
	9:  {0x0f, 5, 23, 4, 4, 1, 2, false, twoSubsets, 2},
	10: {0x02, 3, 17, 4, 4, 3, 4, false, nil, 1},
	11: {0x00, 2, 17, 4, 4, 3, 2, true, nil, 1},
	12: {0x06, 3, 17, 4, 6, 3, 3, false, nil, 1},
	13: {0x1f, 5, 23, 4, 8, 1, 1, true, nil, 1},
	14: {0x0d, 5, 23, 4, 8, 1, 2, false, nil, 1},
	15: {0x05, 7, 23, 2, 8, 1, 4, false, nil, 1},
	16: {0x15, 6, 23, 2, 8, 1, 2, false, twoSubsets, 2},
	17: {0x25, 6, 23, 2, 8, 1, 2, true, nil, 1},
	18: {0x09, 4, 15, 3, 5, 1, 5, false, nil, 1},
}

const oneSubset = "0000000000000000"

var (
	twoSubsets = []string{
		"0011001100110011", "0001000100010001", "1000100010001000", "0001001100110111", "1111111011101100", "0011011101111111",
		"1110110010000000", "1111111011001000", "0000000000010011", "1100100000000000", "0000000101111111", "1111111111101000",
		"1110100000000000", "1111111100000000", "0000111111111111", "1111111111110000", "1000111011111111", "1111111101110001",
		"0111001100010000", "0011000100000000", "0000100011001110", "1111111101110011", "1000110011001110", "0011000100010000",
		"1111011101110011", "0110011001100110", "1111000000001111", "1010101010101010", "1111000011110000", "1001001101101100",
	}
	threeSubsets = []string{
		"0000000011221122", "1111111100002222", "1111000000002222", "1111222200000000", "1120112011201120", "0112011201120112",
		"0211021102110211", "2000200021112111", "2012201220122012", "1111000022221111", "0022001100110022",
	}
	mergedSubsets = []string{
		"0000111100000000", "0010001000100010", "1100110010000000", "0000000100110011", "1111111100001111", "0100010001000100",
		"0001001111111111", "0111001100110011", "1100000000111100", "0111011100000000", "0000000011101110", "1100000000001100",
		"0111001100000000", "0000000111111111", "1111111111110110", "1100110011001000", "1111111110001000", "0011011011001000",
		"1111011100000000",
	}
)

// preparedMode is a mode with the values that its endpoints and weights stand for.
type preparedMode struct {
	*mode
	endpoints [256]uint8
	weights   [32]uint8
}

// modesByCode returns the mode for each value of a block's lowest 7 bits, or nil for the one that is reserved.
var modesByCode = sync.OnceValue(func() (table *[128]*preparedMode) {
	table = new([128]*preparedMode)
	for i := range modes {
		m := &preparedMode{mode: &modes[i]}
		for value := range m.radix << m.endpointBits {
			m.endpoints[value] = m.unquantize(value>>m.endpointBits, value&(1<<m.endpointBits-1))
		}
		for value := uint(1); value < 1<<m.weightBits; value++ {
			weight := replicate(value, m.weightBits, 6)
			m.weights[value] = uint8(weight + weight/33)
		}
		for code := m.code; code < uint(len(table)); code += 1 << m.codeBits {
			table[code] = m
		}
	}
	return table
})

// replicate widens a value by repeating its bits.
func replicate(value, from, to uint) uint {
	for ; from < to; from *= 2 {
		value |= value << from
	}
	return value >> (from - to)
}

// unquantize is ASTC's endpoint unquantization. The lowest bit mirrors the value, the others spread over 9 bits, and the digit adds steps.
func (m *mode) unquantize(digit, bits uint) uint8 {
	if m.radix == 1 {
		return uint8(replicate(bits, m.endpointBits, 8))
	}
	upper, mirror := bits>>1, 0x1ff*(bits&1)
	step := [...]uint{2: 93, 3: 26, 4: 22, 5: 6, 6: 5}[m.endpointBits]
	spread := [...]uint{
		2: 0x116 * upper, 3: upper<<7 | upper<<1 | upper>>1, 4: upper<<6 | upper, 5: upper<<5 | upper>>3, 6: upper<<4 | upper>>4,
	}
	return uint8(mirror&0x80 | (digit*step+spread[m.endpointBits]^mirror)>>2)
}
