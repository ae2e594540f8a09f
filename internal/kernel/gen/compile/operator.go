package compile

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math/bits"

	"example.com/termrast/internal/kernel/gen/ir"
)

// binary applies an operator to a value of the given type and another.
func (c *compiler) binary(at ast.Node, op token.Token, typ types.Type, a, b value) value {
	kind := kindOf(typ)
	if kind == types.Int {
		return c.intBinary(at, op, a, b)
	}
	if count, ok := b.(integer); ok {
		if !count.isConstant() || count.constant < 0 {
			c.refuse(at, "a shift must count by a constant, an int32 or a uint32")
		}
		b = lanes{Value: c.Words(uint32(min(count.constant, 32)))}
	}
	var result *ir.Value
	switch x, y := c.asLanes(at, a), c.asLanes(at, b); {
	case op.Precedence() == token.EQL.Precedence():
		result = c.compare(op, kind, x.Value, y.Value)
	case kind == types.Float32:
		return c.floatBinary(at, op, x, y)
	case kind == types.Int32 || kind == types.Uint32:
		result = c.wordBinary(op, kind == types.Int32, x.Value, y.Value)
	}
	if result == nil {
		c.refuse(at, "the operator %v is not compiled for %v", op, typ)
	}
	return lanes{Value: result}
}

func (c *compiler) compare(op token.Token, kind types.BasicKind, a, b *ir.Value) *ir.Value {
	switch {
	case op == token.GTR:
		return c.compare(token.LSS, kind, b, a)
	case op == token.GEQ:
		return c.compare(token.LEQ, kind, b, a)
	case op == token.NEQ:
		return c.Op(ir.MaskNot, c.compare(token.EQL, kind, a, b))
	case kind == types.Bool:
		return c.Op(ir.MaskNot, c.Op(ir.MaskXor, a, b))
	case kind == types.Float32:
		return c.Op(map[token.Token]ir.Op{token.EQL: ir.EqualF, token.LSS: ir.LessF, token.LEQ: ir.LessEqualF}[op], a, b)
	case op == token.EQL:
		return c.Op(ir.Equal, a, b)
	case op == token.LSS && kind == types.Uint32:
		return c.Op(ir.MaskNot, c.compare(token.LEQ, kind, b, a))
	case op == token.LSS:
		return c.Op(ir.Less, a, b)
	case kind == types.Uint32:
		return c.Op(ir.Equal, c.Op(ir.MinU, a, b), a)
	}
	return c.Op(ir.MaskNot, c.Op(ir.Less, b, a))
}

func (c *compiler) floatBinary(at ast.Node, op token.Token, a, b lanes) lanes {
	switch op {
	case token.MUL:
		return lanes{c.Op(ir.MulF, a.Value, b.Value), true}
	case token.QUO:
		return lanes{Value: c.Op(ir.DivF, a.Value, b.Value)}
	}
	if mayDiffer(a) || mayDiffer(b) {
		if c.kernel.Exact {
			c.refuse(at, "some CPUs would fuse a product into this sum; an exact kernel puts float32() around the product")
		}
		c.Fuses = true
	}
	// A product that is the same in each turn is better hoisted than fused.
	fusable := func(product, other lanes) bool {
		return product.unrounded && product.Op == ir.MulF && (product.Varying || !other.Varying)
	}
	fuse := func(op ir.Op, product, other lanes) lanes {
		return lanes{Value: c.Op(op, product.Args[0], product.Args[1], other.Value)}
	}
	switch {
	case op == token.ADD && fusable(b, a):
		return fuse(ir.MulAdd, b, a)
	case op == token.ADD && fusable(a, b):
		return fuse(ir.MulAdd, a, b)
	case op == token.ADD:
		return lanes{Value: c.Op(ir.AddF, a.Value, b.Value)}
	case fusable(b, a):
		return fuse(ir.NegMulAdd, b, a)
	case fusable(a, b):
		return fuse(ir.MulSub, a, b)
	}
	return lanes{Value: c.Op(ir.SubF, a.Value, b.Value)}
}

