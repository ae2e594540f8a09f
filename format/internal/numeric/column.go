package numeric

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/lazy"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

// Column collects the numbers of a [scene.Field] in one type.
type Column interface {
	// Resize sets the count of numbers, which must not shrink. New ones are 0.
	Resize(n int)
	// Set stores values at first, first+step and so on. Calls that store in different places may run at once.
	Set(first, step int, values []float64)
	// Copy is Set for count little-endian numbers of the column's own type, which lie every stride bytes in data.
	// Of a single byte it takes the bits of mask, unless that is 0.
	Copy(first, step int, data []byte, stride, count int, mask uint8)
	Values() scene.Values
	// adopt makes the column the numbers in data, and shares its memory if that is aligned.
	adopt(data []byte)
}

// NewColumn returns a column of type t that has no numbers, and room for capacity.
func (t Type) NewColumn(capacity int) Column {
	return [...]func(int) Column{
		Int8: newColumn[int8], Uint8: newColumn[uint8], Int16: newColumn[int16], Uint16: newColumn[uint16],
		Int32: newColumn[int32], Uint32: newColumn[uint32], Int64: newColumn[int64], Uint64: newColumn[uint64],
		Float32: newColumn[float32], Float64: newColumn[float64],
	}[t](capacity)
}

type column[T scene.Number] struct{ list []T }

func newColumn[T scene.Number](capacity int) Column { return &column[T]{make([]T, 0, capacity)} }

func (c *column[T]) Resize(n int) { c.list = grow.By(c.list, n-len(c.list))[:n] }

func (c *column[T]) Set(first, step int, values []float64) {
	// Memory that is never written costs nothing, and many of a scan's fields are all zero.
	if !slices.ContainsFunc(values, func(v float64) bool { return v != 0 }) {
		return
	}
	list := c.list[first:]
	for i, v := range values {
		list[i*step] = T(v)
	}
}

func (c *column[T]) Copy(first, step int, data []byte, stride, count int, mask uint8) {
	list := c.list[first:][:(count-1)*step+1]
	size, out := int(unsafe.Sizeof(list[0])), unsafe.Pointer(&list[0])
	in, end, gap := startOf(data, count, stride, size), len(list)*size, step*size
	each := func(load func(from unsafe.Pointer) uint64, store func(to unsafe.Pointer, bits uint64)) {
		from, to := 0, 0
		for to < end && load(unsafe.Add(in, from)) == 0 { // as in Set
			from, to = from+stride, to+gap
		}
		for ; to < end; from, to = from+stride, to+gap {
			store(unsafe.Add(out, to), load(unsafe.Add(in, from)))
		}
	}
	switch size {
	case 1:
		mask := cmp.Or(mask, math.MaxUint8)
		shift := bits.TrailingZeros8(mask) & 7
		each(func(p unsafe.Pointer) uint64 { return uint64(*(*uint8)(p) & mask) },
			func(p unsafe.Pointer, v uint64) { *(*uint8)(p) = uint8(v >> shift) })
	case 2:
		each(func(p unsafe.Pointer) uint64 { return uint64(load16(p)) }, func(p unsafe.Pointer, v uint64) { *(*uint16)(p) = uint16(v) })
	case 4:
		each(func(p unsafe.Pointer) uint64 { return uint64(load32(p)) }, func(p unsafe.Pointer, v uint64) { *(*uint32)(p) = uint32(v) })
	default:
		each(load64, func(p unsafe.Pointer, v uint64) { *(*uint64)(p) = v })
	}
}

func (c *column[T]) Values() scene.Values { return scene.Array[T](c.list) }

func (c *column[T]) adopt(data []byte) {
	var number T
	size, start := int(unsafe.Sizeof(number)), unsafe.Pointer(unsafe.SliceData(data))
	if len(data) >= size && uintptr(start)%uintptr(size) == 0 {
		c.list = unsafe.Slice((*T)(start), len(data)/size)
		return
	}
	c.list = make([]T, len(data)/size)
	_, _ = binary.Decode(data, binary.LittleEndian, c.list) // data is long enough
}

// Values returns the numbers of type t in data, whose memory it takes over.
func (t Type) Values(data []byte, bigEndian bool) scene.Values {
	if bigEndian {
		parallel.Spans(len(data)/t.Size(), 8*parallel.Grain, func(from, to int) { t.Swap(data[from*t.Size():], t.Size(), to-from) })
	}
	c := t.NewColumn(0)
	c.adopt(data)
	return c.Values()
}

// Concat returns the numbers of all parts in one list.
func Concat(parts []scene.Values) scene.Values {
	var all []float64
	for _, part := range parts {
		all = grow.By(all, part.Len())
		for i := range part.Len() {
			all = append(all, part.At(i))
		}
	}
	return Compact(all)
}

// Compact returns the values in the smallest of a few types that holds them all exactly.
func Compact(values []float64) scene.Values {
	var t Type
	switch {
	case fit[uint8](values):
		t = Uint8
	case fit[uint16](values):
		t = Uint16
	case fit[float32](values):
		t = Float32
	default:
		return scene.Array[float64](values)
	}
	c := t.NewColumn(len(values))
	c.Resize(len(values))
	c.Set(0, 1, values)
	return c.Values()
}

func fit[T scene.Number](values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool {
		stored := float64(T(v))
		return stored != v && !math.IsNaN(stored)
	})
}

var classesName = lazy.Regexp(`(?i:(class|classification|labels?|category|segment|instance|material_index|(^|[_ ])id)$)|[a-z]I[dD]$`)

// NamesClasses reports whether a field's name says that its values label categories.
func NamesClasses(name string) bool { return classesName().MatchString(name) }
