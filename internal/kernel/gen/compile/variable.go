package compile

import (
	"go/ast"
	"go/types"
	"slices"

	"example.com/termrast/internal/kernel/gen/ir"
)

// variable is a local variable or a part of one, and also a pointer to that.
type variable struct {
	cell int
	path []int
}

// discard is the blank identifier.
type discard struct{}

// temporary is a value that is not addressable, in the role of a place.
type temporary struct{ value }

func (variable) isValue() {}
func (discard) isValue()  {}

func (c *compiler) declare(object types.Object, v value) variable {
	c.cells++
	c.frame.cellOf[object], c.values[c.cells] = c.cells, v
	return variable{cell: c.cells}
}

func pointee(typ types.Type) types.Type {
	if pointer, ok := typ.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return typ
}

// target is locate for the left of an assignment, which may declare a variable.
func (c *compiler) target(e ast.Expr) value {
	if name, ok := e.(*ast.Ident); ok {
		if name.Name == "_" {
			return discard{}
		}
		if object := c.info.Defs[name]; object != nil {
			return c.declare(object, ambiguous{})
		}
	}
	return c.locate(e)
}

// locate returns the place that an expression names, without reading it: a variable, memory or a temporary.
func (c *compiler) locate(expr ast.Expr) value {
	switch e := expr.(type) {
	case *ast.ParenExpr:
		return c.locate(e.X)
	case *ast.StarExpr:
		return c.eval(e.X)
	case *ast.Ident:
		return c.named(e)
	case *ast.SelectorExpr:
		selection := c.info.Selections[e]
		if selection == nil || selection.Kind() != types.FieldVal {
			c.refuse(e, "%s is neither a field nor a constant", types.ExprString(e))
		}
		at, _ := c.follow(e.X, selection.Index())
		return at
	case *ast.IndexExpr:
		return c.element(e)
	}
	return temporary{c.eval(expr)}
}

func (c *compiler) named(name *ast.Ident) value {
	object, ok := c.info.ObjectOf(name).(*types.Var)
	if cell, local := c.frame.cellOf[object]; ok && local {
		return variable{cell: cell}
	}
	if !ok || object.Parent() != c.Package.Scope() {
		c.refuse(name, "%s is not a variable or a constant", name.Name)
	}
	if name.Name == "vectorized" {
		return temporary{lanes{Value: c.Bool(true)}}
	}
	if c.roots[name.Name] == nil {
		c.roots[name.Name] = &root{base: c.Emit(ir.Value{Op: ir.Symbol, Class: ir.Scalar, Name: name.Name})}
	}
	return memory{location: location{root: c.roots[name.Name]}, typ: object.Type(), text: name.Name}
}

// follow returns the place and the type of a field, given its number in each struct on the way from x.
func (c *compiler) follow(x ast.Expr, path []int) (value, types.Type) {
	at, typ := c.locate(x), c.info.TypeOf(x)
	for _, index := range path {
		if pointee(typ) != typ {
			at = c.read(x, at)
		}
		at, typ = c.part(x, at, index), pointee(typ).Underlying().(*types.Struct).Field(index).Type()
	}
	return at, typ
}

// part returns a field or an element of a place or a compound.
func (c *compiler) part(e ast.Node, whole value, index int) value {
	switch whole := whole.(type) {
	case variable:
		return variable{whole.cell, append(slices.Clone(whole.path), index)}
	case memory:
		return whole.part(index)
	case temporary:
		return c.part(e, whole.value, index)
	case compound:
		return temporary{whole[index]}
	}
	c.refuse(e, "this has no parts that the compiler can tell")
	return nil
}

// constantOf returns an integer of the given kind, if it is known while compiling.
func (c *compiler) constantOf(v value, kind types.BasicKind) (n int, ok bool) {
	switch v := v.(type) {
	case integer:
		return v.constant, v.isConstant()
	case widened:
		return c.constantOf(v.lanes, v.from)
	case lanes:
		word, ok := v.Word()
		if kind == types.Int32 {
			return int(int32(word)), ok
		}
		return int(word), ok
	}
	return 0, false
}

func (c *compiler) element(e *ast.IndexExpr) value {
	typ := c.info.TypeOf(e.X)
	array, isArray := pointee(typ).Underlying().(*types.Array)
	if _, isSlice := typ.Underlying().(*types.Slice); !isArray && !isSlice {
		c.refuse(e, "only arrays and slices can be indexed")
	}
	whole := c.locate(e.X)
	if !isArray || pointee(typ) != typ {
		whole = c.read(e.X, whole)
	}
	index := c.eval(e.Index)
	k, constant := c.constantOf(index, c.kind(e.Index))
	if constant && (k < 0 || isArray && k >= int(array.Len())) {
		c.refuse(e.Index, "index %d is out of range", k)
	}
	switch whole := whole.(type) {
	case slice:
		if constant {
			index = integer{constant: k}
		}
		return c.indexed(e, whole.asMemory(), whole.elem, -1, index)
	case memory:
		if !constant {
			return c.indexed(e, whole, array.Elem(), int(array.Len()), index)
		}
	}
	if !constant {
		c.refuse(e.Index, "a local array lives in registers, so its index must be a constant")
	}
	return c.part(e, whole, k)
}

// read returns what a place holds.
func (c *compiler) read(e ast.Node, at value) value {
	var v value
	switch at := at.(type) {
	case memory:
		return c.load(e, at)
	case temporary:
		v = at.value
	case variable:
		v = c.values[at.cell]
		for _, index := range at.path {
			if whole, ok := v.(compound); ok {
				v = whole[index]
			}
		}
	}
	if _, unknown := v.(ambiguous); unknown || v == nil {
		c.refuse(e, "this int, pointer or slice is nil or depends on a branch; only 32-bit numbers and bools may differ between lanes")
	}
	return v
}

func (c *compiler) assign(e ast.Node, at, v value) {
	if _, count := v.(*counter); count {
		c.refuse(e, "a counter can only be an index, be incremented and be returned")
	}
	switch at := at.(type) {
	case discard:
	case memory:
		c.store(e, at, v)
	case variable:
		if c.inLoop && at.cell <= c.outerCells && c.carried[at.cell] == nil {
			c.refuse(e, "a loop can change a variable from outside it only by name, and only if that holds float32, int32 or uint32")
		}
		c.values[at.cell] = replaced(c.values[at.cell], at.path, v)
	default:
		c.refuse(e, "this cannot be assigned to")
	}
}

// replaced returns a copy of whole with another value at the end of a path.
func replaced(whole value, path []int, v value) value {
	if len(path) == 0 {
		return v
	}
	parts := slices.Clone(whole.(compound))
	parts[path[0]] = replaced(parts[path[0]], path[1:], v)
	return parts
}
