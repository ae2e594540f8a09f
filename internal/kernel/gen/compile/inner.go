package compile

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"example.com/termrast/internal/kernel/gen/ir"
)

// innerLoop compiles a range over an int or a slice whose length is the same for all lanes but is not a
// constant. It stays a loop, and the variables that its body assigns to are carried in registers.
func (c *compiler) innerLoop(s *ast.RangeStmt, over value) {
	count, isCount := over.(integer)
	elements, isSlice := over.(slice)
	if isSlice {
		count = integer{scalar: elements.root.length}
	}
	if !c.inLoop || !isSlice && (!isCount || count.lane) {
		c.refuse(s.X, "an inner loop must range over a constant, an array, or, inside the loop over n, an int or a slice")
	}
	variable := func(first *ir.Value) *ir.Value {
		v := c.Var(first)
		v.Inner = true
		return v
	}
	carried := c.carriedBy(s.Body, variable)
	end, turn, done := c.scalarOf(count), variable(c.Int(0)), c.NewLabel("done")
	if isCount && !end.Varying {
		c.ends[turn] = count
	}
	outerCells, outerCarried, returns := c.outerCells, c.carried, len(c.frame.returns)
	c.outerCells, c.carried = c.cells, carried
	c.forgetLanes()

	c.Jump(ir.JumpIfNotLess, done, turn, end)
	again := c.Loop("inner")
	if s.Key != nil {
		c.assign(s.Key, c.target(s.Key), integer{scalar: turn})
	}
	if s.Value != nil {
		element := c.indexed(s.X, elements.asMemory(), elements.elem, -1, integer{scalar: turn})
		c.assign(s.Value, c.target(s.Value), c.read(s.X, element))
	}
	if breaks := c.iteration(s.Body); len(breaks) > 0 || len(c.frame.returns) > returns {
		c.refuse(s, "a loop whose length is not a constant cannot be left by break or return")
	}
	c.carry(carried, variable)
	c.Advance(turn, 1)
	c.Jump(ir.JumpIfLess, again, turn, end)
	c.Place(done)

	c.outerCells, c.carried = outerCells, outerCarried
	c.forgetLanes()
}

// carry hands the variables on to the next turn, all at once.
func (c *compiler) carry(carried map[int]value, copyOf func(*ir.Value) *ir.Value) {
	var updates [][2]*ir.Value
	for _, cell := range slices.Sorted(maps.Keys(carried)) {
		c.values[cell] = mapNumbers(carried[cell], c.values[cell], func(variable, last *ir.Value) *ir.Value {
			if last != variable && last.Op == ir.Var {
				last = copyOf(last)
			}
			if last != variable {
				updates = append(updates, [2]*ir.Value{variable, last})
			}
			return variable
		})
	}
	for _, u := range updates {
		c.Set(u[0], u[1])
	}
}

// forgetLanes drops the loads that another turn of an inner loop could outdate, or that may not have run.
func (c *compiler) forgetLanes() {
	maps.DeleteFunc(c.loaded, func(_ location, v *ir.Value) bool { return v.Varying })
	maps.DeleteFunc(c.loaded, func(l location, _ *ir.Value) bool { return l.lane })
}

// assignedCells returns the variables from outside a block, made only of numbers, that it assigns to by name.
func (c *compiler) assignedCells(body *ast.BlockStmt) (cells []int) {
	for node := range ast.Preorder(body) {
		var targets []ast.Expr
		switch s := node.(type) {
		case *ast.AssignStmt:
			targets = s.Lhs
		case *ast.IncDecStmt:
			targets = []ast.Expr{s.X}
		}
		for _, target := range targets {
			object, _ := c.info.Uses[leftmost(target)].(*types.Var)
			if object == nil || body.Pos() <= object.Pos() && object.Pos() < body.End() {
				continue
			}
			if cell := c.frame.cellOf[object]; isNumbers(c.values[cell]) && !slices.Contains(cells, cell) {
				cells = append(cells, cell)
			}
		}
	}
	return cells
}
