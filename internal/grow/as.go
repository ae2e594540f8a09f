package grow

import "unsafe"

// As returns the memory of items as all the values of another type that fit in it. Neither type may hold pointers.
func As[To, From any](items []From) []To {
	var to To
	n := uintptr(len(items)) * unsafe.Sizeof(items[0]) / unsafe.Sizeof(to)
	if n == 0 {
		return nil // a pointer to a value that does not fit would be invalid, even if unused
	}
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(items))), n)
}
