package compile

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"example.com/termrast/internal/kernel/gen/ir"
)

func (c *compiler) statements(list []ast.Stmt) {
	for _, stmt := range list {
		if !c.dead() {
			c.statement(stmt)
		}
	}
}

func (c *compiler) statement(stmt ast.Stmt) {
	switch s := stmt.(type) {
	case nil, *ast.EmptyStmt:
	case *ast.BlockStmt:
		c.statements(s.List)
	case *ast.ExprStmt:
		c.eval(s.X)
	case *ast.DeclStmt:
		c.declaration(s.Decl.(*ast.GenDecl))
	case *ast.AssignStmt:
		if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
			c.assignAll(s.Lhs, s.Rhs)
		} else {
			c.update(s.Lhs[0], s.Tok-token.ADD_ASSIGN+token.ADD, s.Rhs[0])
		}
	case *ast.IncDecStmt:
		c.step(s)
	case *ast.IfStmt:
		c.statement(s.Init)
		c.branch(c.evalLanes(s.Cond).Value, func() { c.statement(s.Body) }, func() { c.statement(s.Else) })
	case *ast.ForStmt:
		c.forLoop(s)
	case *ast.RangeStmt:
		c.rangeLoop(s)
	case *ast.BranchStmt:
		c.jump(s)
	case *ast.ReturnStmt:
		c.returns(s)
	case *ast.SwitchStmt:
		c.refuse(s, "switch is not compiled; use if and else")
	default:
		c.refuse(s, "this kind of statement (%T) is not compiled", s)
	}
}

func (c *compiler) declaration(decl *ast.GenDecl) {
	if decl.Tok != token.VAR {
		return // the type checker has resolved constants and types
	}
	for _, spec := range decl.Specs {
		spec := spec.(*ast.ValueSpec)
		var names []ast.Expr
		for _, name := range spec.Names {
			names = append(names, name)
			if len(spec.Values) == 0 {
				c.declare(c.info.Defs[name], c.zero(name, c.info.TypeOf(spec.Type)))
			}
		}
		if len(spec.Values) > 0 {
			c.assignAll(names, spec.Values)
		}
	}
}

// assignAll finds the targets and the values before it assigns any, as Go does.
func (c *compiler) assignAll(left, right []ast.Expr) {
	targets := make([]value, len(left))
	for i, e := range left {
		if _, name := e.(*ast.Ident); !name {
			targets[i] = c.locate(e)
		}
	}
	values := c.evalAll(right)
	for i, e := range left {
		if targets[i] == nil {
			targets[i] = c.target(e)
		}
		c.assign(e, targets[i], values[i])
	}
}

// update compiles target op= operand.
func (c *compiler) update(target ast.Expr, op token.Token, operand ast.Expr) {
	at := c.locate(target)
	right := c.operand(op, operand)
	c.assign(target, at, c.binary(target, op, c.info.TypeOf(target), c.read(target, at), right))
}

func (c *compiler) step(s *ast.IncDecStmt) {
	at, typ := c.locate(s.X), c.info.TypeOf(s.X)
	old, op := c.read(s, at), token.ADD
	if s.Tok == token.DEC {
		op = token.SUB
	} else if count, ok := old.(*counter); ok {
		c.increment(s, count)
		return
	}
	c.assign(s, at, c.binary(s, op, typ, old, c.literal(s, constant.MakeInt64(1), typ)))
}

func (c *compiler) forLoop(s *ast.ForStmt) {
	c.statement(s.Init)
	c.unroll(s.Body, func(turn int) bool {
		if turn > 0 {
			c.renew(s.Init)
			c.statement(s.Post)
		}
		if s.Cond == nil {
			return true
		}
		goes := c.evalLanes(s.Cond)
		if goes.Op != ir.Bool {
			c.refuse(s.Cond, "an inner loop is unrolled, so its condition must compare constant ints")
		}
		return goes.Imm == 1
	})
}

// renew gives a loop's next turn its own copies of the variables that the loop declares.
func (c *compiler) renew(init ast.Stmt) {
	if s, ok := init.(*ast.AssignStmt); ok && s.Tok == token.DEFINE {
		for _, name := range s.Lhs {
			object := c.info.ObjectOf(name.(*ast.Ident))
			c.declare(object, c.values[c.frame.cellOf[object]])
		}
	}
}

func (c *compiler) rangeLoop(s *ast.RangeStmt) {
	var (
		turns    int
		elements value
	)
	typ := c.info.TypeOf(s.X)
	if array, ok := pointee(typ).Underlying().(*types.Array); ok {
		turns, typ = int(array.Len()), types.Typ[types.Int]
		if s.Value != nil {
			elements = c.eval(s.X)
		} else {
			c.locate(s.X)
		}
	} else {
		over := c.eval(s.X)
		count, ok := c.constantOf(over, kindOf(typ))
		if !ok {
			c.innerLoop(s, over)
			return
		}
		turns = count
	}
	c.unroll(s.Body, func(turn int) bool {
		if turn >= turns {
			return false
		}
		if s.Key != nil {
			c.assign(s.Key, c.target(s.Key), c.literal(s, constant.MakeInt64(int64(turn)), typ))
		}
		if s.Value != nil {
			c.assign(s.Value, c.target(s.Value), c.read(s.X, c.part(s.X, elements, turn)))
		}
		return true
	})
}

func (c *compiler) jump(s *ast.BranchStmt) {
	switch {
	case s.Label == nil && s.Tok == token.BREAK:
		c.leave(&c.frame.breaks, s)
	case s.Label == nil && s.Tok == token.CONTINUE:
		c.leave(&c.frame.continues, s)
	default:
		c.refuse(s, "labels and goto are not compiled")
	}
}

func (c *compiler) returns(s *ast.ReturnStmt) {
	if c.frame.caller == nil {
		c.refuse(s, "a kernel cannot return before its loop ends, since the iterations run at once")
	}
	for i, result := range c.evalAll(s.Results) {
		c.values[c.frame.results[i]] = result
	}
	c.leave(&c.frame.returns, s)
}
