package twins

// cullSmall holds the vertices' cells as bytes in a table, where one lookup finds all corners of a vector of triangles. The table
// is made and read at a cost that grows with its length, so there is code for each. In a small rectangle, a column and a row share
// a byte. Otherwise the rows are asked only of the triangles that the columns leave.

import "example.com/termrast/internal/kernel/gen/ir"

// triangleList is index words in memory.
type triangleList struct{ start, length *ir.Value }

func cullSmall(f *builder) {
	f.eachTableSize(func(size int) {
		large, done := f.NewLabel("large"), f.NewLabel("done")
		f.Jump(ir.JumpIfNotLess, large, f.Op(ir.MaxInt, f.rectSize(0), f.rectSize(1)), f.Int(16))
		columns, rows := f.cells(0), f.cells(1)
		both := f.byteTable(size, func(first int) *ir.Value {
			low := f.Words(0x0f0f0f0f)
			return f.Op(ir.Or, f.Op(ir.And, columns(first), low), f.Op(ir.Shl, f.Op(ir.And, rows(first), low), f.Words(4)))
		})
		f.Result(0, f.keepTriangles(triangleList{f.Arg("indices"), f.Len("indices")}, func(corners *ir.Value) *ir.Value {
			cells := both(corners)
			return f.Op(ir.Min, f.apart(cells, 0x0f), f.apart(cells, 0xf0))
		}))
		f.Jump(ir.Jump, done)

		f.Place(large)
		list := triangleList{f.Arg("indices"), f.Len("indices")}
		for axis := range 2 {
			one := f.byteTable(size, f.cells(axis))
			left := f.keepTriangles(list, func(corners *ir.Value) *ir.Value { return f.apart(one(corners), 0xff) })
			list = triangleList{f.Arg("kept"), left}
		}
		f.Result(0, list.length)
		f.Place(done)
	})
}

// eachTableSize writes code for each size of table. The least that holds the kernel's count of vertices runs.
func (f *builder) eachTableSize(code func(size int)) {
	done, step := f.NewLabel("done"), max(4*f.Lanes, 32)
	for size := 64; size <= f.number("MaxShared"); size += step {
		more := f.NewLabel("more")
		if size < f.number("MaxShared") {
			f.Jump(ir.JumpIfNotLess, more, f.Arg("count"), f.Int(size+1))
		}
		code(size)
		f.Jump(ir.Jump, done)
		f.Place(more)
	}
	f.Place(done)
}

// rectEnds returns where the rectangle starts and ends along an axis.
func (f *builder) rectEnds(axis int) (from, to ir.Address) {
	r := f.fields("Rect", at(f.Arg("r")).Plus(4*axis))
	return r("Left"), r("Right")
}

func (f *builder) rectSize(axis int) *ir.Value {
	from, to := f.rectEnds(axis)
	return f.Op(ir.SubInt, f.LoadInt(to, 4), f.LoadInt(from, 4))
}

// cells returns a function that gives four vectors of vertices' columns or rows as bytes, less a constant. Narrowing them twice clamps
// them at both ends. It leaves the first quad of each vector in the first quad, and so on.
func (f *builder) cells(axis int) func(first int) *ir.Value {
	from, to := f.rectEnds(axis)
	start, bits := f.broadcast(from), f.Words(uint32(f.number("SubpixelBits")))
	offset := f.Op(ir.Sub, f.Words(uint32(f.number("Subpixels")-1)), f.Op(ir.Shl, start, bits))
	room := f.Op(ir.Sub, f.Op(ir.Add, start, f.Words(255)), f.broadcast(to))
	room = f.Op(ir.Or, room, f.Op(ir.Shl, room, f.Words(16)))
	places := f.fields("Vertices", at(f.Arg("vertices")))([]string{"X", "Y"}[axis])
	return func(first int) *ir.Value {
		one := func(k int) *ir.Value {
			return f.Op(ir.Sar, f.Op(ir.Add, f.load(places.Plus(4*(first+k*f.Lanes))), offset), bits)
		}
		two := func(k int) *ir.Value { return f.Op(ir.Add16, f.Op(ir.Narrow, one(k), one(k+1)), room) }
		return f.Op(ir.Narrow, two(0), two(2))
	}
}

// byteTable returns a function that looks bytes up in a table of so many. narrowed gives each vector of it, in the order that cells does.
func (f *builder) byteTable(count int, narrowed func(first int) *ir.Value) func(indices *ir.Value) *ir.Value {
	var vectors []*ir.Value
	for first := 0; first < count; first += 4 * f.Lanes {
		vectors = append(vectors, f.inOrder(narrowed(first)))
	}
	if f.Lanes == f.block {
		return f.tableOfQuads(vectors)
	}
	table := f.Op(ir.Table, vectors...)
	return func(indices *ir.Value) *ir.Value { return f.Op(ir.LookupBytes, table, indices) }
}

// inOrder sorts a vector that has a byte for each lane of four others, and holds their first quads in its first, and so on.
func (f *builder) inOrder(bytes *ir.Value) *ir.Value {
	if f.Lanes == 4 {
		return bytes
	}
	var order []uint32
	for i, quads := 0, f.Lanes/4; i < f.Lanes; i++ {
		order = append(order, uint32(4*(i%quads)+i/quads))
	}
	return f.Op(ir.Permute, f.Words(order...), bytes)
}

