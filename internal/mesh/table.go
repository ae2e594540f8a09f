package mesh

// All welding goes through one hash table, with open addressing and linear probing (Knuth,
// TAOCP 6.4). It stores only the numbers of items, and asks its caller whether two are equal.
// A slot also holds spare bits of its item's hash, so most collisions cost no second cache miss.

import (
	"math/bits"
	"math/rand/v2"
	"runtime"
	"sync"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/parallel"
)

// table is a set of numbered items. It is never more than two thirds full.
type table struct {
	// A slot is 0, or holds an item plus 1 in its low itemBits and the low bits of the hash above them.
	slots    []uint32
	itemBits int
}

// reset empties the table, and gives it room for count items, whose numbers are below limit.
func (t *table) reset(count, limit int) {
	size := count*3/2 + 1
	t.slots, t.itemBits = grow.By(t.slots[:0], size)[:size], bits.Len(uint(limit))
	commit(t.slots)
	clear(t.slots)
}

// home returns the slot at which the search for a hash starts.
func (t *table) home(hash uint32) int { return int(uint64(hash) * uint64(len(t.slots)) >> 32) }

// touch brings the home slots of hashes into the cache, in a loop so short that many misses overlap.
func (t *table) touch(hashes []uint32) {
	var touched uint32
	for _, hash := range hashes {
		touched |= t.slots[t.home(hash)]
	}
	runtime.KeepAlive(touched)
}

// guess sets, for each hash, the item in its home slot if that may have this hash, or else 0.
func (t *table) guess(items, hashes []uint32) {
	for i, hash := range hashes { // the shorter this loop, the more of its cache misses overlap
		items[i] = t.slots[t.home(hash)]
	}
	shift := t.itemBits & 63
	limit := uint32(uint64(1)<<shift - 1)
	for i, hash := range hashes {
		item := items[i] ^ uint32(uint64(hash)<<shift) - 1 // with the same tag, this leaves only the item
		items[i] = item & -uint32(bit(item < limit))
	}
}

// addAtHome adds an item, and reports so, if its home slot is free. No item in the table can equal it then.
func (t *table) addAtHome(item, hash uint32) bool {
	slot := &t.slots[t.home(hash)]
	if *slot != 0 {
		return false
	}
	*slot = hash<<(t.itemBits&31) | (item + 1)
	return true
}

// intern returns the item in the table that equals this one. If there is none, it adds this one and returns it.
func (t *table) intern(item, hash uint32, equal func(a, b uint32) bool) uint32 {
	tag, mask := hash<<t.itemBits, uint32(1)<<t.itemBits-1
	for slot := t.home(hash); ; slot++ {
		if slot == len(t.slots) {
			slot = 0
		}
		switch entry := t.slots[slot]; {
		case entry == 0:
			t.slots[slot] = tag | (item + 1)
			return item
		case entry&^mask != tag:
		case equal(entry&mask-1, item):
			return entry&mask - 1
		case !equal(item, item): // NaNs equal nothing, and would pile up in one place
			return item
		}
	}
}

// FirstEqual returns, for each item, the first that equals it, or nil if all differ.
// Equal items must have equal hashes.
func FirstEqual(hashes []uint32, equal func(a, b uint32) bool) (firsts []uint32) {
	var duplicate sync.Once
	owners := uint64(ownerCount(len(hashes)))
	// Each CPU takes the items of one range of hashes, in a table of its own.
	parallel.Each(int(owners), func(owner int) {
		// A hash times owners holds the owner in its high half, and a new hash in its low half.
		mine := func(hash uint32) int { return int(bit(uint64(hash)*owners>>32 == uint64(owner))) }
		count := 0
		for _, hash := range hashes {
			count += mine(hash)
		}
		var t table
		t.reset(count+count/3, len(hashes))
		var batch, own [256]uint32
		for from := 0; from < len(hashes); from += len(batch) {
			size := 0
			for i, hash := range hashes[from:min(from+len(batch), len(hashes))] {
				batch[size] = uint32(from + i)
				size += mine(hash)
			}
			for i, item := range batch[:size] {
				own[i] = hashes[item] * uint32(owners)
			}
			t.touch(own[:size])
			for i, item := range batch[:size] {
				if first := t.intern(item, own[i], equal); first != item {
					duplicate.Do(func() { firsts = Sequence(len(hashes)) })
					firsts[item] = first
				}
			}
		}
	})
	return firsts
}

// hashSeed keeps a file from choosing vertices that collide. No result depends on it.
var hashSeed = rand.Uint64()

func hashWords(a, b uint64) uint32 {
	high, low := bits.Mul64(a^hashSeed, b^0xd6e8feb86659fd93)
	return uint32((high ^ low) * 0x9e3779b97f4a7c15 >> 32)
}

// HashPositions sets a hash for each position. That of −0 is that of 0.
func HashPositions(hashes []uint32, positions []geom.Vec3f) {
	var run kernel.Hashed
	for first := 0; first < len(hashes); first += kernel.MaxGathered {
		n := min(len(hashes)-first, kernel.MaxGathered)
		run.Load(positions[first:], n)
		kernel.HashVectors(&run, uint32(hashSeed), n)
		copy(hashes[first:], run.Hashes[:n])
	}
}
