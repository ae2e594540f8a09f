package scene

import (
	"runtime"
	"sync/atomic"

	"example.com/termrast/internal/parallel"
)

// spanSize is the number of vertices or faces that are worth handing to another CPU.
const spanSize = 1 << 15

// mapSpans returns, in order, what do gives for each span of the range 0 to n. It runs on all CPUs.
func mapSpans[T any](n int, do func(from, to int) T) []T {
	results := make([]T, (n+spanSize-1)/spanSize)
	parallel.Spans(n, spanSize, func(from, to int) { results[from/spanSize] = do(from, to) })
	return results
}

// allSpans reports whether every span of items passes the test, which runs on all CPUs.
func allSpans[T any](items []T, test func(span []T) bool) bool {
	var failed atomic.Bool
	parallel.Spans(len(items), 4*spanSize, func(from, to int) {
		if !test(items[from:to]) {
			failed.Store(true)
		}
	})
	return !failed.Load()
}

// ownerCount returns how many CPUs should share n items where each must scan all
// the input for those that it owns. That needs no locks and keeps results in order.
func ownerCount(n int) int { return min(runtime.GOMAXPROCS(0), 8, n/spanSize+1) }

// byOwner calls do for each CPU's range of the numbers from 0 to n.
func byOwner(n int, do func(from, count uint32)) {
	parallel.Spans(n, n/ownerCount(n)+1, func(from, to int) { do(uint32(from), uint32(to-from)) })
}
