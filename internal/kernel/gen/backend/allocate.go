package backend

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/termrast/internal/kernel/gen/ir"
)

// Register allocation has two tiers. A global register, which lives across a label, is either pinned to
// one physical register or has a home in memory that each write updates, so jumps need no moves. The
// other physical registers cache values from one label to the next. When they run out, the value whose
// next use is farthest is spilled (Belady's rule).

// physical is a register of the CPU.
type physical struct {
	class  ir.Class
	number int
}

type allocator struct {
	*machine
	pinned []*register
	// held is what each unpinned physical register holds.
	held    map[physical]*register
	at      int // the instruction in hand
	spilled int // bytes
	lines   []string
}

// allocate returns a function's lines, and the size of its spill area.
func allocate(m *machine) (lines []string, spilled int) {
	m.code = coalesce(prune(m.code))
	all, depths := findIntervals(m.code)
	a := &allocator{machine: m, held: map[physical]*register{}}
	for _, class := range []ir.Class{ir.Vector, ir.Mask, ir.Scalar} {
		a.pinned = append(a.pinned, pin(all, depths, class, a.available(class))...)
	}
	for _, r := range a.pinned {
		if r.constant {
			a.move(r, r.home, a.spell(r.class, r.pinned))
		}
	}
	for at, inst := range m.code {
		a.at = at
		if inst.label != "" {
			a.lines = append(a.lines, inst.label+":")
			clear(a.held)
		} else {
			a.step(inst)
		}
	}
	return a.lines, a.spilled
}

func (a *allocator) available(class ir.Class) []int {
	all := a.registers[class]
	if class == ir.Vector {
		return all[:len(all)-a.tables]
	}
	return all
}

func (a *allocator) spell(class ir.Class, number int) string {
	return a.isa.name(a.machine, class, number, "move")
}

func (a *allocator) move(r *register, from, to string) {
	if from != to {
		a.lines = append(a.lines, a.isa.move(a.machine, r, from, to))
	}
}

// where returns the physical register that holds r, or −1.
func (a *allocator) where(r *register) int {
	for _, number := range a.available(r.class) {
		if number == r.pinned || a.held[physical{r.class, number}] == r {
			return number
		}
	}
	return -1
}

// source spells where r can be read.
func (a *allocator) source(r *register) string {
	if number := a.where(r); number >= 0 {
		return a.spell(r.class, number)
	}
	return r.home
}

// nextUse returns the next instruction after the present one that reads r, or MaxInt if a label comes first.
func (a *allocator) nextUse(r *register) int {
	if r == nil {
		return math.MaxInt
	}
	i, _ := slices.BinarySearch(r.uses, a.at+1)
	if i == len(r.uses) || slices.ContainsFunc(a.code[a.at:r.uses[i]], func(inst *instruction) bool { return inst.label != "" }) {
		return math.MaxInt
	}
	return r.uses[i]
}

// save writes r to its home, which it makes if need be.
func (a *allocator) save(r *register, number int) {
	if r.home == "" {
		size := 8
		if r.class == ir.Vector {
			size = 4 * a.Lanes
		}
		a.spilled += -a.spilled & (size - 1)
		r.home = a.isa.slot(a.spilled)
		a.spilled += size
	}
	a.move(r, a.spell(r.class, number), r.home)
}

// evict empties a physical register, and saves what it holds if that is needed later or is one of wanted.
func (a *allocator) evict(p physical, wanted []*register) {
	if r := a.held[p]; r != nil && r.home == "" && (a.nextUse(r) < math.MaxInt || slices.Contains(wanted, r)) {
		a.save(r, p.number)
	}
	delete(a.held, p)
}

// reserved reports whether a physical register is pinned at any of some instructions.
func (a *allocator) reserved(p physical, first, last int) bool {
	return slices.ContainsFunc(a.pinned, func(r *register) bool { return physical{r.class, r.pinned} == p && r.overlaps(first, last) })
}

// claim returns a physical register for r that holds none of keep.
func (a *allocator) claim(r *register, keep []*register) int {
	best, bestUse := physical{number: -1}, -1
	for _, number := range a.available(r.class) {
		p := physical{r.class, number}
		if a.reserved(p, a.at, a.at) || a.held[p] != nil && slices.Contains(keep, a.held[p]) {
			continue
		}
		if use := a.nextUse(a.held[p]); use > bestUse {
			best, bestUse = p, use
		}
	}
	if best.number < 0 {
		panic("out of registers")
	}
	a.evict(best, nil)
	return best.number
}

