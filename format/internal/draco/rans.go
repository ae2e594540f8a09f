// Range asymmetric numeral systems (Duda, "Asymmetric Numeral Systems", 2013) keep one
// integer of state. Its low bits pick a slot, and the slot a symbol, which owns as many
// slots as it is likely. Bytes refill the state, from the block's end to its start.

package draco

import "example.com/termrast/format/internal/numeric"

// ans is the state of a decoder, and the bytes that it has left.
type ans struct {
	data  []byte
	state uint32
}

// ans reads a block of coded bytes. The state never lies below floor while bytes remain.
func (r *reader) ans(floor uint32) ans {
	data := r.bytes(r.varint())
	size := 1
	if len(data) > 0 {
		size += int(data[len(data)-1] >> 6)
	}
	if size > len(data) {
		r.failf("an entropy-coded block is too short to hold its state")
		return ans{}
	}
	rest := len(data) - size
	return ans{data[:rest], uint32(littleEndian(data[rest:]))&(1<<(8*size-2)-1) + floor}
}

// flagReader decodes bits that are set with a fixed chance.
type flagReader struct {
	ans
	// chance is that of a set bit, in 256ths.
	chance uint32
}

const flagFloor = 4096

func (r *reader) flags() flagReader {
	chance := uint8(256 - r.uint8())
	return flagReader{r.ans(flagFloor), uint32(chance)}
}

func (f *flagReader) next() bool {
	state := f.state
	if last := len(f.data) - 1; state < flagFloor && last >= 0 {
		state, f.data = state<<8|uint32(f.data[last]), f.data[:last]
	}
	scaled, slot := state>>8*f.chance, state&255
	if slot < f.chance {
		f.state = scaled + slot
		return true
	}
	f.state = state - scaled - f.chance
	return false
}

// symbolRange is a symbol's run of slots, which is as long as the symbol is likely.
type symbolRange struct {
	symbol       int32
	first, slots uint32
}

// indexBits keeps the index of ranges within the nearest cache, though there may be a million slots.
const indexBits = 12

// ranges reads the symbols' probabilities and returns those that occur.
func (r *reader) ranges(precision int) []symbolRange {
	count, total := r.varint(), 0
	ranges := make([]symbolRange, 0, min(count, len(r.data)-r.at, 1<<precision))
	for symbol := 0; symbol < count && total <= 1<<precision && r.err == nil; symbol++ {
		head := r.uint8()
		if head&3 == 3 { // a run of symbols that never occur
			symbol += head >> 2
		} else if slots := head>>2 | int(littleEndian(r.bytes(head&3)))<<6; slots > 0 {
			ranges = append(ranges, symbolRange{int32(symbol), uint32(total), uint32(slots)})
			total += slots
		}
	}
	if total != 1<<precision {
		r.failf("the symbols' probabilities add up to %d, not %d", total, 1<<precision)
	}
	return ranges
}

// codedSymbols reads a table of probabilities and then count symbols, to every stride'th place of its result.
func (r *reader) codedSymbols(count, stride, precision int) []int32 {
	ranges := r.ranges(precision)
	floor, mask := uint32(4)<<precision, uint32(1)<<precision-1
	coded := r.ans(floor)
	if r.err != nil {
		return nil
	}
	// The index holds the owner of every 1<<coarse'th slot.
	var index [1 << indexBits]uint32
	coarse, filled := uint(precision-indexBits)&31, uint32(0)
	for owner, s := range ranges {
		for end := (s.first+s.slots-1)>>coarse + 1; filled < end; filled++ {
			index[filled%(1<<indexBits)] = uint32(owner)
		}
	}
	symbols := make([]int32, count*stride)
	data, state, shift := coded.data, coded.state, uint(precision)&31
	for i := 0; i < len(symbols); i += stride {
		for state < floor && len(data) > 0 {
			state, data = state<<8|uint32(data[len(data)-1]), data[:len(data)-1]
		}
		slot := state & mask
		owner := index[slot>>coarse%(1<<indexBits)]
		for slot-ranges[owner].first >= ranges[owner].slots {
			owner++
		}
		s := &ranges[owner]
		state = state>>shift*s.slots + slot - s.first
		symbols[i] = s.symbol
	}
	return symbols
}

// symbols reads count groups of unsigned numbers. It returns nil on failure.
func (r *reader) symbols(count, group int) []int32 {
	const tagged, direct = 0, 1
	if count == 0 {
		return nil
	}
	switch scheme := r.uint8(); scheme {
	case tagged:
		return r.taggedSymbols(count, group)
	case direct:
		return r.codedSymbols(count*group, 1, min(max(3*r.uint8()/2, 12), 20))
	default:
		r.failf("symbol coding scheme %d is unknown", scheme)
		return nil
	}
}

// taggedSymbols reads an entropy-coded width for each group, and then the numbers as plain bits.
func (r *reader) taggedSymbols(count, group int) []int32 {
	symbols := r.codedSymbols(count, group, 12)
	bits := numeric.BitReader{Data: r.data[r.at:]}
	for rest := symbols; len(rest) > 0; rest = rest[group:] {
		width := uint(rest[0])
		if width > 32 {
			r.failf("a number is %d bits wide", width)
			return nil
		}
		for i := range group {
			rest[i] = int32(bits.Peek() & (1<<width - 1))
			bits.At += width
		}
	}
	r.bytes(int((bits.At + 7) / 8))
	if r.err != nil {
		return nil
	}
	return symbols
}
