//go:build linux || darwin

package kernel

import (
	"os"
	"runtime/debug"
	"syscall"
	"testing"
	"unsafe"
)

// guarded returns n values that end where a page that faults begins.
func guarded[T any](t *testing.T, n int) []T {
	page, size := os.Getpagesize(), n*int(unsafe.Sizeof(*new(T)))
	environment := (size + page - 1) / page * page
	memory, err := syscall.Mmap(-1, 0, environment+page, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err == nil {
		err = syscall.Mprotect(memory[environment:], syscall.PROT_NONE)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = syscall.Munmap(memory) })
	return unsafe.Slice((*T)(unsafe.Pointer(&memory[environment-size])), n)
}

func faults(f func()) (faulted bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { faulted = recover() != nil }()
	f()
	return false
}

func TestKernelsStayInsideTheirSlices(t *testing.T) {
	if floats := guarded[float32](t, 1); !faults(func() { unsafe.Slice(&floats[0], 2)[1] = 1 }) {
		t.Fatal("the guard does not fault")
	}
	onEachLevel(t, func(t *testing.T) {
		for n := 1; n <= 2*Widest+1; n++ {
			f, w, whole := guarded[float32](t, n), guarded[uint32](t, n), (n+Lanes-1)&^(Lanes-1)
			records, row := guarded[Planes](t, whole), guarded[float32](t, whole)
			taps, blocks := new(Taps), new(Blocks)
			for i := range taps.Upper {
				taps.Upper[i], taps.Lower[i], blocks.ID[i] = uint32(whole-2), uint32(whole-2), uint32((whole-1)*PlanesSize)
			}
			for name, run := range map[string]func(){
				"Project":          func() { Project(new(Vertices), f, f, f, new(View), new(Window), n) },
				"Classify":         func() { Classify(new(Vertices), f, f, f, new(View), new(Window), n) },
				"CullSmall":        func() { CullSmall(new([MaxTriangles]uint32), w, new(Vertices)) },
				"Prefetch":         func() { Prefetch(f, w) },
				"AnyVisible":       func() { AnyVisible(&row[0], whole, n, 1, -1) },
				"PackPlanes":       func() { PackPlanes(records, new([Lanes]Attribute), n) },
				"Interpolate":      func() { Interpolate(new([Lanes]Row), records, blocks, Lanes, 1) },
				"Filter":           func() { Filter(new(Words), guarded[uint32](t, whole), taps, n) },
				"Outline":          func() { Outline(w, f, f, f, f, f, new(OutlineStyle), n) },
				"AmbientOcclusion": func() { AmbientOcclusion(f, f, f, f, new(TapPair), n) },
				"EyeDome":          func() { EyeDome(f, f, f, f, new(TapPair), n) },
				"BoxBlur":          func() { BoxBlur(f, f, f, f, n) },
				"Darken":           func() { Darken(w, f, f, n) },
				"StartSums":        func() { StartSums(w, w, n) },
				"AddToSums":        func() { AddToSums(w, w, w, n) },
			} {
				if faults(run) {
					t.Errorf("%s overruns %d values", name, n)
				}
			}
		}
	})
}
