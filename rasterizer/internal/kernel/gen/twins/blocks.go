package twins

import "example.com/termrast/rasterizer/internal/kernel/gen/ir"

// coveredBlocks writes each block's BlockRef, and moves on only if the block is covered.
func coveredBlocks(f *builder) {
	out, width, rows := f.Arg("out"), f.Arg("width"), f.Var(f.Arg("height"))
	ids, ref, count := f.Var(f.Arg("layer")), f.Var(f.Int(0)), f.Var(f.Int(0))
	nextRow := f.Loop("row")
	end := f.scaled(ids, width, 4)
	nextBlock, bits := f.Loop("block"), f.Words(0)
	for _, offset := range f.pieces() {
		bits = f.Op(ir.Or, bits, f.load(f.fields("Layer", at(ids))("ID").Plus(offset)))
	}
	f.StoreInt(at(out).Indexed(count, 4), ref)
	f.accumulate(ir.AddInt, count, f.Op(ir.Any, bits))
	f.Advance(ids, 4*f.block)
	f.Advance(ref, f.block<<(8*f.offset("BlockRef", "Index"))|f.block<<(8*f.offset("BlockRef", "X")))
	f.Jump(ir.JumpIfLess, nextBlock, ids, end)
	f.Set(ref, f.Op(ir.AddInt, f.Op(ir.SubInt, ref, width), f.Int(1<<(8*f.offset("BlockRef", "Y")))))
	f.Advance(rows, -1)
	f.Jump(ir.JumpIfNotLess, nextRow, rows, f.Int(1))
	f.Result(0, count)
}

// eachBlock loops over the kernel's list. It gives body the block's BlockRef, its colours, and its places in the batch.
func eachBlock(f *builder, body func(ref, colors ir.Address, batch fields)) {
	b, list, n, colors, stride := f.Arg("b"), f.Arg("list"), f.Len("list"), f.Arg("colors"), f.Arg("stride")
	i, samples := f.Var(f.Int(0)), f.Var(b)
	again, ref := f.Loop("block"), at(list).Indexed(i, 4)
	x, y := f.LoadInt(f.fields("BlockRef", ref)("X"), 1), f.LoadInt(f.fields("BlockRef", ref)("Y"), 1)
	body(ref, at(colors).Indexed(f.Op(ir.AddInt, f.Op(ir.MulInt, y, stride), x), 4), f.fields("Blocks", at(samples)))
	f.Advance(samples, 4*f.block)
	f.Advance(i, 1)
	f.Jump(ir.JumpIfLess, again, i, n)
}

func (f *builder) copyBlock(to, from ir.Address) {
	for _, offset := range f.pieces() {
		f.Store(to.Plus(offset), f.load(from.Plus(offset)))
	}
}

// rowsAhead is how far below a block loadBlocks prefetches: at least one batch, in a tile that is covered.
const rowsAhead = 4

func loadBlocks(f *builder) {
	layer, ahead := f.Arg("layer"), f.scaled(f.Arg("colors"), f.Arg("stride"), 4*rowsAhead)
	eachBlock(f, func(ref, colors ir.Address, batch fields) {
		index := f.LoadInt(f.fields("BlockRef", ref)("Index"), 2)
		f.copyBlock(batch("ID"), f.fields("Layer", at(layer).Indexed(index, 4))("ID"))
		f.copyBlock(batch("Color"), colors)
		f.Emit(ir.Value{Op: ir.Prefetch, At: at(ahead).Indexed(colors.Index, 4)})
	})
	b, list, end := f.Var(f.Arg("b")), f.Var(f.Arg("list")), f.scaled(f.Arg("list"), f.Len("list"), 4)
	again := f.Loop("places")
	refs := f.load(at(list))
	for _, axis := range []string{"X", "Y"} {
		place := f.Op(ir.And, f.Op(ir.Shr, refs, f.Words(uint32(8*f.offset("BlockRef", axis)))), f.Words(255))
		f.Store(f.fields("Blocks", at(b))(axis), f.Op(ir.ToFloat, place))
	}
	f.Advance(b, 4*f.Lanes)
	f.Advance(list, 4*f.Lanes)
	f.Jump(ir.JumpIfLess, again, list, end)
}

func storeBlocks(f *builder) {
	eachBlock(f, func(_, colors ir.Address, batch fields) { f.copyBlock(colors, batch("Color")) })
}

// copyRows ends each row with a vector that overlaps the one before, so that it needs no mask.
func copyRows(f *builder) {
	to, from, rows := f.Var(f.Arg("to")), f.Var(f.Arg("from")), f.Var(f.Arg("height"))
	toStride, fromStride := f.Op(ir.MulInt, f.Arg("toStride"), f.Int(4)), f.Op(ir.MulInt, f.Arg("fromStride"), f.Int(4))
	step := 4 * f.number("Widest")
	last := f.Op(ir.AddInt, f.Op(ir.MulInt, f.Arg("width"), f.Int(4)), f.Int(-step))
	copyAt := func(x *ir.Value) {
		for offset := 0; offset < step; offset += 4 * f.Lanes {
			f.Store(at(to).Indexed(x, 1).Plus(offset), f.load(at(from).Indexed(x, 1).Plus(offset)))
		}
	}
	nextRow := f.Loop("row")
	x := f.Var(f.Int(0))
	again := f.Loop("vectors")
	copyAt(x)
	f.Advance(x, step)
	f.Jump(ir.JumpIfLess, again, x, last)
	copyAt(last)
	f.accumulate(ir.AddInt, to, toStride)
	f.accumulate(ir.AddInt, from, fromStride)
	f.Advance(rows, -1)
	f.Jump(ir.JumpIfNotLess, nextRow, rows, f.Int(1))
}
