package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// emitCullSmall holds each vertex's column and row as a byte in registers, where
// one permutation looks up all corners of sixteen triangles. AVX2 has no such instruction.
func emitCullSmall(s *source) {
	kept, tags, vertices := argument("kept"), sliceArgument("indices"), argument("vertices")
	left, count := avo.Load(avo.Param("indices").Len(), avo.GP64()), avo.GP64()

	// From 32 cells, order picks the columns and then the rows.
	var columns, rows [8]uint32
	for i := range columns {
		columns[i] = 0x0c080400 + 0x10101010*uint32(i)
		rows[i] = columns[i] + 0x02020202
	}
	order := avo.ZMM()
	avo.VBROADCASTI64X4(words(columns), order)
	avo.VINSERTI64X4(operand.U8(1), words(rows), order, order)
	var tables [2][2]reg.VecVirtual
	for half := range 2 {
		var picked [2]reg.VecVirtual
		for k := range picked {
			cells := s.fields("Vertices", vertices)("Cell").Offset(256*half + 128*k)
			picked[k] = avo.ZMM()
			avo.VMOVUPS(cells, picked[k])
			avo.VPERMT2B(cells.Offset(64), order, picked[k])
		}
		for axis, quarters := range []operand.U8{0x44, 0xee} {
			tables[axis][half] = avo.ZMM()
			avo.VSHUFI64X2(quarters, picked[1], picked[0], tables[axis][half])
		}
	}
	twoBytes := avo.ZMM()
	avo.VPBROADCASTD(splat(0xffff), twoBytes)
	avo.XORQ(count, count)

	avo.Label("loop")
	bits, lanes, mask, sixteen := avo.GP64(), avo.K(), avo.GP64(), avo.ZMM()
	avo.MOVQ(operand.I32(-1), mask)
	avo.BZHIQ(left, mask, mask)
	avo.KMOVW(mask.As32(), lanes)
	avo.VMOVDQU32_Z(operand.Mem{Base: tags}, lanes, sixteen)
	for _, table := range tables {
		cells, next := avo.ZMM(), avo.ZMM()
		avo.VMOVUPS(sixteen, cells)
		avo.VPERMI2B(table[1], table[0], cells)
		avo.VPSRLD(operand.U8(8), cells, next)
		avo.VPXORD(cells, next, cells)
		avo.VPTESTMD(twoBytes, cells, lanes, lanes)
	}
	avo.VPCOMPRESSD(sixteen, lanes, sixteen)
	avo.VMOVUPS(sixteen, operand.Mem{Base: kept, Index: count, Scale: 4})
	avo.KMOVW(lanes, bits.As32())
	avo.POPCNTQ(bits, bits)
	avo.ADDQ(bits, count)
	avo.ADDQ(operand.U8(64), tags)
	avo.SUBQ(operand.U8(16), left)
	avo.JG(label("loop"))
	avo.Store(count, avo.ReturnIndex(0))
	leave()
}
