package compile

import (
	"go/ast"
	"go/types"

	"example.com/termrast/internal/kernel/gen/ir"
)

// intrinsics holds the functions that stand for one operation. An empty one changes only the type.
var intrinsics = map[string]ir.Op{
	"kernel.lesser": ir.Lesser, "kernel.greater": ir.Greater, "kernel.sqrt": ir.Sqrt, "kernel.floor": ir.Floor,
	"kernel.leastBytes": ir.MinBytes,
	"math.Float32bits":  "", "math.Float32frombits": "",
}

// estimates holds the bits that each function for 1/√x must have, and estimateBits those of ir.Estimate by the lanes of a vector.
var (
	estimates    = map[string]int{"kernel.inverseSqrt11": 11, "kernel.inverseSqrt14": 14, "kernel.inverseSqrt21": 21}
	estimateBits = map[int]int{4: 15, 8: 11, 16: 14}
)

// inverseSqrt takes the CPU's estimate, and if need be doubles its bits with a step of Newton's method.
func (c *compiler) inverseSqrt(x *ir.Value, bits int) *ir.Value {
	y := c.Op(ir.Estimate, x)
	if bits <= estimateBits[c.Lanes] {
		return y
	}
	return c.Op(ir.MulF, c.Op(ir.MulF, y, c.Floats(0.5)), c.Op(ir.NegMulAdd, c.Op(ir.MulF, x, y), y, c.Floats(3)))
}

func (c *compiler) call(e *ast.CallExpr) value {
	if c.info.Types[e.Fun].IsType() {
		return c.convert(e)
	}
	name, _ := ast.Unparen(e.Fun).(*ast.Ident)
	selector, _ := ast.Unparen(e.Fun).(*ast.SelectorExpr)
	if selector != nil {
		name = selector.Sel
	}
	switch callee := c.info.Uses[name].(type) {
	case *types.Builtin:
		return c.builtin(e, callee.Name())
	case *types.Func:
		if op, ok := intrinsics[callee.FullName()]; ok {
			return c.intrinsic(e, op)
		}
		if bits := estimates[callee.FullName()]; bits > 0 && !c.kernel.Exact {
			c.Fuses = true
			return lanes{Value: c.inverseSqrt(c.asLanes(e, c.evalAll(e.Args)[0]).Value, bits)}
		}
		if callee.FullName() == "kernel.nextStage" {
			if c.inLoop {
				c.Emit(ir.Value{Op: ir.NextStage, Varying: true})
			}
			return compound{}
		}
		fn, signature := c.funcs[callee], callee.Signature()
		if fn == nil || fn.Body == nil || signature.Variadic() || signature.TypeParams() != nil {
			c.refuse(e, "%s cannot be inlined: only this package's functions can, if neither generic nor variadic", callee.FullName())
		}
		var args compound
		if selection := c.info.Selections[selector]; selection != nil {
			args = compound{c.receiver(selector, selection)}
		}
		return c.inline(e, fn, signature, append(args, c.evalAll(e.Args)...))
	}
	c.refuse(e, "only a function or a method can be called, by its name")
	return nil
}

func (c *compiler) intrinsic(e *ast.CallExpr, op ir.Op) value {
	var args []*ir.Value
	for _, arg := range c.evalAll(e.Args) {
		args = append(args, c.asLanes(e, arg).Value)
	}
	if op == "" {
		return lanes{Value: args[0]}
	}
	return lanes{Value: c.Op(op, args...)}
}

func (c *compiler) builtin(e *ast.CallExpr, name string) value {
	if name == "len" {
		if s, ok := c.eval(e.Args[0]).(slice); ok {
			return integer{scalar: s.root.length, text: "len(" + s.text + ")"}
		}
	}
	if name != "min" && name != "max" {
		c.refuse(e, "the built-in %s is not compiled", name)
	}
	op := map[string]ir.Op{"min": ir.Min, "max": ir.Max}[name]
	switch c.kind(e) {
	case types.Int32:
	case types.Uint32:
		op += "U"
	default:
		c.refuse(e, "%s is compiled for int32 and uint32; for float32 use lesser or greater, which treat NaN as the CPU does", name)
	}
	result := c.evalLanes(e.Args[0]).Value
	for _, arg := range e.Args[1:] {
		result = c.Op(op, result, c.evalLanes(arg).Value)
	}
	return lanes{Value: result}
}

// receiver takes the address of a method's operand or follows its pointer, as the method needs.
func (c *compiler) receiver(e *ast.SelectorExpr, selection *types.Selection) value {
	if selection.Kind() != types.MethodVal {
		c.refuse(e, "method expressions are not compiled")
	}
	path := selection.Index()
	at, typ := c.follow(e.X, path[:len(path)-1])
	if pointee(typ) != typ {
		at = c.read(e, at)
	}
	if wanted := selection.Obj().(*types.Func).Signature().Recv().Type(); pointee(wanted) == wanted {
		return c.read(e, at)
	}
	return at
}

func (c *compiler) inline(e *ast.CallExpr, fn *ast.FuncDecl, signature *types.Signature, args compound) value {
	for f := c.frame; f != nil; f = f.caller {
		if f.fn == fn {
			c.refuse(e, "%s is recursive, so it cannot be inlined", fn.Name)
		}
	}
	active := c.active
	c.frame = &frame{fn: fn, caller: c.frame, entered: c.running(), cellOf: map[types.Object]int{}}
	c.active = c.Bool(true)
	for _, arg := range args {
		if _, count := arg.(*counter); count {
			c.refuse(e, "a counter can only be an index, be incremented and be returned")
		}
	}
	if signature.Recv() != nil {
		c.declare(signature.Recv(), args[0])
		args = args[1:]
	}
	for i, arg := range args {
		c.declare(signature.Params().At(i), arg)
	}
	for result := range signature.Results().Variables() {
		c.frame.results = append(c.frame.results, c.declare(result, c.zero(fn, result.Type())).cell)
	}
	c.statements(fn.Body.List)
	c.rejoin(c.frame.returns)

	var results compound
	for _, cell := range c.frame.results {
		results = append(results, c.read(e, variable{cell: cell}))
	}
	c.frame, c.active = c.frame.caller, active
	if len(results) == 1 {
		return results[0]
	}
	return results
}
