package backend

import (
	"fmt"
	"math/bits"
	"regexp"
	"slices"
	"strings"

	"example.com/termrast/internal/kernel/gen/ir"
)

// register is a virtual register.
type register struct {
	class ir.Class
	// home is where it lies in memory, if it does. For a constant that is set from the start.
	home string
	// constant is set if its home is in the pool, and oneWord if that holds a word to be broadcast.
	constant, oneWord bool
	variable          bool

	// The allocator sets the rest.
	interval
	global bool
	// pinned is the physical register that it has throughout, or −1.
	pinned int
}

// instruction is one step of selected code, or a label.
//
// In its forms, {d} stands for the result and {0}, {1} and so on for the inputs. A letter after the number
// is a modifier: t for an input that the result overwrites, m for one that may be in memory, M for the
// same but not as a broadcast word, and x, y or z for a width on x86. A semicolon separates lines.
type instruction struct {
	forms []string
	out   *register
	in    []*register
	// label is set for a label, and target for a jump.
	label, target string
}

var placeholder = regexp.MustCompile(`\{(d|\d+)([a-zA-Z]?)\}`)

// machine is a function during instruction selection.
type machine struct {
	*Target
	file      *File
	code      []*instruction
	of        map[*ir.Value]*register
	constants map[string]*register
	// common holds the pure instructions since the last label or assignment, by their text.
	common map[string]*register
	// recent holds the values since then, whose arguments are still as they were. reads counts each value's readers.
	recent map[*ir.Value]bool
	reads  map[*ir.Value]int
	// tables is how many of the last vector registers are set aside for NEON's tables, which must be consecutive.
	tables int
}

func (m *machine) lower(v *ir.Value) {
	switch v.Op {
	case ir.Int: // an immediate operand, or made where it is needed
	case ir.Const:
		m.of[v] = m.words(v.Words...)
	case ir.Label:
		m.code = append(m.code, &instruction{label: v.Name})
		m.forget()
	case ir.Var:
		m.of[v] = &register{class: m.classOf(v.Class), variable: true}
		m.copy(m.of[v], m.input(v.Args[0]))
	case ir.Set:
		m.copy(m.of[v.Args[0]], m.input(v.Args[1]))
		m.forget()
	default:
		m.of[v], m.recent[v] = m.choose(v), true
	}
}

// choose selects instructions for a value, and returns the register of its result.
func (m *machine) choose(v *ir.Value) *register {
	special := m.isa.lowerVector
	switch {
	case v.At.Base != nil:
		return m.isa.lowerMemory(m, v)
	case v.Class == ir.None:
		return m.isa.lowerControl(m, v)
	case v.Class == ir.Scalar:
		special = m.isa.lowerScalar
	}
	if r := special(m, v); r != nil {
		return r
	}
	return m.isa.lowerFromTable(m, v)
}

func (m *machine) forget() { m.common, m.recent = map[string]*register{}, map[*ir.Value]bool{} }

// absorbs reports whether v is one of some operations, and its one reader can do its work.
func (m *machine) absorbs(v *ir.Value, ops ...ir.Op) bool {
	return m.recent[v] && m.reads[v] == 1 && slices.Contains(ops, v.Op)
}

// classOf makes a mask a vector on targets that have no mask registers.
func (t *Target) classOf(class ir.Class) ir.Class {
	if t.registers[class] == nil {
		return ir.Vector
	}
	return class
}

// input returns the register that holds a value.
func (m *machine) input(v *ir.Value) *register {
	if v.Op == ir.Int {
		return m.choose(v)
	}
	return m.of[v]
}

func (m *machine) inputs(values []*ir.Value) (all []*register) {
	for _, v := range values {
		all = append(all, m.input(v))
	}
	return all
}

// copy adds an instruction without forms, which is a move.
func (m *machine) copy(to, from *register) {
	m.code = append(m.code, &instruction{out: to, in: []*register{from}})
}

// emit adds an instruction whose forms are separated by " | ", and returns its result.
func (m *machine) emit(class ir.Class, forms string, in ...*register) *register {
	inst := &instruction{forms: strings.Split(forms, " | "), in: in}
	if class != ir.None {
		inst.out = &register{class: m.classOf(class)}
	}
	m.code = append(m.code, inst)
	return inst.out
}

// pure is emit for an instruction whose result depends only on its inputs.
func (m *machine) pure(class ir.Class, forms string, in ...*register) *register {
	key := forms
	for _, r := range in {
		key += fmt.Sprintf(" %p", r)
	}
	if m.common[key] == nil {
		m.common[key] = m.emit(class, forms, in...)
	}
	return m.common[key]
}

func (m *machine) vector(forms string, in ...*register) *register {
	return m.pure(ir.Vector, forms, in...)
}

func (m *machine) scalar(forms string, in ...*register) *register {
	return m.pure(ir.Scalar, forms, in...)
}

func (m *machine) jump(to, form string, in ...*register) *register {
	m.emit(ir.None, form+" "+to, in...)
	m.code[len(m.code)-1].target = to
	return nil
}

// words returns a constant vector that repeats the given words.
func (m *machine) words(words ...uint32) *register {
	key := fmt.Sprint(words)
	if m.constants[key] == nil {
		m.constants[key] = m.isa.constant(m, words)
	}
	return m.constants[key]
}

// filled repeats words to the width of a vector.
func (m *machine) filled(words []uint32) []uint32 {
	return slices.Repeat(words, m.Lanes)[:m.Lanes]
}

// compressTable returns the offset in the pool of a table with an entry for each mask. An entry
// holds the numbers of the mask's lanes, in order, each as the bytes that spell gives.
func (m *machine) compressTable(spell func(lane byte) []byte) int {
	var table []byte
	for mask := range uint(1) << m.Lanes {
		for range m.Lanes {
			table = append(table, spell(byte(bits.TrailingZeros(mask)%m.Lanes))...)
			mask &= mask - 1
		}
	}
	words := make([]uint32, len(table)/4)
	for i, b := range table {
		words[i/4] |= uint32(b) << (i % 4 * 8)
	}
	return m.file.place(words)
}

// shiftFor returns the shift that multiplies by n, if there is one.
func shiftFor(n int) (shift int, ok bool) {
	return bits.TrailingZeros(uint(n)), n > 0 && n&(n-1) == 0
}
