package backend

import (
	"fmt"
	"math"
	"strings"

	"example.com/termrast/internal/kernel/gen/ir"
)

// The x86 targets. SP and BP are Go's, R15 is lost in dynamic linking, and R14 points to the spill area.
var (
	AVX2 = &Target{"AVX2", "amd64", 8, map[ir.Class][]int{
		ir.Vector: numbers(0, 16), ir.Scalar: numbers(0, len(scalarNames)),
	}, x86{}}
	AVX512 = &Target{"AVX512", "amd64", 16, map[ir.Class][]int{
		ir.Vector: numbers(0, 32), ir.Scalar: numbers(0, len(scalarNames)), ir.Mask: numbers(1, 8),
	}, x86{wide: true}}

	scalarNames = [...]string{"AX", "CX", "DX", "BX", "SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13"}
)

// x86 writes Go's syntax, which has the operands in the reverse of Intel's order. wide is set for AVX-512.
type x86 struct{ wide bool }

func commutative(name string) string { return name + " {1m}, {0}, {d} | " + name + " {0m}, {1}, {d}" }
func ordered(name string) string     { return name + " {1m}, {0}, {d}" }

// fused lists the forms of a fused multiply-add, which may overwrite any input and read any other from memory.
func fused(name string) string {
	return strings.ReplaceAll("#231PS {1m}, {0}, {2t} | #231PS {0m}, {1}, {2t} | #213PS {2m}, {1}, {0t} | "+
		"#213PS {2m}, {0}, {1t} | #132PS {1m}, {2}, {0t} | #132PS {0m}, {2}, {1t}", "#", name)
}

// x86Forms holds the operations that are one instruction on both targets. A $ alone stands for Imm.
var x86Forms = map[ir.Op]string{
	ir.AddF: commutative("VADDPS"), ir.SubF: ordered("VSUBPS"), ir.MulF: commutative("VMULPS"), ir.DivF: ordered("VDIVPS"),
	ir.MulAdd: fused("VFMADD"), ir.MulSub: fused("VFMSUB"), ir.NegMulAdd: fused("VFNMADD"),
	ir.Lesser: ordered("VMINPS"), ir.Greater: ordered("VMAXPS"), ir.Sqrt: "VSQRTPS {0m}, {d}",
	ir.ToFloat: "VCVTDQ2PS {0m}, {d}", ir.ToInt: "VCVTTPS2DQ {0m}, {d}",
	ir.Add: commutative("VPADDD"), ir.Sub: ordered("VPSUBD"), ir.Mul: commutative("VPMULLD"),
	ir.Min: commutative("VPMINSD"), ir.Max: commutative("VPMAXSD"), ir.MinU: commutative("VPMINUD"), ir.MaxU: commutative("VPMAXUD"),
	ir.Shl: ordered("VPSLLVD"), ir.Shr: ordered("VPSRLVD"), ir.Sar: ordered("VPSRAVD"),
	ir.ShlImm: "VPSLLD $, {0}, {d}", ir.ShrImm: "VPSRLD $, {0}, {d}", ir.SarImm: "VPSRAD $, {0}, {d}",
	ir.EqualF:     commutative("VCMPPS $0,"),
	ir.LessF:      "VCMPPS $1, {1m}, {0}, {d} | VCMPPS $14, {0m}, {1}, {d}",
	ir.LessEqualF: "VCMPPS $2, {1m}, {0}, {d} | VCMPPS $13, {0m}, {1}, {d}",
	ir.Equal:      commutative("VPCMPEQD"), ir.Less: "VPCMPGTD {0m}, {1}, {d}",

	ir.MinNumber: ordered("VMINPS"), ir.MaxNumber: ordered("VMAXPS"), ir.DupFirst: "VPBROADCASTD {0x}, {d}",
	ir.Permute:      "VPERMD {1M}, {0}, {d}",
	ir.ShuffleBytes: "VPSHUFB {1M}, {0}, {d}", ir.DotBytes: "VPMADDUBSW {1M}, {0}, {d}", ir.Narrow: "VPACKUSWB {1M}, {0}, {d}",
	ir.Add16: "VPADDW {1M}, {0}, {d}", ir.Sub16: "VPSUBW {1M}, {0}, {d}", ir.MulRound16: "VPMULHRSW {1M}, {0}, {d}",
	ir.NarrowWords: "VPACKSSDW {1M}, {0}, {d}", ir.MinBytes: "VPMINUB {1M}, {0}, {d}",

	ir.MinInt: "CMPQ {0t}, {1}; CMOVQGT {1}, {0t}", ir.MaxInt: "CMPQ {0t}, {1}; CMOVQLT {1}, {0t}",
	ir.Lane:   "VPEXTRD $, {0x}, {d}",
	ir.AddInt: "LEAQ ({0})({1}*1), {d}", ir.SubInt: "SUBQ {1m}, {0t}",
	ir.MulInt: "IMULQ {1m}, {0t} | IMULQ {0m}, {1t}", ir.AndInt: "ANDQ {1m}, {0t} | ANDQ {0m}, {1t}",
	ir.Int: "MOVQ $, {d}",
}

