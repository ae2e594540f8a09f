package ir

import (
	"math"
	"math/bits"
)

// simplify returns a cheaper value that equals the operation, or nil. These are the peephole rules of all back ends.
func (f *Func) simplify(op Op, args []*Value) *Value {
	switch op {
	case Select:
		return f.simplifySelect(args[0], args[1], args[2])
	case MaskNot:
		if a := args[0]; a.Op == Bool {
			return f.Bool(a.Imm == 0)
		} else if a.Op == MaskNot {
			return a.Args[0]
		}
	case MaskAnd, MaskOr:
		return f.simplifyLogic(op, args[0], args[1])
	case Shl, Shr, Sar:
		return f.simplifyShift(op, args[0], args[1])
	case Mul:
		for i, factor := range args {
			if factor.Is(0) {
				return factor
			} else if word, constant := factor.Word(); constant && bits.OnesCount32(word) == 1 {
				return f.Op(Shl, args[1-i], f.Words(uint32(bits.TrailingZeros32(word))))
			}
		}
	case ToFloat:
		if word, constant := args[0].Word(); constant {
			return f.Floats(float32(int32(word)))
		}
	case MulF, DivF:
		return f.fold(op, args[0], args[1])
	case Add, Or, Xor:
		for i, term := range args {
			if term.Is(0) {
				return args[1-i]
			}
		}
	case Splat:
		if args[0].Op == Int {
			return f.Words(uint32(args[0].Imm))
		}
	case AddInt, SubInt, MulInt:
		if b := args[1]; b.Op == Int && (b.Imm == 0 && op != MulInt || b.Imm == 1 && op == MulInt) {
			return args[0]
		}
	}
	return nil
}

// fold returns the product or quotient of two constants. It leaves a NaN to the CPU, since CPUs differ in its bits.
func (f *Func) fold(op Op, a, b *Value) *Value {
	x, isX := a.Word()
	y, isY := b.Word()
	result := math.Float32frombits(x) * math.Float32frombits(y)
	if op == DivF {
		result = math.Float32frombits(x) / math.Float32frombits(y)
	}
	if !isX || !isY || math.IsNaN(float64(result)) {
		return nil
	}
	return f.Floats(result)
}

func (f *Func) simplifySelect(mask, yes, no *Value) *Value {
	switch {
	case yes == no || mask.Op == Bool && mask.Imm == 1:
		return yes
	case mask.Op == Bool:
		return no
	case mask.Op == MaskNot:
		return f.Op(Select, mask.Args[0], no, yes)
	case yes.Class == Mask:
		return f.Op(MaskOr, f.Op(MaskAnd, mask, yes), f.Op(MaskAnd, no, f.Op(MaskNot, mask)))
	}
	return nil
}

func (f *Func) simplifyLogic(op Op, a, b *Value) *Value {
	if a.Op == Bool || a.Op == MaskNot && b.Op != Bool {
		a, b = b, a
	}
	switch {
	case a == b:
		return a
	case b.Op == Bool && (b.Imm == 1) == (op == MaskAnd):
		return a
	case b.Op == Bool:
		return b
	case b.Op == MaskNot && b.Args[0] == a:
		return f.Bool(op == MaskOr)
	case b.Op == MaskNot && op == MaskAnd:
		return f.Op(MaskAndNot, a, b.Args[0])
	}
	return nil
}

func (f *Func) simplifyShift(op Op, a, b *Value) *Value {
	count, constant := b.Word()
	switch {
	case !constant:
		return nil
	case count == 0:
		return a
	case count > 31 && op != Sar:
		return f.Words(0)
	}
	return f.Emit(Value{Op: op + "Imm", Class: Vector, Args: []*Value{a}, Imm: int(min(count, 31))})
}
