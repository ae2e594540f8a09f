package ir

import (
	"fmt"
	"go/types"
	"math"
	"slices"
)

// Sizes is the layout of Go's types, which is the same on amd64 and arm64.
var Sizes = types.SizesFor("gc", "amd64")

// Func is a function under construction. It merges common subexpressions between one label or Set and the next.
type Func struct {
	Name      string
	Signature *types.Signature
	// Lanes is the width of a vector.
	Lanes int
	Code  []*Value

	known  map[string]*Value
	labels int
}

// Emit appends a value, or returns an equal one that is at hand. Reads of memory are never merged.
func (f *Func) Emit(v Value) *Value {
	key := fmt.Sprint(v.Op, v.Imm, v.Size, v.Words, v.Name)
	for _, input := range v.Inputs() {
		key += fmt.Sprintf(" %p", input)
		v.Varying = v.Varying || input.Varying
	}
	pure := v.Class != None && v.Op != Var && v.At.Base == nil
	if pure && f.known[key] != nil {
		return f.known[key]
	}
	if f.known == nil || v.Op == Label || v.Op == Set {
		f.known = map[string]*Value{}
	}
	f.known[key] = &v
	f.Code = append(f.Code, &v)
	return &v
}

// Op applies an operation that needs only arguments.
func (f *Func) Op(op Op, args ...*Value) *Value {
	if simpler := f.simplify(op, args); simpler != nil {
		return simpler
	}
	class := Vector
	switch op {
	case EqualF, LessF, LessEqualF, Equal, Less, MaskAnd, MaskOr, MaskXor, MaskAndNot, MaskNot:
		class = Mask
	case AddInt, SubInt, MulInt, AndInt, MinInt, MaxInt, SarInt, CountLanes, ByteSigns, Any:
		class = Scalar
	}
	return f.Emit(Value{Op: op, Class: class, Args: args})
}

// Sized applies an operation on elements of some size in bytes.
func (f *Func) Sized(op Op, size int, args ...*Value) *Value {
	return f.Emit(Value{Op: op, Class: Vector, Size: size, Args: args})
}

// Lane returns one of a vector's first four lanes.
func (f *Func) Lane(v *Value, lane int) *Value {
	return f.Emit(Value{Op: Lane, Class: Scalar, Imm: lane, Args: []*Value{v}})
}

// LoadParts fills a vector from several addresses.
func (f *Func) LoadParts(size int, parts ...Address) *Value {
	if len(parts) == 1 && size >= 4*f.Lanes {
		return f.Read(Load, parts[0])
	} else if len(parts) == 1 && size == 4 {
		return f.Read(Broadcast, parts[0])
	}
	return f.Emit(Value{Op: LoadParts, Class: Vector, At: parts[0], Parts: parts, Size: size})
}

// Words returns a vector that repeats the given words.
func (f *Func) Words(words ...uint32) *Value {
	if slices.Min(words) == slices.Max(words) {
		words = words[:1]
	}
	return f.Emit(Value{Op: Const, Class: Vector, Words: words})
}

// Floats returns a vector that repeats the given numbers.
func (f *Func) Floats(numbers ...float32) *Value {
	var words []uint32
	for _, x := range numbers {
		words = append(words, math.Float32bits(x))
	}
	return f.Words(words...)
}

// Iota returns a vector that counts up from first.
func (f *Func) Iota(first int) *Value {
	words := make([]uint32, f.Lanes)
	for i := range words {
		words[i] = uint32(first + i)
	}
	return f.Words(words...)
}

// Bool returns a mask that is the same in each lane.
func (f *Func) Bool(set bool) *Value {
	if set {
		return f.Emit(Value{Op: Bool, Class: Mask, Imm: 1})
	}
	return f.Emit(Value{Op: Bool, Class: Mask})
}

// Int returns a scalar constant.
func (f *Func) Int(n int) *Value { return f.Emit(Value{Op: Int, Class: Scalar, Imm: n}) }

// Read applies an operation that gives a vector from memory.
func (f *Func) Read(op Op, at Address, args ...*Value) *Value {
	return f.Emit(Value{Op: op, Class: Vector, At: at, Args: args})
}

// LoadInt reads a scalar of 1, 2, 4 or 8 bytes.
func (f *Func) LoadInt(at Address, size int) *Value {
	return f.Emit(Value{Op: LoadInt, Class: Scalar, At: at, Size: size})
}

// Store writes a vector.
func (f *Func) Store(at Address, v *Value) { f.Emit(Value{Op: Store, At: at, Args: []*Value{v}}) }

// StoreQuad writes a vector's first four lanes.
func (f *Func) StoreQuad(at Address, v *Value) {
	f.Emit(Value{Op: Store, At: at, Size: 16, Args: []*Value{v}})
}

// StoreIf writes some lanes of a vector.
func (f *Func) StoreIf(at Address, v, mask *Value) {
	if mask.Op != Bool {
		f.Emit(Value{Op: StoreIf, At: at, Args: []*Value{v, mask}})
	} else if mask.Imm == 1 {
		f.Store(at, v)
	}
}

// StoreInt writes a scalar of 4 bytes.
func (f *Func) StoreInt(at Address, v *Value) {
	f.Emit(Value{Op: StoreInt, At: at, Size: 4, Args: []*Value{v}})
}

// Var returns a new variable. An operation that takes it reads what it holds at that point.
func (f *Func) Var(first *Value) *Value {
	return f.Emit(Value{Op: Var, Class: first.Class, Args: []*Value{first}, Varying: true})
}

// Set assigns to a variable.
func (f *Func) Set(variable, v *Value) { f.Emit(Value{Op: Set, Args: []*Value{variable, v}}) }

// Advance adds a constant to a scalar variable.
func (f *Func) Advance(variable *Value, by int) { f.Set(variable, f.Op(AddInt, variable, f.Int(by))) }

// NewLabel returns a label that is yet to be placed.
func (f *Func) NewLabel(name string) string {
	f.labels++
	return fmt.Sprint(name, f.labels)
}

// Place puts a label here.
func (f *Func) Place(label string) { f.Emit(Value{Op: Label, Name: label}) }

// Loop puts a new label here, for a later jump back.
func (f *Func) Loop(name string) string {
	label := f.NewLabel(name)
	f.Place(label)
	return label
}

// Jump applies one of the jumps.
func (f *Func) Jump(op Op, label string, args ...*Value) {
	f.Emit(Value{Op: op, Name: label, Args: args})
}

// Live returns the code without the values that no effect depends on.
func (f *Func) Live() []*Value { return live(f.Code) }

func live(code []*Value) []*Value {
	needed := map[*Value]bool{}
	for _, v := range slices.Backward(code) {
		if needed[v] || v.Class == None {
			needed[v] = true
			for _, input := range v.Inputs() {
				needed[input] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(code), func(v *Value) bool { return !needed[v] })
}