var avx2Forms = map[ir.Op]string{
	ir.And: commutative("VPAND"), ir.Or: commutative("VPOR"), ir.Xor: commutative("VPXOR"), ir.AndNot: "VPANDN {0m}, {1}, {d}",
	ir.MaskAnd: commutative("VPAND"), ir.MaskOr: commutative("VPOR"), ir.MaskXor: commutative("VPXOR"),
	ir.MaskAndNot: "VPANDN {0m}, {1}, {d}",
	ir.Floor:      "VROUNDPS $9, {0m}, {d}", ir.Select: "VBLENDVPS {0}, {1m}, {2}, {d}",
	ir.Estimate: "VRSQRTPS {0m}, {d}",
	ir.Splat:    "VMOVD {0}, {dx}; VPBROADCASTD {dx}, {d}",
	ir.Even:     "VPERM2F128 $0x20, {1M}, {0}, {d}", ir.Odd: "VPERM2F128 $0x31, {1M}, {0}, {d}",
}

var avx512Forms = map[ir.Op]string{
	ir.And: commutative("VPANDD"), ir.Or: commutative("VPORD"), ir.Xor: commutative("VPXORD"), ir.AndNot: "VPANDND {0m}, {1}, {d}",
	ir.MaskAnd: "KANDW {1}, {0}, {d}", ir.MaskOr: "KORW {1}, {0}, {d}", ir.MaskXor: "KXORW {1}, {0}, {d}",
	ir.MaskAndNot: "KANDNW {0}, {1}, {d}", ir.MaskNot: "KNOTW {0}, {d}",
	ir.Floor: "VRNDSCALEPS $9, {0m}, {d}", ir.Select: "VBLENDMPS {1m}, {2}, {0}, {d}",
	ir.Estimate: "VRSQRT14PS {0m}, {d}",
	ir.Splat:    "VPBROADCASTD {0}, {d}", ir.Compress: "VPCOMPRESSD.Z {1}, {0}, {d}",
	ir.Even: "VSHUFF32X4 $0x88, {1M}, {0}, {d}", ir.Odd: "VSHUFF32X4 $0xdd, {1M}, {0}, {d}",
}

func (x x86) forms(op ir.Op) string {
	if x.wide {
		return x86Forms[op] + avx512Forms[op]
	}
	return x86Forms[op] + avx2Forms[op]
}

// apply emits an operation from the tables.
func (x x86) apply(m *machine, op ir.Op, class ir.Class, in ...*register) *register {
	return m.pure(class, x.forms(op), in...)
}

func (x x86) lowerFromTable(m *machine, v *ir.Value) *register {
	if x.forms(v.Op) == "" {
		panic(fmt.Sprintf("%s has no %s", m.Name, v.Op))
	}
	return m.pure(v.Class, strings.ReplaceAll(x.forms(v.Op), "$,", fmt.Sprintf("$%d,", v.Imm)), m.inputs(v.Args)...)
}

