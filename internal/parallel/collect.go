package parallel

import (
	"context"
	"sync/atomic"
)

// Grain is the number of small items, such as vertices or faces, that are worth handing to another CPU.
const Grain = 1 << 15

// Map returns, in order, what do gives for each span of Grain items in the range 0 to n.
func Map[T any](n int, do func(from, to int) T) []T {
	results := make([]T, (n+Grain-1)/Grain)
	Spans(n, Grain, func(from, to int) { results[from/Grain] = do(from, to) })
	return results
}

// All reports whether every span of items passes the test.
func All[T any](items []T, test func(span []T) bool) bool {
	var failed atomic.Bool
	Spans(len(items), 4*Grain, func(from, to int) {
		if !test(items[from:to]) {
			failed.Store(true)
		}
	})
	return !failed.Load()
}

// Until calls do on another goroutine, and returns when it or ctx ends, with the context's
// error in the second case. A panic in do is raised again in a caller that is still waiting.
func Until(ctx context.Context, do func()) error {
	var failure failure
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer failure.catch()
		do()
	}()
	select {
	case <-done:
		failure.raise()
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
