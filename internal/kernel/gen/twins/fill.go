package twins

// The raster loop evaluates edge functions (Pineda, 1988) over each triangle's bounds, in upright strips
// one block wide, or two where a vector holds that many. In each strip it visits only the rows between
// the triangle's edges. Depths are computed exactly as the Go computes them, so that coverage has the same bits.

import (
	"math/bits"

	"example.com/termrast/internal/kernel/gen/ir"
)

// samples is one vector of a strip's row, as the raster loop hands it to an action.
type samples struct {
	// depths and ids lie in the opaque layer.
	depths, ids ir.Address
	z, covered  *ir.Value
}

// rasterizer is the state of the raster loop.
type rasterizer struct {
	*builder
	t                *ir.Value
	target, triangle fields
	stride           *ir.Value // in bytes
	// id is the triangle's, and passed holds the lanes in which it has passed the depth test.
	id, passed                *ir.Value
	steps                     [3]*ir.Value
	depthY, farthest, nearest *ir.Value
	act                       func(*rasterizer, samples)
}

func fill(f *builder, act func(*rasterizer, samples)) {
	r := &rasterizer{builder: f, t: f.Arg("t"), act: act}
	p, n, i, count := f.Arg("p"), f.Arg("n"), f.Var(f.Int(-1)), f.Var(f.Int(0))
	r.target, r.triangle = f.fields("Target", at(r.t)), f.fields("TriangleSetup", at(p).Indexed(i, 4))
	r.stride = f.Op(ir.MulInt, f.LoadInt(r.target("Stride"), 4), f.Int(4))
	id := f.Var(f.LoadInt(r.target("ID"), 4))

	next, done := f.Loop("triangle"), f.NewLabel("done")
	f.Advance(i, 1)
	f.Jump(ir.JumpIfNotLess, done, i, n)
	f.Jump(ir.JumpIfEqual, next, r.integer("Rows"), f.Int(0))
	r.id = f.Op(ir.Splat, id)
	r.strips()
	gained := f.Op(ir.Any, r.passed)
	f.StoreInt(r.target("Passed").Indexed(count, 4), i)
	f.Set(id, f.scaled(id, gained, f.number("PlanesSize")))
	f.accumulate(ir.AddInt, count, gained)
	f.Jump(ir.Jump, next)

	f.Place(done)
	f.StoreInt(r.target("Count"), count)
	f.StoreInt(r.target("ID"), id)
}

func (r *rasterizer) field(name string) *ir.Value { return r.broadcast(r.triangle(name)) }

func (r *rasterizer) integer(name string) *ir.Value { return r.LoadInt(r.triangle(name), 4) }

func (r *rasterizer) edge(name string, k int) *ir.Value {
	return r.broadcast(r.triangle(name).Plus(4 * k * r.number("MaxTriangles")))
}

