package backend

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"example.com/termrast/internal/kernel/gen/ir"
)

// NEON is arm64's target. R18 and R27 to R30 are the platform's and Go's, and R26 points to the constant pool.
var NEON = &Target{"NEON", "arm64", 4, map[ir.Class][]int{
	ir.Vector: numbers(0, 32), ir.Scalar: slices.Concat(numbers(0, 18), numbers(19, 26)),
}, neon{}}

// neon writes what Go's assembler lacks in Arm's syntax and lower case, for [Encode], and the rest in Go's.
// A template spells its registers' letters, so a placeholder is only a number.
type neon struct{}

var registerPlaceholder = regexp.MustCompile(`\{(d|\d+)t?\}`)

// words, halves and bytes write a template whose operands are all vectors of one arrangement.
func halves(template string) string { return registerPlaceholder.ReplaceAllString(template, "v$0.8h") }
func words(template string) string  { return registerPlaceholder.ReplaceAllString(template, "v$0.4s") }
func bytes(template string) string  { return registerPlaceholder.ReplaceAllString(template, "v$0.16b") }

// neonForms holds the operations that are one instruction. A # alone stands for Imm.
var neonForms = map[ir.Op]string{
	ir.AddF: words("fadd {d}, {0}, {1}"), ir.SubF: words("fsub {d}, {0}, {1}"),
	ir.MulF: words("fmul {d}, {0}, {1}"), ir.DivF: words("fdiv {d}, {0}, {1}"),
	ir.MulAdd: words("fmla {2t}, {0}, {1}"), ir.NegMulAdd: words("fmls {2t}, {0}, {1}"),
	ir.Sqrt: words("fsqrt {d}, {0}"), ir.Floor: words("frintm {d}, {0}"),
	ir.ToFloat: words("scvtf {d}, {0}"), ir.ToInt: words("fcvtzs {d}, {0}"),
	ir.Add: words("add {d}, {0}, {1}"), ir.Sub: words("sub {d}, {0}, {1}"), ir.Mul: words("mul {d}, {0}, {1}"),
	ir.Min: words("smin {d}, {0}, {1}"), ir.Max: words("smax {d}, {0}, {1}"),
	ir.MinU: words("umin {d}, {0}, {1}"), ir.MaxU: words("umax {d}, {0}, {1}"),
	ir.ShlImm: words("shl {d}, {0}, #"), ir.ShrImm: words("ushr {d}, {0}, #"), ir.SarImm: words("sshr {d}, {0}, #"),
	ir.And: bytes("and {d}, {0}, {1}"), ir.Or: bytes("orr {d}, {0}, {1}"),
	ir.Xor: bytes("eor {d}, {0}, {1}"), ir.AndNot: bytes("bic {d}, {0}, {1}"),
	ir.MaskAnd: bytes("and {d}, {0}, {1}"), ir.MaskOr: bytes("orr {d}, {0}, {1}"),
	ir.MaskXor: bytes("eor {d}, {0}, {1}"), ir.MaskAndNot: bytes("bic {d}, {0}, {1}"), ir.MaskNot: bytes("mvn {d}, {0}"),
	ir.Select: bytes("bsl {0t}, {1}, {2} | bit {2t}, {1}, {0} | bif {1t}, {2}, {0}"),
	ir.EqualF: words("fcmeq {d}, {0}, {1}"), ir.LessF: words("fcmgt {d}, {1}, {0}"), ir.LessEqualF: words("fcmge {d}, {1}, {0}"),
	ir.Equal: words("cmeq {d}, {0}, {1}"), ir.Less: words("cmgt {d}, {1}, {0}"),
	ir.Splat: "dup v{d}.4s, w{0}",

	ir.MinNumber: words("fminnm {d}, {0}, {1}"), ir.MaxNumber: words("fmaxnm {d}, {0}, {1}"),
	ir.DupFirst: "VDUP V{0}.S[0], V{d}.S4", ir.ShuffleBytes: "tbl v{d}.16b, {v{0}.16b}, v{1}.16b",
	ir.Add16: halves("add {d}, {0}, {1}"), ir.Sub16: halves("sub {d}, {0}, {1}"), ir.MulRound16: halves("sqrdmulh {d}, {0}, {1}"),
	ir.MinBytes: bytes("umin {d}, {0}, {1}"),

	ir.MinInt: "CMP R{1}, R{0}; CSEL LT, R{0}, R{1}, R{d}", ir.MaxInt: "CMP R{1}, R{0}; CSEL GT, R{0}, R{1}, R{d}",
	ir.AddInt: "ADD R{1}, R{0}, R{d}", ir.SubInt: "SUB R{1}, R{0}, R{d}",
	ir.MulInt: "MUL R{1}, R{0}, R{d}", ir.AndInt: "AND R{1}, R{0}, R{d}",
}

