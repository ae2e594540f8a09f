package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/internal/parallel"
)

// The widths of the element types in use. No part of glTF takes MAT2 or MAT3, whose columns are padded.
const (
	scalar, vec2, vec3, vec4, mat4 = 1, 2, 3, 4, 16
)

var widthOf = map[string]int{"SCALAR": scalar, "VEC2": vec2, "VEC3": vec3, "VEC4": vec4, "MAT4": mat4}

// An origin is where a vertex attribute comes from: an accessor, or an attribute of the Draco stream that stands in for it.
type origin struct {
	accessor ref
	stream   ref
	id       integer
}

// array returns the elements of an origin, which must have one of the widths.
func (r *reader) array(from origin, widths ...int) (*array, error) {
	a, err := r.sparseArray(from, widths...)
	if err == nil && a.replacements != nil {
		err = within("accessor", from.accessor, r.applySparse(a))
	}
	return a, err
}

// sparseArray is array, but leaves a sparse accessor's replacements for the caller to apply.
func (r *reader) sparseArray(from origin, widths ...int) (*array, error) {
	spec, err := lookUp(r.doc.Accessors, "accessor", from.accessor)
	if err != nil {
		return nil, err
	}
	a := &array{reader: r, count: int(spec.Count), width: widthOf[spec.Type], componentType: spec.ComponentType,
		normalized: spec.Normalized}
	switch size, _ := componentOf(a.componentType); {
	case size == 0:
		err = fmt.Errorf("unknown componentType %d", a.componentType)
	case !slices.Contains(widths, a.width):
		err = fmt.Errorf("type %s does not suit its use", source.Quote(spec.Type))
	case from.stream != none:
		err = r.attachDraco(a, from)
	case spec.BufferView != none:
		err = r.attach(a, spec.storage)
	default:
		a.data = source.InMemory(make([]byte, a.elementSize())) // zeros, with a stride of 0
	}
	if err == nil && spec.Sparse != nil && from.stream == none {
		err = r.attachSparse(a, spec)
	}
	return a, within("accessor", from.accessor, err)
}

func (a *array) elementSize() int {
	size, _ := componentOf(a.componentType)
	return size * a.width
}

// attach points an array at its bytes in a buffer view.
func (r *reader) attach(a *array, at storage) error {
	data, err := r.view(at.BufferView)
	if err != nil {
		return err
	}
	size := a.elementSize()
	a.stride = cmp.Or(int(r.doc.BufferViews[at.BufferView.index()].ByteStride), size)
	if a.stride < size || a.stride > maxStride {
		return fmt.Errorf("the byteStride %d of buffer view %v does not suit elements of %d bytes", a.stride, at.BufferView, size)
	}
	if a.count == 0 {
		return nil
	}
	if end := int(at.ByteOffset) + (a.count-1)*a.stride + size; end > int(data.Size()) {
		return fmt.Errorf("its %d elements run to byte %d, past the end of buffer view %v, which has only %d",
			a.count, end, at.BufferView, data.Size())
	}
	a.data = io.NewSectionReader(data, int64(at.ByteOffset), data.Size())
	return nil
}

func (r *reader) attachSparse(a *array, spec *accessor) error {
	count := int(spec.Sparse.Count)
	places := &array{reader: r, count: count, width: scalar, componentType: spec.Sparse.Indices.ComponentType}
	values := &array{reader: r, count: count, width: a.width, componentType: a.componentType, normalized: a.normalized}
	if err := cmp.Or(r.attach(places, spec.Sparse.Indices), r.attach(values, spec.Sparse.Values)); err != nil {
		return fmt.Errorf("sparse: %w", err)
	}
	indices, err := r.indicesOf(places)
	if err != nil {
		return fmt.Errorf("sparse: %w", err)
	}
	if i := slices.IndexFunc(indices, func(index uint32) bool { return int(index) >= a.count }); i >= 0 {
		return fmt.Errorf("sparse index %d is out of range for %d elements", indices[i], a.count)
	}
	a.places, a.replacements = indices, values
	return nil
}

// applySparse gives the array a copy of its elements with their replacements.
func (r *reader) applySparse(a *array) error {
	size := a.elementSize()
	dense, err := allocate[byte](r, a.count*size)
	if err != nil {
		return err
	}
	scatter := func(from *array, place func(i int) int) {
		from.batches(0, from.count, func(data []byte, start, end int) {
			for i := start; i < end; i++ {
				copy(dense[place(i)*size:][:size], data[(i-start)*from.stride:])
			}
		})
	}
	if a.stride != 0 {
		scatter(a, func(i int) int { return i })
	}
	scatter(a.replacements, func(i int) int { return int(a.places[i]) })
	a.data, a.stride = source.InMemory(dense), size
	return nil
}

func (r *reader) indicesOf(a *array) ([]uint32, error) {
	if a.componentType == float || a.elementSize() == 0 {
		return nil, errors.New("the componentType of indices must be an integer type")
	}
	indices, err := allocate[uint32](r, a.count)
	parallel.Spans(len(indices), spanElements, func(from, to int) { a.integers(indices[from:to], from) })
	return indices, err
}

func (r *reader) readIndices(at ref) ([]uint32, error) {
	return r.indices.get(at, func() ([]uint32, error) {
		a, err := r.array(origin{accessor: at}, scalar)
		if err != nil {
			return nil, err
		}
		indices, err := r.indicesOf(a)
		return indices, within("accessor", at, err)
	})
}

// A numbersKey is an accessor and the width that its user expects.
type numbersKey struct {
	accessor ref
	width    int
}

// readNumbers returns an accessor's components in one row.
func (r *reader) readNumbers(at ref, width int) ([]float32, error) {
	return r.numbers.get(numbersKey{at, width}, func() ([]float32, error) {
		a, err := r.array(origin{accessor: at}, width)
		if err != nil {
			return nil, err
		}
		numbers, err := allocate[float32](r, a.count*width)
		a.floats(numbers, 0)
		return numbers, within("accessor", at, err)
	})
}