// strips walks one triangle.
func (r *rasterizer) strips() {
	width := max(r.Lanes, r.block)
	start, columns, x := r.integer("Start"), r.Op(ir.MulInt, r.integer("Blocks"), r.Int(r.block)), r.Iota(0)
	var early, lastColumn *ir.Value
	if width > r.block {
		// A strip of two blocks starts at an even one, which keeps it in one cache line.
		early, lastColumn = r.Op(ir.AndInt, start, r.Int(r.block)), r.Op(ir.Splat, r.Op(ir.AddInt, columns, r.Int(-1)))
		start, columns = r.Op(ir.SubInt, start, early), r.Op(ir.AddInt, columns, early)
		x = r.Op(ir.Sub, x, r.Op(ir.And, r.field("Start"), r.Words(uint32(r.block))))
	}
	inside := func(x *ir.Value) *ir.Value {
		if lastColumn == nil {
			return r.Bool(true)
		}
		return r.Op(ir.Equal, r.Op(ir.MinU, x, lastColumn), x)
	}
	strip := r.Var(r.scaled(r.t, start, 4))
	rowAt := func(y *ir.Value) *ir.Value { return r.Op(ir.AddInt, strip, r.Op(ir.MulInt, y, r.stride)) }
	r.passed = r.Var(r.Bool(false))
	r.depthY, r.farthest, r.nearest = r.field("DepthY"), r.field("Far"), r.field("Near")
	for k := range r.steps {
		r.steps[k] = r.edge("EdgeY", k)
	}

	x = r.Var(x)
	end := r.scaled(strip, columns, 4)
	nextStrip := func(again string) {
		r.accumulate(ir.Add, x, r.Words(uint32(width)))
		r.Advance(strip, 4*width)
		r.Jump(ir.JumpIfLess, again, strip, end)
	}

	large, done := r.NewLabel("large"), r.NewLabel("walked")
	beyond := r.Op(ir.AndInt, r.Op(ir.AddInt, columns, r.Int(-1)), r.Int(-width))
	r.Jump(ir.JumpIfNotLess, large, r.Op(ir.MulInt, beyond, r.integer("Rows")), r.Int(r.number("ManyRows")*width))
	small := r.Loop("small")
	r.rows(x, r.Words(0), inside(x), rowAt(r.integer("Rows")), r.Var(strip))
	nextStrip(small)
	r.Jump(ir.Jump, done)

	// The limits are kept in scalars, so that the branches that they decide, which are often mispredicted, resolve early.
	r.Place(large)
	var limits, slants [4]*ir.Value
	for k := range limits {
		number := func(name string) *ir.Value { return r.LoadInt(r.triangle(name).Plus(4*k*r.number("MaxTriangles")), 4) }
		limit, slant := number("Limit"), number("Slant")
		if width > r.block {
			// It spans both blocks of a strip.
			drift := r.Op(ir.SarInt, r.Op(ir.MulInt, early, slant), r.Int(bits.TrailingZeros(uint(r.block))))
			limit = r.Op(ir.SubInt, r.Op(ir.AddInt, limit, r.Op([]ir.Op{ir.MinInt, ir.MaxInt}[k/2], slant, r.Int(0))), drift)
			slant = r.Op(ir.AddInt, slant, slant)
		}
		limits[k], slants[k] = r.Var(limit), slant
	}
	again, next := r.Loop("strip"), r.NewLabel("next")
	first := r.Op(ir.MaxInt, r.Op(ir.SarInt, r.Op(ir.MaxInt, limits[0], limits[1]), r.Int(r.number("BandBits"))), r.Int(0))
	last := r.Op(ir.MinInt, r.Op(ir.SarInt, r.Op(ir.MinInt, limits[2], limits[3]), r.Int(r.number("BandBits"))), r.integer("Rows"))
	r.Jump(ir.JumpIfNotLess, next, first, last)
	r.rows(x, r.Op(ir.Splat, first), inside(x), rowAt(last), r.Var(rowAt(first)))

	r.Place(next)
	for k, limit := range limits {
		r.accumulate(ir.AddInt, limit, slants[k])
	}
	nextStrip(again)
	r.Place(done)
}

// rows walks down a strip from row y, which lies at the variable row, until that reaches end.
func (r *rasterizer) rows(x, y, inside, end, row *ir.Value) {
	pieces := r.pieces()
	edges, depths := make([][3]*ir.Value, len(pieces)), make([]*ir.Value, len(pieces))
	for k := range 3 {
		across := r.edge("EdgeX", k)
		edges[0][k] = r.Var(r.Op(ir.Add, r.Op(ir.Add, r.edge("Edge", k), r.Op(ir.Mul, x, across)), r.Op(ir.Mul, y, r.steps[k])))
		for i := 1; i < len(pieces); i++ {
			edges[i][k] = r.Var(r.Op(ir.Add, edges[i-1][k], r.Op(ir.Mul, across, r.Words(uint32(r.Lanes)))))
		}
	}
	depth, slope := r.field("Depth"), r.field("DepthX")
	for i := range pieces {
		depths[i] = r.Op(ir.AddF, depth, r.Op(ir.MulF, r.Op(ir.ToFloat, r.Op(ir.Add, x, r.Words(uint32(i*r.Lanes)))), slope))
	}
	y = r.Var(r.Op(ir.ToFloat, y))

	again := r.Loop("row")
	down := r.Op(ir.MulF, y, r.depthY)
	for i, offset := range pieces {
		z := r.Op(ir.MinNumber, r.Op(ir.MaxNumber, r.Op(ir.AddF, depths[i], down), r.farthest), r.nearest)
		signs := r.Op(ir.Or, r.Op(ir.Or, edges[i][0], edges[i][1]), edges[i][2])
		covered := r.Op(ir.MaskAnd, inside, r.Op(ir.Less, r.Words(1<<32-1), signs))
		layer := r.fields("Layer", at(row).Plus(r.offset("Target", "Opaque")+offset))
		r.act(r, samples{layer("Depth"), layer("ID"), z, covered})
		for k, step := range r.steps {
			r.accumulate(ir.Add, edges[i][k], step)
		}
	}
	r.accumulate(ir.AddF, y, r.Floats(1))
	r.accumulate(ir.AddInt, row, r.stride)
	r.Jump(ir.JumpIfLess, again, row, end)
}