// mayDiffer reports whether fusing x into a sum could change it. A product with a power of two needs no rounding.
func mayDiffer(x lanes) bool {
	if x.unrounded && x.Op == ir.MulF {
		for _, factor := range x.Args {
			if word, constant := factor.Word(); constant && word<<9 == 0 {
				return false
			}
		}
	}
	return x.unrounded
}

var wordOps = map[token.Token]ir.Op{
	token.ADD: ir.Add, token.SUB: ir.Sub, token.MUL: ir.Mul, token.SHL: ir.Shl, token.SHR: ir.Shr,
	token.AND: ir.And, token.OR: ir.Or, token.XOR: ir.Xor, token.AND_NOT: ir.AndNot,
}

// wordBinary returns nil for a division, unless it is unsigned and by a power of two.
func (c *compiler) wordBinary(op token.Token, signed bool, a, b *ir.Value) *ir.Value {
	divisor, _ := b.Word()
	switch {
	case op == token.SHR && signed:
		return c.Op(ir.Sar, a, b)
	case wordOps[op] != "":
		return c.Op(wordOps[op], a, b)
	case signed || bits.OnesCount32(divisor) != 1:
		return nil
	case op == token.QUO:
		return c.Op(ir.Shr, a, c.Words(uint32(bits.TrailingZeros32(divisor))))
	}
	return c.Op(ir.And, a, c.Words(divisor-1))
}

// intBinary folds constants, and otherwise keeps to the sums and products that make an index.
func (c *compiler) intBinary(at ast.Node, op token.Token, left, right value) value {
	a, okA := left.(integer)
	b, okB := right.(integer)
	switch {
	case !okA || !okB:
		c.refuse(at, "a counter, or an int that differs between lanes, can only be an index; compute in int32")
	case a.isConstant() && b.isConstant():
		return c.fold(at, op, a.constant, b.constant)
	case op == token.ADD && (!a.lane || !b.lane), op == token.SUB && !b.lane:
		return c.intSum(op, a, b)
	case op == token.MUL && !a.lane && !b.lane:
		if a.isConstant() {
			a, b = b, a
		}
		return integer{scalar: c.Op(ir.MulInt, c.scalarOf(a), c.scalarOf(b)), text: fmt.Sprintf("(%v * %v)", a, b)}
	}
	c.refuse(at, "the operator %v is not compiled for these ints; convert them to int32", op)
	return nil
}

func (c *compiler) intSum(op token.Token, a, b integer) integer {
	sum, scalarOp := a, ir.AddInt
	sum.lane = a.lane || b.lane
	if op == token.SUB {
		b.constant, scalarOp = -b.constant, ir.SubInt
	}
	sum.constant += b.constant
	switch {
	case b.scalar == nil:
	case a.scalar != nil:
		sum.scalar, sum.text = c.Op(scalarOp, a.scalar, b.scalar), fmt.Sprintf("(%s %v %s)", a.text, op, b.text)
	case op == token.SUB:
		sum.scalar, sum.text = c.Op(ir.MulInt, b.scalar, c.Int(-1)), "(-"+b.text+")"
	default:
		sum.scalar, sum.text = b.scalar, b.text
	}
	return sum
}

func (c *compiler) fold(at ast.Node, op token.Token, a, b int) value {
	x, y := constant.MakeInt64(int64(a)), constant.MakeInt64(int64(b))
	var result constant.Value
	switch {
	case op.Precedence() == token.EQL.Precedence():
		return lanes{Value: c.Bool(constant.Compare(x, op, y))}
	case (op == token.QUO || op == token.REM) && b == 0, (op == token.SHL || op == token.SHR) && uint(b) > 63:
		c.refuse(at, "%d %v %d is out of range", a, op, b)
	case op == token.SHL || op == token.SHR:
		result = constant.Shift(x, op, uint(b))
	case op == token.QUO:
		result = constant.BinaryOp(x, token.QUO_ASSIGN, y) // which is how go/constant spells integer division
	default:
		result = constant.BinaryOp(x, op, y)
	}
	n, fits := constant.Int64Val(result)
	if !fits {
		c.refuse(at, "%d %v %d overflows", a, op, b)
	}
	return integer{constant: int(n)}
}
