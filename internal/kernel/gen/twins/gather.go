package twins

import "example.com/termrast/internal/kernel/gen/ir"

// eachGather loops over n items, a vector at a time. The last vector overlaps the one before, so that it needs no mask.
func eachGather(f *builder, n *ir.Value, body func(first *ir.Value)) {
	i, last := f.Var(f.Int(0)), f.Op(ir.AddInt, n, f.Int(-f.Lanes))
	again := f.Loop("vector")
	body(f.Op(ir.MinInt, i, last))
	f.Advance(i, f.Lanes)
	f.Jump(ir.JumpIfLess, again, i, n)
}

// loadVectors returns X, Y and Z of the vectors that every step'th index names.
func (f *builder) loadVectors(vectors *ir.Value, indices ir.Address, step int) []*ir.Value {
	var rows [4]*ir.Value
	for k := range rows {
		var quads []ir.Address
		for lane := k; lane < f.Lanes; lane += 4 {
			quads = append(quads, at(vectors).Indexed(f.Op(ir.MulInt, f.LoadInt(indices.Plus(4*step*lane), 4), f.Int(3)), 4))
		}
		rows[k] = f.LoadParts(16, quads...)
	}
	columns := f.transpose(rows)
	return columns[:3]
}

func gatherUnchecked(f *builder) {
	vectors, indices, outs := f.Arg("vectors"), f.Arg("indices"), []*ir.Value{f.Arg("xs"), f.Arg("ys"), f.Arg("zs")}
	var origin [3]*ir.Value
	for axis := range origin {
		origin[axis] = f.broadcast(at(f.Arg("origin")).Plus(4 * axis))
	}
	eachGather(f, f.Len("indices"), func(first *ir.Value) {
		for axis, v := range f.loadVectors(vectors, at(indices).Indexed(first, 4), 1) {
			f.Store(at(outs[axis]).Indexed(first, 4), f.Op(ir.SubF, v, origin[axis]))
		}
	})
}

func gatherCornersUnchecked(f *builder) {
	out, vectors, indices, column := f.Arg("out"), f.Arg("vectors"), f.Arg("indices"), f.size("Columns")/3
	eachGather(f, f.Arg("n"), func(first *ir.Value) {
		own := at(f.scaled(indices, first, 12))
		for line := 0; line < 12*f.Lanes; line += 64 { // the next call most likely takes the triangles that follow
			f.Emit(ir.Value{Op: ir.Prefetch, At: own.Plus(12*f.number("MaxGathered") + line)})
		}
		for corner := range 3 {
			for axis, v := range f.loadVectors(vectors, own.Plus(4*corner), 3) {
				f.Store(at(out).Indexed(first, 4).Plus((3*corner+axis)*column), v)
			}
		}
	})
}
