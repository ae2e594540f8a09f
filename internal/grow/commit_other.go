//go:build !linux

package grow

import "unsafe"

func commit(unsafe.Pointer, uintptr) {}
