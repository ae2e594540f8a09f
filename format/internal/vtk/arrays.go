package vtk

import (
	"math"
	"strings"

	"example.com/termrast/format/internal/numeric"
	"example.com/termrast/format/internal/text"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

// typeNamed returns 0 for strings, bits and what is unknown. A legacy file's vtkIdType has 32 bits.
func typeNamed(name string) numeric.Type {
	return map[string]numeric.Type{
		"int8": numeric.Int8, "char": numeric.Int8, "signed_char": numeric.Int8, "uint8": numeric.Uint8, "unsigned_char": numeric.Uint8,
		"int16": numeric.Int16, "short": numeric.Int16, "uint16": numeric.Uint16, "unsigned_short": numeric.Uint16,
		"int32": numeric.Int32, "int": numeric.Int32, "vtkidtype": numeric.Int32, "uint32": numeric.Uint32, "unsigned_int": numeric.Uint32,
		"int64": numeric.Int64, "long": numeric.Int64, "uint64": numeric.Uint64, "unsigned_long": numeric.Uint64,
		"float32": numeric.Float32, "float": numeric.Float32, "float64": numeric.Float64, "double": numeric.Float64,
	}[strings.TrimPrefix(strings.ToLower(name), "vtktype")]
}

// parseNumbers reads up to limit numbers, and stops before any other word.
func parseNumbers(s *text.Scanner, t numeric.Type, limit int) scene.Values {
	column, count := t.NewColumn(min(limit, (len(s.Data)-s.Pos)/8)), 0
	var batch [1024]float64
	for more := true; more && count < limit; {
		n := 0
		for want := min(len(batch), limit-count); more && n < want; {
			read := 0
			if s.NextWord() {
				read = s.Floats(batch[n:want])
			}
			n, more = n+read, read > 0
		}
		column.Resize(count + n)
		column.Set(count, 1, batch[:n])
		count += n
	}
	return column.Values()
}

// indices returns the numbers as indices. One that cannot be an index becomes the greatest.
func indices(values scene.Values) []uint32 {
	if list, ok := values.(scene.Array[uint32]); ok {
		return list
	}
	out := make([]uint32, values.Len())
	parallel.Spans(len(out), 8*parallel.Grain, func(from, to int) {
		switch list := values.(type) {
		case scene.Array[int32]:
			toIndices(out[from:], list[from:to])
		case scene.Array[int64]:
			toIndices(out[from:], list[from:to])
		default:
			for i := from; i < to; i++ {
				out[i] = toIndex(int64(values.At(i)))
			}
		}
	})
	return out
}

func toIndex(n int64) uint32 { return uint32(min(uint64(n), math.MaxUint32)) }

func toIndices[T int32 | int64](out []uint32, list []T) {
	out = out[:len(list)]
	for i, n := range list {
		out[i] = toIndex(int64(n))
	}
}

func cellTypes(values scene.Values) []uint8 {
	if list, ok := values.(scene.Array[uint8]); ok {
		return list
	}
	types := make([]uint8, values.Len())
	for i := range types {
		types[i] = uint8(min(uint64(int64(values.At(i))), math.MaxUint8))
	}
	return types
}

// unpackBits returns count bits, or as many as there are, from the top of each byte.
func unpackBits(data []byte, count int) scene.Values {
	bits := make(scene.Array[uint8], min(count, 8*len(data)))
	for i := range bits {
		bits[i] = data[i/8] >> (7 - i%8) & 1
	}
	return bits
}

// extentSize returns the nodes along each direction, given the first and the last index of each.
func extentSize(extent [6]float64) [3]float64 {
	return [3]float64{extent[1] - extent[0] + 1, extent[3] - extent[2] + 1, extent[5] - extent[4] + 1}
}
