// Package numeric reads the typed binary numbers of data formats, and stores them as fields.
package numeric

import (
	"encoding/binary"
	"math"
	"slices"
	"unsafe"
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
	if len(values) == 0 {
		return
	}
	start := startOf(data, (len(values)+step-1)/step, stride, t.Size())
	each := func(read func(p unsafe.Pointer) float64) {
		for i, at := 0, 0; i < len(values); i, at = i+step, at+stride {
			values[i] = read(unsafe.Add(start, at))
		}
	}
	switch t {
	case Int8:
		each(func(p unsafe.Pointer) float64 { return float64(*(*int8)(p)) })
	case Uint8:
		each(func(p unsafe.Pointer) float64 { return float64(*(*uint8)(p)) })
	case Int16:
		each(func(p unsafe.Pointer) float64 { return float64(int16(load16(p))) })
	case Uint16:
		each(func(p unsafe.Pointer) float64 { return float64(load16(p)) })
	case Int32:
		each(func(p unsafe.Pointer) float64 { return float64(int32(load32(p))) })
	case Uint32:
		each(func(p unsafe.Pointer) float64 { return float64(load32(p)) })
	case Int64:
		each(func(p unsafe.Pointer) float64 { return float64(int64(load64(p))) })
	case Uint64:
		each(func(p unsafe.Pointer) float64 { return float64(load64(p)) })
	case Float32:
		each(func(p unsafe.Pointer) float64 { return float64(math.Float32frombits(load32(p))) })
	case Float64:
		each(func(p unsafe.Pointer) float64 { return math.Float64frombits(load64(p)) })
	}
}

// startOf checks once, for a whole loop, that data holds count numbers of a size, every stride bytes. It panics if not.
func startOf(data []byte, count, stride, size int) unsafe.Pointer {
	_, _ = data[(count-1)*stride], data[(count-1)*stride+size-1]
	return unsafe.Pointer(&data[0])
}

func load16(p unsafe.Pointer) uint16 { return binary.LittleEndian.Uint16((*[2]byte)(p)[:]) }
func load32(p unsafe.Pointer) uint32 { return binary.LittleEndian.Uint32((*[4]byte)(p)[:]) }
func load64(p unsafe.Pointer) uint64 { return binary.LittleEndian.Uint64((*[8]byte)(p)[:]) }
