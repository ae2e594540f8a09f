// Package compile translates a kernel's Go into the intermediate representation.
//
// It is an SPMD compiler in the manner of ISPC (Pharr and Mark, 2012): the body of the kernel's
// loop is run once on symbolic values, each of which stands for a vector of iterations. Calls are
// inlined, inner loops unrolled, and structs and arrays split into their elements. Branches become
// masks (if-conversion): both sides run, variables are merged with a select, and stores are masked.
//
// The compiler works from a whitelist. Each switch over syntax, types or operators ends in a
// refusal that gives the place and the reason. Package kernel's comment describes what is accepted.
package compile

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"example.com/termrast/internal/kernel/gen/ir"
)

// Compiled is a kernel for one width of vector.
type Compiled struct {
	*ir.Func
	// Checks holds conditions, in Go, under which the code stays inside the kernel's arguments.
	Checks []string
	// Fuses is whether a product may reach a sum unrounded, or a root is estimated, which lets results differ between CPUs.
	Fuses bool
	// Compacts is whether the kernel appends to an array, whose elements past the last are then unspecified.
	Compacts bool
}

type compiler struct {
	*Source
	Compiled
	kernel Kernel
	state
	frame *frame
	// offset is the loop's index in bytes, and inLoop whether the present statement is in its body.
	offset   *ir.Value
	inLoop   bool
	n        *ir.Value
	counters []*counter
	// ends holds, for the counter of an inner loop, an end that the dispatcher can check.
	ends map[*ir.Value]integer
	// carried holds the variables from outside the innermost loop that it may change, by cell.
	carried map[int]value
	// cells is how many variables have been declared, and outerCells how many before the innermost loop that is not unrolled.
	cells, outerCells int
	roots             map[string]*root
	loaded            map[location]*ir.Value
	accesses          []access
}

// refusal is the panic that ends a compilation.
type refusal struct{ error }

func (c *compiler) refuse(at ast.Node, format string, args ...any) {
	panic(refusal{c.Errorf(at, "kernel %s: %s", c.kernel.Name, fmt.Sprintf(format, args...))})
}

// Compile translates a kernel for vectors of so many lanes.
func (s *Source) Compile(k Kernel, lanes int) (result Compiled, err error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case refusal:
			err = failure.error
		default:
			panic(failure)
		}
	}()
	c := &compiler{Source: s, kernel: k, roots: map[string]*root{}, loaded: map[location]*ir.Value{}, ends: map[*ir.Value]integer{}}
	c.Func = &ir.Func{Name: k.Name.Name, Signature: k.Signature, Lanes: lanes}
	c.state = state{active: c.Bool(true), values: map[int]value{}}
	c.frame = &frame{fn: k.FuncDecl, entered: c.active, cellOf: map[types.Object]int{}}
	c.parameters()
	c.body(k.Body.List)
	return c.Compiled, nil
}

func (c *compiler) parameters() {
	for param := range c.Signature.Params().Variables() {
		name := param.Name()
		if name == "" || name == "_" || name == "g" {
			c.refuse(c.kernel, "each parameter needs a name, and the assembler reserves g")
		}
		switch typ := param.Type().Underlying().(type) {
		case *types.Pointer:
			c.declare(param, pointed(&root{base: c.Arg(name)}, typ, name))
		case *types.Slice:
			c.declare(param, slice{&root{base: c.Arg(name), length: c.Len(name)}, typ.Elem(), name})
		default:
			c.declare(param, c.fromScalar(c.kernel, c.Arg(name), param.Type(), name))
		}
		if name == "n" && kindOf(param.Type()) == types.Int {
			c.n = c.Arg(name)
		}
	}
	if results := c.Signature.Results(); results.Len() > 0 && results.At(0).Name() != "" {
		for result := range results.Variables() {
			c.declare(result, c.zero(c.kernel, result.Type()))
		}
	}
}

// body compiles what is the same for all lanes, the loop over them, and a last return.
func (c *compiler) body(list []ast.Stmt) {
	at := slices.IndexFunc(list, func(s ast.Stmt) bool {
		loop, ok := s.(*ast.RangeStmt)
		return ok && types.ExprString(loop.X) == "n"
	})
	if at < 0 || c.n == nil {
		c.refuse(c.kernel, `it needs a parameter "n int" and a loop "for i := range n"`)
	}
	c.statements(list[:at])
	c.laneLoop(list[at].(*ast.RangeStmt))
	if rest := list[at+1:]; len(rest) > 0 {
		last, ok := rest[0].(*ast.ReturnStmt)
		if !ok || len(last.Results) == 0 {
			c.refuse(rest[0], "only a return of some values may follow the loop over n")
		}
		c.results(last, c.evalAll(last.Results), 0)
	}
}

// results sets the kernel's results, from the given number on, and returns the next.
func (c *compiler) results(at ast.Node, v value, index int) int {
	switch v := v.(type) {
	case compound:
		for _, part := range v {
			index = c.results(at, part, index)
		}
		return index
	case *counter:
		c.Result(index, v.variable)
	default:
		if !isNumbers(v) || c.ResultSize(index) != 4 {
			c.refuse(at, "a kernel can return only a counter, and float32, int32 and uint32")
		}
		c.Result(index, c.Lane(v.(lanes).Value, 0))
	}
	return index + 1
}

func (c *compiler) laneLoop(loop *ast.RangeStmt) {
	if n, _ := c.eval(loop.X).(integer); n != (integer{scalar: c.n, text: "n"}) {
		c.refuse(loop, "n must not change before the loop")
	}
	end := c.Op(ir.MulInt, c.n, c.Int(4))
	c.offset = c.Var(c.Int(0))
	c.findCounters(loop.Body)
	c.carried = c.carriedBy(loop.Body, c.Var) // the accumulators of reductions
	c.outerCells, c.inLoop = c.cells, true
	if loop.Key != nil {
		if loop.Tok != token.DEFINE {
			c.refuse(loop, "the loop must declare its index")
		}
		c.assign(loop.Key, c.target(loop.Key), integer{lane: true})
	}
	if breaks := c.iteration(loop.Body); len(breaks) > 0 {
		c.refuse(breaks[0].at, "break cannot leave the loop over n, whose iterations run at once")
	}
	reductions := slices.Sorted(maps.Keys(c.carried))
	ops := c.accumulate(loop, reductions)
	c.advanceCounters()
	c.LoopOverLanes(c.offset, end)
	c.inLoop = false
	c.combine(reductions, ops)
}

// require adds a condition that the dispatcher tests before it calls the vector code.
func (c *compiler) require(format string, args ...any) {
	if check := fmt.Sprintf(format, args...); !slices.Contains(c.Checks, check) {
		c.Checks = append(c.Checks, check)
	}
}

// belowN returns the lanes that Go would run.
func (c *compiler) belowN() *ir.Value { return c.Op(ir.Less, c.laneNumbers(), c.Op(ir.Splat, c.n)) }

// laneNumbers returns the loop's index in each lane.
func (c *compiler) laneNumbers() *ir.Value {
	return c.Op(ir.Add, c.Op(ir.Splat, c.Op(ir.SarInt, c.offset, c.Int(2))), c.Iota(0))
}
