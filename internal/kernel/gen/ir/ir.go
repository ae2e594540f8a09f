// Package ir is the kernels' intermediate representation, which names no instruction set.
//
// A function is a list of values in the order that they run. Each is assigned once, as in SSA
// form, except that a [Var] stands in for phi nodes and may be [Set] again. Control flow is labels
// and jumps, the same for all lanes; what differs between lanes is done with masks.
//
// A vector has [Func.Lanes] lanes of 32 bits, and the operation says whether they are floats.
// Operations give the same bits on each instruction set unless their comments say otherwise.
package ir

import "slices"

// Class is the kind of register that a value needs.
type Class uint8

// The classes.
const (
	None   Class = iota // the value is only an effect
	Vector              // 32 bits a lane
	Mask                // true or false in each lane
	Scalar              // one integer or pointer of 64 bits
)

// Op is an operation. In the comments, a, b and c are its arguments.
type Op string

// Operations that give a vector.
const (
	Const     Op = "Const"     // Words, repeated to fill the vector
	Load      Op = "Load"      // consecutive words At
	Broadcast Op = "Broadcast" // the word At, in each lane
	Splat     Op = "Splat"     // the scalar a, in each lane
	Gather    Op = "Gather"    // the words At, indexed by a
	Lookup    Op = "Lookup"    // the same for a table of 16 words; any index is safe
	Compress  Op = "Compress"  // the lanes of b where the mask a is true, moved to the front
	Select    Op = "Select"    // b where the mask a is true, and otherwise c

	AddF      Op = "AddF"
	SubF      Op = "SubF"
	MulF      Op = "MulF"
	DivF      Op = "DivF"
	MulAdd    Op = "MulAdd"    // a×b + c, rounded once
	MulSub    Op = "MulSub"    // a×b − c
	NegMulAdd Op = "NegMulAdd" // c − a×b
	Sqrt      Op = "Sqrt"
	Estimate  Op = "Estimate" // of 1/√a, to 11 bits on AVX2, 14 on AVX-512 and 15 on NEON
	Floor     Op = "Floor"
	Lesser    Op = "Lesser"  // a if a < b, and otherwise b
	Greater   Op = "Greater" // a if a > b, and otherwise b
	ToFloat   Op = "ToFloat"
	ToInt     Op = "ToInt" // truncates; what does not fit depends on the CPU, as in Go

	Add    Op = "Add"
	Sub    Op = "Sub"
	Mul    Op = "Mul"
	And    Op = "And"
	Or     Op = "Or"
	Xor    Op = "Xor"
	AndNot Op = "AndNot" // a &^ b
	Min    Op = "Min"
	Max    Op = "Max"
	MinU   Op = "MinU"
	MaxU   Op = "MaxU"
	Shl    Op = "Shl" // a << b, for any unsigned b
	Shr    Op = "Shr"
	Sar    Op = "Sar"
	ShlImm Op = "ShlImm" // a << Imm, from 1 to 31
	ShrImm Op = "ShrImm"
	SarImm Op = "SarImm"
)

// Operations that give a vector, for hand-written kernels. A quad is four lanes, or 128 bits.
const (
	// LoadParts divides the vector evenly among Parts, and fills each share by repeating Size bytes from there.
	LoadParts Op = "LoadParts"
	LoadIf    Op = "LoadIf"   // Load that reads only where the mask a is true, as it must be in the first lane
	DupFirst  Op = "DupFirst" // the first lane of a, in each lane

	// MinNumber and MaxNumber are Lesser and Greater for a b that is NaN only if a is. A zero may have either sign.
	MinNumber Op = "MinNumber"
	MaxNumber Op = "MaxNumber"

	// ZipLow and ZipHigh interleave the elements, of Size 4 or 8, in that half of each quad of a and b.
	ZipLow  Op = "ZipLow"
	ZipHigh Op = "ZipHigh"
	// Even and Odd give every other quad of a and then b.
	Even Op = "Even"
	Odd  Op = "Odd"
	// Permute indexes the lanes of b by a. NEON lacks it.
	Permute Op = "Permute"
	// ShuffleBytes indexes the bytes of each quad of a by b. An index of 0x80 gives 0.
	ShuffleBytes Op = "ShuffleBytes"
	// Table makes a table of 64 to 128 bytes from its arguments, for LookupBytes until the next is made. AVX2 lacks both.
	Table       Op = "Table"
	LookupBytes Op = "LookupBytes" // the table a, indexed by the bytes of b

	// These work on signed elements of 16 bits.
	Add16      Op = "Add16"
	Sub16      Op = "Sub16"
	MulRound16 Op = "MulRound16" // (a×b + 2¹⁴) >> 15
	DotBytes   Op = "DotBytes"   // the sum of two products of a's unsigned bytes and b's, whose two total −128 to 0
	Narrow     Op = "Narrow"     // each quad of a and then of b, saturated to unsigned bytes

	NarrowWords Op = "NarrowWords" // Narrow from signed lanes to signed elements of 16 bits
	MinBytes    Op = "MinBytes"    // the lesser of each two unsigned bytes
)

