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

// cellTables returns a function that gives, for bytes that index vertices, the bytes of their columns and of their rows.
func cellTables(f *builder, cells ir.Address) func(indices *ir.Value) [2]*ir.Value {
	var axes [2][]*ir.Value
	for first := 0; first < f.number("MaxShared"); first += 4 * f.Lanes {
		vector := func(k int) *ir.Value { return f.load(cells.Plus(4 * (first + k*f.Lanes))) }
		a, b := f.Sized(ir.Odd, 1, vector(0), vector(1)), f.Sized(ir.Odd, 1, vector(2), vector(3))
		axes[0], axes[1] = append(axes[0], f.Sized(ir.Even, 1, a, b)), append(axes[1], f.Sized(ir.Odd, 1, a, b))
	}
	table := func(k int) *ir.Value { return f.Emit(ir.Value{Op: ir.Table, Class: ir.Vector, Imm: k, Args: axes[k]}) }
	columns, rows := table(0), table(1)
	return func(indices *ir.Value) [2]*ir.Value {
		return [2]*ir.Value{f.Op(ir.LookupBytes, columns, indices), f.Op(ir.LookupBytes, rows, indices)}
	}
}

// cellQuads is cellTables for AVX2, which looks up only 16 bytes at a time, and gives 0 for an index from 128 up. Each
// quad of a table is kept as its exclusive or with the next. A lookup in all, with the index raised by 16 each time,
// then meets the quads from the last down to the index's own, and all but that cancel.
func cellQuads(f *builder, cells ir.Address) func(indices *ir.Value) [2]*ir.Value {
	var axes [2][]*ir.Value
	for first := 0; first < f.number("MaxShared"); first += 32 {
		var fours [4]*ir.Value
		for k := range fours {
			words := f.LoadParts(16, cells.Plus(4*(first+4*k)), cells.Plus(4*(first+16+4*k)))
			fours[k] = f.Op(ir.ShuffleBytes, words, f.Words(0x0d090501, 0x0f0b0703))
		}
		byAxis := f.transpose(fours)
		for k, both := range byAxis[:2] {
			axes[k] = append(axes[k], f.Sized(ir.Even, 16, both, both), f.Sized(ir.Odd, 16, both, both))
		}
	}
	for _, quads := range axes {
		for k := range len(quads) - 1 {
			quads[k] = f.Op(ir.Xor, quads[k], quads[k+1])
		}
	}
	return func(indices *ir.Value) (found [2]*ir.Value) {
		found = [2]*ir.Value{f.Words(0), f.Words(0)}
		for k := len(axes[0]) - 1; k >= 0; k-- {
			for axis := range found {
				found[axis] = f.Op(ir.Xor, found[axis], f.Op(ir.ShuffleBytes, axes[axis][k], indices))
			}
			indices = f.Op(ir.Add, indices, f.Words(0x10101010))
		}
		return found
	}
}

// cullSmall holds each vertex's column and row as a byte in tables, where one lookup finds all corners of a vector of triangles.
func cullSmall(f *builder) {
	kept, tables := f.Arg("kept"), cellTables
	if f.Lanes == f.block {
		tables = cellQuads
	}
	lookUp := tables(f, f.fields("Vertices", at(f.Arg("vertices")))("Cell"))
	next, left, count := f.Var(f.Arg("indices")), f.Var(f.Len("indices")), f.Var(f.Int(0))

	// loop takes a vector of triangles at a time, while at least so many are left.
	loop := func(least int) {
		done := f.NewLabel("done")
		f.Jump(ir.JumpIfLess, done, left, f.Int(least))
		again, keep := f.Loop("triangles"), f.Bool(true)
		var corners *ir.Value
		if least == f.Lanes {
			corners = f.load(at(next))
		} else {
			keep = f.Op(ir.Less, f.Iota(0), f.Op(ir.Splat, left))
			corners = f.Read(ir.LoadIf, at(next), keep)
		}
		for _, places := range lookUp(corners) {
			apart := f.Op(ir.And, f.Op(ir.Xor, places, f.Op(ir.Shr, places, f.Words(8))), f.Words(0xffff))
			keep = f.Op(ir.MaskAnd, keep, f.Op(ir.MaskNot, f.Op(ir.Equal, apart, f.Words(0))))
		}
		f.Store(at(kept).Indexed(count, 4), f.Op(ir.Compress, keep, corners))
		f.accumulate(ir.AddInt, count, f.Op(ir.CountLanes, keep))
		f.Advance(next, 4*f.Lanes)
		f.Advance(left, -f.Lanes)
		f.Jump(ir.JumpIfNotLess, again, left, f.Int(least))
		f.Place(done)
	}
	if f.Lanes < f.block {
		loop(f.Lanes) // NEON's masked load is slow, so it is left for the last vector
	}
	loop(1)
	f.Result(0, count)
}

// prefetch touches each cache line of the kernel's slices. A short slice takes several a turn, and so some beyond,
// which makes the number of turns nearly always the same and lets their branch be predicted. A long one is slower that way.
func prefetch(f *builder) {
	const longest = 32 * 16 // words in a short slice
	for slice := range f.Signature.Params().Variables() {
		line, length := f.Var(f.Arg(slice.Name())), f.Len(slice.Name())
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
		loop(8)
		f.Jump(ir.Jump, done)
		f.Place(long)
		loop(1)
		f.Place(done)
	}
}
