package main

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
)

func (c *compiler) evalAll(list []ast.Expr) value {
	if len(list) == 1 {
		return c.eval(list[0])
	}
	results := make(compound, len(list))
	for i, e := range list {
		results[i] = c.eval(e)
	}
	return results
}

func (c *compiler) eval(expr ast.Expr) value {
	if known := c.info.Types[expr].Value; known != nil {
		return c.literal(known, c.kind(expr))
	}
	switch e := expr.(type) {
	case *ast.Ident:
		return c.vars[c.info.ObjectOf(e)]
	case *ast.ParenExpr:
		return c.eval(e.X)
	case *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
		return c.read(c.locate(e))
	case *ast.CompositeLit:
		parts := make(compound, len(e.Elts))
		for i, element := range e.Elts {
			parts[i] = c.eval(element)
		}
		return parts
	case *ast.BinaryExpr:
		return c.operate(e.Op, e.X, e.Y)
	case *ast.UnaryExpr:
		return c.unary(e)
	case *ast.CallExpr:
		return c.call(e)
	}
	c.unsupported(expr)
	return nil
}

func (c *compiler) kind(e ast.Expr) types.BasicKind {
	if basic, ok := c.info.TypeOf(e).Underlying().(*types.Basic); ok {
		return basic.Kind()
	}
	return types.Invalid
}

func (c *compiler) literal(known constant.Value, kind types.BasicKind) value {
	if kind == types.Float32 {
		f, _ := constant.Float32Val(known)
		return lanes{node: c.constant(math.Float32bits(f))}
	}
	n, _ := constant.Int64Val(constant.ToInt(known))
	if kind == types.Int || kind == types.UntypedInt {
		return counter(n)
	}
	return lanes{node: c.constant(uint32(n))}
}

// members returns the types of the parts of a struct or array and where they lie, or nil for a basic type.
func members(of types.Type) (parts []place) {
	switch typ := of.Underlying().(type) {
	case *types.Struct:
		for field := range typ.Fields() {
			_, offset, _ := findField(of, field.Name())
			parts = append(parts, place{address: address{offset: offset}, typ: field.Type()})
		}
	case *types.Array:
		for i := range typ.Len() {
			parts = append(parts, place{address: address{offset: int(i * sizes.Sizeof(typ.Elem()))}, typ: typ.Elem()})
		}
	}
	return parts
}

func (p place) member(i int) place {
	part := members(p.typ)[i]
	part.address = address{p.param, p.offset + part.offset}
	return part
}

func (c *compiler) zero(typ types.Type) value {
	var parts compound
	for _, part := range members(typ) {
		parts = append(parts, c.zero(part.typ))
	}
	if parts == nil {
		return lanes{node: c.constant(0)}
	}
	return parts
}

// read returns what v holds, if v is a place.
func (c *compiler) read(v value) value {
	at, ok := v.(place)
	switch {
	case !ok:
		return v
	case at.perLane:
		return lanes{node: c.load(at.address), rounded: true}
	case members(at.typ) == nil:
		return lanes{node: c.add(node{op: "uniform", at: at.address})}
	}
	var parts compound
	for i := range members(at.typ) {
		parts = append(parts, c.read(at.member(i)))
	}
	return parts
}

// part splits x.field or x[constant] into x and the number of the part.
func (c *compiler) part(expr ast.Expr) (whole ast.Expr, index int) {
	if e, ok := expr.(*ast.IndexExpr); ok {
		return e.X, int(c.eval(e.Index).(counter))
	}
	e := expr.(*ast.SelectorExpr)
	typ := c.info.TypeOf(e.X)
	if pointer, ok := typ.(*types.Pointer); ok {
		typ = pointer.Elem()
	}
	index, _, _ = findField(typ, e.Sel.Name)
	return e.X, index
}

