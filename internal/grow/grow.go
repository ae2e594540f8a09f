// Package grow lengthens the slices that hold a large model.
package grow

// By makes room for n more items. It doubles, where append would copy a
// large list five times over, and leaves the spare memory untouched.
func By[T any](items []T, n int) []T {
	if len(items)+n <= cap(items) {
		return items
	}
	return append(make([]T, 0, max(len(items)+n, 2*cap(items))), items...)
}
