package backend

import (
	"fmt"

	"example.com/termrast/internal/kernel/gen/ir"
)

// base returns an address without its offset. Arm has no mode with both an index and an offset.
func (neon) base(m *machine, at ir.Address) *register {
	if at.Index == nil {
		return m.input(at.Base)
	}
	shift, _ := shiftFor(at.Scale)
	return m.scalar(fmt.Sprintf("ADD R{1}<<%d, R{0}, R{d}", shift), m.input(at.Base), m.input(at.Index))
}

// pointer returns a whole address, for instructions that take no offset.
func (n neon) pointer(m *machine, at ir.Address) *register {
	if at.Offset == 0 {
		return n.base(m, at)
	}
	return m.scalar(fmt.Sprintf("ADD $%d, R{0}, R{d}", at.Offset), n.base(m, at))
}

func (n neon) load(m *machine, at ir.Address) *register {
	if at.Index != nil && at.Scale == 1 && at.Offset == 0 {
		return m.emit(ir.Vector, "ldr q{d}, [x{0}, x{1}]", m.input(at.Base), m.input(at.Index))
	}
	return m.emit(ir.Vector, fmt.Sprintf("FMOVQ %d(R{0}), F{d}", at.Offset), n.base(m, at))
}

func (n neon) store(m *machine, at ir.Address, v *register) *register {
	if at.Index != nil && at.Scale == 1 && at.Offset == 0 {
		return m.emit(ir.None, "str q{0}, [x{1}, x{2}]", v, m.input(at.Base), m.input(at.Index))
	}
	return m.emit(ir.None, fmt.Sprintf("FMOVQ F{0}, %d(R{1})", at.Offset), v, n.base(m, at))
}

// loadTable fills the last four registers, since TBL needs its table in consecutive ones.
func (n neon) loadTable(m *machine, at ir.Address) {
	m.tables = max(m.tables, 4)
	m.emit(ir.None, "ld1 {v28.16b-v31.16b}, [x{0}]", n.pointer(m, at))
}

func (n neon) lowerMemory(m *machine, v *ir.Value) *register {
	in := m.inputs(v.Args)
	switch v.Op {
	case ir.Load:
		return n.load(m, v.At)
	case ir.Broadcast:
		return m.emit(ir.Vector, "ld1r {v{d}.4s}, [x{0}]", n.pointer(m, v.At))
	case ir.Store:
		return n.store(m, v.At, in[0])
	case ir.StoreIf:
		return n.store(m, v.At, n.apply(m, ir.Select, in[1], in[0], n.load(m, v.At)))
	case ir.LoadInt:
		return m.emit(ir.Scalar, fmt.Sprintf("%s %d(R{0}), R{d}", neonLoads[v.Size], v.At.Offset), n.base(m, v.At))
	case ir.StoreInt:
		return m.emit(ir.None, fmt.Sprintf("MOVW R{0}, %d(R{1})", v.At.Offset), in[0], n.base(m, v.At))
	case ir.Prefetch:
		return m.emit(ir.None, "PRFM (R{0}), PLDL1KEEP", n.pointer(m, v.At))
	case ir.LoadIf:
		return n.gather(m, v.At, n.apply(m, ir.And, in[0], m.words(0, 1, 2, 3)))
	case ir.LoadParts:
		if v.Size == 8 && len(v.Parts) == 2 {
			low := m.emit(ir.Vector, "FMOVD (R{0}), F{d}", n.pointer(m, v.Parts[0]))
			return m.emit(ir.Vector, "VLD1 (R{0}), V{1t}.D[1]", n.pointer(m, v.Parts[1]), low)
		}
	case ir.Lookup:
		order := n.apply(m, ir.Add, n.apply(m, ir.Mul, in[0], m.words(0x04040404)), m.words(0x03020100))
		n.loadTable(m, v.At)
		return m.emit(ir.Vector, "tbl v{d}.16b, {v28.16b-v31.16b}, v{0}.16b", order)
	case ir.Gather:
		return n.gather(m, v.At, in[0])
	}
	panic(fmt.Sprintf("NEON has no %s", v.Op))
}

func (n neon) gather(m *machine, at ir.Address, index *register) *register {
	base := n.pointer(m, at)
	v := m.emit(ir.Vector, "FMOVS (R{0})(R{1}<<2), F{d}", base, n.lane(m, index, 0))
	for k := 1; k < m.Lanes; k++ {
		v = m.emit(ir.Vector, fmt.Sprintf("VLD1 (R{0}), V{1t}.S[%d]", k), m.scalar("ADD R{1}<<2, R{0}, R{d}", base, n.lane(m, index, k)), v)
	}
	return v
}

func (neon) lane(m *machine, v *register, k int) *register {
	return m.scalar(fmt.Sprintf("VMOV V{0}.S[%d], R{d}", k), v)
}
