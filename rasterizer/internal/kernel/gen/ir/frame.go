package ir

import "go/types"

// slot is where a parameter or the result lies among the arguments of Go's stack-based calling convention, ABI0.
type slot struct {
	typ          types.Type
	offset, size int
}

// frame returns the slots by name, and the bytes that they take.
func (f *Func) frame() (slots map[string]slot, size int) {
	slots = map[string]slot{}
	add := func(name string, typ types.Type, align int) {
		size += -size & (align - 1)
		slots[name] = slot{typ, size, int(Sizes.Sizeof(typ))}
		size += slots[name].size
	}
	for param := range f.Signature.Params().Variables() {
		add(param.Name(), param.Type(), int(Sizes.Alignof(param.Type())))
	}
	if f.Signature.Results().Len() > 0 {
		add(f.resultName(), f.Signature.Results().At(0).Type(), 8)
	}
	return slots, size
}

func (f *Func) resultName() string {
	if name := f.Signature.Results().At(0).Name(); name != "" {
		return name
	}
	return "ret"
}

// ArgumentBytes returns the size of the parameters and the result.
func (f *Func) ArgumentBytes() int {
	_, size := f.frame()
	return size
}

func (f *Func) slot(name string) slot {
	slots, _ := f.frame()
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

// Result sets the function's result to a scalar.
func (f *Func) Result(v *Value) {
	s := f.slot(f.resultName())
	f.Emit(Value{Op: Result, Args: []*Value{v}, Name: f.resultName(), Imm: s.offset, Size: s.size})
}

// Field returns the offset and the type of a struct's field, by its number.
func Field(of *types.Struct, index int) (offset int, typ types.Type) {
	var fields []*types.Var
	for field := range of.Fields() {
		fields = append(fields, field)
	}
	return int(Sizes.Offsetsof(fields)[index]), fields[index].Type()
}