// apply emits an operation on vectors from the table.
func (neon) apply(m *machine, op ir.Op, in ...*register) *register {
	return m.vector(neonForms[op], in...)
}

func (neon) lowerFromTable(m *machine, v *ir.Value) *register {
	if neonForms[v.Op] == "" {
		panic(fmt.Sprintf("NEON has no %s", v.Op))
	}
	return m.pure(v.Class, strings.ReplaceAll(neonForms[v.Op], "#", fmt.Sprint("#", v.Imm)), m.inputs(v.Args)...)
}

// lowerVector returns nil if the table will do.
func (n neon) lowerVector(m *machine, v *ir.Value) *register {
	arg := func(i int) *register { return m.input(v.Args[i]) }
	switch {
	case v.Op == ir.Bool:
		return m.words(uint32(-v.Imm))
	case v.Op == ir.Select && v.Args[2].Is(0):
		return n.apply(m, ir.And, arg(0), arg(1))
	case v.Op == ir.Select && v.Args[1].Is(0):
		return n.apply(m, ir.AndNot, arg(2), arg(0))
	case v.Op == ir.AndNot && v.Args[1].Is(1<<31):
		return m.vector(words("fabs {d}, {0}"), arg(0))
	case v.Op == ir.Xor && v.Args[1].Is(1<<31):
		return m.vector(words("fneg {d}, {0}"), arg(0))
	case v.Op == ir.MulSub:
		return n.apply(m, ir.MulAdd, arg(0), arg(1), m.emit(ir.Vector, words("fneg {d}, {0}"), arg(2)))
	case v.Op == ir.Lesser || v.Op == ir.Greater:
		return n.extreme(m, v)
	case v.Op == ir.Shl || v.Op == ir.Shr || v.Op == ir.Sar:
		// NEON reads only the count's low byte, and shifts right where that is negative.
		count := n.apply(m, ir.MinU, arg(1), m.words(32))
		if v.Op != ir.Shl {
			count = m.vector(words("neg {d}, {0}"), count)
		}
		return m.vector(words(map[bool]string{false: "ushl", true: "sshl"}[v.Op == ir.Sar]+" {d}, {0}, {1}"), arg(0), count)
	case v.Op == ir.Estimate:
		// FRSQRTE has only 8 bits. FRSQRTS gives the factor for a step of Newton's method.
		first := m.vector(words("frsqrte {d}, {0}"), arg(0))
		return n.apply(m, ir.MulF, first, m.vector(words("frsqrts {d}, {0}, {1}"), n.apply(m, ir.MulF, arg(0), first), first))
	case v.Op == ir.Compress:
		offset := m.compressTable(func(lane byte) []byte { return []byte{4 * lane, 4*lane + 1, 4*lane + 2, 4*lane + 3} })
		entry := n.sum(m, n.apply(m, ir.And, arg(0), m.words(16, 32, 64, 128)))
		order := m.vector(fmt.Sprintf("FMOVQ %d(R{0}), F{d}", offset), m.scalar("ADD R26, R{0}, R{d}", entry))
		return n.apply(m, ir.ShuffleBytes, arg(1), order)
	}
	return n.lowerShuffle(m, v)
}

