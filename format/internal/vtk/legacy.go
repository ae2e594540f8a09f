package vtk

// A legacy file is sections, each a line of words and then numbers, in text or big-endian binary.

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/format/internal/text"
	"example.com/termrast/scene"
)

// legacy is a file being read. After its first error, its methods do nothing.
type legacy struct {
	*dataset
	src      *source.Source
	s        text.Scanner
	isBinary bool
	err      error

	// on and items say what the arrays that follow are for. items is −1 before the first.
	on    scene.Domain
	items int
	// components is that of the latest array.
	components int
	// lists holds the cells of each of polyDataTypes, and then all others.
	lists           [5]struct{ ends, nodes []uint32 }
	cellTypes       []uint8
	axes            [3]scene.Values
	origin, spacing [3]float64
}

func readLegacy(src *source.Source, data []byte) (*dataset, error) {
	l := &legacy{dataset: newDataset(), src: src, s: text.Scanner{Data: data}, items: -1, spacing: [3]float64{1, 1, 1}}
	l.s.Pos = len(data) - len(bytes.TrimLeft(data, " \t\r\n"))
	l.skipLine() // the version
	l.skipLine() // the title, which may be empty
	for l.err == nil && l.s.NextWord() {
		l.readSection(l.keyword())
	}
	if l.err != nil {
		return nil, l.err
	}
	for i, list := range l.lists {
		types := l.cellTypes
		if i < 4 {
			types = slices.Repeat([]uint8{polyDataTypes[i]}, len(list.ends))
		}
		if err := l.addCells(types, list.ends, list.nodes); err != nil {
			return nil, err
		}
	}
	switch {
	case l.axes[0] != nil:
		return l.dataset, l.setCoordinates(l.axes)
	case l.Grid[0] > 0 && l.Positions == nil:
		l.setAxes(func(axis, i int) float64 { return l.origin[axis] + l.spacing[axis]*float64(i) })
	}
	return l.dataset, nil
}

func (l *legacy) readSection(keyword string) {
	switch keyword {
	case "ascii", "binary":
		l.isBinary = keyword == "binary"
	case "dataset":
		// For any other kind, the sections that follow tell.
		if kind := l.keyword(); strings.HasPrefix(kind, "multi") || strings.HasPrefix(kind, "partitioned") {
			l.fail(errors.New("a legacy file of several blocks is not read; save it as .vtm"))
		}
	case "dimensions":
		l.fail(l.setGrid(l.src, l.triple()))
	case "extent":
		var extent [6]float64
		l.s.Floats(extent[:])
		l.fail(l.setGrid(l.src, extentSize(extent)))
	case "origin":
		l.origin = l.triple()
	case "spacing", "aspect_ratio":
		l.spacing = l.triple()
	case "x_coordinates", "y_coordinates", "z_coordinates":
		count := l.count()
		l.axes[keyword[0]-'x'], l.components = l.array(l.keyword(), count), 1
	case "points":
		count := l.count()
		l.components = 3
		l.fail(l.setPoints(l.array(l.keyword(), 3*count)))
	case "vertices", "lines", "polygons", "triangle_strips", "cells":
		list := &l.lists[slices.Index([]string{"vertices", "lines", "polygons", "triangle_strips", "cells"}, keyword)]
		list.ends, list.nodes = l.readCells()
	case "cell_types":
		l.cellTypes = cellTypes(l.array("int", l.count()))
	case "point_data":
		l.on, l.items = scene.OnVertices, l.count()
	case "cell_data":
		l.on, l.items = scene.OnFaces, l.count()
	case "metadata":
		l.skipMetadata()
	case "field":
		l.keyword()
		for left := l.count(); left > 0 && l.err == nil; left-- {
			l.readFieldArray()
		}
	default:
		l.readAttribute(keyword)
	}
}

// skipMetadata passes lines up to an empty one. The name of each component has a line, which may be empty too.
func (l *legacy) skipMetadata() {
	for names := 0; l.s.Pos < len(l.s.Data); names-- {
		l.skipLine()
		if line := l.s.Rest(); bytes.EqualFold(line, []byte("component_names")) {
			names = l.components + 1
		} else if len(line) == 0 && names <= 0 {
			return
		}
	}
}

func (l *legacy) readAttribute(keyword string) {
	components, known := map[string]int{
		"scalars": 1, "global_ids": 1, "pedigree_ids": 1, "edge_flags": 1, "vectors": 3, "normals": 3, "tensors": 9, "tensors6": 6,
		"color_scalars": 0, "texture_coordinates": 0, "lookup_table": 0,
	}[keyword]
	if !known || l.items < 0 {
		l.fail(fmt.Errorf("found %s where a section should begin", source.Quote(keyword)))
		return
	}
	name := l.name()
	if components == 0 {
		components = l.count()
	}
	if keyword == "lookup_table" {
		l.colorArray(4 * components)
		return
	}
	if keyword == "color_scalars" {
		l.colors = name
		l.addField(name, l.on, components, l.colorArray(components*l.items))
		return
	}
	typeName := l.keyword()
	switch {
	case keyword == "normals" && l.on == scene.OnVertices:
		l.normals = name
	case keyword == "scalars":
		if l.s.More() {
			components = l.count()
		}
		if l.follows("lookup_table") {
			l.keyword()
		}
	}
	l.keep(name, components, l.items, typeName)
}

func (l *legacy) readFieldArray() {
	if l.follows("metadata") {
		l.skipMetadata()
	}
	if name := l.name(); name != "NULL_ARRAY" {
		components, items := l.count(), l.count()
		l.keep(name, components, items, l.keyword())
	}
}

// keep reads an array, which becomes a field if it has numbers for each point or cell.
func (l *legacy) keep(name string, components, items int, typeName string) {
	l.components = components
	if strings.HasSuffix(typeName, "string") || typeName == "variant" {
		l.skipStrings(components*items, l.isBinary && typeName != "variant") // variants are lines even in a binary file
		return
	}
	values := l.array(typeName, components*items)
	if items == l.items && components > 0 {
		l.addField(name, l.on, components, values)
	}
}

// readCells reads a count and the nodes of each cell, or, since version 5, two arrays.
func (l *legacy) readCells() (ends, nodes []uint32) {
	count, size := l.count(), l.count()
	if l.follows("offsets") {
		ends = indices(l.array(l.keyword(), count))
		if !l.follows("connectivity") {
			l.fail(errors.New("the file is truncated or damaged: CONNECTIVITY should follow OFFSETS"))
		}
		return ends[min(len(ends), 1):], indices(l.array(l.keyword(), size))
	}
	list := indices(l.array("int", size))
	nodes, ends = list[:0], make([]uint32, 0, min(count, len(list)))
	for ; count > 0 && l.err == nil; count-- {
		if len(list) == 0 || int(list[0]) >= len(list) {
			l.fail(errors.New("its cells have more points than their section counts"))
			break
		}
		n := list[0]
		nodes = append(nodes, list[1:1+n]...)
		ends, list = append(ends, uint32(len(nodes))), list[1+n:]
	}
	return ends, nodes
}