// lowerVector returns nil if the tables will do.
func (x x86) lowerVector(m *machine, v *ir.Value) *register {
	arg := func(i int) *register { return m.input(v.Args[i]) }
	switch {
	case v.Op == ir.Bool && x.wide:
		return x.mask(m, uint16(-v.Imm))
	case v.Op == ir.Bool:
		return m.words(uint32(-v.Imm))
	case v.Op == ir.ZipLow || v.Op == ir.ZipHigh:
		name := map[ir.Op]string{ir.ZipLow: "VPUNPCKL", ir.ZipHigh: "VPUNPCKH"}[v.Op] + map[int]string{4: "DQ", 8: "QDQ"}[v.Size]
		return m.vector(name+" {1M}, {0}, {d}", arg(0), arg(1))
	case x.wide:
		return x.lowerWide(m, v)
	case v.Op == ir.Select && v.Args[2].Is(0):
		return x.apply(m, ir.And, ir.Vector, arg(0), arg(1))
	case v.Op == ir.Select && v.Args[1].Is(0):
		return x.apply(m, ir.AndNot, ir.Vector, arg(2), arg(0))
	case v.Op == ir.MaskNot:
		return x.apply(m, ir.Xor, ir.Vector, arg(0), m.words(math.MaxUint32))
	case v.Op == ir.Compress:
		offset := m.compressTable(func(lane byte) []byte { return []byte{lane} })
		table := m.scalar(fmt.Sprintf("LEAQ %s+%d(SB), {d}", poolSymbol, offset))
		return m.vector("VPERMD {1m}, {0}, {d}", m.vector("VPMOVZXBD ({0})({1}*8), {d}", table, x.bits(m, arg(0))), arg(1))
	}
	return nil
}

func poolAddress(m *machine, words ...uint32) string {
	return fmt.Sprintf("%s+%d(SB)", poolSymbol, m.file.place(words))
}

// test returns an instruction that sets the zero flag if no bit of its first input is set, and that input.
func (x x86) test(m *machine, v *ir.Value) (form string, in *register) {
	in = m.input(v)
	switch {
	case !x.wide:
		return "VPTEST {0}, {0}", in
	case v.Class == ir.Vector:
		in = m.pure(ir.Mask, "VPTESTMD {0}, {0}, {d}", in)
	}
	return "KORTESTW {0}, {0}", in
}

// bits returns a mask as a scalar, with a bit for each lane.
func (x x86) bits(m *machine, mask *register) *register {
	if x.wide {
		return m.scalar("KMOVW {0}, {d}", mask)
	}
	return m.scalar("VMOVMSKPS {0}, {d}", mask)
}

var x86Loads = map[int]string{1: "MOVBQZX", 2: "MOVWQZX", 4: "MOVLQSX", 8: "MOVQ"}

// lowerScalar returns nil if the tables will do.
func (x x86) lowerScalar(m *machine, v *ir.Value) *register {
	switch v.Op {
	case ir.Arg:
		return m.scalar(fmt.Sprintf("%s %s+%d(FP), {d}", x86Loads[v.Size], v.Name, v.Imm))
	case ir.Symbol:
		return m.scalar("LEAQ ·" + v.Name + "(SB), {d}")
	case ir.CountLanes:
		return m.scalar("POPCNTL {0}, {d}", x.bits(m, m.input(v.Args[0])))
	case ir.ByteSigns:
		return m.scalar(map[bool]string{false: "VPMOVMSKB {0}, {d}", true: "VPMOVB2M {0}, K0; KMOVQ K0, {d}"}[x.wide], m.input(v.Args[0]))
	case ir.Any:
		test, in := x.test(m, v.Args[0])
		return m.scalar("XORL {d}, {d}; "+test+"; SETNE {d}", in)
	case ir.Lane:
		if v.Imm == 0 {
			return m.scalar("VMOVD {0x}, {d}", m.input(v.Args[0]))
		}
	case ir.MinInt, ir.MaxInt:
		return nil
	}
	if len(v.Args) != 2 || v.Args[1].Op != ir.Int || v.Args[1].Imm != int(int32(v.Args[1].Imm)) {
		return nil
	}
	n := v.Args[1].Imm
	form := map[ir.Op]string{
		ir.AddInt: "LEAQ %d({0}), {d}", ir.SubInt: "SUBQ $%d, {0t}", ir.MulInt: "IMUL3Q $%d, {0}, {d}",
		ir.AndInt: "ANDQ $%d, {0t}", ir.SarInt: "SARQ $%d, {0t}",
	}[v.Op]
	if shift, ok := shiftFor(n); ok && v.Op == ir.MulInt {
		form, n = "SHLQ $%d, {0t}", shift
	}
	return m.scalar(fmt.Sprintf(form, n), m.input(v.Args[0]))
}

