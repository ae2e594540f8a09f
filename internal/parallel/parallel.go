// Package parallel spreads work over the CPUs.
package parallel

import (
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Each calls do(0) to do(n−1) on all CPUs and returns when all have ended.
// A panic in do is raised again in the caller, which may have a terminal to restore.
func Each(n int, do func(i int)) {
	if n == 1 {
		do(0)
		return
	}
	var (
		next    atomic.Int64
		failure failure
		group   sync.WaitGroup
	)
	for range min(n, CPUs()) {
		group.Go(func() {
			defer failure.catch()
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				do(i)
			}
		})
	}
	group.Wait()
	failure.raise()
}

// Spans is [Each] over the range 0 to n, cut into spans of size items.
func Spans(n, size int, do func(from, to int)) {
	if n > size {
		Each((n+size-1)/size, func(i int) { do(i*size, min((i+1)*size, n)) })
	} else if n > 0 {
		do(0, n)
	}
}

// failure carries a panic from one goroutine to another.
type failure struct{ cause atomic.Pointer[string] }

// catch must be deferred.
func (f *failure) catch() {
	if cause := recover(); cause != nil {
		f.cause.Store(new(fmt.Sprintf("%v\n\n%s", cause, debug.Stack())))
	}
}

func (f *failure) raise() {
	if cause := f.cause.Swap(nil); cause != nil {
		panic(*cause)
	}
}
