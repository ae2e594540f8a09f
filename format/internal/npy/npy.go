// Package npy reads point clouds from NumPy's .npy files: a matrix with a row or a column for each point, or an array of records.
package npy

import (
	"bytes"
	"fmt"

	"example.com/termrast/format/internal/cloud"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/scene"
)

// Is reports whether a file has NumPy's signature.
func Is(head []byte) bool { return bytes.HasPrefix(head, []byte(magic)) }

// Read reads a .npy file.
func Read(src *source.Source) (*scene.Scene, error) {
	h, err := readHeader(src)
	if err != nil {
		return nil, err
	}
	read := h.readRecords
	if len(h.members) == 1 && h.members[0].name == "" && h.members[0].kind != 0 {
		read = h.readMatrix
	}
	points, err := read(src)
	if err != nil {
		return nil, err
	}
	return points.Scene(), nil
}

func (h header) readRecords(src *source.Source) (*cloud.Builder, error) {
	size, count := 0, product(h.shape)
	for _, m := range h.members {
		size += m.bytes
	}
	var attributes, bigEndian []cloud.Attribute
	offset := 0
	for _, m := range h.members {
		a := cloud.Attribute{Name: m.name, Type: m.kind, Count: m.count, Offset: offset, Stride: size}
		offset += m.bytes
		if m.kind == 0 || m.count == 0 {
			continue
		}
		if m.bigEndian {
			bigEndian = append(bigEndian, a)
		}
		attributes = append(attributes, a.Split()...)
	}
	return cloud.ReadRecords(src, attributes, h.size, uint64(count), size, func(records []byte) {
		for _, a := range bigEndian {
			for k := range a.Count {
				a.Type.Swap(records[a.Offset+k*a.Type.Size():], size, len(records)/size)
			}
		}
	})
}

// maxColumns tells a table of points from a picture or a volume.
const maxColumns = 32

// matrix returns the number of points and of columns, and whether each column is stored whole before the next.
// The columns are the last axis, or the first if only that is short enough. Axes of length 1 do not count.
func (h header) matrix() (count, columns int, planar bool, err error) {
	shape := h.shape
	for len(shape) > 2 && shape[0] == 1 {
		shape = shape[1:]
	}
	fits := func(columns int) bool { return columns >= 3 && columns <= maxColumns }
	switch last := len(shape) - 1; {
	case last >= 1 && fits(shape[last]):
		return product(shape[:last]), shape[last], h.fortran, nil
	case last >= 1 && fits(shape[0]):
		return product(shape[1:]), shape[0], !h.fortran, nil
	}
	return 0, 0, false, fmt.Errorf("not a point cloud: the array's shape is %v, where points need 3 to %d columns", h.shape, maxColumns)
}

func (h header) readMatrix(src *source.Source) (*cloud.Builder, error) {
	count, columns, planar, err := h.matrix()
	if err != nil {
		return nil, err
	}
	m, kind := h.members[0], h.members[0].kind
	if err := cloud.CheckRoom(src, h.size, uint64(count), columns*kind.Size()); err != nil {
		return nil, err
	}
	if count == 0 {
		return nil, fmt.Errorf("nothing to draw: the array's shape is %v", h.shape)
	}
	swap := func(data []byte) {
		if m.bigEndian {
			kind.Swap(data, kind.Size(), len(data)/kind.Size())
		}
	}
	rowStride, columnStride, held := columns*kind.Size(), kind.Size(), min(count, 200)
	if planar {
		rowStride, columnStride, held = kind.Size(), count*kind.Size(), count
	}
	var data []byte
	if err := cloud.ReadInto(&data, src, h.size, held*columns*kind.Size()); err != nil {
		return nil, err
	}
	swap(data)
	sample := make([][]float64, min(count, 200))
	for i := range sample {
		sample[i] = make([]float64, columns)
		kind.Decode(sample[i], 1, data[i*rowStride:], columnStride)
	}
	names, err := cloud.NameColumns(src, sample)
	if err != nil {
		return nil, err
	}
	var attributes []cloud.Attribute
	for c, name := range names {
		attributes = append(attributes, cloud.Attribute{Name: name, Type: kind, Offset: c * columnStride, Stride: rowStride})
	}
	if !planar {
		return cloud.ReadRecords(src, attributes, h.size, uint64(count), rowStride, swap)
	}
	points, err := cloud.New(attributes, count)
	if err != nil {
		return nil, err
	}
	return points, points.ReadPlanes(src, data, count)
}
