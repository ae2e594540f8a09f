package scene

import "sync/atomic"

// bitSet is a set of small numbers that several goroutines may add to.
type bitSet []uint32

func newBitSet(n int) bitSet { return make(bitSet, n/32+1) }

func (s bitSet) add(i uint32) { atomic.OrUint32(&s[i/32], 1<<(i%32)) }

func (s bitSet) has(i uint32) bool { return s[i/32]>>(i%32)&1 != 0 }

// forest is a union-find of faces that also knows which are wound against the root of their set.
// An entry is twice its parent, plus 1 if it is wound against that parent. A root is the least of its set.
type forest []uint32

// reset returns n sets of one face each, in the memory of f.
func (f forest) reset(n int) forest {
	if cap(f) < n {
		f = make(forest, n)
	}
	f = f[:n]
	for i := range f {
		f[i] = uint32(i) << 1
	}
	return f
}

// find returns the root of a face's set, and 1 if the face is wound against it or else 0.
func (f forest) find(face uint32) (root, flipped uint32) {
	for f[face]>>1 != face {
		skip := f[f[face]>>1] ^ f[face]&1
		f[face], face, flipped = skip, skip>>1, flipped^skip&1
	}
	return face, flipped
}

// join merges the sets of two faces. It returns false if they were one set
// already, and wound otherwise than against says, as on a Möbius strip.
func (f forest) join(a, b uint32, against bool) bool {
	a, flippedA := f.find(a)
	b, flippedB := f.find(b)
	flipped := flippedA ^ flippedB
	if against {
		flipped ^= 1
	}
	if a == b {
		return flipped == 0
	}
	f[max(a, b)] = min(a, b)<<1 | flipped
	return true
}
