package scene

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"sync"

	"example.com/termrast/geom"
	"example.com/termrast/internal/parallel"
)

// hashSeed keeps a file from choosing vertices that collide. No result depends on it.
var hashSeed = rand.Uint64()

func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^hashSeed, b^0xd6e8feb86659fd93)
	return high ^ low
}

// pack joins the bits of two numbers. Adding 0 makes −0 equal to 0.
func pack(a, b float32) uint64 {
	return uint64(math.Float32bits(a+0))<<32 | uint64(math.Float32bits(b+0))
}

func hashPositions(hashes []uint32, positions []geom.Vec3f) {
	for i := range hashes {
		p := &positions[i]
		hashes[i] = uint32(mix(pack(p.X, p.Y), uint64(math.Float32bits(p.Z+0))) * 0x9e3779b97f4a7c15 >> 32)
	}
}

// firstEqual returns, for each item, the first that is the same as it, or nil if all differ.
// Each CPU takes the items of one range of hashes, in a table of its own.
func firstEqual(hashes []uint32, same func(a, b uint32) bool) (firsts []uint32) {
	var duplicate sync.Once
	owners := uint64(ownerCount(len(hashes)))
	parallel.Each(int(owners), func(owner int) {
		// A hash times owners holds the owner in its high half, and picks the slot with its low half.
		mine := func(hash uint32) int { return int(bit(uint64(hash)*owners>>32 == uint64(owner))) }
		count := 0
		for _, hash := range hashes {
			count += mine(hash)
		}
		table := make([]uint32, 2*count+1) // an item plus 1, or 0 for none
		clear(table)                       // a new page that is read before it is written faults twice
		var batch [256]uint32
		for from := 0; from < len(hashes); from += len(batch) {
			size := 0
			for i, hash := range hashes[from:min(from+len(batch), len(hashes))] {
				batch[size] = uint32(from + i)
				size += mine(hash)
			}
			for _, item := range batch[:size] {
				hash := hashes[item]
				for slot := int(uint64(hash*uint32(owners)) * uint64(len(table)) >> 32); ; slot++ {
					if slot == len(table) {
						slot = 0
					}
					if table[slot] == 0 {
						table[slot] = item + 1
						break
					}
					if first := table[slot] - 1; hashes[first] == hash {
						if same(first, item) {
							duplicate.Do(func() { firsts = sequence(len(hashes)) })
							firsts[item] = first
							break
						}
						if !same(item, item) { // NaNs would pile up in one place
							break
						}
					}
				}
			}
		}
	})
	return firsts
}
