package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	lessOrEqual = operand.U8(2)
	greater     = operand.U8(14)
)

func label(name string) operand.LabelRef { return operand.LabelRef(name) }

func argument(name string) reg.Register { return avo.Load(avo.Param(name), avo.GP64()) }

func sliceArgument(name string) reg.Register { return avo.Load(avo.Param(name).Base(), avo.GP64()) }

func broadcast(from operand.Op) reg.VecVirtual {
	v := avo.YMM()
	avo.VBROADCASTSS(from, v)
	return v
}

// fields addresses the fields of the named struct at base.
func (s *source) fields(name string, base reg.Register) func(field string) operand.Mem {
	return func(field string) operand.Mem { return operand.Mem{Base: base, Disp: s.offset(name, field)} }
}

// block is what the raster loop hands to its action. The action may overwrite z and outside.
type block struct {
	*source
	target, patch func(field string) operand.Mem
	// at addresses the block's depths in the opaque layer, and base is that layer.
	at         operand.Mem
	base       reg.Register
	z, outside reg.VecVirtual // outside has its sign set where the triangle misses the sample
	won        reg.VecVirtual // likewise, where the patch gained a sample
}

// emitFill emits cover with one action. It walks a patch in strips one block wide.
func emitFill(s *source, action func(block)) {
	t, p, n := argument("t"), argument("p"), argument("n")
	i, stride, count := avo.GP64(), avo.GP64(), avo.GP64()
	target := s.fields("Target", t)
	patch := func(field string) operand.Mem { return s.fields("TriangleSetup", p)(field).Idx(i, 4) }
	edge := func(field string, k int) operand.Mem { return patch(field).Offset(4 * k * s.number("MaxTriangles")) }
	avo.MOVLQSX(target("Stride"), stride)
	avo.XORQ(count, count)
	avo.MOVQ(operand.I32(-1), i)

	avo.Label("patch")
	avo.INCQ(i)
	avo.CMPQ(i, n)
	avo.JGE(label("done"))
	avo.CMPL(patch("Rows"), operand.U8(0))
	avo.JE(label("patch"))
	strip, blocks, rows, at := avo.GP64(), avo.GP32(), avo.GP32(), avo.GP64()
	avo.MOVLQSX(patch("Start"), strip)
	avo.LEAQ(operand.Mem{Base: t, Index: strip, Scale: 4}, strip)
	avo.MOVL(patch("Blocks"), blocks)
	x, won, band := load(words([8]uint32{0, 1, 2, 3, 4, 5, 6, 7})), avo.YMM(), avo.XMM()
	avo.VPXOR(won, won, won)
	avo.VMOVSS(patch("Top"), band)
	avo.VINSERTPS(operand.U8(0x10), patch("Bottom"), band, band)
	steps := [3]reg.VecVirtual{broadcast(edge("EdgeY", 0)), broadcast(edge("EdgeY", 1)), broadcast(edge("EdgeY", 2))}

	avo.Label("strip")
	ends, y := broadcast(patch("Rows")).AsX(), avo.YMM()
	avo.VCVTDQ2PS(ends, ends)
	avo.VMINPS(ends, band, ends)
	avo.VMAXPS(splat(0), ends, ends)
	avo.VCVTTPS2DQ(ends, ends)
	avo.VMOVD(ends, at.As32())
	avo.VPEXTRD(operand.U8(1), ends, rows)
	avo.SUBL(at.As32(), rows)
	avo.JLE(label("next"))
	avo.IMULQ(stride, at)
	avo.LEAQ(operand.Mem{Base: strip, Index: at, Scale: 4}, at)
	avo.VPBROADCASTD(ends, y)
	var edges [3]reg.VecVirtual
	for k := range edges {
		down := avo.YMM()
		edges[k] = broadcast(edge("EdgeX", k))
		avo.VPMULLD(x, edges[k], edges[k])
		avo.VPADDD(broadcast(edge("Edge", k)), edges[k], edges[k])
		avo.VPMULLD(y, steps[k], down)
		avo.VPADDD(down, edges[k], edges[k])
	}
	top := avo.YMM()
	avo.VCVTDQ2PS(y, y)
	avo.VCVTDQ2PS(x, top)
	avo.VMULPS(broadcast(patch("DepthX")), top, top)
	avo.VADDPS(broadcast(patch("Depth")), top, top)

	avo.Label("row")
	z, outside := broadcast(patch("DepthY")), avo.YMM()
	avo.VMULPS(y, z, z)
	avo.VADDPS(top, z, z)
	avo.VMAXPS(broadcast(patch("Far")), z, z)
	avo.VMINPS(broadcast(patch("Near")), z, z)
	avo.VPOR(edges[0], edges[1], outside)
	avo.VPOR(edges[2], outside, outside)
	action(block{s, target, patch, operand.Mem{Base: at}, t, z, outside, won})
	for k := range edges {
		avo.VPADDD(steps[k], edges[k], edges[k])
	}
	avo.VADDPS(splat(math.Float32bits(1)), y, y)
	avo.LEAQ(operand.Mem{Base: at, Index: stride, Scale: 4}, at)
	avo.DECL(rows)
	avo.JNZ(label("row"))

	avo.Label("next")
	avo.VADDPS(broadcast(patch("Slant")).AsX(), band, band)
	avo.VPADDD(splat(8), x, x)
	avo.ADDQ(operand.U8(32), strip)
	avo.DECL(blocks)
	avo.JNZ(label("strip"))

	gained := avo.GP64()
	avo.MOVL(i.As32(), target("Passed").Idx(count, 4))
	avo.VMOVMSKPS(won, gained.As32())
	avo.NEGQ(gained)
	avo.SBBQ(gained, gained)
	avo.SUBQ(gained, count)
	avo.ANDL(operand.U8(s.number("PlanesSize")), gained.As32())
	avo.ADDL(gained.As32(), target("ID"))
	avo.JMP(label("patch"))

	avo.Label("done")
	avo.MOVL(count.As32(), target("Count"))
	leave()
}

