package compile

import (
	"go/ast"
	"go/token"
	"go/types"

	"example.com/termrast/internal/kernel/gen/ir"
)

// evalAll returns the values of a list of expressions, or of one call with several results.
func (c *compiler) evalAll(list []ast.Expr) compound {
	var values compound
	for _, e := range list {
		if _, several := c.info.TypeOf(e).(*types.Tuple); several {
			return c.eval(e).(compound)
		}
		values = append(values, c.eval(e))
	}
	return values
}

func (c *compiler) eval(expr ast.Expr) value {
	if known := c.info.Types[expr]; known.Value != nil {
		return c.literal(expr, known.Value, known.Type)
	}
	switch e := expr.(type) {
	case *ast.ParenExpr:
		return c.eval(e.X)
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
		return c.read(e, c.locate(e))
	case *ast.CompositeLit:
		return c.composite(e)
	case *ast.UnaryExpr:
		return c.unary(e)
	case *ast.BinaryExpr:
		if e.Op == token.LAND || e.Op == token.LOR {
			return c.logical(e)
		}
		return c.binary(e, e.Op, c.info.TypeOf(e.X), c.eval(e.X), c.operand(e.Op, e.Y))
	case *ast.CallExpr:
		return c.call(e)
	case *ast.SliceExpr:
		c.refuse(e, "slicing is not compiled; add the offset to the index")
	}
	c.refuse(expr, "this kind of expression (%T) is not compiled", expr)
	return nil
}

func (c *compiler) evalLanes(e ast.Expr) lanes { return c.asLanes(e, c.eval(e)) }

func (c *compiler) asLanes(at ast.Node, v value) lanes {
	switch v := v.(type) {
	case lanes:
		return v
	case widened:
		return v.lanes
	}
	c.refuse(at, "this must be a float32, an int32, a uint32 or a bool")
	return lanes{}
}

// operand evaluates the right of an operator. A constant that counts a shift may have any type.
func (c *compiler) operand(op token.Token, e ast.Expr) value {
	if known := c.info.Types[e].Value; known != nil && (op == token.SHL || op == token.SHR) {
		return c.literal(e, known, types.Typ[types.Int])
	}
	return c.eval(e)
}

func (c *compiler) composite(e *ast.CompositeLit) value {
	typ := c.info.TypeOf(e)
	if _, ok := c.partTypes(e, typ); !ok {
		c.refuse(e, "only structs and arrays can be built, not %v", typ)
	}
	parts, index := c.zero(e, typ).(compound), 0
	for _, element := range e.Elts {
		if pair, keyed := element.(*ast.KeyValueExpr); keyed {
			index, element = c.keyIndex(typ, pair.Key), pair.Value
		}
		parts[index] = c.eval(element)
		index++
	}
	return parts
}

func (c *compiler) keyIndex(typ types.Type, key ast.Expr) int {
	if _, isStruct := typ.Underlying().(*types.Struct); isStruct {
		_, path, _ := types.LookupFieldOrMethod(typ, false, c.Package, key.(*ast.Ident).Name)
		return path[0]
	}
	index, _ := c.constantOf(c.eval(key), c.kind(key))
	return index
}

// logical compiles && and ||, whose right side has its effects only where the left does not decide.
func (c *compiler) logical(e *ast.BinaryExpr) value {
	left, op := c.evalLanes(e.X).Value, ir.MaskAnd
	undecided, right := left, left
	if e.Op == token.LOR {
		undecided, op = c.Op(ir.MaskNot, left), ir.MaskOr
	}
	c.branch(undecided, func() { right = c.evalLanes(e.Y).Value }, func() {})
	return lanes{Value: c.Op(op, left, right)}
}

func (c *compiler) unary(e *ast.UnaryExpr) value {
	kind := c.kind(e)
	switch {
	case e.Op == token.AND:
		at := c.locate(e.X)
		if literal, ok := at.(temporary); ok {
			return c.declare(nil, literal.value)
		}
		return at
	case e.Op == token.ADD:
		return c.eval(e.X)
	case e.Op == token.NOT:
		return lanes{Value: c.Op(ir.MaskNot, c.evalLanes(e.X).Value)}
	case e.Op == token.SUB && kind == types.Float32:
		x := c.evalLanes(e.X)
		return lanes{c.Op(ir.Xor, x.Value, c.Words(1<<31)), x.unrounded}
	case e.Op == token.SUB:
		return c.binary(e, token.SUB, c.info.TypeOf(e), c.zero(e, c.info.TypeOf(e)), c.eval(e.X))
	case e.Op == token.XOR && (kind == types.Int32 || kind == types.Uint32):
		return lanes{Value: c.Op(ir.Xor, c.evalLanes(e.X).Value, c.Words(1<<32-1))}
	}
	c.refuse(e, "the operator %v is not compiled for %v", e.Op, c.info.TypeOf(e.X))
	return nil
}

func (c *compiler) convert(e *ast.CallExpr) value {
	x, from, to := c.eval(e.Args[0]), c.kind(e.Args[0]), c.kind(e)
	if from == to && to != types.Float32 {
		if to == types.Invalid && !types.Identical(c.info.TypeOf(e).Underlying(), c.info.TypeOf(e.Args[0]).Underlying()) {
			c.refuse(e, "%v cannot be converted to %v", c.info.TypeOf(e.Args[0]), c.info.TypeOf(e))
		}
		return x
	}
	switch n := x.(type) {
	case widened:
		x, from = n.lanes, n.from
	case integer:
		if to == types.Float32 && n.isConstant() {
			return lanes{Value: c.Floats(float32(n.constant))}
		}
		if to == types.Float32 && n.scalar != nil && n.scalar.Varying {
			c.refuse(e, "convert an inner loop's index to int32 first")
		} else if to == types.Float32 && (n.scalar != nil || n.constant != 0) {
			c.require("-1<<30 < %v && %v < 1<<30", n, n)
		}
		x, from = lanes{Value: c.lanesOf(n)}, types.Int32
	}
	v := c.asLanes(e, x).Value
	switch {
	case from == types.Float32 && to == types.Float32:
	case from == types.Float32 && to == types.Int32:
		v = c.Op(ir.ToInt, v)
	case from == types.Float32 && (to == types.Int || to == types.Uint32 || to == types.Uint16 || to == types.Uint8),
		from == types.Uint32 && to == types.Float32:
		c.refuse(e, "float32 converts only to and from int32; go through that")
	case to == types.Float32:
		v = c.Op(ir.ToFloat, v)
	case to == types.Int:
		return widened{lanes{Value: v}, from}
	case to == types.Uint8:
		v = c.Op(ir.And, v, c.Words(0xff))
	case to == types.Uint16:
		v = c.Op(ir.And, v, c.Words(0xffff))
	case to != types.Int32 && to != types.Uint32:
		c.refuseType(e, c.info.TypeOf(e))
	}
	return lanes{Value: v}
}
