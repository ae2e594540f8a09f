package compile

import (
	"go/ast"
	"go/types"
	"maps"
	"reflect"
	"slices"

	"example.com/termrast/internal/kernel/gen/ir"
)

// state is what a path through the code has computed.
type state struct {
	// active holds the lanes that take the path, of those that entered the present function.
	active *ir.Value
	// values holds each variable, by the number of its cell.
	values map[int]value
}

func (s state) dead() bool { return s.active.Op == ir.Bool && s.active.Imm == 0 }

// exit is a path that left by break, continue or return, and waits to be joined again.
type exit struct {
	state
	at ast.Node
}

// frame is a call that is being inlined.
type frame struct {
	fn     *ast.FuncDecl
	caller *frame
	// entered holds the lanes that make the call.
	entered *ir.Value
	cellOf  map[types.Object]int
	// results holds the cells of the function's results.
	results                    []int
	returns, breaks, continues []exit
}

// running returns the lanes that run the present statement.
func (c *compiler) running() *ir.Value { return c.Op(ir.MaskAnd, c.frame.entered, c.active) }

// leave ends the present path, and adds it to a list of exits.
func (c *compiler) leave(exits *[]exit, at ast.Node) {
	*exits = append(*exits, exit{state{c.active, maps.Clone(c.values)}, at})
	c.active = c.Bool(false)
}

// branch runs yes for the lanes of a mask and no for the others, and joins them.
func (c *compiler) branch(mask *ir.Value, yes, no func()) {
	before := c.state
	run := func(mask *ir.Value, side func()) (after state, whole bool) {
		entered := c.Op(ir.MaskAnd, before.active, mask)
		c.state = state{entered, maps.Clone(before.values)}
		if !c.dead() {
			side()
		}
		return c.state, c.active == entered
	}
	taken, allTaken := run(mask, yes)
	_, allOthers := run(c.Op(ir.MaskNot, mask), no)
	c.join(mask, taken)
	if allTaken && allOthers {
		c.active = before.active
	}
}

// rejoin merges exits into the present path.
func (c *compiler) rejoin(exits []exit) {
	for _, e := range slices.Backward(exits) {
		c.join(e.active, e.state)
	}
}

// join merges another path into the present one. The mask is true for the other's lanes, and false for the present one's.
func (c *compiler) join(mask *ir.Value, other state) {
	if other.dead() {
		return
	}
	if c.dead() {
		c.state = other
		return
	}
	for _, cell := range slices.Sorted(maps.Keys(other.values)) {
		if own, ok := c.values[cell]; ok {
			c.values[cell] = c.merge(mask, other.values[cell], own)
		} else {
			c.values[cell] = other.values[cell]
		}
	}
	c.active = c.Op(ir.MaskOr, c.active, other.active)
}

func (c *compiler) merge(mask *ir.Value, yes, no value) value {
	if reflect.TypeOf(yes) != reflect.TypeOf(no) {
		return ambiguous{}
	}
	switch yes := yes.(type) {
	case lanes:
		no := no.(lanes)
		return lanes{c.Op(ir.Select, mask, yes.Value, no.Value), yes == no && yes.unrounded}
	case compound:
		parts := make(compound, len(yes))
		for i := range parts {
			parts[i] = c.merge(mask, yes[i], no.(compound)[i])
		}
		return parts
	case variable:
		if no := no.(variable); yes.cell == no.cell && slices.Equal(yes.path, no.path) {
			return yes
		}
	default:
		if yes == no {
			return yes
		}
	}
	return ambiguous{}
}

// iteration runs a loop's body once, and returns the paths that broke out of it.
func (c *compiler) iteration(body *ast.BlockStmt) []exit {
	f, entered, returns := c.frame, c.active, len(c.frame.returns)
	outerBreaks, outerContinues := f.breaks, f.continues
	f.breaks, f.continues = nil, nil
	c.statements(body.List)
	c.rejoin(f.continues)
	breaks := f.breaks
	if len(breaks) == 0 && len(f.returns) == returns {
		c.active = entered
	}
	f.breaks, f.continues = outerBreaks, outerContinues
	return breaks
}

// unroll runs a loop's body for as long as next, which prepares each turn, says.
func (c *compiler) unroll(body *ast.BlockStmt, next func(turn int) bool) {
	entered, returns := c.active, len(c.frame.returns)
	var breaks []exit
	for turn := 0; !c.dead() && next(turn); turn++ {
		if turn == maxElements {
			c.refuse(body, "an inner loop is unrolled, so it may have at most %d turns", maxElements)
		}
		breaks = append(breaks, c.iteration(body)...)
	}
	c.rejoin(breaks)
	if len(c.frame.returns) == returns {
		c.active = entered
	}
}
