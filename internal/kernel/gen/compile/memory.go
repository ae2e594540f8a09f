package compile

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"math"

	"example.com/termrast/internal/kernel/gen/ir"
)

// root is the memory behind a pointer, a slice or a package's variable.
type root struct{ base, length *ir.Value }

// slice is a slice that is the same for all lanes. text is its name in Go.
type slice struct {
	root *root
	elem types.Type
	text string
}

// location is an address within a root. It is the sum of the fields that are set.
type location struct {
	root   *root
	offset int
	scalar *ir.Value // bytes, the same for all lanes
	lane   bool      // a word for each turn of the loop
	words  *ir.Value // a vector of words
	count  *counter  // a word for each that it has counted
}

// memory is a place in memory, and also a pointer to it.
type memory struct {
	location
	typ types.Type
	// from and to bound the array, in bytes from the root, once an index into it is not constant.
	from, to int
	// table is set for an element of an array of 16 words, which fits in registers.
	table bool
	// text is the place in Go, unless an index on the way was known only inside the loop.
	text    string
	unnamed bool
}

// access is a read or a write, kept to find dependences between iterations.
type access struct {
	memory
	write bool
}

func (slice) isValue()  {}
func (memory) isValue() {}

func (s slice) asMemory() memory { return memory{location: location{root: s.root}, text: s.text} }

// pointed returns what a pointer points to, given the pointer in Go.
func pointed(to *root, pointer *types.Pointer, text string) memory {
	return memory{location: location{root: to}, typ: pointer.Elem(), text: "(*" + text + ")"}
}

func (l location) uniform() bool { return !l.lane && l.words == nil && l.count == nil }

func sizeOf(typ types.Type) int { return int(ir.Sizes.Sizeof(typ)) }

func (m memory) part(index int) memory {
	if array, ok := m.typ.Underlying().(*types.Array); ok {
		m.offset += index * sizeOf(array.Elem())
		m.typ, m.text = array.Elem(), fmt.Sprintf("%s[%d]", m.text, index)
		return m
	}
	fields := m.typ.Underlying().(*types.Struct)
	offset, typ := ir.Field(fields, index)
	m.offset += offset
	m.typ, m.text = typ, m.text+"."+fields.Field(index).Name()
	return m
}

// indexed returns an element of an array, or of a slice if length is negative.
func (c *compiler) indexed(e ast.Node, m memory, elem types.Type, length int, index value) memory {
	size, limit, end := sizeOf(elem), fmt.Sprint(length), m.offset+length*sizeOf(elem)
	if length < 0 {
		limit, end = "len("+m.text+")", math.MaxInt
	}
	n, isInteger := index.(integer)
	if m.to == 0 && (!isInteger || !n.isConstant()) {
		m.from, m.to = m.offset, end
	}
	m.typ = elem
	if end, counts := c.ends[n.scalar]; counts && n.constant == 0 && !n.lane {
		c.require("%v <= %s", end, limit)
		m.unnamed = true
		return c.displaced(m, n, size)
	}
	if scalar := c.runTimeScalar(index); scalar != nil && length != 0 {
		last := c.Int(length - 1)
		if length < 0 {
			c.require("%s > 0", limit)
			last = c.Op(ir.AddInt, m.root.length, c.Int(-1))
		}
		m.unnamed = true
		return c.displaced(m, integer{scalar: c.Op(ir.MaxInt, c.Op(ir.MinInt, scalar, last), c.Int(0))}, size)
	}
	if isInteger && !n.lane {
		c.require("uint(%v) < uint(%s)", n, limit)
		m.text = fmt.Sprintf("%s[%v]", m.text, n)
		return c.displaced(m, n, size)
	}
	if size%4 != 0 || size == 0 || m.lane || m.count != nil || m.table {
		c.refuse(e, "an index that differs between lanes needs elements made of 32-bit words, not %v", elem)
	}
	var words *ir.Value
	switch index := index.(type) {
	case integer:
		c.requireRoom(e, index, limit, length)
		if size == 4 && m.words == nil {
			m.lane = true
			return c.displaced(m, index, size)
		}
		words = c.lanesOf(index)
	case *counter:
		if size != 4 || m.words != nil {
			c.refuse(e, "a counter can index only an array of 32-bit words")
		}
		c.requireRoom(e, index.start, limit, length)
		m.count = index
		return m
	default:
		words = c.asLanes(e, index).Value
		if length == 16 && size == 4 && m.words == nil {
			m.table, m.words = true, words
			return m
		}
		words = c.clamped(words, m, length)
	}
	if length < 0 {
		c.require("uint(%s-1) < %d", limit, math.MaxInt32/(size/4))
	}
	words = c.Op(ir.Mul, words, c.Words(uint32(size/4)))
	if m.words != nil {
		words = c.Op(ir.Add, m.words, words)
	}
	m.words = words
	return m
}

// runTimeScalar returns an index that is the same for all lanes but that the dispatcher cannot check, or else nil.
func (c *compiler) runTimeScalar(index value) *ir.Value {
	switch index := index.(type) {
	case integer:
		if !index.lane && index.scalar != nil && index.scalar.Varying {
			return c.scalarOf(index)
		}
	case widened:
		return c.runTimeScalar(index.lanes)
	case lanes:
		if index.Op == ir.Broadcast {
			return c.LoadInt(index.At, 4)
		}
	}
	return nil
}

// clamped keeps an index in range. Lanes past n, and those that a branch leaves out, may hold any.
func (c *compiler) clamped(index *ir.Value, m memory, length int) *ir.Value {
	if length < 0 {
		return c.Op(ir.MinU, index, c.Op(ir.Splat, c.Op(ir.AddInt, m.root.length, c.Int(-1))))
	}
	if index.Op == ir.And {
		if most, constant := index.Args[1].Word(); constant && int(most) < length {
			return index
		}
	}
	return c.Op(ir.MinU, index, c.Words(uint32(length-1)))
}

