package ply

import (
	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/format/internal/numeric"
	"example.com/termrast/internal/lazy"
	"example.com/termrast/scene"
)

var (
	alphaName = lazy.Regexp(`^(diffuse_)?alpha$`)
	splatName = lazy.Regexp(`^(opacity|nxx|(f_dc|f_rest|scale|rot)_\d+)$`)
)

// fields collects the properties of an element that mean nothing to its geometry or colour.
type fields []field

type field struct {
	property
	column int
	store  numeric.Column
	count  int
}

// wantFields takes the single values that nothing else has wanted.
func (e *element) wantFields(isSplats bool) (list fields) {
	for i := range e.properties {
		p := &e.properties[i]
		known := p.wanted && !p.isField || isSplats && splatName().MatchString(p.name)
		if !known && p.length == 0 {
			p.wanted, p.isField = true, true
			list = append(list, field{*p, i, p.kind.NewColumn(e.count), 0})
		}
	}
	return list
}

// add appends each row's values once, or as often as repeats says.
func (list fields) add(t *table, repeats []int) {
	var repeated []float64
	for i := range list {
		f, values := &list[i], t.columns[list[i].column].values
		if repeats != nil {
			repeated = repeated[:0]
			for row, value := range values {
				repeated = assemble.Pad(repeated, len(repeated)+repeats[row], value)
			}
			values = repeated
		}
		f.store.Resize(f.count + len(values))
		f.store.Set(f.count, 1, values)
		f.count += len(values)
	}
}

// bytes returns the size of one row's values.
func (list fields) bytes() (sum int) {
	for _, f := range list {
		sum += f.kind.Size()
	}
	return sum
}

func (list fields) on(domain scene.Domain) (done []scene.Field) {
	for _, f := range list {
		made := scene.Field{Name: f.spelling, On: domain, Classes: numeric.NamesClasses(f.name), Values: f.store.Values()}
		if !alphaName().MatchString(f.name) || varies(&made) { // most writers fill alpha with 255 or 0
			done = append(done, made)
		}
	}
	return done
}

func varies(f *scene.Field) bool {
	least, most := f.Range()
	return least < most
}
