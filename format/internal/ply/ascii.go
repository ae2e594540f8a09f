package ply

import (
	"example.com/termrast/format/internal/source"
	"example.com/termrast/format/internal/text"
)

// asciiParser reads a row from each line.
type asciiParser struct {
	text.Cursor
	model    *model
	element  *element
	table    table
	consumer consumer
}

func newASCIIParser(m *model, e *element, c consumer) *asciiParser {
	p := &asciiParser{Cursor: text.Cursor{Src: m.src}, model: m, element: e, consumer: c}
	p.table.errorAt = func(row int, err error) error {
		p.Pos = 0
		for p.NextWord(); row > 0; row-- {
			p.NextLine()
		}
		return p.Errorf("%w", err)
	}
	return p
}

func (p *asciiParser) Parse(block source.Block) error {
	p.Start(block)
	p.table.reset(p.element)
	spare := false
	for more := p.NextWord(); more; more = p.NextLine() {
		if err := p.row(); err != nil {
			return err
		}
		for p.More() {
			spare = true
			p.Word()
		}
		p.table.rows++
	}
	if spare {
		p.model.spare.Store(true)
	}
	return p.consumer.prepare(&p.table)
}

func (p *asciiParser) row() error {
	for i := range p.element.properties {
		property, c := &p.element.properties[i], &p.table.columns[i]
		length := 1
		if property.length != 0 {
			var ok bool
			length, ok = p.Count()
			if !ok {
				return p.Expected("the length of " + source.Quote(property.name))
			}
			c.lengths = append(c.lengths, int32(length))
		}
		var values []float64
		c.values, values = extend(c.values, min(length, (len(p.Data)-p.Pos)/len(" 0")+1))
		if p.Floats(values) < length {
			return p.Expected("a value of " + source.Quote(property.name))
		}
		if property.wrap != 0 && len(values) > 0 && values[0] < 0 {
			values[0] += property.wrap
		}
	}
	return nil
}

func (p *asciiParser) Merge() error { return p.consumer.merge(&p.table) }