// lowerShuffle is lowerVector for what only hand-written kernels use.
func (n neon) lowerShuffle(m *machine, v *ir.Value) *register {
	arg := func(i int) *register { return m.input(v.Args[i]) }
	switch v.Op {
	case ir.ZipLow, ir.ZipHigh:
		form := words(map[ir.Op]string{ir.ZipLow: "zip1", ir.ZipHigh: "zip2"}[v.Op] + " {d}, {0}, {1}")
		if v.Size == 8 {
			form = strings.ReplaceAll(form, "4s", "2d")
		}
		return m.vector(form, arg(0), arg(1))
	case ir.Even:
		return arg(0)
	case ir.Odd:
		return arg(1)
	case ir.DotBytes:
		weights := m.vector(bytes("abs {d}, {0}"), arg(1))
		low := m.vector("umull v{d}.8h, v{0}.8b, v{1}.8b", arg(0), weights)
		high := m.vector("umull2 v{d}.8h, v{0}.16b, v{1}.16b", arg(0), weights)
		return m.vector(halves("neg {d}, {0}"), m.vector(halves("addp {d}, {0}, {1}"), low, high))
	case ir.Narrow:
		return m.vector("sqxtun2 v{0t}.16b, v{1}.8h", m.emit(ir.Vector, "sqxtun v{d}.8b, v{0}.8h", arg(0)), arg(1))
	case ir.NarrowWords:
		return m.vector("sqxtn2 v{0t}.8h, v{1}.4s", m.emit(ir.Vector, "sqxtn v{d}.4h, v{0}.4s", arg(0)), arg(1))
	case ir.Table:
		m.tables = 8
		for k := range v.Args {
			m.emit(ir.None, fmt.Sprintf("VMOV V{0}.B16, V%d.B16", 24+k), arg(k))
		}
		return arg(0)
	case ir.LookupBytes:
		low := m.emit(ir.Vector, "tbl v{d}.16b, {v24.16b-v27.16b}, v{0}.16b", arg(1))
		if len(v.Args[0].Args) == 4 {
			return low
		}
		return m.emit(ir.Vector, "tbx v{0t}.16b, {v28.16b-v31.16b}, v{1}.16b", low, n.apply(m, ir.Xor, arg(1), m.words(0x40404040)))
	}
	return nil
}

// folded returns a scalar that is 0 if no bit of a vector is set.
func (neon) folded(m *machine, v *ir.Value) *register {
	return m.scalar("fmov x{d}, d{0}", m.vector(words("umaxp {d}, {0}, {0}"), m.input(v)))
}

// extreme compiles Lesser and Greater. FMIN returns NaN where either input is one, and FMINNM the other
// input, but these must return b. FMINNM will do if b is a constant and a is no signalling NaN, which no
// arithmetic gives. It also holds −0 to be less than 0, so b must not be the zero that would lose a tie.
func (n neon) extreme(m *machine, v *ir.Value) *register {
	a, b := m.input(v.Args[0]), m.input(v.Args[1])
	name, losingZero := "fminnm", uint32(0)
	if v.Op == ir.Greater {
		name, losingZero = "fmaxnm", 1<<31
	}
	if word, constant := v.Args[1].Word(); constant && word != losingZero && !isNaN(word) && isQuiet(v.Args[0]) {
		return m.vector(words(name+" {d}, {0}, {1}"), a, b)
	}
	if v.Op == ir.Greater {
		return n.apply(m, ir.Select, n.apply(m, ir.LessF, b, a), a, b)
	}
	return n.apply(m, ir.Select, n.apply(m, ir.LessF, a, b), a, b)
}

func isNaN(word uint32) bool { return math.IsNaN(float64(math.Float32frombits(word))) }

// isQuiet reports whether a value cannot be a signalling NaN.
func isQuiet(v *ir.Value) bool {
	switch v.Op {
	case ir.AddF, ir.SubF, ir.MulF, ir.DivF, ir.MulAdd, ir.MulSub, ir.NegMulAdd, ir.Sqrt, ir.Floor, ir.ToFloat:
		return true
	case ir.Lesser, ir.Greater:
		return isQuiet(v.Args[1]) // a is chosen only if it is a number
	case ir.Const:
		return !slices.ContainsFunc(v.Words, isNaN)
	}
	return false
}

// sum returns the sum of a vector's lanes.
func (neon) sum(m *machine, v *register) *register {
	return m.scalar("fmov w{d}, s{0}", m.vector("addv s{d}, v{0}.4s", v))
}

var neonLoads = map[int]string{1: "MOVBU", 2: "MOVHU", 4: "MOVW", 8: "MOVD"}

