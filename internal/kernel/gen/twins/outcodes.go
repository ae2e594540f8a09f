package twins

// cullByOutcodes holds the outcodes as bytes in a table, as cullSmall does its cells. It takes four vectors of triangles at a
// time, and transposes them into a vector of bytes for each corner. Its prefetches are spread among that work, so that they do not wait.

import "example.com/termrast/internal/kernel/gen/ir"

func cullByOutcodes(f *builder) {
	f.eachTableSize(func(size int) {
		words, count, next := f.Arg("words"), f.Arg("count"), f.Arg("next")
		indices, step, done := f.scaled(words, count, 12), 4*f.Lanes, f.NewLabel("done")
		end, line := f.scaled(next, f.Len("next"), 4), 0
		// prefetch takes the lines of the next cluster up to an offset. Past the first twelve, they stop at its end.
		prefetch := func(upTo int) {
			for ; line < upTo; line += 64 {
				to := at(next).Plus(line)
				if line >= 12*64 {
					to = at(f.Op(ir.MinInt, f.Op(ir.AddInt, next, f.Int(line)), end))
				}
				f.Emit(ir.Value{Op: ir.Prefetch, At: to})
			}
		}
		codes := f.outcodes()
		lookUp := f.byteTable(size, func(first int) *ir.Value {
			prefetch(10 * (first + step))
			return codes(first)
		})
		triangles, dropped := f.Op(ir.SubInt, f.Len("words"), f.Op(ir.MulInt, count, f.Int(3))), [2]*ir.Value{f.Var(f.Int(0)), f.Var(f.Int(0))}
		for first := 0; first < f.number("MaxTriangles"); first += step {
			prefetch(10*size + 8*(first+step))
			var rows [4]*ir.Value
			for k := range rows {
				rows[k] = f.Op(ir.ShuffleBytes, f.load(at(indices).Plus(4*(first+k*f.Lanes))), f.Words(0x0c080400, 0x0d090501, 0x0e0a0602, 0x0f0b0703))
			}
			corners := f.transpose(rows)
			shared := f.inOrder(f.Op(ir.And, f.Op(ir.And, lookUp(corners[0]), lookUp(corners[1])), lookUp(corners[2])))
			bits := f.Op(ir.ByteSigns, f.Op(ir.Add, shared, f.Words(0x7f7f7f7f)))
			if first%64 > 0 {
				bits = f.Op(ir.MulInt, bits, f.Int(1<<(first%64)))
			}
			f.accumulate(ir.AddInt, dropped[first/64], bits)
			f.Jump(ir.JumpIfLess, done, triangles, f.Int(first+step+1))
		}
		f.Place(done)
		f.Result(0, dropped[0])
		f.Result(1, dropped[1])
	})
}

// outcodes returns a function that gives four vectors of vertices' outcodes as bytes, in the order that cells does.
func (f *builder) outcodes() func(first int) *ir.Value {
	xs, count, row := f.Arg("words"), f.Arg("count"), 4*f.number("MaxCandidates")
	columns := [3]*ir.Value{xs, f.scaled(xs, count, 4), f.scaled(xs, count, 8)}
	var planes [2][4]*ir.Value
	for i := range 8 {
		planes[i/4][i%4] = f.broadcast(f.fields("Candidates", at(f.Arg("c")).Indexed(f.Arg("cluster"), 4))("Planes").Plus(i * row))
	}
	one := func(first int) (sides [2]*ir.Value) {
		var place [3]*ir.Value
		for axis, column := range columns {
			place[axis] = f.load(at(column).Plus(4 * first))
		}
		for k, plane := range planes { // as Linear.At rounds
			term := func(axis int) *ir.Value { return f.Op(ir.MulF, place[axis], plane[axis]) }
			sides[k] = f.Op(ir.ToInt, f.Op(ir.AddF, f.Op(ir.AddF, term(0), term(1)), f.Op(ir.AddF, term(2), plane[3])))
		}
		return sides
	}
	both := func(narrow ir.Op, a, b [2]*ir.Value) [2]*ir.Value {
		return [2]*ir.Value{f.Op(narrow, a[0], b[0]), f.Op(narrow, a[1], b[1])}
	}
	two := func(first int) [2]*ir.Value { return both(ir.NarrowWords, one(first), one(first+f.Lanes)) }
	return func(first int) *ir.Value {
		sides := both(ir.Narrow, two(first), two(first+2*f.Lanes))
		code := func(k int) *ir.Value {
			return f.Op(ir.ShuffleBytes, f.Words(0x020001<<(2*k)), f.Op(ir.MinBytes, sides[k], f.Words(0x02020202)))
		}
		return f.Op(ir.Or, code(0), code(1))
	}
}
