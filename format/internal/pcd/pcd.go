// Package pcd reads the Point Cloud Library's files, in all three encodings.
package pcd

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/format/internal/cloud"
	"example.com/termrast/format/internal/columns"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/scene"
)

// Read reads a PCD file.
func Read(src *source.Source) (*scene.Scene, error) {
	h, complete := parseHeader(src.Head(maxHeader))
	if !complete {
		return nil, errors.New("not a PCD file, or a truncated one: its header has no DATA line")
	}
	attributes, err := h.attributes()
	if err != nil {
		return nil, err
	}
	count, organized, err := h.points()
	if err != nil {
		return nil, err
	}
	var points *cloud.Builder
	switch encoding := strings.ToLower(h.word("data", 0, "")); encoding {
	case "ascii":
		points, err = readText(src, h.size, attributes, count)
	case "binary":
		points, err = readRecords(src, h.size, attributes, count)
	case "binary_compressed":
		points, err = readCompressed(src, h.size, attributes, count)
	default:
		err = fmt.Errorf("the header names the unknown encoding %s", source.Quote(encoding))
	}
	if err != nil {
		return nil, err
	}
	s := points.Scene()
	m := s.Nodes[0].Meshes[0]
	m.DropBroken() // NaN is how the format marks a pixel with no depth, so it needs no warning
	switch {
	case organized && !slices.ContainsFunc(m.Positions, func(p geom.Vec3f) bool { return p.Z < 0 }):
		s.Up = geom.NegY // a depth camera looks along z, with y down
	case slices.ContainsFunc(m.Fields, func(f scene.Field) bool { return strings.EqualFold(f.Name, "intensity") }):
		s.Up = geom.Z // a lidar, in the axes of ROS
	}
	return s, nil
}

// isPadding reports whether a field only aligns the next.
func isPadding(a cloud.Attribute) bool { return a.Name == "_" }

// interleave lays the attributes out as records, and returns those that are not padding, with a record's size.
func interleave(attributes []cloud.Attribute, sizeOf func(cloud.Attribute) int) ([]cloud.Attribute, int) {
	size := 0
	for i, a := range attributes {
		attributes[i].Offset = size
		size += sizeOf(a)
	}
	for i := range attributes {
		attributes[i].Stride = size
	}
	return slices.DeleteFunc(attributes, isPadding), size
}

func bytesOf(a cloud.Attribute) int { return a.Count * a.Type.Size() }

func readText(src *source.Source, offset int64, attributes []cloud.Attribute, count uint64) (*cloud.Builder, error) {
	attributes, width := interleave(attributes, func(a cloud.Attribute) int { return a.Count })
	if err := cloud.CheckRoom(src, offset-1, count, len("0 ")*width); err != nil {
		return nil, err
	}
	points, err := cloud.New(attributes, int(count))
	if err != nil {
		return nil, err
	}
	table := columns.Table{Offset: min(offset, src.Size()), Width: width}
	if err := table.ReadInto(src, points); err != nil {
		return nil, err
	}
	if points.Len() < int(count) {
		return nil, fmt.Errorf("the file is truncated: it ends after %d of %d points", points.Len(), count)
	}
	return points, nil
}

func readRecords(src *source.Source, offset int64, attributes []cloud.Attribute, count uint64) (*cloud.Builder, error) {
	attributes, size := interleave(attributes, bytesOf)
	return cloud.ReadRecords(src, attributes, offset, count, size, nil)
}

// readCompressed reads two sizes and then LZF data that holds one field after another, without the padding.
func readCompressed(src *source.Source, offset int64, attributes []cloud.Attribute, count uint64) (*cloud.Builder, error) {
	if err := assemble.CheckLimits(0, int(min(count, 1<<62))); err != nil {
		return nil, err
	}
	var packed []byte
	if err := cloud.ReadInto(&packed, src, offset, 8); err != nil {
		return nil, err
	}
	packedSize, size := int(binary.LittleEndian.Uint32(packed)), int(binary.LittleEndian.Uint32(packed[4:]))
	attributes, at := slices.DeleteFunc(attributes, isPadding), 0
	for i, a := range attributes {
		attributes[i].Offset, attributes[i].Stride = at, bytesOf(a)
		at += int(count) * bytesOf(a)
	}
	if at != size {
		return nil, fmt.Errorf("the data unpacks to %d bytes, but the header's %d points take %d", size, count, at)
	}
	if err := cloud.ReadInto(&packed, src, offset+8, packedSize); err != nil {
		return nil, err
	}
	const maxRatio = 264 / 3 // the longest match, over the bytes that describe it
	if size > maxRatio*packedSize {
		return nil, errLZF
	}
	points, err := cloud.New(attributes, int(count))
	if err != nil {
		return nil, err
	}
	data := make([]byte, size)
	go grow.Commit(data) // unpacking takes only one CPU
	if err := decompressLZF(data, packed); err != nil {
		return nil, err
	}
	return points, points.ReadPlanes(src, data, int(count))
}
