// The attribute codec stores each byte of an element as a delta from the element before.
// A block's deltas are transposed into byte planes, and each group of 16 takes 0, 1, 2, 4
// or 8 bits apiece, with an escape for those that do not fit. The stream's tail holds the
// first element's baseline, and is long enough that a group can be read unchecked.

package meshopt

import (
	"encoding/binary"
	"fmt"
	"math/bits"
)

const (
	blockBytes    = 8192 // the most that one block decodes to
	blockElements = 256  // and the most elements in it
	groupElements = 16
	groupBytes    = 24 // the most that one group takes, which the tail always leaves to be read
)

// A plane holds the deltas of one byte of each element in a block.
type plane [blockElements]byte

// decodeAttributes reads versions 0 and 1 of the attribute codec. An element is
// cut into channels of four bytes, and a block holds one plane for each byte.
func decodeAttributes(data []byte, count, stride int) ([]byte, error) {
	if stride < 4 || stride > 256 || stride%4 != 0 {
		return nil, fmt.Errorf("byteStride %d is not a multiple of 4 from 4 to 256", stride)
	}
	if len(data) == 0 {
		return nil, errShort
	}
	if data[0]&^1 != 0xa0 {
		return nil, errHeader(data[0])
	}
	version1, channels := data[0] == 0xa1, stride/4
	tail, padded := stride, 32
	if version1 {
		tail, padded = stride+channels, groupBytes
	}
	padded = max(padded, tail)
	data = data[1:]
	perBlock := min(blockBytes/stride&^(groupElements-1), blockElements)
	if len(data) < padded || count > (len(data)-padded)/channels*perBlock {
		return nil, errShort
	}
	previous, modes := data[len(data)-tail:][:stride], make([]byte, channels)
	copy(modes, data[len(data)-tail+stride:])
	for _, mode := range modes {
		if mode > 1 && mode&15 != 2 {
			return nil, fmt.Errorf("unknown channel mode %#02x", mode)
		}
	}

	out := make([]byte, count*stride)
	var planes [4]plane
	for first := 0; first < count; first += perBlock {
		elements := min(count-first, perBlock)
		block := out[first*stride:][:elements*stride]
		var controls []byte
		if version1 {
			if len(data) < channels {
				return nil, errShort
			}
			controls, data = data[:channels], data[channels:]
		}
		for channel, mode := range modes {
			for i := range planes {
				control := byte(version0)
				if version1 {
					control = controls[channel] >> (2 * i) & 3
				}
				data = planes[i].read(data, elements, control)
				if len(data) < padded {
					return nil, errShort
				}
			}
			accumulate(block[4*channel:], stride, &planes, mode, binary.LittleEndian.Uint32(previous[4*channel:]))
		}
		previous = block[len(block)-stride:]
	}
	if len(data) > padded {
		return nil, errLong
	}
	return out, nil
}

// The ways to store a plane: the control modes of version 1, and the only way of version 0.
const (
	narrowGroups = iota
	wideGroups
	allZero
	literal
	version0
)

// groupWidths gives the bits for each delta that a group's header can choose from.
var groupWidths = [...][4]byte{narrowGroups: {0, 1, 2, 4}, wideGroups: {1, 2, 4, 8}, version0: {0, 2, 4, 8}}

// read fills the plane and returns the rest of data, or nil if it runs out.
func (p *plane) read(data []byte, elements int, control byte) []byte {
	switch control {
	case allZero:
		clear(p[:])
		return data
	case literal:
		return data[copy(p[:elements], data):]
	}
	groups := (elements + groupElements - 1) / groupElements
	if len(data) < (groups+3)/4 {
		return nil
	}
	header, data := data[:(groups+3)/4], data[(groups+3)/4:]
	widths := &groupWidths[control]
	for i := range uint(groups) {
		if len(data) < groupBytes {
			return nil
		}
		group := (*[groupElements]byte)(p[i*groupElements:])
		switch width := widths[header[i/4]>>(i%4*2)&3]; width {
		case 0:
			clear(group[:])
		case 8:
			*group, data = [groupElements]byte(data), data[groupElements:]
		default:
			data = data[unpack(group, (*[groupBytes]byte)(data), width):]
		}
	}
	return data
}

const eachByte = 0x0101010101010101

// unpack spreads 16 deltas of 1, 2 or 4 bits into bytes, eight at a time, and
// returns the bytes that it read. A delta with all bits set stands for the next whole byte.
func unpack(group *[groupElements]byte, data *[groupBytes]byte, width byte) (used int) {
	var low, high uint64
	switch width {
	case 1:
		low, high = spread1(data[0]), spread1(data[1])
	case 2:
		low, high = spread2(data[0], data[1]), spread2(data[2], data[3])
	default:
		low, high = spread4(binary.LittleEndian.Uint32(data[:])), spread4(binary.LittleEndian.Uint32(data[4:]))
	}
	binary.LittleEndian.PutUint64(group[:], low)
	binary.LittleEndian.PutUint64(group[8:], high)
	// The multiplication gathers the lowest bit of each byte.
	sentinels := func(deltas uint64) uint64 {
		return (deltas + eachByte) >> (width & 7) & eachByte * 0x0102040810204080 >> 56
	}
	used = 2 * int(width)
	for mask := sentinels(low) | sentinels(high)<<8; mask != 0; mask &= mask - 1 {
		group[bits.TrailingZeros64(mask)%groupElements] = data[used]
		used++
	}
	return used
}

// spread1 takes the lowest bit first.
func spread1(packed byte) uint64 {
	return (uint64(packed)*eachByte&0x8040201008040201 + 0x7f*eachByte) >> 7 & eachByte
}

// spread2 takes the highest bits of each byte first.
func spread2(first, second byte) uint64 {
	x := uint64(first) | uint64(second)<<32
	x = (x>>4 | x<<16) & 0x000f000f000f000f
	return (x>>2 | x<<8) & (3 * eachByte)
}

// spread4 takes the highest bits of each byte first.
func spread4(packed uint32) uint64 {
	x := uint64(packed)
	x = (x | x<<16) & 0x0000ffff0000ffff
	x = (x | x<<8) & 0x00ff00ff00ff00ff
	return (x>>4 | x<<8) & (15 * eachByte)
}

// accumulate applies a channel's deltas to value and writes each result, stride bytes apart, to the end of out.
func accumulate(out []byte, stride int, planes *[4]plane, mode byte, value uint32) {
	// Modes 0 and 1 add lanes of 8 and 16 bits side by side, with no carry between them.
	lowest, highest, lane := uint32(0x01010101), uint32(0x80808080), uint32(0xff)
	if mode == 1 {
		lowest, highest, lane = 0x00010001, 0x80008000, 0xffff
	}
	for i, at := uint8(0), 0; at < len(out); i, at = i+1, at+stride {
		delta := uint32(planes[0][i]) | uint32(planes[1][i])<<8 | uint32(planes[2][i])<<16 | uint32(planes[3][i])<<24
		if mode > 1 {
			value ^= bits.RotateLeft32(delta, -int(mode>>4))
		} else {
			delta = delta>>1&^highest ^ delta&lowest*lane
			value = (value&^highest + delta&^highest) ^ (value^delta)&highest
		}
		binary.LittleEndian.PutUint32(out[at:at+4], value)
	}
}
