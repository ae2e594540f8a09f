package backend

import (
	"fmt"
	"slices"
	"strings"

	"example.com/termrast/internal/kernel/gen/ir"
)

// maskable lists operations that can take a Select's place, by writing only the lanes of its mask.
var maskable = []ir.Op{ir.Lesser, ir.Greater, ir.Min, ir.Max, ir.MinU, ir.MaxU, ir.Add, ir.Sub, ir.AddF, ir.SubF, ir.MulF}

// lowerWide is lowerVector for what only AVX-512 has.
func (x x86) lowerWide(m *machine, v *ir.Value) *register {
	arg := func(i int) *register { return m.input(v.Args[i]) }
	switch {
	case v.Op == ir.Select && v.Args[2].Is(0):
		return m.vector("VMOVAPS.Z {1}, {0}, {d}", arg(0), arg(1))
	case v.Op == ir.Select && m.absorbs(v.Args[1], maskable...):
		forms := strings.ReplaceAll(x.forms(v.Args[1].Op), "{d}", "{2}, {3t}")
		return m.vector(forms, append(m.inputs(v.Args[1].Args), arg(0), arg(2))...)
	case v.Op == ir.Equal && m.absorbs(v.Args[0], ir.And) && v.Args[1].Is(0):
		return m.pure(ir.Mask, commutative("VPTESTNMD"), m.inputs(v.Args[0].Args)...)
	case v.Op == ir.MaskNot && m.absorbs(v.Args[0], ir.Equal):
		return m.pure(ir.Mask, commutative("VPCMPD $4,"), m.inputs(v.Args[0].Args)...)
	case v.Op == ir.MaskAnd:
		return x.maskedCompare(m, v)
	case v.Op == ir.And || v.Op == ir.Or || v.Op == ir.Xor:
		return x.ternary(m, v)
	case v.Op == ir.Table:
		return arg(0) // LookupBytes reads the arguments where they are
	case v.Op == ir.LookupBytes && len(v.Args[0].Args) == 1:
		return m.vector("VPERMB {1M}, {0}, {d}", arg(1), arg(0))
	case v.Op == ir.LookupBytes:
		return m.vector("VPERMI2B {2M}, {1}, {0t}", arg(1), m.input(v.Args[0].Args[0]), m.input(v.Args[0].Args[1]))
	}
	return nil
}

// mask returns a constant for a mask register.
func (x86) mask(m *machine, bits uint16) *register {
	key := fmt.Sprint("mask ", bits)
	if m.constants[key] == nil {
		m.constants[key] = &register{class: ir.Mask, constant: true, home: poolAddress(m, uint32(bits))}
	}
	return m.constants[key]
}

// maskedCompare merges a comparison into the MaskAnd of it, or returns nil.
func (x x86) maskedCompare(m *machine, v *ir.Value) *register {
	for i, test := range slices.Backward(v.Args) {
		if m.absorbs(test, ir.EqualF, ir.LessF, ir.LessEqualF, ir.Equal, ir.Less) {
			forms := strings.ReplaceAll(x.forms(test.Op), "{d}", "{2}, {d}")
			return m.pure(ir.Mask, forms, append(m.inputs(test.Args), m.input(v.Args[1-i]))...)
		}
	}
	return nil
}

// ternary merges two bitwise operations into one VPTERNLOGD, whose immediate is their truth table, or returns nil.
func (x86) ternary(m *machine, v *ir.Value) *register {
	apply := func(op ir.Op, a, b uint8) uint8 {
		return map[ir.Op]uint8{ir.And: a & b, ir.Or: a | b, ir.Xor: a ^ b}[op]
	}
	for i, inner := range v.Args {
		if !m.absorbs(inner, ir.And, ir.Or, ir.Xor) {
			continue
		}
		var forms []string
		for _, order := range [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
			var column [3]uint8
			column[order[0]], column[order[1]], column[order[2]] = 0xf0, 0xcc, 0xaa
			table := apply(v.Op, apply(inner.Op, column[0], column[1]), column[2])
			forms = append(forms, fmt.Sprintf("VPTERNLOGD $%#x, {%dm}, {%d}, {%dt}", table, order[2], order[1], order[0]))
		}
		return m.vector(strings.Join(forms, " | "), append(m.inputs(inner.Args), m.input(v.Args[1-i]))...)
	}
	return nil
}
