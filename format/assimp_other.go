//go:build !linux

package format

// limitMemory has no way to limit a running program here.
func limitMemory(int, uint64) {}