// lowerScalar returns nil if the table will do.
func (n neon) lowerScalar(m *machine, v *ir.Value) *register {
	switch v.Op {
	case ir.Int:
		return m.scalar(fmt.Sprintf("MOVD $%d, R{d}", v.Imm))
	case ir.Arg:
		return m.scalar(fmt.Sprintf("%s %s+%d(FP), R{d}", neonLoads[v.Size], v.Name, v.Imm))
	case ir.Symbol:
		return m.scalar("MOVD $·" + v.Name + "(SB), R{d}")
	case ir.Any:
		return m.scalar("CMP $0, R{0}; CSET NE, R{d}", n.folded(m, v.Args[0]))
	case ir.Lane:
		return n.lane(m, m.input(v.Args[0]), v.Imm)
	case ir.ByteSigns:
		// The product brings a lane's four bits together at its top.
		four := n.apply(m, ir.Mul, n.apply(m, ir.And, m.input(v.Args[0]), m.words(0x80808080)), m.words(0x00204081))
		return n.sum(m, n.apply(m, ir.Mul, m.vector(words("ushr {d}, {0}, #28"), four), m.words(1, 1<<4, 1<<8, 1<<12)))
	case ir.CountLanes:
		return n.sum(m, m.vector(words("ushr {d}, {0}, #31"), m.input(v.Args[0])))
	}
	if len(v.Args) != 2 || v.Args[1].Op != ir.Int {
		return nil
	}
	name, k := map[ir.Op]string{ir.AddInt: "ADD", ir.SubInt: "SUB", ir.AndInt: "AND", ir.SarInt: "ASR"}[v.Op], v.Args[1].Imm
	if shift, ok := shiftFor(k); ok && v.Op == ir.MulInt {
		name, k = "LSL", shift
	}
	if name == "" {
		return nil
	}
	return m.scalar(fmt.Sprintf("%s $%d, R{0}, R{d}", name, k), m.input(v.Args[0]))
}

func (n neon) lowerControl(m *machine, v *ir.Value) *register {
	condition := map[ir.Op]string{
		ir.JumpIfLess: "BLT", ir.JumpIfNotLess: "BGE", ir.JumpIfEqual: "BEQ",
		ir.JumpIfAny: "CBNZ", ir.JumpIfNone: "CBZ",
	}[v.Op]
	switch {
	case v.Op == ir.Result:
		move := map[int]string{1: "MOVB", 4: "MOVW", 8: "MOVD"}[v.Size]
		return m.emit(ir.None, fmt.Sprintf("%s R{0}, %s+%d(FP)", move, v.Name, v.Imm), m.input(v.Args[0]))
	case v.Op == ir.Jump:
		return m.jump(v.Name, "B")
	case len(v.Args) == 1:
		return m.jump(v.Name, condition+" R{0},", n.folded(m, v.Args[0]))
	case v.Args[1].Op == ir.Int:
		return m.jump(v.Name, fmt.Sprintf("CMP $%d, R{0}; %s", v.Args[1].Imm, condition), m.input(v.Args[0]))
	}
	return m.jump(v.Name, "CMP R{1}, R{0}; "+condition, m.inputs(v.Args)...)
}

func (neon) constant(m *machine, words []uint32) *register {
	return &register{class: ir.Vector, constant: true, home: fmt.Sprintf("%d(R26)", m.file.place(m.filled(words)))}
}

func (neon) name(_ *machine, class ir.Class, number int, modifier string) string {
	switch {
	case modifier != "move":
		return fmt.Sprint(number)
	case class == ir.Scalar:
		return fmt.Sprint("R", number)
	}
	return fmt.Sprint("F", number)
}

// slot leaves room for the link register, which Go keeps at the stack pointer.
func (neon) slot(offset int) string { return fmt.Sprintf("%d(RSP)", 16+offset) }

func (neon) move(_ *machine, r *register, from, to string) string {
	switch {
	case r.class == ir.Scalar:
		return "MOVD " + from + ", " + to
	case from[0] == 'F' && to[0] == 'F':
		return fmt.Sprintf("VMOV V%s.B16, V%s.B16", from[1:], to[1:])
	}
	return "FMOVQ " + from + ", " + to
}

func (neon) assemble(line string) string {
	if line[0] < 'a' {
		return line
	}
	return fmt.Sprintf("WORD $0x%08x // %s", Encode(line), line)
}

func (neon) wrap(_ *machine, lines []string, spilled int) (all []string, frame int) {
	if slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, "R26") }) {
		all = []string{"MOVD $" + poolSymbol + "(SB), R26"}
	}
	if spilled > 0 {
		frame = (spilled+15)&^15 + 8
	}
	return append(append(all, lines...), "RET"), frame
}
