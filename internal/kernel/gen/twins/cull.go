package twins

import (
	"math"

	"example.com/termrast/internal/kernel/gen/ir"
)

// anyVisible walks the rectangle in upright strips, four rows at a time, of which the last may repeat
// others. Lanes past its width compare with NaN.
func anyVisible(f *builder) {
	strip, left, height := f.Var(f.Arg("depth")), f.Var(f.Arg("width")), f.Arg("height")
	stride, limit := f.Op(ir.MulInt, f.Arg("stride"), f.Int(4)), f.Op(ir.Splat, f.Arg("limit"))
	lastRow, width, done := f.Op(ir.SubInt, f.Op(ir.MulInt, height, stride), stride), max(f.Lanes, f.block), f.NewLabel("done")
	var below [3]*ir.Value
	for k := range below {
		below[k] = f.Op(ir.MinInt, f.Op(ir.MulInt, stride, f.Int(k+1)), lastRow)
	}
	f.Result(0, f.Int(1))

	nextStrip := f.Loop("strip")
	var limits []*ir.Value
	for _, offset := range f.pieces() {
		inside := f.Op(ir.Less, f.Iota(offset/4), f.Op(ir.Splat, left))
		limits = append(limits, f.Op(ir.Select, inside, limit, f.Floats(float32(math.NaN()))))
	}
	next, last := f.Var(strip), f.Op(ir.AddInt, strip, f.Op(ir.SubInt, lastRow, below[2]))
	end := f.Op(ir.AddInt, strip, lastRow)
	nextRows, visible := f.Loop("rows"), f.Bool(false)
	row := f.Op(ir.MinInt, next, last)
	for i, offset := range f.pieces() {
		farthest := f.load(at(row).Plus(offset))
		for _, down := range below {
			farthest = f.Op(ir.MinNumber, farthest, f.load(at(row).Indexed(down, 1).Plus(offset)))
		}
		visible = f.Op(ir.MaskOr, visible, f.Op(ir.LessEqualF, farthest, limits[i]))
	}
	f.Jump(ir.JumpIfAny, done, visible)
	f.Set(next, f.scaled(next, stride, 4))
	f.Jump(ir.JumpIfNotLess, nextRows, end, next)
	f.Advance(strip, 4*width)
	f.Advance(left, -width)
	f.Jump(ir.JumpIfNotLess, nextStrip, left, f.Int(1))
	f.Result(0, f.Int(0))
	f.Place(done)
}

// listRays takes a vector of a row's samples at a time, and at least one from each row.
func listRays(f *builder) {
	rays, band, count := f.Arg("rays"), f.fields("Band", at(f.Arg("band"))), f.Var(f.Int(0))
	number := func(name string) *ir.Value { return f.LoadInt(band(name), 4) }
	y, from, to, most := f.Var(number("Top")), f.Var(number("From")), f.Var(number("To")), f.Int(f.number("MaxRays")+1)
	depth, depthX, depthY := f.broadcast(band("Depth")), f.broadcast(band("DepthX")), f.broadcast(band("DepthY"))
	nextRow, done := f.Loop("row"), f.NewLabel("done")
	column := func(place *ir.Value) *ir.Value {
		return f.Op(ir.MinInt, f.Op(ir.MaxInt, f.Op(ir.SarInt, place, f.Int(f.number("BandBits"))), number("Left")), number("Right"))
	}
	x, end, row := f.Var(column(from)), column(to), f.Op(ir.Splat, y)
	depths := f.scaled(f.Arg("layer"), f.Op(ir.MulInt, y, number("Stride")), 4)
	plane, ends := f.Op(ir.AddF, depth, f.Op(ir.MulF, f.Op(ir.ToFloat, row), depthY)), f.Op(ir.Splat, end)

	again := f.Loop("samples")
	columns, held := f.Op(ir.Add, f.Op(ir.Splat, x), f.Iota(0)), f.load(f.fields("Layer", at(depths).Indexed(x, 4))("Depth"))
	nearer := f.Op(ir.LessEqualF, held, f.Op(ir.AddF, plane, f.Op(ir.MulF, f.Op(ir.ToFloat, columns), depthX)))
	open, ray := f.Op(ir.MaskAnd, f.Op(ir.Less, columns, ends), nearer), f.fields("Rays", at(rays).Indexed(count, 4))
	f.Store(ray("Column"), f.Op(ir.Compress, open, columns))
	f.Store(ray("Row"), row)
	f.Store(ray("Depth"), f.Op(ir.Compress, open, held))
	f.accumulate(ir.AddInt, count, f.Op(ir.CountLanes, open))
	f.Jump(ir.JumpIfNotLess, done, count, most)
	f.Advance(x, f.Lanes)
	f.Jump(ir.JumpIfLess, again, x, end)

	f.accumulate(ir.AddInt, from, number("Slant"))
	f.accumulate(ir.AddInt, to, number("Slant"))
	f.Advance(y, 1)
	f.Jump(ir.JumpIfLess, nextRow, y, number("Bottom"))
	f.Place(done)
	f.Result(0, f.Op(ir.MinInt, count, most))
}

// prefetch touches each cache line of a slice. A short one takes several a turn, and so some beyond, which makes
// the number of turns nearly always the same and lets their branch be predicted. A long one is slower that way.
func prefetch(f *builder) {
	const longest = 32 * 16 // words in a short slice
	line, length := f.Var(f.Arg("words")), f.Len("words")
	end, long, done := f.scaled(line, length, 4), f.NewLabel("long"), f.NewLabel("done")
	loop := func(lines int) {
		again := f.Loop("lines")
		for k := range lines {
			f.Emit(ir.Value{Op: ir.Prefetch, At: at(line).Plus(64 * k)})
		}
		f.Advance(line, 64*lines)
		f.Jump(ir.JumpIfNotLess, again, end, line)
	}
	f.Jump(ir.JumpIfNotLess, long, length, f.Int(longest))
	loop(4)
	f.Jump(ir.Jump, done)
	f.Place(long)
	loop(1)
	f.Place(done)
}
