package backend

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/termrast/internal/kernel/gen/ir"
)

// interval is the instructions over which a register is live, by their indices.
type interval struct {
	first, last int
	// uses holds the instructions that read it, in order.
	uses []int
	// weight estimates how often it is accessed, and depth is that of the deepest loop that does so.
	weight, depth int
}

func (a *interval) overlaps(first, last int) bool { return a.first <= last && first <= a.last }

// prune drops the instructions whose results nothing reads, which selection leaves where it merges operations.
func prune(code []*instruction) []*instruction {
	read := map[*register]bool{}
	dead := func(inst *instruction) bool { return inst.out != nil && !inst.out.variable && !read[inst.out] }
	for _, inst := range slices.Backward(code) {
		for _, r := range inst.in {
			read[r] = read[r] || !dead(inst)
		}
	}
	return slices.DeleteFunc(code, dead)
}

// coalesce lets an instruction write straight to the variable that its result is then copied to.
func coalesce(code []*instruction) []*instruction {
	reads := map[*register]int{}
	for _, inst := range code {
		for _, r := range inst.in {
			reads[r]++
		}
	}
	var kept []*instruction
	for _, inst := range code {
		if inst.forms != nil || inst.out == nil || inst.in[0].variable || reads[inst.in[0]] > 1 || !redirect(kept, inst.in[0], inst.out) {
			kept = append(kept, inst)
		}
	}
	return kept
}

// redirect makes the instruction that writes from write to instead, if nothing after it touches that or jumps.
func redirect(code []*instruction, from, to *register) bool {
	for _, inst := range slices.Backward(code) {
		if inst.out == from {
			inst.out = to
			return true
		}
		if inst.label != "" || inst.target != "" || inst.out == to || slices.Contains(inst.in, to) {
			break
		}
	}
	return false
}

// An access to a value in memory is cheap if the instruction can make it, and otherwise costly.
const cheap, costly = 1, 4

func (inst *instruction) costInMemory(input int) int {
	if forms := strings.ToLower(strings.Join(inst.forms, "")); strings.Contains(forms, fmt.Sprintf("{%dm}", input)) && !inst.in[input].variable {
		return cheap
	}
	return costly
}

// findIntervals returns the registers in the order that they first appear, and each instruction's depth in loops.
// A register is global if it is a variable or a constant, or lives across a label.
func findIntervals(code []*instruction) (all []*register, depths []int) {
	depths = make([]int, len(code))
	labels, loops := map[string]int{}, [][2]int(nil)
	for at, inst := range code {
		if inst.label != "" {
			labels[inst.label] = at
		} else if start, back := labels[inst.target]; back {
			loops = append(loops, [2]int{start, at})
		}
	}
	for _, loop := range loops {
		for at := loop[0]; at <= loop[1]; at++ {
			depths[at]++
		}
	}
	seen, lastLabel := map[*register]bool{}, -1
	touch := func(r *register, at, weight int) {
		if !seen[r] {
			seen[r], all = true, append(all, r)
			r.first, r.pinned = at, -1
		}
		r.last, r.weight, r.depth = at, r.weight+weight<<(3*depths[at]), max(r.depth, depths[at])
		r.global = r.global || r.variable || r.constant || r.first < lastLabel
	}
	for at, inst := range code {
		if inst.label != "" {
			lastLabel = at
		}
		for i, r := range inst.in {
			touch(r, at, inst.costInMemory(i))
			r.uses = append(r.uses, at)
		}
		if inst.out != nil {
			touch(inst.out, at, costly)
		}
	}
	for _, r := range all {
		if r.constant {
			r.first = -1 // if it is pinned, it is loaded on entry
		}
		for _, loop := range loops {
			if r.first < loop[0] && r.last >= loop[0] {
				r.last = max(r.last, loop[1])
			}
		}
	}
	return all, depths
}

// operands is the most registers of one class that an instruction needs. So many must stay unpinned.
const operands = 3

// pin gives physical registers to the global ones that are accessed most, while local values still have room.
func pin(all []*register, depths []int, class ir.Class, physical []int) (pinned []*register) {
	locals, taken := make([]int, len(depths)), make([]int, len(depths))
	var globals []*register
	for _, r := range all {
		if r.class == class && r.global && (r.depth > 0 || !r.constant) {
			globals = append(globals, r)
		} else if r.class == class && !r.global {
			for at := r.first; at < r.last; at++ {
				locals[at]++
			}
		}
	}
	slices.SortStableFunc(globals, func(a, b *register) int { return cmp.Compare(b.weight, a.weight) })
	for _, r := range globals {
		fits := true
		for at := max(r.first, 0); at <= r.last; at++ {
			// Spills outside its deepest loop are worth a register inside it.
			needed := operands
			if depths[at] >= r.depth {
				needed = max(needed, locals[at]+1)
			}
			fits = fits && taken[at]+needed < len(physical)
		}
		for _, number := range slices.Backward(physical) {
			clashes := func(other *register) bool { return other.pinned == number && other.overlaps(r.first, r.last) }
			if fits && !slices.ContainsFunc(pinned, clashes) {
				r.pinned, pinned = number, append(pinned, r)
				for at := max(r.first, 0); at <= r.last; at++ {
					taken[at]++
				}
				break
			}
		}
	}
	return pinned
}
