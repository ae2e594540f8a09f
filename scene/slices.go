package scene

import "example.com/termrast/internal/parallel"

// selection returns the first values and then the listed ones, or nil if there are no values.
func selection[T any](values []T, first int, listed []uint32) []T {
	if len(values) == 0 {
		return nil
	}
	out := make([]T, first+len(listed))
	parallel.Spans(first, 4*spanSize, func(from, to int) { copy(out[from:to], values[from:to]) })
	gatherInto(out[first:], values, listed)
	return out
}

// gather returns the values at the indices.
func gather[T any](values []T, indices []uint32) []T { return selection(values, 0, indices) }

func gatherInto[T any](out, values []T, indices []uint32) {
	parallel.Spans(len(indices), spanSize, func(from, to int) {
		out := out[from:to]
		for i, index := range indices[from:to] {
			out[i] = values[index]
		}
	})
}

// sequence returns the numbers from 0 up to n.
func sequence(n int) []uint32 {
	numbers := make([]uint32, n)
	for i := range numbers {
		numbers[i] = uint32(i)
	}
	return numbers
}

// bit turns a condition into a number, which the compiler does without a branch.
func bit(set bool) uint8 {
	if set {
		return 1
	}
	return 0
}

// touch clears new memory on all CPUs, so that one does not take all its page faults later.
func touch[T any](items []T) {
	parallel.Spans(len(items), 4*spanSize, func(from, to int) { clear(items[from:to]) })
}
