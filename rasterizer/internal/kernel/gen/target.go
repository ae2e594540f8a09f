package main

import (
	"fmt"
	"log"
	"reflect"
	"slices"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// target is an instruction set.
type target struct {
	name  string
	lanes int
	// scratch registers hold what varies, and pinned ones what does not.
	scratch, pinned []reg.Register
}

var (
	avx2   = target{"AVX2", 8, vectors(reg.S256, 0), nil}
	avx512 = target{"AVX512", 16, vectors(reg.S512, 0), vectors(reg.S512, 16)}
)

func vectors(size reg.Spec, first reg.Index) (sixteen []reg.Register) {
	for i := range reg.Index(16) {
		sixteen = append(sixteen, reg.Vector.Lookup(first+i, size))
	}
	return sixteen
}

// emit emits an instruction of AVX2, or what stands for it in the target. A mask is always a vector.
func (t *target) emit(name string, operands ...operand.Op) {
	if t == &avx2 {
		instruction(name, operands...)
		return
	}
	last := len(operands) - 1
	switch name {
	case "VPAND", "VPANDN", "VPOR", "VPXOR":
		instruction(name+"D", operands...)
	case "VROUNDPS":
		instruction("VRNDSCALEPS", operands...)
	case "VCMPPS", "VPCMPEQD", "VPCMPGTD":
		instruction(name, append(operands[:last:last], reg.K1)...)
		avo.VPMOVM2D(reg.K1, operands[last])
	case "VBLENDVPS":
		avo.VPMOVD2M(operands[0], reg.K1)
		avo.VBLENDMPS(operands[1], operands[2], reg.K1, operands[3])
	default:
		instruction(name, operands...)
	}
}

// instruction emits an instruction by its name.
func instruction(name string, operands ...operand.Op) {
	method := reflect.ValueOf(avo).MethodByName(name)
	if !method.IsValid() {
		log.Fatalf("no instruction %q", name)
	}
	args := make([]reflect.Value, len(operands))
	for i, op := range operands {
		args[i] = reflect.ValueOf(op)
	}
	method.Call(args)
}

var constants = map[[8]uint32]operand.Mem{}

// words returns eight words in read-only memory.
func words(values [8]uint32) operand.Mem {
	if _, ok := constants[values]; !ok {
		constants[values] = avo.StaticGlobal(fmt.Sprint("words", len(constants)))
		avo.DataAttributes(attr.RODATA | attr.NOPTR)
		for i := 0; i < len(values); i += 2 {
			avo.AppendDatum(operand.U64(uint64(values[i]) | uint64(values[i+1])<<32))
		}
	}
	return constants[values]
}

func splat(bits uint32) operand.Mem { return words([8]uint32(slices.Repeat([]uint32{bits}, 8))) }

func leave() {
	avo.VZEROUPPER()
	avo.RET()
}
