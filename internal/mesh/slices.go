package mesh

import (
	"runtime"
	"sync/atomic"

	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/parallel"
)

// Extend returns the first values and then the listed ones, or nil if there are no values.
func Extend[T any](values []T, first int, listed []uint32) []T {
	if len(values) == 0 {
		return nil
	}
	out := make([]T, first+len(listed))
	parallel.Spans(first, 4*parallel.Grain, func(from, to int) {
		grow.Commit(out[from:to])
		copy(out[from:to], values[from:to])
	})
	parallel.Spans(len(listed), parallel.Grain, func(from, to int) {
		out := out[first+from : first+to]
		grow.Commit(out)
		for i, index := range listed[from:to] {
			out[i] = values[index]
		}
	})
	return out
}

// Gather returns the values at the indices.
func Gather[T any](values []T, indices []uint32) []T { return Extend(values, 0, indices) }

// Sequence returns the numbers from 0 up to n.
func Sequence(n int) []uint32 {
	numbers := make([]uint32, n)
	for i := range numbers {
		numbers[i] = uint32(i)
	}
	return numbers
}

// Triples returns the same memory in threes, which then take one bounds check each.
func Triples[T any](items []T) [][3]T { return grow.As[[3]T](items) }

// bit turns a condition into a number, which the compiler does without a branch.
func bit(set bool) uint8 {
	if set {
		return 1
	}
	return 0
}

// commit gets the pages of new memory on all CPUs, so that one does not take all its page faults later.
func commit[T any](items []T) {
	parallel.Spans(len(items), shareOf(len(items)), func(from, to int) { grow.Commit(items[from:to]) })
}

// shareOf gives each CPU one large share of n items to commit, since two that fill one page table wait for its lock.
func shareOf(n int) int { return max(4*parallel.Grain, n/parallel.CPUs()+1) }

// ownerCount returns how many CPUs should share n items where each must scan all
// the input for those that it owns. That needs no locks and keeps results in order.
func ownerCount(n int) int { return min(runtime.GOMAXPROCS(0), 8, n/parallel.Grain+1) }

// bitSet is a set of small numbers that several goroutines may add to.
type bitSet []uint32

func newBitSet(n int) bitSet { return make(bitSet, n/32+1) }

func (s bitSet) add(i uint32) {
	if word, own := &s[i/32], uint32(1)<<(i%32); atomic.LoadUint32(word)&own == 0 {
		atomic.OrUint32(word, own)
	}
}

func (s bitSet) has(i uint32) bool { return s[i/32]&(1<<(i%32)) != 0 }
