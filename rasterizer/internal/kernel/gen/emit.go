package main

import (
	"go/types"
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// emitter gives registers to a graph, since avo does not spill. When it runs
// out, the value that is needed last goes to the stack.
type emitter struct {
	*target
	params      map[string]reg.Register
	index, area reg.Register
	slots       int
	code        []*node // what is still to be emitted
	held        [16]*node
	home        map[*node]operand.Op // for values that are in memory or pinned
}

func emitLanes(g *graph, signature *types.Signature) {
	e := &emitter{target: g.target, params: map[string]reg.Register{}, index: avo.GP64(), area: avo.GP64(), home: map[*node]operand.Op{}}
	for param := range signature.Params().Variables() {
		component := avo.Param(param.Name())
		if _, ok := param.Type().(*types.Slice); ok {
			component = component.Base()
		}
		e.params[param.Name()] = avo.Load(component, avo.GP64())
	}
	avo.LEAQ(avo.AllocLocal(64).Offset(63), e.area)
	avo.ANDQ(operand.I8(-64), e.area)
	avo.XORQ(e.index, e.index)

	var fixed, varying []*node
	for _, n := range live(g.nodes) {
		if n.varying {
			varying = append(varying, n)
		} else {
			fixed = append(fixed, n)
		}
	}
	e.code = slices.Concat(fixed, varying)
	pins := e.pinned
	for _, n := range fixed {
		e.step()
		if inLoop := func(user *node) bool { return slices.Contains(user.args, n) }; len(pins) > 0 && slices.ContainsFunc(varying, inLoop) {
			avo.VMOVUPS(e.source(n, true, nil), pins[0])
			e.home[n], pins = pins[0], pins[1:]
		}
	}
	for r := range e.held {
		e.spill(r)
	}
	avo.JMP(operand.LabelRef("test"))
	avo.Label("loop")
	for range varying {
		e.step()
	}
	avo.ADDQ(operand.U8(e.lanes), e.index)
	avo.Label("test")
	avo.CMPQ(e.index, e.params["n"])
	avo.JL(operand.LabelRef("loop"))
	avo.AllocLocal(4 * e.lanes * e.slots)
	leave()
}

// live returns the nodes that a store depends on, in order.
func live(nodes []*node) []*node {
	needed := map[*node]bool{}
	for _, n := range slices.Backward(nodes) {
		if needed[n] || n.op == "store" {
			needed[n] = true
			for _, arg := range n.args {
				needed[arg] = true
			}
		}
	}
	return slices.DeleteFunc(nodes, func(n *node) bool { return !needed[n] })
}

// nextUse returns how far ahead n is needed, or −1 if it is not.
func (e *emitter) nextUse(n *node) int {
	return slices.IndexFunc(e.code, func(user *node) bool { return slices.Contains(user.args, n) })
}

func (e *emitter) spill(r int) {
	n := e.held[r]
	e.held[r] = nil
	if _, saved := e.home[n]; n != nil && !saved && e.nextUse(n) >= 0 {
		e.home[n] = operand.Mem{Base: e.area, Disp: 4 * e.lanes * e.slots}
		e.slots++
		avo.VMOVUPS(e.scratch[r], e.home[n])
	}
}

// claim returns a register for n that holds none of keep.
func (e *emitter) claim(n *node, keep []*node) reg.Register {
	best, farthest := 0, -1
	for r, held := range e.held {
		use := e.nextUse(held)
		if use < 0 {
			use = len(e.code)
		}
		if use > farthest && !slices.Contains(keep, held) {
			best, farthest = r, use
		}
	}
	e.spill(best)
	e.held[best] = n
	return e.scratch[best]
}

func (e *emitter) inRegister(n *node) bool { return slices.Contains(e.held[:], n) }

// source returns the operand that holds n, loading it unless memory will do.
func (e *emitter) source(n *node, memory bool, keep []*node) operand.Op {
	if r := slices.Index(e.held[:], n); r >= 0 {
		return e.scratch[r]
	}
	if memory || operand.IsRegister(e.home[n]) {
		return e.home[n]
	}
	r := e.claim(n, keep)
	avo.VMOVUPS(e.home[n], r)
	return r
}

func (e *emitter) step() {
	n := e.code[0]
	e.code = e.code[1:]
	memory := operand.Mem{Base: e.params[n.at.param], Disp: n.at.offset}
	switch n.op {
	case "constant":
		if e.target == &avx2 {
			e.home[n] = splat(n.imm)
		} else {
			avo.VBROADCASTSS(splat(n.imm), e.claim(n, nil))
		}
	case "table":
		e.home[n] = memory
	case "uniform":
		avo.VBROADCASTSS(memory, e.claim(n, nil))
	case "load":
		avo.VMOVUPS(memory.Idx(e.index, 4), e.claim(n, nil))
	case "store":
		avo.VMOVUPS(e.source(n.args[0], false, nil), memory.Idx(e.index, 4))
	case "VFMADD", "VFMSUB", "VFNMADD":
		e.fused(n)
	default:
		e.plain(n)
	}
}

func (e *emitter) plain(n *node) {
	args, mayBeMemory := slices.Clone(n.args), 0
	var operands []operand.Op
	switch n.op {
	case "VADDPS", "VMULPS", "VPADDD", "VPMULLD", "VPAND", "VPOR", "VPXOR", "VPCMPEQD":
		if e.inRegister(args[0]) {
			slices.Reverse(args)
		}
	case "VBLENDVPS":
		mayBeMemory = 1
	case "VCMPPS", "VROUNDPS":
		operands = append(operands, operand.U8(n.imm))
	case "VPSLLD", "VPSRLD", "VPSRAD":
		operands, mayBeMemory = append(operands, operand.U8(n.imm)), -1
	}
	for i, arg := range args {
		operands = append(operands, e.source(arg, i == mayBeMemory, args))
	}
	e.emit(n.op, append(operands, e.claim(n, nil))...)
}

// fused emits a×b±c, which overwrites one of the three: one that is not needed again, or else a copy.
func (e *emitter) fused(n *node) {
	a, b, c := n.args[0], n.args[1], n.args[2]
	spent := func(arg *node) bool { return e.inRegister(arg) && e.nextUse(arg) < 0 }
	if spent(b) || !spent(a) && !e.inRegister(b) {
		a, b = b, a
	}
	form, first, second, third := "231PS", a, b, c
	if spent(a) && !spent(c) {
		form, first, second, third = "213PS", c, b, a
		if e.inRegister(c) {
			form, first, second = "132PS", b, c
		}
	}
	operands := []operand.Op{nil, e.source(second, false, n.args), e.source(third, true, n.args)}
	if spent(third) {
		operands[0] = e.source(first, true, n.args)
		e.held[slices.Index(e.held[:], third)] = n
	} else {
		result := e.claim(n, n.args)
		avo.VMOVUPS(operands[2], result)
		operands[0], operands[2] = e.source(first, true, n.args), result
	}
	e.emit(n.op+form, operands...)
}
