package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These kernels read each lane from a place of its own. They use plain loads,
// which are faster than the gather instructions on most CPUs.

// transpose turns the 4×4 matrix in each half of four vectors about its diagonal.
func transpose(v [4]reg.VecVirtual) (out [4]reg.VecVirtual) {
	var pairs [4]reg.VecVirtual
	for k := range 2 {
		pairs[k], pairs[k+2] = avo.YMM(), avo.YMM()
		avo.VUNPCKLPS(v[2*k+1], v[2*k], pairs[k])
		avo.VUNPCKHPS(v[2*k+1], v[2*k], pairs[k+2])
	}
	for k := range 2 {
		out[2*k], out[2*k+1] = avo.YMM(), avo.YMM()
		avo.VUNPCKLPD(pairs[2*k+1], pairs[2*k], out[2*k])
		avo.VUNPCKHPD(pairs[2*k+1], pairs[2*k], out[2*k+1])
	}
	return out
}

func emitPackPlanes(s *source) {
	records, columns, n := sliceArgument("records"), argument("columns"), argument("n")
	column := s.size("Attribute")
	avo.Label("loop")
	for half := range 2 {
		for row := range 3 {
			var v [4]reg.VecVirtual
			for k := range v {
				from := operand.Mem{Base: columns, Disp: k*column + row*column/3 + 16*half}
				v[k] = avo.YMM()
				avo.VBROADCASTF128(from, v[k])
				avo.VINSERTF128(operand.U8(1), from.Offset(4*column), v[k], v[k])
			}
			for k, lanes := range transpose(v) {
				avo.VMOVUPS(lanes, operand.Mem{Base: records, Disp: (4*half+k)*s.size("Planes") + 32*row})
			}
		}
	}
	avo.ADDQ(operand.U8(32), columns)
	avo.ADDQ(operand.U32(8*s.size("Planes")), records)
	avo.SUBQ(operand.U8(8), n)
	avo.JG(label("loop"))
	leave()
}

func emitInterpolate(s *source) {
	out, records, blocks, n := argument("out"), sliceArgument("records"), argument("blocks"), argument("n")
	ids, planes := avo.GP64(), argument("planes")
	field := s.fields("Blocks", blocks)
	avo.LEAQ(field("ID"), ids)
	one := load(splat(math.Float32bits(1)))
	loop := func(name string, halves int) {
		avo.Label(name)
		xs, y := [2]reg.VecVirtual{broadcast(field("X")), avo.YMM()}, broadcast(field("Y"))
		avo.VADDPS(splat(math.Float32bits(4)), xs[0], xs[1])
		evaluate := func(lane int) reg.VecVirtual {
			id, x := avo.GP64(), xs[lane/4]
			avo.MOVL(operand.Mem{Base: ids, Disp: 4 * lane}, id.As32())
			record := operand.Mem{Base: records, Index: id, Scale: 1}
			planes := load(record)
			avo.VFMADD231PS(record.Offset(64), y, planes)
			avo.VFMADD231PS(record.Offset(32), x, planes)
			if lane%4 < 3 {
				avo.VADDPS(one, x, x)
			}
			return planes
		}
		var sorted [2][4]reg.VecVirtual
		for lane := range 4 {
			left, right := evaluate(lane), evaluate(lane+4)
			for half := range halves {
				sorted[half][lane] = avo.YMM()
				avo.VPERM2F128(operand.U8(0x20+0x11*half), right, left, sorted[half][lane])
			}
		}
		for half := range halves {
			for k, row := range transpose(sorted[half]) {
				avo.VMOVUPS(row, operand.Mem{Base: out, Disp: (4*half + k) * s.size("Row")})
			}
		}
		avo.ADDQ(operand.U8(32), out)
		avo.ADDQ(operand.U8(32), ids)
		avo.ADDQ(operand.U8(4), blocks)
		avo.DECQ(n)
		avo.JG(label(name))
		leave()
	}
	avo.CMPQ(planes, operand.U8(4))
	avo.JG(label("eight"))
	loop("four", 1)
	loop("eight", 2)
}

func emitFilter(s *source) {
	out, texels, taps, n := argument("out"), sliceArgument("texels"), argument("taps"), argument("n")
	field := s.fields("Taps", taps)
	byChannel := load(words([8]uint32{0x05010400, 0x07030602, 0x0d090c08, 0x0f0b0e0a, 0x05010400, 0x07030602, 0x0d090c08, 0x0f0b0e0a}))
	signs, rounder := load(splat(0x80808080)), load(splat(0x01000100))
	var spreaders [2]reg.VecVirtual
	for half := range spreaders {
		a, b := uint32(0x01000100+0x08080808*half), uint32(0x05040504+0x08080808*half)
		spreaders[half] = load(words([8]uint32{a, a, b, b, a, a, b, b}))
	}
	// Each 64 bits hold one sample's pair of texels. Taking the samples as 0 1 4 5
	// and 2 3 6 7 lets unpacking spread their weights and packing restore their order.
	pairs := func(row string, first int) reg.VecVirtual {
		v := avo.YMM()
		for k, lane := range []int{first, first + 1, first + 4, first + 5} {
			index, pair := avo.GP64(), avo.YMM()
			avo.MOVL(field(row).Offset(4*lane), index.As32())
			if k == 0 {
				pair = v
			}
			avo.VPBROADCASTQ(operand.Mem{Base: texels, Index: index, Scale: 4}, pair)
			if k > 0 {
				avo.VPBLENDD(operand.U8(3<<(2*k)), pair, v, v)
			}
		}
		// VPMADDUBSW wants each channel's two values side by side, and signed.
		avo.VPSHUFB(byChannel, v, v)
		avo.VPXOR(signs, v, v)
		return v
	}
	spread := func(weights reg.VecVirtual, half int) reg.VecVirtual {
		v := avo.YMM()
		avo.VPSHUFB(spreaders[half], weights, v)
		return v
	}

	avo.Label("loop")
	across, down := load(splat(255)), load(field("Down"))
	avo.VPMULLW(field("Across"), across, across)
	avo.VPADDD(splat(128), across, across) // the bytes 128 − Across and Across
	avo.VPSLLD(operand.U8(8), down, down)
	var colors [2]reg.VecVirtual
	for half := range colors {
		upper, lower, weights := pairs("Upper", 2*half), pairs("Lower", 2*half), spread(across, half)
		avo.VPMADDUBSW(upper, weights, upper)
		avo.VPMADDUBSW(lower, weights, lower)
		avo.VPSUBW(upper, lower, lower)
		avo.VPMULHRSW(spread(down, half), lower, lower)
		avo.VPADDW(upper, lower, lower)
		avo.VPMULHRSW(rounder, lower, lower)
		colors[half] = lower
	}
	avo.VPACKSSWB(colors[1], colors[0], colors[0])
	avo.VPXOR(signs, colors[0], colors[0])
	avo.VMOVUPS(colors[0], operand.Mem{Base: out})
	avo.ADDQ(operand.U8(32), out)
	avo.ADDQ(operand.U8(32), taps)
	avo.SUBQ(operand.U8(8), n)
	avo.JG(label("loop"))
	leave()
}
