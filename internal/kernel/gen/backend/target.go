// Package backend turns the intermediate representation into Go assembly for AVX2, AVX-512 and NEON.
//
// Instruction selection (x86.go, neon.go) gives each operation one or a few instructions on virtual
// registers. An instruction is a text template, with alternatives where operands commute. The register
// allocator (allocate.go) is shared: it picks the cheapest alternative and fills the template in.
package backend

import (
	"fmt"
	"slices"
	"strings"

	"example.com/termrast/internal/kernel/gen/ir"
)

// Target is an instruction set.
type Target struct {
	// Name is that of its kernel.Level, and Arch its GOARCH.
	Name, Arch string
	// Lanes is the width of a vector.
	Lanes int

	// registers lists, by class, the numbers of those that may be allocated.
	registers map[ir.Class][]int
	isa       instructionSet
}

// instructionSet is what differs between architectures.
type instructionSet interface {
	// These select instructions for each kind of value. lowerScalar and lowerVector return nil to leave one to the table.
	lowerMemory(m *machine, v *ir.Value) *register
	lowerControl(m *machine, v *ir.Value) *register
	lowerScalar(m *machine, v *ir.Value) *register
	lowerVector(m *machine, v *ir.Value) *register
	lowerFromTable(m *machine, v *ir.Value) *register
	// constant returns a register whose home is in the constant pool.
	constant(m *machine, words []uint32) *register
	// name spells a register. The modifier comes from the template.
	name(m *machine, class ir.Class, number int, modifier string) string
	// slot spells a place in the spill area.
	slot(offset int) string
	// move copies a value between two registers, or between one and its home.
	move(m *machine, r *register, from, to string) string
	// assemble turns a filled template into a line for Go's assembler.
	assemble(line string) string
	// wrap adds the entry and exit to a function's lines, and returns the size of its frame.
	wrap(m *machine, lines []string, spilled int) (all []string, frame int)
}

// File collects the assembly of one architecture.
type File struct {
	text strings.Builder
	// pool holds the constants of all functions, and pooled where each lies.
	pool   []uint32
	pooled map[string]int
}

// poolSymbol names the constant pool.
const poolSymbol = "constants<>"

// place returns the offset in bytes of some words in the constant pool.
func (f *File) place(words []uint32) int {
	key := fmt.Sprint(words)
	if offset, ok := f.pooled[key]; ok {
		return offset
	}
	if f.pooled == nil {
		f.pooled = map[string]int{}
	}
	for len(f.pool)%min(len(words), 16) != 0 {
		f.pool = append(f.pool, 0)
	}
	f.pooled[key], f.pool = 4*len(f.pool), append(f.pool, words...)
	return f.pooled[key]
}

// Add compiles a function. Its symbol is its name and then the target's.
func (f *File) Add(fn *ir.Func, to *Target) {
	m := &machine{Target: to, file: f, of: map[*ir.Value]*register{}, constants: map[string]*register{}, reads: map[*ir.Value]int{}}
	m.forget()
	code := fn.Live()
	for _, v := range code {
		for _, input := range v.Inputs() {
			m.reads[input]++
		}
	}
	for _, v := range code {
		m.lower(v)
	}
	lines, spilled := allocate(m)
	lines, frame := to.isa.wrap(m, lines, spilled)
	fmt.Fprintf(&f.text, "\nTEXT ·%s%s(SB), 0, $%d-%d\n", fn.Name, to.Name, frame, fn.ArgumentBytes())
	for _, line := range lines {
		if !strings.HasSuffix(line, ":") {
			line = "\t" + to.isa.assemble(line)
		}
		f.text.WriteString(line + "\n")
	}
}

// String returns the functions and then their constants.
func (f *File) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "#include \"textflag.h\"\n%s\n", &f.text)
	pool := append(slices.Clone(f.pool), 0, 0)
	for i := 0; i+1 < len(pool); i += 2 {
		if pair := uint64(pool[i]) | uint64(pool[i+1])<<32; pair != 0 {
			fmt.Fprintf(&out, "DATA %s+%d(SB)/8, $0x%016x\n", poolSymbol, 4*i, pair)
		}
	}
	fmt.Fprintf(&out, "GLOBL %s(SB), RODATA|NOPTR, $%d\n", poolSymbol, 4*len(pool))
	return out.String()
}

func numbers(from, to int) (all []int) {
	for n := from; n < to; n++ {
		all = append(all, n)
	}
	return all
}
