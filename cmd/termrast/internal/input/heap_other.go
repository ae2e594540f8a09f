//go:build !linux

package input

func reserveHeap(int64) {}
