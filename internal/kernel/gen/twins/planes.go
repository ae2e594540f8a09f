package twins

// A triangle's Planes lie together, and kernels want an attribute of many triangles or samples in one
// vector. These two convert with plain loads and transposes, which are faster than gathers on most CPUs.

import (
	"slices"

	"example.com/termrast/internal/kernel/gen/ir"
)

// packPlanes takes four triangles at a time.
func packPlanes(f *builder) {
	records, columns, left := f.Var(f.Arg("records")), f.Var(f.Arg("columns")), f.Var(f.Arg("n"))
	attribute, again := f.size("Attribute"), f.Loop("triangles")
	for row := range 3 {
		for _, offset := range f.pieces() {
			var v [4]*ir.Value
			for k := range v {
				var quads []ir.Address
				for lane := offset / 4; lane < offset/4+f.Lanes; lane += 4 {
					quads = append(quads, at(columns).Plus((lane+k)*attribute+row*attribute/3))
				}
				v[k] = f.LoadParts(16, quads...)
			}
			for k, planes := range f.transpose(v) {
				f.Store(at(records).Plus(k*f.size("Planes")+4*f.block*row+offset), planes)
			}
		}
	}
	f.Advance(columns, 16)
	f.Advance(records, 4*f.size("Planes"))
	f.Advance(left, -4)
	f.Jump(ir.JumpIfNotLess, again, left, f.Int(1))
}

// interpolator is the state of a loop over blocks, two at a time where a vector holds that many.
type interpolator struct {
	*builder
	records *ir.Value
	// rows is where the first plane's values go.
	rows ir.Address
	// ids, x and y lie in the batch, for each block in hand.
	ids, x, y []ir.Address
	// planes is 4 or 7.
	planes int
}

// A shortcut that often fails costs more in mispredicted branches than it saves. This is the number
// of triangles in a window below which blocks nearly always show at most two.
const few = 48

// interpolate has several ways, which all round alike, so that a sample does not depend on the other triangles in its window.
func interpolate(f *builder) {
	many, done := f.NewLabel("many"), f.NewLabel("done")
	f.Jump(ir.JumpIfNotLess, many, f.Arg("planes"), f.Int(5))
	for _, planes := range []int{4, 7} {
		small, shortcut := f.NewLabel("small"), (*interpolator).twoTrianglesByQuads
		if f.Lanes > f.block {
			shortcut = (*interpolator).twoTriangles
			inRegisters(f, planes, done)
		}
		f.Jump(ir.JumpIfNotLess, small, f.Len("records"), f.Int(few))
		eachVector(f, planes, func(p *interpolator) {
			mixed, done := p.NewLabel("mixed"), p.NewLabel("done")
			shortcut(p, mixed)
			p.Jump(ir.Jump, done)
			p.Place(mixed)
			p.general()
			p.Place(done)
		})
		f.Jump(ir.Jump, done)
		f.Place(small)
		eachVector(f, planes, (*interpolator).general)
		if planes == 4 {
			f.Jump(ir.Jump, done)
			f.Place(many)
		}
	}
	f.Place(done)
}

// constantPlane is the one that has no slopes.
const constantPlane = 6

// inRegisters is for so few triangles that one vector holds a term of them all. If they are that few, it ends at done.
func inRegisters(f *builder, planes int, done string) {
	more := f.NewLabel("more")
	f.Jump(ir.JumpIfNotLess, more, f.Len("records"), f.Int(f.Lanes+2))
	f.Jump(ir.JumpIfEqual, more, f.Arg("columns"), f.Int(0))
	terms := make([][3]*ir.Value, planes)
	for i := range 3 * planes {
		terms[i/3][i%3] = f.load(at(f.Arg("columns")).Plus(i * f.size("Attribute") / 3))
	}
	eachVector(f, planes, func(p *interpolator) {
		// An ID is 96 times one more than the triangle's lane. Modulo 16, multiplying by 11 divides by 3.
		lane := p.Op(ir.Sub, p.Op(ir.Mul, p.Op(ir.Shr, p.load(p.ids[0]), p.Words(5)), p.Words(11)), p.Words(1))
		x, y := p.Op(ir.AddF, p.LoadParts(4, p.x...), p.columns(0)), p.LoadParts(4, p.y...)
		for k, term := range terms {
			value := p.Op(ir.Permute, lane, term[0])
			if k != constantPlane {
				value = p.Op(ir.MulAdd, x, p.Op(ir.Permute, lane, term[1]), p.Op(ir.MulAdd, y, p.Op(ir.Permute, lane, term[2]), value))
			}
			p.Store(p.row(k), value)
		}
	})
	f.Jump(ir.Jump, done)
	f.Place(more)
}

