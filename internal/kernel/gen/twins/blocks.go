package twins

import "example.com/termrast/internal/kernel/gen/ir"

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

// eachBlock loops over the kernel's list. It gives body the block's BlockRef, its colours, and its offset in a batch's Words.
func eachBlock(f *builder, body func(ref, colors ir.Address, offset *ir.Value)) {
	list, colors, stride := f.Var(f.Arg("list")), f.Arg("colors"), f.Arg("stride")
	offset, end := f.Var(f.Int(0)), f.scaled(f.Arg("list"), f.Len("list"), f.size("BlockRef"))
	again, ref := f.Loop("block"), at(list)
	x, y := f.LoadInt(f.fields("BlockRef", ref)("X"), 1), f.LoadInt(f.fields("BlockRef", ref)("Y"), 1)
	body(ref, at(colors).Indexed(f.Op(ir.AddInt, f.Op(ir.MulInt, y, stride), x), 4), offset)
	f.Advance(offset, 4*f.block)
	f.Advance(list, f.size("BlockRef"))
	f.Jump(ir.JumpIfLess, again, list, end)
}

func (f *builder) copyBlock(to, from ir.Address) {
	for _, offset := range f.pieces() {
		f.Store(to.Plus(offset), f.load(from.Plus(offset)))
	}
}

func loadBlocks(f *builder) {
	layer, batch := f.Arg("layer"), f.fields("Blocks", at(f.Arg("b")))
	ids := f.LoadInt(batch("ID"), 8)
	eachBlock(f, func(ref, colors ir.Address, offset *ir.Value) {
		index := f.LoadInt(f.fields("BlockRef", ref)("Index"), 2)
		f.copyBlock(at(ids).Indexed(offset, 1), f.fields("Layer", at(layer).Indexed(index, 4))("ID"))
		f.copyBlock(batch("Color").Indexed(offset, 1), colors)
	})
}

// rowsAhead is how far down the picture is prefetched, since a CPU does not follow such short rows. It is one batch, in a tile that is covered.
const rowsAhead = 4

func storeBlocks(f *builder) {
	batch, ahead := f.fields("Blocks", at(f.Arg("b"))), f.scaled(f.Arg("colors"), f.Arg("stride"), 4*rowsAhead)
	eachBlock(f, func(_, colors ir.Address, offset *ir.Value) {
		f.copyBlock(colors, batch("Color").Indexed(offset, 1))
		f.Emit(ir.Value{Op: ir.Prefetch, At: at(ahead).Indexed(colors.Index, 4)})
	})
}

// copyRows ends each row with a vector that overlaps the one before, so that it needs no mask.
func copyRows(f *builder) {
	to, from, rows := f.Var(f.Arg("to")), f.Var(f.Arg("from")), f.Var(f.Arg("height"))
	toStride, fromStride := f.Op(ir.MulInt, f.Arg("toStride"), f.Int(4)), f.Op(ir.MulInt, f.Arg("fromStride"), f.Int(4))
	step := 4 * f.number("Widest")
	last := f.Op(ir.AddInt, f.Op(ir.MulInt, f.Arg("width"), f.Int(4)), f.Int(-step))
	ahead := f.Var(f.scaled(to, toStride, rowsAhead))
	copyAt := func(x *ir.Value) {
		f.Emit(ir.Value{Op: ir.Prefetch, At: at(ahead).Indexed(x, 1)})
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
	f.accumulate(ir.AddInt, ahead, toStride)
	f.accumulate(ir.AddInt, from, fromStride)
	f.Advance(rows, -1)
	f.Jump(ir.JumpIfNotLess, nextRow, rows, f.Int(1))
}
