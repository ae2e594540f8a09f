//go:build unix

package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"syscall"
	"testing"
	"unsafe"
)

// arena hands out memory that ends where a page that faults begins, so that an overrun cannot pass unseen.
type arena struct {
	t      *testing.T
	blocks [][]byte
	used   int
}

func (a *arena) allocate(size int) unsafe.Pointer {
	const room = 1 << 20
	if a.used == len(a.blocks) {
		const access = syscall.PROT_READ | syscall.PROT_WRITE
		memory, err := syscall.Mmap(-1, 0, room+os.Getpagesize(), access, syscall.MAP_ANON|syscall.MAP_PRIVATE)
		if err == nil {
			err = syscall.Mprotect(memory[room:], syscall.PROT_NONE)
		}
		if err != nil {
			a.t.Fatal(err)
		}
		a.t.Cleanup(func() { _ = syscall.Munmap(memory) })
		a.blocks = append(a.blocks, memory)
	}
	a.used++
	block := a.blocks[a.used-1][room-size:]
	clear(block[:size])
	return unsafe.Pointer(&block[0])
}

// maker makes random arguments. Two with the same trial make the same.
type maker struct {
	*rand.Rand
	*arena
	trial int
	// n is the number of lanes to run, and length that of each slice.
	n, length    int
	exact, shake bool
}

func newMaker(a *arena, trial int, exact bool) *maker {
	m := &maker{Rand: rand.New(rand.NewPCG(uint64(trial), 1)), arena: a, trial: trial, exact: exact}
	m.n = []int{32, 16, 1, 64, 5, 32, 17, 24, 0, 128, 31}[trial%11]
	m.length = []int{m.n + 300, roundUp(m.n), m.n + 40, m.n}[trial%4]
	return m
}

func roundUp(n int) int { return (n + Widest - 1) &^ (Widest - 1) }

var zero float32 // dividing by it gives the CPU's own NaN

// float returns fractions in most trials, since most kernels are meant for them. Only an exact kernel is given extremes.
func (m *maker) float() float32 {
	switch kind := m.trial % 5; {
	case kind == 1:
		return float32(m.NormFloat64() * 4)
	case kind == 3 && m.exact:
		return float32(m.IntN(9)-4) / 2
	case kind == 4 && m.exact && m.IntN(4) == 0:
		return []float32{zero, -zero, 1 / zero, -1 / zero, zero / zero, 1e-40, 3e38, -5e9, 1}[m.IntN(9)]
	}
	return m.Float32()
}

// word returns small numbers in some trials, which suit indices.
func (m *maker) word() uint32 {
	switch m.trial % 3 {
	case 0:
		return m.Uint32N(4)
	case 1:
		return m.Uint32()
	}
	return m.Uint32N(40) * []uint32{1, 1, 50, math.MaxUint32}[m.IntN(1+m.trial/3%4)]
}

// value returns a random value of a type.
func (m *maker) value(typ reflect.Type) reflect.Value {
	v := reflect.New(typ).Elem()
	m.fill(v)
	return v
}

// slice returns random elements, which lie in the arena unless they hold pointers.
func (m *maker) slice(elem reflect.Type, length int) reflect.Value {
	s := reflect.MakeSlice(reflect.SliceOf(elem), length, length)
	if !hasPointers(elem) {
		s = reflect.SliceAt(elem, m.allocate(length*int(elem.Size())), length)
	}
	m.fill(reflect.NewAt(reflect.ArrayOf(length, elem), s.UnsafePointer()).Elem())
	return s
}

func hasPointers(typ reflect.Type) bool {
	switch typ.Kind() {
	case reflect.Array:
		return hasPointers(typ.Elem())
	case reflect.Struct:
		for field := range typ.Fields() {
			if hasPointers(field.Type) {
				return true
			}
		}
	}
	return typ.Kind() == reflect.Pointer || typ.Kind() == reflect.Slice
}

func (m *maker) fill(v reflect.Value) {
	v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem() // which lets unexported fields be set
	if words, float, ok := wordsOf(v); ok {
		for i := range words {
			if float {
				words[i] = math.Float32bits(m.float())
				if noise := m.Uint32N(32); m.shake {
					words[i] ^= noise
				}
			} else {
				words[i] = m.word()
			}
		}
		return
	}
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(m.slice(v.Type().Elem(), 1).Index(0).Addr())
	case reflect.Slice:
		v.Set(m.slice(v.Type().Elem(), m.length))
	case reflect.Array:
		for i := range v.Len() {
			m.fill(v.Index(i))
		}
	case reflect.Struct:
		for _, field := range v.Fields() {
			m.fill(field)
		}
	case reflect.Bool:
		v.SetBool(m.IntN(2) == 0)
	case reflect.Int:
		v.SetInt(m.Int64N(5))
	case reflect.Uint8, reflect.Uint16:
		v.SetUint(uint64(m.word()))
	}
}

// wordsOf returns the memory of a 32-bit number or an array of them.
func wordsOf(v reflect.Value) (words []uint32, float, ok bool) {
	elem := v.Type()
	for elem.Kind() == reflect.Array {
		elem = elem.Elem()
	}
	if kind := elem.Kind(); kind != reflect.Float32 && kind != reflect.Int32 && kind != reflect.Uint32 {
		return nil, false, false
	}
	return unsafe.Slice((*uint32)(v.Addr().UnsafePointer()), v.Type().Size()/4), elem.Kind() == reflect.Float32, true
}

// region is a copy of some of a kernel's arguments or results.
type region struct {
	name  string
	words []uint32
	float bool
}

// snapshot appends copies of all that a value holds and points to.
func snapshot(all []region, name string, v reflect.Value) []region {
	if !v.CanAddr() {
		addressable := reflect.New(v.Type()).Elem()
		addressable.Set(v)
		v = addressable
	}
	if words, float, ok := wordsOf(v); ok {
		return append(all, region{name, append([]uint32(nil), words...), float})
	}
	switch {
	case v.Kind() == reflect.Pointer && !v.IsNil():
		return snapshot(all, name, v.Elem())
	case v.Kind() == reflect.Slice && v.Len() > 0:
		return snapshot(all, name, reflect.NewAt(reflect.ArrayOf(v.Len(), v.Type().Elem()), v.UnsafePointer()))
	case v.Kind() == reflect.Array:
		for i := range v.Len() {
			all = snapshot(all, fmt.Sprintf("%s[%d]", name, i), v.Index(i))
		}
	case v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			all = snapshot(all, name+"."+field.Name, value)
		}
	case v.Kind() == reflect.Bool:
		all = append(all, region{name: name, words: []uint32{map[bool]uint32{true: 1}[v.Bool()]}})
	case v.CanInt():
		all = append(all, region{name: name, words: []uint32{uint32(v.Int())}})
	case v.CanUint():
		all = append(all, region{name: name, words: []uint32{uint32(v.Uint()), uint32(v.Uint() >> 32)}})
	}
	return all
}
