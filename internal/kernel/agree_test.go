//go:build unix

package kernel

import (
	"fmt"
	"math"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"unsafe"
)

// kernelInfo is what gen tells of a kernel. run is its exported function.
type kernelInfo struct {
	name, params          string
	run                   any
	twin, exact, compacts bool
}

// argumentMakers holds a function for each kernel that random arguments do not suit. It gets those, and returns valid ones.
var argumentMakers = map[string]func(m *maker, random []reflect.Value) []reflect.Value{}

// spareEnds names, for each twin that appends to an array, that array. Its elements past the last are unspecified.
var spareEnds = map[string]string{
	"Fill": "t.Passed", "FillLayers": "t.Passed", "FillWinding": "t.Passed", "CoveredBlocks": "out", "CullSmall": "kept",
	"ListRays": "rays",
}

// outcome is a kernel's arguments before a call, and its arguments and results after.
type outcome struct {
	before, after []region
	failure       any
}

// variant is a change to a trial's arguments.
type variant uint8

const (
	asMade  variant = iota
	rounded         // n is rounded up to whole vectors
	shaken          // and the floats' last bits change, which shows the results that are ill-conditioned
)

// call runs a trial of a kernel at a level.
func (k *kernelInfo) call(a *arena, trial int, level Level, how variant) (o outcome) {
	a.used = 0
	m, run, names := newMaker(a, trial, k.exact), reflect.ValueOf(k.run), strings.Fields(k.params)
	m.shake = how == shaken
	var args []reflect.Value
	for typ := range run.Type().Ins() {
		if k.twin {
			args = append(args, reflect.Zero(typ))
		} else {
			args = append(args, m.value(typ))
		}
	}
	n := slices.Index(names, "n")
	if !k.twin {
		args[n].SetInt(int64(m.n))
	}
	if valid := argumentMakers[k.name]; valid != nil {
		args = valid(m, args)
	}
	record := func() (all []region) {
		for i, arg := range args {
			all = snapshot(all, names[i], arg)
		}
		return all
	}
	if level == Go && how == asMade {
		o.before = record()
	}

	defer func(best Level) { Using, vectorized, o.failure = best, false, recover() }(Using)
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	Using, vectorized = level, true
	given := slices.Clone(args)
	if how != asMade && n >= 0 {
		given[n] = reflect.ValueOf(roundUp(int(args[n].Int())))
	}
	results := run.Call(given)
	o.after = record()
	for _, result := range results {
		o.after = snapshot(o.after, "result", result)
	}
	return o
}

// near reports whether two words are the same but for fused products. An integer may be four colour channels.
func near(a, b uint32, float, exact bool) bool {
	x, y := float64(math.Float32frombits(a)), float64(math.Float32frombits(b))
	switch {
	case a == b || float && math.IsNaN(x) && math.IsNaN(y):
		return true
	case exact:
		return false
	case float:
		return math.Abs(x-y) <= 1e-4*(math.Abs(x)+0.1)
	case a-b+1 <= 2:
		return true
	}
	for shift := 0; shift < 32; shift += 8 {
		if a>>shift&255-b>>shift&255+1 > 2 {
			return false
		}
	}
	return true
}

// tally compares vector code with Go over several trials.
type tally struct {
	written, wrong int
	example        string
}

// reference is what Go gives for each variant.
type reference [3]outcome

// excuses reports whether a word that differs from Go's is unspecified, or is ill-conditioned in a kernel that is not exact.
func (ref *reference) excuses(k *kernelInfo, r, i int, own uint32) bool {
	want := ref[asMade]
	region, whole := want.after[r], ref[rounded].after[r].words[i]
	if r >= len(want.before) { // a result
		if region.float && region.words[i]|own == 1<<31 {
			return true
		}
	} else {
		appends := k.compacts || spareEnds[k.name] != "" && strings.HasPrefix(region.name, spareEnds[k.name])
		pastCount := k.twin && len(want.after) > len(want.before) && i >= int(want.after[len(want.before)].words[0])
		if appends && (pastCount || region.words[i] == want.before[r].words[i]) || near(whole, own, region.float, k.exact) {
			return true
		}
	}
	infinite := region.float && whole<<1>>24 == 255
	return !k.exact && (infinite || !near(whole, ref[shaken].after[r].words[i], region.float, false))
}

func (c *tally) compare(k *kernelInfo, trial int, got outcome, ref *reference) {
	want := ref[asMade]
	for r, region := range want.after {
		result := r >= len(want.before)
		for i, word := range region.words {
			written, own := result || word != want.before[r].words[i], got.after[r].words[i]
			if written {
				c.written++
			}
			if !near(word, own, region.float, k.exact || !written || result && !region.float) && !ref.excuses(k, r, i, own) {
				c.wrong++
				c.example = fmt.Sprintf("in trial %d, word %d of %s is %#x (%v), and in Go %#x (%v)",
					trial, i, region.name, own, math.Float32frombits(own), word, math.Float32frombits(word))
			}
		}
	}
}

func TestEachKernelAgreesWithItsGo(t *testing.T) {
	a := &arena{t: t}
	for _, k := range kernels {
		t.Run(k.name, func(t *testing.T) {
			if k.twin && argumentMakers[k.name] == nil {
				t.Fatal("a twin reads memory unchecked, so it needs an entry in argumentMakers")
			}
			k.compareLevels(t, a)
		})
	}
}

func (k *kernelInfo) compareLevels(t *testing.T, a *arena) {
	tallies, compared := make([]tally, Using+1), 0
	for trial := range 30 {
		want := k.call(a, trial, Go, asMade)
		ref := reference{want, want, want}
		if !k.twin || !k.exact {
			ref[rounded] = k.call(a, trial, Go, rounded)
		}
		ref[shaken] = ref[rounded]
		if !k.twin && !k.exact {
			ref[shaken] = k.call(a, trial, Go, shaken)
		}
		valid := !slices.ContainsFunc(ref[:], func(o outcome) bool { return o.failure != nil })
		if valid {
			compared++
		}
		for level := Go + 1; level <= Using; level++ {
			got := k.call(a, trial, level, asMade)
			if _, fault := got.failure.(interface{ Addr() uintptr }); fault || got.failure != nil && want.failure == nil {
				t.Fatalf("%v fails in trial %d: %v", level, trial, got.failure)
			}
			if valid {
				tallies[level].compare(k, trial, got, &ref)
			}
		}
	}
	if compared < 4 {
		t.Fatal("the Go panics on nearly all random arguments; give the kernel an entry in argumentMakers")
	}
	for level, c := range tallies[1:] {
		// A fused product can tip a comparison, or be what is left after cancellation.
		if c.wrong > 0 && (k.exact || c.wrong*200 > c.written) {
			t.Errorf("%v differs in %d of %d words: %s", Level(level+1), c.wrong, c.written, c.example)
		}
		if c.written == 0 && k.name != "Prefetch" {
			t.Error("the kernel writes nothing for random arguments; give it an entry in argumentMakers")
		}
	}
}

func TestTheArenaCatchesAnOverrun(t *testing.T) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() == nil {
			t.Error("no fault")
		}
	}()
	unsafe.Slice((*byte)((&arena{t: t}).allocate(4)), 5)[4] = 1
}