// fetch returns the physical register that holds r, after loading it if none does.
func (a *allocator) fetch(r *register, keep []*register) int {
	number := a.where(r)
	if number < 0 {
		number = a.claim(r, keep)
		a.move(r, r.home, a.spell(r.class, number))
		a.held[physical{r.class, number}] = r
	}
	return number
}

// form is one way to write an instruction. tied and memory are the numbers of inputs, or −1.
type form struct {
	text         string
	tied, memory int
}

func (a *allocator) parse(inst *instruction, text string) form {
	f := form{text, -1, -1}
	for _, match := range placeholder.FindAllStringSubmatch(text, -1) {
		i, _ := strconv.Atoi(match[1])
		switch modifier := match[2]; {
		case modifier == "t":
			f.tied = i
		case (modifier == "m" || modifier == "M" && !inst.in[i].oneWord) && a.where(inst.in[i]) < 0:
			f.memory = i
		}
	}
	return f
}

// inPlace reports whether the result can overwrite the tied input where that is.
func (a *allocator) inPlace(inst *instruction, tied *register) bool {
	if tied == inst.out {
		return a.where(tied) >= 0
	}
	return a.where(tied) >= 0 && tied.pinned < 0 && inst.out.pinned < 0 && a.nextUse(tied) == math.MaxInt
}

// cost returns how many loads and moves a form needs.
func (a *allocator) cost(inst *instruction, f form) (moves int) {
	for i, r := range inst.in {
		if i == f.tied && !a.inPlace(inst, r) || i != f.tied && i != f.memory && a.where(r) < 0 {
			moves++
		}
	}
	return moves
}

func (a *allocator) step(inst *instruction) {
	out := inst.out
	if out != nil && out.pinned >= 0 {
		a.evict(physical{out.class, out.pinned}, inst.in)
	}
	f := form{tied: 0, memory: -1} // a move is an instruction that does nothing to its tied input
	for i, text := range inst.forms {
		if other := a.parse(inst, text); i == 0 || a.cost(inst, other) < a.cost(inst, f) {
			f = other
		}
	}
	numbers := make([]int, len(inst.in))
	for i, r := range inst.in {
		if i != f.tied && i != f.memory {
			numbers[i] = a.fetch(r, inst.in)
		}
	}
	result := -1
	if out != nil {
		result = a.placeResult(inst, f)
	}
	text := placeholder.ReplaceAllStringFunc(f.text, func(text string) string {
		match := placeholder.FindStringSubmatch(text)
		i, _ := strconv.Atoi(match[1])
		switch {
		case match[1] == "d" || i == f.tied:
			return a.isa.name(a.machine, out.class, result, match[2])
		case i == f.memory:
			return inst.in[i].home
		}
		return a.isa.name(a.machine, inst.in[i].class, numbers[i], match[2])
	})
	if f.memory >= 0 && inst.in[f.memory].oneWord {
		text = strings.Replace(text, " ", ".BCST ", 1)
	}
	if text != "" {
		a.lines = append(a.lines, strings.Split(text, "; ")...)
	}
	if out != nil {
		a.record(out, result)
	}
}

// placeResult returns the physical register that an instruction writes, with the tied input in it.
func (a *allocator) placeResult(inst *instruction, f form) int {
	out := inst.out
	switch {
	case f.tied < 0 && out.pinned >= 0:
		return out.pinned
	case f.tied < 0:
		return a.claim(out, nil)
	case a.inPlace(inst, inst.in[f.tied]):
		return a.where(inst.in[f.tied])
	}
	result := out.pinned
	if result < 0 || slices.Contains(inst.in, out) {
		result = a.claim(out, inst.in)
	}
	tied := inst.in[f.tied]
	from := a.source(tied)
	if tied.constant && a.Arch == "arm64" {
		from = tied.home // a move would take one of as few as two vector pipes, and a load does not
	}
	a.move(tied, from, a.spell(out.class, result))
	return result
}

// record notes that a physical register holds the new value of r.
func (a *allocator) record(r *register, number int) {
	if r.pinned >= 0 {
		a.move(r, a.spell(r.class, number), a.spell(r.class, r.pinned))
		return
	}
	delete(a.held, physical{r.class, a.where(r)})
	a.held[physical{r.class, number}] = r
	if r.global {
		a.save(r, number)
	}
}
