package ply

import (
	"regexp"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/internal/grow"
	"example.com/termrast/scene"
)

var (
	alphaName   = regexp.MustCompile(`^(diffuse_)?alpha$`)
	splatName   = regexp.MustCompile(`^(opacity|nxx|(f_dc|f_rest|scale|rot)_\d+)$`)
	classesName = regexp.MustCompile(`(class|classification|labels?|category|segment|instance|material_index|(^|_)id)$`)
)

// fields collects the properties of an element that mean nothing to its geometry or colour.
type fields []field

type field struct {
	property
	column int
	store  store
}

// store holds a field's values in the type that the header gives them.
type store interface {
	// add appends each value once, or as often as repeats says.
	add(values []float64, repeats []int)
	values() scene.Values
}

type typedStore[T scene.Number] struct {
	list     []T
	expected int
}

func newStore[T scene.Number](expected int) store { return &typedStore[T]{expected: expected} }

var newStores = [...]func(int) store{
	int8Kind: newStore[int8], uint8Kind: newStore[uint8], int16Kind: newStore[int16], uint16Kind: newStore[uint16],
	int32Kind: newStore[int32], uint32Kind: newStore[uint32], int64Kind: newStore[int64], uint64Kind: newStore[uint64],
	float32Kind: newStore[float32], float64Kind: newStore[float64],
}

func (s *typedStore[T]) add(values []float64, repeats []int) {
	list := grow.By(s.list, max(s.expected-len(s.list), len(values)))
	for i, value := range values {
		if repeats == nil {
			list = append(list, T(value))
		} else {
			list = assemble.Pad(list, len(list)+repeats[i], T(value))
		}
	}
	s.list = list
}

func (s *typedStore[T]) values() scene.Values { return scene.Array[T](s.list) }

// wantFields takes the single values that nothing else has wanted.
func (e *element) wantFields(isSplats bool) (list fields) {
	for i := range e.properties {
		p := &e.properties[i]
		known := p.wanted && !p.isField || isSplats && splatName.MatchString(p.name)
		if !known && p.length == 0 {
			p.wanted, p.isField = true, true
			list = append(list, field{*p, i, newStores[p.kind](e.count)})
		}
	}
	return list
}

func (list fields) add(t *table, repeats []int) {
	for _, f := range list {
		f.store.add(t.columns[f.column].values, repeats)
	}
}

// bytes returns the size of one row's values.
func (list fields) bytes() (sum int) {
	for _, f := range list {
		sum += f.kind.size()
	}
	return sum
}

func (list fields) on(domain scene.Domain) (done []scene.Field) {
	for _, f := range list {
		made := scene.Field{Name: f.spelling, On: domain, Classes: classesName.MatchString(f.name), Values: f.store.values()}
		if !alphaName.MatchString(f.name) || varies(&made) { // most writers fill alpha with 255 or 0
			done = append(done, made)
		}
	}
	return done
}

func varies(f *scene.Field) bool {
	least, most := f.Range()
	return least < most
}
