package mesh

import "example.com/termrast/internal/grow"

// UnionFind is a disjoint-set forest with path halving (Tarjan and van Leeuwen) and a parity bit,
// which records whether a face is wound against the root of its set. An entry is twice its parent,
// plus 1 if it is wound against that parent. A parent is less than its child, so a root is the least of its set.
type UnionFind []uint32

// Reset returns n sets of one item each, in the memory of f, which may be nil.
func (f UnionFind) Reset(n int) UnionFind {
	f = grow.Reuse(f, n)
	for i := range f {
		f[i] = uint32(i) << 1
	}
	return f
}

// Find returns the root of an item's set, and 1 if the item is wound against it or else 0.
func (f UnionFind) Find(item uint32) (root, flipped uint32) {
	for f[item]>>1 != item {
		skip := f[f[item]>>1] ^ f[item]&1
		f[item] = skip
		item, flipped = skip>>1, flipped^skip&1
	}
	return item, flipped
}

// Union merges the sets of two items. It returns false if they were one set
// already, and wound otherwise than against says, as on a Möbius strip.
func (f UnionFind) Union(a, b uint32, against bool) bool {
	a, flippedA := f.Find(a)
	b, flippedB := f.Find(b)
	flipped := flippedA ^ flippedB ^ uint32(bit(against))
	if a == b {
		return flipped == 0
	}
	f[max(a, b)] = min(a, b)<<1 | flipped
	return true
}

// Number numbers the sets in the order of their roots. It returns each item's number, in the memory of f, and how many sets there are.
func (f UnionFind) Number() (numbers []uint32, count int) {
	for item, entry := range f {
		if parent := entry >> 1; parent != uint32(item) {
			f[item] = f[parent]
		} else {
			f[item] = uint32(count)
			count++
		}
	}
	return f, count
}
