// Package grow lengthens, reuses, fills and retypes large slices.
package grow

import "unsafe"

// By makes room for n more items. It doubles, where append would copy a
// large list five times over, and leaves the spare memory untouched.
func By[T any](items []T, n int) []T {
	if len(items)+n <= cap(items) {
		return items
	}
	return append(make([]T, 0, max(len(items)+n, 2*cap(items))), items...)
}

// Commit asks the system for the pages of new items that are about to be written.
// Where it can do so in one call, that costs a third less than a fault for each.
func Commit[T any](items []T) {
	const least = 32 << 10
	if size := uintptr(len(items)) * unsafe.Sizeof(items[0]); size >= least {
		commit(unsafe.Pointer(&items[0]), size)
	}
}

// Reuse returns n items, in the memory of items if that is enough. They hold what they last did, so buffers of their own are kept.
func Reuse[T any](items []T, n int) []T { return By(items[:cap(items)], n-cap(items))[:n] }

// Fill sets a few items one by one, and doubles them with the runtime's vector copy.
func Fill[T comparable](items []T, value T) {
	var zero T
	if value == zero {
		clear(items)
		return
	}
	const few = 16
	for i := range items[:min(len(items), few)] {
		items[i] = value
	}
	for done := few; done < len(items); done *= 2 {
		copy(items[done:], items[:done])
	}
}
