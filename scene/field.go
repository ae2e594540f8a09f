package scene

import (
	"math"

	"example.com/termrast/internal/parallel"
)

// Domain is what a [Field] has a value for.
type Domain uint8

// The domains.
const (
	OnVertices Domain = iota // each of Mesh.Positions
	OnFaces                  // each triangle, line or point: Mesh.Count of them
)

// Field is a named value on each vertex or face of a mesh, such as an intensity or a stress.
// Meshes of one scene that have a field of the same name mean the same quantity by it.
// NaN stands for no value.
type Field struct {
	Name string
	On   Domain
	// Components is how many numbers make one value: 3 for a vector. 0 means 1.
	Components int
	// Classes reports that the values label categories, and so must not be interpolated.
	Classes bool
	// Values holds the components of the first value, then of the second, and so on.
	Values Values
}

// Values is the storage of a [Field]. It is always an [Array].
type Values interface {
	// Len returns the count of numbers.
	Len() int
	// At returns one number.
	At(i int) float64

	gather(out []float32, items []uint32, origin float64)
	extent(from, to int) (least, most float64)
	attribute(f *Field) attribute
}

// Number is a type that a [Field] can store.
type Number interface {
	int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64 | float32 | float64
}

// Array holds a field's numbers in the type that their file gave them, with no waste or loss:
//
//	Field{Name: "intensity", Values: Array[uint16](intensities)}
type Array[T Number] []T

// Len returns the count of numbers.
func (a Array[T]) Len() int { return len(a) }

// At returns one number.
func (a Array[T]) At(i int) float64 { return float64(a[i]) }

func (a Array[T]) gather(out []float32, items []uint32, origin float64) {
	for i, item := range items {
		out[i] = float32(float64(a[item]) - origin)
	}
}

func (a Array[T]) extent(from, to int) (least, most float64) {
	least, most = math.Inf(1), math.Inf(-1)
	for _, number := range a[from:to] {
		if x := float64(number); (x < least || x > most) && !math.IsInf(x, 0) {
			least, most = min(least, x), max(most, x)
		}
	}
	return least, most
}

func (a Array[T]) attribute(f *Field) attribute {
	return &column[T]{"field values", a, f.width(), func(values []T) { f.Values = Array[T](values) }}
}

// Field returns the mesh's first field of this name, or nil.
func (m *Mesh) Field(name string) *Field {
	for i := range m.Fields {
		if m.Fields[i].Name == name {
			return &m.Fields[i]
		}
	}
	return nil
}

func (f *Field) width() int { return max(f.Components, 1) }

// Len returns the number of values: one for each vertex or face.
func (f *Field) Len() int { return f.Values.Len() / f.width() }

// At returns the value of one vertex or face, or its magnitude if it has several components.
func (f *Field) At(item int) float64 {
	if f.Components <= 1 {
		return f.Values.At(item)
	}
	var square float64
	for k := range f.Components {
		x := f.Component(item, k)
		square += x * x
	}
	return math.Sqrt(square)
}

// Component returns component k of the value of one vertex or face.
func (f *Field) Component(item, k int) float64 { return f.Values.At(item*f.width() + k) }

// Gather sets out[i] to At(items[i]) less origin. With an origin in the field's range,
// float32 keeps the detail of large values, such as times. It allocates nothing.
func (f *Field) Gather(out []float32, items []uint32, origin float64) {
	if f.Components <= 1 {
		f.Values.gather(out, items, origin)
		return
	}
	for i, item := range items {
		out[i] = float32(f.At(int(item)) - origin)
	}
}

// Select returns a field of the listed vertices or faces, in that order.
func (f *Field) Select(items []uint32) Field {
	selected := *f
	f.Values.attribute(&selected).keep(0, items)
	return selected
}

// Range returns the least and greatest finite value that At gives, or +Inf and −Inf
// if there is none, so that ranges combine by min and max. It reads every value.
func (f *Field) Range() (least, most float64) {
	extents := make([][2]float64, f.Len()/parallel.Grain+1)
	parallel.Each(len(extents), func(i int) {
		from, to := i*parallel.Grain, min((i+1)*parallel.Grain, f.Len())
		if f.Components <= 1 {
			extents[i][0], extents[i][1] = f.Values.extent(from, to)
			return
		}
		magnitudes := make(Array[float64], to-from)
		for k := range magnitudes {
			magnitudes[k] = f.At(from + k)
		}
		extents[i][0], extents[i][1] = magnitudes.extent(0, to-from)
	})
	least, most = math.Inf(1), math.Inf(-1)
	for _, extent := range extents {
		least, most = min(least, extent[0]), max(most, extent[1])
	}
	return least, most
}
