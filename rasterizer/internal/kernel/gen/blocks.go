package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func emitCoveredBlocks(s *source) {
	out, ids, width, height := argument("out"), argument("layer"), argument("width"), argument("height")
	count, x, at, shown := avo.GP64(), avo.GP64(), avo.GP64(), avo.GP64()
	avo.ADDQ(operand.U32(s.offset("Layer", "ID")), ids)
	avo.XORQ(count, count)
	avo.XORQ(at, at)
	avo.Label("row")
	avo.MOVQ(width, x)
	avo.Label("block")
	block := load(operand.Mem{Base: ids})
	avo.XORL(shown.As32(), shown.As32())
	avo.VPTEST(block, block)
	avo.SETNE(shown.As8())
	avo.MOVL(at.As32(), operand.Mem{Base: out, Index: count, Scale: 4})
	avo.ADDQ(shown, count)
	avo.ADDQ(operand.U8(32), ids)
	avo.ADDQ(operand.U32(8<<16|8), at)
	avo.SUBQ(operand.U8(8), x)
	avo.JG(label("block"))
	avo.XORB(at.As8(), at.As8())
	avo.ADDQ(operand.U32(1<<8), at)
	avo.DECQ(height)
	avo.JG(label("row"))
	avo.Store(count, avo.ReturnIndex(0))
	leave()
}

// eachBlock emits a loop over the blocks in list, with the index of each and where its samples lie in a batch.
func eachBlock(s *source, body func(at func(string) operand.Mem, index reg.Register, batch func(string) operand.Mem)) {
	b, list, n := argument("b"), sliceArgument("list"), avo.Load(avo.Param("list").Len(), avo.GP64())
	i, index, samples := avo.GP64(), avo.GP64(), avo.GP64()
	avo.MOVQ(b, samples)
	avo.XORQ(i, i)
	avo.Label("block")
	at := func(field string) operand.Mem { return s.fields("BlockRef", list)(field).Idx(i, 4) }
	avo.MOVWQZX(at("Index"), index)
	body(at, index, func(field string) operand.Mem {
		if field == "X" || field == "Y" {
			return s.fields("Blocks", b)(field).Idx(i, 4)
		}
		return s.fields("Blocks", samples)(field)
	})
	avo.ADDQ(operand.U8(32), samples)
	avo.INCQ(i)
	avo.CMPQ(i, n)
	avo.JL(label("block"))
	leave()
}

func emitLoadBlocks(s *source) {
	layer, colors := argument("layer"), argument("colors")
	eachBlock(s, func(at func(string) operand.Mem, index reg.Register, batch func(string) operand.Mem) {
		avo.VMOVUPS(load(s.fields("Layer", layer)("ID").Idx(index, 4)), batch("ID"))
		avo.VMOVUPS(load(operand.Mem{Base: colors, Index: index, Scale: 4}), batch("Color"))
		place := avo.XMM()
		avo.VPMOVZXBD(at("X"), place)
		avo.VCVTDQ2PS(place, place)
		avo.VMOVSS(place, batch("X"))
		avo.VEXTRACTPS(operand.U8(1), place, batch("Y"))
	})
}

func emitStoreBlocks(s *source) {
	colors := argument("colors")
	eachBlock(s, func(_ func(string) operand.Mem, index reg.Register, batch func(string) operand.Mem) {
		avo.VMOVUPS(load(batch("Color")), operand.Mem{Base: colors, Index: index, Scale: 4})
	})
}

func emitPrefetch(*source) {
	for _, name := range []string{"positions", "indices"} {
		at, words := sliceArgument(name), avo.Load(avo.Param(name).Len(), avo.GP64())
		avo.Label(name)
		avo.PREFETCHT0(operand.Mem{Base: at})
		avo.ADDQ(operand.U8(64), at)
		avo.SUBQ(operand.U8(16), words)
		avo.JGE(label(name))
	}
	avo.RET()
}