// visible turns outside into the lanes that are covered and nearer than the opaque layer.
func (b block) visible(depth operand.Op) reg.VecVirtual {
	nearer := avo.YMM()
	avo.VCMPPS(greater, depth, b.z, nearer)
	avo.VANDNPS(nearer, b.outside, b.outside)
	avo.VORPS(b.outside, b.won, b.won)
	return b.outside
}

func load(from operand.Mem) reg.VecVirtual {
	v := avo.YMM()
	avo.VMOVUPS(from, v)
	return v
}

func keepNearest(b block) {
	ids, depth := b.at.Offset(b.offset("Layer", "ID")), load(b.at)
	mask := b.visible(depth)
	avo.VBLENDVPS(mask, b.z, depth, depth)
	avo.VMOVUPS(depth, b.at)
	id := load(ids)
	avo.VBLENDVPS(mask, broadcast(b.target("ID")), id, id)
	avo.VMOVUPS(id, ids)
}

func countWinding(b block) {
	ids, winding := b.at.Offset(b.offset("Layer", "ID")), broadcast(b.patch("Winding"))
	avo.VCMPPS(greater, b.at, b.z, b.z)
	avo.VPAND(splat(16), b.z, b.z)
	avo.VPSLLVD(b.z, winding, winding)
	avo.VPSRAD(operand.U8(31), b.outside, b.outside)
	avo.VPANDN(winding, b.outside, winding)
	avo.VPADDD(ids, winding, winding)
	avo.VMOVUPS(winding, ids)
}

func insertLayer(b block) {
	mask := b.visible(b.at)
	avo.VTESTPS(mask, mask)
	avo.JZ(label("inserted"))
	avo.VPSRAD(operand.U8(31), mask, mask)
	avo.VANDPS(mask, b.z, b.z)
	at, layer, id := avo.GP64(), avo.GP32(), broadcast(b.target("ID"))
	avo.MOVQ(b.at.Base, at)
	avo.SUBQ(b.base, at)
	avo.ADDQ(b.target("Layers"), at)
	avo.XORL(layer, layer)

	avo.Label("layer")
	depths, swap := operand.Mem{Base: at}, avo.YMM()
	avo.VCMPPS(greater, depths, b.z, swap)
	for k, carried := range []reg.VecVirtual{b.z, id} {
		place, change := depths.Offset(k*b.offset("Layer", "ID")), avo.YMM()
		avo.VPXOR(place, carried, change)
		avo.VPAND(swap, change, change)
		avo.VPXOR(change, carried, carried)
		avo.VPXOR(place, change, change)
		avo.VMOVUPS(change, place)
	}
	avo.ADDQ(operand.U32(b.size("Layer")), at)
	avo.INCL(layer)
	avo.CMPL(layer, operand.U8(b.number("MaxLayers")))
	avo.JGE(label("placed"))
	avo.VPTEST(b.z, b.z)
	avo.JNZ(label("layer"))

	avo.Label("placed")
	avo.CMPL(layer, b.target("Used"))
	avo.CMOVLLT(b.target("Used"), layer)
	avo.MOVL(layer, b.target("Used"))
	avo.Label("inserted")
}

func emitAnyVisible(*source) {
	row, stride, width, height := argument("depth"), argument("stride"), argument("width"), argument("height")
	limit, x, shown := avo.YMM(), avo.GP64(), avo.GP8()
	avo.VBROADCASTSS(avo.Load(avo.Param("limit"), avo.XMM()), limit)
	avo.Label("row")
	avo.XORQ(x, x)
	avo.Label("block")
	depth := load(operand.Mem{Base: row, Index: x, Scale: 4})
	avo.VCMPPS(lessOrEqual, limit, depth, depth)
	avo.VTESTPS(depth, depth)
	avo.JNZ(label("done"))
	avo.ADDQ(operand.U8(8), x)
	avo.CMPQ(x, width)
	avo.JL(label("block"))
	avo.LEAQ(operand.Mem{Base: row, Index: stride, Scale: 4}, row)
	avo.DECQ(height)
	avo.JNZ(label("row"))
	avo.Label("done")
	avo.SETNE(shown)
	avo.Store(shown, avo.ReturnIndex(0))
	leave()
}
