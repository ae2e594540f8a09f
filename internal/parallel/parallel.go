// Package parallel spreads load-time work over the CPUs.
package parallel

import (
	"fmt"
	"runtime"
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
		failure atomic.Pointer[string]
		group   sync.WaitGroup
	)
	for range min(n, runtime.GOMAXPROCS(0)) {
		group.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					failure.Store(new(fmt.Sprintf("%v\n\n%s", cause, debug.Stack())))
				}
			}()
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				do(i)
			}
		})
	}
	group.Wait()
	if cause := failure.Load(); cause != nil {
		panic(*cause)
	}
}

// Spans is [Each] over the range 0 to n, cut into spans of size items.
func Spans(n, size int, do func(from, to int)) {
	Each((n+size-1)/size, func(i int) { do(i*size, min((i+1)*size, n)) })
}
