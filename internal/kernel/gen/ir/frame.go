package ir

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"
)

// slot is where a parameter or the result lies among the arguments of Go's stack-based calling convention, ABI0.
type slot struct {
	name         string
	typ          types.Type
	offset, size int
}

// frame returns the slots of the parameters by name, those of the results' numbers in order, and the bytes that all take.
func (f *Func) frame() (params map[string]slot, results []slot, size int) {
	place := func(name string, typ types.Type) slot {
		size += -size & int(Sizes.Alignof(typ)-1)
		s := slot{name, typ, size, int(Sizes.Sizeof(typ))}
		size += s.size
		return s
	}
	params = map[string]slot{}
	for param := range f.Signature.Params().Variables() {
		params[param.Name()] = place(param.Name(), param.Type())
	}
	for i := range f.Signature.Results().Len() {
		result := f.Signature.Results().At(i)
		name := cmp.Or(result.Name(), fmt.Sprint("ret", i))
		if i == 0 {
			name, size = cmp.Or(result.Name(), "ret"), size+-size&7
		}
		results = append(results, place(name, result.Type()).parts()...)
	}
	return params, results, size
}

// parts splits a struct or an array, and names the parts as go vet does.
func (s slot) parts() (all []slot) {
	add := func(name string, offset int, typ types.Type) {
		all = append(all, slot{s.name + "_" + name, typ, s.offset + offset, int(Sizes.Sizeof(typ))}.parts()...)
	}
	switch typ := s.typ.Underlying().(type) {
	case *types.Struct:
		for i := range typ.NumFields() {
			offset, field := Field(typ, i)
			add(typ.Field(i).Name(), offset, field)
		}
	case *types.Array:
		for i := range typ.Len() {
			add(fmt.Sprint(i), int(i*Sizes.Sizeof(typ.Elem())), typ.Elem())
		}
	default:
		return []slot{s}
	}
	return all
}

// ArgumentBytes returns the size of the parameters and the result.
func (f *Func) ArgumentBytes() int {
	_, _, size := f.frame()
	return size
}

func (f *Func) slot(name string) slot {
	slots, _, _ := f.frame()
	if slots[name].typ == nil {
		panic(f.Name + " has no parameter " + name)
	}
	return slots[name]
}

// Arg returns a parameter as a scalar: for a slice, its first element's address, and for a float, its bits.
func (f *Func) Arg(name string) *Value {
	s := f.slot(name)
	if _, slice := s.typ.Underlying().(*types.Slice); slice {
		name, s.size = name+"_base", 8
	}
	return f.Emit(Value{Op: Arg, Class: Scalar, Name: name, Imm: s.offset, Size: s.size})
}

// Len returns the length of a parameter that is a slice.
func (f *Func) Len(name string) *Value {
	return f.Emit(Value{Op: Arg, Class: Scalar, Name: name + "_len", Imm: f.slot(name).offset + 8, Size: 8})
}

// Result sets one of the numbers that the function returns to a scalar.
func (f *Func) Result(index int, v *Value) {
	_, results, _ := f.frame()
	s := results[index]
	f.Emit(Value{Op: Result, Args: []*Value{v}, Name: s.name, Imm: s.offset, Size: s.size})
}

// ResultSize returns the bytes that one of those numbers takes.
func (f *Func) ResultSize(index int) int {
	_, results, _ := f.frame()
	return results[index].size
}

// Field returns the offset and the type of a struct's field, by its number.
func Field(of *types.Struct, index int) (offset int, typ types.Type) {
	fields := slices.Collect(of.Fields())
	return int(Sizes.Offsetsof(fields)[index]), fields[index].Type()
}