func eachVector(f *builder, planes int, body func(*interpolator)) {
	out, blocks, n := f.Arg("out"), f.Arg("blocks"), f.Arg("n")
	p := &interpolator{builder: f, records: f.Arg("records"), planes: planes}
	i, last := f.Var(f.Int(0)), f.Op(ir.AddInt, n, f.Int(-1))
	ids := f.LoadInt(f.fields("Blocks", at(blocks))("ID"), 8)
	again := f.Loop("block")
	p.rows = at(f.scaled(out, i, 4*f.block))
	inHand := []*ir.Value{i}
	if f.Lanes > f.block {
		// A last block on its own is taken twice, since the IDs after it are stale.
		inHand = append(inHand, f.Op(ir.MinInt, f.Op(ir.AddInt, i, f.Int(1)), last))
	}
	for _, block := range inHand {
		place := f.fields("Blocks", at(blocks).Indexed(block, 4))
		p.ids = append(p.ids, at(f.scaled(ids, block, 4*f.block)))
		p.x, p.y = append(p.x, place("X")), append(p.y, place("Y"))
	}
	body(p)
	f.Advance(i, len(inHand))
	f.Jump(ir.JumpIfLess, again, i, n)
}

// record returns the Planes of a sample, counted from the first in hand.
func (p *interpolator) record(sample int) ir.Address {
	return at(p.records).Indexed(p.LoadInt(p.ids[sample/p.block].Plus(4*(sample%p.block)), 4), 1)
}

// term loads one of the three rows of some records.
func (p *interpolator) term(records []ir.Address, row int) *ir.Value {
	var parts []ir.Address
	for _, record := range records {
		parts = append(parts, record.Plus(4*p.block*row))
	}
	return p.LoadParts(4*p.block, parts...)
}

// general evaluates all planes of each sample side by side, and transposes the results.
func (p *interpolator) general() {
	var x, y []*ir.Value
	for block := range p.ids {
		x, y = append(x, p.broadcast(p.x[block])), append(y, p.broadcast(p.y[block]))
	}
	// evaluate returns planes of the records, which are those of a sample and the fourth after it if there are two.
	evaluate := func(sample int, records ...ir.Address) *ir.Value {
		block, columns := sample/p.block, make([]float32, p.Lanes)
		for lane := range columns {
			columns[lane] = float32(sample%p.block + lane/p.block*4)
		}
		sum := p.Op(ir.MulAdd, y[block], p.term(records, 2), p.term(records, 0))
		return p.Op(ir.MulAdd, p.Op(ir.AddF, x[block], p.Floats(columns...)), p.term(records, 1), sum)
	}
	for _, offset := range p.pieces() {
		var halves [2][4]*ir.Value
		for k := range 4 {
			// Together a and b hold eight planes of every fourth sample.
			var a, b *ir.Value
			switch sample := offset/4 + k; {
			case p.Lanes < p.block:
				record := p.record(sample)
				a, b = evaluate(sample, record), evaluate(sample, record.Plus(16))
			case p.Lanes == p.block:
				a, b = evaluate(sample, p.record(sample)), evaluate(sample+4, p.record(sample+4))
			default:
				a = evaluate(sample, p.record(sample), p.record(sample+4))
				b = evaluate(sample+8, p.record(sample+8), p.record(sample+12))
			}
			halves[0][k], halves[1][k] = p.Op(ir.Even, a, b), p.Op(ir.Odd, a, b)
		}
		for k := range p.planes {
			p.Store(p.row(k).Plus(offset), p.transpose(halves[k/4])[k%4])
		}
	}
}

// row returns where a plane's values go.
func (p *interpolator) row(k int) ir.Address { return p.rows.Plus(k * p.size("Row")) }

// columns returns the places of a vector's samples in their blocks.
func (p *interpolator) columns(first int) *ir.Value {
	columns := make([]float32, p.Lanes)
	for lane := range columns {
		columns[lane] = float32((first + lane) % p.block)
	}
	return p.Floats(columns...)
}

