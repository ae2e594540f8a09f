package compile

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"math"

	"example.com/termrast/internal/kernel/gen/ir"
)

// value is what an expression stands for while compiling.
type value interface{ isValue() }

type (
	// lanes is a number or a bool for each lane. Types narrower than 32 bits are zero-extended.
	lanes struct {
		*ir.Value
		// unrounded marks a product that Go may fuse into a sum, as it may until float32() rounds it.
		unrounded bool
	}
	// integer is an int: a constant, plus a scalar if there is one, plus the loop's index if lane is set.
	integer struct {
		constant int
		scalar   *ir.Value
		text     string // the scalar in Go, for the dispatcher
		lane     bool
	}
	// widened is an int converted from lanes. It serves as an index, and converts back.
	widened struct {
		lanes
		from types.BasicKind
	}
	// compound is a struct, an array or several results.
	compound []value
	// ambiguous is what a branch leaves of two values that no select can merge. Reading it is refused.
	ambiguous struct{}
)

func (lanes) isValue()     {}
func (integer) isValue()   {}
func (widened) isValue()   {}
func (compound) isValue()  {}
func (ambiguous) isValue() {}

func (n integer) isConstant() bool { return n.scalar == nil && !n.lane }

// String returns n in Go, without the loop's index.
func (n integer) String() string {
	switch {
	case n.scalar == nil:
		return fmt.Sprint(n.constant)
	case n.constant == 0:
		return n.text
	}
	return fmt.Sprintf("(%s + %d)", n.text, n.constant)
}

// scalarOf returns n without the loop's index.
func (c *compiler) scalarOf(n integer) *ir.Value {
	if n.scalar == nil {
		return c.Int(n.constant)
	}
	return c.Op(ir.AddInt, n.scalar, c.Int(n.constant))
}

// lanesOf returns the low 32 bits of n.
func (c *compiler) lanesOf(n integer) *ir.Value {
	v := c.Op(ir.Splat, c.scalarOf(n))
	if n.lane {
		return c.Op(ir.Add, v, c.laneNumbers())
	}
	return v
}

func kindOf(typ types.Type) types.BasicKind {
	if basic, ok := types.Default(typ).Underlying().(*types.Basic); ok {
		return basic.Kind()
	}
	return types.Invalid
}

func (c *compiler) kind(e ast.Expr) types.BasicKind { return kindOf(c.info.TypeOf(e)) }

func (c *compiler) refuseType(at ast.Node, typ types.Type) {
	c.refuse(at, "vector code has no %v; it computes with float32, int32, uint32 and bool", typ)
}

func (c *compiler) literal(at ast.Node, known constant.Value, typ types.Type) value {
	switch kindOf(typ) {
	case types.Bool:
		return lanes{Value: c.Bool(constant.BoolVal(known))}
	case types.Float32:
		x, _ := constant.Float32Val(known)
		return lanes{Value: c.Words(math.Float32bits(x))}
	case types.Int:
		n, _ := constant.Int64Val(constant.ToInt(known))
		return integer{constant: int(n)}
	case types.Int32, types.Uint32, types.Uint16, types.Uint8:
		n, _ := constant.Int64Val(constant.ToInt(known))
		return lanes{Value: c.Words(uint32(n))}
	}
	c.refuseType(at, typ)
	return nil
}

// fromScalar returns a parameter or a field that is the same for all lanes. text is its name in Go.
func (c *compiler) fromScalar(at ast.Node, v *ir.Value, typ types.Type, text string) value {
	switch kindOf(typ) {
	case types.Int:
		if typ != typ.Underlying() {
			text = "int(" + text + ")"
		}
		return integer{scalar: v, text: text}
	case types.Bool:
		return lanes{Value: c.Op(ir.Less, c.Words(0), c.Op(ir.Splat, v))}
	case types.Float32, types.Int32, types.Uint32, types.Uint16, types.Uint8:
		return lanes{Value: c.Op(ir.Splat, v)}
	case types.Invalid:
		c.refuse(at, "%s is a %v; pass a pointer to it", text, typ)
	}
	c.refuseType(at, typ)
	return nil
}

// maxElements bounds an array that is held in registers, and the turns of an unrolled loop.
const maxElements = 256

// partTypes returns the types of a struct's fields or an array's elements, and whether typ is either.
func (c *compiler) partTypes(at ast.Node, typ types.Type) (parts []types.Type, ok bool) {
	switch typ := typ.Underlying().(type) {
	case *types.Struct:
		for field := range typ.Fields() {
			parts = append(parts, field.Type())
		}
	case *types.Array:
		if typ.Len() > maxElements {
			c.refuse(at, "an array of more than %d elements cannot be copied; use a pointer to it", maxElements)
		}
		for range typ.Len() {
			parts = append(parts, typ.Elem())
		}
	default:
		return nil, false
	}
	return parts, true
}

func (c *compiler) zero(at ast.Node, typ types.Type) value {
	if parts, ok := c.partTypes(at, typ); ok {
		whole := make(compound, len(parts))
		for i, part := range parts {
			whole[i] = c.zero(at, part)
		}
		return whole
	}
	switch typ.Underlying().(type) {
	case *types.Pointer, *types.Slice:
		return ambiguous{}
	}
	if kindOf(typ) == types.Bool {
		return lanes{Value: c.Bool(false)}
	}
	return c.literal(at, constant.MakeInt64(0), typ)
}
