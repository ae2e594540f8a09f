package twins

import "example.com/termrast/internal/kernel/gen/ir"

// filter blends in 16-bit fixed point, first across and then down. Each 64 bits of a vector hold one
// sample's pair of texels, so a vector of samples takes two: for the first and the last two of each quad.
// The weights across are negated, since 128 fits a signed byte only that way.
func filter(f *builder) {
	texels, taps, out, left := f.Arg("texels"), f.Var(f.Arg("taps")), f.Var(f.Arg("out")), f.Var(f.Arg("n"))
	again, tap := f.Loop("samples"), f.fields("Taps", at(taps))
	pairs := func(row string, half int) *ir.Value {
		var parts []ir.Address
		for k := range f.Lanes / 2 {
			sample := k/2*4 + 2*half + k%2
			parts = append(parts, at(texels).Indexed(f.LoadInt(tap(row).Plus(4*sample), 4), 4))
		}
		byChannel := f.Words(0x05010400, 0x07030602, 0x0d090c08, 0x0f0b0e0a)
		return f.Op(ir.ShuffleBytes, f.LoadParts(8, parts...), byChannel)
	}
	// spread repeats two bytes of each of a half's samples for its four channels.
	spread := func(weights *ir.Value, half int, bytes uint32) *ir.Value {
		first := bytes*0x10001 + 0x08080808*uint32(half)
		return f.Op(ir.ShuffleBytes, weights, f.Words(first, first, first+0x04040404, first+0x04040404))
	}

	// The low two bytes of across are Across − 128 and −Across. Down goes in the high byte, so that 128 would be 1.
	across, down := f.load(tap("Across")), f.load(tap("Down"))
	across = f.Op(ir.Sub, f.Op(ir.Add, across, f.Words(128)), f.Op(ir.Shl, across, f.Words(8)))
	var colors [2]*ir.Value
	for half := range colors {
		weights := spread(across, half, 0x0100)
		upper, lower := f.Op(ir.DotBytes, pairs("Upper", half), weights), f.Op(ir.DotBytes, pairs("Lower", half), weights)
		sum := f.Op(ir.Add16, upper, f.Op(ir.MulRound16, f.Op(ir.Sub16, lower, upper), spread(down, half, 0x0001)))
		colors[half] = f.Op(ir.MulRound16, sum, f.Words(0xff00ff00)) // divides by −128
	}
	f.Store(at(out), f.Op(ir.Narrow, colors[0], colors[1]))
	f.Advance(out, 4*f.Lanes)
	f.Advance(taps, 4*f.Lanes)
	f.Advance(left, -f.Lanes)
	f.Jump(ir.JumpIfNotLess, again, left, f.Int(1))
}