// requireRoom has the dispatcher check that whole vectors fit from the first element on.
func (c *compiler) requireRoom(e ast.Node, first integer, limit string, length int) {
	switch {
	case first.scalar != nil && first.scalar.Varying:
		c.refuse(e, "the offset from the loop's index must not change in an inner loop")
	case first.scalar != nil:
		c.require("%v >= 0 && n <= (%s-%v)&^%d", first, limit, first, c.Lanes-1)
	case first.constant < 0:
		c.refuse(e, "the index is negative in the first iteration")
	case length >= 0:
		c.require("n <= %d", (length-first.constant)&^(c.Lanes-1))
	case first.constant == 0:
		c.require("n <= %s&^%d", limit, c.Lanes-1)
	default:
		c.require("n <= (%s-%v)&^%d", limit, first, c.Lanes-1)
	}
}

// displaced moves m by n elements, apart from the loop's index.
func (c *compiler) displaced(m memory, n integer, size int) memory {
	m.offset += n.constant * size
	if n.scalar != nil {
		bytes := c.Op(ir.MulInt, n.scalar, c.Int(size))
		if m.scalar != nil {
			bytes = c.Op(ir.AddInt, m.scalar, bytes)
		}
		m.scalar = bytes
	}
	return m
}

func (c *compiler) address(l location) ir.Address {
	at := ir.Address{Base: l.root.base, Offset: l.offset}
	if l.scalar != nil {
		at.Base = c.Op(ir.AddInt, at.Base, l.scalar)
	}
	switch {
	case l.lane:
		return at.Indexed(c.offset, 1)
	case l.count != nil:
		return at.Indexed(l.count.variable, 4)
	}
	return at
}

// note refuses an access that could meet another iteration's write.
func (c *compiler) note(e ast.Node, m memory, write bool) {
	if m.to == 0 {
		m.from, m.to = m.offset, m.offset+sizeOf(m.typ)
	}
	for _, other := range c.accesses {
		overlap := other.root == m.root && other.from < m.to && m.from < other.to
		if overlap && (write || other.write) && other.location != m.location {
			c.refuse(e, "the loop writes this array and also uses it at another index, so its iterations cannot run at once")
		}
	}
	c.accesses = append(c.accesses, access{m, write})
}

func (c *compiler) load(e ast.Node, m memory) value {
	if parts, ok := c.partTypes(e, m.typ); ok {
		whole := make(compound, len(parts))
		for i := range whole {
			whole[i] = c.load(e, m.part(i))
		}
		return whole
	}
	c.note(e, m, false)
	kind := kindOf(m.typ)
	switch {
	case m.count != nil:
		c.refuse(e, "an element at a counter can be written but not read")
	case kind == types.Float32 || kind == types.Int32 || kind == types.Uint32:
		return lanes{Value: c.loadWords(m)}
	case !m.uniform() || m.unnamed:
		c.refuse(e, "only float32, int32 and uint32 can be read at an index that varies, not %v", m.typ)
	}
	switch typ := m.typ.Underlying().(type) {
	case *types.Pointer:
		c.require("%s != nil", m.text)
		return pointed(c.rootAt(m, false), typ, m.text)
	case *types.Slice:
		return slice{c.rootAt(m, true), typ.Elem(), m.text}
	case *types.Basic:
		if c.loaded[m.location] == nil {
			c.loaded[m.location] = c.LoadInt(c.address(m.location), sizeOf(typ))
		}
		return c.fromScalar(e, c.loaded[m.location], m.typ, m.text)
	}
	c.refuseType(e, m.typ)
	return nil
}

// rootAt returns the root of a pointer or a slice that lies in memory.
func (c *compiler) rootAt(m memory, hasLength bool) *root {
	if c.roots[m.text] == nil {
		at := c.address(m.location)
		c.roots[m.text] = &root{base: c.LoadInt(at, 8)}
		if hasLength {
			c.roots[m.text].length = c.LoadInt(at.Plus(8), 8)
		}
	}
	return c.roots[m.text]
}

func (c *compiler) loadWords(m memory) *ir.Value {
	if c.loaded[m.location] == nil {
		op, args := ir.Broadcast, []*ir.Value(nil)
		switch {
		case m.lane:
			op = ir.Load
		case m.table:
			op, args = ir.Lookup, []*ir.Value{m.words}
		case m.words != nil:
			op, args = ir.Gather, []*ir.Value{m.words}
		}
		c.loaded[m.location] = c.Read(op, c.address(m.location), args...)
	}
	return c.loaded[m.location]
}

func (c *compiler) store(e ast.Node, m memory, v value) {
	if !m.lane && m.count == nil || m.unnamed {
		c.refuse(e, "a kernel can write only to 32-bit elements at the loop's index or at a counter")
	}
	if kind := kindOf(m.typ); kind != types.Float32 && kind != types.Int32 && kind != types.Uint32 {
		c.refuse(e, "only float32, int32 and uint32 can be written, not %v", m.typ)
	}
	c.note(e, m, true)
	words, mask := c.asLanes(e, v).Value, c.running()
	// Two arguments may be the same array, so the other roots' lanes are read again.
	maps.DeleteFunc(c.loaded, func(l location, _ *ir.Value) bool { return l.lane && (l.root != m.root || l == m.location) })
	if m.count != nil {
		c.appendAt(e, m, words)
		return
	}
	c.StoreIf(c.address(m.location), words, mask)
	if mask.Op == ir.Bool {
		c.loaded[m.location] = words
	}
}