// depthTest returns the covered lanes that are nearer than depth.
func (r *rasterizer) depthTest(s samples, depth *ir.Value) *ir.Value {
	visible := r.Op(ir.MaskAnd, s.covered, r.Op(ir.LessF, depth, s.z))
	r.accumulate(ir.MaskOr, r.passed, visible)
	return visible
}

func keepNearest(r *rasterizer, s samples) {
	depth := r.load(s.depths)
	visible := r.depthTest(s, depth)
	r.Store(s.depths, r.Op(ir.Select, visible, s.z, depth))
	r.StoreIf(s.ids, r.id, visible)
}

func countWinding(r *rasterizer, s samples) {
	winding := r.field("Winding")
	winding = r.Op(ir.Select, r.Op(ir.LessF, r.load(s.depths), s.z), r.Op(ir.Shl, winding, r.Words(16)), winding)
	r.Store(s.ids, r.Op(ir.Add, r.load(s.ids), r.Op(ir.Select, s.covered, winding, r.Words(0))))
}

// insertLayer is an insertion sort: each layer keeps the nearer of its sample and the carried one.
func insertLayer(r *rasterizer, s samples) {
	visible, placed, done := r.depthTest(s, r.load(s.depths)), r.NewLabel("placed"), r.NewLabel("inserted")
	r.Jump(ir.JumpIfNone, done, visible)
	carried := [2]*ir.Value{r.Var(r.Op(ir.Select, visible, s.z, r.Words(0))), r.Var(r.id)}
	layer := r.Var(r.Op(ir.AddInt, r.Op(ir.SubInt, s.depths.Base, r.t), r.LoadInt(r.target("Layers"), 8)))
	used := r.Var(r.Int(0))

	// Where the sort ends is hard to predict, so it asks only after every few layers.
	const step = 4
	again, opaque := r.Loop("layers"), r.offset("Target", "Opaque")
	depth, id, reached := carried[0], carried[1], used
	for k := range step {
		depths, ids := at(layer).Plus(k*r.size("Layer")+s.depths.Offset-opaque), at(layer).Plus(k*r.size("Layer")+s.ids.Offset-opaque)
		heldDepth, heldID := r.load(depths), r.load(ids)
		nearer := r.Op(ir.LessF, heldDepth, depth)
		reached = r.Op(ir.AddInt, reached, r.Op(ir.Any, depth))
		r.Store(depths, r.Op(ir.Select, nearer, depth, heldDepth))
		r.Store(ids, r.Op(ir.Select, nearer, id, heldID))
		depth, id = r.Op(ir.Select, nearer, heldDepth, depth), r.Op(ir.Select, nearer, heldID, id)
	}
	r.Set(carried[0], depth)
	r.Set(carried[1], id)
	r.Set(used, reached)
	r.Advance(layer, step*r.size("Layer"))
	r.Jump(ir.JumpIfNotLess, placed, used, r.Int(r.number("MaxLayers")))
	r.Jump(ir.JumpIfAny, again, carried[0])

	r.Place(placed)
	r.StoreInt(r.target("Used"), r.Op(ir.MaxInt, used, r.LoadInt(r.target("Used"), 4)))
	r.Place(done)
}
