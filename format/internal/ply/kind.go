package ply

import (
	"example.com/termrast/format/internal/numeric"
)

// types holds the names of the types of number, old and new. bool is not in the specification, but is written as a byte.
var types = map[string]numeric.Type{
	"char": numeric.Int8, "int8": numeric.Int8, "uchar": numeric.Uint8, "uint8": numeric.Uint8, "bool": numeric.Uint8,
	"short": numeric.Int16, "int16": numeric.Int16, "ushort": numeric.Uint16, "uint16": numeric.Uint16,
	"int": numeric.Int32, "int32": numeric.Int32, "uint": numeric.Uint32, "uint32": numeric.Uint32,
	"long": numeric.Int64, "int64": numeric.Int64, "ulong": numeric.Uint64, "uint64": numeric.Uint64,
	"float": numeric.Float32, "float32": numeric.Float32, "double": numeric.Float64, "float64": numeric.Float64,
}

// at returns the number that data begins with, and leaves data as it is.
func (order encoding) at(t numeric.Type, data []byte) float64 {
	if t == numeric.Uint8 {
		return float64(data[0])
	}
	var number [8]byte
	var value [1]float64
	copy(number[:], data[:t.Size()])
	order.decode(t, value[:], 1, number[:], 0)
	return value[0]
}

// decode is [numeric.Type.Decode] in this byte order. It leaves data little-endian.
func (order encoding) decode(t numeric.Type, values []float64, step int, data []byte, stride int) {
	if order == bigEndian {
		t.Swap(data, stride, (len(values)+step-1)/step)
	}
	t.Decode(values, step, data, stride)
}
