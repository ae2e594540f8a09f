package ply

import (
	"encoding/binary"
	"math"
	"slices"
)

// kind is the type of a number.
type kind uint8

const (
	int8Kind kind = iota + 1
	uint8Kind
	int16Kind
	uint16Kind
	int32Kind
	uint32Kind
	int64Kind
	uint64Kind
	float32Kind
	float64Kind
)

var kinds = [...]struct {
	name, oldName string
	size          int
}{
	int8Kind: {"int8", "char", 1}, uint8Kind: {"uint8", "uchar", 1},
	int16Kind: {"int16", "short", 2}, uint16Kind: {"uint16", "ushort", 2},
	int32Kind: {"int32", "int", 4}, uint32Kind: {"uint32", "uint", 4},
	int64Kind: {"int64", "long", 8}, uint64Kind: {"uint64", "ulong", 8},
	float32Kind: {"float32", "float", 4}, float64Kind: {"float64", "double", 8},
}

// kindNamed returns 0 for an unknown name.
func kindNamed(name string) kind {
	if name == "bool" { // not in the specification, but written as a byte
		return uint8Kind
	}
	for k := int8Kind; k <= float64Kind; k++ {
		if name == kinds[k].name || name == kinds[k].oldName {
			return k
		}
	}
	return 0
}

func (k kind) size() int { return kinds[k].size }

// at returns the number that data begins with.
func (k kind) at(data []byte, order encoding) float64 {
	if k == uint8Kind {
		return float64(data[0])
	}
	var number [8]byte
	var value [1]float64
	copy(number[:], data[:k.size()])
	k.decode(value[:], 1, number[:], 8, order)
	return value[0]
}

// decode sets every step'th value from every stride'th byte of data, which it leaves little-endian.
func (k kind) decode(values []float64, step int, data []byte, stride int, order encoding) {
	for i, at := 0, 0; order == bigEndian && i < len(values); i, at = i+step, at+stride {
		slices.Reverse(data[at : at+k.size()])
	}
	le := binary.LittleEndian
	each := func(read func(b []byte) float64) {
		for i, at := 0, 0; i < len(values); i, at = i+step, at+stride {
			values[i] = read(data[at:])
		}
	}
	switch k {
	case int8Kind:
		each(func(b []byte) float64 { return float64(int8(b[0])) })
	case uint8Kind:
		each(func(b []byte) float64 { return float64(b[0]) })
	case int16Kind:
		each(func(b []byte) float64 { return float64(int16(le.Uint16(b))) })
	case uint16Kind:
		each(func(b []byte) float64 { return float64(le.Uint16(b)) })
	case int32Kind:
		each(func(b []byte) float64 { return float64(int32(le.Uint32(b))) })
	case uint32Kind:
		each(func(b []byte) float64 { return float64(le.Uint32(b)) })
	case int64Kind:
		each(func(b []byte) float64 { return float64(int64(le.Uint64(b))) })
	case uint64Kind:
		each(func(b []byte) float64 { return float64(le.Uint64(b)) })
	case float32Kind:
		each(func(b []byte) float64 { return float64(math.Float32frombits(le.Uint32(b))) })
	case float64Kind:
		each(func(b []byte) float64 { return math.Float64frombits(le.Uint64(b)) })
	}
}
