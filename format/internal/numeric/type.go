// Package numeric reads the typed binary numbers of data formats, and stores them as fields.
package numeric

import (
	"encoding/binary"
	"math"
	"slices"
)

// Type is the type of a number in a file. The zero value is none.
type Type uint8

// The types.
const (
	Int8 Type = iota + 1
	Uint8
	Int16
	Uint16
	Int32
	Uint32
	Int64
	Uint64
	Float32
	Float64
)

// TypeOf returns the type of a size in bytes that is signed ('i'), unsigned ('u') or floating ('f'), or 0.
func TypeOf(class byte, size int) Type {
	for t := Int8; t <= Float64; t++ {
		if "iuiuiuiuff"[t-Int8] == class && t.Size() == size {
			return t
		}
	}
	return 0
}

// Size returns the bytes in one number.
func (t Type) Size() int { return int([...]uint8{0, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8}[t]) }

// IsFloat reports whether the type holds fractions.
func (t Type) IsFloat() bool { return t >= Float32 }

// Swap reverses the bytes of count numbers that lie every stride bytes in data, which makes big-endian ones little-endian.
func (t Type) Swap(data []byte, stride, count int) {
	for i := range count {
		slices.Reverse(data[i*stride:][:t.Size()])
	}
}

// At returns the little-endian number that data begins with.
func (t Type) At(data []byte) float64 {
	var value [1]float64
	t.Decode(value[:], 1, data, 0)
	return value[0]
}

// Decode sets every step'th value from the little-endian numbers that lie every stride bytes in data.
func (t Type) Decode(values []float64, step int, data []byte, stride int) {
	le := binary.LittleEndian
	each := func(read func(b []byte) float64) {
		for i, at := 0, 0; i < len(values); i, at = i+step, at+stride {
			values[i] = read(data[at:])
		}
	}
	switch t {
	case Int8:
		each(func(b []byte) float64 { return float64(int8(b[0])) })
	case Uint8:
		each(func(b []byte) float64 { return float64(b[0]) })
	case Int16:
		each(func(b []byte) float64 { return float64(int16(le.Uint16(b))) })
	case Uint16:
		each(func(b []byte) float64 { return float64(le.Uint16(b)) })
	case Int32:
		each(func(b []byte) float64 { return float64(int32(le.Uint32(b))) })
	case Uint32:
		each(func(b []byte) float64 { return float64(le.Uint32(b)) })
	case Int64:
		each(func(b []byte) float64 { return float64(int64(le.Uint64(b))) })
	case Uint64:
		each(func(b []byte) float64 { return float64(le.Uint64(b)) })
	case Float32:
		each(func(b []byte) float64 { return float64(math.Float32frombits(le.Uint32(b))) })
	case Float64:
		each(func(b []byte) float64 { return math.Float64frombits(le.Uint64(b)) })
	}
}
