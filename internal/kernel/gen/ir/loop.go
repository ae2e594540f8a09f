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
	independent := !slices.ContainsFunc(body, func(v *Value) bool { return v.Op == Set || slices.Contains(v.Args, offset) })
	stages := split(body)
	f.Jump(JumpIfNotLess, done, offset, end)
	if independent && len(stages) > 1 {
		f.pipeline(stages, offset, end)
	} else {
		again := f.Loop("loop")
		f.Code = append(f.Code, slices.Concat(stages...)...)
		f.Advance(offset, step)
		f.Jump(JumpIfLess, again, offset, end)
	}
	f.Place(done)
}

// split cuts code at each NextStage.
func split(code []*Value) (stages [][]*Value) {
	stages = make([][]*Value, 1)
	for _, v := range code {
		if v.Op == NextStage {
			stages = append(stages, nil)
		} else {
			stages[len(stages)-1] = append(stages[len(stages)-1], v)
		}
	}
	return stages
}

// pipeline emits a software pipeline: in each turn, stage k works on the vector that the first stage had k turns ago.
// A CPU overlaps little of two long chains of dependent operations, but runs the stages' short ones side by side.
func (f *Func) pipeline(stages [][]*Value, offset, end *Value) {
	// A latch holds a value between two stages: next is written in one turn, and read as held in the one after.
	type latch struct{ value, next, held *Value }
	latches := make([][]latch, len(stages))
	for k := range stages[1:] {
		later := slices.Concat(stages[k+1:]...)
		for _, v := range slices.Concat(stages[:k+1]...) {
			if slices.ContainsFunc(later, func(reader *Value) bool { return slices.Contains(reader.Args, v) }) {
				zero := map[Class]*Value{Vector: f.Words(0), Mask: f.Bool(false)}[v.Class]
				latches[k] = append(latches[k], latch{v, f.Var(zero), f.Var(zero)})
			}
		}
	}
	step, ends := 4*f.Lanes, []*Value{}
	for k := range stages {
		ends = append(ends, f.Op(AddInt, end, f.Int(k*step)))
	}
	again := f.Loop("pipeline")
	for k, stage := range stages {
		// While the pipeline fills and drains, a stage that touches memory is skipped, and the others idle on zeros.
		skip, guarded := f.NewLabel("skip"), slices.ContainsFunc(stage, func(v *Value) bool { return v.At.Base != nil })
		if guarded && k > 0 {
			f.Jump(JumpIfLess, skip, offset, f.Int(k*step))
		}
		if guarded && k < len(stages)-1 {
			f.Jump(JumpIfNotLess, skip, offset, ends[k])
		}
		copies := map[*Value]*Value{}
		for _, l := range slices.Concat(latches[:k]...) {
			copies[l.value] = l.held
		}
		for _, v := range stage {
			f.repeat(v, copies, offset, -k*step)
		}
		for _, l := range latches[k] {
			f.Set(l.next, copies[l.value])
		}
		if guarded {
			f.Place(skip)
		}
	}
	for _, l := range slices.Concat(latches...) {
		f.Set(l.held, l.next)
	}
	f.Advance(offset, step)
	f.Jump(JumpIfLess, again, offset, ends[len(ends)-1])
}

// repeat emits a copy of v that reads the copies of its arguments, and whose address is moved if offset indexes it.
func (f *Func) repeat(v *Value, copies map[*Value]*Value, offset *Value, bytes int) {
	own := *v
	own.Args = slices.Clone(v.Args)
	for i, arg := range v.Args {
		own.Args[i] = cmp.Or(copies[arg], arg)
	}
	if v.At.Index == offset {
		own.At.Offset += bytes
	}
	copies[v], f.Code = &own, append(f.Code, &own)
}
