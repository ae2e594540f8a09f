package rasterizer

import (
	"math"
	"math/bits"
)

// sortKeys sorts keys by their high halves, and keeps the order of equal ones. It is a
// radix sort, from the lowest digit up. The result is in the memory of keys or of spare, which must be as long.
func sortKeys(keys, spare []uint64) []uint64 {
	const mostBits = 12
	low, high := uint32(math.MaxUint32), uint32(0)
	for _, key := range keys {
		low, high = min(low, uint32(key>>32)), max(high, uint32(key>>32))
	}
	if low >= high {
		return keys
	}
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

// partitionKeys copies the keys that are less than end to below, and the others to rest. It returns how many are less.
func partitionKeys(below, rest, keys []uint64, end uint64) (n int) {
	for i, key := range keys {
		below[n], rest[i-n] = key, key
		if key < end {
			n++
		}
	}
	return n
}
