package draco

import (
	"slices"

	"example.com/termrast/format/internal/numeric"
	"example.com/termrast/internal/parallel"
)

// maxComponents bounds the components of all of a stream's attributes together.
const maxComponents = 256

// The ways to store an attribute's values.
const (
	rawValues = iota
	integerValues
	quantizedValues
	octahedralValues
)

// attribute is an Attribute on its way from the stream.
type attribute struct {
	Attribute
	isPosition bool
	storage    int
	// order is nil if the entries are the points.
	order *traversal
	// raw holds the entries of rawValues, and integers those of the other kinds: first as corrections, then as values.
	raw      []byte
	integers []int32
	predictor
	grid
}

// width is the number of integers in an entry.
func (a *attribute) width() int {
	if a.storage == octahedralValues {
		return 2
	}
	return a.Components
}

// attributes decodes all attributes, which come in groups that share an order.
// The surface is nil unless the connectivity is Edgebreaker's.
func (d *decoder) attributes(s *surface) {
	orders := make([]*traversal, d.uint8())
	var distinct []*traversal
	if s != nil {
		distinct = d.orders(s, orders)
	}
	groups := make([][]*attribute, len(orders))
	var all []*attribute
	for i, order := range orders {
		groups[i] = d.declarations(all)
		for _, a := range groups[i] {
			a.order, a.storage = order, d.storage(a)
		}
		all = append(all, groups[i]...)
	}
	if d.err != nil {
		return
	}
	// The traversals need nothing more from the stream, so they run while it is read.
	d.each(1+len(distinct), func(i int) {
		if i > 0 {
			distinct[i-1].run()
			return
		}
		for _, group := range groups {
			d.group(group)
		}
	})
	if d.err == nil {
		d.finish(all, s)
	}
}

// orders reads each group's order, and returns the different ones.
func (d *decoder) orders(s *surface, orders []*traversal) (distinct []*traversal) {
	for i := range orders {
		seams, byCorner, method := d.int8(), d.uint8() != 0, d.uint8()
		if seams >= len(s.cut) || byCorner && seams < 0 {
			d.failf("attributes follow seam set %d of %d", seams, len(s.cut))
		}
		if method != depthFirst && method != predictionDegree {
			d.failf("traversal method %d is unknown", method)
		}
		if d.err != nil {
			return nil
		}
		table := s.whole
		if byCorner {
			table = s.cut[seams]
		}
		at := slices.IndexFunc(distinct, func(t *traversal) bool { return t.cornerTable == table && t.method == method })
		if at < 0 {
			at, distinct = len(distinct), append(distinct, &traversal{cornerTable: table, method: method})
		}
		orders[i] = distinct[at]
	}
	return distinct
}

// declarations reads what a group's attributes are.
func (d *decoder) declarations(earlier []*attribute) (group []*attribute) {
	const positionSemantic = 0
	components := 0
	for _, a := range earlier {
		components += a.Components
	}
	for count := d.varint(); count > 0 && d.err == nil; count-- {
		a := &attribute{isPosition: d.uint8() == positionSemantic}
		a.Type, a.Components, a.Normalized = numeric.Type(d.uint8()), d.uint8(), d.uint8() != 0
		a.ID = uint32(d.varint())
		if a.Type < numeric.Int8 || a.Type > boolType || a.Components == 0 {
			d.failf("attribute %d has %d components of type %d", a.ID, a.Components, a.Type)
		}
		components += a.Components
		if components > maxComponents {
			d.failf("the attributes have more than the limit of %d components", maxComponents)
		}
		d.reserve(a.Components * d.mesh.Points)
		group = append(group, a)
	}
	return group
}

func (d *decoder) storage(a *attribute) int {
	storage := d.uint8()
	switch {
	case storage == rawValues:
	case storage == integerValues && a.Type <= numeric.Uint32:
	case storage == quantizedValues && a.Type == numeric.Float32:
	case storage == octahedralValues && a.Type == numeric.Float32 && a.Components == 3:
	default:
		d.failf("attribute %d, with %d components of type %d, cannot have encoding %d", a.ID, a.Components, a.Type, storage)
	}
	return storage
}

// group reads the stored entries of a group's attributes, and then their grids.
func (d *decoder) group(group []*attribute) {
	for _, a := range group {
		entries := d.mesh.Points
		if a.order != nil {
			entries = a.order.vertices
		}
		if a.storage == rawValues {
			a.raw = d.bytes(entries * a.Components * a.rawType().Size())
			continue
		}
		d.predictionScheme(a)
		a.integers = d.corrections(entries, a.width())
		d.predictionData(a, entries)
	}
	for _, a := range group {
		switch a.storage {
		case quantizedValues:
			a.grid = d.grid(a.Components)
		case octahedralValues:
			a.grid = d.octahedralGrid()
		}
	}
}

func (d *decoder) corrections(entries, width int) []int32 {
	if compressed := d.uint8() != 0; compressed {
		return d.symbols(entries, width)
	}
	size := d.uint8()
	if size < 1 || size > 4 {
		d.failf("an integer is %d bytes wide", size)
	}
	data := d.bytes(entries * width * size)
	if d.err != nil {
		return nil
	}
	integers := make([]int32, entries*width)
	for i := range integers {
		integers[i] = int32(littleEndian(data[i*size:][:size]))
	}
	return integers
}

// finish undoes the predictions, some of which need the positions, and gives each point its values.
func (d *decoder) finish(all []*attribute, s *surface) {
	var positions *attribute
	if at := slices.IndexFunc(all, func(a *attribute) bool { return a.isPosition }); at >= 0 {
		positions = all[at]
	}
	usable := positions != nil && positions.storage != rawValues && positions.width() == 3 && !positions.needsPositions()
	for _, a := range all {
		if a.needsPositions() && !usable {
			d.failf("attribute %d is predicted from quantized positions, and there are none", a.ID)
			return
		}
	}
	if positions != nil {
		positions.restore(nil)
	}
	d.mesh.Attributes = make([]Attribute, len(all))
	d.each(len(all), func(i int) {
		a := all[len(all)-1-i] // positions come first and have the least left to do
		if a != positions {
			a.restore(positions)
		}
		var entries pointEntries
		if s != nil {
			entries = a.order.pointEntries(s.pointCorners)
		}
		a.convert(d.mesh.Points, entries)
	})
	for i, a := range all {
		d.mesh.Attributes[i] = a.Attribute
		if a.outOfFlags {
			d.failf("attribute %d has too few prediction flags", a.ID)
		}
	}
}

// each calls do(0) to do(n−1), on all CPUs if the mesh is large enough to pay for waking them.
func (d *decoder) each(n int, do func(i int)) {
	if d.mesh.Points > 2000 {
		parallel.Each(n, do)
		return
	}
	for i := range n {
		do(i)
	}
}