// twoTrianglesByQuads is twoTriangles with shuffles that stay within a quad.
func (p *interpolator) twoTrianglesByQuads(mixed string) {
	first, last := p.broadcast(p.ids[0]), p.broadcast(p.ids[0].Plus(4*(p.block-1)))
	known, picks := p.Bool(true), []*ir.Value(nil)
	for _, offset := range p.pieces() {
		ids := p.load(p.ids[0].Plus(offset))
		asLast := p.Op(ir.Equal, ids, last)
		known = p.Op(ir.MaskAnd, known, p.Op(ir.MaskOr, asLast, p.Op(ir.Equal, ids, first)))
		picks = append(picks, p.Op(ir.Select, asLast, p.Words(0x07060504), p.Words(0x03020100)))
	}
	p.Jump(ir.JumpIfAny, mixed, p.Op(ir.MaskNot, known))

	records, x, y := [2]ir.Address{p.record(0), p.record(p.block - 1)}, p.broadcast(p.x[0]), p.broadcast(p.y[0])
	var starts, slopes [2]*ir.Value
	for k := range p.planes {
		if k%4 == 0 {
			for i, record := range records {
				term := func(row int) *ir.Value { return p.LoadParts(16, record.Plus(4*(p.block*row+k))) }
				starts[i], slopes[i] = p.Op(ir.MulAdd, y, term(2), term(0)), term(1)
			}
		}
		for piece, offset := range p.pieces() {
			// Zipped, a quad holds two planes of both records.
			pick := func(of [2]*ir.Value) *ir.Value {
				zipped := p.Sized([]ir.Op{ir.ZipLow, ir.ZipHigh}[k%4/2], 4, of[0], of[1])
				return p.Op(ir.ShuffleBytes, zipped, p.Op(ir.Add, picks[piece], p.Words(0x08080808*uint32(k%2))))
			}
			value := pick(starts)
			if k != constantPlane {
				value = p.Op(ir.MulAdd, p.Op(ir.AddF, x, p.columns(offset/4)), pick(slopes), value)
			}
			p.Store(p.row(k).Plus(offset), value)
		}
	}
}

// twoTriangles reads only the records of each block's first and last samples. If a block shows a third, it jumps to mixed.
func (p *interpolator) twoTriangles(mixed string) {
	// perBlock returns a vector that has one word in the first block and another in the second.
	perBlock := func(first, second int) *ir.Value {
		return p.Words(slices.Concat(slices.Repeat([]uint32{uint32(first)}, p.block), slices.Repeat([]uint32{uint32(second)}, p.block))...)
	}
	ids := p.load(p.ids[0])
	asLast := p.Op(ir.Equal, ids, p.Op(ir.Permute, perBlock(p.block-1, p.Lanes-1), ids))
	asFirst := p.Op(ir.Equal, ids, p.Op(ir.Permute, perBlock(0, p.block), ids))
	p.Jump(ir.JumpIfAny, mixed, p.Op(ir.MaskNot, p.Op(ir.MaskOr, asFirst, asLast)))

	var starts, slopes [2]*ir.Value
	for block := range p.ids {
		records := []ir.Address{p.record(block * p.block), p.record((block+1)*p.block - 1)}
		slopes[block] = p.term(records, 1)
		starts[block] = p.Op(ir.MulAdd, p.broadcast(p.y[block]), p.term(records, 2), p.term(records, 0))
	}
	// The even quads of the two blocks hold planes 0 to 3 of the four records, and the odd ones the rest.
	quad, x := p.Op(ir.Select, asLast, perBlock(4, 12), perBlock(0, 8)), p.Op(ir.AddF, p.LoadParts(4, p.x...), p.columns(0))
	for k := range p.planes {
		half, index := []ir.Op{ir.Even, ir.Odd}[k/4], p.Op(ir.Add, quad, p.Words(uint32(k%4)))
		pick := func(of [2]*ir.Value) *ir.Value { return p.Op(ir.Permute, index, p.Op(half, of[0], of[1])) }
		value := pick(starts)
		if k != constantPlane {
			value = p.Op(ir.MulAdd, x, pick(slopes), value)
		}
		p.Store(p.row(k), value)
	}
}