func (x x86) lowerControl(m *machine, v *ir.Value) *register {
	condition := map[ir.Op]string{
		ir.JumpIfLess: "JLT", ir.JumpIfNotLess: "JGE", ir.JumpIfEqual: "JEQ",
		ir.JumpIfAny: "JNE", ir.JumpIfNone: "JEQ",
	}[v.Op]
	switch {
	case v.Op == ir.Result:
		move := map[int]string{1: "MOVB", 4: "MOVL", 8: "MOVQ"}[v.Size]
		return m.emit(ir.None, fmt.Sprintf("%s {0}, %s+%d(FP)", move, v.Name, v.Imm), m.input(v.Args[0]))
	case v.Op == ir.Jump:
		return m.jump(v.Name, "JMP")
	case v.Op == ir.JumpIfAny && x.wide && m.absorbs(v.Args[0], ir.MaskNot) && m.absorbs(v.Args[0].Args[0], ir.MaskOr):
		return m.jump(v.Name, "KORTESTW {0}, {1}; JCC", m.inputs(v.Args[0].Args[0].Args)...)
	case len(v.Args) == 1:
		test, in := x.test(m, v.Args[0])
		return m.jump(v.Name, test+"; "+condition, in)
	case v.Args[1].Op == ir.Int:
		return m.jump(v.Name, fmt.Sprintf("CMPQ {0m}, $%d; %s", v.Args[1].Imm, condition), m.input(v.Args[0]))
	}
	return m.jump(v.Name, "CMPQ {0}, {1m}; "+condition, m.inputs(v.Args)...)
}

func (x x86) constant(m *machine, words []uint32) *register {
	oneWord := x.wide && len(words) == 1
	if !oneWord {
		words = m.filled(words)
	}
	return &register{class: ir.Vector, constant: true, oneWord: oneWord, home: poolAddress(m, words...)}
}

func (x x86) name(_ *machine, class ir.Class, number int, modifier string) string {
	switch {
	case class == ir.Scalar:
		return scalarNames[number]
	case class == ir.Mask:
		return fmt.Sprint("K", number)
	case modifier == "x":
		return fmt.Sprint("X", number)
	case modifier == "y" || !x.wide:
		return fmt.Sprint("Y", number)
	}
	return fmt.Sprint("Z", number)
}

func (x86) slot(offset int) string { return fmt.Sprintf("%d(R14)", offset) }

func (x86) move(_ *machine, r *register, from, to string) string {
	name := map[ir.Class]string{ir.Vector: "VMOVUPS", ir.Mask: "KMOVW", ir.Scalar: "MOVQ"}[r.class]
	if r.oneWord && from == r.home {
		name = "VBROADCASTSS"
	}
	return name + " " + from + ", " + to
}

func (x86) assemble(line string) string { return line }

func (x86) wrap(_ *machine, lines []string, spilled int) (all []string, frame int) {
	if spilled > 0 {
		all, frame = []string{"LEAQ 63(SP), R14", "ANDQ $-64, R14"}, (spilled+7)&^7+64
	}
	return append(append(all, lines...), "VZEROUPPER", "RET"), frame
}