// Operations that give a mask.
const (
	Bool       Op = "Bool" // Imm is 1 for true
	EqualF     Op = "EqualF"
	LessF      Op = "LessF"
	LessEqualF Op = "LessEqualF"
	Equal      Op = "Equal"
	Less       Op = "Less"
	MaskAnd    Op = "MaskAnd"
	MaskOr     Op = "MaskOr"
	MaskXor    Op = "MaskXor"
	MaskAndNot Op = "MaskAndNot"
	MaskNot    Op = "MaskNot"
)

// Operations that give a scalar.
const (
	Int        Op = "Int"        // Imm
	Arg        Op = "Arg"        // the parameter Name, of Size bytes at offset Imm in the frame
	Symbol     Op = "Symbol"     // the address of the package's variable Name
	LoadInt    Op = "LoadInt"    // Size bytes At; only 4 are signed
	CountLanes Op = "CountLanes" // how many lanes of the mask a are true
	ByteSigns  Op = "ByteSigns"  // the top bit of each byte of a, the first in bit 0
	Any        Op = "Any"        // 1 if any bit of the vector or mask a is set, and otherwise 0
	Lane       Op = "Lane"       // lane Imm of a, from 0 to 3, unsigned

	AddInt Op = "AddInt"
	SubInt Op = "SubInt"
	MulInt Op = "MulInt"
	AndInt Op = "AndInt"
	MinInt Op = "MinInt"
	MaxInt Op = "MaxInt"
	SarInt Op = "SarInt" // b must be an Int
)

// Effects and control flow.
const (
	Var       Op = "Var"      // a variable of a's class, which starts as a
	Set       Op = "Set"      // a = b
	Store     Op = "Store"    // all of a, or its first quad if Size is 16
	StoreIf   Op = "StoreIf"  // stores a where the mask b is true, and may rewrite the other lanes as they are
	StoreInt  Op = "StoreInt" // Size bytes of a
	Prefetch  Op = "Prefetch"
	NextStage Op = "NextStage" // cuts the loop over lanes into the stages of a software pipeline
	Label     Op = "Label"
	Jump      Op = "Jump"

	JumpIfLess    Op = "JumpIfLess" // to the label Name, if the scalar a < b
	JumpIfNotLess Op = "JumpIfNotLess"
	JumpIfEqual   Op = "JumpIfEqual"
	JumpIfAny     Op = "JumpIfAny" // if any bit of the vector or mask a is set
	JumpIfNone    Op = "JumpIfNone"

	Result Op = "Result" // sets the result Name, of Size bytes at offset Imm, to a
)

// Address is Base + Index×Scale + Offset, in bytes. Index may be nil, and Scale is 1, 2, 4 or 8.
type Address struct {
	Base, Index   *Value
	Scale, Offset int
}

// Plus returns the address some bytes further on.
func (a Address) Plus(bytes int) Address {
	a.Offset += bytes
	return a
}

// Indexed returns the address with an index, which it must not have yet.
func (a Address) Indexed(index *Value, scale int) Address {
	a.Index, a.Scale = index, scale
	return a
}

// Value is one operation and its result.
type Value struct {
	Op    Op
	Class Class
	Args  []*Value
	At    Address
	Parts []Address
	Imm   int
	Size  int
	Words []uint32
	Name  string
	// Varying is whether the value depends on a Var.
	Varying bool
	// Inner marks a Var that starts again in each turn of the loop over lanes.
	Inner bool
}

// Inputs returns the values that v reads.
func (v *Value) Inputs() []*Value {
	inputs := v.Args[:len(v.Args):len(v.Args)]
	for _, at := range append([]Address{v.At}, v.Parts...) {
		inputs = append(inputs, at.Base, at.Index)
	}
	return slices.DeleteFunc(inputs, func(input *Value) bool { return input == nil })
}

// Word returns what each lane holds, if that is one constant.
func (v *Value) Word() (word uint32, constant bool) {
	if v.Op != Const || len(v.Words) != 1 {
		return 0, false
	}
	return v.Words[0], true
}

// Is reports whether each lane holds the given constant.
func (v *Value) Is(word uint32) bool {
	own, constant := v.Word()
	return constant && own == word
}
