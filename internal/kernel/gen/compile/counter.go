package compile

import (
	"go/ast"
	"go/token"

	"example.com/termrast/internal/kernel/gen/ir"
)

// counter is an int from outside the loop that the loop increments. With it a kernel does stream compaction:
//
//	if keep {
//		out[count] = x
//		count++
//	}
//
// The lanes that store must be those that then increment.
type counter struct {
	start    integer
	variable *ir.Value
	// lanes is the mask under which it is used, and first the first use.
	lanes       *ir.Value
	first       ast.Node
	incremented bool
	// outerCells tells the loop over n from those inside it.
	outerCells int
}

func (*counter) isValue() {}

// findCounters turns the ints that the loop's body increments into counters.
func (c *compiler) findCounters(body *ast.BlockStmt) {
	for node := range ast.Preorder(body) {
		s, ok := node.(*ast.IncDecStmt)
		if !ok || s.Tok != token.INC {
			continue
		}
		name, _ := s.X.(*ast.Ident)
		cell := c.frame.cellOf[c.info.Uses[name]]
		if start, ok := c.values[cell].(integer); ok && name != nil {
			count := &counter{start: start, outerCells: c.cells, variable: c.Var(c.scalarOf(start))}
			c.values[cell], c.counters = count, append(c.counters, count)
		}
	}
}

// use returns the lanes below n that run the present statement.
func (c *compiler) use(e ast.Node, count *counter) *ir.Value {
	mask := c.Op(ir.MaskAnd, c.running(), c.belowN())
	if count.lanes == nil {
		count.lanes, count.first = mask, e
	}
	if count.incremented || c.outerCells != count.outerCells || count.lanes != mask {
		c.refuse(e, "a counter must be incremented once, after the writes at it and under the same condition")
	}
	return mask
}

func (c *compiler) increment(e ast.Node, count *counter) {
	c.use(e, count)
	count.incremented = true
}

func (c *compiler) appendAt(e ast.Node, m memory, words *ir.Value) {
	c.Compacts = true
	c.Store(c.address(m.location), c.Op(ir.Compress, c.use(e, m.count), words))
}

func (c *compiler) advanceCounters() {
	var sums []*ir.Value
	for _, count := range c.counters {
		sum := count.variable
		if count.incremented {
			sum = c.Op(ir.AddInt, sum, c.Op(ir.CountLanes, count.lanes))
		} else if count.first != nil {
			c.refuse(count.first, "the counter is not incremented after this")
		}
		sums = append(sums, sum)
	}
	for i, count := range c.counters {
		c.Set(count.variable, sums[i])
	}
}
