package backend

import (
	"fmt"
	"strings"

	"example.com/termrast/internal/kernel/gen/ir"
)

// access emits an instruction in whose forms @ stands for an address.
func (x86) access(m *machine, class ir.Class, forms string, at ir.Address, in ...*register) *register {
	text := fmt.Sprintf("%d({%d})", at.Offset, len(in))
	in = append(in, m.input(at.Base))
	if at.Index != nil {
		text += fmt.Sprintf("({%d}*%d)", len(in), at.Scale)
		in = append(in, m.input(at.Index))
	}
	return m.emit(class, strings.ReplaceAll(forms, "@", text), in...)
}

func (x x86) lowerMemory(m *machine, v *ir.Value) *register {
	in := m.inputs(v.Args)
	access := func(forms string, in ...*register) *register { return x.access(m, v.Class, forms, v.At, in...) }
	switch v.Op {
	case ir.Load:
		return access("VMOVUPS @, {d}")
	case ir.Broadcast:
		return access("VBROADCASTSS @, {d}")
	case ir.Store:
		return access(map[int]string{0: "VMOVUPS {0}, @", 16: "VMOVUPS {0x}, @"}[v.Size], in...)
	case ir.StoreIf:
		if x.wide {
			return access("VMOVUPS {0}, {1}, @", in...)
		}
		// VMASKMOVPS is slow on AMD's CPUs.
		mask, yes, no := in[1], in[0], x.access(m, ir.Vector, "VMOVUPS @, {d}", v.At)
		if m.absorbs(v.Args[1], ir.MaskNot) {
			mask, yes, no = m.input(v.Args[1].Args[0]), no, yes
		}
		return access("VMOVUPS {0}, @", x.apply(m, ir.Select, ir.Vector, mask, yes, no))
	case ir.LoadInt:
		return access(x86Loads[v.Size] + " @, {d}")
	case ir.StoreInt:
		return access("MOVL {0}, @", in...)
	case ir.Prefetch:
		return access("PREFETCHT0 @")
	case ir.LoadIf:
		return access(map[bool]string{false: "VMASKMOVPS @, {0}, {d}", true: "VMOVUPS.Z @, {0}, {d}"}[x.wide], in...)
	case ir.LoadParts:
		return x.loadParts(m, v.Parts, v.Size, m.Lanes/len(v.Parts))
	case ir.Lookup:
		low := access("VPERMD @, {0}, {d}", in...)
		if x.wide {
			return low
		}
		high := x.access(m, ir.Vector, "VPERMD @, {0}, {d}", v.At.Plus(32), in...)
		return x.apply(m, ir.Select, ir.Vector, m.vector("VPSLLD $28, {0}, {d}", in[0]), high, low)
	case ir.Gather:
		if index := v.Args[0]; x.wide && index.Op == ir.And && index.Args[1].Is(127) {
			return x.permuteWords(m, v.At, in[0], 128)
		}
		return x.gather(m, v.At, in[0])
	}
	panic(fmt.Sprintf("%s has no %s", m.Name, v.Op))
}

// loadParts broadcasts each part, and blends them in a tree. share is how many lanes a part fills.
func (x x86) loadParts(m *machine, parts []ir.Address, size, share int) *register {
	broadcast := map[int]string{4: "VBROADCASTSS", 8: "VBROADCASTSD", 16: "VBROADCASTF128"}[size]
	if x.wide && size > 4 {
		broadcast = fmt.Sprint("VBROADCASTF32X", size/4)
	}
	if len(parts) == 1 {
		return x.access(m, ir.Vector, broadcast+" @, {d}", parts[0])
	}
	half, upper := len(parts)/2, uint16(0)
	for lane := range m.Lanes {
		upper |= uint16(lane/(half*share)%2) << lane
	}
	low := x.loadParts(m, parts[:half], size, share)
	switch {
	case x.wide && half == 1:
		return x.access(m, ir.Vector, broadcast+" @, {0}, {1t}", parts[1], x.mask(m, upper), low)
	case x.wide:
		return x.apply(m, ir.Select, ir.Vector, x.mask(m, upper), x.loadParts(m, parts[half:], size, share), low)
	case size == 16:
		return x.access(m, ir.Vector, "VINSERTF128 $1, @, {0}, {d}", parts[1], low)
	}
	return m.vector(fmt.Sprintf("VPBLENDD $%#x, {1M}, {0}, {d}", upper), low, x.loadParts(m, parts[half:], size, share))
}

// permuteWords looks up a table of 32 words or a greater power of two. Up to 128, that is quicker than a gather.
func (x x86) permuteWords(m *machine, at ir.Address, index *register, size int) *register {
	if size == 32 {
		return x.access(m, ir.Vector, "VPERMT2D @, {0}, {1t}", at.Plus(64), index, x.access(m, ir.Vector, "VMOVUPS @, {d}", at))
	}
	upper := m.pure(ir.Mask, commutative("VPTESTMD"), index, m.words(uint32(size/2)))
	return x.apply(m, ir.Select, ir.Vector, upper, x.permuteWords(m, at.Plus(2*size), index, size/2), x.permuteWords(m, at, index, size/2))
}

// gather uses plain loads in AVX2, since they are faster than its gather instruction on most CPUs.
func (x x86) gather(m *machine, at ir.Address, index *register) *register {
	base := m.input(at.Base)
	if x.wide {
		// The instruction clears its mask, and must not write over its index.
		all, zero := m.emit(ir.Mask, "KXNORW K0, K0, {d}"), m.emit(ir.Vector, "VPXORD {d}, {d}, {d}")
		return m.emit(ir.Vector, fmt.Sprintf("VPGATHERDD %d({0})({1}*4), {2}, {3t}", at.Offset), base, index, all, zero)
	}
	var halves [2]*register
	for half, index := range []*register{index, m.vector("VEXTRACTI128 $1, {0}, {dx}", index)} {
		word := fmt.Sprintf("%d({0})({1}*4)", at.Offset)
		halves[half] = m.emit(ir.Vector, "VMOVD "+word+", {dx}", base, m.scalar("VMOVD {0x}, {d}", index))
		for lane := 1; lane < 4; lane++ {
			k := m.scalar(fmt.Sprintf("VPEXTRD $%d, {0x}, {d}", lane), index)
			halves[half] = m.emit(ir.Vector, fmt.Sprintf("VPINSRD $%d, %s, {2x}, {dx}", lane, word), base, k, halves[half])
		}
	}
	return m.vector("VINSERTI128 $1, {1x}, {0}, {d}", halves[0], halves[1])
}