// tableOfQuads is for AVX2, which looks up only 16 bytes at a time, and gives 0 for an index from 128 up. Each quad is kept as its
// exclusive or with the next, and is looked up with the index raised so far that later ones give 0. All but the index's own cancel.
func (f *builder) tableOfQuads(vectors []*ir.Value) func(indices *ir.Value) *ir.Value {
	var quads []*ir.Value
	for _, two := range vectors {
		quads = append(quads, f.Op(ir.Even, two, two), f.Op(ir.Odd, two, two))
	}
	for k := range len(quads) - 1 {
		quads[k] = f.Op(ir.Xor, quads[k], quads[k+1])
	}
	return func(indices *ir.Value) *ir.Value {
		found := f.Op(ir.ShuffleBytes, quads[len(quads)-1], indices)
		for k := range len(quads) - 1 {
			raised := f.Op(ir.Add, indices, f.Words(0x01010101*uint32(128-16*(k+1))))
			found = f.Op(ir.Xor, found, f.Op(ir.ShuffleBytes, quads[k], raised))
		}
		return found
	}
}

// apart returns 0 where the low three bytes agree in some bits, and otherwise more.
func (f *builder) apart(cells *ir.Value, bits uint32) *ir.Value {
	return f.Op(ir.And, f.Op(ir.Xor, cells, f.Op(ir.Shr, cells, f.Words(8))), f.Words(bits*0x101))
}

// keepTriangles copies to the kernel's result those of a list for which a test gives more than 0, and returns how many they are.
func (f *builder) keepTriangles(list triangleList, test func(corners *ir.Value) *ir.Value) *ir.Value {
	kept, next, left, count := f.Arg("kept"), f.Var(list.start), f.Var(list.length), f.Var(f.Int(0))
	// A cluster has about four words for each triangle. Prefetches that are spread among the work do not wait for each other.
	ahead, end, bytes := f.Var(f.Arg("next")), f.scaled(f.Arg("next"), f.Len("next"), 4), 16*f.Lanes
	// loop takes a vector of triangles at a time, while at least so many are left.
	loop := func(least int) {
		done := f.NewLabel("done")
		f.Jump(ir.JumpIfLess, done, left, f.Int(least))
		again, keep := f.Loop("triangles"), f.Bool(true)
		for line := 0; line < bytes; line += 64 {
			f.Emit(ir.Value{Op: ir.Prefetch, At: at(ahead).Plus(line)})
		}
		f.Set(ahead, f.Op(ir.MinInt, f.Op(ir.AddInt, ahead, f.Int(bytes)), end))
		var corners *ir.Value
		if least == f.Lanes {
			corners = f.load(at(next))
		} else {
			keep = f.Op(ir.Less, f.Iota(0), f.Op(ir.Splat, left))
			corners = f.Read(ir.LoadIf, at(next), keep)
		}
		keep = f.Op(ir.MaskAnd, keep, f.Op(ir.Less, f.Words(0), test(corners)))
		f.Store(at(kept).Indexed(count, 4), f.Op(ir.Compress, keep, corners))
		f.accumulate(ir.AddInt, count, f.Op(ir.CountLanes, keep))
		f.Advance(next, 4*f.Lanes)
		f.Advance(left, -f.Lanes)
		f.Jump(ir.JumpIfNotLess, again, left, f.Int(least))
		f.Place(done)
	}
	if f.Lanes <= f.block {
		loop(f.Lanes) // without mask registers a masked load is slow, so it is left for the last vector
	}
	loop(1)
	return count
}

// assemble looks whole vectors up where the vertices fit in registers. Elsewhere it copies words, four triangles at a time.
func assemble(f *builder) {
	words, left, vertices := f.Var(f.Arg("indices")), f.Var(f.Arg("n")), f.Arg("vertices")
	to, cluster, step := f.Var(f.scaled(f.Arg("out"), f.Arg("first"), 4)), f.Op(ir.Splat, f.Arg("cluster")), 4
	out, again := f.fields("Triangles", at(to)), f.Loop("triangles")
	eachValue := func(corner int, do func(name string, place ir.Address)) {
		for _, name := range []string{"X", "Y", "Depth"} {
			do(name, out(name).Plus(4*corner*f.number("MaxTriangles")))
		}
	}
	if f.Lanes > f.block {
		step = f.Lanes
		packed := f.load(at(words))
		f.Store(out("Indices"), packed)
		f.Store(out("Cluster"), cluster)
		for k := range 3 {
			corner := f.Op(ir.And, f.Op(ir.Shr, packed, f.Words(8*uint32(k))), f.Words(uint32(f.number("MaxShared")-1)))
			eachValue(k, func(name string, place ir.Address) {
				f.Store(place, f.Read(ir.Gather, f.fields("Vertices", at(vertices))(name), corner))
			})
		}
	} else {
		// Some CPUs make two stores at once only if they go to one cache line, so each row is finished before the next.
		copyRow := func(to ir.Address, value func(i int) *ir.Value) {
			for i := range step {
				f.StoreInt(to.Plus(4*i), value(i))
			}
		}
		f.StoreQuad(out("Indices"), f.LoadParts(16, at(words)))
		f.StoreQuad(out("Cluster"), cluster)
		for k := range 3 {
			var corners []fields
			for i := range step {
				corners = append(corners, f.fields("Vertices", at(vertices).Indexed(f.LoadInt(at(words).Plus(4*i+k), 1), 4)))
			}
			eachValue(k, func(name string, place ir.Address) {
				copyRow(place, func(i int) *ir.Value { return f.LoadInt(corners[i](name), 4) })
			})
		}
	}
	f.Advance(words, 4*step)
	f.Advance(to, 4*step)
	f.Advance(left, -step)
	f.Jump(ir.JumpIfNotLess, again, left, f.Int(1))
}
