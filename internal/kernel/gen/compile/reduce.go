package compile

import (
	"go/ast"
	"slices"

	"example.com/termrast/internal/kernel/gen/ir"
)

// A reduction is a variable from outside the loop that the loop only folds values into, as in
// least = lesser(x, least). Each lane folds into an accumulator of its own, and the lanes are combined
// after the loop. That gives Go's result, since the order of these operations does not matter.

var reducers = []ir.Op{ir.Lesser, ir.Greater, ir.Min, ir.Max, ir.MinU, ir.MaxU, ir.And, ir.Or}

// carriedBy moves the numbers that a loop's body assigns to into variables, which it returns by cell.
func (c *compiler) carriedBy(body *ast.BlockStmt, variable func(first *ir.Value) *ir.Value) map[int]value {
	carried := map[int]value{}
	for _, cell := range c.assignedCells(body) {
		c.values[cell] = mapNumbers(c.values[cell], c.values[cell], func(first, _ *ir.Value) *ir.Value { return variable(first) })
		carried[cell] = c.values[cell]
	}
	return carried
}

// leftmost returns the variable that an expression selects or indexes, or nil.
func leftmost(expr ast.Expr) *ast.Ident {
	switch e := expr.(type) {
	case *ast.SelectorExpr:
		return leftmost(e.X)
	case *ast.IndexExpr:
		return leftmost(e.X)
	}
	name, _ := expr.(*ast.Ident)
	return name
}

func isNumbers(v value) bool {
	if parts, ok := v.(compound); ok {
		return !slices.ContainsFunc(parts, func(part value) bool { return !isNumbers(part) })
	}
	number, ok := v.(lanes)
	return ok && number.Class == ir.Vector
}

// mapNumbers applies f to the matching numbers of two values of one type.
func mapNumbers(a, b value, f func(a, b *ir.Value) *ir.Value) value {
	parts, ok := a.(compound)
	if !ok {
		return lanes{Value: f(a.(lanes).Value, b.(lanes).Value)}
	}
	mapped := make(compound, len(parts))
	for i := range parts {
		mapped[i] = mapNumbers(parts[i], b.(compound)[i], f)
	}
	return mapped
}

// accumulate ends the loop's body. It returns the operation of each accumulator that changes.
func (c *compiler) accumulate(loop ast.Node, cells []int) map[*ir.Value]ir.Op {
	ops, below := map[*ir.Value]ir.Op{}, c.belowN()
	var updates [][2]*ir.Value
	for _, cell := range cells {
		mapNumbers(c.carried[cell], c.values[cell], func(accumulator, last *ir.Value) *ir.Value {
			if last != accumulator {
				ops[accumulator] = c.reducer(loop, accumulator, last)
				updates = append(updates, [2]*ir.Value{accumulator, last})
			}
			return last
		})
	}
	for _, u := range updates {
		c.Set(u[0], c.Op(ir.Select, below, u[1], u[0]))
	}
	return ops
}

// reducer returns the one operation that leads from an accumulator to its last value. Nothing else may read the values between.
func (c *compiler) reducer(at ast.Node, accumulator, last *ir.Value) (op ir.Op) {
	running := map[*ir.Value]bool{accumulator: true}
	isRunning := func(v *ir.Value) bool { return running[v] }
	for _, v := range c.Code {
		if !slices.ContainsFunc(v.Inputs(), isRunning) {
			continue
		}
		folds := slices.Contains(reducers, v.Op) && (op == "" || op == v.Op) && running[v.Args[0]] != running[v.Args[1]]
		switch {
		case v.Op == ir.Select && running[v.Args[1]] && running[v.Args[2]]:
		case folds && (v.Op == ir.Lesser || v.Op == ir.Greater) && running[v.Args[0]]:
			c.refuse(at, "the running value must be the second argument, so that a NaN is skipped whatever the order")
		case folds:
			op = v.Op
		default:
			op, last = "", nil
		}
		running[v] = true
	}
	if op == "" || !running[last] {
		c.refuse(at, "the loop changes a variable from outside it, which it may do only by one of lesser, greater, min, max, & and |, "+
			"without otherwise reading it")
	}
	return op
}

// combine sets each reduction to the result for all lanes.
func (c *compiler) combine(cells []int, ops map[*ir.Value]ir.Op) {
	for _, cell := range cells {
		accumulators := c.carried[cell]
		c.values[cell] = mapNumbers(accumulators, accumulators, func(v, _ *ir.Value) *ir.Value {
			op := ops[v]
			if op == "" {
				return v
			}
			for quads := c.Lanes / 4; quads > 1; quads /= 2 {
				v = c.Op(op, c.Sized(ir.Even, 16, v, v), c.Sized(ir.Odd, 16, v, v))
			}
			for range 2 {
				v = c.Op(op, c.Sized(ir.ZipLow, 4, v, v), c.Sized(ir.ZipHigh, 4, v, v))
			}
			return c.Op(ir.DupFirst, v)
		})
	}
}
