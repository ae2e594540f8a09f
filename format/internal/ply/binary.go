package ply

import (
	"fmt"

	"example.com/termrast/format/internal/source"
)

// layout says where the values lie in a run of rows whose lists have equal
// lengths. Most elements are one such run, which is decoded a column at a time.
type layout struct {
	element *element
	order   encoding
	size    int
	slots   []slot
}

type slot struct{ offset, length int }

// measure lays out the row that data begins with, and returns how many whole
// rows up to limit are laid out so.
func (l *layout) measure(data []byte, limit int) (rows int) {
	l.size, l.slots = 0, l.slots[:0]
	for _, p := range l.element.properties {
		length := 1.0
		if p.length != 0 {
			if l.size+p.length.Size() > len(data) {
				return 0
			}
			length = l.order.at(p.length, data[l.size:])
			if !(length >= 0 && length <= float64(len(data))) {
				return 0
			}
			l.size += p.length.Size()
		}
		l.slots = append(l.slots, slot{l.size, int(length)})
		l.size += int(length) * p.kind.Size()
	}
	rows = min(len(data)/l.size, limit)
	// Growing the run by steps keeps one list from being compared far past where another differs.
	for from, to := 1, min(rows, 8); from < rows; from, to = to, min(rows, 4*to) {
		for i, p := range l.element.properties {
			for b := l.slots[i].offset - p.length.Size(); b < l.slots[i].offset; b++ {
				if same := sameUntil(data[b:], l.size, from, to); same < to {
					rows, to = same, same
				}
			}
		}
	}
	return rows
}

// sameUntil returns the first row between from and to that does not begin with row 0's byte, or to.
func sameUntil(data []byte, stride, from, to int) int {
	for from < to && data[from*stride] == data[0] {
		from++
	}
	return from
}

// binaryRows cuts an element's rows.
type binaryRows struct {
	layout
	left int
}

func (r *binaryRows) cut(data []byte, _ bool) (length int, done bool) {
	for r.left > 0 {
		rows := r.measure(data[length:], r.left)
		if rows == 0 {
			break
		}
		length += rows * r.size
		r.left -= rows
	}
	return length, r.left == 0
}

type binaryParser struct {
	layout
	block    source.Block
	table    table
	consumer consumer
}

func newBinaryParser(e *element, order encoding, c consumer) *binaryParser {
	p := &binaryParser{layout: layout{element: e, order: order}, consumer: c}
	p.table.errorAt = func(row int, err error) error {
		before := binaryRows{p.layout, row}
		length, _ := before.cut(p.block.Data, false)
		return fmt.Errorf("byte %d: %w", p.block.Offset+int64(length), err)
	}
	return p
}

func (p *binaryParser) Parse(block source.Block) error {
	p.block = block
	p.table.reset(p.element)
	for data := block.Data; len(data) > 0; {
		rows := p.measure(data, len(data))
		for i, property := range p.element.properties {
			if property.wanted {
				p.decode(&p.table.columns[i], property, p.slots[i], data, rows)
			}
		}
		p.table.rows += rows
		data = data[rows*p.size:]
	}
	return p.consumer.prepare(&p.table)
}

func (p *binaryParser) decode(c *column, property property, f slot, data []byte, rows int) {
	if property.length != 0 {
		var lengths []int32
		c.lengths, lengths = extend(c.lengths, rows)
		for i := range lengths {
			lengths[i] = int32(f.length)
		}
	}
	var values []float64
	c.values, values = extend(c.values, rows*f.length)
	size := property.kind.Size()
	if rows == 1 {
		p.order.decode(property.kind, values, 1, data[f.offset:], size)
		return
	}
	for i := range f.length {
		p.order.decode(property.kind, values[i:], f.length, data[f.offset+i*size:], p.size)
	}
}

func (p *binaryParser) Merge() error { return p.consumer.merge(&p.table) }
