package rasterizer

import "math/bits"

// sortKeys sorts keys by their high halves, which lie from low to high, and keeps the order of equal ones. It is a
// radix sort, from the lowest digit up. The result is in the memory of keys or of spare, which must be as long.
func sortKeys(keys, spare []uint64, low, high uint32) []uint64 {
	const mostBits = 12
	width := bits.Len32(high - low)
	passes := (width + mostBits - 1) / mostBits
	if len(keys) < 1<<(mostBits-2) {
		passes = (width + 7) / 8
	}
	var counts [1 << mostBits]uint32
	for pass := range passes {
		digitBits := (width + passes - 1) / passes
		base, shift, mask := uint64(low)<<32, uint(32+pass*digitBits)&63, uint64(1)<<digitBits-1
		mask &= uint64(len(counts) - 1)
		clear(counts[:mask+1])
		for _, key := range keys {
			counts[(key-base)>>shift&mask]++
		}
		var before uint32
		for digit, count := range counts[:mask+1] {
			counts[digit], before = before, before+count
		}
		for _, key := range keys {
			next := &counts[(key-base)>>shift&mask]
			spare[*next] = key
			*next++
		}
		keys, spare = spare[:len(keys)], keys
	}
	return keys
}
