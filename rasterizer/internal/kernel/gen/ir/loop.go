package ir

import (
	"cmp"
	"slices"
)

// LoopOverLanes makes a loop of all code so far. It runs while the variable offset, which grows by a
// vector's bytes, is less than end. What is the same in each turn is hoisted, so the loop must not write what that reads.
func (f *Func) LoopOverLanes(offset, end *Value) {
	var body []*Value
	f.Code = slices.DeleteFunc(f.Code, func(v *Value) bool {
		inside := v.Varying && v.Op != Var || v.Inner || v.Op == Label
		if inside {
			body = append(body, v)
		}
		return inside
	})
	body = live(body)
	done, step := f.NewLabel("done"), 4*f.Lanes
	if f.jams(body, offset) {
		last, lastStart := f.NewLabel("last"), f.Op(AddInt, end, f.Int(-step))
		f.Jump(JumpIfNotLess, last, offset, lastStart)
		again := f.Loop("pairs")
		f.jam(body, offset)
		f.Advance(offset, 2*step)
		f.Jump(JumpIfLess, again, offset, lastStart)
		f.Place(last)
		f.Jump(JumpIfNotLess, done, offset, end)
		f.Code = append(f.Code, body...)
	} else {
		f.Jump(JumpIfNotLess, done, offset, end)
		again := f.Loop("loop")
		f.Code = append(f.Code, body...)
		f.Advance(offset, step)
		f.Jump(JumpIfLess, again, offset, end)
	}
	f.Place(done)
}

// maxJammed is the longest body that is worth running two of at once. Longer ones would spill.
const maxJammed = 100

// jams reports whether to unroll the loop by two: if the target has 32 registers, and turns share only their offset.
func (f *Func) jams(body []*Value, offset *Value) bool {
	return f.Lanes != 8 && len(body) <= maxJammed && !slices.ContainsFunc(body, func(v *Value) bool {
		return v.Op == Set || v.Op == Gather || slices.Contains(v.Args, offset)
	})
}

// jam emits two turns of the loop, interleaved, so that each runs while the other waits for its results.
func (f *Func) jam(body []*Value, offset *Value) {
	copies := [2]map[*Value]*Value{{}, {}}
	for _, v := range body {
		for turn, copyOf := range copies {
			own := *v
			own.Args = slices.Clone(v.Args)
			for i, arg := range v.Args {
				own.Args[i] = cmp.Or(copyOf[arg], arg)
			}
			if v.At.Index == offset {
				own.At.Offset += turn * 4 * f.Lanes
			}
			copyOf[v], f.Code = &own, append(f.Code, &own)
		}
	}
}
