package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
)

// compiler runs a kernel's Go on symbols to find the graph of what it computes.
//
// A kernel is one loop, "for i := range n", that reads and writes memory only
// at index i, apart from reading what is the same for all i. It may use
// float32, int32, uint32 and bool, structs and arrays of them, loops of a
// constant length, calls, and "if", whose branches both run and must not store.
// "if … { continue }" spares Go the lanes whose other results nobody reads, and vector
// code ignores it. Where a function f has a sibling fWide, vector code calls that instead.
type compiler struct {
	*source
	*graph
	vars     map[types.Object]value
	branches int // how many conditions the present statement depends on
}

// value is a lanes, a compound, a place, a counter or the laneIndex.
type value interface{ isValue() }

type (
	// compound is a struct, an array or several results.
	compound []value
	// counter is an int that is known while compiling.
	counter int
	// laneIndex is the variable of the kernel's loop.
	laneIndex struct{}
	// place is memory, or a pointer to it.
	place struct {
		address
		typ     types.Type
		perLane bool
	}
)

func (lanes) isValue()     {}
func (compound) isValue()  {}
func (counter) isValue()   {}
func (laneIndex) isValue() {}
func (place) isValue()     {}

func compile(src *source, fn *ast.FuncDecl, to *target) *graph {
	g := &graph{target: to, known: map[string]*node{}, memory: map[address]*node{}}
	c := &compiler{source: src, graph: g, vars: map[types.Object]value{}}
	for param := range src.signature(fn).Params().Variables() {
		switch typ := param.Type().(type) {
		case *types.Pointer:
			c.vars[param] = place{address: address{param: param.Name()}, typ: typ.Elem()}
		case *types.Slice:
			c.vars[param] = place{address: address{param: param.Name()}, typ: typ}
		default:
			c.vars[param] = laneIndex{}
		}
	}
	c.run(fn.Body.List)
	return g
}

// run executes statements and returns what they return, if anything.
func (c *compiler) run(list []ast.Stmt) value {
	for i, stmt := range list {
		switch s := stmt.(type) {
		case *ast.AssignStmt:
			c.assignAll(s)
		case *ast.DeclStmt:
			for _, name := range s.Decl.(*ast.GenDecl).Specs[0].(*ast.ValueSpec).Names {
				if variable, ok := c.info.Defs[name].(*types.Var); ok {
					c.vars[variable] = c.zero(variable.Type())
				}
			}
		case *ast.ExprStmt:
			c.eval(s.X)
		case *ast.RangeStmt:
			c.loop(s)
		case *ast.IfStmt:
			if _, skips := s.Body.List[0].(*ast.BranchStmt); skips {
				continue
			}
			if result := c.branch(s, list[i+1:]); result != nil {
				return result
			}
		case *ast.ReturnStmt:
			return c.evalAll(s.Results)
		default:
			c.unsupported(s)
		}
	}
	return nil
}

func (c *compiler) loop(s *ast.RangeStmt) {
	count, fixed := c.eval(s.X).(counter)
	if !fixed {
		c.assign(s.Key, laneIndex{})
		c.run(s.Body.List)
	}
	for k := range count {
		c.assign(s.Key, k)
		c.run(s.Body.List)
	}
}

// branch runs both sides of s and blends their variables. If s returns, rest is its other side.
func (c *compiler) branch(s *ast.IfStmt, rest []ast.Stmt) value {
	if s.Init != nil {
		c.run([]ast.Stmt{s.Init})
	}
	mask := c.eval(s.Cond).(lanes).node
	c.branches++
	defer func() { c.branches-- }()
	before := maps.Clone(c.vars)
	result := c.run(s.Body.List)
	taken := c.vars
	c.vars = before
	if result != nil {
		return c.blend(mask, result, c.run(rest))
	}
	if s.Else != nil {
		c.run(s.Else.(*ast.BlockStmt).List)
	}
	for _, variable := range slices.SortedFunc(maps.Keys(c.vars), func(a, b types.Object) int { return int(a.Pos() - b.Pos()) }) {
		if yes, ok := taken[variable]; ok {
			c.vars[variable] = c.blend(mask, yes, c.vars[variable])
		}
	}
	return nil
}

func (c *compiler) blend(mask *node, yes, no value) value {
	switch yes := yes.(type) {
	case lanes:
		if yes.node != no.(lanes).node {
			return lanes{node: c.choose(mask, yes.node, no.(lanes).node)}
		}
	case compound:
		parts := make(compound, len(yes))
		for i := range parts {
			parts[i] = c.blend(mask, yes[i], no.(compound)[i])
		}
		return parts
	}
	return yes
}

func (c *compiler) assignAll(s *ast.AssignStmt) {
	if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		c.assign(s.Lhs[0], c.operate(s.Tok-token.ADD_ASSIGN+token.ADD, s.Lhs[0], s.Rhs[0]))
		return
	}
	result := c.evalAll(s.Rhs)
	if len(s.Lhs) == 1 {
		result = compound{result}
	}
	for i, target := range s.Lhs {
		c.assign(target, result.(compound)[i])
	}
}

func (c *compiler) assign(target ast.Expr, v value) {
	if name, ok := target.(*ast.Ident); ok {
		if name.Name != "_" {
			c.vars[c.info.ObjectOf(name)] = v
		}
		return
	}
	if at, ok := c.locate(target).(place); ok {
		if !at.perLane || c.branches > 0 {
			c.unsupported(target)
		}
		c.store(at.address, v.(lanes).node)
		return
	}
	whole, index := c.part(target)
	parts := slices.Clone(c.eval(whole).(compound))
	parts[index] = v
	c.assign(whole, parts)
}
