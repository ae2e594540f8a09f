package gltf

import (
	"encoding/binary"
	"io"
	"math"
	"sync"
	"unsafe"

	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/parallel"
)

// The component types.
const (
	signedByte    = 5120
	unsignedByte  = 5121
	signedShort   = 5122
	unsignedShort = 5123
	unsignedInt   = 5125
	float         = 5126
)

// componentOf returns a type's size in bytes, which is 0 if it is unknown, and the value that stands for 1 when it is normalized.
func componentOf(componentType integer) (size int, one float32) {
	switch componentType {
	case signedByte:
		return 1, math.MaxInt8
	case unsignedByte:
		return 1, math.MaxUint8
	case signedShort:
		return 2, math.MaxInt16
	case unsignedShort:
		return 2, math.MaxUint16
	case unsignedInt:
		return 4, math.MaxUint32
	case float:
		return 4, 1
	}
	return 0, 0
}

// An array is count elements of width components, known to lie within its storage.
type array struct {
	reader        *reader
	count, width  int
	componentType integer
	normalized    bool
	// The elements lie in data, stride bytes apart, unless Draco has decoded them into values.
	data   *io.SectionReader
	stride int
	values []float32
	// A sparse accessor has replacements for the elements at places.
	places       []uint32
	replacements *array
}

var batchBuffers = sync.Pool{New: func() any { return new([batchBytes]byte) }}

// batches reads count elements from first on. It gives do the bytes of those from start to end, counted from first.
func (a *array) batches(first, count int, do func(data []byte, start, end int)) {
	buffer := batchBuffers.Get().(*[batchBytes]byte)
	defer batchBuffers.Put(buffer)
	step := batchBytes / max(a.stride, a.elementSize())
	for start := 0; start < count; start += step {
		end := min(start+step, count)
		data := buffer[:(end-start-1)*a.stride+a.elementSize()]
		if n, err := a.data.ReadAt(data, int64(first+start)*int64(a.stride)); n < len(data) {
			a.reader.unread.CompareAndSwap(nil, new(err))
			return
		}
		do(data, start, end)
	}
}

// floats fills out with the components of the elements from first on.
func (a *array) floats(out []float32, first int) {
	if a.values != nil {
		copy(out, a.values[first*a.width:])
	} else {
		a.batches(first, len(out)/a.width, func(data []byte, start, end int) { a.widen(out[start*a.width:end*a.width], data) })
	}
	if _, one := componentOf(a.componentType); a.normalized && one != 1 {
		for i, v := range out {
			out[i] = v / one
			if v < -one {
				out[i] = -1
			}
		}
	}
}

// widen reads a column of components at a time, which keeps the choice of type out of the inner loop.
func (a *array) widen(out []float32, data []byte) {
	size, _ := componentOf(a.componentType)
	width, stride := a.width, a.stride
	if a.componentType == float && stride == width*size {
		copy(grow.As[byte](out), data)
		return
	}
	for column := range width {
		i, at := column, column*size
		switch a.componentType {
		case signedByte:
			for ; i < len(out); i, at = i+width, at+stride {
				out[i] = float32(int8(data[at]))
			}
		case unsignedByte:
			for ; i < len(out); i, at = i+width, at+stride {
				out[i] = float32(data[at])
			}
		case signedShort:
			for ; i < len(out); i, at = i+width, at+stride {
				out[i] = float32(int16(binary.LittleEndian.Uint16(data[at : at+2])))
			}
		case unsignedShort:
			for ; i < len(out); i, at = i+width, at+stride {
				out[i] = float32(binary.LittleEndian.Uint16(data[at : at+2]))
			}
		case unsignedInt:
			for ; i < len(out); i, at = i+width, at+stride {
				out[i] = float32(binary.LittleEndian.Uint32(data[at : at+4]))
			}
		case float:
			for ; i < len(out); i, at = i+width, at+stride {
				out[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[at : at+4]))
			}
		}
	}
}

// integers fills out with the scalars from first on, taken as unsigned.
func (a *array) integers(out []uint32, first int) {
	a.batches(first, len(out), func(data []byte, start, end int) { a.widenIntegers(out[start:end], data) })
}

func (a *array) widenIntegers(out []uint32, data []byte) {
	stride := a.stride
	switch size, _ := componentOf(a.componentType); size {
	case 1:
		for i := range out {
			out[i] = uint32(data[i*stride])
		}
	case 2:
		for i := range out {
			out[i] = uint32(binary.LittleEndian.Uint16(data[i*stride : i*stride+2]))
		}
	default:
		for i := range out {
			out[i] = binary.LittleEndian.Uint32(data[i*stride : i*stride+4])
		}
	}
}

const (
	spanElements  = 1 << 16 // what one CPU takes at a time
	batchElements = 2048    // what fits its own cache
	batchBytes    = 64 << 10
)

// allocate returns count items, if the limit leaves room for them.
func allocate[T any](r *reader, count int) ([]T, error) {
	var item T
	if err := r.spend(count, int(unsafe.Sizeof(item))); err != nil {
		return nil, err
	}
	return make([]T, count), nil
}

// convert makes an item from each element. It gives fill a batch of items and their components at a time.
func convert[T any](r *reader, a *array, fill func(items []T, components []float32)) ([]T, error) {
	items, err := allocate[T](r, a.count)
	parallel.Spans(len(items), spanElements, func(from, to int) {
		components := make([]float32, min(to-from, batchElements)*a.width)
		for ; from < to; from += batchElements {
			batch := items[from:min(from+batchElements, to)]
			a.floats(components[:len(batch)*a.width], from)
			fill(batch, components)
		}
	})
	return items, err
}
