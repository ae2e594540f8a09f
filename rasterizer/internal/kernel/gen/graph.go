package main

import (
	"fmt"
	"go/token"
	"go/types"
	"log"
	"math"
	"slices"
)

// address is a place in the memory that a parameter points to.
type address struct {
	param  string
	offset int
}

// node is one vector instruction, or one of the leaves constant, uniform, table and load, or a store.
type node struct {
	op string
	// args are in the order of Go's assembler, which puts the right-hand operand first.
	args []*node
	// imm is a constant's bits, or an instruction's immediate operand.
	imm uint32
	at  address
	// varying is false for what is the same in each turn of the loop.
	varying bool
}

// graph is the straight-line code for one vector of lanes, in the order of its source.
type graph struct {
	target *target
	nodes  []*node
	known  map[string]*node
	memory map[address]*node // what each varying address holds
	checks []string
}

func (g *graph) add(n node) *node {
	key := fmt.Sprint(n.op, n.imm, n.at)
	for _, arg := range n.args {
		key += fmt.Sprintf(" %p", arg)
		n.varying = n.varying || arg.varying
	}
	if g.known[key] == nil {
		g.known[key] = &n
		g.nodes = append(g.nodes, &n)
	}
	return g.known[key]
}

func (g *graph) op(name string, args ...*node) *node { return g.add(node{op: name, args: args}) }

func (g *graph) withImm(name string, imm uint32, args ...*node) *node {
	return g.add(node{op: name, imm: imm, args: args})
}

func (g *graph) constant(bits uint32) *node { return g.add(node{op: "constant", imm: bits}) }

func (g *graph) not(mask *node) *node { return g.op("VPXOR", g.constant(math.MaxUint32), mask) }

func (g *graph) choose(mask, yes, no *node) *node {
	if yes == no {
		return yes
	}
	return g.op("VBLENDVPS", mask, yes, no)
}

func (g *graph) load(at address) *node {
	if g.memory[at] == nil {
		g.memory[at] = g.add(node{op: "load", at: at, varying: true})
	}
	return g.memory[at]
}

func (g *graph) store(at address, value *node) {
	g.memory[at] = value
	g.nodes = append(g.nodes, &node{op: "store", at: at, args: []*node{value}, varying: true})
}

func (g *graph) require(limit string) {
	if !slices.Contains(g.checks, limit) {
		g.checks = append(g.checks, limit)
	}
}

// lookup indexes a table of sixteen words.
func (g *graph) lookup(table address, index *node) *node {
	part := func(offset int) *node {
		return g.op("VPERMD", g.add(node{op: "table", at: address{table.param, table.offset + offset}}), index)
	}
	if g.target.lanes == 16 {
		return part(0)
	}
	return g.choose(g.withImm("VPSLLD", 28, index), part(32), part(0))
}

// lanes is a value of a basic type.
type lanes struct {
	*node
	// rounded marks a product that float32() keeps from being fused into a sum, as in Go.
	rounded bool
}

func (g *graph) binary(op token.Token, kind types.BasicKind, a, b lanes) *node {
	switch op {
	case token.GTR:
		return g.binary(token.LSS, kind, b, a)
	case token.GEQ:
		return g.binary(token.LEQ, kind, b, a)
	case token.NEQ:
		return g.not(g.binary(token.EQL, kind, a, b))
	}
	if kind == types.Float32 {
		return g.floatBinary(op, a, b)
	}
	return g.integerBinary(op, kind == types.Int32, a.node, b.node)
}

func (g *graph) floatBinary(op token.Token, a, b lanes) *node {
	fusable := func(product, other lanes) bool {
		return product.op == "VMULPS" && !product.rounded && (product.varying || !other.varying)
	}
	switch {
	case op == token.ADD && fusable(b, a):
		return g.op("VFMADD", b.args[0], b.args[1], a.node)
	case op == token.ADD && fusable(a, b):
		return g.op("VFMADD", a.args[0], a.args[1], b.node)
	case op == token.SUB && fusable(b, a):
		return g.op("VFNMADD", b.args[0], b.args[1], a.node)
	case op == token.SUB && fusable(a, b):
		return g.op("VFMSUB", a.args[0], a.args[1], b.node)
	}
	if predicate, ok := map[token.Token]uint32{token.EQL: 0, token.LSS: 1, token.LEQ: 2}[op]; ok {
		return g.withImm("VCMPPS", predicate, b.node, a.node)
	}
	names := map[token.Token]string{token.ADD: "VADDPS", token.SUB: "VSUBPS", token.MUL: "VMULPS", token.QUO: "VDIVPS"}
	return g.op(names[op], b.node, a.node)
}

func (g *graph) integerBinary(op token.Token, signed bool, a, b *node) *node {
	name := map[token.Token]string{
		token.ADD: "VPADDD", token.SUB: "VPSUBD", token.MUL: "VPMULLD", token.EQL: "VPCMPEQD",
		token.AND: "VPAND", token.LAND: "VPAND", token.OR: "VPOR", token.LOR: "VPOR", token.XOR: "VPXOR",
		token.SHL: "VPSLL", token.SHR: map[bool]string{false: "VPSRL", true: "VPSRA"}[signed],
	}[op]
	switch {
	case op == token.LSS && signed:
		return g.op("VPCMPGTD", a, b)
	case op == token.LEQ && signed:
		return g.not(g.op("VPCMPGTD", b, a))
	case op == token.AND_NOT:
		return g.op("VPANDN", a, b)
	case name == "":
		log.Fatalf("no vector instruction for the integer operator %v", op)
	case op != token.SHL && op != token.SHR:
	case b.op == "constant":
		return g.withImm(name+"D", b.imm, a)
	default:
		name += "VD"
	}
	return g.op(name, b, a)
}

// intrinsic returns the instruction that stands for a call, or nil if there is none.
func (g *graph) intrinsic(name string, kind types.BasicKind, args []*node) *node {
	switch name {
	case "min", "max":
		op := map[string]string{"min": "VPMIN", "max": "VPMAX"}[name] + map[types.BasicKind]string{types.Int32: "SD", types.Uint32: "UD"}[kind]
		result := args[0]
		for _, arg := range args[1:] {
			result = g.op(op, arg, result)
		}
		return result
	case "lesser":
		return g.op("VMINPS", args[1], args[0])
	case "greater":
		return g.op("VMAXPS", args[1], args[0])
	case "sqrt":
		return g.op("VSQRTPS", args[0])
	case "floor":
		return g.withImm("VROUNDPS", 9, args[0])
	case "Float32bits", "Float32frombits":
		return args[0]
	}
	return nil
}