// locate is eval that stops short of reading memory.
func (c *compiler) locate(expr ast.Expr) value {
	switch e := expr.(type) {
	case *ast.StarExpr:
		return c.eval(e.X)
	case *ast.IndexExpr:
		switch index := c.eval(e.Index).(type) {
		case laneIndex:
			at := c.locate(e.X).(place)
			if array, ok := at.typ.Underlying().(*types.Array); ok {
				c.require(fmt.Sprint(int(array.Len()) &^ (c.target.lanes - 1)))
			} else {
				c.require(fmt.Sprintf("len(%s)&^%d", at.param, c.target.lanes-1))
			}
			return place{address: at.address, perLane: true}
		case lanes:
			return lanes{node: c.lookup(c.locate(e.X).(place).address, index.node)}
		}
	case *ast.SelectorExpr:
	default:
		return c.eval(expr)
	}
	whole, index := c.part(expr)
	if at, ok := c.locate(whole).(place); ok {
		return at.member(index)
	}
	return c.eval(whole).(compound)[index]
}

func (c *compiler) operate(op token.Token, x, y ast.Expr) value {
	a, b := c.eval(x), c.eval(y)
	if n, ok := b.(counter); ok {
		if m, ok := a.(counter); ok {
			return map[token.Token]counter{token.ADD: m + n, token.MUL: m * n, token.REM: m % max(n, 1)}[op]
		}
		b = lanes{node: c.constant(uint32(n))}
	}
	return lanes{node: c.binary(op, c.kind(x), a.(lanes), b.(lanes))}
}

func (c *compiler) unary(e *ast.UnaryExpr) value {
	if e.Op == token.AND {
		return c.locate(e.X)
	}
	x := c.eval(e.X).(lanes).node
	switch {
	case e.Op != token.SUB:
		return lanes{node: c.not(x)}
	case c.kind(e) == types.Float32:
		return lanes{node: c.op("VPXOR", c.constant(1<<31), x)}
	}
	return lanes{node: c.op("VPSUBD", x, c.constant(0))}
}

func (c *compiler) convert(x ast.Expr, to types.BasicKind) value {
	v := c.eval(x).(lanes).node
	switch from := c.kind(x); {
	case from == types.Float32 && to == types.Int32:
		v = c.op("VCVTTPS2DQ", v)
	case from == types.Int32 && to == types.Float32:
		v = c.op("VCVTDQ2PS", v)
	case (from == types.Float32) != (to == types.Float32):
		c.unsupported(x)
	}
	return lanes{v, true}
}

func (c *compiler) call(e *ast.CallExpr) value {
	if c.info.Types[e.Fun].IsType() {
		return c.convert(e.Args[0], c.kind(e))
	}
	var args []value
	name, _ := e.Fun.(*ast.Ident)
	if method, ok := e.Fun.(*ast.SelectorExpr); ok {
		name = method.Sel
		if receiver := c.info.Uses[method.Sel].Type().(*types.Signature).Recv(); receiver != nil {
			args = append(args, c.locate(method.X))
			if _, pointer := receiver.Type().(*types.Pointer); !pointer {
				args[0] = c.read(args[0])
			}
		}
	}
	var nodes []*node
	for _, arg := range e.Args {
		v := c.eval(arg)
		args = append(args, v)
		if basic, ok := v.(lanes); ok {
			nodes = append(nodes, basic.node)
		}
	}
	if result := c.intrinsic(name.Name, c.kind(e), nodes); result != nil {
		return lanes{result, true}
	}
	callee := c.info.Uses[name]
	if wide := c.pkg.Scope().Lookup(name.Name + "Wide"); wide != nil {
		callee = wide
	}
	if c.funcs[callee.Pos()] == nil {
		c.unsupported(e)
	}
	return c.inline(c.funcs[callee.Pos()], args)
}

func (c *compiler) inline(fn *ast.FuncDecl, args []value) value {
	outer, signature := c.vars, c.signature(fn)
	defer func() { c.vars = outer }()
	c.vars = map[types.Object]value{}
	if signature.Recv() != nil {
		c.vars[signature.Recv()], args = args[0], args[1:]
	}
	for i, arg := range args {
		c.vars[signature.Params().At(i)] = arg
	}
	return c.run(fn.Body.List)
}
